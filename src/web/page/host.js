/** The way in when `morpion` serves the page: its two WebSockets, and two routes for what does not fit in a message. */

import { IS_A_TEAMS_PAGE } from "./main.js";
import { byId } from "./dom.js";
import { keep, kept } from "./kept.js";
import { connectTo, on, receive } from "./link.js";

const RETRY_MS = 1000;
const key = new URLSearchParams(location.search).get("key") ?? kept("key") ?? "";
let classKey = kept("class key", "localStorage") ?? "";

/**
 * @param {string} path
 * @param {Record<string, string>} parameters
 */
function withKey(path, parameters = {}) {
  /** @type {Record<string, string>} */
  const who = IS_A_TEAMS_PAGE ? { team: "1" } : { key, class: classKey };
  return `${path}?${new URLSearchParams({ ...who, ...parameters })}`;
}

/** @type {Map<string, WebSocket>} */
const sockets = new Map();

function showConnection() {
  byId("offline").hidden = [...sockets.values()].every((socket) => socket.readyState === WebSocket.OPEN);
}

/**
 * Connects, and does so again whenever the connection is lost.
 * @param {string} path
 * @param {Record<string, string>} parameters
 */
function openSocket(path, parameters = {}) {
  const socket = new WebSocket(`ws://${location.host}/${withKey(path, parameters)}`);
  sockets.set(path, socket);
  socket.onopen = () => byId("offline").hidden || showConnection();
  socket.onmessage = ({ data }) => receive(data);
  socket.onclose = () => {
    showConnection();
    setTimeout(openSocket, RETRY_MS, path, parameters);
  };
}

/**
 * @param {string} path
 * @param {string} message
 */
function sendOn(path, message) {
  const socket = sockets.get(path);
  if (socket?.readyState !== WebSocket.OPEN) return false;
  socket.send(message);
  return true;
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
  send: (message) => sendOn("ws", message),
  sendToWorkshop: (message) => sendOn("workshop", message),
  report: async () => unlessRefused(await fetch(withKey("report.zip"))).blob(),
  load: async (name, body) => receive(await unlessRefused(await fetch(withKey("load", { name }), { method: "POST", body })).text()),
});
on("class", (/** @type {import("./workshop/link.js").Class} */ { teacher }) => {
  if (!teacher?.key || teacher.key === classKey) return;
  classKey = teacher.key;
  keep("class key", classKey, "localStorage");
});
openSocket("ws", { scene: "1" });
openSocket("workshop");
