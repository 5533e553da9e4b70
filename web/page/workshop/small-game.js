/** A small board of nine buttons, labelled with the cell numbers (0 to 8) that a team's program uses. */

import { drawing } from "../board.js";
import { button, fill, html, rebuild, steerWithArrows } from "../dom.js";
import { CELLS, markAt, movesOf, winningLines } from "../rules.js";
import { cellName, say, translated } from "../words.js";

/**
 * Options for drawing the board. `wanted` holds the cells that would have been correct, and `wrong` is the cell that
 * was played instead.
 * @typedef {{
 *   marks?: import("../protocol.js").TeamMarks, wanted?: number[], wrong?: number | null, isPlayable?: boolean
 * }} Extras
 */

/** @param {number} xy */
export function cellNumber(xy) {
  return CELLS.indexOf(xy);
}

/**
 * @param {HTMLElement} box
 * @param {(xy: number) => void} play
 * @returns {(cells: number[], extras?: Extras) => void} a function that draws the board, given the cells played in
 *   order, with crosses moving first
 */
export function smallGame(box, play = () => {}) {
  const buttons = CELLS.map((xy) => {
    const cell = button("", () => cell.ariaDisabled === "false" && play(xy));
    return fill(cell, { "data-xy": xy, tabindex: xy === 22 ? 0 : -1 });
  });
  box.append(...buttons);
  steerWithArrows(box, () => 3);
  return (cells, { marks, wanted = [], wrong = null, isPlayable = false } = {}) => {
    const moves = movesOf("cross", cells);
    const winning = winningLines(moves).flat();
    CELLS.forEach((xy, number) => {
      const mark = markAt(moves, xy);
      const cell = fill(buttons[number], { "aria-label": `${number}, ${cellName(xy, mark)}`, "aria-disabled": !isPlayable || mark !== undefined });
      rebuild(cell, [mark, marks], () => [html("small", {}, String(number)), ...(mark ? [drawing(mark, marks?.[mark])] : [])]);
      cell.classList.toggle("win", wanted.includes(xy));
      cell.classList.toggle("loss", xy === wrong);
      cell.classList.toggle("winning", winning.includes(xy));
      cell.classList.toggle("played-next", xy === (wrong ?? cells.at(-1)));
    });
  };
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
