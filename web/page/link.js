/**
 * Sends and dispatches the messages between the page and the classroom, which docs/reference/websocket.md describes. The
 * transport is provided by host.js, or by site.js on the static site.
 */

/**
 * @typedef {{
 *   send: (message: string) => void, sendToWorkshop: (message: string) => boolean,
 *   zip: (name: ZipName) => Promise<Blob>, load: (name: string, file: Blob) => Promise<void>
 * }} Host
 * @typedef {"report" | "class"} ZipName
 */

/**
 * One object type with the fields of every variant of the union `T`, each of them optional.
 * @template T
 * @typedef {{[Key in T extends unknown ? keyof T : never]?: T extends {[_ in Key]: infer Value} ? Value : never}} AnyOf
 */

const events = new EventTarget();
/** @type {Host} */
export let host;

/**
 * Registers a listener for one type of message or page event.
 * @param {string} type a message type, or "render" (the page must be redrawn), or "disconnected"
 * @param {(message: any) => void} listener
 */
export function on(type, listener) {
  events.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail));
}

export function render() {
  events.dispatchEvent(new CustomEvent("render"));
}

export function announceDisconnection() {
  events.dispatchEvent(new CustomEvent("disconnected"));
}

/**
 * @param {string} action
 * @param {object} fields
 */
export function send(action, fields = {}) {
  host.send(JSON.stringify({ action, ...fields }));
}

/** @param {string} message */
export function receive(message) {
  const detail = JSON.parse(message);
  events.dispatchEvent(new CustomEvent(detail.type, { detail }));
}

/** @param {Host} chosen */
export function connectTo(chosen) {
  host = chosen;
}
