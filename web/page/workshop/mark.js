/** The editor for a team's custom mark, which is a single stroke that joins dots on a grid. */

import { button, byId, fill, rebuild, steerWithArrows, svg, write } from "../dom.js";
import { render } from "../link.js";
import { say } from "../words.js";
import { change } from "./work.js";

const LATTICE = [-3, -2, -1, 0, 1, 2, 3];
const MAX_POINTS = 13;
/** @type {import("../protocol.js").TeamMark} */
const STAR = [[0, 3], [2, -3], [-3, 1], [3, 1], [-2, -3], [0, 3]];
/**
 * @type {import("../protocol.js").TeamMark} The points of the stroke being edited. A single point is not a valid mark,
 *   so it is held here and not sent to the host.
 */
let points = [];

/** @param {import("../protocol.js").TeamMark} next */
function draw(next) {
  points = next;
  change({ mark: next.length > 1 ? next : null });
  render();
}

/** @param {[number, number]} point */
function add(point) {
  if (points.length < MAX_POINTS && String(points.at(-1)) !== String(point)) draw([...points, point]);
}

const dots = LATTICE.flatMap((down) =>
  LATTICE.map((x) => {
    /** @type {[number, number]} */
    const point = [x, 0 - down];
    return fill(button("", () => add(point)), { "aria-label": point.join(", "), tabindex: x === 0 && down === 0 ? 0 : -1 });
  }),
);

/** @param {import("../protocol.js").Work} work */
export function showMark({ mark }) {
  if (mark || points.length > 1) points = mark ?? [];
  rebuild(byId("mark-stroke"), points, () => [
    svg("polyline", { points: points.map(([x, y]) => `${x},${-y}`).join(" ") }),
    ...points.slice(-1).map(([x, y]) => svg("circle", { cx: x, cy: -y, r: 0.28 })),
  ]);
  write(byId("mark-left"), say("mark.left", { points: MAX_POINTS - points.length }));
  return null;
}

byId("mark-dots").append(...dots);
steerWithArrows(byId("mark-dots"), () => LATTICE.length);
byId("mark-undo").onclick = () => draw(points.slice(0, -1));
byId("mark-clear").onclick = () => draw([]);
byId("mark-star").onclick = () => draw(STAR);
