/** Draws the live view of a sheet, with its ink and both robots. */

import { decidingStrokes, geometry, marksOf, paper, sumBadges } from "./board.js";
import { fill, rebuild, svg } from "./dom.js";
import { on } from "./link.js";
import { standingAt, thymio } from "./thymio.js";
import { say } from "./words.js";

/** @typedef {import("./thymio.js").Lights & {at: number[], degrees: number}} Robot */
/** @typedef {import("./protocol.js").scene} Scene */

/**
 * The SVG view box, in millimetres: the board, space around it for the drawer, and the master below. `.sheet` in
 * match.css must have the same aspect ratio.
 */
const VIEW = { x: -156, y: -132, width: 312, height: 420 };

/**
 * Converts the pen's trace to SVG path data.
 * @param {(number[] | null)[]} points the pen's positions, with null wherever the pen was lifted
 */
function inkPath(points) {
  const steps = points.map((point, index) => {
    if (!point) return "";
    return `${points[index - 1] ? "L" : "M"}${point[0]} ${-point[1]}`;
  });
  return steps.join("");
}

/**
 * Draws a circle around the host's estimate of the pen's position. The radius is three standard deviations, so the pen
 * is almost certainly inside.
 * @param {Scene["pen"]} pen
 */
function penEstimate(pen) {
  if (!pen) return [];
  const radius = 3 * pen.sd_mm;
  return [
    svg("circle", { cx: pen.at[0], cy: -pen.at[1], r: radius }),
    svg("text", { x: VIEW.x + 14, y: VIEW.y + 12 }, say("match.belief", { mm: Math.ceil(radius) })),
  ];
}

/** @param {HTMLElement} cells */
function layOverTheBoard(cells) {
  const half = 1.5 * geometry.cell_mm;
  Object.assign(cells.style, {
    left: `${(100 * (-half - VIEW.x)) / VIEW.width}%`,
    top: `${(100 * (-half - VIEW.y)) / VIEW.height}%`,
    width: `${(200 * half) / VIEW.width}%`,
    height: `${(200 * half) / VIEW.height}%`,
  });
}

/**
 * @param {Element} picture
 * @param {HTMLElement} cells the container of the nine cell buttons, which is positioned over the board
 * @param {string} prefix the prefix for the ids of the robots' SVG elements
 */
export function robotsSheet(picture, cells, prefix = "") {
  /** @type {(number[] | null)[]} */
  const points = [];
  const robots = ["master", "drawer"].map((role) => svg("g", { id: prefix + role, class: role }));
  const marks = svg("g");
  const ink = svg("path", { class: "ink" });
  const findings = svg("g");
  const belief = svg("g", { class: "belief" });
  fill(picture, { viewBox: Object.values(VIEW).join(" ") });
  on("hello", () => layOverTheBoard(cells));
  return {
    /**
     * @param {import("./protocol.js").GameView} game the game, whose marks are drawn faintly under the ink
     * @param {number[]} sums
     */
    show(game, sums) {
      // The marks are drawn on top of the drawer, which would otherwise hide the mark that it has just drawn.
      rebuild(picture, null, () => [
        paper(), ...robots, marks, ink, belief, findings,
        svg("text", { class: "label", x: 106, y: 232 }, say("robot.master")),
      ]);
      rebuild(marks, [game.moves, game.marks], () => marksOf(game.moves, game.marks));
      rebuild(findings, [game.moves, game.result, sums], () => [...decidingStrokes(game), ...sumBadges(sums)]);
    },

    /** @param {Scene} scene */
    follow(scene) {
      points.splice(scene.ink_from, Infinity, ...scene.ink);
      fill(ink, { d: inkPath(points) });
      // A team's practice scene comes over the workshop's connection, so it may arrive before the classroom's "hello"
      // message has set `geometry`.
      if (!geometry) return;
      rebuild(belief, scene.pen, () => penEstimate(scene.pen));
      scene.robots.forEach(({ at, degrees, ...lights }, index) => {
        fill(robots[index], standingAt([...at, degrees]));
        rebuild(robots[index], lights, () => thymio(lights));
      });
    },
  };
}
