/**
 * The set-up steps between the welcome screen and a match: print the sheet, find the robots, insert the pen. Only a
 * drawer that navigates without the host's guidance also needs the calibration step.
 */

import { all, button, byId, field, fill, rebuild, write } from "./dom.js";
import { saveSetting, loadSetting } from "./browser-storage.js";
import { render, send } from "./link.js";
import { showPicture } from "./pictures.js";
import { missingNotice, notice, problemNotice } from "./problem.js";
import { carryOnOffer, showWelcome } from "./welcome.js";
import { say } from "./words.js";

/** @typedef {import("./link.js").AnyOf<import("./protocol.js").SetupView>} Setup */

/** @type {Record<string, string | undefined>} */
const STEP_BEFORE = { find: "print", calibrate: "pen", pen: "find" };
/** @type {Record<string, string | undefined>} The set-up step to show when the host enters each stage. */
const STEP_OF_STAGE = { checking: "find", finding: "find", ready: "pen", calibrating: "calibrate", flashing: "pen" };

/**
 * The teacher's progress through the set-up, which is stored so that it survives a reload. The page tracks the step
 * itself: the host knows nothing of printing or of the pen, and stays connected to the robots when the teacher goes
 * back a step. `hasCalibration` is true once the teacher has chosen this drawer's calibration values: those of the stored
 * `calibration`, or else those of an average robot.
 * @type {{stage: string, step?: string, calibration?: string, hasCalibration?: boolean}}
 */
let place = JSON.parse(loadSetting("set-up") ?? '{"stage": ""}');

/** @type {string[]} The names of the stored calibrations. */
let storedNames = [];

/**
 * Updates and stores the set-up progress, without redrawing the page.
 * @param {Partial<typeof place>} change
 */
function move(change) {
  place = { ...place, ...change };
  saveSetting("set-up", JSON.stringify(place));
}

/**
 * Updates and stores the set-up progress, and redraws the page.
 * @param {Partial<typeof place>} change
 */
function go(change) {
  move(change);
  render();
}

/**
 * Chooses the set-up step to show after the host's stage has changed.
 * @param {string} stage the stage that the host has just entered
 * @param {Setup} setup
 */
function follow(stage, { last_calibration, needs_calibration }) {
  const looksBackAtPrinting = place.step === "print" && STEP_OF_STAGE[place.stage] && STEP_OF_STAGE[stage];
  const wasCalibrating = place.stage === "calibrating";
  // Forget the chosen calibration: it belongs to one robot, and a new search may find different robots.
  if (["welcome", "checking", "finding"].includes(stage)) move({ calibration: undefined, hasCalibration: false });
  if (place.stage === "flashing" && stage === "ready") move({ stage });
  else if (last_calibration?.outcome === "stored") move({ stage, step: "pen", calibration: last_calibration.name, hasCalibration: true });
  else if (looksBackAtPrinting) move({ stage });
  else if (stage === "ready" && (wasCalibrating || needs_calibration)) move({ stage, step: "calibrate" });
  else move({ stage, step: STEP_OF_STAGE[stage] });
}

function goBack() {
  const earlier = STEP_BEFORE[place.step ?? ""];
  if (place.stage === "calibrating") send("leave");
  else if (earlier || place.stage === "welcome") go({ step: earlier });
  else send("leave");
}

function flash() {
  if (!place.hasCalibration) go({ step: "calibrate" });
  else if (confirm(say("confirm.flash"))) send("flash", { calibration: place.calibration });
}

/** @param {Setup} setup */
function findingWords({ robots = 0, has_master, missing = [] }) {
  if (place.stage === "checking") return say("find.checking");
  if (missing.length) return say("find.waiting");
  if (place.stage === "ready") return say("find.both");
  if (robots < 2) return say(robots ? "find.one" : "find.none");
  return say(has_master ? "find.drawer" : "find.master");
}

/** @param {string} name */
function isTaken(name) {
  const comparable = (/** @type {string} */ text) => text.trim().normalize().toLowerCase();
  return storedNames.some((stored) => comparable(stored) === comparable(name));
}

/** Suggests a calibration name that is not in use yet. The suggestion does not replace what the teacher has typed. */
function suggestAName() {
  let name = "drawer";
  for (let number = 2; isTaken(name); number++) name = `drawer (${number})`;
  field("sticker").defaultValue = name;
}

/** @param {Setup} setup */
function showCalibrating({ calibrations = [], progress = 0 }) {
  storedNames = calibrations;
  suggestAName();
  const isRunning = place.stage === "calibrating";
  byId("calibrate").hidden = isRunning;
  byId("stored").hidden = isRunning;
  byId("calibrating").hidden = !isRunning;
  fill(byId("progress"), { value: progress });
  rebuild(byId("stored"), calibrations, () => [
    ...calibrations.map((name) => button(say("calibrate.use", { name }), () => go({ step: "pen", calibration: name, hasCalibration: true }))),
    button(say("calibrate.skip"), () => go({ step: "pen", calibration: undefined, hasCalibration: true })),
  ]);
}

/** @param {import("./protocol.js").InterruptedMatch[]} interrupted */
function showPen(interrupted) {
  const name = place.calibration;
  write(byId("pen-calibration"), name ? say("pen.calibrated", { name }) : "");
  const onRealRobots = interrupted.filter((stored) => !stored.simulated);
  rebuild(byId("resume"), onRealRobots, () =>
    onRealRobots.map((stored) => carryOnOffer(stored, () => send("start", { calibration: place.calibration, match: stored.match }))),
  );
}

/** @param {Setup} setup */
function showFlashing({ last_flash }) {
  const isRunning = place.stage === "flashing";
  for (const id of ["back", "start", "flash", "erase"]) byId(id).toggleAttribute("disabled", isRunning);
  write(byId("flash"), say(place.hasCalibration ? "flash.store" : "flash.measure"));
  write(byId("flash-outcome"), isRunning ? say("flash.running") : last_flash ? say(`flash.${last_flash}`) : "");
}

/** @param {Setup} setup */
function showProblems({ problems = [], missing = [], last_calibration }) {
  const wasCancelled = last_calibration?.outcome === "cancelled" && place.step === "calibrate";
  rebuild(byId("problems"), [problems, missing, wasCancelled], () => [
    ...(wasCancelled ? [notice(say("calibrate.cancelled"), say("calibrate.cancelled.cure"))] : []),
    ...(missing.length ? [missingNotice(missing)] : []),
    ...problems.map(({ kind, words }) => fill(problemNotice(words), { "data-kind": kind })),
    ...(problems.length && place.step !== "find" ? [button(say("find.again"), () => send("find"))] : []),
  ]);
}

/** @param {Setup} setup */
function showFound({ found = [] }) {
  byId("which").hidden = found.length === 0 || (place.step !== "find" && place.step !== "pen");
  rebuild(byId("light-up"), found, () =>
    found.map(({ target, role }) => button(role ? say(`which.${role}`, { target }) : target, () => send("light_up", { target }))),
  );
}

/**
 * @param {import("./protocol.js").state} state
 * @param {boolean} mayAct
 */
export function showSetup(state, mayAct) {
  const setup = state.setup ?? {};
  if (state.stage !== place.stage) follow(state.stage, setup);
  const { stage, step } = place;
  byId("waiting").hidden = mayAct || stage === "match";
  byId("welcome").hidden = !mayAct || stage !== "welcome" || step !== undefined;
  byId("setup").hidden = !mayAct || !step;
  showWelcome(state.interrupted);
  if (!step) return;

  for (const item of all("li[data-step]")) item.ariaCurrent = item.dataset.step === step ? "step" : "false";
  for (const part of all("div[data-step]")) part.hidden = part.dataset.step !== step;
  showPicture(byId("setup-picture"), step);
  write(byId("finding"), findingWords(setup));
  byId("again").toggleAttribute("disabled", stage === "checking");
  byId("found").hidden = stage !== "ready";
  showCalibrating(setup);
  showPen(state.interrupted);
  showFlashing(setup);
  showFound(setup);
  showProblems(step === "print" ? {} : setup);
}

byId("real").onclick = () => go({ step: "print" });
byId("back").onclick = goBack;
byId("printed").onclick = () => (place.stage === "welcome" ? send("find") : go({ step: "find" }));
byId("again").onclick = () => send("find");
byId("found").onclick = () => go({ step: "pen" });
byId("calibrate").onsubmit = (event) => {
  event.preventDefault();
  const name = field("sticker").value;
  const replace = isTaken(name);
  if (!replace || confirm(say("confirm.replace_calibration", { name }))) send("calibrate", { name, replace });
};
byId("start").onclick = () => send("start", { calibration: place.calibration, begin: true });
byId("flash").onclick = flash;
byId("erase").onclick = () => confirm(say("confirm.erase")) && send("flash", { erase: true });
