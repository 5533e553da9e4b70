/** The match view: whose turn it is, the clickable cells, the alerts, and the open panel. */

import { showControls, takesAMove } from "./controls.js";
import { all, button, byId, fill, rebuild, steerWithArrows, write } from "./dom.js";
import { saveSetting, loadSetting } from "./browser-storage.js";
import { on, render, send } from "./link.js";
import { missingNotice, missingWords, notice, problemNotice } from "./problem.js";
import { CELLS, MARKS, columnAndRow, markAt } from "./rules.js";
import { latestSums, showSaid } from "./robot-messages.js";
import { showSettings } from "./settings.js";
import { robotsSheet } from "./sheet.js";
import { resultWords, showScore, teamName } from "./teams.js";
import { showWhy } from "./why.js";
import { cellName, playerName, say } from "./words.js";

/** @typedef {import("./protocol.js").MatchView} Match */

let openPanel = loadSetting("panel") ?? "";
/** @type {import("./protocol.js").Mark | null} The side to move, for which a click on a cell is played. */
let turn = null;

const sheet = robotsSheet(byId("paper"), byId("cells"));
const cells = CELLS.map((xy) => fill(button("", () => play(xy)), { "data-xy": xy, tabindex: xy === 22 ? 0 : -1 }));

/** @param {number} xy */
function play(xy) {
  if (cells[CELLS.indexOf(xy)].ariaDisabled === "true") return;
  send("play", { xy, mark: turn });
  // Disable the cells until the host has answered, so that a second click cannot send another move.
  for (const cell of cells) cell.ariaDisabled = "true";
}

/**
 * @param {Match} match
 * @param {import("./protocol.js").Teams} teams
 */
function headline(match, teams) {
  const { result, turn, drawing, refused } = match;
  if (match.ending) return say("match.ending");
  if (match.away.length) return missingWords(match.away);
  if (match.stop) return say("match.stopped");
  if (result) return resultWords(result, match.earlier_score?.teams ?? teams);
  if (drawing) return say("match.drawing", { xy: drawing });
  if (!turn) return say(match.awaits_game ? "match.ready" : "setup.loading");
  if (refused) return say(markAt(match.moves, refused) ? "match.refused" : "match.forbidden", { team: teamName(turn, teams), xy: refused });
  return say("match.turn", { team: teamName(turn, teams) });
}

/** Uses a smaller font for a headline that overflows its box, because the box has a fixed height. */
function fitHeadline() {
  const box = byId("turn");
  box.classList.remove("long");
  box.classList.toggle("long", box.scrollHeight > box.clientHeight);
}

/**
 * @param {Match} match
 * @param {boolean} mayAct
 */
function showCells(match, mayAct) {
  const choice = takesAMove(match) ? match.choice : null;
  turn = match.turn;
  CELLS.forEach((xy, index) => {
    const { column, row } = columnAndRow(xy);
    fill(cells[index], { "aria-label": cellName(xy, markAt(match.moves, xy)), "aria-disabled": !(mayAct && takesAMove(match)) });
    cells[index].classList.toggle("chosen", choice?.column === column && (!choice.is_row || choice.row === row));
  });
}

/**
 * Creates a button that sends an action, and that is hidden from read-only viewers.
 * @param {string} action
 * @param {string} key the message id of the button's label
 */
function teachersButton(action, key) {
  return fill(button(say(key), () => send(action)), { class: "teacher" });
}

/**
 * Creates the notice that a new score has begun and that the previous one is in "Past matches". If the teams were only
 * renamed, the notice has a button to keep the previous score.
 * @param {NonNullable<Match["earlier_score"]>} earlier
 * @param {Match["players"]} players
 */
function earlierScoreNotice({ teams, players: earlierPlayers, score }, players) {
  const [cross, square] = MARKS.map((mark) => `${teamName(mark, teams)} (${playerName(earlierPlayers[mark])}) ${score[mark]}`);
  const isOnlyRenamed = MARKS.every((mark) => earlierPlayers[mark] === players[mark]);
  const cures = isOnlyRenamed ? [teachersButton("keep_score", "match.keep_score")] : [];
  return notice(say("match.new_score"), say("match.new_score.cure", { cross, square }), ...cures);
}

/** @param {Match} match */
function showAlerts({ away, stop, stop_words, notice: passing, simulated, needs_calibration, awaits_game, unseated, players }) {
  const offersCalibration = needs_calibration && awaits_game;
  rebuild(byId("alerts"), [away, stop, passing, offersCalibration, unseated, players], () => {
    const alerts = [];
    if (away.length) alerts.push(missingNotice(away));
    if (stop && stop_words) {
      const cures = [];
      if (stop.unsure_of) cures.push(teachersButton("mark_is_there", "match.mark_is_there"));
      if (simulated) cures.push(teachersButton("put_back", "match.put_back"));
      alerts.push(problemNotice(stop_words, ...cures));
    }
    if (passing) alerts.push(problemNotice(passing, teachersButton("dismiss", "close")));
    for (const mark of unseated) {
      alerts.push(notice(say("match.unseated", { player: players[mark] }), say("match.unseated.cure")));
    }
    if (offersCalibration) {
      const offer = notice(say("match.uncalibrated"), say("match.uncalibrated.cure"), teachersButton("set_up", "match.calibrate"));
      offer.classList.add("teacher");
      alerts.push(offer);
    }
    return alerts;
  });
}

/**
 * @param {import("./protocol.js").state} state
 * @param {boolean} mayAct
 */
export function showMatch({ match, teams }, mayAct) {
  byId("match").hidden = !match;
  if (!match) return;
  write(byId("turn"), headline(match, teams));
  fitHeadline();
  showScore(byId("score"), { ...match, score: match.decided_score }, teams, match.drawing ? null : match.turn);
  if (!match.awaits_game && document.activeElement === byId("begin")) cells.find((cell) => cell.tabIndex === 0)?.focus();
  showControls(match, mayAct);
  showAlerts(match);
  const { earlier_score: earlier, players } = match;
  rebuild(byId("earlier-score"), [earlier, players], () => (earlier ? [earlierScoreNotice(earlier, players)] : []));
  sheet.show(match, openPanel === "said" ? latestSums(match) : []);
  showCells(match, mayAct);
  byId("estimated").hidden = match.simulated;

  for (const tab of all("[data-panel]")) {
    tab.ariaExpanded = String(tab.dataset.panel === openPanel);
    byId(tab.dataset.panel ?? "").hidden = tab.dataset.panel !== openPanel;
  }
  if (openPanel === "why") showWhy(match);
  if (openPanel === "said") showSaid(match);
  showSettings(match, teams);
}

on("scene", sheet.follow);
new ResizeObserver(fitHeadline).observe(byId("turn"));
byId("cells").append(...cells);
steerWithArrows(byId("cells"), () => 3);
for (const tab of all("[data-panel]")) {
  tab.onclick = () => {
    openPanel = tab.dataset.panel === openPanel ? "" : (tab.dataset.panel ?? "");
    saveSetting("panel", openPanel);
    render();
  };
}
