/** The "Why this move?" view: a board of its own, on which the class can try out moves and reveal each cell's value. */

import { board } from "../board.js";
import { h } from "../patch.js";
import { CELLS, markAt, movesOf, other, toMove, winningLines } from "../rules.js";
import { resultWords } from "../teams.js";
import { button, iconButton } from "../widgets.js";
import { cellName, say } from "../words.js";
import { branchesOf, outcome, valuesButton, variationOf, withSign } from "./values.js";

/** @param {import("../protocol.js").MoveView[]} moves */
function resultOf(moves) {
  if (winningLines(moves).length) return moves[moves.length - 1].mark;
  return moves.length === CELLS.length ? "draw" : null;
}

/**
 * @param {import("../state.js").State} state
 * @param {import("../protocol.js").MatchView} match
 */
export function whyView(state, match) {
  const { why } = state.page;
  const variation = variationOf(state, match);
  const { first, made } = variation;
  const cells = variation.moves.slice(0, made);
  const moves = movesOf(first, cells);
  const result = resultOf(moves);
  const branches = why.showsValues ? branchesOf(state, variation, []) : [];
  const values = branches.map(({ value }) => value);
  // The best moves are outlined, unless every move is as good as any other.
  const best = new Set(values).size > 1 ? Math.max(...values) : null;
  const canRedo = made < variation.moves.length;

  const whatIf = (/** @type {Partial<typeof variation>} */ change) => void Object.assign(why, { whatIf: { ...variation, ...change }, path: [] });
  /** @param {number} xy */
  const describe = (xy) => {
    const mark = markAt(moves, xy);
    const value = branches.find((branch) => branch.xy === xy)?.value;
    const worth = value === undefined ? [] : [withSign(value), say(`why.${outcome(value)}`)];
    return {
      label: !mark && (worth.length ? [h("b", {}, worth[0]), " ", h("span", {}, worth[1])] : h("span", {}, xy)),
      class: [mark ?? (value === undefined ? "free" : outcome(value)), value === best && "best", variation.moves[made] === xy && "played-next"],
      "aria-label": [cellName(xy, mark), ...worth].join(" "),
      refusal: result ? say("refusal.what_if_over") : mark !== undefined && say("illegal.taken"),
    };
  };
  const follow = (/** @type {string} */ name, /** @type {boolean} */ looksBack) =>
    button(`#why-${name}`, say(`why.${name}`), () => Object.assign(why, { looksBack, whatIf: null, path: [] }), {
      "aria-pressed": !why.whatIf && canRedo === looksBack,
      refusal: looksBack ? match.moves.length === 0 && say("refusal.no_move_yet") : Boolean(match.result) && match.result !== "abandoned" && say("refusal.at_end"),
    });
  const situation = result ? resultWords(result, { cross: "", square: "" }) : say(`why.${why.showsValues ? "values" : "guess"}.${toMove(first, made)}`);

  return h("div#why.beside-a-board", {},
    h("div.board-card", {}, board({ cells: "why-board" }, { moves }, (xy) => whatIf({ moves: [...cells, xy], made: made + 1 }), describe)),
    h("div.stack", {},
      h("p#why-caption.lead", { "aria-live": "polite" }, h("b", {}, situation), " ", h("span", {}, say(why.whatIf ? "why.what_if" : "why.try"))),
      h("div.row", {}, valuesButton(state)),
      h("div.segments", {}, follow("last", true), follow("next", false)),
      h("div.row", {},
        iconButton("#why-undo", "undo", say("why.undo"), () => whatIf({ made: made - 1 }), { "data-repeats": "always", refusal: made === 0 && say("refusal.at_start") }),
        iconButton("#why-redo", "redo", say("why.redo"), () => whatIf({ made: made + 1 }), { "data-repeats": "always", refusal: !canRedo && say("refusal.at_end") }),
        iconButton("#why-swap", "swap", say("why.swap"), () => whatIf({ first: other(first) })),
        button("#why-empty", say("why.empty"), () => whatIf({ first: "cross", moves: [], made: 0 })),
      ),
    ),
  );
}
