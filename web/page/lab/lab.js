/** The game lab: the game that is being played, and its controls. */

import { all, button, byId, field, fill, html, rebuild, steerWithArrows, write } from "../dom.js";
import { on, render, send } from "../link.js";
import { problemNotice } from "../problem.js";
import { hasWords, say } from "../words.js";
import { showBoard } from "./board.js";
import { headline, isComputer, isThinking, moveList, news, scores, standingNote, whyNot } from "./commentary.js";
import { showMenus } from "./menus.js";
import { kindOf, moveName, sideName } from "./names.js";

/** @typedef {import("../protocol.js").LabState} Lab */

const board = byId("lab-board");
/** @type {Lab | null} */
let shown = null;
let mayPlay = false;
/** @type {string[]} */
let playable = [];
/**
 * True while a move awaits the host's reply. Further clicks are ignored, since they would apply to a position that the
 * user has not seen yet.
 */
let isSending = false;
/** The move that the user played last. It is used to restore the keyboard focus if that move's button is rebuilt. */
let lastPlayed = "";
let hasPlayed = false;
let refusal = "";
let refusedIn = "";
/** Identifies the game and the seat whose view was shown last, to detect when the screen passes to another seat. */
let lastWatcher = "";
let isCurtainOpen = false;

/**
 * Returns a key that identifies the current turn of the current game.
 * @param {Lab} lab
 */
const turnKey = (lab) => `${lab.round} ${lab.turns.length} ${lab.to_move}`;
/**
 * Returns a key that changes with the game, with the viewing seat, and when a game with secrets ends.
 * @param {Lab} lab
 */
const viewerKey = (lab) => `${lab.round} ${lab.viewer} ${lab.has_secrets && lab.to_move === null}`;

/** @param {string} move */
function play(move) {
  if (isSending) return;
  isSending = true;
  lastPlayed = move;
  hasPlayed = true;
  send("lab_play", { move, seat: shown?.to_move });
}

/**
 * Whether the board is hidden behind the curtain, so that two people at one screen cannot see each other's secret
 * marks.
 * @param {Lab} lab
 */
function isCurtainDrawn(lab) {
  const people = lab.players.filter((player) => player === "human").length;
  const hidesPieces = lab.viewer !== null && lab.picture.length > 0 && lab.to_move !== null;
  return hidesPieces && people > 1 && !isCurtainOpen;
}

/**
 * If the screen has passed to another seat, closes the curtain and forgets the last move, so that restoring the
 * keyboard focus cannot reveal the previous seat's move.
 * @param {Lab} lab
 */
function handOverTheScreen(lab) {
  if (lastWatcher === viewerKey(lab)) return;
  lastWatcher = viewerKey(lab);
  isCurtainOpen = false;
  lastPlayed = "";
}

/** @param {Lab} lab */
function showMoveList(lab) {
  const list = byId("lab-turns");
  const entries = moveList(lab);
  rebuild(list, [lab.kind, entries], () => {
    requestAnimationFrame(() => (list.scrollTop = list.scrollHeight));
    return entries.map(({ seat, words }) => html("li", seat === null ? {} : { class: `seat-${seat}`, title: sideName(lab.kind, seat) }, words));
  });
  list.dataset.kind = lab.kind;
}

/** @param {Lab} lab */
function showOutsidePrograms({ kind, players, connected }) {
  const seats = [...players.keys()].filter((seat) => players[seat] === "remote");
  rebuild(byId("lab-remote"), [kind, seats, connected], () =>
    seats.map((seat) => {
      const status = say(connected.includes(seat) ? "lab.connected" : "lab.not_connected", { side: sideName(kind, seat) });
      const isOnTheHost = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
      const address = `ws://${location.host}/ws?seat=${seat}${isOnTheHost ? "" : "&key=…"}`;
      return html("p", {}, `${status} `, html("code", {}, address), isOnTheHost ? "" : ` ${say("lab.key")}`);
    }),
  );
}

/** @param {Lab} lab */
function showControls(lab) {
  const isOn = lab.to_move !== null;
  const hasComputer = lab.players.some(isComputer);
  byId("lab-back").ariaDisabled = String(!lab.can_take_back);
  byId("lab-watching").hidden = !hasComputer;
  byId("lab-pause").ariaPressed = String(lab.paused);
  byId("lab-pause").ariaDisabled = String(!isOn);
  byId("lab-step").ariaDisabled = String(!lab.paused || !lab.awaited.some((seat) => isComputer(lab.players[seat])));
  field("lab-pace").value = String(lab.pace_seconds);
}

function keepTheFocus() {
  if (!hasPlayed || document.activeElement !== document.body) return;
  const choices = all('#lab-moves button, #lab-board button[aria-disabled="false"]');
  (choices.find((choice) => choice.dataset.move === lastPlayed) ?? choices[0])?.focus({ preventScroll: true });
}

/** @param {Lab} lab */
function showGame(lab) {
  handOverTheScreen(lab);
  const isHidden = isCurtainDrawn(lab);
  const isPersonsTurn = lab.to_move !== null && lab.players[lab.to_move] === "human";
  playable = mayPlay && isPersonsTurn && !isHidden ? lab.legal : [];
  board.hidden = isHidden;
  byId("lab-curtain").hidden = !isHidden;
  write(byId("lab-curtain"), isHidden ? say("lab.curtain", { side: sideName(lab.kind, lab.viewer ?? 0) }) : "");
  write(byId("lab-turn"), headline(lab));
  write(byId("lab-score"), scores(lab));
  write(byId("lab-last"), isHidden ? "" : news(lab));
  write(byId("lab-note"), refusedIn === turnKey(lab) ? refusal : standingNote(lab));
  const { picture, facts, picture_before: before, to_move: mover } = lab;
  showBoard(board, { lab, picture, facts, before, mover, lastMove: lab.turns.at(-1)?.move, playable });
  const offTheBoard = lab.kind === "goofspiel" ? [] : playable.filter((move) => !lab.cells.flat().includes(move));
  rebuild(byId("lab-moves"), [lab.kind, offTheBoard], () => offTheBoard.map((move) => fill(button(moveName(lab.kind, move), () => play(move)), { "data-move": move })));
  showMoveList(isHidden ? { ...lab, turns: [] } : lab);
  showOutsidePrograms(lab);
  showControls(lab);
  keepTheFocus();
}

/**
 * @param {import("../protocol.js").state} state
 * @param {boolean} mayAct
 */
export function showLab(state, mayAct) {
  const { lab, lab_trouble } = state;
  shown = lab;
  mayPlay = mayAct;
  const chosen = kindOf(showMenus(state));
  write(byId("lab-rules"), (mayAct || lab) && hasWords(`rules.${chosen}`) ? say(`rules.${chosen}`) : "");
  rebuild(byId("lab-trouble"), lab_trouble, () => (lab_trouble ? [problemNotice(lab_trouble.words)] : []));
  byId("lab-turn").classList.toggle("thinking", Boolean(lab && isThinking(lab)));
  byId("lab-play").hidden = !lab;
  if (lab) return showGame(lab);
  board.hidden = true;
  byId("lab-curtain").hidden = true;
  write(byId("lab-turn"), say(mayAct ? "lab.choose" : "setup.waiting"));
}

for (const type of ["hello", "state", "error"]) on(type, () => (isSending = false));
steerWithArrows(board, () => Number(board.style.getPropertyValue("--columns")));
board.onclick = (event) => {
  const cell = /** @type {Element} */ (event.target).closest("button");
  if (!cell || !shown) return;
  const move = cell.dataset.move ?? "";
  if (playable.includes(move)) return play(move);
  refusal = whyNot(shown, mayPlay, cell);
  refusedIn = turnKey(shown);
  render();
};
byId("lab-curtain").onclick = () => {
  isCurtainOpen = true;
  render();
};
/** @type {Record<string, () => void>} */
const CONTROLS = {
  "lab-back": () => send("lab_take_back"),
  "lab-pause": () => send("lab_pause", { paused: !shown?.paused }),
  "lab-step": () => send("lab_step"),
};
for (const [id, act] of Object.entries(CONTROLS)) byId(id).onclick = () => byId(id).ariaDisabled !== "true" && act();
byId("lab-pace").onchange = () => send("lab_pace", { seconds: Number(field("lab-pace").value) });
