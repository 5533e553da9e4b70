/** A board of nine buttons, numbered as a player's program numbers them. */

import { drawing } from "../board.js";
import { button, fill, html, rebuild, steerWithArrows } from "../dom.js";
import { CELLS, markAt, movesOf, winningLines } from "../rules.js";
import { cellName, say, translated } from "../words.js";

/**
 * @typedef {{
 *   marks?: import("../protocol.js").TeamMarks, wanted?: number[], wrong?: number | null, isPlayable?: boolean
 * }} Extras The cells that would have been right, and the one that was played in their place
 */

/** @param {number} xy */
export function cellNumber(xy) {
  return CELLS.indexOf(xy);
}

/**
 * @param {HTMLElement} box
 * @param {(xy: number) => void} play
 * @returns {(cells: number[], extras?: Extras) => void} shows the game that the crosses began with these cells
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
 * What a player did, and which of its rules or lines chose that.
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
