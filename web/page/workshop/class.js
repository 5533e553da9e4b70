/** The teacher's workshop tab: the address for joining, the list of teams, and importing and exporting their files. */

import { go } from "../address.js";
import { fileResults, loadEach, saveZip } from "../files.js";
import { lessonLink } from "../lesson.js";
import { on, send, sendToWorkshop } from "../link.js";
import { h } from "../patch.js";
import { state } from "../state.js";
import { afterAsking, button, dialog, fileButton, form, problemNotice, showToast, textField } from "../widgets.js";
import { say } from "../words.js";
import { colouredLines } from "./code.js";
import { loadHandIn } from "./hand-in-files.js";
import { nameWithMark } from "./standings.js";
import { STEPS } from "./steps.js";
import { tournamentPanel } from "./tournament.js";

/** @import { ClassView, TeamSummary } from "../protocol.js" */
/** @import { State } from "../state.js" */

/** @param {State} state */
function introduction({ page, site }) {
  const open = () => (page.class.opensRoom = sendToWorkshop("open") && !site);
  return h("section#class-closed.narrow.card.stack", {},
    h("h2.headline", {}, say("class.title")),
    h("p", {}, say("class.about"), " ", say(site ? "class.about.site" : "class.about.host")),
    h("div.row", {}, button("#open-workshop.primary", say("class.open"), open), lessonLink("workshop", "lesson.second.plan")),
  );
}

/**
 * @param {State} state
 * @param {TeamSummary} team
 */
function tile({ page }, team) {
  const remarks = [
    say(team.uses_code ? "work.code" : "work.cards"),
    team.has_handed_in && say("class.handed_in", { steps: team.hand_in_steps ?? "…" }),
    !team.is_here && say("class.away"),
  ];
  const open = () => {
    page.class.opened = { id: team.id };
    delete page.fields.rename;
  };
  const bar = STEPS.map((_, step) => h("i", { class: [step < team.steps && "climbed"] }));
  return button("", [
    h("b", {}, nameWithMark(team.name, team.mark)),
    h("span.progress", { role: "img", "aria-label": say("class.steps", { steps: team.steps }) }, bar),
    h("small", {}, remarks.filter(Boolean).join(" · ")),
  ], open, { key: team.id, class: [team.has_handed_in && "handed-in"] });
}

/**
 * @param {State} state
 * @param {TeamSummary} team
 */
function teamDialog({ page }, { id: team, name }) {
  const { code, source } = page.class.opened ?? {};
  const close = () => void (page.class.opened = null);
  return dialog("#team-dialog", name, close,
    h("h2#team-title", {}, name),
    h("div.row", {},
      button("#invite", say("class.invite"), () => sendToWorkshop("invite", { team })),
      button("#read-code", say("class.read"), () => sendToWorkshop("read", { team })),
      button("#remove-team.quiet", say("class.remove"), afterAsking(say("confirm.remove_team", { name }), say("class.remove"), () => sendToWorkshop("remove", { team })), { icon: "bin" })),
    code && h("p#invitation", {}, h("b#invitation-code", {}, `${code.slice(0, 4)} ${code.slice(4)}`), say("class.invitation")),
    source !== undefined && h("pre#team-source.code.listing", { tabindex: 0 }, colouredLines(source)),
    form("#rename-form.row", () => sendToWorkshop("rename", { team, name: page.fields.rename ?? name }),
      textField("rename", say("join.name"), name, { required: true }), h("button", {}, say("class.rename"))),
    button("", say("close"), close),
  );
}

/** @param {string | null} room */
function joiningAddress(room) {
  return h("div.joining.card.stack", {},
    h("h2", {}, say("class.join_at")),
    h("p#join-address.lead", {}, (room ?? `${location.origin}/`).replace("http://", ""), h("wbr"), "join"),
    // The room's address is in the query string so that the browser fetches a new QR code when the room changes.
    room ? h("img#join-code", { alt: "", src: `join.svg?${encodeURIComponent(room)}` }) : button("#open-to-the-room", say("class.open_room"), () => send("open_room")),
    h("a#join-here.button.quiet", { href: "join", target: "_blank" }, say("class.join_here")),
  );
}

/**
 * @param {State} state
 * @param {ClassView} theClass
 * @param {TeamSummary[]} teams
 * @param {string | null} room
 */
function teamsPanel(state, { takes_hand_ins }, teams, room) {
  const { page, site } = state;
  /** @type {(id: string, key: string, question: string, action: string) => import("../patch.js").Tree} */
  const asking = (id, key, question, action) => button(`#${id}.quiet`, say(key), afterAsking(say(question), say(key), () => sendToWorkshop(action)), { icon: "bin", "data-asks": true });
  const saveCode = async () => (await saveZip("class")) || showToast(say("refusal.not_now"));
  return h("div#teams-panel", {},
    !site && joiningAddress(room),
    h("div.stack", {},
      h("p#class-count.lead", { "aria-live": "polite" }, say("class.count", { teams: teams.length, handed: teams.filter((team) => team.has_handed_in).length })),
      h("div#tiles", {}, teams.map((team) => tile(state, team))),
      h("div.row", {},
        !site && button("#close-hand-in", say(takes_hand_ins ? "class.close_hand_in" : "class.reopen_hand_in"), () => sendToWorkshop("take_hand_ins", { open: !takes_hand_ins })),
        fileButton("hand-in-files", say("class.load"), (files) => loadEach(files, loadHandIn)),
        button("#save-code", say("class.save_code"), saveCode, { icon: "save" }),
        button("#save-results", say("class.save_results"), () => sendToWorkshop("save_results"), { icon: "save" }),
        !site && asking("remove-empty", "class.remove_empty", "confirm.remove_empty", "remove_empty"),
        asking("erase-class", "class.erase", "confirm.erase_class", "erase")),
      fileResults(page.fileResults),
    ),
  );
}

/**
 * @param {State} state
 * @param {import("../protocol.js").state} classroom
 */
export function classTab(state, { room, match }) {
  const { host: { class: theClass }, page } = state;
  if (!theClass?.teacher) return null;
  const { teams, trouble } = theClass.teacher;
  const showsTournament = page.parts.class === "tournament";
  const opened = teams.find(({ id }) => id === page.class.opened?.id);
  return h("div.stack", {},
    trouble && h("div#class-trouble", { role: "alert" }, problemNotice(trouble)),
    theClass.is_open
      ? [
        h("div.segments.compact", {},
          button("", say("class.teams"), () => go("class", ""), { "data-class": "teams", "aria-pressed": !showsTournament }),
          button("", say("class.tournament"), () => go("class", "tournament"), { "data-class": "tournament", "aria-pressed": showsTournament })),
        showsTournament ? tournamentPanel(state, theClass.tournament, teams, match) : teamsPanel(state, theClass, teams, room),
      ]
      : introduction(state),
    opened && teamDialog(state, opened),
  );
}

/**
 * @param {number} team
 * @param {{code?: string, source?: string}} answer
 */
function showInDialog(team, answer) {
  const { opened } = state.page.class;
  if (opened?.id === team) Object.assign(opened, answer);
}

on("class", (view) => (state.host.class = view));
on("invitation", ({ team, code }) => showInDialog(team, { code }));
on("source", ({ team, text }) => showInDialog(team, { source: text }));
// Opening the workshop makes the page reconnect with the class's key. Only that new connection may open the room, so
// wait for its "hello".
on("hello", () => {
  if (state.page.class.opensRoom) send("open_room");
  state.page.class.opensRoom = false;
});
