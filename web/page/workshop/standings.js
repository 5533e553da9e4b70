/** The standings table of a tournament. */

import { drawing } from "../board.js";
import { html } from "../dom.js";
import { say } from "../words.js";

const COLUMNS = /** @type {const} */ (["wins", "draws", "losses"]);

/**
 * @param {string} name
 * @param {import("../protocol.js").TeamMark | null} mark
 */
export function nameWithMark(name, mark) {
  return html("span", { class: "named" }, ...(mark ? [drawing("cross", mark)] : []), html("bdi", {}, name));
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
  const titles = ["rank", "team", ...COLUMNS, "rating"].map((key) => html("th", { scope: "col" }, say(`standings.${key}`)));
  const rows = standings.map((one) =>
    html(
      "tr",
      { class: isOver && one.rank === 1 && one.wins + one.draws > 0 ? "first" : "" },
      html("td", {}, String(one.rank)),
      html("th", { scope: "row" }, nameWithMark(one.name, one.mark), html("small", {}, one.forfeits ? say("standings.forfeits", { games: one.forfeits }) : "")),
      ...COLUMNS.map((column) => html("td", {}, String(one[column]))),
      html("td", {}, `${one.rating} `, html("small", {}, uncertainty(one))),
    ),
  );
  const caption = html("caption", {}, say(isOver ? "standings.final" : "standings.running", { played, games }));
  return html("table", { class: "standings" }, caption, html("thead", {}, html("tr", {}, ...titles)), html("tbody", {}, ...rows));
}
