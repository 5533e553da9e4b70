/** "Teams and players": the teams' names, and who plays each side. */

import { byId, field, offer } from "./dom.js";
import { send } from "./link.js";
import { MARKS } from "./rules.js";
import { playerName, say } from "./words.js";
import { latest as workshop } from "./workshop/link.js";
import { seatableTeams } from "./workshop/tournament.js";

const PLAYERS = ["human", "random", "negamax:1", "negamax:2", "negamax", "master"];
/** How long the keys must rest on a player for it to count as chosen. */
const KEYS_AT_REST_MS = 2000;

/**
 * Sets a field only when the host's value changes, or a choice that is on its way to the robots would be undone.
 * @param {string} id
 * @param {string} value
 */
function showChange(id, value) {
  if (byId(id).dataset.shown === value) return;
  byId(id).dataset.shown = value;
  field(id).value = value;
}

/**
 * A list changes at each arrow key, and the computer would move for a player that the keys were only passing. So a
 * choice by keys counts at Enter, on leaving the list, or once the keys rest.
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
    timer = setTimeout(settle, KEYS_AT_REST_MS);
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
    // The program at the table may be older than the hand-in of a team with its name, so it has an entry of its own.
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
