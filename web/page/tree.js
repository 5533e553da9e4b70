/** Shows the search tree of a position, one level at a time. */

import { smallBoard } from "./board.js";
import { button, byId, html, rebuild, write } from "./dom.js";
import { render } from "./link.js";
import { movesOf, toMove } from "./rules.js";
import { branchesOf, worth } from "./values.js";
import { count, say } from "./words.js";

/** @type {import("./values.js").Position} */
let root = { first: "cross", moves: [] };
/** @type {number[]} The moves that lead from `root` to the node whose branches are shown. */
let path = [];

/** @param {number[]} next */
function open(next) {
  path = next;
  render();
  byId("why-up").focus();
}

/**
 * @param {import("./values.js").Branch} branch
 * @param {boolean} showsValues
 */
function card({ xy, value, ends_the_game, positions, visited }, showsValues) {
  const effort = say(visited ? "why.visited" : "why.cut", { visited: count(visited), positions: count(positions) });
  const shownRoot = root;
  const card = button("", () => {
    // Ignore the click if the game has moved on to another position while the card was pressed.
    if (root === shownRoot) open([...path, xy]);
  });
  card.append(
    smallBoard(movesOf(root.first, [...root.moves, ...path, xy])),
    html("b", {}, `${xy}: ${showsValues ? worth(value) : "?"}`),
    html("small", {}, effort),
  );
  card.classList.toggle("cut", !visited);
  card.toggleAttribute("disabled", ends_the_game);
  return card;
}

/**
 * @param {import("./values.js").Position} position
 * @param {boolean} showsValues
 */
export function showTree(position, showsValues) {
  if (JSON.stringify(position) !== JSON.stringify(root)) {
    root = position;
    path = [];
  }
  const branches = branchesOf(root, path);
  const trail = path.length ? `${say("why.after", { moves: path.join(" → ") })} ` : "";
  write(byId("why-path"), trail + say(`why.level.${toMove(root.first, root.moves.length + path.length)}`));
  byId("why-up").ariaDisabled = String(path.length === 0);
  rebuild(byId("branches"), [root, path, branches, showsValues], () => branches.map((branch) => card(branch, showsValues)));
}

byId("why-up").onclick = () => open(path.slice(0, -1));
