/** The lab's status texts: whose turn it is, what has just happened, and why a click was refused. */

import { columnAndRow } from "../rules.js";
import { count, hasWords, say, translated } from "../words.js";
import { moveName, resultOf, seatName, sideName } from "./names.js";

/** @typedef {import("../protocol.js").LabState} Lab */

/** @param {string} player */
export function isComputer(player) {
  return player !== "human" && player !== "remote";
}

/** @param {Lab} lab */
export function isThinking({ to_move, players, paused }) {
  return to_move !== null && isComputer(players[to_move]) && !paused;
}

/** @param {Lab} lab */
export function headline(lab) {
  const { kind, players, to_move } = lab;
  if (to_move === null) return resultOf(lab);
  const side = sideName(kind, to_move);
  return isThinking(lab) ? say("lab.thinking", { side }) : say("match.turn", { team: `${side} (${seatName(players[to_move])})` });
}

/** @param {Lab} lab */
export function scores({ kind, picture, facts }) {
  const discs = (/** @type {string} */ piece) => picture.join("").split(piece).length - 1;
  const points = { othello: [discs("X"), discs("O")], "dots-and-boxes": facts.scores }[kind];
  return points ? points.map((each, seat) => `${sideName(kind, seat)} ${each}`).join(" – ") : "";
}

/**
 * Spells out a move whose name is a bare number, which could be taken for a score.
 * @param {string} kind
 * @param {string} move
 */
function moveInWords(kind, move) {
  if (kind.endsWith("tictactoe")) return say("cell", columnAndRow(Number(move)));
  return kind === "connect-four" ? say("lab.column", { column: move }) : moveName(kind, move);
}

/** @param {Lab} lab */
function lastMove({ kind, turns, to_move, picture, cells }) {
  const last = turns.findLast(({ seat }) => seat !== null);
  if (!last || last.seat === null || kind === "goofspiel") return "";
  const side = sideName(kind, last.seat);
  const face = turns.at(-1)?.move;
  if (kind === "pig") return say(last.move === "stop" ? "pig.stopped" : face === "1" ? "pig.lost" : "pig.rolled", { side, face });
  if (last.move === "pass") return say("lab.passed", { side });
  // In a game with secrets, a seat may also be to move again because the opponent has made a hidden move.
  const isOwnMark = picture.join("")[cells.flat().indexOf(last.move)] === "XO"[last.seat];
  if (to_move === last.seat && isOwnMark) return say("lab.moved_in_secret", { side: sideName(kind, 1 - last.seat) });
  if (to_move === last.seat && hasWords(`again.${kind}`)) return say(`again.${kind}`, { side, move: last.move });
  return say(last.nodes ? "lab.searched" : "lab.played", { side, move: moveInWords(kind, last.move), nodes: count(last.nodes) });
}

/**
 * Describes the last move, or the forfeit.
 * @param {Lab} lab
 */
export function news(lab) {
  const { kind, forfeit, forfeiter } = lab;
  return forfeit ? say("lab.forfeit", { side: sideName(kind, forfeiter ?? 0), reason: translated(forfeit) }) : lastMove(lab);
}

/**
 * Returns the note about a forced pass, a pause, or the game's secrets.
 * @param {Lab} lab
 */
export function standingNote(lab) {
  const { to_move, legal, players } = lab;
  if (to_move === null) return "";
  if (legal.length === 1 && legal[0] === "pass") return say("lab.must_pass", { side: sideName(lab.kind, to_move) });
  const paused = lab.paused && isComputer(players[to_move]) ? say("match.paused") : "";
  const secrets = lab.has_secrets && lab.viewer === null ? say("lab.secrets") : "";
  return `${paused} ${secrets}`.trim();
}

/**
 * Returns the message that explains why a move cannot be played.
 * @param {Lab} lab
 * @param {boolean} mayAct
 * @param {boolean} isOccupied whether the move's cell holds a piece
 */
export function whyNot({ kind, to_move, players }, mayAct, isOccupied) {
  if (!mayAct) return say("refusal.not_allowed");
  if (to_move === null) return say("illegal.over");
  if (players[to_move] !== "human") return say("illegal.turn", { side: sideName(kind, to_move) });
  const isTaken = isOccupied && !["connect-four", "dots-and-boxes"].includes(kind);
  if (isTaken) return say("illegal.taken");
  return say(hasWords(`illegal.${kind}`) ? `illegal.${kind}` : "refusal.illegal_move");
}

/**
 * Returns the entries of the move list: one for each player's move and each chance event. In Pig, the die's result
 * replaces the entry of the move that rolled it.
 * @param {Pick<Lab, "kind" | "turns">} lab
 */
export function moveList({ kind, turns }) {
  /** @type {{seat: number | null, words: string}[]} */
  const entries = [];
  for (const { seat, move } of turns) {
    if (seat !== null) entries.push({ seat, words: moveName(kind, move) });
    else if (kind === "pig") entries[entries.length - 1].words = say("pig.die", { face: move });
    else entries.push({ seat, words: kind === "goofspiel" ? `${say("goofspiel.prize")} ${move}` : move });
  }
  return entries;
}
