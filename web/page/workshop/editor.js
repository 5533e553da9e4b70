/**
 * The Aseba code editor. A transparent text area lies over the syntax-highlighted lines, so that undo and a tablet's
 * keyboard work as usual. A row of keys under it completes names, and types the symbols that a tablet hides.
 */

import { h } from "../patch.js";
import { focusOn } from "../render.js";
import { state } from "../state.js";
import { button, withCode } from "../widgets.js";
import { say } from "../words.js";
import { KEYWORDS, colouredLines } from "./code.js";

/** @typedef {{target: HTMLTextAreaElement}} AreaEvent */

const SYMBOLS = ["[", "]", "=", "==", "!=", "<", ">", "(", ")", ":", "+", "-", "*", "%", "#"];
const MAX_COMPLETIONS = 4;

/**
 * Types at the caret of the focused editor. Only `execCommand` inserts text in a way that the browser can undo.
 * @param {string} text
 */
function type(text) {
  return document.execCommand("insertText", false, text);
}

/**
 * The names that the word before the caret may become, each with the letters that are still missing.
 * @param {string} code
 * @param {number | undefined} caret
 * @param {string[]} names
 */
function completions(code, caret, names) {
  const line = code.slice(0, caret ?? 0).split("\n").at(-1) ?? "";
  const word = line.match(/(?<![\w.])[A-Za-z_][\w.]*$/)?.[0];
  if (!word || line.includes("#") || /^\s*(var|const|sub)\s+\S+$/.test(line) || /[\w.]/.test(code[caret ?? 0] ?? "")) return [];
  const declared = [...code.matchAll(/\b(?:var|const|sub)\s+([\w.]+)/g)].map(([, name]) => name);
  const known = [...new Set([...declared, ...names, ...KEYWORDS])];
  const longer = known.filter((name) => name.startsWith(word) && name !== word);
  return longer.slice(0, MAX_COMPLETIONS).map((name) => ({ name, missing: name.slice(word.length), isLikely: !known.includes(word) }));
}

/**
 * @param {string} id the id of the text area
 * @param {string} code
 * @param {{
 *   label: string, names: string[], mistake: {line: number, from: number, to: number} | null, problem: string | null,
 *   litLine?: number | null, edit: (code: string) => void
 * }} options `names` are those that the program can use without declaring them, and `problem` is shown under the editor.
 */
export function codeEditor(id, code, { label, names, mistake, problem, litLine = null, edit }) {
  const { page } = state;
  const offered = completions(code, page.carets[id], names);
  const noteCaret = (/** @type {AreaEvent} */ { target: { selectionStart, selectionEnd } }) =>
    (page.carets[id] = selectionStart === selectionEnd ? selectionEnd : undefined);
  /** @param {KeyboardEvent & AreaEvent} event */
  const onkeydown = (event) => {
    const { key, target, shiftKey, isComposing } = event;
    // Escape gives the next Tab back to the browser, so that the keyboard is never trapped in the editor.
    const keepsTab = key === "Tab" && !shiftKey && page.lastEditorKey !== "Escape" && target.selectionStart === target.selectionEnd;
    page.lastEditorKey = key;
    const indentation = target.value.slice(0, target.selectionStart).split("\n").at(-1)?.match(/^[ \t]*/)?.[0];
    const [completion] = completions(target.value, target.selectionStart, names);
    const typed = keepsTab ? (completion?.isLikely ? completion.missing : "\t") : key === "Enter" && `\n${indentation}`;
    if (typed && !isComposing && type(typed)) event.preventDefault();
  };
  /** @type {(selector: string, label: string, text: string) => import("../patch.js").Tree} */
  const key = (selector, label, text) => {
    const press = () => {
      focusOn(`#${id}`);
      queueMicrotask(() => type(text));
    };
    // The text area keeps the focus, so that a tablet's keyboard stays open.
    return button(selector, label, press, { key: label, tabindex: -1, "data-repeats": "always", onmousedown: (/** @type {Event} */ event) => event.preventDefault() });
  };
  const area = h(`textarea#${id}.typed`, {
    value: code,
    wrap: "off", spellcheck: "false", autocapitalize: "off", autocorrect: "off", autocomplete: "off",
    "aria-describedby": `${id}-mistake`,
    "aria-invalid": mistake !== null,
    oninput: (/** @type {AreaEvent} */ event) => [noteCaret(event), edit(event.target.value)],
    onkeydown,
    onkeyup: noteCaret,
    onclick: noteCaret,
    // The enclosing box scrolls, and the text area must not, or the caret would be misaligned with the highlighted text.
    onscroll: (/** @type {AreaEvent} */ { target }) => target.scrollTo(0, 0),
  });
  return [
    h("label", { for: id }, h("small", {}, label, " ", h("span.for-keyboards", {}, say("code.keys")))),
    h("div.editor", {}, h("div", {}, h(`pre#${id}-colours.code`, { "aria-hidden": true }, colouredLines(code, mistake, litLine, names)), area)),
    h(`p#${id}-mistake.code-mistake`, {}, withCode(problem)),
    h(`div#${id}-keys.editor-keys.listing`, { role: "toolbar", tabindex: 0, "aria-label": say("code.symbols"), translate: "no" },
      offered.map(({ name, missing }) => key(".completion", name, missing)), key("", "⇥", "\t"), SYMBOLS.map((symbol) => key("", symbol, symbol))),
  ];
}
