/**
 * The tic-tac-toe board that every view uses. Lengths are in millimetres. The host's y axis points up and SVG's points
 * down. The cells' buttons lie beneath the drawing, so that no highlight covers or tints a mark.
 */

import { h } from "./patch.js";
import { CELLS, LINES, columnAndRow, markAt, winningLines } from "./rules.js";
import { geometry } from "./state.js";
import { arrowKeys, button } from "./widgets.js";
import { cellName, signed } from "./words.js";

/** @import { Child, Props } from "./patch.js" */
/** @import { Mark, MoveView, TeamMark, TeamMarks } from "./protocol.js" */

/** The space around the nine cells, in millimetres: at the left, the top, the right and the bottom. */
const MARGINS = { bare: [3, 3, 3, 3], numbered: [19, 19, 7, 7], summed: [42, 5, 42, 42] };
/** The distance from the centre of a line's last cell to the badge that shows the line's sum, in cell widths. */
const TO_THE_SUM = 0.88;

/** @param {number} xy */
export function centre(xy) {
  const { column, row } = columnAndRow(xy);
  return { x: (column - 2) * geometry().cell_mm, y: (row - 2) * geometry().cell_mm };
}

/**
 * @param {MoveView} move
 * @param {TeamMark | null} [own] the team's custom mark, which replaces the cross or square
 * @param {boolean} isPending whether the robot has yet to finish this mark
 * @param {number} number how many moves came before this one
 */
function mark({ mark: side, xy }, own, isPending = false, number = 0) {
  const { x, y } = centre(xy);
  const { mark_mm: size, lattice_mm } = geometry();
  const strokes = side === "cross" ? `l${size} ${size}m0 ${-size}l${-size} ${size}` : `h${size}v${size}h${-size}z`;
  const d = own
    ? `M${own.map(([right, up]) => `${x + right * lattice_mm} ${y - up * lattice_mm}`).join("L")}`
    : `M${x - size / 2} ${y - size / 2}${strokes}`;
  return h("path.mark", { key: xy, class: [side, own && "own", isPending && "pending"], style: { "--move": number }, "data-cell": xy, d });
}

/**
 * Draws one mark as an icon.
 * @param {Mark} side
 * @param {TeamMark | null} [own]
 */
export function markIcon(side, own) {
  return h("svg.mark-icon", { viewBox: "-21 -21 42 42", "aria-hidden": true }, mark({ mark: side, xy: 22 }, own));
}

/**
 * @param {MoveView[]} moves
 * @param {TeamMarks} [marks]
 * @param {number | null} [pending] the cell whose mark the robot has yet to finish
 */
export function marksOf(moves, marks, pending) {
  return h("g", {}, moves.map((move, number) => mark(move, marks?.[move.mark], move.xy === pending, number)));
}

/** @param {MoveView[]} moves */
function winningStrokes(moves) {
  return winningLines(moves).map(([first, , last]) => {
    const [from, to] = [centre(first), centre(last)];
    return h("path.winning-line", { d: `M${from.x} ${from.y}L${to.x} ${to.y}`, pathLength: 1 });
  });
}

/**
 * Draws each of the eight lines through its three cells, with its sum at the end.
 * @param {number[]} sums the sums in the order of `LINES`
 */
function summedLines(sums) {
  return sums.map((sum, index) => {
    const [first, middle, last] = LINES[index].map(centre);
    const [x, y] = [last.x + (last.x - middle.x) * TO_THE_SUM, last.y + (last.y - middle.y) * TO_THE_SUM];
    return h("g.sum", { class: [`of-${Math.abs(sum)}`, sum > 0 && "cross", sum < 0 && "square"] },
      h("path", { d: `M${first.x} ${first.y}L${x} ${y}` }),
      h("circle", { cx: x, cy: y, r: 14 }),
      h("text", { x, y }, signed(sum)),
    );
  });
}

/** @param {boolean} isNumbered whether to draw the frame, and the numbers of the columns and the rows */
function gridLines(isNumbered) {
  const cell = geometry().cell_mm;
  const reach = 1.5 * cell;
  const inner = [-cell / 2, cell / 2].map((at) => `M${at} ${-reach}V${reach}M${-reach} ${at}H${reach}`);
  const numbers = [-cell, 0, cell].map((at, index) => [
    h("text.number", { x: at, y: -reach - 10 }, index + 1),
    h("text.number", { x: -reach - 10, y: at }, index + 1),
  ]);
  const frame = h("rect.grid", { x: -reach, y: -reach, width: 2 * reach, height: 2 * reach, rx: 5 });
  return [h("path.grid", { d: inner.join("") }), isNumbered && [frame, numbers]];
}

/**
 * What a board shows.
 * - `hasWon` is false if the result is not a win, since a modified master may not count every line of three.
 * - `beneath` is drawn under the marks, and `above` over them.
 * @typedef {{
 *   moves: MoveView[], marks?: TeamMarks, pending?: number | null, hasWon?: boolean, sums?: number[], isNumbered?: boolean,
 *   beneath?: Child, above?: Child
 * }} Picture
 */

/** @param {Picture} picture */
function viewBoxOf({ sums, isNumbered }) {
  const reach = 1.5 * geometry().cell_mm;
  const [left, top, right, bottom] = MARGINS[sums ? "summed" : isNumbered ? "numbered" : "bare"];
  return [-reach - left, -reach - top, 2 * reach + left + right, 2 * reach + top + bottom];
}

/**
 * Draws a board that cannot be clicked.
 * @param {Picture} picture
 * @param {string} selector
 */
export function boardPicture(picture, selector = ".small-board") {
  const { moves, marks, pending, hasWon = true, sums, isNumbered = false, beneath, above } = picture;
  return h(`svg${selector}`, { viewBox: viewBoxOf(picture).join(" "), "aria-hidden": true },
    gridLines(isNumbered), hasWon && winningStrokes(moves), sums && summedLines(sums), beneath, marksOf(moves, marks, pending), above);
}

/**
 * Draws a board whose cells are buttons.
 * @param {{cells: string, paper?: string}} ids the ids of the cells' container and of the drawing
 * @param {Picture} picture
 * @param {(xy: number) => void} play
 * @param {(xy: number) => Props & {label?: Child}} describe returns a cell's own content and its options for `button`
 */
export function board(ids, picture, play, describe) {
  const [x, y, width, height] = viewBoxOf(picture);
  const reach = 1.5 * geometry().cell_mm;
  const percent = (/** @type {number} */ share) => `${100 * share}%`;
  const style = { left: percent((-reach - x) / width), top: percent((-reach - y) / height), width: percent((2 * reach) / width), height: percent((2 * reach) / height) };
  const keys = arrowKeys(ids.cells, 3, CELLS.length, CELLS.indexOf(22));
  const cells = CELLS.map((xy, index) => {
    const { label, ...props } = describe(xy);
    return button("", label, () => play(xy), { "data-xy": xy, "aria-label": cellName(xy, markAt(picture.moves, xy)), ...keys(index), ...props });
  });
  return h("div.board", {}, h(`div#${ids.cells}.cells`, { style }, cells), boardPicture(picture, ids.paper ? `#${ids.paper}` : ""));
}
