/** Draws the board of any lab game, during play or in a replay. */

import { html, rebuild } from "../dom.js";
import { goofspielTable } from "./goofspiel.js";
import { showGrid } from "./grid.js";
import { pigTable } from "./pig.js";

/**
 * A position to draw: the observation, with the previous picture, the last move, the seat to move and the moves that
 * the user may click.
 * @typedef {import("../protocol.js").Observation & {
 *   lab: import("../protocol.js").LabState, before: string[] | null, lastMove: string | undefined, mover: number | null,
 *   playable: string[]
 * }} Shown
 */

/**
 * Lists a position's facts as plain text. This is the fallback for a game that a user of the library has added.
 * @param {Shown} shown
 */
function listOfFacts({ facts }) {
  return Object.entries(facts).map(([name, numbers]) => html("p", {}, `${name.replaceAll("_", " ")}: ${numbers.join(" ")}`));
}

/** @type {Record<string, (shown: Shown) => Node[]>} The function that draws each game that has no grid. */
const TABLES = { pig: pigTable, goofspiel: goofspielTable };

/**
 * @param {HTMLElement} board
 * @param {Shown} shown
 */
export function showBoard(board, shown) {
  const { lab, picture, facts, mover, playable } = shown;
  board.dataset.kind = lab.kind;
  board.classList.toggle("grid", picture.length > 0);
  if (picture.length) return showGrid(board, shown);
  const table = TABLES[lab.kind] ?? listOfFacts;
  rebuild(board, [lab.game, lab.players, lab.viewer, lab.turns.length, facts, mover, playable], () => table(shown));
}
