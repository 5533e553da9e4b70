/** The messages to and from the classroom, which docs/websocket.md describes. host.js or the site carries them. */

/**
 * @typedef {"cross" | "square"} Mark
 * @typedef {{mark: Mark, xy: number}} Move
 * @typedef {number[][]} Stroke A team's own mark: points from -3 to 3, with y up
 * @typedef {Record<Mark, Stroke | null>} Marks
 * @typedef {{cross: number, square: number, draws: number}} Score
 * @typedef {Record<Mark, string>} Teams Their names, which may be empty
 * @typedef {{
 *   game: number, first: Mark, moves: Move[], result: Mark | "draw" | "abandoned" | null, score: Score,
 *   players: Record<Mark, string>, marks: Marks
 * }} Game
 * @typedef {Game & {match: string, simulated: boolean, began: string, teams: Teams, room: string | null}} Interrupted
 * @typedef {Record<string, string>} Text In each language, by its tag
 * @typedef {{cause: Text, cure: Text, detail: Text}} Words Of a problem
 * @typedef {{cause: string, robot: string, unsure_of?: number, detail?: string}} Stop
 * @typedef {{column: number, row: number, is_row: boolean}} Choice
 * @typedef {{
 *   kind: string, move: number | null, button?: string, xy?: number, sums?: number[], number?: number, mark?: Mark,
 *   via?: string
 * }} Line
 * @typedef {Game & {
 *   match: string | null, simulated: boolean, drawn: number, drawing: number | null, turn: Mark | null, awaits_move: boolean,
 *   awaits_game: boolean, paused: boolean, awaits_step: boolean, level: number, choice: Choice | null,
 *   refused: number | null, stop: Stop | null, stop_words: Words | null, notice: Words | null,
 *   needs_calibration: boolean, ending: boolean, away: string[], said: Line[], unseated: Mark[],
 *   decided_score: Score, earlier_score: {teams: Teams, players: Record<Mark, string>, score: Score} | null
 * }} Match
 * @typedef {{picture: string[], facts: Record<string, number[]>}} Sight
 * @typedef {Sight & {
 *   game: string, kind: string, players: string[], has_secrets: boolean, viewer: number | null,
 *   picture_before: string[] | null, columns: string, has_row_numbers: boolean, cells: (string | null)[][],
 *   turns: {seat: number | null, move: string, nodes: number}[], legal: string[], awaited: number[],
 *   to_move: number | null, winner: number | null, forfeiter: number | null, forfeit: Text | null,
 *   can_take_back: boolean, round: number, paused: boolean, pace_seconds: number, connected: number[]
 * }} Lab
 * @typedef {{
 *   problems?: {kind: string, words: Words}[], calibrations?: string[], robots?: number, has_master?: boolean,
 *   missing?: string[], last_calibration?: {outcome: string, name?: string} | null, progress?: number,
 *   last_flash?: string | null, needs_calibration?: boolean, found?: {target: string, role: string | null}[]
 * }} Setup
 * @typedef {{
 *   stage: string, setup: Setup | null, match: Match | null, trouble: {kind: string, words: Words} | null,
 *   interrupted: Interrupted[], teams: Teams, next_players: Record<Mark, string> | null, room: string | null,
 *   games: string[], lab: Lab | null, lab_trouble: {kind: string, words: Words} | null
 * }} State
 * @typedef {{
 *   cell_mm: number, line_mm: number, mark_mm: number, lattice_mm: number, robot: number[][],
 *   master: number[], drawer: number[]
 * }} Geometry
 * @typedef {{
 *   send: (message: string) => void, sendToWorkshop: (message: string) => boolean,
 *   zip: (name: ZipName) => Promise<Blob>, load: (name: string, file: Blob) => Promise<void>
 * }} Host
 * @typedef {"report" | "class"} ZipName
 */

const events = new EventTarget();
/** @type {Host} */
export let host;

/**
 * @param {string} type of a message, or "render" for when the page must be drawn again, or "disconnected"
 * @param {(message: any) => void} listener
 */
export function on(type, listener) {
  events.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail));
}

export function render() {
  events.dispatchEvent(new CustomEvent("render"));
}

export function announceDisconnection() {
  events.dispatchEvent(new CustomEvent("disconnected"));
}

/**
 * @param {string} action
 * @param {object} fields
 */
export function send(action, fields = {}) {
  host.send(JSON.stringify({ action, ...fields }));
}

/** @param {string} message */
export function receive(message) {
  const detail = JSON.parse(message);
  events.dispatchEvent(new CustomEvent(detail.type, { detail }));
}

/** @param {Host} chosen */
export function connectTo(chosen) {
  host = chosen;
}
