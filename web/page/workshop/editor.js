/**
 * The Aseba code editor. A transparent text area lies over the syntax-highlighted lines, so that undo and a tablet's
 * keyboard work as usual.
 */

import { byId, field, rebuild, write } from "../dom.js";
import { say, translated } from "../words.js";
import { colouredLines } from "./code.js";
import { TYPING_PAUSE_MS, change, currentReport, isTooLarge } from "./work.js";

const area = field("code");

/**
 * @param {import("../protocol.js").Work} work
 * @param {number | null} litLine
 */
export function showEditor({ code }, litLine) {
  if (area.value !== code) area.value = code;
  const mistake = currentReport()?.mistake ?? null;
  rebuild(byId("code-colours"), [code, mistake, litLine], () => colouredLines(code, mistake, litLine));
  area.ariaInvalid = String(mistake !== null);
  const words = mistake ? say("code.mistake", { line: mistake.line, message: translated(mistake.message) }) : "";
  write(byId("code-mistake"), isTooLarge() ? say("code.too_large") : words);
}

area.oninput = () => change({ code: area.value }, TYPING_PAUSE_MS);
area.onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  const line = area.value.slice(0, area.selectionStart ?? 0).split("\n").at(-1) ?? "";
  // Insert a newline and the current indentation. Only `execCommand` inserts text in a way that the browser can undo.
  if (document.execCommand("insertText", false, `\n${line.match(/^[ \t]*/)?.[0]}`)) event.preventDefault();
};
// The enclosing box scrolls, and the text area must not, or the caret would be misaligned with the highlighted text.
area.onscroll = () => area.scrollTo(0, 0);
