/** The welcome screen. If there is an interrupted match, the offer to resume it comes before that of a new match. */

import { smallBoard } from "./board.js";
import { button, byId, html, rebuild } from "./dom.js";
import { send } from "./link.js";
import { showPicture } from "./pictures.js";
import { matchSummary } from "./teams.js";
import { say } from "./words.js";

/**
 * @param {import("./protocol.js").InterruptedMatch} stored
 * @param {() => void} carryOn
 */
export function carryOnOffer(stored, carryOn) {
  const offer = button("", carryOn);
  offer.className = "carry-on";
  offer.append(smallBoard(stored.moves), html("span", {}, html("strong", {}, say("carry_on")), matchSummary(stored, [])));
  return offer;
}

/** @param {import("./protocol.js").InterruptedMatch[]} interrupted */
export function showWelcome(interrupted) {
  showPicture(byId("welcome-picture"), "welcome");
  rebuild(byId("interrupted"), interrupted, () =>
    interrupted.map((stored) => carryOnOffer(stored, () => send("carry_on", { match: stored.match }))),
  );
  byId("simulate").classList.toggle("primary", interrupted.length === 0);
}
