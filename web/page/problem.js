/** Notices that state a problem and how to fix it. The host sends the text of each problem in every language. */

import { byId, html, write } from "./dom.js";
import { say, translated } from "./words.js";

const FLASH_MS = 4000;
const MS_A_LETTER = 70;
let flashTimer = 0;

/**
 * @param {string} cause
 * @param {string} cure
 * @param {Node[]} more
 */
export function notice(cause, cure, ...more) {
  return html("div", { class: "alert" }, html("b", {}, cause), html("span", {}, cure), ...more);
}

/**
 * @param {import("./protocol.js").PageWords} words
 * @param {Node[]} buttons
 */
export function problemNotice({ cause, cure, detail }, ...buttons) {
  // A multi-line detail is a compiler error that points at a column of a source line, so it needs a monospace font.
  const isListing = translated(detail).includes("\n");
  return notice(translated(cause), translated(cure), html(isListing ? "pre" : "small", {}, translated(detail)), ...buttons);
}

/** @param {string[]} robots the roles of the robots that do not answer */
export function missingWords(robots) {
  return say(`missing.${robots.length > 1 ? "both" : robots[0]}`);
}

/** @param {string[]} robots the roles of the robots that do not answer */
export function missingNotice(robots) {
  return notice(missingWords(robots), say(robots.length > 1 ? "missing.cure.both" : "missing.cure"));
}

/**
 * Shows a temporary toast message. A longer text stays on screen longer.
 * @param {string} text
 */
export function showToast(text) {
  write(byId("refusal"), text);
  byId("refusal").hidden = false;
  clearTimeout(flashTimer);
  flashTimer = setTimeout(() => (byId("refusal").hidden = true), Math.max(FLASH_MS, text.length * MS_A_LETTER));
}
