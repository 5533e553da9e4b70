/** The teacher's workshop tab: the address for joining, the list of teams, and importing and exporting their files. */

import { go } from "../address.js";
import { fileResults, loadEach, saveZip } from "../files.js";
import { on, send, sendToWorkshop } from "../link.js";
import { h } from "../patch.js";
import { state } from "../state.js";
import { sendingButtons } from "../studio/real-robots.js";
import { afterAsking, button, dialog, fileButton, form, problemNotice, selectField, showToast, textField } from "../widgets.js";
import { say } from "../words.js";
import { classesDialog, eraseDialog, introduction } from "./classes.js";
import { colouredLines } from "./code.js";
import { loadIntoTheWorkshop } from "./hand-in-files.js";
import { nameWithMark } from "./standings.js";
import { STEPS } from "./steps.js";
import { tournamentPanel } from "./tournament.js";

/** @import { ClassView, TeamSummary } from "../protocol.js" */
/** @import { State } from "../state.js" */

const ROBOTS = ["master", "drawer"];

/** @param {string} code */
const spaced = (code) => `${code.slice(0, 4)} ${code.slice(4)}`;

/**
 * @param {State} state
 * @param {TeamSummary} team
 */
function tile({ page }, team) {
  const remarks = [
    say(team.uses_code ? "work.code" : "work.cards"),
    team.has_handed_in && say("class.handed_in", { steps: team.hand_in_steps ?? "…" }),
    team.has_robot_programs && say("studio.progress", { steps: team.studio_steps }),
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
function teamDialog({ page, site }, { id: team, name, hand_ins, counting, has_robot_programs }) {
  const { code, source } = page.class.opened ?? {};
  const close = () => void (page.class.opened = null);
  /** @param {string} version "draft", the number of a hand-in, or the name of a robot */
  const read = (version) => sendToWorkshop("read", { team, hand_in: Number(version) || null, robot: ROBOTS.includes(version) ? version : null });
  const titleOf = (/** @type {string} */ version) =>
    say(Number(version) ? (Number(version) === counting ? "class.counting_hand_in" : "class.earlier_hand_in") : `class.${version}`, { number: version });
  const versions = source && selectField("team-version", say("class.shown_program"), {
    options: ["draft", ...Array.from({ length: hand_ins }, (_, index) => String(hand_ins - index)), ...(has_robot_programs ? ROBOTS : [])],
    value: source.version,
    nameOf: titleOf,
    choose: read,
  });
  return dialog("#team-dialog", name, close,
    h("h2#team-title", {}, name),
    h("div.row", {},
      !site && button("#invite", say("class.invite"), () => sendToWorkshop("invite", { team })),
      counting && button("#read-hand-in", say("class.read_hand_in"), () => read(String(counting))),
      button("#read-code", say("class.read"), () => read("draft")),
      has_robot_programs && button("#read-robots", say("class.read_robots"), () => read("drawer")),
      button("#remove-team.quiet", say("class.remove"), afterAsking(say("confirm.remove_team", { name }), say("class.remove"), () => sendToWorkshop("remove", { team })), { icon: "bin" })),
    has_robot_programs && sendingButtons(team),
    code && h("p#invitation", {}, h("b#invitation-code", {}, spaced(code)), say("class.invitation")),
    source && [versions, h("pre#team-source.code.listing", { tabindex: 0 }, colouredLines(source.text))],
    form("#rename-form.row", () => sendToWorkshop("rename", { team, name: page.fields.rename ?? name }),
      textField("rename", say("join.name"), name, { required: true }), h("button", {}, say("class.rename"))),
    button("", say("close"), close),
  );
}

/**
 * @param {State} state
 * @param {import("../protocol.js").Invitation[]} invitations
 * @param {TeamSummary[]} teams
 */
function invitationsDialog({ page }, invitations, teams) {
  const close = () => void (page.class.invitations = null);
  const rows = invitations.map(({ team: id, code }) => {
    const team = teams.find((team) => team.id === id);
    return team && h("li", { key: id, class: [team.is_here && "is-here"] }, h("bdi", {}, team.name, team.is_here && " ✓"), h("b", {}, spaced(code)));
  });
  return dialog("#invitations", say("class.invite_all"), close,
    h("p", {}, say("class.invitations")), h("ul", {}, rows), button("", say("close"), close));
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
  const removeEmpty = afterAsking(say("confirm.remove_empty"), say("class.remove_empty"), () => sendToWorkshop("remove_empty"));
  const askToErase = () => {
    page.dialog = "erase";
    page.class.savedBeforeErasing = false;
  };
  const saveCode = async () => (await saveZip("class")) || showToast(say("refusal.not_now"));
  return h("div#teams-panel", {},
    !site && joiningAddress(room),
    h("div.stack", {},
      h("p#class-count.lead", { "aria-live": "polite" }, say("class.count", { teams: teams.length, handed: teams.filter((team) => team.has_handed_in).length })),
      h("div#tiles", {}, teams.map((team) => tile(state, team))),
      h("div.row", {},
        !site && button("#close-hand-in", say(takes_hand_ins ? "class.close_hand_in" : "class.reopen_hand_in"), () => sendToWorkshop("take_hand_ins", { open: !takes_hand_ins })),
        !site && teams.length > 0 && button("#invite-all", say("class.invite_all"), () => sendToWorkshop("invite_all"), { icon: "people" }),
        fileButton("hand-in-files", say("class.load"), (files) => loadEach(files, loadIntoTheWorkshop))),
      h("div.row", {},
        button("#save-class", say("class.save"), () => sendToWorkshop("save_class"), { icon: "save" }),
        button("#save-results.quiet", say("class.save_results"), () => sendToWorkshop("save_results"), { icon: "save" }),
        button("#save-code.quiet", say("class.save_code"), saveCode, { icon: "save" }),
        !site && button("#remove-empty.quiet", say("class.remove_empty"), removeEmpty, { icon: "bin", "data-asks": true }),
        button("#erase-class.quiet", say("class.erase"), askToErase, { icon: "bin", "data-asks": true })),
      !page.dialog && fileResults(page.fileResults),
    ),
  );
}

/**
 * @param {State} state
 * @param {import("../protocol.js").state} classroom
 */
export function classTab(state, { room, match }) {
  const { host: { class: theClass }, page, site } = state;
  if (!theClass?.teacher) return null;
  const { teacher, name } = theClass;
  const { teams, trouble, classes } = teacher;
  const problem = trouble && h("div#class-trouble", { role: "alert" }, problemNotice(trouble));
  if (name === null || (site && !page.isTeacherOnTheSite)) return h("div.stack", {}, problem, introduction(state, classes));
  const showsTournament = page.parts.class === "tournament";
  const opened = teams.find(({ id }) => id === page.class.opened?.id);
  return h("div.stack", {},
    problem,
    h("div.stage-bar", {},
      h("h2#class-title.named", {}, h("bdi", {}, name)),
      h("div.segments.compact", {},
        button("", say("class.teams"), () => go("class", ""), { "data-class": "teams", "aria-pressed": !showsTournament }),
        button("", say("class.tournament"), () => go("class", "tournament"), { "data-class": "tournament", "aria-pressed": showsTournament })),
      button("#choose-class", say("class.classes"), () => Object.assign(page, { dialog: "classes", fileResults: [] }), { icon: "swap" })),
    showsTournament ? tournamentPanel(state, theClass.tournament, teacher, match) : teamsPanel(state, theClass, teams, room),
    opened && teamDialog(state, opened),
    page.class.invitations && invitationsDialog(state, page.class.invitations, teams),
    page.dialog === "classes" && classesDialog(classes, name),
    page.dialog === "erase" && eraseDialog(name),
  );
}

/**
 * @param {number} team
 * @param {Omit<NonNullable<State["page"]["class"]["opened"]>, "id">} answer
 */
function showInDialog(team, answer) {
  const { opened } = state.page.class;
  if (opened?.id === team) Object.assign(opened, answer);
}

on("invitation", ({ team, code }) => showInDialog(team, { code }));
on("invitations", ({ invitations }) => (state.page.class.invitations = invitations));
on("source", ({ team, text, hand_in, robot }) => showInDialog(team, { source: { text, version: String(hand_in ?? robot ?? "draft") } }));
