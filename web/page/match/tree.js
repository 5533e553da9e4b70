/** The search tree's view, which shows one node of the tree and the branches below it. */

import { boardPicture } from "../board.js";
import { icon } from "../icons.js";
import { h } from "../patch.js";
import { focusOn } from "../render.js";
import { movesOf, toMove } from "../rules.js";
import { button } from "../widgets.js";
import { count, say } from "../words.js";
import { branchesOf, outcome, valuesButton, variationOf, withSign } from "./values.js";

/**
 * @param {import("../state.js").State} state
 * @param {import("../protocol.js").MatchView} match
 */
export function treeView(state, match) {
  const { why } = state.page;
  const variation = variationOf(state, match);
  const cells = [...variation.moves.slice(0, variation.made), ...why.path];
  const open = (/** @type {number[]} */ path) => {
    why.path = path;
    focusOn("#why-up");
  };

  /** @param {import("../protocol.js").Branch} branch */
  const card = ({ xy, value, ends_the_game, positions, visited }) => {
    const effort = say(visited ? "why.visited" : "why.cut", { visited: count(visited), positions: count(positions) });
    const worth = why.showsValues ? withSign(value) : "?";
    const content = [
      boardPicture({ moves: movesOf(variation.first, [...cells, xy]) }),
      h("b.value", { class: [why.showsValues && outcome(value)] }, worth),
      " ",
      h("span.effort", {}, icon(visited ? "eye" : "scissors"), count(visited || positions)),
    ];
    // The key holds the position, so that a press which outlasts that position does not open a branch of the next one.
    return h("li", { key: [...cells, xy].join() }, button("", content, () => open([...why.path, xy]), {
      class: [!visited && "cut"],
      title: effort,
      "data-xy": xy,
      "aria-label": `${xy}: ${worth} ${count(visited || positions)}, ${effort}`,
      refusal: ends_the_game && say("refusal.ends_the_game"),
    }));
  };
  const trail = why.path.length > 0 && `${say("why.after", { moves: why.path.join(" → ") })} `;

  return h("div#tree", {},
    h("div.stack", {},
      h("p#why-path.lead", {}, trail, say(`why.level.${toMove(variation.first, cells.length)}`)),
      h("div.row", {},
        valuesButton(state),
        button("#why-up", say("why.up"), () => open(why.path.slice(0, -1)), { icon: "up", refusal: why.path.length === 0 && say("refusal.at_the_root") }),
      ),
    ),
    h("div.node.card", {}, boardPicture({ moves: movesOf(variation.first, cells) })),
    h("ul.legend.lead", {},
      h("li", {}, [1, 0, -1].map((value) => h("span", {}, h("b.value", { class: [outcome(value)] }, withSign(value)), " ", say(`why.${outcome(value)}`)))),
      h("li", {}, icon("eye"), say("why.legend.visited")),
      h("li", {}, icon("scissors"), say("why.legend.cut")),
    ),
    h("ol#branches", {}, branchesOf(state, variation, why.path).map(card)),
  );
}
