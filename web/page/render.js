/**
 * The page's one way of drawing itself. Whatever changes the state calls `render`, which builds the whole tree from the
 * state and patches the DOM. Event handlers in the tree and listeners for the host's messages need not call it.
 */

import { patch } from "./patch.js";
import { state } from "./state.js";

/** @import { Child, Mounted } from "./patch.js" */
/** @import { State } from "./state.js" */

/** @type {(state: State) => Child[]} */
let view = () => [];
/** @type {Map<string, Mounted>} */
let mounted = new Map();
let isScheduled = false;
/** @type {{selector: string, onlyIfLost: boolean} | null} */
let toFocus = null;
/** @type {((state: State) => void)[]} */
const effects = [];
/** @type {Map<Element, HTMLElement | null>} For each open dialog, the element that gets the focus back afterwards. */
const openers = new Map();

function draw() {
  isScheduled = false;
  for (const effect of effects) effect(state);
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  document.documentElement.lang = state.language;
  mounted = patch(document.body, mounted, view(state), render);
  // A dialog is in the tree only while it is open.
  for (const dialog of document.querySelectorAll("dialog")) {
    if (dialog.open) continue;
    if (!openers.has(dialog)) openers.set(dialog, focused);
    dialog.showModal();
  }
  for (const [dialog, opener] of openers) if (!dialog.isConnected && openers.delete(dialog) && !document.querySelector("dialog :focus")) opener?.focus({ preventScroll: true });
  /** @type {HTMLElement | null} */
  const wanted = toFocus && !(toFocus.onlyIfLost && focused?.isConnected && focused.tagName !== "MAIN") ? document.querySelector(toFocus.selector) : null;
  toFocus = null;
  // A browser drops the focus of an element that is moved among its siblings.
  // If the element has gone, the next Tab should lead into the view and not into the header.
  const wasDropped = focused !== document.body && document.activeElement === document.body;
  (wanted ?? (wasDropped ? (focused?.isConnected ? focused : document.querySelector("main")) : null))?.focus({ preventScroll: true });
}

/** Redraws the page once the running script has finished. It waits for no animation frame, which a hidden tab never gets. */
export function render() {
  if (!isScheduled) queueMicrotask(draw);
  isScheduled = true;
}

/** @param {(state: State) => Child[]} root the function that builds the page's tree */
export function mount(root) {
  view = root;
  render();
}

/**
 * Registers work that follows from the state but is not drawing, such as asking the host for data that a view lacks.
 * It runs before each drawing, so that views have no side effects.
 * @param {(state: State) => void} effect
 */
export function beforeEachRender(effect) {
  effects.push(effect);
}

/**
 * @param {string} selector the element that gets the keyboard focus at the next drawing, if it exists then
 * @param {{onlyIfLost?: boolean}} options `onlyIfLost` moves the focus only if that drawing removes the focused element.
 */
export function focusOn(selector, { onlyIfLost = false } = {}) {
  toFocus = { selector, onlyIfLost };
  render();
}
