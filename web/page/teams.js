/** The two teams' names, their score, and a game's result. */

import { markIcon } from "./board.js";
import { h } from "./patch.js";
import { MARKS } from "./rules.js";
import { dateAndTime, playerName, say } from "./words.js";

/** @import { GameResult, GameView, Mark, TeamMarks, Teams } from "./protocol.js" */
/** @typedef {Pick<GameView, "score" | "players">} Standing */

export const SYMBOLS = { cross: "✕", square: "□" };

/**
 * @param {Mark} mark
 * @param {Teams} teams
 */
export function teamName(mark, teams) {
  return `${SYMBOLS[mark]}\u00a0${teams[mark] || say(`team.${mark}`)}`;
}

/**
 * @param {GameResult} result
 * @param {Teams} teams
 */
export function resultWords(result, teams) {
  if (result === "draw" || result === "abandoned") return say(`match.${result}`);
  return say("match.wins", { team: teamName(result, teams) });
}

/**
 * @param {string} id
 * @param {Standing & {marks?: TeamMarks}} standing
 * @param {Teams} teams
 * @param {Mark | null} toMove
 */
export function scoreboard(id, { score, players, marks }, teams, toMove = null) {
  // The number is keyed by its value, so that its animation plays again when it changes.
  const points = (/** @type {number} */ number) => h("strong", { key: number }, number);
  const sides = MARKS.map((mark) =>
    h("div.side", { class: [mark, mark === toMove && "to-move"], title: teamName(mark, teams) },
      markIcon(mark, marks?.[mark]),
      h("b.shortened", {}, teams[mark] || say(`team.${mark}`)),
      h("small.shortened", {}, playerName(players[mark])),
      points(score[mark]),
    ),
  );
  return h(`div#${id}.score`, {}, sides, h("div.draws", {}, points(score.draws), h("small", {}, say("draws"))));
}

/**
 * A three-line summary of a stored match: its start time, and one line for each team's score.
 * @param {Standing & {match: string, began: string, teams: Teams}} stored
 * @param {string[]} remarks
 */
export function matchSummary({ match, began, teams, score, players }, remarks) {
  const kind = match.startsWith("sim-") ? [say("past.simulated")] : [];
  const heading = [dateAndTime(began), ...kind, say("past.draws", { draws: score.draws }), ...remarks].join(" · ");
  const sides = MARKS.map((mark) =>
    h("span", {}, h("b", { class: [mark] }, `${teamName(mark, teams)} – ${score[mark]}`), ` (${playerName(players[mark])})`),
  );
  return h("span.summary", {}, h("small", {}, heading), sides);
}
