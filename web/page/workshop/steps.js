/** Shows the four grading steps, and the position or game in which the team's program fails its next step. */

import { byId, html, rebuild, write } from "../dom.js";
import { render } from "../link.js";
import { toMove } from "../rules.js";
import { SYMBOLS } from "../teams.js";
import { say } from "../words.js";
import { STEPS } from "./link.js";
import { cellNumber, choiceWords, smallGame } from "./small-game.js";

/** @typedef {import("../protocol.js").FailureView} Failure */

const showBoard = smallGame(byId("failure-board"));
/** `shown` identifies the failure on display by its moves, and `made` is how many of those moves are on the board. */
let shown = "";
let made = 0;

/**
 * @param {import("../protocol.js").GradeReport | null} report
 * @param {boolean} isCurrent
 */
export function showLadder(report, isCurrent) {
  const climbed = report?.steps ?? 0;
  byId("ladder").ariaBusy = String(!isCurrent);
  rebuild(byId("ladder"), climbed, () =>
    STEPS.map((step, number) => {
      const state = number < climbed ? "climbed" : number === climbed ? "next" : "later";
      return html("li", { class: state }, html("b", {}, number < climbed ? "✓" : String(number + 1)), say(`steps.${step}`));
    }),
  );
}

/** @param {Failure} failure */
function showWrongChoice({ step, moves, choices: [choice], wanted }) {
  const isAboutOneCell = step !== "legal";
  showBoard(moves, { wanted: isAboutOneCell ? wanted : [], wrong: choice.xy ?? 0 });
  const cure = say(`steps.${step}.failed`, { cells: wanted.map(cellNumber).join(", ") });
  write(byId("failure-words"), `${choiceWords(choice)} ${cure}`);
  return choice;
}

/** @param {Failure} failure */
function showLostGame({ moves, choices }) {
  showBoard(moves.slice(0, made));
  const choice = choices.find((choice) => choice.moves.length === made - 1) ?? null;
  const isOver = made === moves.length;
  const other = made === 0 ? "" : say("steps.other_plays", { cell: cellNumber(moves[made - 1]) });
  write(byId("failure-words"), isOver ? say("steps.never_loses.failed") : choice ? choiceWords(choice) : other);
  byId("failure-back").ariaDisabled = String(made === 0);
  byId("failure-next").ariaDisabled = String(isOver);
  return choice;
}

/**
 * @param {import("../protocol.js").GradeReport | null} report
 * @returns {import("../protocol.js").ExplainedMove | null} the program's move that is on display, if any
 */
export function showFailure(report) {
  const failure = report?.failure;
  byId("failure").hidden = !failure;
  byId("uses-chance").hidden = !report?.uses_chance;
  if (!failure) {
    write(byId("verdict"), report ? say(report.mistake ? "steps.mistake" : "steps.all") : "");
    return null;
  }
  if (shown !== String(failure.moves)) {
    shown = String(failure.moves);
    made = failure.moves.length;
  }
  write(byId("verdict"), say("steps.side", { symbol: SYMBOLS[toMove("cross", failure.player_began ? 0 : 1)] }));
  const isAGame = failure.step === "never_loses";
  byId("failure-stepper").hidden = !isAGame;
  return isAGame ? showLostGame(failure) : showWrongChoice(failure);
}

for (const [id, way] of Object.entries({ "failure-back": -1, "failure-next": 1 })) {
  byId(id).onclick = () => {
    if (byId(id).ariaDisabled === "false") made += way;
    render();
  };
}
