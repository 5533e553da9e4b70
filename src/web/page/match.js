/** The match: the cells, whose turn it is, the score, and the teacher's controls. */

import { all, button, byId, field, fill, offer, rebuild, steerWithArrows, write } from "./dom.js";
import { send } from "./link.js";
import { problemNotice } from "./problem.js";
import { showSaid } from "./said.js";
import { showSheet } from "./sheet.js";
import { showWhy, valueWords } from "./why.js";
import { playerName, say } from "./words.js";

/** @typedef {import("./link.js").Match} Match */
/** @typedef {import("./link.js").Mark} Mark */

/** @type {Mark[]} */
const MARKS = ["cross", "square"];
const SYMBOLS = { cross: "✕", square: "□" };
const PLAYERS = ["human", "random", "negamax:1", "negamax:2", "negamax"];
const CELLS = [11, 21, 31, 12, 22, 32, 13, 23, 33];

const cells = CELLS.map((xy) => {
  const cell = button("", () => cell.ariaDisabled === "false" && send("play", { xy }));
  return fill(cell, { "data-xy": xy, tabindex: xy === 22 ? 0 : -1 });
});

/**
 * @param {Match} match
 * @param {(mark: Mark) => string} team
 */
function headline(match, team) {
  const { result, turn, moves, drawn } = match;
  if (match.away.length) return say(`match.away.${match.away[0]}`);
  if (match.stop) return say("match.stopped");
  if (result === "draw" || result === "abandoned") return say(`match.${result}`);
  if (result) return say("match.wins", { team: team(result) });
  if (drawn < moves.length) return say("match.drawing", { xy: moves[drawn].xy });
  if (!turn) return say(match.awaits_game ? "match.ready" : "setup.loading");
  return say(match.refused ? "match.refused" : "match.turn", { team: team(turn), xy: match.refused ?? "" });
}

/** @param {Match} match */
function choiceWords({ choice, awaits_game, simulated }) {
  if (choice) return say(choice.is_row ? "match.row" : "match.column", { column: choice.column, row: choice.row });
  return awaits_game && !simulated ? say("match.fresh_sheet") : "";
}

/**
 * @param {Match} match
 * @param {boolean} mayAct
 */
function showCells({ moves, choice, awaits_move }, mayAct) {
  CELLS.forEach((xy, index) => {
    const [column, row, value] = [Math.floor(xy / 10), xy % 10, valueWords(xy)];
    const content = say(`cell.${moves.find((move) => move.xy === xy)?.mark ?? "free"}`);
    const label = `${say("cell", { column, row })}: ${content} ${value}`;
    write(fill(cells[index], { "aria-label": label.trim(), "aria-disabled": !(mayAct && awaits_move) }), value);
    cells[index].classList.toggle("valued", value !== "");
    cells[index].classList.toggle("chosen", choice?.column === column && (!choice.is_row || choice.row === row));
  });
}

/** @param {Match} match */
function showStop({ stop, stop_words, simulated }) {
  rebuild(byId("stop"), stop_words, () => (stop_words ? [problemNotice(stop_words)] : []));
  byId("mark-is-there").hidden = !stop?.unsure_of;
  byId("put-back").hidden = !(stop && simulated);
}

/**
 * @param {import("./link.js").State} state
 * @param {boolean} mayAct
 */
export function showMatch({ match, teams }, mayAct) {
  byId("match").hidden = !match;
  if (!match) return;
  const team = (/** @type {Mark} */ mark) => `${SYMBOLS[mark]}\u00a0${teams[mark] || say(`team.${mark}`)}`;
  write(byId("turn"), headline(match, team));
  write(byId("choice"), choiceWords(match));
  write(byId("team-draws").children[1], String(match.score.draws));
  for (const mark of MARKS) {
    const [name, score, player] = byId(`team-${mark}`).children;
    write(name, team(mark));
    write(score, String(match.score[mark]));
    write(player, playerName(match.players[mark]));
    byId(`team-${mark}`).classList.toggle("to-move", match.turn === mark && match.drawn === match.moves.length);
    offer(`seat-${mark}`, [...new Set([...PLAYERS, match.players[mark]])], playerName);
    for (const [id, value] of [[`seat-${mark}`, match.players[mark]], [`name-${mark}`, teams[mark]]]) {
      // Only a change, or a choice on its way to the robots would be undone.
      if (byId(id).dataset.shown !== value) field(id).value = byId(id).dataset.shown = value;
    }
  }
  fill(byId("pad"), { "aria-label": say("match.pad") });
  for (const key of all("[data-button]")) key.title = key.ariaLabel = say(`pad.${key.dataset.button}`);
  if (!match.awaits_game && document.activeElement === byId("begin")) cells.find((cell) => cell.tabIndex === 0)?.focus();
  byId("begin").hidden = !match.awaits_game;
  byId("estimated").hidden = match.simulated;
  showStop(match);
  showSheet(match.moves);
  showWhy(match);
  showCells(match, mayAct);
  showSaid(match.said);
}

byId("cells").append(...cells);
steerWithArrows(byId("cells"), () => 3);
for (const key of all("[data-button]")) key.onclick = () => send("press", { button: key.dataset.button });
for (const mark of MARKS) {
  byId(`name-${mark}`).onchange = () => send("team", { mark, name: field(`name-${mark}`).value });
  byId(`seat-${mark}`).onchange = () => send("seat", { mark, player: field(`seat-${mark}`).value });
}
