/** A team's workshop tab: writing a player, and handing it in. */

import { go } from "../address.js";
import { lessonLink } from "../lesson.js";
import { h } from "../patch.js";
import { studio } from "../studio/studio.js";
import { afterAsking, button, fileButton, problemNotice } from "../widgets.js";
import { say } from "../words.js";
import { cardsEditor } from "./cards.js";
import { celebrationView } from "./celebration.js";
import { handInsDialog, openPlayerFile, requestHandIn, savePlayerFile } from "./hand-in.js";
import { joinScreen } from "./join.js";
import { markPanel } from "./mark.js";
import { playerCode } from "./player-code.js";
import { practicePanel } from "./practice.js";
import { standingsTable, verdictWords } from "./standings.js";
import { gradeSentence, ladder, stepsPanel } from "./steps.js";
import { tryPanel } from "./try.js";
import { change, currentReport, isSaved, isTooLarge, leave } from "./work.js";

/** @import { ExplainedMove, TeamView, Work } from "../protocol.js" */
/** @import { State } from "../state.js" */
/**
 * A panel beside the editor. `choice` is the move of the team's program that the panel shows, so that the card or the
 * line that chose the move can be highlighted.
 * @typedef {(state: State, team: TeamView, work: Work) => {content: import("../patch.js").Child, choice: ExplainedMove | null}} Panel
 */

/** @type {Record<string, Panel>} */
const PANELS = { steps: stepsPanel, try: tryPanel, practice: practicePanel, mark: markPanel };

/**
 * @param {State} state
 * @param {TeamView} team
 */
function handInControls({ host, page, site }, { hand_in, edit }) {
  const isClosed = !site && !host.class?.takes_hand_ins;
  const handedIn = hand_in === "current" && edit !== page.team.edit ? "older" : hand_in;
  const isIllegal = handedIn === "current" && currentReport()?.steps === 0;
  const settled = isIllegal ? "illegal" : isClosed && handedIn !== "current" ? `closed.${handedIn}` : handedIn;
  const standing = page.team.handIn && host.isOffline ? "waits" : settled;
  const refusal = (isTooLarge(["code"]) && say("code.too_large")) || (isTooLarge() && say("studio.too_large")) || (isClosed && say("hand_in.closed.none"));
  return [
    !site && h("span#handed-in", { "aria-live": "polite" }, say(`hand_in.${standing}`)),
    button("#save-player", say("work.save_file"), savePlayerFile, { icon: "save", title: say("work.save_file") }),
    button("#hand-in.primary", say(site ? "hand_in.as_file" : "hand_in.go"), requestHandIn, { refusal }),
  ];
}

/**
 * @param {State} state
 * @param {TeamView} team
 * @param {boolean} isInTheStudio
 */
function status(state, team, isInTheStudio) {
  const cannotStore = state.site?.condition === "storage_full" || state.site?.condition === "storage_forbidden";
  return h("div.status", {},
    h("h2#team-name", {}, team.name),
    h("small#saved", { class: [cannotStore && "refused"] }, say(cannotStore ? "work.not_stored" : isSaved() ? "work.saved" : "work.saving")),
    isInTheStudio
      ? [lessonLink("studio-worksheet", "lesson.worksheet"), button("#to-the-player", say("studio.leave"), () => go("team", ""), { icon: "cards" })]
      : [button("#to-the-studio.quiet", say("studio.title"), () => go("team", "studio"), { icon: "robot" }), handInControls(state, team)],
  );
}

/**
 * The two editors. Looking at one changes nothing. The team's player is whichever of the two was edited or chosen last.
 * @param {State} state
 * @param {TeamView} team
 * @param {Work} work
 * @param {ExplainedMove | null} lit
 */
function editors({ page: { team: own } }, { cards_source }, { cards, code, uses_code }, lit) {
  const playing = uses_code ? "code" : "cards";
  const shown = own.editor ?? playing;
  const followsTheCards = !uses_code && code === "";
  const isPlaying = shown === playing || followsTheCards;
  const showCardsCode = () => {
    own.editor = "code";
    if (!followsTheCards) change({ uses_code: false, code: "" });
  };
  const editAsCode = code === "" ? showCardsCode : afterAsking(say("confirm.replace_code"), say("cards.edit"), showCardsCode);
  const tab = (/** @type {"cards" | "code"} */ name) => button(`#use-${name}`, say(`work.${name}`), () => (own.editor = name), { "aria-pressed": name === shown });
  return h("div.stack", {},
    h("div.segments", {}, tab("cards"), tab("code")),
    !isPlaying && h("div#not-playing.row.alert", {},
      h("span", {}, say(`work.plays.${playing}`)),
      button("#switch-player", say(`work.play_with.${shown}`), () => change({ uses_code: shown === "code" }))),
    shown === "code"
      ? playerCode(followsTheCards ? (cards_source ?? "") : code, { isPlaying, followsTheCards, litLine: lit?.line ?? null })
      : cardsEditor(cards, cards_source, isPlaying ? lit : null, editAsCode),
  );
}

/** @param {State} state */
export function teamTab(state) {
  const { host: { team, class: theClass }, page, site } = state;
  const { work } = page.team;
  if (!work) return joinScreen(state);
  if (!team) return null;
  const trouble = team.trouble && h("div#team-trouble", { role: "alert" }, problemNotice(team.trouble));
  if (page.parts.team === "studio") return h("section#bench.stack", {}, status(state, team, true), trouble, studio(state, team, work), celebrationView(state));
  const open = Object.hasOwn(PANELS, page.parts.team) ? page.parts.team : "steps";
  const { content, choice } = PANELS[open](state, team, work);
  const tabs = Object.keys(PANELS).map((name) => button("", say(`bench.${name}`), () => go("team", name, { keepsScroll: true }), { "data-bench": name, "aria-pressed": name === open }));
  const tournament = theClass?.tournament;
  const leaveAfterAsking = afterAsking(say(site ? "confirm.leave_team.site" : "confirm.leave_team"), say("work.leave"), leave);
  return h("section#bench.stack", {},
    status(state, team, false),
    trouble,
    ladder(team.report, currentReport() !== null),
    gradeSentence(team.report),
    h("div.halves", {},
      editors(state, team, work, currentReport() ? choice : null),
      h("div.stack.beside", {}, h("div.segments", {}, tabs), h(`div#${open}-panel.card.stack`, {}, content))),
    tournament && h("div#team-standings.card.stack", {}, tournament.verdict && h("p.lead", {}, verdictWords(tournament)), standingsTable(tournament)),
    h("div.row", {},
      team.hand_ins.length > 0 && button("#show-hand-ins", say("hand_in.all"), () => (page.dialog = "hand-ins"), { icon: "clock" }),
      fileButton("player-file", say("work.open_file"), openPlayerFile),
      button("#leave-team.quiet", say("work.leave"), leaveAfterAsking, { "data-asks": true })),
    page.dialog === "hand-ins" && handInsDialog(team),
    celebrationView(state),
  );
}
