/** Notices of what is wrong and what to do. The host sends its problems in every language. */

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
  // A compiler's detail points into a line of the program, so its letters must line up.
  const isListing = translated(detail).includes("\n");
  return notice(translated(cause), translated(cure), html(isListing ? "pre" : "small", {}, translated(detail)), ...buttons);
}

/** @param {string[]} robots that do not answer */
export function missingWords(robots) {
  return say(`missing.${robots.length > 1 ? "both" : robots[0]}`);
}

/** @param {string[]} robots that do not answer */
export function missingNotice(robots) {
  return notice(missingWords(robots), say(robots.length > 1 ? "missing.cure.both" : "missing.cure"));
}

/** @param {string} text to show for a moment */
export function flash(text) {
  write(byId("refusal"), text);
  byId("refusal").hidden = false;
  clearTimeout(flashTimer);
  flashTimer = setTimeout(() => (byId("refusal").hidden = true), Math.max(FLASH_MS, text.length * MS_A_LETTER));
}
