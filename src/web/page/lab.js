/** The game lab: any game that the host has, drawn from its picture. */

import { button, byId, field, fill, html, offer, rebuild, steerWithArrows, write } from "./dom.js";
import { send } from "./link.js";
import { count, gameName, playerName, say } from "./words.js";

/** @typedef {import("./link.js").Lab} Lab */

const LEVELS = [1, 2, 3, 4, 5, 6].map((level) => `level:${level}`);
const PLAYERS = ["human", "negamax:1s", ...LEVELS, "alphabeta", "minimax", "mcts", "random", "remote"];
const SYMBOLS = ["✕", "●"];
/** @type {Record<string, [string, string]>} Each character's symbol and class. */
const PIECES = { X: [SYMBOLS[0], "cross"], O: [SYMBOLS[1], "square"], ".": ["", ""], $: ["◉", "square"] };
/** With more legal moves than this, dots on them would only be clutter. */
const MOST_HINTS = 30;
const board = byId("lab-board");
/** @type {{turns: number, picture: string[]}} */
let earlier = { turns: -1, picture: [] };
let latest = earlier;

/** @param {Lab} lab */
function build({ cells, columns, has_row_numbers }) {
  board.style.setProperty("--columns", String(cells[0].length));
  board.classList.toggle("labelled", columns !== "");
  const heads = columns ? ["", ...columns].map((name) => html("span", {}, name)) : [];
  const rows = cells.flatMap((moves, row) => [
    ...(columns ? [html("span", {}, has_row_numbers ? String(row + 1) : "")] : []),
    ...moves.map((move, column) => {
      const cell = button("", () => cell.ariaDisabled === "false" && send("lab_play", { move }));
      return fill(cell, { "data-move": move ?? "", tabindex: move && row + column === 0 ? 0 : -1 });
    }),
  ]);
  return [...heads, ...rows];
}

/**
 * @param {Lab} lab
 * @param {string[]} playable
 */
function showBoard(lab, playable) {
  rebuild(board, lab.game, () => build(lab));
  if (lab.turns.length !== latest.turns) [earlier, latest] = [latest, { turns: lab.turns.length, picture: lab.picture }];
  const before = earlier.turns === lab.turns.length - 1 ? [...earlier.picture.join("")] : [];
  const [cells, moves] = [board.querySelectorAll("button"), lab.cells.flat()];
  [...lab.picture.join("")].forEach((piece, index) => {
    const [symbol, side] = PIECES[piece] ?? [piece, ""];
    const isPlayable = playable.includes(moves[index] ?? "");
    const label = `${moves[index] ?? ""} ${symbol || say("cell.free")}`;
    write(fill(cells[index], { class: side, "aria-disabled": !isPlayable, "aria-label": label }), symbol);
    cells[index].classList.toggle("hint", isPlayable && !symbol && playable.length <= MOST_HINTS);
    cells[index].classList.toggle("changed", (before[index] ?? piece) !== piece);
  });
}

/** @param {string} player */
function seatName(player) {
  return player.startsWith("level:") ? say("lab.level", { level: player.slice("level:".length) }) : playerName(player);
}

/** @param {Lab} lab */
function headline({ players, to_move, winner }) {
  const team = (/** @type {number} */ seat) => `${SYMBOLS[seat]}\u00a0${seatName(players[seat])}`;
  if (to_move !== null) return say("match.turn", { team: team(to_move) });
  return winner === null ? say("match.draw") : say("match.wins", { team: team(winner) });
}

/** @param {Lab} lab */
function lastMove({ turns }) {
  const last = turns.at(-1);
  if (!last) return "";
  return say(last.nodes ? "lab.searched" : "lab.played", { side: SYMBOLS[last.seat], move: last.move, nodes: count(last.nodes) });
}

/** @param {Lab} lab */
function discs({ game, picture }) {
  const held = (/** @type {string} */ piece) => picture.join("").split(piece).length - 1;
  return game === "othello" ? ` (${SYMBOLS[0]} ${held("X")}, ${SYMBOLS[1]} ${held("O")})` : "";
}

/**
 * @param {import("./link.js").State} state
 * @param {boolean} mayAct
 */
export function showLab({ lab, games }, mayAct) {
  offer("lab-game", games, gameName);
  // An outside program needs the WebSocket.
  const players = PLAYERS.filter((player) => player !== "remote" || !document.body.classList.contains("site"));
  offer("lab-first", players, seatName);
  offer("lab-second", [PLAYERS[1], ...players.filter((player) => player !== PLAYERS[1])], seatName);
  board.hidden = !lab;
  write(byId("lab-turn"), lab ? headline(lab) : say(mayAct ? "lab.choose" : "setup.waiting"));
  write(byId("lab-last"), lab ? `${gameName(lab.game)}${discs(lab)}. ${lastMove(lab)}` : "");
  const playable = lab && mayAct && lab.to_move !== null && lab.players[lab.to_move] === "human" ? lab.legal : [];
  const others = playable.filter((move) => !lab?.cells.flat().includes(move));
  const label = (/** @type {string} */ move) => (move === "pass" ? say("lab.pass") : lab?.game === "last-coin" ? say("lab.take", { move }) : move);
  rebuild(byId("lab-moves"), others, () => others.map((move) => button(label(move), () => send("lab_play", { move }))));
  if (lab) showBoard(lab, playable);
}

steerWithArrows(board, () => Number(board.style.getPropertyValue("--columns")));
byId("lab-form").onsubmit = (event) => {
  event.preventDefault();
  send("lab_start", { game: field("lab-game").value, players: [field("lab-first").value, field("lab-second").value] });
};
