/** The "Why this move?" panel: a separate board on which the class can try out moves and reveal each cell's value. */

import { button, byId, fill, steerWithArrows, write } from "./dom.js";
import { render } from "./link.js";
import { CELLS, markAt, movesOf, other, toMove, winningLines } from "./rules.js";
import { SYMBOLS, resultWords } from "./teams.js";
import { showTree } from "./tree.js";
import { branchesOf, outcome, worth } from "./values.js";
import { cellName, say } from "./words.js";

/**
 * @typedef {import("./values.js").Position & {made: number}} Line A sequence of moves, of which only the first `made`
 *   are on the board. The others can be redone.
 */

/**
 * @type {"next" | "last" | "what if"} What the board shows: the live game before its next move, the live game before
 *   its last move, or a variation that the class is trying.
 */
let subject = "next";
/** @type {Line} */
let line = { first: "cross", moves: [], made: 0 };
let showsValues = false;
let showsTree = false;

const cells = CELLS.map((xy) => {
  const cell = button("", () => {
    if (cell.ariaDisabled === "false") whatIf({ moves: [...line.moves.slice(0, line.made), xy], made: line.made + 1 });
  });
  return fill(cell, { "data-xy": xy, tabindex: xy === 22 ? 0 : -1 });
});

/** @param {Partial<Line>} change */
function whatIf(change) {
  subject = "what if";
  line = { ...line, ...change };
  render();
}

/**
 * @param {import("./protocol.js").MatchView} match
 * @returns {Line}
 */
function lineOf({ first, moves, result }) {
  // Cut the game at its first three in a row. A master that the class has modified may play on after that, but the
  // search knows only the standard rules.
  const decided = moves.findIndex((_, last) => winningLines(moves.slice(0, last + 1)).length > 0);
  if (decided >= 0) return { first, moves: moves.slice(0, decided + 1).map((move) => move.xy), made: decided };
  const hasNoNextMove = result !== null && result !== "abandoned";
  const looksBack = moves.length > 0 && (subject === "last" || hasNoNextMove);
  return { first, moves: moves.map((move) => move.xy), made: moves.length - (looksBack ? 1 : 0) };
}

/** @param {import("./protocol.js").MoveView[]} moves */
function resultOf(moves) {
  if (winningLines(moves).length) return moves[moves.length - 1].mark;
  return moves.length === CELLS.length ? "draw" : null;
}

/** @param {import("./protocol.js").MoveView[]} moves */
function caption(moves) {
  const result = resultOf(moves);
  const side = toMove(line.first, line.made);
  const situation = result ? resultWords(result, { cross: "", square: "" }) : say(`why.${showsValues ? "values" : "guess"}.${side}`);
  return subject === "what if" ? `${say("why.what_if")} ${situation}` : `${situation} ${say("why.try")}`;
}

/** @param {import("./values.js").Position} position */
function showBoard(position) {
  const moves = movesOf(position.first, position.moves);
  const branches = showsValues ? branchesOf(position, []) : [];
  const winningCells = winningLines(moves).flat();
  CELLS.forEach((xy, index) => {
    const mark = markAt(moves, xy);
    const branch = branches.find((branch) => branch.xy === xy);
    const value = branch ? worth(branch.value) : "";
    const cell = fill(cells[index], {
      class: mark ?? (branch ? outcome(branch.value) : "free"),
      "aria-label": `${cellName(xy, mark)} ${value}`.trim(),
      "aria-disabled": mark !== undefined || resultOf(moves) !== null,
    });
    write(cell, mark ? SYMBOLS[mark] : value || String(xy));
    cell.classList.toggle("played-next", line.moves[line.made] === xy);
    cell.classList.toggle("winning", winningCells.includes(xy));
  });
  write(byId("why-caption"), caption(moves));
}

/** @param {import("./protocol.js").MatchView} match */
export function showWhy(match) {
  if (subject !== "what if") line = lineOf(match);
  const position = { first: line.first, moves: line.moves.slice(0, line.made) };
  const looksBack = line.made < line.moves.length;
  showBoard(position);
  byId("why-next").ariaPressed = String(subject !== "what if" && !looksBack);
  byId("why-last").ariaPressed = String(subject !== "what if" && looksBack);
  byId("why-show").ariaPressed = String(showsValues);
  byId("why-tree").ariaPressed = String(showsTree);
  byId("why-undo").ariaDisabled = String(line.made === 0);
  byId("why-redo").ariaDisabled = String(!looksBack);
  for (const name of ["undo", "redo", "swap"]) fill(byId(`why-${name}`), { title: say(`why.${name}`), "aria-label": say(`why.${name}`) });
  byId("tree").hidden = !showsTree;
  if (showsTree) showTree(position, showsValues);
}

byId("why-board").append(...cells);
steerWithArrows(byId("why-board"), () => 3);
byId("why-undo").onclick = () => line.made > 0 && whatIf({ made: line.made - 1 });
byId("why-redo").onclick = () => line.made < line.moves.length && whatIf({ made: line.made + 1 });
byId("why-empty").onclick = () => whatIf({ first: "cross", moves: [], made: 0 });
byId("why-swap").onclick = () => whatIf({ first: other(line.first) });
for (const choice of /** @type {const} */ (["next", "last"])) {
  byId(`why-${choice}`).onclick = () => {
    subject = choice;
    render();
  };
}
byId("why-show").onclick = () => {
  showsValues = !showsValues;
  render();
};
byId("why-tree").onclick = () => {
  showsTree = !showsTree;
  render();
  byId("tree").scrollIntoView({ block: "nearest" });
};
