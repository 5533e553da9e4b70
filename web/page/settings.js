/** The "Teams and players" panel, which sets the teams' names and who plays each side. */

import { byId, field, offer } from "./dom.js";
import { send } from "./link.js";
import { MARKS } from "./rules.js";
import { playerName, say } from "./words.js";
import { latest as workshop } from "./workshop/link.js";
import { seatableTeams } from "./workshop/tournament.js";

const PLAYERS = ["human", "random", "negamax:1", "negamax:2", "negamax", "master"];
/** How long after the last keyboard change in a player list the selection is applied, in milliseconds. */
const DEBOUNCE_MS = 2000;

/**
 * Sets a form field to the host's value, but only when that value has changed. Setting the field on every render would
 * undo a selection that is still being sent to the robots.
 * @param {string} id
 * @param {string} value
 */
function showChange(id, value) {
  if (byId(id).dataset.shown === value) return;
  byId(id).dataset.shown = value;
  field(id).value = value;
}

/**
 * Calls `choose` when the selection in a list is final. Every arrow key fires a change event, and a computer player
 * that was selected only in passing would make a move. So a keyboard selection is applied on Enter, on loss of focus,
 * or after `DEBOUNCE_MS` without a change.
 * @param {HTMLElement} list
 * @param {() => void} choose
 */
function onSettledChoice(list, choose) {
  let isByKeys = false;
  /** @type {number | undefined} */
  let timer;
  const settle = () => {
    if (timer === undefined) return;
    clearTimeout(timer);
    timer = undefined;
    choose();
  };
  list.onpointerdown = () => (isByKeys = false);
  list.onkeydown = ({ key }) => {
    isByKeys = key !== "Enter";
    if (!isByKeys) settle();
  };
  list.onchange = () => {
    clearTimeout(timer);
    timer = setTimeout(settle, DEBOUNCE_MS);
    if (!isByKeys) settle();
  };
  list.onblur = () => {
    isByKeys = false;
    settle();
  };
}

/**
 * @param {import("./protocol.js").MatchView} match
 * @param {import("./protocol.js").Teams} teams
 */
export function showSettings({ players, turn }, teams) {
  byId("abandon").toggleAttribute("disabled", !turn);
  const seatable = seatableTeams(workshop.class?.teacher?.teams ?? []);
  for (const mark of MARKS) {
    // The seated program gets its own list entry, because it may be older than the latest hand-in of the team with the
    // same name.
    const seated = players[mark];
    const label = (/** @type {string} */ player) =>
      player.endsWith(".aseba") ? say("match.seated", { name: player.replace(/\.aseba$/, "") }) : (seatable.get(player) ?? playerName(player));
    offer(`seat-${mark}`, [...new Set([...PLAYERS, ...seatable.keys(), seated])], label);
    showChange(`seat-${mark}`, seated);
    showChange(`name-${mark}`, teams[mark]);
  }
}

for (const mark of MARKS) {
  byId(`name-${mark}`).onchange = () => send("team", { mark, name: field(`name-${mark}`).value });
  onSettledChoice(byId(`seat-${mark}`), () => send("seat", { mark, player: field(`seat-${mark}`).value }));
}
