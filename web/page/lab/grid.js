/** Draws the lab games that are played on a grid. lab.css styles each game's board and pieces. */

import { fill, html, rebuild, write } from "../dom.js";
import { say } from "../words.js";
import { sideName } from "./names.js";

/** @typedef {import("./board.js").Shown} Shown */

/** @type {Record<string, string>} The CSS class for each character in a position's text picture. */
const PIECES = { X: "first", O: "second", ".": "free", " ": "blank", $: "coin", "+": "dot", "-": "drawn", "|": "drawn" };
/** @type {Record<string, number>} The number of pieces in a row that wins each game. */
const IN_A_LINE = { tictactoe: 3, "phantom-tictactoe": 3, "connect-four": 4, gomoku: 5 };
const DIRECTIONS = { across: [1, 0], down: [0, 1], falling: [1, 1], rising: [1, -1] };
/** The games whose legal moves are marked on the board, because those moves are not obvious. */
const HINTED = ["othello"];
const DRAWN = [...Object.keys(IN_A_LINE), "othello", "last-coin", "dots-and-boxes"];

/**
 * Finds the cells that are part of a winning line. Returns a map from each such cell's index to the line's direction.
 * @param {string[]} picture
 * @param {number} length
 */
function winningCells(picture, length) {
  /** @type {Map<number, string>} */
  const found = new Map();
  const width = picture[0].length;
  for (const [start, piece] of [...picture.join("")].entries()) {
    for (const [direction, [across, down]] of Object.entries(DIRECTIONS)) {
      const line = Array.from({ length }, (_, step) => [(start % width) + step * across, Math.floor(start / width) + step * down]);
      if (piece === "." || line.some(([column, row]) => picture[row]?.[column] !== piece)) continue;
      for (const [column, row] of line) found.set(row * width + column, direction);
    }
  }
  return found;
}

/**
 * Returns the move that a click on each cell plays. In Last Coin, clicking a coin takes it and all the coins after it.
 * @param {Shown} shown
 */
function movesOfCells({ lab, picture }) {
  if (lab.kind !== "last-coin") return lab.cells.flat();
  const coins = picture.join("").lastIndexOf("$") + 1;
  return [...picture.join("")].map((piece, index) => (piece === "$" ? String(coins - index) : null));
}

/**
 * Returns the description of a cell's content for screen readers.
 * @param {string} piece
 * @param {string} kind
 */
function contentOf(piece, kind) {
  if ("XO".includes(piece)) return sideName(kind, "XO".indexOf(piece));
  return DRAWN.includes(kind) || ". ".includes(piece) ? say(`cell.${PIECES[piece]}`) : piece;
}

/** @param {Shown} shown */
function build({ lab, picture }) {
  const { columns, has_row_numbers } = lab;
  const heads = columns ? ["", ...columns].map((name) => html("span", {}, name)) : [];
  const firstMove = Math.max(0, lab.cells.flat().findIndex(Boolean));
  const rows = picture.flatMap((pieces, row) => [
    ...(columns ? [html("span", {}, has_row_numbers ? String(row + 1) : "")] : []),
    ...[...pieces].map((_, column) => html("button", { tabindex: row * pieces.length + column === firstMove ? 0 : -1 })),
  ]);
  return [...heads, ...rows];
}

/**
 * @param {HTMLElement} board
 * @param {Shown} shown
 */
export function showGrid(board, shown) {
  const { lab, picture, before, lastMove, playable } = shown;
  const width = [...picture[0]].length;
  board.style.setProperty("--columns", String(width));
  board.style.setProperty("--boxes", String((width - 1) / 2));
  board.classList.toggle("labelled", lab.columns !== "");
  // Rebuild the buttons when the viewing seat changes. Otherwise the keyboard focus would stay on the cell of the other
  // seat's secret move, and reveal it.
  if (!rebuild(board, [lab.game, lab.viewer], () => build(shown))) return;
  const cells = board.querySelectorAll("button");
  const moves = movesOfCells(shown);
  const earlier = [...(before ?? picture).join("")];
  const winning = IN_A_LINE[lab.kind] ? winningCells(picture, IN_A_LINE[lab.kind]) : new Map();
  for (const [index, piece] of [...picture.join("")].entries()) {
    const move = moves[index] ?? "";
    const isPlayable = playable.includes(move);
    const classes = [PIECES[piece] ?? "other"];
    if (Math.floor(index / width) % 2 === 1) classes.push("odd-row");
    if (isPlayable && HINTED.includes(lab.kind)) classes.push("hint");
    if (earlier[index] !== piece) classes.push(move === lastMove ? "last" : "changed");
    if (winning.has(index)) classes.push("winning", winning.get(index));
    const content = contentOf(piece, lab.kind);
    const label = `${move} ${content}`.trim();
    fill(cells[index], { class: classes.join(" "), "data-move": move, "aria-disabled": !isPlayable, "aria-label": label });
    write(cells[index], DRAWN.includes(lab.kind) || piece === "." ? "" : piece);
  }
}
