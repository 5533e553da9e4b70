/**
 * The "What did the robots say?" panel. It lists the game's messages by move, and explains how each message's number is
 * encoded.
 */

import { smallBoard } from "./board.js";
import { byId, html, rebuild } from "./dom.js";
import { columnAndRow } from "./rules.js";
import { SYMBOLS } from "./teams.js";
import { say, signed } from "./words.js";

/** @typedef {import("./protocol.js").RobotMessage} RobotMessage */
/** @typedef {Pick<RobotMessage, "kind" | "move"> & import("./link.js").AnyOf<RobotMessage>} Line */
/** @typedef {import("./protocol.js").MatchView} Match */

/** `SEQUENCE`, `SQUARE` and `DONE` are the constants with which master.aesl encodes orders and their replies. */
const SEQUENCE = 200;
const SQUARE = 100;
const DONE = 50;
/** If the panel is scrolled to within this many pixels of its end, it scrolls automatically to show new messages. */
const NEAR_THE_END = 60;

/** @param {Line} line */
function sentence({ kind, button, sums = [0, 0, 0, 0, 0, 0, 0, 0], mark, via, xy, number }) {
  const groups = [sums.slice(0, 3), sums.slice(3, 6), sums.slice(6)];
  const [rows, columns, diagonals] = groups.map((group) => group.map(signed).join(", "));
  const variant = button ?? mark ?? via;
  return say(variant ? `said.${kind}.${variant}` : `said.${kind}`, { xy, number, rows, columns, diagonals });
}

/**
 * @param {Line} line
 * @returns {[string | number, string][]} the terms that add up to the message's number, each with its meaning
 */
function parts({ kind, mark, xy = 0, number = 0 }) {
  /** @type {[string, string]} */
  const sequence = [`${Math.floor(number / SEQUENCE)} × ${SEQUENCE}`, say("part.sequence")];
  switch (kind) {
    case "mark":
      return [sequence, [mark === "square" ? SQUARE : 0, say(`cell.${mark}`)], [xy, say("cell", columnAndRow(xy))]];
    case "new_game":
    case "go_home":
      return [sequence, [number % SEQUENCE, say(`part.${kind}`)]];
    case "done":
      return [[number - DONE, say("part.order")], [DONE, say("part.done")]];
    default:
      return [];
  }
}

/** @param {Line} line */
function item(line) {
  const terms = parts(line).flatMap(([value, meaning], index) => [
    index ? " + " : `${line.number} = `,
    html("span", { class: "part" }, html("b", {}, String(value)), " ", html("small", {}, meaning)),
  ]);
  return html("li", {}, sentence(line), ...(terms.length ? [html("div", { class: "parts" }, ...terms)] : []));
}

/**
 * @param {number | null} number a move's number, or 0 for the start of the game, or null for its end
 * @param {Match} match
 */
function heading(number, { moves }) {
  if (!number) return say(number === 0 ? "said.beginning" : "said.end");
  const move = moves[number - 1];
  return move ? say("said.move", { number, side: SYMBOLS[move.mark], xy: move.xy }) : say("said.next_move", { number });
}

/**
 * @param {number | null} number
 * @param {Match} match
 */
function section(number, match) {
  const lines = match.said.filter((line) => line.move === number);
  const sums = lines.find((line) => line.kind === "sums")?.sums;
  const board = sums ? [smallBoard(match.moves.slice(0, number ?? 0), sums)] : [];
  return html("section", {}, html("h2", {}, heading(number, match)), ...board, html("ol", {}, ...lines.map(item)));
}

/** @param {Match} match */
export function latestSums({ said }) {
  return said.findLast((line) => line.kind === "sums")?.sums ?? Array(8).fill(0);
}

/** @param {Match} match */
export function showSaid(match) {
  const panel = byId("said");
  rebuild(panel, match.said, () => {
    if (panel.scrollHeight - panel.scrollTop - panel.clientHeight < NEAR_THE_END) {
      requestAnimationFrame(() => panel.scrollTo(0, panel.scrollHeight));
    }
    const numbers = [...new Set(match.said.map((line) => line.move))];
    numbers.sort((one, other) => (one ?? Infinity) - (other ?? Infinity));
    return numbers.length ? numbers.map((number) => section(number, match)) : [html("p", {}, say("said.nothing"))];
  });
}
