/**
 * The "What did the robots say?" view. It shows one exchange between the robots at a time: the order on its way from the
 * master to the drawer, taken apart into its numbers, the answer, and the sums of the board's eight lines.
 */

import { board } from "../board.js";
import { onClassroomChange } from "../link.js";
import { h } from "../patch.js";
import { columnAndRow } from "../rules.js";
import { state } from "../state.js";
import { SYMBOLS } from "../teams.js";
import { DARK, standingAt, thymio } from "../thymio.js";
import { iconButton, section } from "../widgets.js";
import { say, signed } from "../words.js";
import { describeCell, playCell } from "./controls.js";

/** @import { MatchView, RobotMessage } from "../protocol.js" */
/** @typedef {Pick<RobotMessage, "kind" | "move"> & import("../link.js").AnyOf<RobotMessage>} Message */

/** `SEQUENCE`, `SQUARE` and `DONE` are the constants with which master.aesl encodes orders and their replies. */
const SEQUENCE = 200;
const SQUARE = 100;
const DONE = 50;
const NO_SUMS = [0, 0, 0, 0, 0, 0, 0, 0];

/** @param {Message} message */
function sentence({ kind, button, sums = [0, 0, 0, 0, 0, 0, 0, 0], mark, via, xy, number }) {
  const [rows, columns, diagonals] = [sums.slice(0, 3), sums.slice(3, 6), sums.slice(6)].map((group) => group.map(signed).join(", "));
  const variant = button ?? mark ?? via;
  return say(variant ? `said.${kind}.${variant}` : `said.${kind}`, { xy, number, rows, columns, diagonals });
}

/**
 * @param {Message} order
 * @returns {[string | number, string][]} the terms that add up to the order's number, each with its meaning
 */
function termsOf({ kind, mark, xy = 0, number = 0 }) {
  /** @type {[string, string]} */
  const sequence = [`${Math.floor(number / SEQUENCE)} × ${SEQUENCE}`, say("part.sequence")];
  if (kind !== "mark") return [sequence, [number % SEQUENCE, say(`part.${kind}`)]];
  return [sequence, [mark === "square" ? SQUARE : 0, say(`cell.${mark}`)], [xy, say("cell", columnAndRow(xy))]];
}

/** @param {Message} order */
function takenApart(order) {
  const terms = termsOf(order).map(([value, meaning], index) => [
    h("i", {}, index ? " + " : " = "),
    h("span.term", {}, h("b", {}, value), " ", h("span", {}, meaning)),
  ]);
  return h("p#order.terms", { key: order.number }, h("b", {}, order.number), terms);
}

/**
 * The two robots face to face, with the order travelling to the drawer and the answer travelling back.
 * @param {import("../state.js").Scene} scene
 * @param {Message | undefined} order
 * @param {Message | undefined} answer
 */
function robotsTalking({ robots }, order, answer) {
  /** @type {(direction: string, y: number, text: string) => import("../patch.js").Tree} */
  const packet = (direction, y, text) =>
    h("g", { key: text, transform: `translate(0 ${y})` },
      h("path.beam", { d: direction === "out" ? "M-190 0H190m-10-8l10 8l-10 8" : "M190 0H-190m10-8l-10 8l10 8" }),
      h("g.packet", { class: [direction] }, h("rect", { x: -8.5 * text.length - 12, y: -21, width: 17 * text.length + 24, height: 42, rx: 21 }), h("text", {}, text)));
  const number = answer?.number ?? 0;
  const answerWords = answer?.kind === "done" ? `${number} = ${number - DONE} + ${DONE}` : String(number);
  return h("svg#talking", { viewBox: "-330 -64 660 156", "aria-hidden": true },
    [{ x: -280, degrees: 0, role: "master" }, { x: 280, degrees: 180, role: "drawer" }].map(({ x, degrees, role }, index) => [
      h("g", standingAt([x, 0, degrees]), thymio(robots[index] ?? DARK)),
      h("text.name", { x: x * 0.9, y: 77 }, say(`robot.${role}`)),
    ]),
    order && packet("out", -30, String(order.number)),
    answer && [packet("back", 26, answerWords), h("text.name", { y: 68 }, say(`part.${answer.kind}`))],
  );
}

/**
 * @param {number | null} number a move's number, or 0 for the start of the game, or null for its end
 * @param {MatchView} match
 */
function heading(number, { moves }) {
  if (!number) return say(number === 0 ? "said.beginning" : "said.end");
  const move = moves[number - 1];
  return move ? say("said.move", { number, side: SYMBOLS[move.mark], xy: move.xy }) : say("said.next_move", { number });
}

/**
 * @param {import("../state.js").State} state
 * @param {MatchView} match
 */
export function saidView({ host, page }, match) {
  /** @type {Message[]} */
  const said = match.said;
  const isOrder = (/** @type {Message} */ { kind }) => ["mark", "new_game", "go_home"].includes(kind);
  const numbers = [...new Set(said.filter((message) => isOrder(message) || message.kind === "sums").map(({ move }) => move))];
  numbers.sort((one, other) => (one ?? Infinity) - (other ?? Infinity));
  const last = numbers.length - 1;
  const index = Math.min(page.exchange ?? last, last);
  const messages = said.filter(({ move }) => move === numbers[index]);
  const order = messages.findLast(isOrder);
  const answer = messages.findLast(({ kind }) => kind === "busy" || kind === "done");

  const made = index === last ? match.moves.length : (numbers[index] ?? match.moves.length);
  const sums = said.findLast(({ kind, move }) => kind === "sums" && (move ?? 0) <= made)?.sums ?? NO_SUMS;
  const describe = index === last ? describeCell(match, host.mayAct) : () => ({ refusal: say("refusal.looking_back") });
  const show = (/** @type {number} */ next) => () => void (page.exchange = next === last ? null : next);

  return h("div#said.beside-a-board", {},
    h("div.board-card.summed", {}, board({ cells: "cells", paper: "paper" }, { moves: match.moves.slice(0, made), marks: match.marks, sums, hasWon: false }, playCell(match), describe)),
    h("div.stack", {},
      h("div.row", {},
        iconButton("#said-back", "left", say("past.back"), show(index - 1), { "data-repeats": "always", refusal: index <= 0 && say("refusal.at_start") }),
        iconButton("#said-next", "right", say("past.next"), show(index + 1), { "data-repeats": "always", refusal: index >= last && say("refusal.at_end") }),
        h("h3.lead", { "aria-live": "polite" }, numbers.length ? heading(numbers[index], match) : say("said.nothing")),
      ),
      robotsTalking(host.scene, order, answer),
      order && takenApart(order),
      h("p.lead", {}, say("said.sums_rule")),
      section("transcript", say("said.transcript"), h("ol", {}, messages.map((message) => h("li", {}, sentence(message))))),
    ),
  );
}

onClassroomChange(({ match }, before) => {
  if (match?.game !== before?.match?.game) state.page.exchange = null;
});
