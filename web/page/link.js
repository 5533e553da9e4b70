/**
 * Sends and dispatches the messages between the page and Morpion, which docs/reference/websocket.md and workshop.md
 * describe. The transport is provided by host.js, or by site.js on the static site.
 */

import { render } from "./render.js";
import { state } from "./state.js";
import { showToast } from "./widgets.js";
import { say } from "./words.js";

/**
 * `send` and `sendToWorkshop` return whether the message could be sent, and `load` returns the host's answer as JSON.
 * Only the static site has the last two functions.
 * @typedef {{
 *   send: (message: string) => boolean, sendToWorkshop: (message: string) => boolean,
 *   zip: (name: ZipName) => Promise<Blob>, load: (name: string, file: Blob) => Promise<string>,
 *   choosePort?: () => void, useNewVersion?: () => void
 * }} Transport
 * @typedef {"report" | "class"} ZipName
 */

/**
 * One object type with the fields of every variant of the union `T`, each of them optional.
 * @template T
 * @typedef {{[Key in T extends unknown ? keyof T : never]?: T extends {[_ in Key]: infer Value} ? Value : never}} AnyOf
 */

const events = new EventTarget();
/** @type {Transport} */
export let transport;

/**
 * Registers a listener for one type of message. The page is redrawn after each message.
 * @param {string} type
 * @param {(message: any) => void} listener
 */
export function on(type, listener) {
  events.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail));
}

/**
 * Waits for the next message of any of these types.
 * @param {string[]} types
 * @returns {Promise<any>}
 */
export function nextMessage(types) {
  const stop = new AbortController();
  return new Promise((resolve) => {
    for (const type of types) events.addEventListener(type, (event) => [stop.abort(), resolve(/** @type {CustomEvent} */ (event).detail)], stop);
  });
}

/**
 * Registers a listener for each new state of the classroom, which also gets the state before.
 * @param {(next: import("./protocol.js").state, before: import("./protocol.js").state | null) => void} listener
 */
export function onClassroomChange(listener) {
  on("state", (next) => listener(next, next.before));
}

/** @param {boolean} wasSent */
function tellIfUnsent(wasSent) {
  if (!wasSent) showToast(say("refusal.offline"));
  return wasSent;
}

/**
 * Sends a person's action to the classroom, or says why it cannot be sent.
 * @param {string} action
 * @param {object} fields
 */
export function send(action, fields = {}) {
  return tellIfUnsent(request(action, fields));
}

/**
 * Sends a background request, and shows no message if the connection is lost.
 * @param {string} action
 * @param {object} fields
 */
export function request(action, fields = {}) {
  return transport.send(JSON.stringify({ action, ...fields }));
}

/**
 * Like `send`, for the workshop.
 * @param {string} action
 * @param {object} fields
 */
export function sendToWorkshop(action, fields = {}) {
  return tellIfUnsent(requestFromWorkshop(action, fields));
}

/**
 * Like `request`, for the workshop.
 * @param {string} action
 * @param {object} fields
 */
export function requestFromWorkshop(action, fields = {}) {
  return transport.sendToWorkshop(JSON.stringify({ action, ...fields }));
}

/** @param {string} json */
export function receive(json) {
  const message = JSON.parse(json);
  const before = state.host.classroom;
  if (message.type === "state") state.host.classroom = message;
  if (message.type === "hello") Object.assign(state.host, { mayAct: message.may_act, geometry: message.sheet });
  events.dispatchEvent(new CustomEvent(message.type, { detail: message.type === "state" ? { ...message, before } : message }));
  render();
}

/** @param {Transport} chosen */
export function connectTo(chosen) {
  transport = chosen;
}
