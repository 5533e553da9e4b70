/** Notices of what is wrong and what to do. The host sends its problems in every language. */

import { html } from "./dom.js";
import { say, translated } from "./words.js";

/**
 * @param {string} cause
 * @param {string} cure
 * @param {Node[]} more
 */
export function notice(cause, cure, ...more) {
  return html("div", { class: "alert" }, html("b", {}, cause), html("span", {}, cure), ...more);
}

/**
 * @param {import("./link.js").Words} words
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
