/**
 * Which set-up step is shown. The page tracks the step itself, in its address: the host knows nothing of printing or of
 * the pen, and stays connected to the robots when the teacher goes back a step.
 */

import { go, onLeavingByHistory } from "../address.js";
import { saveSetting } from "../browser-storage.js";
import { onClassroomChange, send } from "../link.js";
import { render } from "../render.js";
import { state } from "../state.js";

/** @import { state as Classroom } from "../protocol.js" */
/** @typedef {import("../link.js").AnyOf<import("../protocol.js").SetupView>} Setup */

/** @type {Record<string, string[] | undefined>} The steps that each of the host's stages allows. The first is the default. */
const STEPS_OF_STAGE = {
  welcome: ["", "print"],
  checking: ["find", "print"],
  finding: ["find", "print"],
  ready: ["pen", "print", "find", "calibrate"],
  calibrating: ["calibrate"],
  flashing: ["pen"],
};
/** @type {Record<string, string | undefined>} */
const STEP_BEFORE = { find: "print", calibrate: "pen", pen: "find" };
/** How long a search prompt must stay unchanged before it is shown. Robots answer one by one, and often need no press. */
const PROMPT_DELAY_MS = 900;

/**
 * The step to show, or "" for the welcome screen.
 * @param {import("../state.js").State} state
 * @param {Classroom} classroom
 */
export function shownStep({ page }, { stage }) {
  const allowed = STEPS_OF_STAGE[stage] ?? [""];
  return allowed.includes(page.parts.robots) ? page.parts.robots : allowed[0];
}

/** @param {Partial<typeof state.page.setup>} change */
export function noteProgress(change) {
  saveSetting("set-up", JSON.stringify(Object.assign(state.page.setup, change)));
}

/** @param {Classroom} classroom */
export function goBack(classroom) {
  const earlier = STEP_BEFORE[shownStep(state, classroom)];
  if (classroom.stage === "calibrating") send("leave");
  else if (earlier || classroom.stage === "welcome") go("robots", earlier ?? "");
  else send("leave");
}

/**
 * Chooses the step to show after the host's stage has changed.
 * @param {string} stage
 * @param {Setup} setup
 */
function followStage(stage, { last_calibration, needs_calibration }) {
  const { parts, setup: { stage: before } } = state.page;
  const isSettingUp = (/** @type {string} */ name) => !["", "welcome", "match"].includes(name);
  noteProgress({ stage });
  // Forget the chosen calibration: it belongs to one robot, and a new search may find different robots.
  if (["welcome", "checking", "finding"].includes(stage)) noteProgress({ calibration: undefined, hasCalibration: false });
  if (last_calibration?.outcome === "stored") noteProgress({ calibration: last_calibration.name, hasCalibration: true });

  // A page that has just been opened keeps the view that its address names.
  if (!before || (parts.robots === "print" && isSettingUp(before) && isSettingUp(stage))) return;
  const mustCalibrate = stage === "ready" && before !== "flashing" && last_calibration?.outcome !== "stored" && (before === "calibrating" || needs_calibration);
  parts.robots = mustCalibrate ? "calibrate" : (STEPS_OF_STAGE[stage]?.[0] ?? "");
}

/**
 * The message id of what the search for robots needs from people at this instant.
 * @param {string} stage
 * @param {Setup} setup
 */
function currentPrompt(stage, { robots = 0, has_master, missing = [] }) {
  if (stage !== "finding") return "find.checking";
  if (missing.length) return "find.waiting";
  if (robots < 2) return robots ? "find.one" : "find.none";
  if (!has_master) return "find.master";
  // Of exactly two robots, the other one becomes the drawer without a press.
  return robots > 2 ? "find.drawer" : "find.checking";
}

/** @param {string} prompt */
function settlePrompt(prompt) {
  const { searchPrompt } = state.page;
  if (prompt === searchPrompt.next) return;
  clearTimeout(searchPrompt.timer);
  Object.assign(searchPrompt, { shown: "find.checking", next: prompt });
  searchPrompt.timer = setTimeout(() => {
    searchPrompt.shown = prompt;
    render();
  }, PROMPT_DELAY_MS);
}

onClassroomChange(({ stage, setup }) => {
  if (stage !== state.page.setup.stage) followStage(stage, setup ?? {});
  settlePrompt(currentPrompt(stage, setup ?? {}));
});
// The browser's Back button does what the page's own does: from the first step, it releases the robots.
onLeavingByHistory((tab, part) => {
  const { host: { classroom }, page } = state;
  const isBackAtTheWelcome = tab === "robots" && part === "print" && page.tab === "robots" && page.parts.robots === "";
  if (isBackAtTheWelcome && (classroom?.stage === "finding" || classroom?.stage === "ready")) send("leave");
});
