/** The teacher's tournament panel: the show, the podium, replays of the games, and seating two players at the robots. */

import { go } from "../address.js";
import { boardPicture } from "../board.js";
import { on, requestFromWorkshop, send, sendToWorkshop } from "../link.js";
import { h } from "../patch.js";
import { beforeEachRender } from "../render.js";
import { MARKS, movesOf } from "../rules.js";
import { state } from "../state.js";
import { SYMBOLS } from "../teams.js";
import { afterAsking, button, form, selectField, stepper } from "../widgets.js";
import { playerName, say, translated } from "../words.js";
import { confetti } from "./celebration.js";
import { smallGame } from "./small-game.js";
import { championOf, podium, standingsTable, verdictWords } from "./standings.js";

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
  const tabs = games.map((_, game) => button("", say("replay.game", { game: game + 1 }), () => Object.assign(replay, { game, made: null }), { "aria-pressed": game === replay.game }));
  /** @param {ReplayedGame} game */
  const opened = (game) => {
    const [cross, square] = game.teams.map((team) => standingOf(team)?.mark ?? null);
    const made = replay.made ?? game.moves.length;
    return [
      h("p.row.players", {}, MARKS.map((mark, seat) => h(`b#replay-${mark}.${mark}`, {}, `${SYMBOLS[mark]} ${name(game.teams[seat])}`))),
      h("div.stack", { key: `${replay.requested} ${replay.game}`, class: [replay.made === null && "plays-itself"] },
        smallGame("replay-board", game.moves.slice(0, made), { marks: { cross, square } })),
      stepper("replay", made, game.moves.length, (step) => (replay.made = step)),
      h("p#replay-words", { "aria-live": "polite" }, made === game.moves.length ? ending(game, name) : say("replay.move", { made, moves: game.moves.length })),
    ];
  };
  return h("div#replay.card.stack", {}, h("div.seats", {}, lists), h("div#replay-games.row", {}, tabs), games[replay.game] && opened(games[replay.game]));
}

/**
 * The games that play by themselves while the tournament runs.
 * @param {ContestView} tournament
 */
function featuredGames({ featured, standings, played }) {
  return h("div#featured", {}, featured.map((game) => {
    const [cross, square] = game.teams.map((id) => standings.find(({ team }) => team === id));
    const picture = { moves: movesOf("cross", game.moves), marks: { cross: cross?.mark ?? null, square: square?.mark ?? null } };
    return h("div.card.plays-itself", { key: `${played} ${game.teams}` },
      h("b.cross.shortened", {}, `${SYMBOLS.cross} ${cross?.name ?? ""}`), boardPicture(picture), h("b.square.shortened", {}, `${SYMBOLS.square} ${square?.name ?? ""}`));
  }));
}

/** @param {ContestView} tournament a tournament that has a verdict */
function result(tournament) {
  const hasChampion = championOf(tournament) !== undefined;
  return h("div#champion.card.stack", { key: `${tournament.number} ${hasChampion}` },
    hasChampion && [podium(tournament), confetti()],
    h("p#why-champion.lead", { "aria-live": "polite" }, verdictWords(tournament)),
    !hasChampion && h("div.row", {}, button("#draw-lots.primary", say("class.draw_lots"), () => sendToWorkshop("draw_lots"), { icon: "die" })));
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
 * @param {TeamStanding[]} finalists the champion and the runner-up, or nobody while there is no champion
 * @param {MatchView | null} match
 */
function seating({ page: { fields } }, teams, finalists, match) {
  const seatable = seatableTeams(teams);
  const offered = [...OTHERS, ...seatable.keys()];
  const final = MARKS.map((_, place) => `team:${finalists[place]?.team}`);
  const [cross, square] = MARKS.map((mark, place) => [fields[`table-${mark}`], final[place]].find((player) => player && offered.includes(player)) ?? OTHERS[0]);
  const label = say(String([cross, square]) === String(final) ? "class.play_final" : "class.seat");
  const lists = MARKS.map((mark) => selectField(`table-${mark}`, say(`class.plays.${mark}`), {
    options: offered,
    value: { cross, square }[mark],
    nameOf: (player) => seatable.get(player) ?? playerName(player),
    choose: (player) => (fields[`table-${mark}`] = player),
  }));
  const seat = () => void (send("seat_both", { cross, square }) && go("robots", ""));
  const hasSomethingToLose = match !== null && (match.moves.length > 0 || Object.values(match.score).some(Boolean));
  return form("#table-form.card.stack", hasSomethingToLose ? afterAsking(say("confirm.seat"), label, seat) : seat,
    h("div.seats", {}, lists), h("div.row", {}, h("button#seat-teams", {}, label)));
}

/**
 * @param {State} state
 * @param {ContestView | null} tournament
 * @param {import("../protocol.js").TeachersView} teacher
 * @param {MatchView | null} match
 */
export function tournamentPanel(state, tournament, { teams, tournaments }, match) {
  const standings = finalStandings(tournament);
  const isRunning = tournament !== null && tournament.played < tournament.games;
  const earlier = tournament && !isRunning && tournaments.length > 1 && selectField("shown-tournament", say("class.shown_tournament"), {
    options: tournaments.map(String),
    value: String(tournament.number),
    nameOf: (number) => say("class.tournament_number", { number }),
    choose: (number) => sendToWorkshop("show_tournament", { number: Number(number) }),
  });
  const run = button("#run-tournament", say("class.run"), () => sendToWorkshop("tournament"), { icon: "play", class: [!tournament && "primary"] });
  const finalists = championOf(tournament) ? standings.slice(0, 2) : [];
  return h("div#tournament-panel.halves", {},
    h("div.stack", {},
      !tournament && h("div.row", {}, run),
      tournament?.verdict && result(tournament),
      isRunning ? featuredGames(tournament) : seating(state, teams, finalists, match),
      standings.length > 0 && replays(state, standings)),
    tournament && h("div.stack", {}, h("div#standings.card", {}, standingsTable(tournament)), !isRunning && h("div.row.bottom", {}, run, earlier)),
  );
}

beforeEachRender((state) => {
  const { host, page: { class: { replay } } } = state;
  const standings = host.class?.teacher && !host.isOffline ? finalStandings(host.class.tournament) : [];
  const teams = standings.length ? replayedTeams(state, standings) : [];
  const wanted = JSON.stringify([host.class?.id, host.class?.tournament?.number, teams]);
  if (wanted === replay.requested) return;
  Object.assign(replay, { requested: wanted, game: 0, made: null });
  host.tournamentGames = [];
  if (teams.length) requestFromWorkshop("games", { teams });
});
on("games", ({ games }) => (state.host.tournamentGames = games));
// What was chosen for one tournament must not decide who is replayed or seated after another.
on("class", (/** @type {import("../protocol.js").ClassView} */ { id, tournament }) => {
  const { class: own, fields } = state.page;
  const shown = String([id, tournament?.number, tournament?.verdict]);
  if (shown !== own.shownTournament) for (const field of ["replay-first", "replay-second", "table-cross", "table-square"]) delete fields[field];
  own.shownTournament = shown;
});
