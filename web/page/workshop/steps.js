/** Shows the four grading steps, and the position or game in which the team's program fails its next step. */

import { on } from "../link.js";
import { h } from "../patch.js";
import { toMove } from "../rules.js";
import { state } from "../state.js";
import { SYMBOLS } from "../teams.js";
import { stepper, withCode } from "../widgets.js";
import { say, translated } from "../words.js";
import { celebrate } from "./celebration.js";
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

/** @param {GradeReport} report */
function gradeWords({ mistake, failure }) {
  if (mistake) return say("code.mistake", { line: mistake.line, message: translated(mistake.message) });
  if (!failure) return say("steps.all");
  const cure = say(`steps.${failure.step}.failed`, { cells: failure.wanted.map(cellNumber).join(", ") });
  return failure.step === "never_loses" ? cure : `${choiceWords(failure.choices[0])} ${cure}`;
}

/**
 * The sentence that says why the player fails its next step, or that it has passed all four.
 * @param {GradeReport | null} report
 */
export function gradeSentence(report) {
  return h("p#failure-words", { "aria-live": "polite", class: [report?.steps === STEPS.length && "passed"] }, report && withCode(gradeWords(report)));
}

/** @param {FailureView} failure */
function wrongChoice({ step, moves, choices: [choice], wanted }) {
  return { choice, content: smallGame("failure-board", moves, { wanted: step === "legal" ? [] : wanted, wrong: choice.xy ?? 0 }) };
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
    h("p#move-words.words", { "aria-live": "polite" }, choice ? choiceWords(choice) : other),
  ];
  return { choice, content };
}

/** @type {Panel} */
export function stepsPanel(state, { report }) {
  const failure = report?.failure;
  const chance = report?.uses_chance && h("small#uses-chance", {}, say("steps.chance"));
  if (!failure) return { choice: null, content: [h("p#verdict", {}, report && say(report.mistake ? "steps.mistake" : "steps.next")), chance] };
  const { choice, content } = failure.step === "never_loses" ? lostGame(state, failure) : wrongChoice(failure);
  const side = say("steps.side", { symbol: SYMBOLS[toMove("cross", failure.player_began ? 0 : 1)] });
  return { choice, content: [h("p#verdict", {}, side), content, chance] };
}

// Another lost game is shown from its end.
on("team", ({ team }) => {
  const moves = String(team?.report?.failure?.moves);
  if (moves !== state.page.team.lostGame.moves) state.page.team.lostGame = { moves, movesBack: 0 };
});
on("team", ({ team }) => {
  const own = state.page.team;
  const steps = team?.report?.steps;
  if (steps === undefined || !own.work) return;
  if (steps > (own.bestSteps ?? steps)) celebrate(say("steps.reached", { number: steps, step: say(`steps.${STEPS[steps - 1]}`) }));
  own.bestSteps = Math.max(own.bestSteps ?? 0, steps);
});
