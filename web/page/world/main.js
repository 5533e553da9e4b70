/** The page of `sim --web`, which shows a simulated world live. docs/reference/worlds.md describes its WebSocket messages. */

import "../clicks.js";
import { saveSetting, loadSetting } from "../browser-storage.js";
import { on, receive } from "../link.js";
import { mount, render } from "../render.js";
import { state } from "../state.js";
import { showToast } from "../widgets.js";
import { loadLanguages, say } from "../words.js";
import { worldPage } from "./view.js";

/** @import { Frame, Scenery } from "./view.js" */

const RETRY_MS = 1000;
const TRAIL_STEP_MM = 5;
const TRAIL_POINTS = 2000;
/** The minimum distance from a robot's axle to the edge of the picture, in millimetres. */
const MARGIN_MM = 100;
const key = new URLSearchParams(location.search).get("key") ?? loadSetting("key") ?? "";

/** @type {WebSocket} */
let socket;

/** Opens the WebSocket to the simulator, and reconnects whenever the connection is lost. */
function connect() {
  socket = new WebSocket(`ws://${location.host}/ws?${new URLSearchParams({ key })}`);
  socket.onopen = () => (state.host.isOffline = false);
  socket.onmessage = ({ data }) => receive(data);
  socket.onclose = () => {
    state.host.isOffline = true;
    render();
    setTimeout(connect, RETRY_MS);
  };
}

/** @param {object} request */
function send(request) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
  else showToast(say("refusal.offline"));
}

on("world", (/** @type {Scenery} */ scenery) => {
  const chosen = Math.min(state.world?.chosen ?? 0, scenery.names.length - 1);
  state.world = { scenery, frame: { seconds: 0, robots: [], trouble: null }, trails: scenery.names.map(() => []), extent: scenery.extent, chosen };
});
on("robots", (/** @type {Frame} */ frame) => {
  const { world } = state;
  if (!world) return;
  // A frame from before a restart may arrive after the new world's description.
  if (frame.seconds < world.frame.seconds) Object.assign(world, { trails: world.trails.map(() => []), extent: world.scenery.extent });
  world.frame = frame;
  frame.robots.forEach(({ at: [x, y] }, number) => {
    const trail = world.trails[number];
    const last = trail.at(-1);
    if ((!last || Math.hypot(x - last[0], -y - last[1]) >= TRAIL_STEP_MM) && trail.push([x, -y]) > TRAIL_POINTS) trail.shift();
    const [left, low, right, high] = world.extent;
    world.extent = [Math.min(left, x - MARGIN_MM), Math.min(low, y - MARGIN_MM), Math.max(right, x + MARGIN_MM), Math.max(high, y + MARGIN_MM)];
  });
});

// Store the access key and remove it from the address bar, which everyone can see on the projector.
saveSetting("key", key);
history.replaceState(null, "", location.pathname);
await loadLanguages();
mount((state) => worldPage(state, send));
connect();
