/** The game lab: the game that is being played, and its controls. */

import { go } from "../address.js";
import { onClassroomChange, send } from "../link.js";
import { h } from "../patch.js";
import { focusOn } from "../render.js";
import { seatField } from "../seat-field.js";
import { state } from "../state.js";
import { button, problemNotice, section, selectField } from "../widgets.js";
import { say } from "../words.js";
import { labBoard } from "./board.js";
import { headline, isComputer, isThinking, moveList, news, scores, standingNote, whyNot } from "./commentary.js";
import { moveName, seatName, sideName, titleOf } from "./names.js";
import { newGame, offeredPlayers, rulesOf } from "./new-game.js";

/** @import { LabState as Lab, state as Classroom } from "../protocol.js" */
/** @import { State } from "../state.js" */
/** @import { Shown } from "./board.js" */

/** @type {Record<string, string[] | undefined>} The moves whose buttons stay in place throughout these games. */
const BUTTON_MOVES = { pig: ["roll", "stop"], "last-coin": ["1", "2", "3", "4"], goofspiel: [] };
/** @type {Record<string, string | undefined>} The name of each delay before a computer's move, by its seconds. */
const PACES = { 3: "slow", 1: "usual", 0.1: "fast" };

/** @param {Lab} lab */
const peopleIn = ({ players }) => players.filter((player) => player === "human").length;

/**
 * Whether the board is hidden, so that two people at one screen cannot see each other's secret marks.
 * @param {State} state
 * @param {Lab} lab
 */
function isCurtainDrawn({ page }, lab) {
  const hidesPieces = lab.viewer !== null && lab.picture.length > 0 && lab.to_move !== null;
  return hidesPieces && peopleIn(lab) > 1 && !page.lab.isCurtainOpen;
}

/**
 * The buttons of the moves that have no place on the board.
 * @param {Lab} lab
 * @param {Shown} shown
 */
function moveButtons(lab, { playable, play, whyNot }) {
  const moves = BUTTON_MOVES[lab.kind] ?? playable.filter((move) => !lab.cells.flat().includes(move));
  // Each person has buttons of their own, so that one click too many is not taken for the next person's move.
  return moves.length > 0 && h("div#lab-moves.row", { key: peopleIn(lab) > 1 ? lab.to_move : "" }, moves.map((move) =>
    button(".primary", moveName(lab.kind, move), () => play(move), { key: move, "data-move": move, "data-repeats": "deliberately", refusal: !playable.includes(move) && whyNot(false) })));
}

/**
 * @param {State} state
 * @param {Lab} lab
 */
function outsidePrograms({ page: { isOnTheHost } }, { kind, players, connected }) {
  return h("div#lab-remote", {}, players.map((player, seat) => player === "remote" && h("p", {},
    say(connected.includes(seat) ? "lab.connected" : "lab.not_connected", { side: sideName(kind, seat) }), " ",
    h("code", {}, `ws://${location.host}/ws?seat=${seat}${isOnTheHost ? "" : "&key=…"}`),
    !isOnTheHost && ` ${say("lab.key")}`)));
}

/** @param {Lab} lab */
function mainControls(lab) {
  const { game, players, paused, to_move } = lab;
  const hasComputer = players.some(isComputer);
  const whyNotBack = lab.has_secrets && peopleIn(lab) > 0 && hasComputer ? "refusal.would_reveal" : "refusal.no_move_yet";
  const awaitsComputer = lab.awaited.some((seat) => isComputer(players[seat]));
  return h("div.row", {},
    to_move === null && button("#lab-again.primary", say("lab.again"), () => send("lab_start", { game, players }), { icon: "play" }),
    button("#lab-back", say("lab.take_back"), () => send("lab_take_back"), { icon: "undo", refusal: !lab.can_take_back && say(whyNotBack) }),
    hasComputer && to_move !== null && [
      button("#lab-pause", say("lab.pause"), () => send("lab_pause", { paused: !paused }), { icon: "pause", "aria-pressed": paused }),
      paused && button("#lab-step", say("match.step"), () => send("lab_step"), { icon: "step", "data-repeats": "always", refusal: !awaitsComputer && say("refusal.not_computers_turn") }),
    ],
  );
}

/**
 * The lists that change the present game's players, and the pace of the computer's moves.
 * @param {State} state
 * @param {Lab} lab
 */
function presentPlayers(state, { kind, players, pace_seconds }) {
  const seats = players.map((seated, seat) =>
    seatField(`lab-seat-${seat}`, sideName(kind, seat), { options: offeredPlayers(state, kind), seated, nameOf: seatName, seat: (player) => send("lab_seat", { seat, player }) }));
  const pace = selectField("lab-pace", say("lab.pace"), {
    options: ["3", "1", "0.1"],
    value: String(pace_seconds),
    nameOf: (seconds) => (PACES[seconds] ? say(`lab.pace.${PACES[seconds]}`) : `${seconds} s`),
    choose: (seconds) => send("lab_pace", { seconds: Number(seconds) }),
  });
  return section("lab-players", say("lab.players"), h("div.seats", {}, seats, players.some(isComputer) && pace));
}

/** @param {Lab} lab */
function turnsSoFar(lab) {
  const entries = moveList(lab).map(({ seat, words }) => h("li", seat === null ? {} : { class: [`seat-${seat}`], title: sideName(lab.kind, seat) }, words));
  return section("lab-record", say("lab.record"), h("ol#lab-turns", { "data-kind": lab.kind }, entries));
}

/**
 * @param {State} state
 * @param {Lab} lab
 * @param {import("../patch.js").Child} trouble
 */
function presentGame(state, lab, trouble) {
  const { host: { mayAct }, page } = state;
  const { picture, facts, picture_before: before, to_move: mover } = lab;
  const isHidden = isCurtainDrawn(state, lab);
  const mayMove = mayAct && mover !== null && lab.players[mover] === "human" && !isHidden;
  /** @type {Shown} */
  const shown = {
    lab, picture, facts, before, mover,
    playable: mayMove ? lab.legal : [],
    play: (move) => void (page.isSendingMove ||= send("lab_play", { move, seat: mover })),
    whyNot: (isOccupied) => whyNot(lab, mayAct, isOccupied),
  };
  const openCurtain = () => {
    page.lab.isCurtainOpen = true;
    focusOn('#lab-board [tabindex="0"]');
  };
  return h("div#lab-play.beside-a-board.fills-the-screen", {},
    h("div.lab-frame", {}, isHidden ? button("#lab-curtain", say("lab.curtain", { side: sideName(lab.kind, lab.viewer ?? 0) }), openCurtain) : labBoard("lab-board", shown)),
    h("div.stack", {},
      h("div.stage-bar", {}, h("h2#lab-title", {}, titleOf(lab.game)), mayAct && button("#lab-new.quiet", say("lab.another"), () => go("lab", "new"), { icon: "flask" })),
      h("p#lab-turn.headline", { "aria-live": "polite", class: [isThinking(lab) && "thinking"] }, headline(lab)),
      mayAct && mover !== null && moveButtons(lab, shown),
      h("p#lab-news.lead", {}, h("b#lab-score", {}, scores(lab)), " ", h("span#lab-last", {}, !isHidden && news(lab)), " ", h("b#lab-note", { role: "status" }, standingNote(lab))),
      trouble,
      mayAct && [mainControls(lab), outsidePrograms(state, lab)],
      h("div", {},
        rulesOf(lab.kind) && section("lab-rules", say("lab.rules"), h("p", {}, rulesOf(lab.kind))),
        mayAct && mover !== null && presentPlayers(state, lab),
        !isHidden && turnsSoFar(lab)),
    ),
  );
}

/**
 * @param {State} state
 * @param {Classroom} classroom
 */
export function labTab(state, classroom) {
  const { host: { mayAct }, page } = state;
  const { lab, lab_trouble } = classroom;
  const trouble = lab_trouble && h("div#lab-trouble", { role: "alert" }, problemNotice(lab_trouble.words));
  if (lab && !(mayAct && page.parts.lab === "new")) return presentGame(state, lab, trouble);
  return [trouble, mayAct ? newGame(state, classroom) : h("p#lab-turn.headline", {}, say("setup.waiting"))];
}

/**
 * Changes with the game, with the seat whose secrets are shown, and when a game with secrets ends.
 * @param {Lab | null | undefined} lab
 */
const viewerKey = (lab) => lab && `${lab.round} ${lab.viewer} ${lab.has_secrets && lab.to_move === null}`;

onClassroomChange(({ lab }, before) => {
  const { page } = state;
  if (before && lab && lab.round > (before.lab?.round ?? 0)) page.parts.lab = "";
  // When the screen passes to another seat, the keyboard's cursor must not show where the last secret move was made.
  const isHandedOver = viewerKey(lab) !== viewerKey(before?.lab);
  if (isHandedOver) {
    page.lab.isCurtainOpen = false;
    delete page.cursors["lab-board"];
  }
  const hasMoved = isHandedOver || lab?.turns.length !== before?.lab?.turns.length || lab?.to_move !== before?.lab?.to_move;
  if (page.tab === "lab" && hasMoved) focusOn('#lab-curtain, #lab-again, #lab-moves button, #lab-board button[aria-disabled="false"]', { onlyIfLost: true });
});
