/** Draws the lab games that are played on a grid. lab.css styles each game's board and pieces. */

import { h } from "../patch.js";
import { arrowKeys, button } from "../widgets.js";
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

/**
 * @param {string} id
 * @param {Shown} shown
 */
export function grid(id, shown) {
  const { lab, picture, before, playable, play, whyNot } = shown;
  const { kind, columns } = lab;
  const width = [...picture[0]].length;
  const moves = movesOfCells(shown);
  const earlier = [...(before ?? picture).join("")];
  const winning = IN_A_LINE[kind] ? winningCells(picture, IN_A_LINE[kind]) : new Map();
  const keys = arrowKeys(id, width, moves.length, Math.max(0, moves.findIndex(Boolean)));

  /** @type {(piece: string, index: number) => import("../patch.js").Tree} */
  const cell = (piece, index) => {
    const move = moves[index] ?? "";
    const isPlayable = playable.includes(move);
    const classes = [
      PIECES[piece] ?? "other",
      Math.floor(index / width) % 2 === 1 && "odd-row",
      isPlayable && HINTED.includes(kind) && "hint",
      earlier[index] !== piece && (move === lab.turns.at(-1)?.move ? "last" : "changed"),
      winning.has(index) && `winning ${winning.get(index)}`,
    ];
    const refusal = !isPlayable && whyNot("XO".includes(piece));
    const label = `${move} ${contentOf(piece, kind)}`.trim();
    return button("", DRAWN.includes(kind) || piece === "." ? "" : piece, () => play(move), { refusal, class: classes, "data-move": move, "aria-label": label, ...keys(index) });
  };
  const heads = columns && ["", ...columns].map((name) => h("span", {}, name));
  const rows = picture.map((pieces, row) => [
    columns && h("span", {}, lab.has_row_numbers && row + 1),
    [...pieces].map((piece, column) => cell(piece, row * width + column)),
  ]);
  const style = { "--columns": width, "--rows": picture.length, "--boxes": (width - 1) / 2 };
  return h(`div#${id}.lab-board.grid`, { key: lab.game, "data-kind": kind, class: [columns && "labelled"], style }, heads, rows);
}
