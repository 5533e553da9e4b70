/** The panel in which a team plays against its own program on a plain board, without robots. */

import { on } from "../link.js";
import { h } from "../patch.js";
import { CELLS, movesOf, toMove, winningLines } from "../rules.js";
import { state } from "../state.js";
import { button } from "../widgets.js";
import { say } from "../words.js";
import { choiceWords, smallGame } from "./small-game.js";
import { sendAfterSaving } from "./work.js";

/** @import { ExplainedMove } from "../protocol.js" */

const { page } = state;
const isWon = () => winningLines(movesOf("cross", page.team.trial.moves)).length > 0;
const isOver = () => isWon() || page.team.trial.moves.length === CELLS.length;
const isPlayersTurn = () => page.team.trial.moves.length % 2 === (page.team.trial.playerBegins ? 0 : 1);

function askIfDue() {
  if (!isOver() && isPlayersTurn()) sendAfterSaving("ask", { moves: page.team.trial.moves });
}

/** @param {boolean} playerBegins whether the team's program moves first */
function begin(playerBegins) {
  Object.assign(page.team.trial, { playerBegins, moves: [], choice: null });
  askIfDue();
}

/**
 * The two buttons that begin a game against the team's program.
 * @param {string} name the prefix of the buttons' ids
 * @param {(playerBegins: boolean) => void} begin
 */
export function whoBegins(name, begin) {
  return h("div.row", {}, button(`#${name}-i-begin`, say("try.i_begin"), () => begin(false)), button(`#${name}-it-begins`, say("try.it_begins"), () => begin(true)));
}

/**
 * @param {"won" | "lost" | "draw" | null} result the result for the team's program, or null if the game is not over
 * @param {ExplainedMove | null} last
 * @param {boolean} awaitsPerson
 */
export function gameWords(result, last, awaitsPerson) {
  const sentences = [last && choiceWords(last), result ? say(`try.${result}`) : awaitsPerson && say("try.your_turn")];
  return sentences.filter(Boolean).join(" ");
}

/** @type {import("./team.js").Panel} */
export function tryPanel(_state, _team, { mark }) {
  const { moves, playerBegins, choice } = page.team.trial;
  const marks = { cross: null, square: null, [toMove("cross", playerBegins ? 0 : 1)]: mark };
  const refusal = isOver() ? say("refusal.no_game") : isPlayersTurn() ? say("refusal.computers_turn") : null;
  const play = (/** @type {number} */ xy) => {
    moves.push(xy);
    askIfDue();
  };
  const winner = isPlayersTurn() ? "lost" : "won";
  const content = [
    whoBegins("try", begin),
    smallGame("try-board", moves, { marks, refusal, play }),
    h("p#try-words.words", { "aria-live": "polite" }, gameWords(isWon() ? winner : isOver() ? "draw" : null, choice, refusal === null)),
    choice?.failure && button("#try-again", say("try.again"), askIfDue),
  ];
  return { choice, content };
}

on("choice", (/** @type {ExplainedMove} */ answer) => {
  if (String(answer.moves) !== String(page.team.trial.moves) || !isPlayersTurn()) return;
  page.team.trial.choice = answer;
  if (answer.xy) page.team.trial.moves.push(answer.xy);
});
// A question that was sent just before the connection was lost is never answered.
on("work", ({ is_on_entering }) => is_on_entering && askIfDue());
