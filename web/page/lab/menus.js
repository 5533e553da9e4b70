/** The lab's menus for choosing a game and its players. They show the current game until the user selects another. */

import { byId, field, offer, write } from "../dom.js";
import { render, send } from "../link.js";
import { say } from "../words.js";
import { kindOf, seatName, sideName, titleOf } from "./names.js";

/** @typedef {import("../protocol.js").LabState} Lab */

const SEATS = ["lab-first", "lab-second", "lab-third", "lab-fourth"];
const LEVELS = [1, 2, 3, 4, 5, 6].map((level) => `level:${level}`);
const USUAL_OPPONENT = "level:4";
const TWO_SIDED = ["negamax:1s", "alphabeta", "minimax"];
/** @type {Record<string, string[]>} The searchers that these games offer in place of those in `TWO_SIDED`. */
const SEARCHERS = { pig: ["expectimax"], "dots-and-boxes": ["expectimax"], "phantom-tictactoe": [], goofspiel: [] };
/** @type {Record<string, string[]>} */
const OPTIONS = { pig: ["3", "4"], "dots-and-boxes": ["3x3", "4x4", "5x5"], goofspiel: ["5"] };

/** @type {Lab | null} */
let current = null;
let followed = "";
let game = "";
const players = ["human", USUAL_OPPONENT, USUAL_OPPONENT, USUAL_OPPONENT];

function seatCount() {
  if (current?.game === game) return current.players.length;
  return kindOf(game) === "pig" ? Number(game.split(":")[1] ?? 2) : 2;
}

function isGoingOn() {
  return current?.game === game && current.to_move !== null;
}

function offeredPlayers() {
  // The static site offers no remote player, because an external program needs the host's WebSocket to connect.
  const remote = document.body.classList.contains("site") ? [] : ["remote"];
  return ["human", ...LEVELS, ...(SEARCHERS[kindOf(game)] ?? TWO_SIDED), "mcts", "random", ...remote];
}

/** @param {import("../protocol.js").state} state */
export function showMenus({ lab, games }) {
  current = lab;
  const key = JSON.stringify([lab?.round, lab?.game, lab?.players]);
  if (lab && key !== followed) {
    game = lab.game;
    players.splice(0, lab.players.length, ...lab.players);
  }
  followed = key;
  game ||= games[0];
  const withOptions = games.flatMap((kind) => [kind, ...(OPTIONS[kind] ?? []).map((options) => `${kind}:${options}`)]);
  offer("lab-game", [...new Set([...withOptions, game])], titleOf);
  field("lab-game").value = game;
  for (const [seat, id] of SEATS.entries()) {
    const label = /** @type {HTMLElement} */ (byId(id).parentElement);
    label.hidden = seat >= seatCount();
    if (label.hidden) continue;
    const seated = lab?.game === game ? [lab.players[seat]] : [];
    const offered = [...new Set([...offeredPlayers(), ...seated])];
    if (!offered.includes(players[seat])) players[seat] = USUAL_OPPONENT;
    write(label.children[0], sideName(kindOf(game), seat));
    offer(id, offered, seatName);
    field(id).value = players[seat];
  }
  write(byId("lab-start"), say(isGoingOn() ? "lab.start_again" : "lab.start"));
  return game;
}

byId("lab-game").onchange = () => {
  game = field("lab-game").value;
  if (current?.game === game) followed = "";
  render();
};
for (const [seat, id] of SEATS.entries()) {
  byId(id).onchange = () => {
    players[seat] = field(id).value;
    if (isGoingOn()) send("lab_seat", { seat, player: players[seat] });
  };
}
byId("lab-form").onsubmit = (event) => {
  event.preventDefault();
  send("lab_start", { game, players: players.slice(0, seatCount()) });
  // Scroll back up to the board, because on a phone the menus are far below it.
  if (byId("lab").getBoundingClientRect().top < 0) byId("lab").scrollIntoView();
};
