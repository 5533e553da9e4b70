/** The rule-card editor, with a listing of the Aseba code that the cards generate. */

import { h } from "../patch.js";
import { focusOn } from "../render.js";
import { button, iconButton, section } from "../widgets.js";
import { say } from "../words.js";
import { colouredLines } from "./code.js";
import { change } from "./work.js";

/** @import { Card, ExplainedMove } from "../protocol.js" */

/** @type {Card[]} All the rule cards. They are deliberately not in the winning order, which the team must find. */
const CARDS = ["centre", "corner", "side", "anywhere", "block", "win", "opposite_corner", "stop_fork", "fork"];

/**
 * @param {Card[]} cards
 * @param {number} place
 * @param {boolean} isLit
 */
function chosenCard(cards, place, isLit) {
  const card = cards[place];
  const others = cards.filter((other) => other !== card);
  const label = (/** @type {string} */ verb) => `${say(`card.${verb}`)}: ${say(`card.${card}`)}`;
  /** @type {(verb: "up" | "down", to: number) => import("../patch.js").Tree} */
  const mover = (verb, to) =>
    iconButton("", verb, label(verb), () => change({ cards: [...others.slice(0, to), card, ...others.slice(to)] }), {
      "data-verb": verb,
      refusal: !(to in cards) && say(verb === "up" ? "refusal.at_start" : "refusal.at_end"),
    });
  const remove = () => {
    change({ cards: others });
    focusOn(`button[data-card="${card}"]`);
  };
  const isUnreached = cards.slice(0, place).includes("anywhere");
  return h("li", { key: card, "data-card": card, class: [isLit && "lit"] },
    h("span", {}, h("b", {}, say(`card.${card}`)), isUnreached && h("em", {}, say("cards.unreached"))),
    mover("up", place - 1),
    mover("down", place + 1),
    iconButton("", "close", label("remove"), remove, { "data-verb": "remove" }),
  );
}

/**
 * @param {Card[]} cards
 * @param {string} source
 * @param {ExplainedMove | null} lit the move whose card and line are highlighted
 * @param {() => void} editAsCode
 */
export function cardsEditor(cards, source, lit, editAsCode) {
  // A card that is in use stays among the spare cards, so that the others do not move during a tap.
  const spare = CARDS.map((card) =>
    button("", [h("b", {}, say(`card.${card}`)), h("small", {}, say(`card.${card}.more`))], () => change({ cards: [...cards, card] }), {
      "data-card": card,
      refusal: cards.includes(card) && say("refusal.card_in_use"),
    }));
  return h("div#cards.card", {},
    h("div#spare-cards", {}, spare),
    h("div.stack", {},
      h("h3", {}, say("cards.order")),
      cards.length === 0 && h("p#no-cards", {}, say("cards.none")),
      h("ol#chosen-cards", {}, cards.map((card, place) => chosenCard(cards, place, card === lit?.card)))),
    section("cards-code", say("cards.source"), [
      h("pre#cards-source.code.listing", { tabindex: 0 }, colouredLines(source, null, lit?.line)),
      h("div.row", {}, button("#edit-cards-code", say("cards.edit"), editAsCode)),
    ], true),
  );
}
