/** The match's controls: the master's on-screen buttons, the prompt beside them, and the pause and step buttons. */

import { all, byId, fill, write } from "./dom.js";
import { send } from "./link.js";
import { MARKS } from "./rules.js";
import { say } from "./words.js";

/** @typedef {import("./protocol.js").MatchView} Match */

/**
 * Whether play is blocked because of a stop, a robot that does not answer, or the match ending.
 * @param {Match} match
 */
function isHeldUp({ stop, away, ending }) {
  return stop !== null || away.length > 0 || ending;
}

/** @param {Match} match */
export function takesAMove(match) {
  return match.awaits_move && !match.drawing && !isHeldUp(match);
}

/**
 * Returns how many of the two sides are played by a computer.
 * @param {Match} match
 */
function computersSides({ players }) {
  return MARKS.filter((mark) => players[mark] !== "human").length;
}

/** @param {import("./protocol.js").Cursor} choice */
function choiceWords({ column, row, is_row }) {
  return say(is_row ? "match.row" : "match.column", { column, row });
}

/** @param {Match} match */
function promptForViewers(match) {
  if (takesAMove(match) && match.choice) return choiceWords(match.choice);
  return match.awaits_step ? say("match.paused") : "";
}

/** @param {Match} match */
function promptForTheTeacher(match) {
  if (isHeldUp(match)) return "";
  if (takesAMove(match) && match.choice) return `${say("match.choose")} ${choiceWords(match.choice)}`;
  if (match.awaits_step) return `${say("match.paused")} ${say("match.paused.cure")}`;
  if (match.awaits_game) {
    const isRandom = MARKS.some((mark) => match.players[mark] === "random");
    const level = say("match.level", { level: say(`level.${isRandom ? "random" : match.level}`) });
    const hasWrittenPlayer = MARKS.some((mark) => match.players[mark].endsWith(".aseba"));
    return [!hasWrittenPlayer && level, !match.simulated && say("match.fresh_sheet")].filter(Boolean).join(" ");
  }
  return computersSides(match) === 2 ? say("match.no_person") : "";
}

/**
 * Returns the label that says what one of the master's buttons would do in the match's current state.
 * @param {Match} match
 * @param {string} button
 */
function meaning(match, button) {
  if (button === "forward") return say(computersSides(match) ? "pad.take_back" : "pad.forward");
  if (match.awaits_game && button !== "backward") return say(`pad.between.${button}`);
  return say(`pad.${button}`);
}

/**
 * @param {Match} match
 * @param {boolean} mayAct
 */
export function showControls(match, mayAct) {
  write(byId("prompt"), mayAct ? promptForTheTeacher(match) : promptForViewers(match));
  fill(byId("pad"), { "aria-label": say("match.pad") });
  for (const key of all("[data-button]")) {
    const words = meaning(match, key.dataset.button ?? "");
    fill(key, { title: words, "aria-label": words });
  }
  byId("pause").ariaPressed = String(match.paused);
  // Use aria-disabled so that the Step button keeps the keyboard focus between moves. A disabled button would lose it.
  byId("step").ariaDisabled = String(!match.awaits_step);
  byId("begin").hidden = !match.awaits_game;
}

for (const key of all("[data-button]")) key.onclick = () => send("press", { button: key.dataset.button });
byId("pause").onclick = () => send("pause", { paused: byId("pause").ariaPressed !== "true" });
byId("step").onclick = () => byId("step").ariaDisabled === "false" && send("step");
