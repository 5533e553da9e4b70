/** The "Past matches" tab, which lists the stored matches and lab games, and opens, loads, saves and deletes them. */

import { go } from "../address.js";
import { fileResults, loadEach, loadStoredFile } from "../files.js";
import { resultOf, seatName, titleOf } from "../lab/names.js";
import { on, request, send } from "../link.js";
import { h } from "../patch.js";
import { beforeEachRender } from "../render.js";
import { state } from "../state.js";
import { matchSummary } from "../teams.js";
import { afterAsking, button, fileButton, iconButton } from "../widgets.js";
import { dateAndTime, say } from "../words.js";
import { LAB_PREFIX, partOf, replayView } from "./replay.js";

/** @import { LabGameSummary, MatchSummary, state as Classroom } from "../protocol.js" */

/**
 * @param {string} part the entry's address within the tab
 * @param {import("../patch.js").Child} summary
 * @param {(() => void) | false} carryOn
 * @param {() => boolean} remove
 * @param {string | false} whyKept the reason why the entry cannot be deleted now
 */
function entry(part, summary, carryOn, remove, whyKept = false) {
  const removeAndList = () => remove() && request("matches", { page: state.page.past.page });
  return h("div.entry.card", { key: part },
    button(".open", summary, () => go("past", part)),
    carryOn && button("", say("carry_on"), carryOn, { icon: "play" }),
    iconButton(".delete", "bin", say("past.delete"), afterAsking(say("confirm.delete"), say("past.delete"), removeAndList), { "data-asks": true, refusal: whyKept }),
  );
}

/**
 * @param {MatchSummary} summary
 * @param {Classroom} classroom
 */
function matchEntry(summary, { stage, match: running }) {
  const { match } = summary;
  const remove = () => send("delete_match", { match });
  if ("error" in summary) return entry(match, summary.error, false, remove);
  const carryOn = stage === "welcome" && summary.can_carry_on && (() => void send("carry_on", { match }));
  const words = matchSummary(summary, summary.unfinished ? [say("past.unfinished")] : []);
  return summary.has_moves && entry(match, words, carryOn, remove, running?.match === match && say("refusal.being_played"));
}

/** @param {LabGameSummary} summary */
function labEntry(summary) {
  const { number } = summary;
  const remove = () => send("delete_lab_game", { number });
  if ("error" in summary) return entry(LAB_PREFIX + number, summary.error, false, remove);
  const { game, began, players, unfinished } = summary;
  const heading = [dateAndTime(began), unfinished ? say("past.unfinished") : resultOf(summary)].join(" · ");
  const words = h("span.summary", {}, h("small", {}, heading), h("b", {}, titleOf(game)), h("span", {}, players.map(seatName).join(" – ")));
  return entry(LAB_PREFIX + number, words, unfinished && (() => void send("lab_carry_on", { number })), remove);
}

/**
 * @param {import("../state.js").State} state
 * @param {Classroom} classroom
 */
export function pastTab(state, classroom) {
  const { host: { past, replay }, page } = state;
  if (replay && partOf(replay) === page.parts.past) return replayView(state, replay);
  const matches = past?.matches.map((summary) => matchEntry(summary, classroom)).filter(Boolean) ?? [];
  const labGames = past?.lab_games.map(labEntry) ?? [];
  const turnPage = (/** @type {number} */ pages) => () => {
    page.past.page += pages;
    scrollTo(0, 0);
  };
  return h("div.stack", {},
    h("div.stage-bar", {},
      h("h2", {}, say("tab.past")),
      h("div#past-calibrations.row", {},
        past?.calibrations.map((name) => button(".quiet", say("files.save_calibration", { name }), () => send("save_calibration", { name }), { icon: "save" }))),
      fileButton("load-files", say("files.load"), (files) => loadEach(files, loadStoredFile)),
    ),
    fileResults(page.fileResults),
    past && matches.length + labGames.length === 0 && h("p.lead", {}, say("past.none")),
    h("div#past-list", {}, matches, labGames.length > 0 && h("h3", {}, say("tab.lab")), labGames),
    h("div.row", {},
      page.past.page > 0 && button("#newer", say("past.newer"), turnPage(-1), { icon: "left" }),
      past?.has_older && button("#older", say("past.older"), turnPage(1), { icon: "right" }),
    ),
  );
}

// Ask for whatever the address names each time that it is opened, since a stored match may have grown meanwhile.
beforeEachRender(({ host, page: { tab, parts, past } }) => {
  const { match, lab } = host.classroom ?? {};
  // The list also follows the games that are being played. A replay does not, since it would jump to its beginning.
  const progress = [past.page, match?.match, match?.game, match?.result, match?.moves.length === 0, lab?.round, lab?.to_move === null];
  const wanted = tab === "past" && host.mayAct && !host.isOffline ? parts.past || JSON.stringify(progress) : "";
  if (wanted === past.requested) return;
  past.requested = wanted;
  if (!wanted) return;
  request("matches", { page: past.page });
  if (parts.past.startsWith(LAB_PREFIX)) request("lab_replay", { number: Number(parts.past.slice(LAB_PREFIX.length)) });
  else if (parts.past) request("replay", { match: parts.past });
  else host.replay = null;
});
on("loaded", () => request("matches", { page: state.page.past.page }));
on("matches", (list) => {
  const { host, page: { past } } = state;
  // The last entry of this page may just have been deleted.
  if (past.page > 0 && list.matches.length + list.lab_games.length === 0) past.page -= 1;
  else host.past = list;
});
