/** Draws the printed sheet from above, with both robots and all of the ink. Lengths are in millimetres. */

import { centre } from "../board.js";
import { h } from "../patch.js";
import { CELLS } from "../rules.js";
import { geometry } from "../state.js";
import { standingAt, thymio } from "../thymio.js";
import { say } from "../words.js";

/** The part of the table that is shown: the whole of it, the drawer's start mark, or only the nine cells. */
const VIEWS = { table: "-150 -115 310 405", start: "-120 -55 180 235", cells: "-110 -110 220 220" };

function printedGrid() {
  const { cell_mm, line_mm, grid: [left, bottom, right, top] } = geometry();
  const lines = [-1.5, -0.5, 0.5, 1.5].map((cells) => `M${cells * cell_mm} ${-top}V${-bottom}M${left} ${cells * cell_mm}H${right}`);
  return [h("path.printed", { d: lines.join(""), "stroke-width": line_mm }), CELLS.map((xy) => h("text.cell-number", centre(xy), xy))];
}

/**
 * @param {string} selector
 * @param {string} label
 * @param {{ink: string, robots?: import("../protocol.js").RobotView[], wanted?: number[][], view?: keyof typeof VIEWS}} content
 *   `wanted` holds the lines that the pen should have drawn.
 */
export function sheetPicture(selector, label, { ink, robots = [], wanted = [], view = "table" }) {
  return h(`svg${selector}.studio-sheet`, { viewBox: VIEWS[view], role: "img", "aria-label": label },
    printedGrid(),
    h("g", {}, robots.map((robot, index) => h("g.robot", { key: index, ...standingAt([...robot.at, robot.degrees]) }, thymio(robot)))),
    h("g", {}, view === "table" && robots.map(({ at: [x, y], degrees }, index) =>
      h("text.robot-name", { key: index, x, y: -y + (Math.sin((degrees * Math.PI) / 180) > 0 ? 22 : -34) }, say(index ? "which.drawer" : "which.master")))),
    // The ink lies over the robots, so that the drawer never hides what it draws.
    h("path.wanted", { d: wanted.map(([x0, y0, x1, y1]) => `M${x0} ${-y0}L${x1} ${-y1}`).join("") }),
    h("path.ink", { d: ink }),
  );
}
