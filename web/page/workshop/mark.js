/** The editor for a team's custom mark, which is a single stroke that joins dots on a grid. */

import { h } from "../patch.js";
import { state } from "../state.js";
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

/** How far, in grid steps, a dragged stroke may stray from a straight line before it gets another corner. */
const TOLERANCE = 0.45;

/**
 * Simplifies a path to its corners, by the Ramer-Douglas-Peucker algorithm.
 * @param {TeamMark} path
 * @param {number} tolerance
 * @returns {TeamMark}
 */
function cornersOf(path, tolerance) {
  const [[x0, y0], [x1, y1]] = [path[0], path[path.length - 1]];
  const [dx, dy] = [x1 - x0, y1 - y0];
  const distances = path.map(([x, y]) => {
    const along = Math.min(1, Math.max(0, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1)));
    return Math.hypot(x - x0 - along * dx, y - y0 - along * dy);
  });
  const farthest = distances.indexOf(Math.max(...distances));
  if (distances[farthest] <= tolerance) return [[x0, y0], [x1, y1]];
  return [...cornersOf(path.slice(0, farthest + 1), tolerance), ...cornersOf(path.slice(farthest), tolerance).slice(1)];
}

/**
 * Adds a dragged path to a mark, with as many of its corners as the mark has room for.
 * @param {TeamMark} points
 * @param {TeamMark} path
 * @param {number} tolerance
 * @returns {TeamMark}
 */
function extended(points, path, tolerance = TOLERANCE) {
  const snap = (/** @type {number} */ value) => Math.min(3, Math.max(-3, Math.round(value))) + 0;
  /** @type {TeamMark} */
  const added = cornersOf(path, tolerance).map(([x, y]) => [snap(x), snap(y)]);
  const joined = [...points, ...added].filter((point, index, all) => String(point) !== String(all[index - 1]));
  return joined.length <= MAX_POINTS || added.length === 2 ? joined.slice(0, MAX_POINTS) : extended(points, path, tolerance * 1.3);
}

/**
 * The handlers that let a finger or a mouse draw on the grid. A press that stays on one dot is left to that dot's button.
 * @param {(path: TeamMark) => void} finish
 */
function dragging(finish) {
  const { team } = state.page;
  /** @typedef {PointerEvent & {currentTarget: Element}} GridEvent */
  /** @type {(event: GridEvent) => [number, number]} */
  const pointOf = ({ currentTarget, clientX, clientY }) => {
    const { x, y, width, height } = currentTarget.getBoundingClientRect();
    return [((clientX - x) / width - 0.5) * LATTICE.length, (0.5 - (clientY - y) / height) * LATTICE.length];
  };
  return {
    onpointerdown: (/** @type {GridEvent} */ event) => (team.stroke = event.button === 0 ? [pointOf(event)] : null),
    onpointermove: (/** @type {GridEvent} */ event) => {
      if (!team.stroke || event.buttons === 0) return;
      const [[x0, y0], [x, y]] = [team.stroke[0], pointOf(event)];
      if (team.stroke.length === 1 && Math.hypot(x - x0, y - y0) < 0.6) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      team.stroke.push([x, y]);
    },
    onpointerup: () => {
      if (team.stroke && team.stroke.length > 1) finish(team.stroke);
      team.stroke = null;
    },
    onpointercancel: () => (team.stroke = null),
  };
}

/** @type {import("./team.js").Panel} */
export function markPanel({ page: { team } }, _team, { mark }) {
  const points = mark ?? (team.firstPoint ? [team.firstPoint] : []);
  const show = (/** @type {TeamMark} */ next) => {
    team.firstPoint = next.length === 1 ? next[0] : null;
    change({ mark: next.length > 1 ? next : null });
  };
  const draw = (/** @type {TeamMark} */ next) => () => {
    if (String(next) !== String(points)) team.earlierMarks.push(points);
    show(next);
  };
  // After a reload there is no history, and Undo takes the last dot away.
  const undo = () => show(team.earlierMarks.pop() ?? points.slice(0, -1));
  const keys = arrowKeys("mark-dots", LATTICE.length, DOTS.length, (DOTS.length - 1) / 2);
  const dots = DOTS.map((point, index) => {
    const refusal = points.length >= MAX_POINTS ? say("mark.left", { points: 0 }) : String(points.at(-1)) === String(point) && say("refusal.same_dot");
    return button("", null, draw([...points, point]), { refusal, "aria-label": point.join(", "), ...keys(index) });
  });
  const refusal = points.length === 0 && say("refusal.no_dot");
  const content = [
    h("p", {}, say("mark.about")),
    h("div.lattice", dragging((path) => draw(extended(points, path))()),
      h("div#mark-dots", {}, dots),
      h("svg#mark-stroke", { viewBox: "-3.5 -3.5 7 7", "aria-hidden": true },
        h("polyline", { points: [...points, ...(team.stroke && team.stroke.length > 1 ? team.stroke : [])].map(([x, y]) => `${x},${-y}`).join(" ") }),
        points.slice(-1).map(([x, y]) => h("circle", { cx: x, cy: -y, r: 0.28 })))),
    h("p#mark-left", { "aria-live": "polite" }, say("mark.left", { points: MAX_POINTS - points.length })),
    h("div.row", {},
      button("#mark-undo", say("mark.undo"), undo, { icon: "undo", "data-repeats": "always", refusal: team.earlierMarks.length === 0 && refusal }),
      button("#mark-clear", say("mark.clear"), draw([]), { refusal }),
      button("#mark-star", say("mark.star"), draw(STAR))),
  ];
  return { choice: null, content };
}
