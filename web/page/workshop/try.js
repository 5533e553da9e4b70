/** The panel in which a team plays against its own program on a plain board, without robots. */

import { byId, write } from "../dom.js";
import { on, render } from "../link.js";
import { CELLS, movesOf, toMove, winningLines } from "../rules.js";
import { say } from "../words.js";
import { ask } from "./link.js";
import { choiceWords, smallGame } from "./small-game.js";
import { flush } from "./work.js";

/** @type {number[]} */
let moves = [];
let playerBegins = false;
/** @type {import("../protocol.js").ExplainedMove | null} */
let choice = null;

const showBoard = smallGame(byId("try-board"), (xy) => {
  moves = [...moves, xy];
  askIfDue();
});

const isWon = () => winningLines(movesOf("cross", moves)).length > 0;
const isOver = () => isWon() || moves.length === CELLS.length;
const isPlayersTurn = () => moves.length % 2 === (playerBegins ? 0 : 1);

function askIfDue() {
  flush();
  if (!isOver() && isPlayersTurn()) ask("ask", { moves });
  render();
}

/** @param {boolean} begins whether the team's program moves first */
function begin(begins) {
  playerBegins = begins;
  moves = [];
  choice = null;
  askIfDue();
}

/**
 * @param {"won" | "lost" | "draw" | null} result the result for the team's program, or null if the game is not over
 * @param {import("../protocol.js").ExplainedMove | null} last
 * @param {boolean} awaitsPerson
 */
export function gameWords(result, last, awaitsPerson) {
  const sentences = [last && choiceWords(last), result ? say(`try.${result}`) : awaitsPerson && say("try.your_turn")];
  return sentences.filter(Boolean).join(" ");
}

/** @param {import("../protocol.js").Work} work */
export function showTry({ mark }) {
  const marks = { cross: null, square: null, [toMove("cross", playerBegins ? 0 : 1)]: mark };
  const awaitsPerson = !isOver() && !isPlayersTurn();
  showBoard(moves, { marks, isPlayable: awaitsPerson });
  const winner = isPlayersTurn() ? "lost" : "won";
  write(byId("try-words"), gameWords(isWon() ? winner : isOver() ? "draw" : null, choice, awaitsPerson));
  byId("try-again").hidden = !choice?.failure;
  return choice;
}

on("choice", (/** @type {import("../protocol.js").ExplainedMove} */ answer) => {
  if (String(answer.moves) !== String(moves) || !isPlayersTurn()) return;
  choice = answer;
  if (answer.xy) moves = [...moves, answer.xy];
  render();
});
on("work", ({ is_on_entering }) => is_on_entering && begin(false));
byId("try-i-begin").onclick = () => begin(false);
byId("try-it-begins").onclick = () => begin(true);
byId("try-again").onclick = askIfDue;
