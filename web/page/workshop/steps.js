/** Shows the four grading steps, and the position or game in which the team's program fails its next step. */

import { on } from "../link.js";
import { h } from "../patch.js";
import { toMove } from "../rules.js";
import { state } from "../state.js";
import { SYMBOLS } from "../teams.js";
import { stepper } from "../widgets.js";
import { say } from "../words.js";
import { cellNumber, choiceWords, smallGame } from "./small-game.js";

/** @import { FailureView, GradeReport } from "../protocol.js" */
/** @import { Panel } from "./team.js" */

export const STEPS = ["legal", "takes_wins", "blocks", "never_loses"];

/**
 * @param {GradeReport | null} report
 * @param {boolean} isCurrent
 */
export function ladder(report, isCurrent) {
  const climbed = report?.steps ?? 0;
  return h("ol#ladder", { "aria-live": "polite", "aria-busy": !isCurrent }, STEPS.map((step, number) =>
    h("li", { class: [number < climbed ? "climbed" : number === climbed ? "next" : "later"] }, h("b", {}, number < climbed ? "✓" : number + 1), say(`steps.${step}`))));
}

/** @param {string} words */
const explanation = (words) => h("p#failure-words.words", { "aria-live": "polite" }, words);

/** @param {FailureView} failure */
function wrongChoice({ step, moves, choices: [choice], wanted }) {
  const cure = say(`steps.${step}.failed`, { cells: wanted.map(cellNumber).join(", ") });
  const board = smallGame("failure-board", moves, { wanted: step === "legal" ? [] : wanted, wrong: choice.xy ?? 0 });
  return { choice, content: [board, explanation(`${choiceWords(choice)} ${cure}`)] };
}

/**
 * @param {import("../state.js").State} state
 * @param {FailureView} failure
 */
function lostGame({ page: { team } }, { moves, choices }) {
  const made = moves.length - team.lostGame.movesBack;
  const choice = choices.find((choice) => choice.moves.length === made - 1) ?? null;
  const other = made === 0 ? "" : say("steps.other_plays", { cell: cellNumber(moves[made - 1]) });
  const content = [
    smallGame("failure-board", moves.slice(0, made)),
    stepper("failure", made, moves.length, (step) => (team.lostGame.movesBack = moves.length - step)),
    explanation(made === moves.length ? say("steps.never_loses.failed") : choice ? choiceWords(choice) : other),
  ];
  return { choice, content };
}

/** @type {Panel} */
export function stepsPanel(state, { report }) {
  const failure = report?.failure;
  const chance = report?.uses_chance && h("small#uses-chance", {}, say("steps.chance"));
  if (!failure) return { choice: null, content: [h("p#verdict", {}, report && say(report.mistake ? "steps.mistake" : "steps.all")), chance] };
  const { choice, content } = failure.step === "never_loses" ? lostGame(state, failure) : wrongChoice(failure);
  const side = say("steps.side", { symbol: SYMBOLS[toMove("cross", failure.player_began ? 0 : 1)] });
  return { choice, content: [h("p#verdict", {}, side), content, chance] };
}

// Another lost game is shown from its end.
on("team", ({ team }) => {
  const moves = String(team?.report?.failure?.moves);
  if (moves !== state.page.team.lostGame.moves) state.page.team.lostGame = { moves, movesBack: 0 };
});
