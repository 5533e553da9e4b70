/** Displays the two teams' names, their score, and a game's result. */

import { html, rebuild } from "./dom.js";
import { MARKS } from "./rules.js";
import { playerName, say } from "./words.js";

/** @typedef {import("./protocol.js").Mark} Mark */
/** @typedef {import("./protocol.js").Teams} Teams */
/** @typedef {Pick<import("./protocol.js").GameView, "score" | "players">} Standing */

export const SYMBOLS = { cross: "✕", square: "□" };

/**
 * @param {Mark} mark
 * @param {Teams} teams
 */
export function teamName(mark, teams) {
  return `${SYMBOLS[mark]}\u00a0${teams[mark] || say(`team.${mark}`)}`;
}

/**
 * @param {NonNullable<import("./protocol.js").GameView["result"]>} result
 * @param {Teams} teams
 */
export function resultWords(result, teams) {
  if (result === "draw" || result === "abandoned") return say(`match.${result}`);
  return say("match.wins", { team: teamName(result, teams) });
}

/**
 * @param {Element} board
 * @param {Standing} standing
 * @param {Teams} teams
 * @param {Mark | null} toMove
 */
export function showScore(board, { score, players }, teams, toMove = null) {
  /** @param {Mark} mark */
  const side = (mark) =>
    html(
      "div",
      { class: mark === toMove ? `${mark} to-move` : mark, title: teamName(mark, teams) },
      html("b", {}, teamName(mark, teams)),
      html("strong", {}, String(score[mark])),
      html("small", {}, playerName(players[mark])),
    );
  const draws = () => html("div", { class: "draws" }, html("b", {}, say("draws")), html("strong", {}, String(score.draws)));
  rebuild(board, [score, players, teams, toMove], () => [...MARKS.map(side), draws()]);
}

/**
 * Creates a three-line summary of a stored match: a heading with its start time, and one line for each team's score.
 * @param {Standing & {match: string, began: string, teams: Teams}} stored
 * @param {string[]} remarks
 */
export function matchSummary({ match, began, teams, score, players }, remarks) {
  const date = new Date(began).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
  const kind = match.startsWith("sim-") ? [say("past.simulated")] : [];
  const heading = [date, ...kind, say("past.draws", { draws: score.draws }), ...remarks].join(" · ");
  const sides = MARKS.map((mark) =>
    html("span", {}, html("b", { class: mark }, `${teamName(mark, teams)} – ${score[mark]}`), ` (${playerName(players[mark])})`),
  );
  return html("span", { class: "summary" }, html("small", {}, heading), ...sides);
}
