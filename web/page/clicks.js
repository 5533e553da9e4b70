/**
 * Makes a double click or a held Enter key count as one press. By the time of the second event, another button may be
 * under the pointer, or the same button may have a different meaning. Two attributes relax this:
 * - `data-repeats="always"` is for buttons that step through moves, where an extra press does no harm.
 * - `data-repeats="deliberately"` is for buttons that people press twice on purpose. A browser reports any two clicks
 *   within about half a second as a double click, so these buttons ignore only a second click that is quicker still.
 */

/** The longest time between the two clicks of a real double click. The master's own buttons have about the same limit. */
const DOUBLE_CLICK_MS = 220;

let lastClick = { time: 0, control: /** @type {Element | null} */ (null) };

/** @param {Event} event */
const controlOf = (event) => /** @type {Element} */ (event.target).closest("button, a");

/** @param {Event} event */
function ignore(event) {
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("click", (event) => {
  const control = controlOf(event);
  const repeats = control?.getAttribute("data-repeats");
  const isDeliberate = repeats === "deliberately" && event.timeStamp - lastClick.time > DOUBLE_CLICK_MS;
  const counts = control === lastClick.control && (repeats === "always" || isDeliberate);
  lastClick = { time: event.timeStamp, control };
  if (control && event.detail > 1 && !counts) ignore(event);
}, true);

addEventListener("keydown", (event) => {
  const control = controlOf(event);
  if (control && event.repeat && event.key === "Enter" && control.getAttribute("data-repeats") !== "always") ignore(event);
}, true);
