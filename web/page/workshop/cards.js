/** The rule-card editor, with a listing of the Aseba code that the cards generate. */

import { all, button, byId, fill, html, rebuild } from "../dom.js";
import { say } from "../words.js";
import { colouredLines } from "./code.js";
import { change } from "./work.js";

/** @typedef {import("../protocol.js").Card} Card */

/** @type {Card[]} All the rule cards. They are deliberately not in the winning order, which the team must find. */
const CARDS = ["centre", "corner", "side", "anywhere", "block", "win", "opposite_corner", "stop_fork", "fork"];

/**
 * Saves a new list of chosen cards, and restores the keyboard focus.
 * @param {Card[]} cards
 * @param {string} focused the CSS selector of the button to focus afterwards
 */
function arrange(cards, focused) {
  change({ cards });
  /** @type {HTMLElement | null} */ (byId("cards").querySelector(focused))?.focus({ preventScroll: true });
}

/** @param {string} card */
function face(card) {
  return [html("b", {}, say(`card.${card}`)), html("small", {}, say(`card.${card}.more`))];
}

/**
 * @param {Card[]} cards
 * @param {number} place
 */
function chosenCard(cards, place) {
  const card = cards[place];
  const others = cards.filter((other) => other !== card);
  /** @param {string} verb */
  const focusAfter = (verb) => (verb === "remove" ? `button[data-card="${card}"]` : `[data-card="${card}"] [data-verb="${verb}"]`);
  /** @type {(verb: string, symbol: string, result: Card[] | null) => HTMLElement} */
  const control = (verb, symbol, result) =>
    fill(button(symbol, () => result && arrange(result, focusAfter(verb))), {
      "data-verb": verb,
      "aria-label": `${say(`card.${verb}`)}: ${say(`card.${card}`)}`,
      "aria-disabled": result === null,
    });
  const isUnreached = cards.slice(0, place).includes("anywhere");
  /** @param {number} to */
  const moved = (to) => (to in cards ? [...others.slice(0, to), card, ...others.slice(to)] : null);
  return html(
    "li",
    { "data-card": card },
    html("span", {}, ...face(card), html("em", {}, isUnreached ? say("cards.unreached") : "")),
    control("up", "▲", moved(place - 1)),
    control("down", "▼", moved(place + 1)),
    control("remove", "✕", others),
  );
}

/**
 * @param {import("../protocol.js").Work} work
 * @param {string} source
 * @param {import("../protocol.js").ExplainedMove | null} lit
 */
export function showCards({ cards }, source, lit) {
  rebuild(byId("chosen-cards"), cards, () => cards.map((_, place) => chosenCard(cards, place)));
  // Highlight the card by toggling a class, without rebuilding any button, because a grading report may arrive just as
  // the user presses the next button.
  for (const row of all("#chosen-cards li")) row.classList.toggle("lit", row.dataset.card === lit?.card);
  byId("no-cards").hidden = cards.length > 0;
  // A card that is in use stays in the list of spare cards, disabled, so that the others do not move during a tap.
  rebuild(byId("spare-cards"), cards, () =>
    CARDS.map((card) => {
      const isInUse = cards.includes(card);
      const add = () => !isInUse && arrange([...cards, card], `button[data-card="${card}"]`);
      return fill(button("", add), { "data-card": card, "aria-disabled": isInUse }, face(card));
    }),
  );
  rebuild(byId("cards-source"), [source, lit?.line], () => colouredLines(source, null, lit?.line));
}
