/** A small board of nine buttons, labelled with the cell numbers (0 to 8) that a team's program uses. */

import { board } from "../board.js";
import { h } from "../patch.js";
import { CELLS, markAt, movesOf } from "../rules.js";
import { cellName, say, translated } from "../words.js";

/**
 * Options for drawing the board. `wanted` holds the cells that would have been correct, and `wrong` is the cell that
 * was played instead. `refusal` says why no cell can be played, or is null if `play` takes a move.
 * @typedef {{
 *   marks?: import("../protocol.js").TeamMarks, wanted?: number[], wrong?: number | null, refusal?: string | null,
 *   play?: (xy: number) => void
 * }} Extras
 */

/** @param {number} xy */
export function cellNumber(xy) {
  return CELLS.indexOf(xy);
}

/**
 * The label of a cell's button, with the number by which a team's program knows the cell.
 * @param {number} xy
 * @param {import("../protocol.js").Mark | undefined} mark
 */
export function numberedCell(xy, mark) {
  return { label: h("small", {}, cellNumber(xy)), "aria-label": `${cellNumber(xy)}, ${cellName(xy, mark)}` };
}

/**
 * @param {string} id
 * @param {number[]} cells the cells played, in order, with crosses moving first
 * @param {Extras} extras
 */
export function smallGame(id, cells, { marks, wanted = [], wrong = null, refusal = say("refusal.replay"), play = () => {} } = {}) {
  const moves = movesOf("cross", cells);
  return h("div.small-game", {}, board({ cells: id }, { moves, marks }, play, (xy) => ({
    ...numberedCell(xy, markAt(moves, xy)),
    class: [wanted.includes(xy) && "win", xy === wrong && "loss", xy === (wrong ?? cells.at(-1)) && "played-next"],
    refusal: refusal ?? (cells.includes(xy) && say("illegal.taken")),
  })));
}

/**
 * Returns a sentence that says which cell a team's program chose and which rule card or line chose it, or else why the
 * program failed.
 * @param {import("../protocol.js").ExplainedMove} choice
 */
export function choiceWords({ xy, failure, line, card }) {
  if (failure || xy === null) {
    const reason = failure ? translated(failure) : "";
    return say("choice.failed", { reason });
  }
  const cell = cellNumber(xy);
  if (card) return say("choice.card", { cell, card: say(`card.${card}`) });
  return say(line ? "choice.line" : "choice.unset", { cell, line: line ?? 0 });
}
