/** Illustrations for the welcome screen and the set-up steps. They show where to place the robots and the pen. */

import { marksOf } from "../board.js";
import { h } from "../patch.js";
import { movesOf } from "../rules.js";
import { geometry } from "../state.js";
import { BUTTONS_AHEAD, CROSSES_LIGHT, DARK, standingAt, thymio } from "../thymio.js";
import { say } from "../words.js";

const TABLE = "-160 -150 320 440";
const WHOLE_SHEET = "-160 -220 320 440";
const A3 = { width: 297, height: 420 };
/** How far the printed grid lines extend beyond the board's frame, in millimetres. */
const RUN_ON = { sideways: 36, down: 65 };

/** Draws the printed sheet: the grid, its lines' extensions beyond the frame, and the ring where the pen starts. */
function paper() {
  const { cell_mm, line_mm, drawer: [x, y] } = geometry();
  const frame = 1.5 * cell_mm + line_mm / 2;
  /** @type {(name: string, sideways: number, down: number) => import("../patch.js").Tree} */
  const lines = (name, sideways, down) => {
    const strokes = [-1.5, -0.5, 0.5, 1.5].map((cells) => `M${cells * cell_mm} ${-frame}V${frame + down}M${-frame - sideways} ${cells * cell_mm}H${frame + sideways}`);
    return h(`path.${name}`, { d: strokes.join(""), "stroke-width": line_mm });
  };
  return [
    h("rect.paper", { x: -A3.width / 2, y: -A3.height / 2, ...A3 }),
    lines("run-on", RUN_ON.sideways, RUN_ON.down),
    lines("toner", 0, 0),
    h("circle.start-ring", { cx: x, cy: -y, r: 4.6 }),
  ];
}

/**
 * @param {number[]} place the robot's pose: x, y and heading in degrees
 * @param {number[]} top the colour of the robot's top light
 */
function robot(place, top = DARK.top) {
  return h("g", standingAt(place), thymio({ ...DARK, top }));
}

/**
 * @param {string} key the message id of the label's text
 * @param {number} x
 * @param {number} y
 */
function label(key, x, y) {
  return h("text.label", { x, y }, say(key));
}

/**
 * Draws a felt pen that leans to the right.
 * @param {number[]} tip the position of the pen's tip, in the host's coordinates
 */
function pen([x, y]) {
  return h("g.pen", { transform: `translate(${x} ${-y}) rotate(35)` }, h("path.tip", { d: "M0 0L-5 -14H5z" }), h("rect", { x: -6, y: -104, width: 12, height: 90, rx: 3 }));
}

function slackCable() {
  const [x, y] = geometry().drawer;
  return [h("path.cable", { d: `M${x} ${-y - 30}c0 -50 -80 -20 -75 -70s60 -30 30 -10s-50 -10 -55 -70` }), label("picture.slack", -60, -135)];
}

function bothRobots() {
  const { master, drawer } = geometry();
  return [robot(master, CROSSES_LIGHT), robot(drawer), label("robot.master", -30, 255), label("robot.drawer", drawer[0], 128), pen(drawer)];
}

/** @param {number} x */
function pluggedRobot(x) {
  return [h("path.cable", { d: `M${x} 30C${x} 110 ${x / 3} 80 ${x / 3} 150` }), robot([x, 0, 90])];
}

/** @type {Record<string, () => import("../patch.js").Child[]>} */
const PICTURES = {
  welcome: () => [paper(), marksOf(movesOf("cross", [11, 21, 31, 33])), bothRobots()],
  print: () => [paper(), h("path.scale-bar", { d: "M-135 -136v6h100v-6" }), label("picture.bar", -85, -148)],
  find: () => [
    [-78, 78].map(pluggedRobot),
    h("rect.laptop", { x: -70, y: 150, width: 140, height: 90, rx: 6 }),
    h("path.laptop", { d: "M-70 244h140l18 22h-176z" }),
    h("circle.pointer", { cx: -78, cy: -BUTTONS_AHEAD, r: 11 }),
    label("robot.master", -78, -100),
    label("robot.drawer", 78, -100),
  ],
  calibrate() {
    const { drawer } = geometry();
    const ring = h("circle.pointer", { cx: drawer[0], cy: -drawer[1], r: 12 });
    return [paper(), slackCable(), robot(drawer), ring, label("robot.drawer", drawer[0], 128), pen([60, -280]), label("picture.pen_out", -10, 250)];
  },
  pen: () => [paper(), slackCable(), bothRobots(), label("picture.pen_in", 75, -62)],
};

/** @param {string} name "welcome", or the name of a set-up step */
export function picture(name) {
  return h("svg.picture", { key: name, viewBox: name === "print" ? WHOLE_SHEET : TABLE, role: "img", "aria-label": say(`picture.${name}`) }, PICTURES[name]());
}
