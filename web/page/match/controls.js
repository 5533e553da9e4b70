/** The match's controls: the cells, the master with its five buttons, the prompt, and the buttons that move play on. */

import { send } from "../link.js";
import { h } from "../patch.js";
import { MARKS, columnAndRow, markAt } from "../rules.js";
import { state } from "../state.js";
import { DARK, fiveButtons, glow, ledRing } from "../thymio.js";
import { button } from "../widgets.js";
import { say } from "../words.js";
import { computersSides, isHeldUp, takesAMove, whyNoMove } from "./status.js";

/** @import { MatchView } from "../protocol.js" */

/** @type {Record<string, string | undefined>} The master's buttons that people press twice in a row, as clicks.js describes. */
const REPEATS = { left: "always", right: "always", center: "deliberately" };

/** @param {MatchView} match */
export function playCell({ turn }) {
  return (/** @type {number} */ xy) => void (state.page.isSendingMove ||= send("play", { xy, mark: turn }));
}

/**
 * @param {MatchView} match
 * @param {boolean} mayAct
 */
export function describeCell(match, mayAct) {
  const choice = takesAMove(match) ? match.choice : null;
  const refusal = state.page.isSendingMove ? say("refusal.robots_busy") : whyNoMove(match, mayAct);
  return (/** @type {number} */ xy) => {
    const { column, row } = columnAndRow(xy);
    return { refusal, class: [markAt(match.moves, xy) && "taken", choice?.column === column && (!choice.is_row || choice.row === row) && "chosen"] };
  };
}

/**
 * Says what one of the master's buttons would do now, or why it would do nothing.
 * @param {MatchView} match
 * @param {string} key
 */
function describeKey(match, key) {
  if (key === "forward") return { label: say(computersSides(match) ? "pad.take_back" : "pad.forward") };
  if (match.awaits_game && key !== "backward") {
    return { label: say(`pad.between.${key}`), refusal: key !== "center" && !computersSides(match) ? say("refusal.no_computer") : null };
  }
  return { label: say(`pad.${key}`), refusal: whyNoMove(match, true) };
}

/**
 * The master from above, with its lights and its buttons.
 * @param {MatchView} match
 * @param {import("../state.js").Scene} scene
 * @param {boolean} mayAct
 */
export function master(match, { robots }, mayAct) {
  const { top, circle } = robots[0] ?? DARK;
  const d = "M-29 34V-17Q0-44 29-17V34z";
  return h("div#master.pad", { role: "group", "aria-label": say("match.pad") },
    h("svg", { viewBox: "-31 -33 62 69", "aria-hidden": true },
      h("path.body", { d }), h("path.top-light", { d, ...glow(top) }), h("g", { transform: "rotate(-90) scale(1.12)" }, ledRing(circle))),
    mayAct && h("div#pad.keys", {}, fiveButtons((key) => ({ ...describeKey(match, key), repeats: REPEATS[key] }), (key) => send("press", { button: key }))),
    h("small", {}, say("robot.master")),
  );
}

/**
 * @param {MatchView} match
 * @param {boolean} mayAct
 */
function promptSentences(match, mayAct) {
  if (isHeldUp(match) || match.ending) return [];
  if (takesAMove(match) && match.choice) {
    const { column, row, is_row } = match.choice;
    return [mayAct && say("match.choose"), say(`match.${is_row ? "row" : "column"}${mayAct ? ".how" : ""}`, { column, row })];
  }
  if (match.awaits_step) return [say("match.paused"), mayAct && say("match.paused.cure")];
  if (!mayAct) return [];
  if (!match.awaits_game) return [computersSides(match) === 2 && say("match.no_person")];
  const isRandom = MARKS.some((mark) => match.players[mark] === "random");
  const hasWrittenPlayer = MARKS.some((mark) => match.players[mark].endsWith(".aseba"));
  const level = say("match.level", { level: say(`level.${isRandom ? "random" : match.level}`) });
  return [!match.simulated && say("match.fresh_sheet"), computersSides(match) > 0 && !hasWrittenPlayer && level];
}

/**
 * @param {MatchView} match
 * @param {boolean} mayAct
 */
export function prompt(match, mayAct) {
  return h("p#prompt.lead", { "aria-live": "polite" }, promptSentences(match, mayAct).filter(Boolean).map((sentence) => h("span", {}, sentence, " ")));
}

/**
 * The buttons that move play on.
 * @param {MatchView} match
 * @param {boolean} isBrief whether to leave out the pause button
 */
export function mainActions({ awaits_game, awaits_step, paused }, isBrief = false) {
  return h("div.main-actions", {},
    !isBrief && button("#pause.quiet", say("match.pause"), () => send("pause", { paused: !paused }), { icon: "pause", title: say("match.pause"), "aria-pressed": paused }),
    awaits_game
      ? button("#begin.primary", say("match.begin"), () => send("begin"), { icon: "play" })
      : paused && button("#step.primary", say("match.step"), () => send("step"), { icon: "step", refusal: !awaits_step && say("refusal.not_computers_turn") }),
  );
}
