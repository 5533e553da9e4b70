/** Draws a game of Goofspiel: the two players' hands, with the prize card between them. */

import { h } from "../patch.js";
import { button } from "../widgets.js";
import { say } from "../words.js";
import { sideName } from "./names.js";

/** @typedef {import("./board.js").Shown} Shown */

/**
 * @param {Shown} shown
 * @param {number} seat
 */
function hand({ lab, facts, playable, play, whyNot }, seat) {
  const cards = (seat === 0 ? facts.first_hand : facts.second_hand).map((points) => {
    const move = String(points);
    if (seat !== lab.viewer) return h("span.playing-card", { key: move }, move);
    const refusal = !playable.includes(move) && whyNot(false);
    return button(".playing-card", move, () => play(move), { key: move, refusal, "data-move": move, "aria-pressed": facts.own_bid.includes(points) });
  });
  const title = h("p", {}, say("goofspiel.hand", { side: sideName(lab.kind, seat), points: facts.scores[seat] }));
  return h("div.hand", { key: seat, class: [`seat-${seat}`] }, title, h("div", {}, cards));
}

/** @param {number[]} round the prize, and the two seats' bids */
function roundWords([prize, first, second]) {
  const bids = { prize, side: sideName("goofspiel", first > second ? 0 : 1), high: Math.max(first, second), low: Math.min(first, second) };
  return say(first === second ? "goofspiel.tied" : "goofspiel.won", bids);
}

/**
 * The last round in which the players chose their bids.
 * @param {import("../protocol.js").TurnView[]} turns
 */
function lastChosenRound(turns) {
  const lastBid = turns.findLastIndex(({ seat }) => seat !== null);
  return [null, 0, 1].map((mover) => Number(turns.slice(0, lastBid + 1).findLast(({ seat }) => seat === mover)?.move));
}

/**
 * Says who took the latest prize. The game ends with two rounds at once, because the last cards play themselves.
 * @param {Shown} shown
 */
function results({ lab, facts }) {
  if (!facts.last_round.length) return [];
  if (facts.first_hand.length) return [roundWords(facts.last_round)];
  const hasChosen = lab.turns.some(({ seat }) => seat !== null);
  return [hasChosen && roundWords(lastChosenRound(lab.turns)), `${say("goofspiel.last_round")} ${roundWords(facts.last_round)}`];
}

/** @param {Shown} shown */
export function goofspielTable(shown) {
  const { lab, facts } = shown;
  const near = lab.viewer ?? 0;
  const prize = facts.prize.map((points) => h("b.playing-card.prize", { key: points }, h("small", {}, say("goofspiel.prize")), points));
  const toCome = facts.prizes_left.length > 0 && say("goofspiel.prizes_left", { prizes: facts.prizes_left.join(" ") });
  const words = h("div", {}, [...results(shown), toCome].map((sentence) => sentence && h("p", {}, sentence)));
  return [hand(shown, 1 - near), h("div.middle", {}, prize, words), hand(shown, near)];
}
