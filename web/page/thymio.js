/** A Thymio seen from above, in millimetres from its pen hole: x is forward, and y is to its right. */

import { geometry } from "./board.js";
import { svg } from "./dom.js";

/** @typedef {{top: number[], bottom: number[][], circle: boolean[]}} Lights Colours go from 0 to 32. */

export const BUTTONS_AHEAD = 44;
/** @type {Lights} */
export const DARK = { top: [0, 0, 0], bottom: [[0, 0, 0], [0, 0, 0]], circle: Array(8).fill(false) };
const BRIGHTEST = 32;
const SIDES = [-1, 1];

/** @param {number[]} levels of red, green and blue */
function glow(levels) {
  const highest = Math.max(...levels);
  const colour = levels.map((level) => Math.round((255 * level) / Math.max(highest, 1)));
  // The eye sees a dim light as brighter than its level.
  return { fill: `rgb(${colour.join(" ")})`, "fill-opacity": Math.sqrt(highest / BRIGHTEST) };
}

/** @param {boolean[]} circle clockwise from the front */
function buttons(circle) {
  const arrows = [0, 90, 180, 270].map((turn) => svg("path", { class: "key", d: "M9 -5L16 0L9 5z", transform: `rotate(${turn})` }));
  const ring = circle.map((isLit, led) =>
    svg("path", { class: isLit ? "led lit" : "led", d: "M21.2 -5.7A22 22 0 0 1 21.2 5.7", transform: `rotate(${45 * led})` }),
  );
  return svg("g", { transform: `translate(${BUTTONS_AHEAD})` }, svg("circle", { class: "key", r: 5 }), ...arrows, ...ring);
}

/** @param {number} side */
function studs(side) {
  return [-21, -13].flatMap((cx) => [36, 44].map((across) => svg("circle", { class: "stud", cx, cy: side * across, r: 2.4 })));
}

/** @param {Lights} lights */
export function thymio({ top, bottom, circle }) {
  const points = geometry.robot.join(" ");
  const sensors = [-38, -19, 0, 19, 38].map((turn) =>
    svg("rect", { class: "sensor", x: 75, y: -4, width: 4.5, height: 8, rx: 1, transform: `rotate(${turn})` }),
  );
  return [
    ...SIDES.map((side, index) => svg("ellipse", { class: "underglow", cx: 36, cy: side * 54, rx: 24, ry: 14, ...glow(bottom[index]) })),
    ...SIDES.map((side) => svg("rect", { class: "wheel", x: -22, y: side * 57 - 3, width: 44, height: 6, rx: 2.5 })),
    svg("polygon", { class: "body", points }),
    svg("polygon", { class: "top-light", points, ...glow(top) }),
    ...sensors,
    ...SIDES.flatMap(studs),
    buttons(circle),
    svg("circle", { class: "pen-hole", r: 7 }),
  ];
}

/** @param {number[]} place as the host gives it: x, y and degrees */
export function standingAt([x, y, degrees]) {
  return { transform: `translate(${x} ${-y}) rotate(${-degrees})` };
}
