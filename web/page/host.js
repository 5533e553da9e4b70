/**
 * The page's entry point when `morpion` serves it. Connects the classroom's and the workshop's WebSockets, and uses
 * HTTP routes for files that are too large for a message.
 */

import "./main.js";
import { saveSetting, loadSetting } from "./browser-storage.js";
import { connectTo, on, receive } from "./link.js";
import { render } from "./render.js";
import { state } from "./state.js";

const RETRY_MS = 1000;
/**
 * A browser can take a minute to notice that the Wi-Fi has gone. So the page pings a host that has been silent for a few
 * seconds, and gives the connections up if the silence lasts.
 */
const SILENT_SECONDS = { beforePing: 2, beforeGivingUp: 6 };
const AS_THE_PAGE = { scene: "1", people: "1" };
const key = new URLSearchParams(location.search).get("key") ?? loadSetting("key") ?? "";
/** Returns the class's key. It is read from storage on every call, because another tab may have opened the workshop. */
const classKey = () => loadSetting("class key", "localStorage") ?? heardClassKey;
let heardClassKey = "";
let silentSeconds = 0;

/**
 * @param {string} path
 * @param {Record<string, string>} parameters
 */
function withKey(path, parameters = {}) {
  /** @type {Record<string, string>} */
  const who = state.page.isForATeam ? { team: "1" } : { key, class: classKey() };
  return `${path}?${new URLSearchParams({ ...who, ...parameters })}`;
}

/** @type {Map<string, WebSocket>} */
const sockets = new Map();
/** @type {Map<string, string>} The class key that each WebSocket was opened with, by the socket's path. */
const keysShown = new Map();

function showConnection() {
  state.host.isOffline = [...sockets.values()].some((socket) => socket.readyState !== WebSocket.OPEN);
  render();
}

/**
 * Opens a WebSocket to the host, and reconnects whenever the connection is lost.
 * @param {string} path
 * @param {Record<string, string>} parameters
 */
function openSocket(path, parameters = {}) {
  const socket = new WebSocket(`ws://${location.host}/${withKey(path, parameters)}`);
  sockets.set(path, socket);
  keysShown.set(path, classKey());
  socket.onopen = () => state.host.isOffline && showConnection();
  socket.onmessage = ({ data }) => {
    if (sockets.get(path) !== socket) return;
    if (path === "workshop") silentSeconds = 0;
    receive(data);
  };
  socket.onclose = () => {
    if (sockets.get(path) !== socket) return;
    showConnection();
    // Forget the room's address: the room closes when the host exits, and the next host may open another room or none.
    if (path === "ws" && state.host.classroom) state.host.classroom.room = null;
    setTimeout(() => sockets.get(path) === socket && reopen(path), RETRY_MS);
  };
}

/** @param {string} path */
function reopen(path) {
  const old = sockets.get(path);
  openSocket(path, path === "ws" ? AS_THE_PAGE : {});
  old?.close();
}

/** Runs once a second. It counts its own runs and not the time, so that a page that was busy or asleep is not misled. */
function watchForSilence() {
  silentSeconds += 1;
  if (silentSeconds === SILENT_SECONDS.beforePing) sendOn("workshop", JSON.stringify({ action: "ping" }));
  if (silentSeconds < SILENT_SECONDS.beforeGivingUp) return;
  silentSeconds = 0;
  // If the workshop refuses its connection, because it is full, the classroom's connection is not in doubt.
  if (sockets.get("workshop")?.readyState === WebSocket.CLOSED) return;
  for (const path of [...sockets.keys()]) reopen(path);
  showConnection();
}

/**
 * Reconnects each WebSocket that was opened without the current class key. Once a class exists, a connection without
 * that key is read-only.
 */
function showNewKey() {
  for (const [path, socket] of [...sockets]) {
    if (state.page.isForATeam || keysShown.get(path) === classKey() || socket.readyState > WebSocket.OPEN) continue;
    reopen(path);
  }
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

/** @param {string} key */
function keepClassKey(key) {
  heardClassKey = key;
  saveSetting("class key", key, "localStorage");
  showNewKey();
}

/** @param {Response} answer */
function unlessRefused(answer) {
  if (!answer.ok) throw new Error(answer.statusText);
  return answer;
}

// Store the access key and remove it from the address bar, which everyone can see on the projector.
saveSetting("key", key);
history.replaceState(null, "", location.pathname + location.hash);
connectTo({
  send: (message) => sendOn("ws", message),
  sendToWorkshop: (message) => sendOn("workshop", message),
  zip: async (name) => unlessRefused(await fetch(withKey(`${name}.zip`))).blob(),
  load: async (name, body) => unlessRefused(await fetch(withKey("load", { name }), { method: "POST", body })).text(),
});
on("class", (/** @type {import("./protocol.js").ClassView} */ { teacher }) => {
  if (!teacher?.key) return;
  keysShown.set("workshop", teacher.key);
  keepClassKey(teacher.key);
});
on("class_loaded", ({ key }) => keepClassKey(key));
setInterval(watchForSilence, 1000);
addEventListener("storage", showNewKey);
openSocket("ws", AS_THE_PAGE);
openSocket("workshop");
