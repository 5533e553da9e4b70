/**
 * The lab's Othello search in straightforward JavaScript, on a board of 64 numbers. It has the same iterative
 * deepening, null-window search, transposition table, move order and evaluator as src/games/search/negamax.rs and
 * src/games/rules/othello/mod.rs.
 */

/**
 * @typedef {{cells: Int8Array, side: number, key: number}} Position Each cell holds 1 for black, −1 for white, or 0.
 * @typedef {{value: number, bound: number, best: number, depth: number}} Entry
 */

const PASS = 64;
const WIN = 30_000;
const BEST_GUESS = 10_000;
const [AT_MOST, EXACTLY, AT_LEAST] = [-1, 0, 1];
const CELLS = Array.from({ length: 64 }, (_, cell) => cell);
const CORNERS = [0, 7, 56, 63];

/** For each cell, one list per direction of the cells from there to the edge of the board. */
const RAYS = CELLS.map((cell) => {
  const rays = [];
  for (const [across, down] of [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]]) {
    const ray = [];
    for (let x = (cell % 8) + across, y = (cell >> 3) + down; x >= 0 && x < 8 && y >= 0 && y < 8; x += across, y += down) ray.push(8 * y + x);
    if (ray.length) rays.push(ray);
  }
  return rays;
});
/** For each cell, the corner that is adjacent to it, or −1 if there is none. */
const CORNER_BESIDE = CELLS.map((cell) => CORNERS.find((corner) => RAYS[corner].some((ray) => ray[0] === cell)) ?? -1);
const IS_ON_EDGE = CELLS.map((cell) => RAYS[cell].length < 8);
const IS_CORNER = CELLS.map((cell) => CORNERS.includes(cell));
const ORDER = [
  ...CORNERS,
  ...CELLS.filter((cell) => !IS_CORNER[cell] && CORNER_BESIDE[cell] < 0),
  ...CELLS.filter((cell) => CORNER_BESIDE[cell] >= 0),
];
/** Random numbers for hashing. A position's key is a signed sum of them, small enough for a double to hold exactly. */
const KEYS = Array.from({ length: 65 }, () => Math.floor(Math.random() * 2 ** 45));

/**
 * How many discs a move would flip along one ray.
 * @param {Int8Array} cells
 * @param {number[]} ray
 * @param {number} side
 */
function flipsAlong(cells, ray, side) {
  let count = 0;
  while (count < ray.length && cells[ray[count]] === -side) count++;
  return count < ray.length && cells[ray[count]] === side ? count : 0;
}

/**
 * @param {Int8Array} cells
 * @param {number} side
 */
function legalMoves(cells, side) {
  const moves = [];
  for (const cell of ORDER) {
    if (cells[cell] !== 0) continue;
    for (const ray of RAYS[cell]) {
      if (flipsAlong(cells, ray, side) > 0) {
        moves.push(cell);
        break;
      }
    }
  }
  return moves;
}

/**
 * @param {Position} position
 * @param {number} move
 * @returns {Position}
 */
function after({ cells, side, key }, move) {
  const next = cells.slice();
  key -= side * KEYS[PASS];
  if (move !== PASS) {
    next[move] = side;
    key += side * KEYS[move];
    for (const ray of RAYS[move]) {
      for (let step = flipsAlong(cells, ray, side) - 1; step >= 0; step--) {
        next[ray[step]] = side;
        key += 2 * side * KEYS[ray[step]];
      }
    }
  }
  return { cells: next, side: -side, key };
}

/**
 * @param {Position} position
 * @param {number} mobility the number of legal moves of the side to move, minus that of its opponent
 */
function evaluate({ cells, side }, mobility) {
  let [places, lead, taken] = [0, 0, 0];
  for (let cell = 0; cell < 64; cell++) {
    const disc = cells[cell] * side;
    if (disc === 0) continue;
    const isRisky = CORNER_BESIDE[cell] >= 0 && cells[CORNER_BESIDE[cell]] === 0;
    if (IS_CORNER[cell]) places += 120 * disc;
    if (isRisky) places -= (IS_ON_EDGE[cell] ? 25 : 50) * disc;
    else if (IS_ON_EDGE[cell]) places += 4 * disc;
    lead += disc;
    taken++;
  }
  if (taken <= 24) return places + 12 * mobility - 2 * lead;
  return taken <= 50 ? places + 10 * mobility : places + 6 * mobility + 8 * lead;
}

/**
 * @param {number} value
 * @param {number} moves the plies to add to a winning or losing value, to count its distance from another position
 */
function shiftWinDistance(value, moves) {
  return Math.abs(value) > BEST_GUESS ? value + moves * Math.sign(value) : value;
}

class Search {
  /** @type {Map<number, Entry>} */
  table = new Map();
  nodes = 0;

  /**
   * Searches `next`, and returns the value of the move that led to it, for the side that made that move.
   * @type {(next: Position, depth: number, ply: number, alpha: number, beta: number, isFirst: boolean) => number}
   */
  tryMove(next, depth, ply, alpha, beta, isFirst) {
    this.nodes++;
    const moves = legalMoves(next.cells, next.side);
    if (depth === 0 || moves.length === 0) {
      const others = legalMoves(next.cells, -next.side).length;
      if (moves.length + others === 0) return -Math.sign(next.side * next.cells.reduce((sum, disc) => sum + disc, 0)) * (WIN - ply);
      if (depth === 0) return -evaluate(next, moves.length - others);
      moves.push(PASS);
    }
    if (!isFirst && alpha + 1 < beta) {
      const value = -this.value(next, moves.slice(), depth, ply, -alpha - 1, -alpha);
      if (value <= alpha || value >= beta) return value;
    }
    return -this.value(next, moves, depth, ply, -beta, -alpha);
  }

  /** @type {(position: Position, moves: number[], depth: number, ply: number, alpha: number, beta: number) => number} */
  value(position, moves, depth, ply, alpha, beta) {
    const known = this.table.get(position.key);
    if (known?.depth === depth) {
      const value = shiftWinDistance(known.value, -ply);
      if (known.bound === EXACTLY || (known.bound === AT_LEAST ? value >= beta : value <= alpha)) return value;
    }
    if (known) moves.unshift(...moves.splice(moves.indexOf(known.best), 1));
    let best = moves[0];
    let value = -WIN - 1;
    for (const move of moves) {
      const worth = this.tryMove(after(position, move), depth - 1, ply + 1, Math.max(alpha, value), beta, move === moves[0]);
      if (worth > value) {
        value = worth;
        if (worth > alpha) best = move;
      }
      if (value >= beta) break;
    }
    const bound = value >= beta ? AT_LEAST : value <= alpha ? AT_MOST : EXACTLY;
    this.table.set(position.key, { value: shiftWinDistance(value, ply), bound, best, depth });
    return value;
  }
}

/** @param {number} move */
function nameOf(move) {
  return move === PASS ? "pass" : "abcdefgh"[move % 8] + ((move >> 3) + 1);
}

/** @param {string[]} names the names of the moves that were played from the starting position */
export function positionAfter(names) {
  const cells = new Int8Array(64);
  [cells[27], cells[28], cells[35], cells[36]] = [-1, 1, 1, -1];
  const moveOf = (/** @type {string} */ name) => CELLS.find((cell) => nameOf(cell) === name) ?? PASS;
  return names.map(moveOf).reduce(after, /** @type {Position} */ ({ cells, side: 1, key: 0 }));
}

/**
 * @param {Position} position
 * @param {number} level the search depth, in plies
 */
export function solve(position, level) {
  const search = new Search();
  const moves = legalMoves(position.cells, position.side);
  if (!moves.length) moves.push(PASS);
  let alpha = 0;
  for (let depth = 1; depth <= level && Math.abs(alpha) <= BEST_GUESS; depth++) {
    let best = 0;
    alpha = -WIN - 1;
    for (const [index, move] of moves.entries()) {
      const value = search.tryMove(after(position, move), depth - 1, 1, alpha, WIN + 1, index === 0);
      if (value > alpha) [best, alpha] = [index, value];
    }
    moves.unshift(...moves.splice(best, 1));
  }
  // Adding zero to the value turns −0 into 0.
  return { move: nameOf(moves[0]), value: alpha + 0, nodes: search.nodes };
}
