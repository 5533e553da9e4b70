/** Draws a simulated world from above, with the list of its robots and the chosen robot's buttons. */

import { h } from "../patch.js";
import { fiveButtons, standingAt, thymio } from "../thymio.js";
import { button, dialog, iconButton, languageButtons, logo, notice, toasts } from "../widgets.js";
import { chooseLanguage, say, signed, translated } from "../words.js";

/** @import { Text } from "../protocol.js" */
/**
 * @typedef {import("../thymio.js").Lights & {at: number[], degrees: number, collisions: number, has_left_floor: boolean, fault: Text | null}} Robot
 * @typedef {{names: string[], began: string, extent: number[], floor: number[] | null, grey: number, has_picture: boolean, obstacles: string[]}} Scenery
 * @typedef {{seconds: number, robots: Robot[], trouble: Text | null}} Frame
 * @typedef {{scenery: Scenery, frame: Frame, trails: number[][][], extent: number[], chosen: number}} World `extent` is
 *   the visible area, which grows to keep every robot in view. `chosen` is the robot that gets the presses of the buttons.
 */

const COLOURS = ["#0b6fff", "#e66100", "#9a2fd6", "#009e73", "#d6008f"];
const colourOf = (/** @type {number} */ robot) => COLOURS[robot % COLOURS.length];

/**
 * Converts a rectangle in world coordinates to SVG attributes.
 * @param {number[]} corners left, bottom, right and top, with the y axis pointing up
 */
function box([left, bottom, right, top]) {
  return { x: left, y: -top, width: right - left, height: top - bottom };
}

/** @param {World} world */
function picture(world) {
  const { scenery: { floor, has_picture, began, obstacles }, frame, trails, extent } = world;
  const grey = `hsl(0 0% ${100 * world.scenery.grey}%)`;
  const bodies = frame.robots.map((robot, number) => h("g", {
    ...standingAt([...robot.at, robot.degrees]),
    stroke: colourOf(number),
    class: [number === world.chosen && "chosen", robot.has_left_floor && "fallen"],
    onclick: () => (world.chosen = number),
  }, thymio(robot)));
  return h("svg#picture", { viewBox: Object.values(box(extent)).join(" "), role: "img", "aria-label": say("world.picture"), style: { background: floor ? null : grey } },
    h("g#scenery", {},
      floor && h("rect", { ...box(floor), fill: grey }),
      floor && has_picture && h("image", { ...box(floor), preserveAspectRatio: "none", href: `/floor?${encodeURIComponent(began)}` }),
      obstacles.map((d) => h("path.obstacle", { d }))),
    h("g#trails", {}, trails.map((points, number) => h("polyline.trail", { stroke: colourOf(number), points: points.join(" ") }))),
    h("g#bodies", {}, bodies),
  );
}

/** @param {World} world */
function robotList(world) {
  return h("div#robot-list.stack", {}, world.frame.robots.map(({ at: [x, y], degrees, collisions, has_left_floor }, number) => {
    const heading = ((Math.round(degrees) % 360) + 360) % 360;
    const content = [
      h("b", {}, world.scenery.names[number]),
      h("small", {}, `${signed(Math.round(x))}, ${signed(Math.round(y))} mm · ${heading}°`),
      h("small", {}, has_left_floor ? say("world.left_floor") : say("world.collisions", { count: collisions })),
    ];
    return button("", content, () => (world.chosen = number), { "aria-pressed": number === world.chosen, style: { "border-left-color": colourOf(number) } });
  }));
}

/**
 * @param {World} world
 * @param {boolean} mayAct
 * @param {(request: object) => void} send
 */
function worldView(world, mayAct, send) {
  const { scenery, frame } = world;
  const keys = fiveButtons((key) => ({ label: say(`world.${key}`), repeats: "always" }), (key) => send({ robot: world.chosen, button: key }));
  return h("main#world", {},
    h("div.beside-a-board.fills-the-screen", {},
      picture(world),
      h("aside.stack", {},
        h("div#faults", { role: "alert" },
          frame.trouble && notice(say("world.not_restarted"), "", h("pre", {}, translated(frame.trouble))),
          frame.robots.map(({ fault }, number) => fault && notice(say("world.fault", { name: scenery.names[number] }), translated(fault)))),
        h("div.row", {},
          mayAct && button("#restart.primary", say("world.restart"), () => send({ restart: true }), { icon: "undo" }),
          button("#wipe", say("world.wipe"), () => world.trails.forEach((trail) => trail.splice(0)))),
        mayAct && h("div#keys.keys", {}, keys),
        robotList(world))));
}

/**
 * @param {import("../state.js").State} state
 * @param {(request: object) => void} send
 */
export function worldPage({ world, host, page }, send) {
  const close = () => void (page.dialog = null);
  return [
    h("header", {}, logo(),
      h("p#clock.shortened", {}, world && say("world.seconds", { seconds: world.frame.seconds.toFixed(1) })),
      iconButton("#open-menu", "menu", say("menu"), () => (page.dialog = "menu"))),
    world && worldView(world, host.mayAct, send),
    page.dialog && dialog("#menu", say("menu"), close, languageButtons((tag) => [close(), chooseLanguage(tag)]), button("", say("close"), close)),
    toasts(host.isOffline && say("world.offline")),
  ];
}
