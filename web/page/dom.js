/** Small DOM helpers. Strings are always inserted as text and never parsed as HTML. */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id the id of an `<input>` or `<select>` element */
export function field(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @param {string} selector */
export function all(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

/**
 * Sets an element's attributes, appends the children, and returns the element.
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, string | number | boolean>} attributes
 * @param {(Node | string)[]} children
 */
export function fill(element, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number | boolean>} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @type {(tag: string, attributes?: Record<string, string | number>, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * @param {string} label
 * @param {() => void} onClick
 */
export function button(label, onClick) {
  return Object.assign(html("button", {}, label), { onclick: onClick });
}

/**
 * Sets an element's text, unless the text is unchanged, so that a screen reader does not announce it again.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const built = new WeakMap();
/** @type {Element | null} The button on which the mouse is currently held down, if any. */
let pressed = null;
let isRebuildOwed = false;

/**
 * Installs listeners that postpone rebuilding a button while the mouse is held down on it, because a browser drops the
 * click if the button is replaced between press and release. `rebuild` skips the pressed button's container, and
 * `render` is called after the release.
 * @param {() => void} render
 */
export function rebuildAfterClicks(render) {
  const release = () => {
    if (isRebuildOwed) setTimeout(render);
    isRebuildOwed = false;
    pressed = null;
  };
  addEventListener("mousedown", (event) => (pressed = /** @type {Element} */ (event.target).closest("button")), true);
  addEventListener("mouseup", release, true);
  // No mouseup event arrives over a disabled button or after a context menu opens, so these events count as a release.
  addEventListener("pointerup", release, true);
  addEventListener("contextmenu", release, true);
}

/**
 * Replaces an element's children with the result of `build`, but only if the data in `shown` or the page's language has
 * changed. Leaving the children in place preserves the keyboard focus and clicks in progress.
 * @param {Element} element
 * @param {unknown} shown
 * @param {() => Node[]} build
 * @returns {boolean} whether the children are up to date
 */
export function rebuild(element, shown, build) {
  const key = JSON.stringify([document.documentElement.lang, shown]);
  if (built.get(element) === key) return true;
  if (element.contains(pressed)) {
    isRebuildOwed = true;
    return false;
  }
  built.set(element, key);
  element.replaceChildren(...build());
  return true;
}

/**
 * Sets the options of a `<select>`, and keeps the current selection if it is still among them.
 * @param {string} id the id of the `<select>` element
 * @param {string[]} values
 * @param {(value: string) => string} name returns the label of an option
 */
export function offer(id, values, name) {
  const chosen = field(id).value;
  rebuild(byId(id), [values, values.map(name)], () => values.map((value) => new Option(name(value), value, false, value === chosen)));
}

/**
 * Lets the arrow keys move the focus within a grid of buttons. Only one of the buttons is in the Tab order.
 * @param {HTMLElement} grid
 * @param {() => number} columns
 */
export function steerWithArrows(grid, columns) {
  grid.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns(), ArrowDown: columns() }[event.key];
    const buttons = [...grid.querySelectorAll("button")];
    const next = step && buttons[buttons.findIndex((each) => each === event.target) + step];
    if (next) {
      event.preventDefault();
      buttons.forEach((each) => (each.tabIndex = each === next ? 0 : -1));
      next.focus();
    }
  });
}
