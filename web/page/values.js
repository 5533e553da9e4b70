/** Requests from the host the value of each move in a position under perfect play, and caches the answers. */

import { on, render, send } from "./link.js";
import { say, signed } from "./words.js";

/** @typedef {import("./protocol.js").Branch} Branch */
/** @typedef {{first: import("./protocol.js").Mark, moves: number[]}} Position */

/** @type {Map<string, Branch[]>} The cache of the host's answers, by position and path. A pending request is `[]`. */
const answers = new Map();

/**
 * Returns the evaluated moves of a node in the search tree. If they are not cached, asks the host for them and returns
 * an empty array.
 * @param {Position} position
 * @param {number[]} path the moves that lead from `position` to the node
 */
export function branchesOf({ first, moves }, path) {
  const key = JSON.stringify([first, moves, path]);
  if (!answers.has(key)) {
    answers.set(key, []);
    send("why", { first, moves, path });
  }
  return answers.get(key) ?? [];
}

/** @param {number} value */
export function outcome(value) {
  return ["loss", "draw", "win"][value + 1];
}

/** @param {number} value */
export function worth(value) {
  return `${value > 0 ? "+" : ""}${signed(value)}\n${say(`why.${outcome(value)}`)}`;
}

on("why", ({ first, moves, path, branches }) => {
  answers.set(JSON.stringify([first, moves, path]), branches);
  render();
});
on("hello", () => answers.clear());
