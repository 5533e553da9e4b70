/** Draws a game of Pig: the die, and each player's progress bar towards 100 points. */

import { html, svg } from "../dom.js";
import { say } from "../words.js";
import { seatName, sideName } from "./names.js";

const GOAL = 100;
/** The positions of the pips on each face of the die, as indices into a 3 × 3 grid. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @param {number} face the number rolled, or 0 if the die has not been rolled yet */
function die(face) {
  const pips = PIPS[face].map((place) => svg("circle", { cx: 27 + 23 * (place % 3), cy: 27 + 23 * Math.floor(place / 3), r: 8 }));
  const label = face ? say("pig.die", { face }) : say("pig.no_die");
  const body = svg("rect", { x: 4, y: 4, width: 92, height: 92, rx: 16 });
  return svg("svg", { viewBox: "0 0 100 100", class: `die face-${face}`, role: "img", "aria-label": label }, body, ...pips);
}

/** @param {import("./board.js").Shown} shown */
export function pigTable({ lab, facts, mover }) {
  const [turnTotal] = facts.turn_total;
  const tracks = facts.scores.map((score, seat) => {
    const atStake = seat === mover ? turnTotal : 0;
    const bar = (/** @type {string} */ kind, /** @type {number} */ width) => svg("rect", { class: kind, width: Math.min(width, GOAL), height: 6 });
    const name = html("span", {}, `${sideName(lab.kind, seat)} (${seatName(lab.players[seat])})`);
    const track = svg("svg", { viewBox: `0 0 ${GOAL} 6`, "aria-hidden": "true" }, bar("track", GOAL), bar("at-stake", score + atStake), bar("kept", score));
    return html("div", { class: `runner seat-${seat}`, "aria-current": seat === mover }, name, html("b", {}, String(score)), track);
  });
  const total = html("p", {}, say("pig.turn_total"), html("b", {}, String(turnTotal)));
  return [html("div", { class: "throw" }, die(facts.die[0] ?? 0), total), ...tracks];
}
