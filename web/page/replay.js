/** The "Past matches" tab, which lists the stored matches and replays them move by move. */

import { decidingStrokes, grid, marksOf } from "./board.js";
import { button, byId, fill, html, rebuild, write } from "./dom.js";
import { showCalibrationFiles } from "./files.js";
import { labEntry, showLabStep } from "./lab/past.js";
import { on, render, send } from "./link.js";
import { matchSummary, resultWords, showScore } from "./teams.js";
import { say } from "./words.js";

/** @typedef {import("./protocol.js").GameView} Game */
/** @typedef {Extract<import("./protocol.js").MatchSummary, {began: string}> & {error?: string}} Summary */

const NO_SCORE = { cross: 0, square: 0, draws: 0 };
/** @type {Summary[]} */
let matches = [];
/** @type {string[]} */
let calibrations = [];
/** @type {{match: string, teams: import("./protocol.js").Teams} | undefined} */
let opened;
/** @type {Game[]} Every position of the match that is being replayed, in order. */
let steps = [];
let step = 0;
/** @type {import("./lab/past.js").LabSummary[]} */
let labGames = [];
/**
 * @type {import("./lab/past.js").LabReplay | undefined} The lab game being replayed, if one is open instead of a match.
 */
let labReplay;

function lastStep() {
  return (labReplay?.sights ?? steps).length - 1;
}

/** @param {boolean} mayCarryOn */
function entries(mayCarryOn) {
  const heading = labGames.length ? [html("h3", {}, say("tab.lab"))] : [];
  return [...matches.map((summary) => entry(summary, mayCarryOn)), ...heading, ...labGames.map((summary) => labEntry(summary, labReplay))];
}

/**
 * @param {Summary} summary
 * @param {boolean} mayCarryOn
 */
function entry(summary, mayCarryOn) {
  const { match, error, unfinished, can_carry_on } = summary;
  const opener = fill(button(error ?? "", () => send("replay", { match })), { "aria-current": match === opened?.match });
  if (!error) opener.append(matchSummary(summary, unfinished ? [say("past.unfinished")] : []));
  const carryOn = mayCarryOn && can_carry_on ? [button(say("carry_on"), () => send("carry_on", { match }))] : [];
  return html("div", { class: "entry" }, opener, ...carryOn);
}

/**
 * Returns every position of a game, from the empty board to the last move. A game's score includes its own result, so
 * that result is subtracted in all positions but the last.
 * @param {Game} game
 * @returns {Game[]}
 */
function positions(game) {
  const score = { ...game.score };
  if (game.result && game.result !== "abandoned") {
    const counted = game.result === "draw" ? "draws" : game.result;
    score[counted] = Math.max(0, score[counted] - 1);
  }
  return [...game.moves.map((_, made) => ({ ...game, moves: game.moves.slice(0, made), result: null, score })), game];
}

function caption() {
  if (!opened || !steps.length) return say(matches.length || labGames.length ? "past.choose" : "past.none");
  const { game, moves, result } = steps[step];
  const place = say("past.step", { game, moves: moves.length });
  if (result) return `${place} ${resultWords(result, opened.teams)}`;
  return step === steps.length - 1 ? `${place} ${say("past.breaks_off")}` : place;
}

/** @param {boolean} mayCarryOn */
export function showPast(mayCarryOn) {
  const shown = steps[step];
  const moves = shown?.moves ?? [];
  rebuild(byId("past-list"), [matches, labGames, opened, labReplay?.number, mayCarryOn], () => entries(mayCarryOn));
  write(byId("past-step"), labReplay ? showLabStep(byId("past-board"), labReplay, step) : caption());
  byId("past-board").hidden = !labReplay;
  for (const id of ["past-paper", "past-score"]) byId(id).toggleAttribute("hidden", Boolean(labReplay));
  showCalibrationFiles(calibrations);
  byId("past-save").ariaDisabled = String(!opened);
  byId("past-back").ariaDisabled = String(step === 0);
  byId("past-next").ariaDisabled = String(step >= lastStep());
  showScore(byId("past-score"), shown ?? { score: NO_SCORE, players: { cross: "", square: "" } }, opened?.teams ?? { cross: "", square: "" });
  const label = moves.map(({ mark, xy }) => `${say(`cell.${mark}`)} ${xy}`).join(", ") || say("why.empty");
  fill(byId("past-paper"), { viewBox: "-120 -120 230 230", "aria-label": label });
  rebuild(byId("past-paper"), shown, () => [grid(), ...marksOf(moves, shown?.marks), ...(shown ? decidingStrokes(shown) : [])]);
}

function showTheStart() {
  step = 0;
  render();
  byId("past-next").focus();
}

on("matches", (/** @type {{matches: Summary[], calibrations: string[], lab_games: typeof labGames}} */ answer) => {
  labGames = answer.lab_games;
  calibrations = answer.calibrations;
  matches = answer.matches.filter((summary) => summary.error || summary.has_moves);
  render();
});
on("replay", (/** @type {{match: string, teams: import("./protocol.js").Teams, games: Game[]}} */ { match, teams, games }) => {
  opened = { match, teams };
  steps = games.flatMap(positions);
  labReplay = undefined;
  showTheStart();
});
on("lab_replay", (/** @type {import("./lab/past.js").LabReplay} */ replay) => {
  opened = undefined;
  steps = [];
  labReplay = replay;
  showTheStart();
});
byId("past-save").onclick = () => opened && send("save_match", { match: opened.match });
for (const [id, way] of Object.entries({ "past-back": -1, "past-next": 1 })) {
  byId(id).onclick = () => {
    step = Math.max(0, Math.min(lastStep(), step + way));
    render();
  };
}
