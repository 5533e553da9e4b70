/**
 * The list from which a seat's player is chosen during a game. Every arrow key fires a change event, and a computer player
 * that was selected only in passing would make a move. So a keyboard choice is sent on Enter, on loss of focus, or after
 * a pause.
 */

import { on } from "./link.js";
import { state } from "./state.js";
import { selectField } from "./widgets.js";

/** How long after the last keyboard change the choice is sent, in milliseconds. */
const DEBOUNCE_MS = 2000;

/**
 * @param {string} id
 * @param {string} label
 * @param {{options: string[], seated: string, nameOf: (player: string) => string, seat: (player: string) => boolean}} list
 *   `seat` sends the choice to the host, and returns whether it could.
 */
export function seatField(id, label, { options, seated, nameOf, seat }) {
  const { seatChoice: choice } = state.page;
  const settle = () => {
    if (!choice.timer) return;
    clearTimeout(choice.timer);
    choice.timer = 0;
    if (!seat(choice.player)) choice.field = "";
  };
  const choose = (/** @type {string} */ player) => {
    clearTimeout(choice.timer);
    Object.assign(choice, { field: id, player, timer: setTimeout(settle, DEBOUNCE_MS) });
    if (!choice.isByKeys) settle();
  };
  const noteInput = (/** @type {boolean} */ isByKeys) => {
    choice.isByKeys = isByKeys;
    if (!isByKeys) settle();
  };
  return selectField(id, label, { options: [...options, seated], value: choice.field === id ? choice.player : seated, nameOf, choose }, {
    onpointerdown: () => noteInput(false),
    onkeydown: (/** @type {KeyboardEvent} */ { key }) => noteInput(key !== "Enter"),
    onblur: () => noteInput(false),
  });
}

// Once a choice has been sent, the list shows what the host says again.
for (const type of ["state", "error"]) on(type, () => state.page.seatChoice.timer || (state.page.seatChoice.field = ""));
