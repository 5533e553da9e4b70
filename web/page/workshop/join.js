/** The screen on which pupils make a team, or get back into theirs. */

import { fileResults, loadEach } from "../files.js";
import { nextMessage, sendToWorkshop } from "../link.js";
import { h } from "../patch.js";
import { afterAsking, button, fileButton, form, notice, section, textField } from "../widgets.js";
import { say } from "../words.js";
import { loadHandIn } from "./hand-in-files.js";
import { enter } from "./membership.js";
import { nameWithMark } from "./standings.js";

/** @import { State } from "../state.js" */

/**
 * Enters a team that this browser stores. On the static site the page has the teacher's rights, so it can invite itself.
 * @param {number} team
 */
async function enterOnTheSite(team) {
  sendToWorkshop("invite", { team });
  const { code } = await nextMessage(["invitation", "error"]);
  if (code) sendToWorkshop("redeem", { code });
}

/** @param {File} file */
async function openOnTheSite(file) {
  sendToWorkshop("open");
  const outcome = await loadHandIn(file);
  if (outcome.team) await enterOnTheSite(outcome.team);
  return outcome;
}

/** @param {{id: number, name: string}} team */
const askToEnter = ({ id, name }) => afterAsking(say("join.are_you", { name }), say("join.yes"), () => enterOnTheSite(id));

/** @param {State} state */
function teamsOfThisBrowser({ host, page }) {
  const teams = host.class?.teacher?.teams ?? [];
  return [
    teams.length > 0 && [
      h("h3", {}, say("join.again")),
      h("div#browser-teams.row", {}, teams.map((team) => button("", nameWithMark(team.name, team.mark), askToEnter(team), { key: team.id, "data-asks": true }))),
    ],
    h("div.row", {}, fileButton("own-file", say("work.open_file"), (files) => loadEach(files.slice(0, 1), openOnTheSite))),
    fileResults(page.fileResults.filter(({ isRefused }) => isRefused)),
  ];
}

/** @param {State} state */
function codeFromTheTeacher({ page: { fields } }) {
  return section("coming-back", say("join.again"),
    form("#redeem-form.row", () => sendToWorkshop("redeem", { code: fields["redeem-code"] ?? "" }),
      textField("redeem-code", say("join.code"), "", { required: true, autocapitalize: "characters" }),
      h("button", {}, say("join.redeem"))));
}

/**
 * @param {State} state
 * @param {import("../protocol.js").RecognizedTeam} team
 */
function welcomeBack({ host, page }, { token, name }) {
  const decline = () => {
    page.team.declinedToken = token;
    page.sections["coming-back"] = true;
  };
  return h("section#welcome-back.narrow.card.stack", {},
    h("p", {}, h("bdi", {}, host.class?.name)),
    h("h2.headline", {}, say("join.are_you", { name })),
    h("div.row", {}, button("#enter-team.primary", say("join.yes"), () => enter(token)), button("#other-team", say("join.no"), decline)));
}

/** @param {State} state */
export function joinScreen(state) {
  const { host, page, site } = state;
  if (page.isEntering || (!page.knownTeams && !host.isOffline)) return null;
  const known = page.knownTeams?.at(-1);
  if (known && known.token !== page.team.declinedToken) return welcomeBack(state, known);
  const join = () => {
    const name = page.fields["join-name"] ?? "";
    const comparable = (/** @type {string} */ text) => text.normalize("NFKC").trim().toLowerCase();
    const existing = site && host.class?.teacher?.teams.find((team) => comparable(team.name) === comparable(name));
    if (existing) return askToEnter(existing)();
    // The static site has no teacher who would open the workshop first.
    if (site) sendToWorkshop("open");
    sendToWorkshop("join", { name });
  };
  return h("section#join.narrow.card.stack", {},
    !site && h("p#join-class", {}, h("bdi", {}, host.class?.name)),
    h("h2.headline", {}, say("join.title")),
    h("p", {}, say("join.about")),
    !site && known && h("p#forgets-team", {}, say("join.forgets", { name: known.name })),
    !site && !host.class?.takes_hand_ins && h("div#join-closed", {}, notice(say("join.closed"), "")),
    form("#join-form.row", join, textField("join-name", say("join.name"), "", { required: true }), h("button.primary", {}, say("join.go"))),
    site ? teamsOfThisBrowser(state) : codeFromTheTeacher(state),
  );
}
