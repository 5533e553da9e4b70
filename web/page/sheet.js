/** The live sheet: the board, with the ink and the drawer. Both lie beneath the marks, so they never hide or tint one. */

import { board, centre } from "./board.js";
import { h } from "./patch.js";
import { CELLS } from "./rules.js";
import { geometry } from "./state.js";
import { standingAt, thymio } from "./thymio.js";

/** @import { Scene } from "./state.js" */

/** The colour of the drawer's top light while it has nothing to do. */
const RESTING_LIGHT = [0, 0, 32];

/**
 * Returns the scene after an update, which holds only the ink that has changed.
 * @param {Scene} before
 * @param {import("./protocol.js").scene} update
 * @returns {Scene}
 */
export function followScene(before, { robots, pen, ink_from, ink }) {
  if (ink.length === 0 && ink_from === before.points.length) return { ...before, robots, pen };
  const points = [...before.points.slice(0, ink_from), ...ink];
  return { robots, pen, points, inkPath: inkPath(points) };
}

/** @param {(number[] | null)[]} points the pen's path, with null where the pen was lifted */
export function inkPath(points) {
  return points.map((point, index) => (point ? `${points[index - 1] ? "L" : "M"}${point[0]} ${-point[1]}` : "")).join("");
}

/**
 * The radius of the circle that almost certainly holds the pen, which is three standard deviations.
 * @param {import("./protocol.js").PenView} pen
 */
export function penUncertainty(pen) {
  return 3 * pen.sd_mm;
}

/**
 * Draws the ink. As on paper, ink does not show on the printed lines, along which the drawer travels.
 * @param {string} id
 * @param {string} path
 */
function ink(id, path) {
  const size = geometry().cell_mm - geometry().line_mm;
  const blanks = CELLS.map(centre).map(({ x, y }) => h("rect", { x: x - size / 2, y: y - size / 2, width: size, height: size }));
  return [h(`clipPath#${id}-blanks`, {}, blanks), h("path.ink", { d: path, "clip-path": `url(#${id}-blanks)` })];
}

/**
 * @param {{cells: string, paper: string}} ids
 * @param {import("./protocol.js").GameView & {drawing?: number | null}} game
 * @param {Scene} scene
 * @param {Parameters<typeof board>[2]} play
 * @param {Parameters<typeof board>[3]} describe
 */
export function liveSheet(ids, { moves, marks, result, drawing }, { robots: [, drawer], pen, inkPath }, play, describe) {
  // The drawer fades away while it rests, and leaves the board clean.
  const resting = [String(drawer?.top) === String(RESTING_LIGHT) && "resting"];
  const beneath = [
    drawer && h("g.drawer", { class: resting, ...standingAt([...drawer.at, drawer.degrees]) }, thymio(drawer)),
    ink(ids.paper, inkPath),
    pen && h("circle.belief", { class: resting, cx: pen.at[0], cy: -pen.at[1], r: penUncertainty(pen) }),
  ];
  const above = drawer && h("circle.pen-tip", { class: resting, cx: drawer.at[0], cy: -drawer.at[1], r: 2.6 });
  const hasWon = (result === "cross" || result === "square") && !drawing;
  return h("div.sheet", {}, board(ids, { moves, marks, pending: drawing, hasWon, isNumbered: true, beneath, above }, play, describe));
}
