/** The parts of a picture of the board, in millimetres. The host's y goes up and SVG's goes down. */

import { svg } from "./dom.js";
import { on } from "./link.js";
import { LINES, columnAndRow, markAt, winningLines } from "./rules.js";
import { signed } from "./words.js";

/** @typedef {import("./protocol.js").MoveView} Move */

const A3 = { width: 297, height: 420 };
/** How far the printed lines run on past the frame. */
const RUN_ON = { sideways: 36, down: 65 };
/** From a line's last cell to its sum, in cells. */
const TO_THE_SUM = 0.93;

/** @type {import("./protocol.js").Geometry} */
export let geometry;

/** @param {number} xy */
function centre(xy) {
  const { column, row } = columnAndRow(xy);
  return { x: (column - 2) * geometry.cell_mm, y: (row - 2) * geometry.cell_mm };
}

/** From the board's centre to the outer edge of its frame. */
function frame() {
  return 1.5 * geometry.cell_mm + geometry.line_mm / 2;
}

/** @param {number[]} cells from the board's centre to each line */
function lineOffsets(cells = [-1.5, -0.5, 0.5, 1.5]) {
  return cells.map((offset) => offset * geometry.cell_mm);
}

/**
 * @param {number} width of a line
 * @param {number} reach of a line, each way from the middle
 * @param {number[]} offsets
 */
function lines(width, reach, offsets) {
  const strokes = offsets.map((at) => `M${at} ${-reach}V${reach}M${-reach} ${at}H${reach}`);
  return svg("path", { class: "grid", d: strokes.join(""), "stroke-width": width });
}

/** The nine cells in their frame, with the numbers of their columns and rows. */
export function grid() {
  const numbers = lineOffsets([-1, 0, 1]).flatMap((at, index) => [
    svg("text", { class: "number", x: at, y: -frame() - 10 }, String(index + 1)),
    svg("text", { class: "number", x: -frame() - 10, y: at }, String(index + 1)),
  ]);
  return svg("g", {}, lines(geometry.line_mm, frame(), lineOffsets()), ...numbers);
}

/** The sheet, with the lines that run on past the frame and the ring for the drawer's pen. */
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
 * @param {Move} move
 * @param {import("./protocol.js").TeamMark | null} [own] the side's own mark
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
 * One mark, as a picture of its own.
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

/** @param {Pick<import("./protocol.js").GameView, "moves" | "result">} game whose master may not count every line */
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

/** @param {number[]} sums of the eight lines, each shown past its line's end */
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
