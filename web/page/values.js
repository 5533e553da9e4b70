/** What each move of a position is worth with best play, as the host has worked it out. */

import { on, render, send } from "./link.js";
import { say, signed } from "./words.js";

/** @typedef {import("./protocol.js").Branch} Branch */
/** @typedef {{first: import("./protocol.js").Mark, moves: number[]}} Position */

/** @type {Map<string, Branch[]>} An answer that is awaited is empty. */
const answers = new Map();

/**
 * @param {Position} position
 * @param {number[]} path the moves opened below it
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
