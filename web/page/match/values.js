/** The position that "Why this move?" and the search tree examine, and the values of its moves under perfect play. */

import { on, onClassroomChange, request } from "../link.js";
import { beforeEachRender } from "../render.js";
import { winningLines } from "../rules.js";
import { state } from "../state.js";
import { button } from "../widgets.js";
import { say, signed } from "../words.js";

/** @import { MatchView } from "../protocol.js" */
/** @import { State, Variation } from "../state.js" */

/**
 * The moves that are being examined: those that the class is trying, or else the game's own.
 * @param {State} state
 * @param {MatchView} match
 * @returns {Variation}
 */
export function variationOf({ page: { why } }, { first, moves, result }) {
  if (why.whatIf) return why.whatIf;
  const cells = moves.map((move) => move.xy);
  // Cut the game at its first three in a row. A master that the class has modified may play on after that, but the
  // search knows only the standard rules.
  const decided = moves.findIndex((_, last) => winningLines(moves.slice(0, last + 1)).length > 0);
  if (decided >= 0) return { first, moves: cells.slice(0, decided + 1), made: decided };
  const hasNoNextMove = result !== null && result !== "abandoned";
  return { first, moves: cells, made: cells.length - Number(cells.length > 0 && (why.looksBack || hasNoNextMove)) };
}

/**
 * The "why" question about a node of the search tree.
 * @param {Variation} variation
 * @param {number[]} path the moves that lead from the variation's position to the node
 */
function questionAbout({ first, moves, made }, path) {
  return { first, moves: moves.slice(0, made), path };
}

/** @param {{first: string, moves: number[], path: number[]}} question */
const keyOf = ({ first, moves, path }) => JSON.stringify([first, moves, path]);

/**
 * The evaluated moves of a node in the search tree. The list is empty until the host has answered.
 * @param {State} state
 * @param {Variation} variation
 * @param {number[]} path
 */
export function branchesOf({ host }, variation, path) {
  return host.branches.get(keyOf(questionAbout(variation, path))) ?? [];
}

/** @param {number} value */
export function outcome(value) {
  return ["loss", "draw", "win"][value + 1];
}

/** @param {number} value */
export function withSign(value) {
  return `${value > 0 ? "+" : ""}${signed(value)}`;
}

/** @param {State} state */
export function valuesButton({ page: { why } }) {
  const toggle = () => (why.showsValues = !why.showsValues);
  return button("#why-show", say(why.showsValues ? "why.hide" : "why.show"), toggle, { icon: "eye", class: [!why.showsValues && "primary"] });
}

beforeEachRender((state) => {
  const { host, page } = state;
  const match = host.classroom?.match;
  const part = page.tab === "robots" && page.parts.robots;
  if (!match || !(part === "tree" || (part === "why" && page.why.showsValues))) return;
  const question = questionAbout(variationOf(state, match), part === "tree" ? page.why.path : []);
  if (!host.branches.has(keyOf(question)) && request("why", question)) host.branches.set(keyOf(question), []);
});
on("why", (answer) => state.host.branches.set(keyOf(answer), answer.branches));
on("hello", () => state.host.branches.clear());
// Follow the game: a move ends any "what if", and a new game also hides the values, so that the class can guess again.
onClassroomChange(({ match }, before) => {
  const isNewGame = match?.game !== before?.match?.game;
  if (isNewGame || match?.moves.length !== before?.match?.moves.length) Object.assign(state.page.why, { whatIf: null, path: [] });
  if (isNewGame) Object.assign(state.page.why, { showsValues: false, looksBack: false });
});
