/** Draws a Thymio from above. Coordinates are millimetres from the pen hole: x points forward, and y to the right. */

import { h } from "./patch.js";
import { geometry } from "./state.js";
import { button } from "./widgets.js";

/**
 * @typedef {{top: number[], bottom: number[][], circle: boolean[]}} Lights The state of a robot's LEDs. Each colour is
 *   red, green and blue, from 0 to 32.
 */

/** The colour of the master's top light on the crosses' turn. */
export const CROSSES_LIGHT = [0, 0, 32];
export const BUTTONS_AHEAD = 44;
/** @type {Lights} */
export const DARK = { top: [0, 0, 0], bottom: [[0, 0, 0], [0, 0, 0]], circle: Array(8).fill(false) };
const KEYS = { forward: "▲", left: "◀", center: "●", right: "▶", backward: "▼" };
const BRIGHTEST = 32;
const SIDES = [-1, 1];

/**
 * Returns the SVG fill attributes that show an LED's colour.
 * @param {number[]} levels the red, green and blue levels, from 0 to 32
 */
export function glow(levels) {
  const highest = Math.max(...levels);
  const colour = levels.map((level) => Math.round((255 * level) / Math.max(highest, 1)));
  // The opacity is the square root of the level, because the eye perceives a dim light as brighter than it is.
  return { fill: `rgb(${colour.join(" ")})`, "fill-opacity": Math.sqrt(highest / BRIGHTEST) };
}

/**
 * Draws the ring of LEDs that surrounds the buttons, centred on the origin.
 * @param {boolean[]} circle whether each LED of the ring is lit, clockwise from the front
 */
export function ledRing(circle) {
  return circle.map((isLit, led) => h("path.led", { class: [isLit && "lit"], d: "M21.2 -5.7A22 22 0 0 1 21.2 5.7", transform: `rotate(${45 * led})` }));
}

/** @param {boolean[]} circle */
function buttons(circle) {
  const arrows = [0, 90, 180, 270].map((turn) => h("path.key", { d: "M9 -5L16 0L9 5z", transform: `rotate(${turn})` }));
  return h("g", { transform: `translate(${BUTTONS_AHEAD})` }, h("circle.key", { r: 5 }), arrows, ledRing(circle));
}

/** @param {number} side */
function studs(side) {
  return [-21, -13].flatMap((cx) => [36, 44].map((across) => h("circle.stud", { cx, cy: side * across, r: 2.4 })));
}

/** @param {Lights} lights */
export function thymio({ top, bottom, circle }) {
  const points = geometry().robot.join(" ");
  const sensors = [-38, -19, 0, 19, 38].map((turn) =>
    h("rect.sensor", { x: 75, y: -4, width: 4.5, height: 8, rx: 1, transform: `rotate(${turn})` }),
  );
  return [
    ...SIDES.map((side, index) => h("ellipse.underglow", { cx: 36, cy: side * 54, rx: 24, ry: 14, ...glow(bottom[index]) })),
    ...SIDES.map((side) => h("rect.wheel", { x: -22, y: side * 57 - 3, width: 44, height: 6, rx: 2.5 })),
    h("polygon.body", { points }),
    h("polygon.top-light", { points, ...glow(top) }),
    ...sensors,
    ...SIDES.flatMap(studs),
    buttons(circle),
    h("circle.pen-hole", { r: 7 }),
  ];
}

/**
 * Returns the SVG transform attribute that places a robot at a pose.
 * @param {number[]} place the pose in the host's coordinates: x, y and heading in degrees
 */
export function standingAt([x, y, degrees]) {
  return { transform: `translate(${x} ${-y}) rotate(${-degrees})` };
}

/**
 * A Thymio's five buttons, as controls.
 * @param {(key: string) => {label: string, refusal?: string | null, repeats?: string}} describe
 * @param {(key: string) => void} press
 */
export function fiveButtons(describe, press) {
  return Object.entries(KEYS).map(([key, symbol]) => {
    const { label, refusal, repeats } = describe(key);
    return button("", symbol, () => press(key), { refusal, title: label, "aria-label": label, "data-button": key, "data-repeats": repeats });
  });
}
