/** Small helpers over the document. Text only ever goes in as text. */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id an input or a select */
export function field(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @param {string} selector */
export function all(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

/**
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
 * Leaves equal text alone, so that a screen reader does not say it again.
 * @param {Element} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const built = new WeakMap();
/** @type {Element | null} The button that the mouse is down on. */
let pressed = null;
let isRebuildOwed = false;

/**
 * A browser drops the click of a button that is replaced between the press and the release. So `rebuild` leaves a
 * pressed button alone, and the page is drawn again after the click.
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
  // A disabled button and a menu each take the mouse's release for themselves.
  addEventListener("pointerup", release, true);
  addEventListener("contextmenu", release, true);
}

/**
 * Builds an element's children again only when what they show has changed, so that focus and clicks survive.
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
 * @param {string} id a select
 * @param {string[]} values
 * @param {(value: string) => string} name
 */
export function offer(id, values, name) {
  const chosen = field(id).value;
  rebuild(byId(id), [values, values.map(name)], () => values.map((value) => new Option(name(value), value, false, value === chosen)));
}

/**
 * Arrow keys move the focus in a grid of buttons, of which only one is a stop for Tab.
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
