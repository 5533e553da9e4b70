/** The teacher's controls for a team's own programs on the real robots. */

import { go } from "../address.js";
import { send } from "../link.js";
import { h } from "../patch.js";
import { afterAsking, button } from "../widgets.js";
import { say } from "../words.js";
import { infraredList } from "./infrared.js";

/** @import { TeamProgramsView } from "../protocol.js" */

/** @param {number} team */
export function sendingButtons(team) {
  const sendPrograms = (/** @type {boolean} */ store) => () => void (send("send_programs", { team, store }) && go("robots", ""));
  return h("div.row", {},
    button("#send-programs", say("studio.send"), sendPrograms(false), { icon: "robot" }),
    button("#store-programs", say("studio.store"), afterAsking(say("confirm.flash"), say("studio.store"), sendPrograms(true)), { "data-asks": true }));
}

/**
 * The notice with the Stop button, which every tab shows for as long as a team's programs have the robots.
 * @param {TeamProgramsView} programs
 * @param {boolean} mayStop
 */
export function runningBanner({ team, status }, mayStop) {
  return h("div#team-programs.alert", {},
    h("b", {}, say(`studio.real.${status}`, { team })),
    mayStop && button("#stop-programs", say("studio.stop"), () => send("stop_programs"), { icon: "close", "data-repeats": "always" }));
}

/** @param {TeamProgramsView} programs */
export function runningView({ infrared }) {
  return h("section#running.narrow.card.stack", {}, h("p", {}, say("studio.real.about")), h("h2", {}, say("studio.infrared")), infraredList(infrared));
}
