/** A team's workshop tab: joining, writing a player, and handing it in. */

import { all, byId, field, rebuild, write } from "../dom.js";
import { render } from "../link.js";
import { showToast, problemNotice } from "../problem.js";
import { say } from "../words.js";
import { showCards } from "./cards.js";
import { showEditor } from "./editor.js";
import { ask, latest } from "./link.js";
import { showMark } from "./mark.js";
import { showPractice } from "./practice.js";
import { standingsTable } from "./standings.js";
import { showFailure, showLadder } from "./steps.js";
import { showTry } from "./try.js";
import { change, currentReport, flush, isEntering, isSaved, isTooLarge, leave, work } from "./work.js";

/** @typedef {import("../protocol.js").TeamView} Team */
/** @typedef {import("../protocol.js").Work} Work */

/**
 * The function that draws each panel. It returns the move of the team's program that the panel shows, or null, so that
 * the card or line that chose the move can be highlighted.
 */
const PANELS = {
  "steps-panel": (/** @type {Team} */ team) => showFailure(team.report),
  "try-panel": (/** @type {Team} */ _, /** @type {Work} */ work) => showTry(work),
  "practice-panel": (/** @type {Team} */ team) => showPractice(team.practice),
  "mark-panel": (/** @type {Team} */ _, /** @type {Work} */ work) => showMark(work),
};
/** @type {keyof typeof PANELS} */
let openPanel = "steps-panel";

/** Whether this is the static site, where there is no teacher to open the workshop or to receive a hand-in. */
const isStaticSite = () => document.body.classList.contains("site");

/** @param {Team} team */
function showStatus({ name, hand_in, trouble }) {
  write(byId("team-name"), name);
  write(byId("saved"), say(isSaved() ? "work.saved" : "work.saving"));
  const isClosed = !latest.class?.takes_hand_ins;
  const isIllegal = hand_in === "current" && currentReport()?.steps === 0;
  const standing = isClosed && hand_in !== "current" ? `closed.${hand_in}` : hand_in;
  write(byId("handed-in"), say(isIllegal ? "hand_in.illegal" : `hand_in.${standing}`));
  byId("hand-in").ariaDisabled = String(isClosed && !isStaticSite());
  write(byId("hand-in"), say(isStaticSite() ? "hand_in.as_file" : "hand_in.go"));
  rebuild(byId("team-trouble"), trouble, () => (trouble ? [problemNotice(trouble)] : []));
}

export function showTeam() {
  const { team } = latest;
  const isIn = team !== null && work !== null;
  byId("join").hidden = isIn || isEntering;
  byId("bench").hidden = !isIn;
  byId("join-closed").hidden = Boolean(latest.class?.takes_hand_ins) || isStaticSite();
  if (!team || !work) return;
  showStatus(team);
  showLadder(team.report, currentReport() !== null);
  for (const tab of all("[data-bench]")) {
    tab.ariaExpanded = String(tab.dataset.bench === openPanel);
    byId(tab.dataset.bench ?? "").hidden = tab.dataset.bench !== openPanel;
  }
  const choice = PANELS[openPanel](team, work);
  const lit = currentReport() ? choice : null;
  byId("use-cards").ariaPressed = String(!work.uses_code);
  byId("use-code").ariaPressed = String(work.uses_code);
  byId("cards").hidden = work.uses_code;
  byId("coding").hidden = !work.uses_code;
  if (work.uses_code) showEditor(work, lit?.line ?? null);
  else showCards(work, team.cards_source ?? "", lit);
  const tournament = latest.class?.tournament;
  rebuild(byId("team-standings"), tournament, () => (tournament ? [standingsTable(tournament)] : []));
}

/**
 * Switches from rule cards to the code editor.
 * @param {boolean} replaces whether the code generated from the cards replaces any code that the team has written
 */
function useCode(replaces) {
  if (!work) return;
  const source = latest.team?.cards_source ?? work.code;
  const hasOwnCode = work.code !== "" && work.code !== source;
  if (replaces && hasOwnCode && !confirm(say("confirm.replace_code"))) return;
  change({ uses_code: true, code: hasOwnCode && !replaces ? work.code : source });
}

// The collapsible sections start open only on wide screens. On a phone they would push the board further down.
for (const details of all("#bench details")) details.toggleAttribute("open", matchMedia("(min-width: 761px)").matches);
byId("join-form").onsubmit = (event) => {
  event.preventDefault();
  if (isStaticSite()) ask("open");
  ask("join", { name: field("join-name").value });
};
byId("redeem-form").onsubmit = (event) => {
  event.preventDefault();
  ask("redeem", { code: field("redeem-code").value });
};
byId("use-cards").onclick = () => change({ uses_code: false });
byId("use-code").onclick = () => useCode(false);
byId("edit-cards-code").onclick = () => useCode(true);
byId("hand-in").onclick = () => {
  if (isTooLarge()) return showToast(say("code.too_large"));
  flush();
  ask("hand_in");
  if (isStaticSite()) ask("save_file");
};
byId("save-player").onclick = () => {
  if (isTooLarge()) return showToast(say("code.too_large"));
  flush();
  ask("save_file");
};
byId("leave-team").onclick = () => confirm(say("confirm.leave_team")) && leave();
for (const tab of all("[data-bench]")) {
  tab.onclick = () => {
    openPanel = /** @type {keyof typeof PANELS} */ (tab.dataset.bench);
    render();
  };
}
