/** Lists and replays stored lab games in the "Past matches" tab. */

import { button, fill, html } from "../dom.js";
import { send } from "../link.js";
import { say } from "../words.js";
import { showBoard } from "./board.js";
import { moveList } from "./commentary.js";
import { resultOf, seatName, sideName, titleOf } from "./names.js";

/**
 * @typedef {Extract<import("../protocol.js").LabGameSummary, {game: string}> & {error?: string}} LabSummary
 * @typedef {{number: number, lab: import("../protocol.js").LabState, sights: import("../protocol.js").Observation[]}} LabReplay
 */

/**
 * @param {LabSummary} summary
 * @param {LabReplay | undefined} opened
 */
export function labEntry(summary, opened) {
  const { number, game, began, players, unfinished, error } = summary;
  const opener = fill(button(error ?? "", () => send("lab_replay", { number })), { "aria-current": number === opened?.number });
  if (!error) {
    const date = new Date(began).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
    const heading = [date, unfinished ? say("past.unfinished") : resultOf(summary)].join(" · ");
    const parts = [html("small", {}, heading), html("b", {}, titleOf(game)), html("span", {}, players.map(seatName).join(" – "))];
    opener.append(html("span", { class: "summary" }, ...parts));
  }
  return html("div", { class: "entry" }, opener);
}

/**
 * Draws a replayed game's position after `step` turns, and returns the caption for that position.
 * @param {HTMLElement} board
 * @param {LabReplay} replay
 * @param {number} step
 */
export function showLabStep(board, { lab, sights }, step) {
  const turns = lab.turns.slice(0, step);
  const mover = lab.turns.slice(step).find(({ seat }) => seat !== null)?.seat ?? null;
  const before = lab.has_secrets ? null : (sights[step - 1]?.picture ?? null);
  showBoard(board, { ...sights[step], lab, before, mover, lastMove: turns.at(-1)?.move, playable: [] });
  if (step === lab.turns.length) return lab.to_move === null ? resultOf(lab) : say("past.breaks_off");
  const last = moveList({ kind: lab.kind, turns }).at(-1);
  if (!last) return titleOf(lab.game);
  const side = last.seat === null ? "" : `${sideName(lab.kind, last.seat)} – `;
  return `${step} / ${lab.turns.length}. ${side}${last.words}`;
}
