/** A problem's cause and cure. The host sends them in every language, so the page keeps none of its own. */

import { html } from "./dom.js";
import { translated } from "./words.js";

/** @param {import("./link.js").Words} words */
export function problemNotice({ cause, cure, detail }) {
  const parts = [html("b", {}, translated(cause)), translated(cure), html("small", {}, translated(detail))];
  return html("p", { class: "alert" }, ...parts);
}
