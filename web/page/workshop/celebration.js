/** A short burst of confetti with a line of praise. */

import { h } from "../patch.js";
import { render } from "../render.js";
import { state } from "../state.js";

const PIECES = 28;
const DURATION_MS = 2500;

/** @param {string} text */
export function celebrate(text) {
  const { celebration } = state.page;
  clearTimeout(celebration.timer);
  const end = () => {
    celebration.text = "";
    render();
  };
  Object.assign(celebration, { text, count: celebration.count + 1, timer: setTimeout(end, DURATION_MS) });
}

export function confetti() {
  const piece = (/** @type {number} */ index) => h("i", { style: { "--turn": `${index * 137.5}deg`, "--reach": `${8 + ((index * 7) % 11) * 2}rem`, "--hue": index * 47 } });
  return h("div.confetti", { "aria-hidden": true }, Array.from({ length: PIECES }, (_, index) => piece(index)));
}

/** @param {import("../state.js").State} state */
export function celebrationView({ page: { celebration: { text, count } } }) {
  return h("div#celebration", { role: "status" }, text && h("div", { key: count }, confetti(), h("p", {}, text)));
}
