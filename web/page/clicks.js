/**
 * Each press counts once. A double click, or a key that is held down, is one press: by the second, another button may
 * lie there, or the same one may mean something else. Buttons that count up or down are marked `data-repeats`.
 */

import { rebuildAfterClicks } from "./dom.js";
import { render } from "./link.js";

/** @param {Event} event */
function ignoreUnlessItRepeats(event) {
  const control = /** @type {Element} */ (event.target).closest("button, a");
  if (control && !control.hasAttribute("data-repeats")) {
    event.preventDefault();
    event.stopPropagation();
  }
}

addEventListener("click", (event) => event.detail > 1 && ignoreUnlessItRepeats(event), true);
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && ignoreUnlessItRepeats(event), true);
rebuildAfterClicks(render);
