/** Any game's board, in play or in a replay. */

import { html, rebuild } from "../dom.js";
import { goofspielTable } from "./goofspiel.js";
import { showGrid } from "./grid.js";
import { pigTable } from "./pig.js";

/**
 * @typedef {import("../protocol.js").Observation & {
 *   lab: import("../protocol.js").LabState, before: string[] | null, lastMove: string | undefined, mover: number | null,
 *   playable: string[]
 * }} Shown
 */

/** @param {Shown} shown of a library user's game */
function listOfFacts({ facts }) {
  return Object.entries(facts).map(([name, numbers]) => html("p", {}, `${name.replaceAll("_", " ")}: ${numbers.join(" ")}`));
}

/** @type {Record<string, (shown: Shown) => Node[]>} */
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
