/** Draws a game of Pig: the die, and each player's progress bar towards 100 points. */

import { h } from "../patch.js";
import { say } from "../words.js";
import { seatName, sideName } from "./names.js";

const GOAL = 100;
/** The positions of the pips on each face of the die, as indices into a 3 × 3 grid. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/**
 * @param {number} face the number rolled, or 0 if the die has not been rolled yet
 * @param {number} roll identifies the roll, so that the die tumbles again when the same number comes up twice
 */
function die(face, roll) {
  const pips = PIPS[face].map((place) => h("circle", { cx: 27 + 23 * (place % 3), cy: 27 + 23 * Math.floor(place / 3), r: 8 }));
  const label = face ? say("pig.die", { face }) : say("pig.no_die");
  const body = h("rect", { x: 4, y: 4, width: 92, height: 92, rx: 16 });
  return h("svg", { viewBox: "0 0 100 100", class: ["die", `face-${face}`], key: roll, role: "img", "aria-label": label }, body, pips);
}

/** @param {import("./board.js").Shown} shown */
export function pigTable({ lab, facts, mover }) {
  const [turnTotal] = facts.turn_total;
  const tracks = facts.scores.map((score, seat) => {
    const atStake = seat === mover ? turnTotal : 0;
    const bar = (/** @type {string} */ kind, /** @type {number} */ width) => h("rect", { class: [kind], width: Math.min(width, GOAL), height: 6 });
    const name = h("span", {}, `${sideName(lab.kind, seat)} (${seatName(lab.players[seat])})`);
    const track = h("svg", { viewBox: `0 0 ${GOAL} 6`, "aria-hidden": "true" }, bar("track", GOAL), bar("at-stake", score + atStake), bar("kept", score));
    return h("div", { class: ["runner", `seat-${seat}`], "aria-current": seat === mover }, name, h("b", {}, score), track);
  });
  const total = h("p", {}, say("pig.turn_total"), h("b", {}, turnTotal));
  return [h("div.throw", {}, die(facts.die[0] ?? 0, lab.turns.findLastIndex(({ seat }) => seat === null)), total), ...tracks];
}
