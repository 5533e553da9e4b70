/** The robot studio, in which a team writes its own master and drawer beside its own simulated table. */

import { h } from "../patch.js";
import { programEditor } from "./programs.js";
import { comparisonSwitch, comparisonView, replay, robotOf, shownStep, stepButtons, task } from "./steps.js";
import { liveSheet, robotKeys, tableControls, tableDetails } from "./table.js";

/**
 * @param {import("../state.js").State} state
 * @param {import("../protocol.js").TeamView} team
 * @param {import("../protocol.js").Work} work
 */
export function studio({ page }, team, work) {
  const { editor, report, moment, comparison } = page.team.studio;
  const robot = editor ?? robotOf(shownStep(team));
  const replayed = report && moment !== null ? replay(report, moment) : null;
  return [
    stepButtons(team),
    task(team),
    h("div#studio.halves", {},
      programEditor(team, work, robot),
      h("div#studio-table.card.stack", {},
        tableControls(),
        comparison && comparison !== "running"
          ? comparisonView(comparison)
          : [h("div.table-and-keys", {}, replayed?.picture ?? liveSheet(), robotKeys()), replayed?.caption],
        h("div.row", {}, comparisonSwitch()),
        tableDetails(robot))),
  ];
}
