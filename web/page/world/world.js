/** The page of `sim --web`, which shows a simulated world live. docs/reference/worlds.md describes its WebSocket messages. */

import { all, button, byId, fill, html, rebuild, svg, write } from "../dom.js";
import { saveSetting, loadSetting } from "../browser-storage.js";
import { on, receive } from "../link.js";
import { standingAt, thymio } from "../thymio.js";
import { say, setUpLanguages, signed } from "../words.js";

/**
 * @typedef {import("../thymio.js").Lights & {at: number[], degrees: number, collisions: number, has_left_floor: boolean}} Robot
 * @typedef {{names: string[], extent: number[], floor: number[] | null, grey: number, has_picture: boolean, obstacles: string[]}} World
 * @typedef {{body: SVGElement, trail: SVGElement, points: number[][], status: HTMLElement, tile: HTMLElement}} Shown
 */

const RETRY_MS = 1000;
const COLOURS = ["#0b6fff", "#e66100", "#9a2fd6", "#009e73", "#d6008f"];
const TRAIL_STEP_MM = 5;
const TRAIL_POINTS = 2000;
/** The minimum distance from a robot's axle to the edge of the picture, in millimetres. */
const MARGIN_MM = 100;
const key = new URLSearchParams(location.search).get("key") ?? loadSetting("key") ?? "";

/** @type {WebSocket} */
let socket;
/** @type {Shown[]} */
let shown = [];
/** The visible area of the world, as left, bottom, right and top. The area grows to keep every robot in view. */
let extent = [0, 0, 0, 0];
/** The index of the selected robot, which receives the presses of the on-screen buttons. */
let chosen = 0;

/**
 * Converts a rectangle in world coordinates to SVG attributes.
 * @param {number[]} corners left, bottom, right and top, with the y axis pointing up
 */
function box([left, bottom, right, top]) {
  return { x: left, y: -top, width: right - left, height: top - bottom };
}

/** @param {number} number */
function choose(number) {
  chosen = number;
  shown.forEach(({ body, tile }, index) => {
    body.classList.toggle("chosen", index === chosen);
    tile.ariaPressed = String(index === chosen);
  });
}

/**
 * @param {string} name
 * @param {number} number
 * @returns {Shown}
 */
function newRobot(name, number) {
  const stroke = COLOURS[number % COLOURS.length];
  const status = html("small");
  const tile = fill(button("", () => choose(number)), {}, [html("b", {}, name), status]);
  tile.style.borderLeftColor = stroke;
  const body = svg("g", { stroke });
  body.onclick = () => choose(number);
  return { body, trail: svg("polyline", { class: "trail", stroke }), points: [], status, tile };
}

/** @param {World} world */
function showWorld(world) {
  const grey = `hsl(0 0% ${100 * world.grey}%)`;
  const floor = world.floor ? [svg("rect", { ...box(world.floor), fill: grey })] : [];
  if (world.floor && world.has_picture) floor.push(svg("image", { ...box(world.floor), preserveAspectRatio: "none", href: "/floor" }));
  byId("picture").style.background = world.floor ? "" : grey;
  byId("scenery").replaceChildren(...floor, ...world.obstacles.map((d) => svg("path", { class: "obstacle", d })));
  shown = world.names.map(newRobot);
  byId("trails").replaceChildren(...shown.map(({ trail }) => trail));
  byId("bodies").replaceChildren(...shown.map(({ body }) => body));
  byId("robot-list").replaceChildren(...shown.map(({ tile }) => tile));
  extent = world.extent;
  choose(chosen < shown.length ? chosen : 0);
}

/**
 * @param {Robot} robot
 * @param {number} number
 */
function showRobot({ at: [x, y], degrees, top, bottom, circle, collisions, has_left_floor }, number) {
  const { body, trail, points, status } = shown[number];
  rebuild(body, [top, bottom, circle], () => thymio({ top, bottom, circle }));
  fill(body, standingAt([x, y, degrees])).classList.toggle("fallen", has_left_floor);
  const last = points.at(-1);
  if (!last || Math.hypot(x - last[0], -y - last[1]) >= TRAIL_STEP_MM) {
    if (points.push([x, -y]) > TRAIL_POINTS) points.shift();
    fill(trail, { points: points.join(" ") });
  }
  const heading = ((Math.round(degrees) % 360) + 360) % 360;
  const place = `${signed(Math.round(x))}, ${signed(Math.round(y))} mm · ${heading}°`;
  const mishap = has_left_floor ? say("world.left_floor") : say("world.collisions", { count: collisions });
  write(status, `${place}\n${mishap}`);
  const [left, low, right, high] = extent;
  extent = [Math.min(left, x - MARGIN_MM), Math.min(low, y - MARGIN_MM), Math.max(right, x + MARGIN_MM), Math.max(high, y + MARGIN_MM)];
}

/** @param {{seconds: number, robots: Robot[]}} frame */
function showFrame({ seconds, robots }) {
  robots.forEach(showRobot);
  fill(byId("picture"), { viewBox: Object.values(box(extent)).join(" ") });
  write(byId("clock"), say("world.seconds", { seconds: seconds.toFixed(1) }));
}

function labelButtons() {
  for (const labelled of all("[data-label]")) labelled.ariaLabel = say(labelled.dataset.label ?? "");
}

/** Opens the WebSocket to the simulator, and reconnects whenever the connection is lost. */
function connect() {
  socket = new WebSocket(`ws://${location.host}/ws?${new URLSearchParams({ key })}`);
  socket.onopen = () => (byId("disconnected").hidden = true);
  socket.onmessage = ({ data }) => receive(data);
  socket.onclose = () => {
    byId("disconnected").hidden = false;
    setTimeout(connect, RETRY_MS);
  };
}

on("hello", ({ may_act }) => (byId("keys").hidden = !may_act));
on("world", showWorld);
on("robots", showFrame);
for (const arrow of all("[data-button]")) {
  arrow.onclick = () => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify({ robot: chosen, button: arrow.dataset.button }));
}
byId("wipe").onclick = () => shown.forEach(({ points }) => points.splice(0));
// Store the access key and remove it from the address bar, which everyone can see on the projector.
saveSetting("key", key);
history.replaceState(null, "", location.pathname);
await setUpLanguages(labelButtons);
labelButtons();
connect();
