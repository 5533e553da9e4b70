/** The practice panel, in which a team plays against its own program on its own simulated robots. */

import { on } from "../link.js";
import { h } from "../patch.js";
import { markAt } from "../rules.js";
import { followScene, liveSheet } from "../sheet.js";
import { state } from "../state.js";
import { say } from "../words.js";
import { numberedCell } from "./small-game.js";
import { gameWords, whoBegins } from "./try.js";
import { sendAfterSaving } from "./work.js";

/** @import { PracticeView } from "../protocol.js" */

/** @param {PracticeView} practice */
function words({ result, players_side, choice, awaits_move, has_stopped }) {
  if (has_stopped) return say("practice.stopped");
  const winner = result === players_side ? "won" : "lost";
  const ending = result === "draw" ? "draw" : result ? winner : null;
  return gameWords(ending, choice, awaits_move) || say("practice.starting");
}

/**
 * @param {import("../state.js").State} state
 * @param {PracticeView} practice
 */
function sheet({ host, page }, practice) {
  const play = (/** @type {number} */ xy) => void (page.isSendingMove ||= sendAfterSaving("practice_play", { xy }));
  const whyNot = practice.result ? say("refusal.no_game") : (!practice.awaits_move || page.isSendingMove) && say("refusal.robots_busy");
  const describe = (/** @type {number} */ xy) => {
    const mark = markAt(practice.moves, xy);
    return { ...numberedCell(xy, mark), refusal: whyNot || (mark !== undefined && say("illegal.taken")) };
  };
  return liveSheet({ cells: "practice-cells", paper: "practice-paper" }, practice, host.practiceScene, play, describe);
}

/** @type {import("./team.js").Panel} */
export function practicePanel(state, { practice }) {
  const content = [
    whoBegins("practice", (player_begins) => sendAfterSaving("practice_begin", { player_begins })),
    practice && sheet(state, practice),
    h("p#practice-words.words", { "aria-live": "polite" }, practice ? words(practice) : say("practice.about")),
  ];
  return { choice: practice?.choice ?? null, content };
}

on("practice_scene", ({ scene }) => (state.host.practiceScene = followScene(state.host.practiceScene, scene)));
