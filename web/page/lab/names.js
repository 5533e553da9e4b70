/** Display names for the lab's games, sides, players and moves. */

import { gameName, hasWords, playerName, say } from "../words.js";

/** @typedef {import("../protocol.js").LabState} Lab */

/**
 * @type {Record<string, string[]>} For each game whose sides have names, the suffixes of their `side.*` message ids.
 */
const SIDES = {
  tictactoe: ["crosses", "squares"],
  "phantom-tictactoe": ["crosses", "squares"],
  "connect-four": ["red", "yellow"],
  othello: ["black", "white"],
  gomoku: ["black", "white"],
  "dots-and-boxes": ["blue", "orange"],
};

/**
 * Returns a game's name without its options, such as "pig" for "pig:3".
 * @param {string} game
 */
export function kindOf(game) {
  return game.split(":")[0];
}

/** @param {string} game */
export function titleOf(game) {
  const [kind, typed = ""] = game.split(":");
  const options = typed.replace(/.*=/, "").replace("x", " × ");
  if (!options) return gameName(kind);
  return `${gameName(kind)}, ${hasWords(`options.${kind}`) ? say(`options.${kind}`, { options }) : options}`;
}

/**
 * @param {string} kind
 * @param {number} seat
 */
export function sideName(kind, seat) {
  return SIDES[kind] ? say(`side.${SIDES[kind][seat]}`) : say("side.number", { number: seat + 1 });
}

/** @param {string} player */
export function seatName(player) {
  return player.startsWith("level:") ? say("lab.level", { level: player.slice("level:".length) }) : playerName(player);
}

/**
 * @param {string} kind
 * @param {string} move
 */
export function moveName(kind, move) {
  if (kind === "last-coin") return say("lab.take", { move });
  return hasWords(`move.${move}`) ? say(`move.${move}`) : move;
}

/**
 * Returns the sentence that announces the result of a finished game.
 * @param {Pick<Lab, "game" | "players" | "winner"> & Partial<Pick<Lab, "forfeit">>} lab
 */
export function resultOf({ game, players, winner, forfeit }) {
  if (winner === null) return say(forfeit ? "replay.void" : "match.draw");
  return say("match.wins", { team: `${sideName(kindOf(game), winner)} (${seatName(players[winner])})` });
}
