/** The teacher's tournament panel: the standings, replays of the games, and seating two players at the robots. */

import { go } from "../address.js";
import { on, requestFromWorkshop, send, sendToWorkshop } from "../link.js";
import { h } from "../patch.js";
import { beforeEachRender } from "../render.js";
import { MARKS } from "../rules.js";
import { state } from "../state.js";
import { SYMBOLS } from "../teams.js";
import { afterAsking, button, form, selectField, stepper } from "../widgets.js";
import { playerName, say, translated } from "../words.js";
import { smallGame } from "./small-game.js";
import { standingsTable } from "./standings.js";

/** @import { ContestView, MatchView, ReplayedGame, TeamStanding, TeamSummary } from "../protocol.js" */
/** @import { State } from "../state.js" */

const OTHERS = ["human", "negamax:1", "negamax:2", "negamax"];
const REPLAYED = ["first", "second"];

/**
 * The final standings, or an empty list while there are none to replay.
 * @param {ContestView | null | undefined} tournament
 */
function finalStandings(tournament) {
  return tournament && tournament.played === tournament.games && tournament.standings.length > 1 ? tournament.standings : [];
}

/**
 * The ids of the two teams whose games are replayed: those that were chosen, or else the two best.
 * @param {State} state
 * @param {TeamStanding[]} standings
 */
function replayedTeams({ page: { fields } }, standings) {
  return REPLAYED.map((name, place) => (standings.find(({ team }) => String(team) === fields[`replay-${name}`]) ?? standings[place]).team);
}

/**
 * @param {ReplayedGame} game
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

/**
 * @param {State} state
 * @param {TeamStanding[]} standings
 */
function replays(state, standings) {
  const { host: { tournamentGames: games }, page: { fields, class: { replay } } } = state;
  const standingOf = (/** @type {number} */ id) => standings.find(({ team }) => team === id);
  const name = (/** @type {number} */ id) => standingOf(id)?.name ?? "";
  const lists = replayedTeams(state, standings).map((team, place) => {
    const id = `replay-${REPLAYED[place]}`;
    const options = standings.map((standing) => String(standing.team));
    return selectField(id, say(`replay.${REPLAYED[place]}`), { options, value: String(team), nameOf: (option) => name(Number(option)), choose: (option) => (fields[id] = option) });
  });
  const tabs = games.map((_, game) => button("", say("replay.game", { game: game + 1 }), () => Object.assign(replay, { game, made: 0 }), { "aria-pressed": game === replay.game }));
  /** @param {ReplayedGame} game */
  const opened = (game) => {
    const [cross, square] = game.teams.map((team) => standingOf(team)?.mark ?? null);
    const { made } = replay;
    return [
      h("p.row.players", {}, MARKS.map((mark, seat) => h(`b#replay-${mark}.${mark}`, {}, `${SYMBOLS[mark]} ${name(game.teams[seat])}`))),
      smallGame("replay-board", game.moves.slice(0, made), { marks: { cross, square } }),
      stepper("replay", made, game.moves.length, (step) => (replay.made = step)),
      h("p#replay-words", { "aria-live": "polite" }, made === game.moves.length ? ending(game, name) : say("replay.move", { made, moves: game.moves.length })),
    ];
  };
  return h("div#replay.card.stack", {}, h("div.seats", {}, lists), h("div#replay-games.row", {}, tabs), games[replay.game] && opened(games[replay.game]));
}

/**
 * Returns the teams that have handed in, as a map from the player name for the `seat` action to the team's name.
 * @param {TeamSummary[]} teams
 */
export function seatableTeams(teams) {
  return new Map(teams.filter((team) => team.has_handed_in).map(({ id, name }) => [`team:${id}`, name]));
}

/**
 * @param {State} state
 * @param {TeamSummary[]} teams
 * @param {TeamStanding | undefined} champion
 * @param {MatchView | null} match
 */
function seating({ page: { fields } }, teams, champion, match) {
  const seatable = seatableTeams(teams);
  const offered = { cross: [...seatable.keys(), ...OTHERS], square: [...OTHERS, ...seatable.keys()] };
  const [cross, square] = MARKS.map((mark) =>
    [fields[`table-${mark}`], mark === "cross" && `team:${champion?.team}`].find((player) => player && offered[mark].includes(player)) || offered[mark][0]);
  const lists = MARKS.map((mark) => selectField(`table-${mark}`, say(`class.plays.${mark}`), {
    options: offered[mark],
    value: { cross, square }[mark],
    nameOf: (player) => seatable.get(player) ?? playerName(player),
    choose: (player) => (fields[`table-${mark}`] = player),
  }));
  const seat = () => void (send("seat_both", { cross, square }) && go("robots", ""));
  const hasSomethingToLose = match !== null && (match.moves.length > 0 || Object.values(match.score).some(Boolean));
  return form("#table-form.card.stack", hasSomethingToLose ? afterAsking(say("confirm.seat"), say("class.seat"), seat) : seat,
    h("div.seats", {}, lists), h("div.row", {}, h("button", {}, say("class.seat"))));
}

/**
 * @param {State} state
 * @param {ContestView | null} tournament
 * @param {TeamSummary[]} teams
 * @param {MatchView | null} match
 */
export function tournamentPanel(state, tournament, teams, match) {
  const standings = finalStandings(tournament);
  const run = () => {
    for (const id of ["replay-first", "replay-second", "table-cross"]) delete state.page.fields[id];
    sendToWorkshop("tournament");
  };
  return h("div#tournament-panel.halves", {},
    h("div.stack", {},
      h("div.row", {}, button("#run-tournament.primary", say("class.run"), run, { icon: "play" })),
      tournament && h("div#standings.card", {}, standingsTable(tournament)),
      standings.length > 0 && tournament?.mostly_repeats && h("small#repeats", {}, say("standings.repeats"))),
    h("div.stack", {}, seating(state, teams, standings[0], match), standings.length > 0 && replays(state, standings)),
  );
}

beforeEachRender((state) => {
  const { host, page: { class: { replay } } } = state;
  const standings = host.class?.teacher && !host.isOffline ? finalStandings(host.class.tournament) : [];
  const teams = standings.length ? replayedTeams(state, standings) : [];
  const wanted = JSON.stringify([teams, standings]);
  if (wanted === replay.requested) return;
  Object.assign(replay, { requested: wanted, game: 0, made: 0 });
  host.tournamentGames = [];
  if (teams.length) requestFromWorkshop("games", { teams });
});
on("games", ({ games }) => (state.host.tournamentGames = games));
