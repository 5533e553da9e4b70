/** What a match is waiting for, in words. */

import { MARKS, markAt } from "../rules.js";
import { resultWords, teamName } from "../teams.js";
import { notice } from "../widgets.js";
import { say, translated } from "../words.js";

/** @import { MatchView, Role, Teams } from "../protocol.js" */

/** @param {Role[]} robots the robots that do not answer */
export function missingWords(robots) {
  return say(`missing.${robots.length > 1 ? "both" : robots[0]}`);
}

/** @param {Role[]} robots the robots that do not answer */
export function missingNotice(robots) {
  return notice(missingWords(robots), say(robots.length > 1 ? "missing.cure.both" : "missing.cure"));
}

/**
 * Whether somebody must see to the robots before play can go on.
 * @param {MatchView} match
 */
export function isHeldUp({ stop, away }) {
  return stop !== null || away.length > 0;
}

/**
 * The reason why somebody must see to the robots, or null.
 * @param {MatchView} match
 */
export function heldUpCause({ stop_words, away }) {
  return away.length ? missingWords(away) : stop_words && translated(stop_words.cause);
}

/** @param {MatchView} match */
export function takesAMove(match) {
  return match.awaits_move && !match.drawing && !match.ending && !isHeldUp(match);
}

/**
 * How many of the two sides are played by a computer.
 * @param {MatchView} match
 */
export function computersSides({ players }) {
  return MARKS.filter((mark) => players[mark] !== "human").length;
}

/**
 * The reason why a person cannot move now, or null if one can.
 * @param {MatchView} match
 * @param {boolean} mayAct
 */
export function whyNoMove(match, mayAct) {
  if (!mayAct) return say("refusal.not_allowed");
  if (takesAMove(match)) return null;
  if (match.ending) return say("match.ending");
  if (isHeldUp(match)) return heldUpCause(match);
  if (match.awaits_game) return say("refusal.no_game");
  if (match.drawing) return say("refusal.drawing");
  if (match.awaits_step) return `${say("match.paused")} ${say("match.paused.cure")}`;
  if (match.turn && match.players[match.turn] !== "human") return say("refusal.computers_turn");
  return say("refusal.robots_busy");
}

/**
 * @param {MatchView} match
 * @param {Teams} teams
 */
export function headline(match, teams) {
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

/**
 * The side whose colour the headline takes: the winner, or the side that is moving.
 * @param {MatchView} match
 */
export function leadingSide(match) {
  if (isHeldUp(match)) return null;
  if (match.result) return match.result === "cross" || match.result === "square" ? match.result : null;
  return (match.drawing ? markAt(match.moves, match.drawing) : match.turn) ?? null;
}
