/** Draws the board of any lab game, during play or in a replay. */

import { h } from "../patch.js";
import { goofspielTable } from "./goofspiel.js";
import { grid } from "./grid.js";
import { pigTable } from "./pig.js";

/**
 * A position to draw: the observation, with the previous picture, the seat to move and the moves that the user may click.
 * `whyNot` explains a click on any other move.
 * @typedef {import("../protocol.js").Observation & {
 *   lab: import("../protocol.js").LabView, before: string[] | null, mover: number | null, playable: string[],
 *   play: (move: string) => void, whyNot: (isOccupied: boolean) => string
 * }} Shown
 */

/**
 * Lists a position's facts as plain text. This is the fallback for a game that a user of the library has added.
 * @param {Shown} shown
 */
function listOfFacts({ facts }) {
  return Object.entries(facts).map(([name, numbers]) => h("p", {}, `${name.replaceAll("_", " ")}: ${numbers.join(" ")}`));
}

/** @type {Record<string, (shown: Shown) => import("../patch.js").Child>} The function that draws each game that has no grid. */
const TABLES = { pig: pigTable, goofspiel: goofspielTable };

/**
 * @param {string} id
 * @param {Shown} shown
 */
export function labBoard(id, shown) {
  const { kind } = shown.lab;
  return shown.picture.length ? grid(id, shown) : h(`div#${id}.lab-board`, { "data-kind": kind }, (TABLES[kind] ?? listOfFacts)(shown));
}
