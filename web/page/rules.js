/** The rules of tic-tac-toe that the page needs for drawing. The master holds the authoritative board. */

/** @typedef {import("./protocol.js").Mark} Mark */
/** @typedef {import("./protocol.js").MoveView} Move */

/** @type {Mark[]} */
export const MARKS = ["cross", "square"];
/** The nine cells in reading order. A cell's number is its column and then its row: 23 is column 2, row 3. */
export const CELLS = [11, 21, 31, 12, 22, 32, 13, 23, 33];
/** The eight winning lines, in the same order as the master's line sums: rows, columns, then diagonals. */
export const LINES = [
  [11, 21, 31], [12, 22, 32], [13, 23, 33],
  [11, 12, 13], [21, 22, 23], [31, 32, 33],
  [11, 22, 33], [31, 22, 13],
];

/** @param {number} xy */
export function columnAndRow(xy) {
  return { column: Math.floor(xy / 10), row: xy % 10 };
}

/** @param {Mark} mark */
export function other(mark) {
  return mark === "cross" ? "square" : "cross";
}

/**
 * @param {Mark} first
 * @param {number} moves the number of moves made so far
 */
export function toMove(first, moves) {
  return moves % 2 === 0 ? first : other(first);
}

/**
 * @param {Mark} first
 * @param {number[]} cells the cells that were played, in order
 * @returns {Move[]}
 */
export function movesOf(first, cells) {
  return cells.map((xy, number) => ({ xy, mark: toMove(first, number) }));
}

/**
 * @param {Move[]} moves
 * @param {number} xy
 */
export function markAt(moves, xy) {
  return moves.find((move) => move.xy === xy)?.mark;
}

/** @param {Move[]} moves */
export function winningLines(moves) {
  return LINES.filter((line) => MARKS.some((mark) => line.every((xy) => markAt(moves, xy) === mark)));
}
