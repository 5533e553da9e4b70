/** Illustrations for the welcome screen and the set-up steps. They show where to place the robots and the pen. */

import { geometry, marksOf, paper } from "./board.js";
import { fill, rebuild, svg } from "./dom.js";
import { movesOf } from "./rules.js";
import { BUTTONS_AHEAD, DARK, standingAt, thymio } from "./thymio.js";
import { say } from "./words.js";

const TABLE = "-160 -150 320 440";
const WHOLE_SHEET = "-160 -220 320 440";

/**
 * @param {number[]} place the robot's pose: x, y and heading in degrees
 * @param {number[]} top the colour of the robot's top light
 */
function robot(place, top = DARK.top) {
  return svg("g", standingAt(place), ...thymio({ ...DARK, top }));
}

/**
 * @param {string} key the message id of the label's text
 * @param {number} x
 * @param {number} y
 */
function label(key, x, y) {
  return svg("text", { class: "label", x, y }, say(key));
}

/**
 * Draws a felt pen that leans to the right, with its tip at (x, y).
 * @param {number} x
 * @param {number} y
 */
function pen(x, y) {
  return svg(
    "g",
    { class: "pen", transform: `translate(${x} ${y}) rotate(35)` },
    svg("path", { class: "tip", d: "M0 0L-5 -14H5z" }),
    svg("rect", { x: -6, y: -104, width: 12, height: 90, rx: 3 }),
  );
}

function drawersPenHole() {
  const [x, y] = geometry.drawer;
  return { x, y: -y };
}

function slackCable() {
  const { x, y } = drawersPenHole();
  const d = `M${x} ${y - 30}c0 -50 -80 -20 -75 -70s60 -30 30 -10s-50 -10 -55 -70`;
  return [svg("path", { class: "cable", d }), label("picture.slack", -60, -135)];
}

function bothRobots() {
  return [
    robot(geometry.master, [0, 32, 0]),
    robot(geometry.drawer, [0, 0, 32]),
    label("robot.master", -20, 255),
    label("robot.drawer", geometry.drawer[0], 128),
  ];
}

/** @param {number} x */
function pluggedRobot(x) {
  const cable = svg("path", { class: "cable", d: `M${x} 30C${x} 110 ${x / 3} 80 ${x / 3} 150` });
  return [cable, robot([x, 0, 90])];
}

/** @type {Record<string, () => SVGElement[]>} */
const PICTURES = {
  welcome() {
    const { x, y } = drawersPenHole();
    return [paper(), ...marksOf(movesOf("cross", [11, 21, 31, 33])), ...bothRobots(), pen(x, y)];
  },
  print: () => [paper(), svg("path", { class: "scale-bar", d: "M-135 -136v6h100v-6" }), label("picture.bar", -85, -146)],
  find: () => [
    ...[-78, 78].flatMap(pluggedRobot),
    svg("rect", { class: "laptop", x: -70, y: 150, width: 140, height: 90, rx: 6 }),
    svg("path", { class: "laptop", d: "M-70 244h140l18 22h-176z" }),
    svg("circle", { class: "pointer", cx: -78, cy: -BUTTONS_AHEAD, r: 11 }),
    label("robot.master", -78, -100),
    label("robot.drawer", 78, -100),
  ],
  calibrate() {
    const { x, y } = drawersPenHole();
    return [
      paper(),
      ...slackCable(),
      robot(geometry.drawer),
      svg("circle", { class: "pointer", cx: x, cy: y, r: 12 }),
      label("robot.drawer", x, 128),
      pen(60, 280),
      label("picture.pen_out", -10, 250),
    ];
  },
  pen() {
    const { x, y } = drawersPenHole();
    return [paper(), ...slackCable(), ...bothRobots(), pen(x, y), label("picture.pen_in", 75, -62)];
  },
};

/**
 * @param {Element} picture
 * @param {string} name "welcome", or the name of a set-up step
 */
export function showPicture(picture, name) {
  fill(picture, { viewBox: name === "print" ? WHOLE_SHEET : TABLE, "aria-label": say(`picture.${name}`) });
  rebuild(picture, name, PICTURES[name]);
}
