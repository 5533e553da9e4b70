/** The standings table of a tournament. */

import { markIcon } from "../board.js";
import { h } from "../patch.js";
import { say } from "../words.js";

const COLUMNS = /** @type {const} */ (["wins", "draws", "losses"]);

/**
 * @param {string} name
 * @param {import("../protocol.js").TeamMark | null} mark
 */
export function nameWithMark(name, mark) {
  return h("span.named", {}, mark && markIcon("cross", mark), h("bdi", {}, name));
}

/**
 * Formats the confidence interval of a team's rating. If the team has won or lost every game, the interval is bounded
 * on one side only.
 * @param {import("../protocol.js").TeamStanding} standing
 */
function uncertainty({ rating, interval: [low, high] }) {
  if (high === null) return low === null ? "" : `≥\u00a0${low}`;
  return low === null ? `≤\u00a0${high}` : `±\u00a0${high - rating}`;
}

/** @param {import("../protocol.js").ContestView} tournament */
export function standingsTable({ played, games, standings }) {
  const isOver = played === games;
  const titles = ["rank", "team", ...COLUMNS, "rating"].map((key) => h("th", { scope: "col" }, say(`standings.${key}`)));
  const rows = standings.map((one) =>
    h("tr", { key: one.team, class: [isOver && one.rank === 1 && one.wins + one.draws > 0 && "first"] },
      h("td", {}, one.rank),
      h("th", { scope: "row" }, nameWithMark(one.name, one.mark), h("small", {}, one.forfeits ? say("standings.forfeits", { games: one.forfeits }) : "")),
      COLUMNS.map((column) => h("td", {}, one[column])),
      h("td", {}, `${one.rating} `, h("small", {}, uncertainty(one))),
    ),
  );
  const caption = h("caption", {}, say(isOver ? "standings.final" : "standings.running", { played, games }));
  return h("table.standings", {}, caption, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, rows));
}
