/**
 * SVG elements for drawing the board. Lengths are in millimetres. The host's y axis points up and SVG's points down.
 */

import { svg } from "./dom.js";
import { on } from "./link.js";
import { LINES, columnAndRow, markAt, winningLines } from "./rules.js";
import { signed } from "./words.js";

/** @typedef {import("./protocol.js").MoveView} Move */

const A3 = { width: 297, height: 420 };
/** How far the printed grid lines extend beyond the board's frame, in millimetres. */
const RUN_ON = { sideways: 36, down: 65 };
/** The distance from the centre of a line's last cell to the badge that shows the line's sum, in cell widths. */
const TO_THE_SUM = 0.93;

/** @type {import("./protocol.js").Geometry} */
export let geometry;

/** @param {number} xy */
function centre(xy) {
  const { column, row } = columnAndRow(xy);
  return { x: (column - 2) * geometry.cell_mm, y: (row - 2) * geometry.cell_mm };
}

/** Returns the distance from the board's centre to the outer edge of its frame, in millimetres. */
function frame() {
  return 1.5 * geometry.cell_mm + geometry.line_mm / 2;
}

/**
 * Returns the offsets of grid lines from the board's centre, in millimetres.
 * @param {number[]} cells the same offsets, in cell widths
 */
function lineOffsets(cells = [-1.5, -0.5, 0.5, 1.5]) {
  return cells.map((offset) => offset * geometry.cell_mm);
}

/**
 * Draws one vertical and one horizontal grid line at each offset.
 * @param {number} width the stroke width of each line
 * @param {number} reach how far each line extends on either side of its midpoint
 * @param {number[]} offsets the lines' distances from the board's centre
 */
function lines(width, reach, offsets) {
  const strokes = offsets.map((at) => `M${at} ${-reach}V${reach}M${-reach} ${at}H${reach}`);
  return svg("path", { class: "grid", d: strokes.join(""), "stroke-width": width });
}

/** Draws the nine cells and their frame, with the column and row numbers. */
export function grid() {
  const numbers = lineOffsets([-1, 0, 1]).flatMap((at, index) => [
    svg("text", { class: "number", x: at, y: -frame() - 10 }, String(index + 1)),
    svg("text", { class: "number", x: -frame() - 10, y: at }, String(index + 1)),
  ]);
  return svg("g", {}, lines(geometry.line_mm, frame(), lineOffsets()), ...numbers);
}

/** Draws the printed sheet: the grid, its lines' extensions beyond the frame, and the ring where the pen starts. */
export function paper() {
  const side = frame() + RUN_ON.sideways;
  const runOn = lineOffsets().map((at) => `M${at} 0V${frame() + RUN_ON.down}M${-side} ${at}H${side}`);
  const [x, y] = geometry.drawer;
  return svg(
    "g",
    {},
    svg("rect", { class: "paper", x: -A3.width / 2, y: -A3.height / 2, ...A3 }),
    svg("path", { class: "run-on", d: runOn.join(""), "stroke-width": geometry.line_mm }),
    grid(),
    svg("circle", { class: "start-ring", cx: x, cy: -y, r: 4.6 }),
  );
}

/**
 * Draws a move's mark in its cell.
 * @param {Move} move
 * @param {import("./protocol.js").TeamMark | null} [own] the team's custom mark, which replaces the cross or square
 */
function mark({ mark, xy }, own) {
  const { x, y } = centre(xy);
  const side = geometry.mark_mm;
  if (own) {
    const points = own.map(([right, up]) => `${x + right * geometry.lattice_mm} ${y - up * geometry.lattice_mm}`);
    return svg("path", { class: `mark own ${mark}`, d: `M${points.join("L")}` });
  }
  const strokes = mark === "cross" ? `l${side} ${side}m0 ${-side}l${-side} ${side}` : `h${side}v${side}h${-side}z`;
  return svg("path", { class: `mark ${mark}`, d: `M${x - side / 2} ${y - side / 2}${strokes}` });
}

/**
 * Draws one mark as a standalone SVG icon.
 * @param {import("./protocol.js").Mark} side
 * @param {import("./protocol.js").TeamMark | null} [own]
 */
export function drawing(side, own) {
  return svg("svg", { viewBox: "-22 -22 44 44", "aria-hidden": "true" }, mark({ mark: side, xy: 22 }, own));
}

/**
 * @param {Move[]} moves
 * @param {import("./protocol.js").TeamMarks} [marks]
 */
export function marksOf(moves, marks) {
  return moves.map((move) => mark(move, marks?.[move.mark]));
}

/**
 * Draws a stroke through each winning line, but only if the game's result is a win. A modified master may not count
 * every line of three as a win.
 * @param {Pick<import("./protocol.js").GameView, "moves" | "result">} game
 */
export function decidingStrokes({ moves, result }) {
  return result === "cross" || result === "square" ? winningStrokes(moves) : [];
}

/** @param {Move[]} moves */
function winningStrokes(moves) {
  return winningLines(moves).map(([first, , last]) => {
    const [from, to] = [centre(first), centre(last)];
    return svg("path", { class: `winning-line ${markAt(moves, first)}`, d: `M${from.x} ${from.y}L${to.x} ${to.y}` });
  });
}

/**
 * Draws each line's sum in a badge just beyond the end of that line.
 * @param {number[]} sums the sums of the eight lines, in the order of `LINES`
 */
export function sumBadges(sums) {
  return sums.map((sum, index) => {
    const [, middle, last] = LINES[index].map(centre);
    const x = last.x + (last.x - middle.x) * TO_THE_SUM;
    const y = last.y + (last.y - middle.y) * TO_THE_SUM;
    const attributes = { class: `sum of-${Math.abs(sum)}`, transform: `translate(${x} ${y})` };
    return svg("g", attributes, svg("circle", { r: 16 }), svg("text", {}, signed(sum)));
  });
}

/**
 * @param {Move[]} moves
 * @param {number[]} [sums]
 */
export function smallBoard(moves, sums) {
  const reach = 1.5 * geometry.cell_mm;
  const margin = sums ? 44 : 0;
  const viewBox = [-reach - margin, -reach, 2 * (reach + margin), 2 * reach + margin].join(" ");
  return svg(
    "svg",
    { class: "small-board", viewBox, "aria-hidden": "true" },
    lines(3, reach, lineOffsets([-0.5, 0.5])),
    ...marksOf(moves),
    ...winningStrokes(moves),
    ...sumBadges(sums ?? []),
  );
}

on("hello", ({ sheet }) => (geometry = sheet));
