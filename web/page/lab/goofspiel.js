/** Draws a game of Goofspiel: the two players' hands, with the prize card between them. */

import { html } from "../dom.js";
import { say } from "../words.js";
import { sideName } from "./names.js";

/** @typedef {import("./board.js").Shown} Shown */

/**
 * @param {Shown} shown
 * @param {number} seat
 */
function hand({ lab, facts, playable }, seat) {
  const isOwn = seat === lab.viewer;
  const cards = (seat === 0 ? facts.first_hand : facts.second_hand).map((points) => {
    const move = String(points);
    if (!isOwn) return html("span", { class: "playing-card" }, move);
    const state = { "aria-disabled": !playable.includes(move), "aria-pressed": facts.own_bid.includes(points) };
    return html("button", { class: "playing-card", "data-move": move, ...state }, move);
  });
  const title = html("p", {}, say("goofspiel.hand", { side: sideName(lab.kind, seat), points: facts.scores[seat] }));
  return html("div", { class: `hand seat-${seat}` }, title, html("div", {}, ...cards));
}

/** @param {Shown} shown */
function lastRound({ lab, facts }) {
  if (!facts.last_round.length) return "";
  const [prize, first, second] = facts.last_round;
  const side = sideName(lab.kind, first > second ? 0 : 1);
  const bids = { prize, side, high: Math.max(first, second), low: Math.min(first, second) };
  return say(first === second ? "goofspiel.tied" : "goofspiel.won", bids);
}

/** @param {Shown} shown */
export function goofspielTable(shown) {
  const { lab, facts } = shown;
  const near = lab.viewer ?? 0;
  const prize = facts.prize.map((points) => html("b", { class: "playing-card prize" }, html("small", {}, say("goofspiel.prize")), String(points)));
  const toCome = facts.prizes_left.length ? say("goofspiel.prizes_left", { prizes: facts.prizes_left.join(" ") }) : "";
  const ending = facts.first_hand.length ? "" : `${say("goofspiel.last_round")} `;
  const words = html("div", {}, html("p", {}, ending + lastRound(shown)), html("p", {}, toCome));
  return [hand(shown, 1 - near), html("div", { class: "middle" }, ...prize, words), hand(shown, near)];
}
