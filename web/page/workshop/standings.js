/** The standings of a tournament: its table, its podium, and the sentence that says why the champion has won. */

import { markIcon } from "../board.js";
import { h } from "../patch.js";
import { count, say } from "../words.js";

/** @import { ContestView, TeamStanding } from "../protocol.js" */

const COLUMNS = /** @type {const} */ (["wins", "draws", "losses"]);

/**
 * @param {string} name
 * @param {import("../protocol.js").TeamMark | null} mark
 */
export function nameWithMark(name, mark) {
  return h("span.named", {}, mark && markIcon("cross", mark), h("bdi", {}, name));
}

/**
 * A win is worth two points, and a draw one.
 * @param {TeamStanding} standing
 */
const pointsOf = ({ wins, draws }) => 2 * wins + draws;

/**
 * The champion, or undefined while there is none.
 * @param {ContestView | null} tournament
 */
export function championOf(tournament) {
  return tournament?.verdict && tournament.verdict !== "equal" ? tournament.standings[0] : undefined;
}

/** @param {ContestView} tournament a tournament that has a verdict */
export function verdictWords({ verdict, standings }) {
  /** @type {Record<string, (standing: TeamStanding) => number | undefined>} */
  const measures = {
    points: pointsOf,
    punished_mistakes: ({ strength }) => strength?.punished_mistakes,
    wins_against_chance: ({ strength }) => strength?.wins_against_chance,
    instructions: ({ strength }) => strength?.instructions,
  };
  const [first, second] = standings.map(({ name }) => name);
  const [best, next] = standings.map((standing) => count(measures[String(verdict)]?.(standing) ?? 0));
  const equal = standings.filter(({ rank }) => rank === 1).map(({ name }) => name).join(", ");
  return say(`verdict.${verdict}`, { first, second, best, next, equal });
}

/** @param {ContestView} tournament */
export function podium({ standings }) {
  return h("ol#podium", {}, standings.slice(0, 3).map(({ team, name, mark, rank }) =>
    h("li", { key: team, class: [`place-${rank}`] }, markIcon("cross", mark), h("bdi", {}, name), h("b", {}, rank))));
}

/** @param {ContestView} tournament */
export function standingsTable(tournament) {
  const { played, games, standings } = tournament;
  const isOver = played === games;
  const titles = ["rank", "team", ...COLUMNS, "points"].map((key) => h("th", { scope: "col" }, say(`standings.${key}`)));
  // An animation only plays again when its name changes, so the rounds alternate between two classes.
  const slide = !isOver && Math.round((4 * played) / games) % 2 === 0 ? "slides-even" : !isOver && "slides-odd";
  const rows = standings.map((one) => {
    const remarks = [one.strength?.cannot_lose && say("standings.cannot_lose"), one.forfeits && say("standings.forfeits", { games: one.forfeits })];
    return h("tr", { key: one.team, class: [one === championOf(tournament) && "first", slide], style: { "--climbed": one.climbed } },
      h("td", {}, one.rank),
      h("th", { scope: "row" }, nameWithMark(one.name, one.mark), " ", h("small", {}, remarks.filter(Boolean).join(" · "))),
      COLUMNS.map((column) => h("td", {}, one[column])),
      h("td", {}, h("b", {}, pointsOf(one))),
    );
  });
  const caption = h("caption", {}, say(isOver ? "standings.final" : "standings.running", { played, games }));
  return h("table.standings", {}, caption, h("thead", {}, h("tr", {}, titles)), h("tbody", {}, rows));
}
