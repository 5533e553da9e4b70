/** Handing a player in, going back to an earlier hand-in, and the team's own files. */

import { markIcon } from "../board.js";
import { loadSetting, saveSetting } from "../browser-storage.js";
import { download } from "../files.js";
import { on, requestFromWorkshop } from "../link.js";
import { h } from "../patch.js";
import { beforeEachRender } from "../render.js";
import { state } from "../state.js";
import { button, dialog, showToast } from "../widgets.js";
import { say } from "../words.js";
import { celebrate } from "./celebration.js";
import { readPlayerFile } from "./hand-in-files.js";
import { change, currentReport, flush, sendAfterSaving } from "./work.js";

/** @import { TeamView, Work } from "../protocol.js" */

const { host, page } = state;

/** Identifies the team's current player. */
function currentPlayer() {
  const { token, work } = page.team;
  return JSON.stringify([token, work?.uses_code ? work.code : work?.cards, work?.mark]);
}

/** Hands the player in as soon as the host can be reached and has graded it. */
export function requestHandIn() {
  Object.assign(page.team, { handIn: "waiting", playerToHandIn: currentPlayer() });
  flush();
}

/**
 * Saves the player as a file, without the host. If the host has not sent the code of the current cards, the file has only
 * the cards, and Morpion generates their code when it reads the file.
 */
export function savePlayerFile() {
  const { work, edit } = page.team;
  if (!work || !host.team) return;
  const { name, cards_source } = host.team;
  const header = [["team", JSON.stringify(name)], ["cards", !work.uses_code && JSON.stringify(work.cards)], ["mark", work.mark?.join(" ")]];
  const lines = header.filter(([, value]) => value).map(([key, value]) => `# ${key}: ${value}\n`);
  const source = work.uses_code ? work.code : (host.team.edit === edit && cards_source) || "";
  download(`${name}.aseba`, new Blob([...lines, source], { type: "application/octet-stream" }));
}

/** @param {File[]} files */
export async function openPlayerFile([file]) {
  const { text, refusal } = await readPlayerFile(file);
  if (refusal) showToast(refusal);
  else sendAfterSaving("open_file", { text });
}

/** @param {TeamView} team */
export function handInsDialog({ hand_ins }) {
  const close = () => void (page.dialog = null);
  const rows = hand_ins.map(({ steps, cards, mark, counts, is_the_draft }, index) =>
    h("li.row", { key: index },
      h("span", {},
        h("b.named", {}, mark && markIcon("cross", mark), say("hand_in.number", { number: index + 1 }), ": ", say("class.steps", { steps: steps ?? "…" })),
        h("small", {}, cards ? cards.map((card) => say(`card.${card}`)).join(", ") : say("work.code"))),
      counts && h("b.counts", {}, say("hand_in.counts")),
      !is_the_draft && button(".go-back", say("hand_in.go_back"), () => [close(), sendAfterSaving("open_hand_in", { number: index + 1 })], { icon: "undo" })));
  return dialog("#hand-ins", say("hand_in.all"), close,
    h("h2", {}, say("hand_in.all")), h("p", {}, say("hand_in.about")), h("ol.stack", {}, rows.reverse()), button("", say("close"), close));
}

function send() {
  page.team.handIn = requestFromWorkshop("hand_in") ? "sent" : "waiting";
}

beforeEachRender(({ site }) => {
  const own = page.team;
  const report = currentReport();
  if (own.handIn === "waiting" && own.playerToHandIn !== currentPlayer()) {
    own.handIn = null;
    showToast(say("hand_in.withdrawn"));
  }
  if (own.work) saveSetting("hand-in", own.handIn && own.playerToHandIn);
  if (!own.handIn || !host.team || !report || host.isOffline || page.isEntering) return;
  const counting = host.team.hand_ins.find(({ counts }) => counts);
  if (counting?.is_the_draft) {
    own.handIn = null;
    if (site) savePlayerFile();
    if (report.steps > 0) celebrate(say("hand_in.done"));
  } else if (own.handIn === "waiting" && counting?.steps !== null) {
    own.handIn = null;
    if (report.mistake || report.steps >= (counting?.steps ?? 0)) return send();
    const text = say("confirm.worse_player", { steps: report.steps, earlier: counting?.steps ?? 0 });
    page.question = { text, label: say("hand_in.anyway"), onYes: send };
  }
});
// A hand-in that was sent just before the connection was lost may not have arrived.
on("welcome", () => page.team.handIn && (page.team.handIn = "waiting"));
// A hand-in that was still waiting when the page was reloaded goes on waiting.
on("work", () => loadSetting("hand-in") === currentPlayer() && !page.team.handIn && requestHandIn());
on("error", () => page.team.handIn === "sent" && (page.team.handIn = null));
on("opened", (/** @type {{work: Work}} */ { work: { uses_code, code, cards, mark } }) => {
  const present = page.team.work;
  if (!present) return;
  const open = () => {
    page.team.editor = null;
    change(uses_code ? { uses_code, code, mark } : { uses_code, cards, mark });
  };
  const isKept = present.uses_code === uses_code && host.team?.edit === page.team.edit && host.team.hand_ins.some(({ is_the_draft }) => is_the_draft);
  const isEmpty = !present.mark && (uses_code ? present.code : present.cards).length === 0;
  if (isKept || isEmpty) open();
  else page.question = { text: say(uses_code ? "confirm.replace_own_code" : "confirm.replace_cards"), label: say("work.replace"), onYes: open };
});
