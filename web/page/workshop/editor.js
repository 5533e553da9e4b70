/**
 * The Aseba code editor. A transparent text area lies over the syntax-highlighted lines, so that undo and a tablet's
 * keyboard work as usual.
 */

import { h } from "../patch.js";
import { section } from "../widgets.js";
import { say, translated } from "../words.js";
import { colouredLines } from "./code.js";
import { TYPING_PAUSE_MS, change, currentReport, isTooLarge } from "./work.js";

/** @typedef {{target: HTMLTextAreaElement}} AreaEvent */

/** An example for each entry of the short reference, by the last part of the entry's message id. */
const EXAMPLES = {
  board: "board[4]",
  cell: "cell = 4",
  var: "var n = 0\nvar row[3] = [0, 1, 2]",
  if: "if board[0] == 0 then … else … end",
  for: "for i in 0:8 do … end",
  while: "while n < 9 do … end",
  return: "return",
  sub: "callsub look\nsub look …",
  rand: "call math.rand(n)\nn = abs (n % 9)",
};

/** @param {KeyboardEvent & AreaEvent} event */
function keepIndentation(event) {
  if (event.key !== "Enter" || event.isComposing) return;
  const line = event.target.value.slice(0, event.target.selectionStart).split("\n").at(-1) ?? "";
  // Only `execCommand` inserts text in a way that the browser can undo.
  if (document.execCommand("insertText", false, `\n${line.match(/^[ \t]*/)?.[0]}`)) event.preventDefault();
}

/**
 * @param {string} code
 * @param {number | null} litLine
 */
export function codeEditor(code, litLine) {
  const mistake = currentReport()?.mistake ?? null;
  const words = mistake && say("code.mistake", { line: mistake.line, message: translated(mistake.message) });
  const area = h("textarea#code", {
    value: code,
    wrap: "off", spellcheck: "false", autocapitalize: "off", autocorrect: "off", autocomplete: "off",
    "aria-describedby": "code-mistake",
    "aria-invalid": mistake !== null,
    oninput: (/** @type {AreaEvent} */ { target }) => change({ code: target.value }, TYPING_PAUSE_MS),
    onkeydown: keepIndentation,
    // The enclosing box scrolls, and the text area must not, or the caret would be misaligned with the highlighted text.
    onscroll: (/** @type {AreaEvent} */ { target }) => target.scrollTo(0, 0),
  });
  const reference = Object.entries(EXAMPLES).map(([name, example]) => [h("dt", {}, example), h("dd", {}, say(`reference.${name}`))]);
  return h("div#coding.card.stack", {},
    h("label", { for: "code" }, h("small", {}, say("code.about"))),
    h("p#code-mistake", { "aria-live": "polite" }, isTooLarge() ? say("code.too_large") : words),
    h("div.editor", {}, h("div", {}, h("pre#code-colours.code", { "aria-hidden": true }, colouredLines(code, mistake, litLine)), area)),
    section("reference", say("reference.title"), h("dl.reference", { translate: "no" }, reference), true),
  );
}
