/** The editor for a team's custom mark, which is a single stroke that joins dots on a grid. */

import { h } from "../patch.js";
import { arrowKeys, button } from "../widgets.js";
import { say } from "../words.js";
import { change } from "./work.js";

/** @import { TeamMark } from "../protocol.js" */

const LATTICE = [-3, -2, -1, 0, 1, 2, 3];
/** @type {TeamMark} Every dot, in reading order. */
const DOTS = LATTICE.flatMap((down) => LATTICE.map((x) => /** @type {[number, number]} */ ([x, 0 - down])));
const MAX_POINTS = 13;
/** @type {TeamMark} */
const STAR = [[0, 3], [2, -3], [-3, 1], [3, 1], [-2, -3], [0, 3]];

/** @type {import("./team.js").Panel} */
export function markPanel({ page: { team } }, _team, { mark }) {
  const points = mark ?? (team.firstPoint ? [team.firstPoint] : []);
  const draw = (/** @type {TeamMark} */ next) => () => {
    team.firstPoint = next.length === 1 ? next[0] : null;
    change({ mark: next.length > 1 ? next : null });
  };
  const keys = arrowKeys("mark-dots", LATTICE.length, DOTS.length, (DOTS.length - 1) / 2);
  const dots = DOTS.map((point, index) => {
    const refusal = points.length >= MAX_POINTS ? say("mark.left", { points: 0 }) : String(points.at(-1)) === String(point) && say("refusal.same_dot");
    return button("", null, draw([...points, point]), { refusal, "aria-label": point.join(", "), ...keys(index) });
  });
  const refusal = points.length === 0 && say("refusal.no_dot");
  const content = [
    h("p", {}, say("mark.about")),
    h("div.lattice", {},
      h("div#mark-dots", {}, dots),
      h("svg#mark-stroke", { viewBox: "-3.5 -3.5 7 7", "aria-hidden": true },
        h("polyline", { points: points.map(([x, y]) => `${x},${-y}`).join(" ") }),
        points.slice(-1).map(([x, y]) => h("circle", { cx: x, cy: -y, r: 0.28 })))),
    h("p#mark-left", { "aria-live": "polite" }, say("mark.left", { points: MAX_POINTS - points.length })),
    h("div.row", {},
      button("#mark-undo", say("mark.undo"), draw(points.slice(0, -1)), { icon: "undo", "data-repeats": "always", refusal }),
      button("#mark-clear", say("mark.clear"), draw([]), { refusal }),
      button("#mark-star", say("mark.star"), draw(STAR))),
  ];
  return { choice: null, content };
}
