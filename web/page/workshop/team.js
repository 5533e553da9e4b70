/** A team's workshop tab: joining, writing a player, and handing it in. */

import { go } from "../address.js";
import { sendToWorkshop } from "../link.js";
import { h } from "../patch.js";
import { afterAsking, button, form, notice, problemNotice, section, textField } from "../widgets.js";
import { say } from "../words.js";
import { cardsEditor } from "./cards.js";
import { codeEditor } from "./editor.js";
import { markPanel } from "./mark.js";
import { practicePanel } from "./practice.js";
import { standingsTable } from "./standings.js";
import { ladder, stepsPanel } from "./steps.js";
import { tryPanel } from "./try.js";
import { change, currentReport, isSaved, isTooLarge, leave, sendAfterSaving } from "./work.js";

/** @import { ExplainedMove, TeamView, Work } from "../protocol.js" */
/** @import { State } from "../state.js" */
/**
 * A panel beside the editor. `choice` is the move of the team's program that the panel shows, so that the card or the
 * line that chose the move can be highlighted.
 * @typedef {(state: State, team: TeamView, work: Work) => {content: import("../patch.js").Child, choice: ExplainedMove | null}} Panel
 */

/** @type {Record<string, Panel>} */
const PANELS = { steps: stepsPanel, try: tryPanel, practice: practicePanel, mark: markPanel };

/** @param {State} state */
function joining({ host, page: { fields }, site }) {
  const join = () => {
    // The static site has no teacher who would open the workshop first.
    if (site) sendToWorkshop("open");
    sendToWorkshop("join", { name: fields["join-name"] ?? "" });
  };
  return h("section#join.narrow.card.stack", {},
    h("h2.headline", {}, say("join.title")),
    h("p", {}, say("join.about")),
    !site && !host.class?.takes_hand_ins && h("div#join-closed", {}, notice(say("join.closed"), "")),
    form("#join-form.row", join, textField("join-name", say("join.name"), "", { required: true }), h("button.primary", {}, say("join.go"))),
    section("coming-back", say("join.again"),
      form("#redeem-form.row", () => sendToWorkshop("redeem", { code: fields["redeem-code"] ?? "" }),
        textField("redeem-code", say("join.code"), "", { required: true, autocapitalize: "characters" }),
        h("button", {}, say("join.redeem")))),
  );
}

/**
 * @param {State} state
 * @param {TeamView} team
 */
function status({ host, site }, { name, hand_in }) {
  const isClosed = !site && !host.class?.takes_hand_ins;
  const isIllegal = hand_in === "current" && currentReport()?.steps === 0;
  const standing = isIllegal ? "illegal" : isClosed && hand_in !== "current" ? `closed.${hand_in}` : hand_in;
  const cannotStore = site?.condition === "storage_full" || site?.condition === "storage_forbidden";
  const tooLarge = isTooLarge() && say("code.too_large");
  const handIn = () => sendAfterSaving("hand_in") && site && sendToWorkshop("save_file");
  return h("div.status", {},
    h("h2#team-name", {}, name),
    h("small#saved", { class: [cannotStore && "refused"] }, say(cannotStore ? "work.not_stored" : isSaved() ? "work.saved" : "work.saving")),
    !site && h("span#handed-in", { "aria-live": "polite" }, say(`hand_in.${standing}`)),
    button("#save-player", say("work.save_file"), () => sendAfterSaving("save_file"), { icon: "save", refusal: tooLarge }),
    button("#hand-in.primary", say(site ? "hand_in.as_file" : "hand_in.go"), handIn, { refusal: tooLarge || (isClosed && say("hand_in.closed.none")) }),
  );
}

/**
 * @param {TeamView} team
 * @param {Work} work
 * @param {ExplainedMove | null} lit
 */
function editors({ cards_source }, { cards, code, uses_code }, lit) {
  const source = cards_source ?? code;
  const hasOwnCode = code !== "" && code !== source;
  const useCardsCode = () => change({ uses_code: true, code: source });
  const editAsCode = hasOwnCode ? afterAsking(say("confirm.replace_code"), say("cards.edit"), useCardsCode) : useCardsCode;
  return h("div.stack", {},
    h("div.segments", {},
      button("#use-cards", say("work.cards"), () => change({ uses_code: false }), { "aria-pressed": !uses_code }),
      button("#use-code", say("work.code"), hasOwnCode ? () => change({ uses_code: true }) : useCardsCode, { "aria-pressed": uses_code })),
    uses_code ? codeEditor(code, lit?.line ?? null) : cardsEditor(cards, cards_source ?? "", lit, editAsCode),
  );
}

/** @param {State} state */
export function teamTab(state) {
  const { host: { team, class: theClass }, page } = state;
  const { work, isEntering } = page.team;
  if (!team || !work) return !isEntering && joining(state);
  const open = Object.hasOwn(PANELS, page.parts.team) ? page.parts.team : "steps";
  const { content, choice } = PANELS[open](state, team, work);
  const tabs = Object.keys(PANELS).map((name) => button("", say(`bench.${name}`), () => go("team", name, { keepsScroll: true }), { "data-bench": name, "aria-pressed": name === open }));
  return h("section#bench.stack", {},
    status(state, team),
    team.trouble && h("div#team-trouble", { role: "alert" }, problemNotice(team.trouble)),
    ladder(team.report, currentReport() !== null),
    h("div.halves", {},
      editors(team, work, currentReport() ? choice : null),
      h("div.stack.beside", {}, h("div.segments", {}, tabs), h(`div#${open}-panel.card.stack`, {}, content))),
    theClass?.tournament && h("div#team-standings.card", {}, standingsTable(theClass.tournament)),
    h("div.row", {}, button("#leave-team.quiet", say("work.leave"), afterAsking(say("confirm.leave_team"), say("work.leave"), leave), { "data-asks": true })),
  );
}
