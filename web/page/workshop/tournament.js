/** The teacher's tournament panel: the standings, replays of the games, and seating two players at the robots. */

import { button, byId, field, fill, offer, rebuild, write } from "../dom.js";
import { on, render, send } from "../link.js";
import { SYMBOLS } from "../teams.js";
import { playerName, say, translated } from "../words.js";
import { ask } from "./link.js";
import { smallGame } from "./small-game.js";
import { standingsTable } from "./standings.js";

/** @typedef {import("../protocol.js").ReplayedGame} Replayed */
/** @typedef {import("../protocol.js").Text | null} Reason */
/** @typedef {import("../protocol.js").ContestView} Tournament */

const OTHERS = ["human", "negamax:1", "negamax:2", "negamax"];
const showBoard = smallGame(byId("replay-board"));
/** @type {Replayed[]} */
let games = [];
let opened = 0;
let made = 0;
/** The team ids of the final standings from which the menus were last preset. The menus are reset when this changes. */
let known = "";
let hasSomethingToLose = false;

function askForGames() {
  games = [];
  ask("games", { teams: [Number(field("replay-first").value), Number(field("replay-second").value)] });
}

/** @param {number} number */
function openGame(number) {
  opened = number;
  made = 0;
  render();
}

/**
 * @param {Replayed} game
 * @param {(team: number) => string} name
 */
function ending({ teams, winner, forfeit, second_forfeit }, name) {
  if (forfeit && second_forfeit) {
    const reasons = [forfeit, second_forfeit].map((reason, seat) => say("replay.forfeit", { team: name(teams[seat]), reason: translated(reason) }));
    return [...reasons, say("replay.void")].join(" ");
  }
  if (winner === null) return say("match.draw");
  const loser = name(teams.find((team) => team !== winner) ?? winner);
  const reason = forfeit ? `${say("replay.forfeit", { team: loser, reason: translated(forfeit) })} ` : "";
  return reason + say("match.wins", { team: name(winner) });
}

/** @param {Tournament} tournament */
function showReplay({ standings }) {
  const standingOf = (/** @type {number} */ id) => standings.find(({ team }) => team === id);
  const name = (/** @type {number} */ id) => standingOf(id)?.name ?? "";
  for (const id of ["replay-first", "replay-second"]) {
    offer(id, standings.map(({ team }) => String(team)), (team) => name(Number(team)));
  }
  rebuild(byId("replay-games"), [games, opened], () =>
    games.map((_, number) => fill(button(say("replay.game", { game: number + 1 }), () => openGame(number)), { "aria-pressed": number === opened })),
  );
  const game = games[opened];
  byId("replay-game").hidden = !game;
  if (!game) return;
  const [cross, square] = game.teams;
  showBoard(game.moves.slice(0, made), { marks: { cross: standingOf(cross)?.mark ?? null, square: standingOf(square)?.mark ?? null } });
  write(byId("replay-cross"), `${SYMBOLS.cross} ${name(cross)}`);
  write(byId("replay-square"), `${SYMBOLS.square} ${name(square)}`);
  write(byId("replay-words"), made === game.moves.length ? ending(game, name) : say("replay.move", { made, moves: game.moves.length }));
  byId("replay-back").ariaDisabled = String(made === 0);
  byId("replay-next").ariaDisabled = String(made === game.moves.length);
}

/**
 * Returns the teams that have handed in, as a map from the player name for the `seat` action to the team's name.
 * @param {import("../protocol.js").TeamSummary[]} teams
 */
export function seatableTeams(teams) {
  return new Map(teams.filter((team) => team.has_handed_in).map(({ id, name }) => [`team:${id}`, name]));
}

/**
 * @param {Tournament | null} tournament
 * @param {import("../protocol.js").TeamSummary[]} teams
 * @param {import("../protocol.js").MatchView | null} match
 */
export function showTournament(tournament, teams, match) {
  const seatable = seatableTeams(teams);
  const name = (/** @type {string} */ player) => seatable.get(player) ?? playerName(player);
  offer("table-cross", [...seatable.keys(), ...OTHERS], name);
  offer("table-square", [...OTHERS, ...seatable.keys()], name);
  hasSomethingToLose = match !== null && (match.moves.length > 0 || Object.values(match.score).some(Boolean));

  const isOver = tournament !== null && tournament.played === tournament.games;
  rebuild(byId("standings"), tournament, () => (tournament ? [standingsTable(tournament)] : []));
  byId("repeats").hidden = !(isOver && tournament.mostly_repeats);
  byId("replay").hidden = !isOver || tournament.standings.length < 2;
  if (!isOver) known = "";
  if (!tournament || byId("replay").hidden) return;
  showReplay(tournament);
  const [first, second] = tournament.standings;
  if (known !== String(tournament.standings.map(({ team }) => team))) {
    known = String(tournament.standings.map(({ team }) => team));
    field("replay-first").value = String(first.team);
    field("replay-second").value = String(second.team);
    field("table-cross").value = `team:${first.team}`;
    askForGames();
  }
}

on("games", (/** @type {{games: Replayed[]}} */ answer) => {
  games = answer.games;
  openGame(0);
});
byId("run-tournament").onclick = () => ask("tournament");
byId("replay-first").onchange = askForGames;
byId("replay-second").onchange = askForGames;
for (const [id, way] of Object.entries({ "replay-back": -1, "replay-next": 1 })) {
  byId(id).onclick = () => {
    if (byId(id).ariaDisabled === "false") made += way;
    render();
  };
}
byId("table-form").onsubmit = (event) => {
  event.preventDefault();
  if (hasSomethingToLose && !confirm(say("confirm.seat"))) return;
  send("seat_both", { cross: field("table-cross").value, square: field("table-square").value });
  /** @type {HTMLElement} */ (document.querySelector('[data-tab="robots"]')).click();
};
