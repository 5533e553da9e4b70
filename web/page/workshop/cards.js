/** The rule-card editor, with a listing of the Aseba code that the cards generate. */

import { h } from "../patch.js";
import { focusOn, render } from "../render.js";
import { state } from "../state.js";
import { button, iconButton, section } from "../widgets.js";
import { say } from "../words.js";
import { colouredLines } from "./code.js";
import { change } from "./work.js";

/** @import { Card, ExplainedMove } from "../protocol.js" */

/**
 * All the rule cards, each with the hue of its family and a board that shows what it means: "x" is the player's own mark,
 * "o" the opponent's, and "*" a cell that the card would take. The cards are deliberately not in the winning order, which
 * the team must find.
 * @type {Record<Card, {hue: number, board: string}>}
 */
const CARDS = {
  centre: { hue: 215, board: "....*...." },
  corner: { hue: 190, board: "*.*...*.*" },
  side: { hue: 250, board: ".*.*.*.*." },
  anywhere: { hue: 50, board: "*********" },
  block: { hue: 0, board: "oo*.x...." },
  win: { hue: 130, board: "xx*.o.o.." },
  opposite_corner: { hue: 295, board: "o...x...*" },
  stop_fork: { hue: 25, board: "o*..x...o" },
  fork: { hue: 90, board: "x.*.o.o.x" },
};
/** How far the pointer must move, in pixels, before a press on a card is a drag. */
const DRAG_DISTANCE = 8;

const { page } = state;

/** @param {Card} card */
function picture(card) {
  const cells = [...CARDS[card].board].map((content, index) => {
    const [x, y] = [(index % 3) * 10 + 2.5, Math.floor(index / 3) * 10 + 2.5];
    if (content === "*") return h("circle", { cx: x + 2.5, cy: y + 2.5, r: 3.2 });
    return content !== "." && h(content === "x" ? "path.cross" : "path.square", { d: `M${x} ${y}${content === "x" ? "l5 5m0-5l-5 5" : "h5v5h-5z"}` });
  });
  return h("svg.card-picture", { viewBox: "0 0 30 30", "aria-hidden": true }, h("path.lines", { d: "M10 0v30M20 0v30M0 10h30M0 20h30" }), cells);
}

/**
 * Puts a card at a place among the rules, whether or not it is one of them yet. Editing the cards makes them the player.
 * @param {Card} card
 * @param {number | null} place null takes the card away
 */
function put(card, place) {
  const cards = (page.team.work?.cards ?? []).filter((other) => other !== card);
  if (place !== null) cards.splice(place, 0, card);
  change({ cards, uses_code: false });
}

/**
 * The attributes that give a card its colour, and let it be dragged.
 * @param {Card} card
 */
function cardProps(card) {
  const onpointerdown = (/** @type {PointerEvent & {target: Element}} */ { target, pointerId, clientX, clientY, button }) => {
    // A finger's events go to the element that it first touched, unless that element lets go of them.
    if (target.hasPointerCapture(pointerId)) target.releasePointerCapture(pointerId);
    if (button === 0) page.drag = { card, from: [clientX, clientY], at: null, place: null };
  };
  return { "data-card": card, style: { "--hue": CARDS[card].hue }, onpointerdown };
}

/** @param {number | null} place */
const dropTarget = (place) => () => page.drag && (page.drag.place = place);

/**
 * @param {Card[]} cards
 * @param {number} place
 * @param {boolean} isLit
 */
function chosenCard(cards, place, isLit) {
  const card = cards[place];
  const label = (/** @type {string} */ verb) => `${say(`card.${verb}`)}: ${say(`card.${card}`)}`;
  /** @type {(verb: "up" | "down", to: number) => import("../patch.js").Tree} */
  const mover = (verb, to) =>
    iconButton("", verb, label(verb), () => put(card, to), {
      "data-verb": verb,
      refusal: !(to in cards) && say(verb === "up" ? "refusal.at_start" : "refusal.at_end"),
    });
  const remove = () => {
    put(card, null);
    focusOn(`button[data-card="${card}"]`);
  };
  const isUnreached = cards.slice(0, place).includes("anywhere");
  const dragged = page.drag?.at && page.drag;
  const landsBelow = dragged && cards.slice(0, place).includes(dragged.card);
  const classes = [isLit && "lit", dragged?.card === card ? "dragged" : dragged?.place === place && (landsBelow ? "drop-below" : "drop-above")];
  return h("li", { key: card, ...cardProps(card), class: classes, onpointerenter: dropTarget(place), onpointerleave: dropTarget(cards.length) },
    picture(card),
    h("span", {}, h("b", {}, say(`card.${card}`)), isUnreached && h("em", {}, say("cards.unreached"))),
    mover("up", place - 1),
    mover("down", place + 1),
    iconButton("", "close", label("remove"), remove, { "data-verb": "remove" }),
  );
}

function draggedCard() {
  const { card, at } = page.drag ?? {};
  return card && at && h("div#dragged-card", { style: { "--hue": CARDS[card].hue, left: `${at[0]}px`, top: `${at[1]}px` } }, picture(card), h("b", {}, say(`card.${card}`)));
}

/**
 * @param {Card[]} cards
 * @param {string | null} source the code of the cards, or null while the team's own code is its player
 * @param {ExplainedMove | null} lit the move whose card and line are highlighted
 * @param {() => void} editAsCode
 */
export function cardsEditor(cards, source, lit, editAsCode) {
  // A card that is in use stays among the spare cards, so that the others do not move during a tap.
  const spare = /** @type {Card[]} */ (Object.keys(CARDS)).map((card) =>
    button("", [picture(card), h("b", {}, say(`card.${card}`)), h("small", {}, say(`card.${card}.more`))], () => put(card, cards.length), {
      ...cardProps(card),
      refusal: cards.includes(card) && say("refusal.card_in_use"),
    }));
  return h("div#cards.card", {},
    h("div#spare-cards", {}, spare),
    h("div#rules.stack", { onpointerenter: dropTarget(cards.length), onpointerleave: dropTarget(null), class: [page.drag?.at && "takes-a-card"] },
      h("h3", {}, say("cards.order")),
      cards.length === 0 && h("p#no-cards", {}, say("cards.none")),
      h("ol#chosen-cards", {}, cards.map((card, place) => chosenCard(cards, place, card === lit?.card)))),
    source !== null && section("cards-code", say("cards.source"), [
      h("pre#cards-source.code.listing", { tabindex: 0 }, colouredLines(source, null, lit?.line)),
      h("div.row", {}, button("#edit-cards-code", say("cards.edit"), editAsCode)),
    ], true),
    draggedCard(),
  );
}

addEventListener("pointermove", ({ clientX, clientY }) => {
  const { drag } = page;
  if (!drag || (!drag.at && Math.hypot(clientX - drag.from[0], clientY - drag.from[1]) < DRAG_DISTANCE)) return;
  drag.at = [clientX, clientY];
  render();
});
for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, () => {
    const { drag } = page;
    if (!drag) return;
    page.drag = null;
    if (type === "pointerup" && drag.at && drag.place !== null) put(drag.card, drag.place);
    render();
  });
}
