/** The way in when `morpion` serves the page: its WebSocket, and two routes for what does not fit in a message. */

import "./main.js";
import { byId } from "./dom.js";
import { keep, kept } from "./kept.js";
import { connectTo, receive } from "./link.js";

const RETRY_MS = 1000;
const key = new URLSearchParams(location.search).get("key") ?? kept("key") ?? "";
/** @type {WebSocket} */
let socket;

/**
 * @param {string} path
 * @param {Record<string, string>} parameters
 */
function withKey(path, parameters = {}) {
  return `${path}?${new URLSearchParams({ key, ...parameters })}`;
}

function openSocket() {
  socket = new WebSocket(`ws://${location.host}/${withKey("ws", { scene: "1" })}`);
  socket.onopen = () => (byId("offline").hidden = true);
  socket.onmessage = ({ data }) => receive(data);
  socket.onclose = () => {
    byId("offline").hidden = false;
    setTimeout(openSocket, RETRY_MS);
  };
}

/** @param {Response} answer */
function unlessRefused(answer) {
  if (!answer.ok) throw new Error(answer.statusText);
  return answer;
}

// The key leaves the address bar, which the projector shows to everyone.
keep("key", key);
history.replaceState(null, "", location.pathname);
connectTo({
  send: (message) => socket.readyState === WebSocket.OPEN && socket.send(message),
  report: async () => unlessRefused(await fetch(withKey("report.zip"))).blob(),
  load: async (name, body) => receive(await unlessRefused(await fetch(withKey("load", { name }), { method: "POST", body })).text()),
});
openSocket();
