/** The sheet of the match, with its ink and both robots. */

import { geometry, mark, paper, sumBadges, winningStrokes } from "./board.js";
import { byId, fill, rebuild, svg } from "./dom.js";
import { on } from "./link.js";
import { standingAt, thymio } from "./thymio.js";
import { say } from "./words.js";

/** @typedef {import("./thymio.js").Lights & {at: number[], degrees: number}} Robot */

/** The board with room for the drawer round it, and the master below. match.css has the same shape. */
const VIEW = { x: -156, y: -132, width: 312, height: 420 };
/** @type {(number[] | null)[]} */
const points = [];
const robots = [svg("g", { id: "master" }), svg("g", { id: "drawer" })];
const marks = svg("g");
const ink = svg("path", { class: "ink" });
const findings = svg("g");

/**
 * @param {import("./link.js").Move[]} moves accepted by the master, which show palely under the ink
 * @param {number[]} sums
 */
export function showSheet(moves, sums) {
  // The marks lie over the drawer, which would otherwise hide the one that it has just drawn.
  rebuild(byId("paper"), null, () => [
    paper(), ...robots, marks, ink, findings,
    svg("text", { class: "label", x: 106, y: 232 }, say("robot.master")),
  ]);
  rebuild(marks, moves, () => moves.map(mark));
  rebuild(findings, [moves, sums], () => [...winningStrokes(moves), ...sumBadges(sums)]);
}

/** @param {(number[] | null)[]} points null where the pen was lifted */
function inkPath(points) {
  const steps = points.map((point, index) => {
    if (!point) return "";
    return `${points[index - 1] ? "L" : "M"}${point[0]} ${-point[1]}`;
  });
  return steps.join("");
}

on("hello", () => {
  fill(byId("paper"), { viewBox: Object.values(VIEW).join(" ") });
  const half = 1.5 * geometry.cell_mm;
  Object.assign(byId("cells").style, {
    left: `${(100 * (-half - VIEW.x)) / VIEW.width}%`,
    top: `${(100 * (-half - VIEW.y)) / VIEW.height}%`,
    width: `${(200 * half) / VIEW.width}%`,
    height: `${(200 * half) / VIEW.height}%`,
  });
});

on("scene", (/** @type {{robots: Robot[], ink_from: number, ink: (number[] | null)[]}} */ scene) => {
  points.splice(scene.ink_from, Infinity, ...scene.ink);
  fill(ink, { d: inkPath(points) });
  scene.robots.forEach(({ at, degrees, ...lights }, index) => {
    fill(robots[index], standingAt([...at, degrees]));
    rebuild(robots[index], lights, () => thymio(lights));
  });
});
