/** The messages to and from the workshop, which docs/workshop.md describes, and the latest of its two views. */

import { host, on, render } from "../link.js";

/**
 * @typedef {import("../link.js").Text} Text
 * @typedef {import("../link.js").Stroke} Stroke
 * @typedef {{cards: string[], code: string, uses_code: boolean, mark: Stroke | null, language: string}} Work
 * @typedef {{moves: number[], xy: number | null, failure: Text | null, line: number | null, card: string | null}} Choice
 * @typedef {{message: Text, line: number, from: number, to: number}} Mistake
 * @typedef {{step: string, moves: number[], player_began: boolean, choices: Choice[], wanted: number[]}} Failure
 * @typedef {{edit: number, steps: number, mistake: Mistake | null, failure: Failure | null, uses_chance: boolean}} Report
 * @typedef {import("../link.js").Game & {
 *   players_side: import("../link.js").Mark, awaits_move: boolean, has_stopped: boolean, choice: Choice | null
 * }} Practice
 * @typedef {{
 *   id: number, name: string, saved: number, trouble: import("../link.js").Words | null, cards_source: string | null,
 *   report: Report | null, hand_in: "none" | "current" | "older", practice: Practice | null
 * }} Team
 * @typedef {{
 *   id: number, name: string, is_here: boolean, uses_code: boolean, steps: number, has_handed_in: boolean,
 *   hand_in_steps: number | null, mark: Stroke | null
 * }} Summary
 * @typedef {{
 *   team: number, name: string, mark: Stroke | null, rank: number, wins: number, draws: number, losses: number,
 *   forfeits: number, rating: number, interval: (number | null)[]
 * }} Standing
 * @typedef {{played: number, games: number, mostly_repeats: boolean, standings: Standing[]}} Tournament
 * @typedef {{key: string | null, teams: Summary[], trouble: import("../link.js").Words | null, cannot_save: boolean}} TeachersView
 * @typedef {{is_open: boolean, takes_hand_ins: boolean, tournament: Tournament | null, teacher: TeachersView | null}} Class
 */

export const STEPS = ["legal", "takes_wins", "blocks", "never_loses"];
/** @type {{class: Class | null, team: Team | null}} */
export const latest = { class: null, team: null };

/**
 * @param {string} action
 * @param {object} fields
 * @returns {boolean} whether it could be sent
 */
export function ask(action, fields = {}) {
  return host.sendToWorkshop(JSON.stringify({ action, ...fields }));
}

on("class", (/** @type {Class} */ view) => {
  latest.class = view;
  render();
});
on("team", ({ team }) => {
  latest.team = team;
  render();
});
