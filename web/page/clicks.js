/**
 * Makes a double click or a held Enter key count as one press. By the time of the second event, another button may be
 * under the pointer, or the same button may have a different meaning. Buttons that are meant to be pressed repeatedly,
 * such as those that step through moves, opt out with the attribute `data-repeats`.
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
