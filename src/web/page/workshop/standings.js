/** The table of a tournament. */

import { drawing } from "../board.js";
import { html } from "../dom.js";
import { say } from "../words.js";

const COLUMNS = /** @type {const} */ (["wins", "draws", "losses"]);

/**
 * @param {string} name
 * @param {import("./link.js").Stroke | null} mark
 */
export function nameWithMark(name, mark) {
  return html("span", { class: "named" }, ...(mark ? [drawing("cross", mark)] : []), html("bdi", {}, name));
}

/** @param {import("./link.js").Tournament} tournament */
export function standingsTable({ played, games, standings }) {
  const isOver = played === games;
  const titles = ["rank", "team", ...COLUMNS, "rating"].map((key) => html("th", { scope: "col" }, say(`standings.${key}`)));
  const rows = standings.map((one) =>
    html(
      "tr",
      { class: isOver && one.rank === 1 ? "first" : "" },
      html("td", {}, String(one.rank)),
      html("th", { scope: "row" }, nameWithMark(one.name, one.mark), html("small", {}, one.forfeits ? say("standings.forfeits", { games: one.forfeits }) : "")),
      ...COLUMNS.map((column) => html("td", {}, String(one[column]))),
      html("td", {}, `${one.rating} `, html("small", {}, `±\u00a0${one.interval[1] - one.rating}`)),
    ),
  );
  const caption = html("caption", {}, say(isOver ? "standings.final" : "standings.running", { played, games }));
  return html("table", { class: "standings" }, caption, html("thead", {}, html("tr", {}, ...titles)), html("tbody", {}, ...rows));
}
