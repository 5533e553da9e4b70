/** The practice panel, in which a team plays against its own program on its own simulated robots. */

import { button, byId, fill, steerWithArrows, write } from "../dom.js";
import { on } from "../link.js";
import { CELLS, markAt } from "../rules.js";
import { robotsSheet } from "../sheet.js";
import { cellName, say } from "../words.js";
import { ask } from "./link.js";
import { gameWords } from "./try.js";
import { flush } from "./work.js";

const sheet = robotsSheet(byId("practice-paper"), byId("practice-cells"), "practice-");
const cells = CELLS.map((xy) => fill(button("", () => play(xy)), { "data-xy": xy, tabindex: xy === 22 ? 0 : -1 }));

/** @param {number} xy */
function play(xy) {
  if (cells[CELLS.indexOf(xy)].ariaDisabled === "true") return;
  flush();
  ask("practice_play", { xy });
  // Disable the cells until the host has answered, so that a second click cannot send another move.
  for (const cell of cells) cell.ariaDisabled = "true";
}

/** @param {import("../protocol.js").PracticeView} practice */
function words({ result, players_side, choice, awaits_move, has_stopped }) {
  if (has_stopped) return say("practice.stopped");
  const winner = result === players_side ? "won" : "lost";
  const ending = result === "draw" ? "draw" : result ? winner : null;
  return gameWords(ending, choice, awaits_move) || say("practice.starting");
}

/** @param {import("../protocol.js").PracticeView | null} practice */
export function showPractice(practice) {
  byId("practice-sheet").hidden = !practice;
  write(byId("practice-words"), practice ? words(practice) : say("practice.about"));
  if (!practice) return null;
  sheet.show(practice, []);
  CELLS.forEach((xy, index) => {
    const mark = markAt(practice.moves, xy);
    fill(cells[index], { "aria-label": cellName(xy, mark), "aria-disabled": !practice.awaits_move || mark !== undefined });
  });
  return practice.choice;
}

on("practice_scene", ({ scene }) => sheet.follow(scene));
byId("practice-cells").append(...cells);
steerWithArrows(byId("practice-cells"), () => 3);
for (const [id, player_begins] of Object.entries({ "practice-i-begin": false, "practice-it-begins": true })) {
  byId(id).onclick = () => {
    flush();
    ask("practice_begin", { player_begins });
  };
}
