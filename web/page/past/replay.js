/** Replays a stored match or lab game, move by move. */

import { go } from "../address.js";
import { boardPicture } from "../board.js";
import { labBoard } from "../lab/board.js";
import { moveList } from "../lab/commentary.js";
import { resultOf, sideName, titleOf } from "../lab/names.js";
import { on, send } from "../link.js";
import { h } from "../patch.js";
import { focusOn } from "../render.js";
import { state } from "../state.js";
import { resultWords, scoreboard } from "../teams.js";
import { button, stepper } from "../widgets.js";
import { say } from "../words.js";

/** @import { GameView } from "../protocol.js" */
/** @import { Reply } from "../state.js" */
/** @typedef {Reply<"replay" | "lab_replay">} Replay */
/** @typedef {{board: import("../patch.js").Child, caption: string, last: number, more?: import("../patch.js").Child}} ShownStep */

export const LAB_PREFIX = "lab-";
/** The host sends at most this many games of a match, which are the latest. */
const MOST_GAMES = 100;

/**
 * A replay's address within the tab.
 * @param {Replay} replay
 */
export function partOf(replay) {
  return replay.type === "replay" ? replay.match : LAB_PREFIX + replay.number;
}

/**
 * Returns every position of a game, from the empty board to the last move. A game's score includes its own result, so
 * that result is subtracted in all positions but the last.
 * @param {GameView} game
 * @returns {GameView[]}
 */
function positions(game) {
  const score = { ...game.score };
  if (game.result && game.result !== "abandoned") {
    const counted = game.result === "draw" ? "draws" : game.result;
    score[counted] = Math.max(0, score[counted] - 1);
  }
  return [...game.moves.map((_, made) => ({ ...game, moves: game.moves.slice(0, made), result: null, score })), game];
}

/**
 * @param {Reply<"replay">} replay
 * @param {number} step
 * @returns {ShownStep}
 */
function matchStep({ match, teams, games }, step) {
  const steps = games.flatMap(positions);
  const save = h("div.row", {}, button("#past-save.quiet", say("files.save_match"), () => send("save_match", { match }), { icon: "save" }));
  if (!steps[step]) return { board: null, caption: say("past.breaks_off"), last: 0, more: save };
  const { game, moves, marks, result } = steps[step];
  const ending = result ? resultWords(result, teams) : step === steps.length - 1 ? say("past.breaks_off") : "";
  const label = moves.map(({ mark, xy }) => `${say(`cell.${mark}`)} ${xy}`).join(", ") || say("why.empty");
  const picture = boardPicture({ moves, marks, isNumbered: true, hasWon: result === "cross" || result === "square" }, "#past-paper");
  return {
    board: h("div.board-card", { role: "img", "aria-label": label }, h("div.board", {}, picture)),
    caption: `${say("past.step", { game, moves: moves.length })} ${ending}`,
    last: steps.length - 1,
    more: [scoreboard("past-score", steps[step], teams), games.length === MOST_GAMES && h("p", {}, say("past.latest_games", { games: MOST_GAMES })), save],
  };
}

/**
 * @param {Reply<"lab_replay">} replay
 * @param {number} step
 * @returns {ShownStep}
 */
function labStep({ lab, sights }, step) {
  const turns = lab.turns.slice(0, step);
  const mover = lab.turns.slice(step).find(({ seat }) => seat !== null)?.seat ?? null;
  const before = lab.has_secrets ? null : (sights[step - 1]?.picture ?? null);
  const shown = { ...sights[step], lab: { ...lab, turns }, before, mover, playable: [], play: () => {}, whyNot: () => say("refusal.replay") };
  const latest = moveList({ kind: lab.kind, turns }).at(-1);
  const side = latest && latest.seat !== null ? `${sideName(lab.kind, latest.seat)} – ` : "";
  const ending = lab.to_move === null ? resultOf(lab) : say("past.breaks_off");
  const caption = step === lab.turns.length ? ending : latest ? `${step} / ${lab.turns.length}. ${side}${latest.words}` : titleOf(lab.game);
  return { board: h("div.lab-frame", {}, labBoard("past-board", shown)), caption, last: sights.length - 1 };
}

/**
 * @param {import("../state.js").State} state
 * @param {Replay} replay
 */
export function replayView({ page: { past } }, replay) {
  const { board, caption, last, more } = replay.type === "replay" ? matchStep(replay, past.step) : labStep(replay, past.step);
  return h("div#past-replay.beside-a-board.fills-the-screen", {},
    board,
    h("div.stack", {},
      stepper("past", past.step, last, (step) => (past.step = step), true),
      h("p#past-step.headline", { "aria-live": "polite" }, caption),
      more,
      h("div.row", {}, button("#past-all.quiet", say("past.all"), () => go("past", ""), { icon: "clock" })),
    ),
  );
}

for (const type of ["replay", "lab_replay"]) {
  on(type, (replay) => {
    state.host.replay = replay;
    state.page.past.step = 0;
    focusOn("#past-next");
  });
}
