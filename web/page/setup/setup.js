/**
 * The set-up steps between the welcome screen and a match: print the sheet, find the robots, insert the pen. Only a
 * drawer that navigates without the host's guidance also needs the calibration step.
 */

import { go } from "../address.js";
import { sheetLinks } from "../lesson.js";
import { send } from "../link.js";
import { missingNotice, missingWords } from "../match/status.js";
import { h } from "../patch.js";
import { afterAsking, button, form, notice, problemNotice, section, textField } from "../widgets.js";
import { say } from "../words.js";
import { picture } from "./pictures.js";
import { portChooser } from "./port-chooser.js";
import { goBack, noteProgress, shownStep } from "./progress.js";
import { carryOnOffer, nextPlayers, welcome } from "./welcome.js";

/** @import { Child } from "../patch.js" */
/** @import { FoundRobot, state as Classroom } from "../protocol.js" */
/** @import { State } from "../state.js" */
/** @import { Setup } from "./progress.js" */
/** @typedef {(state: State, classroom: Classroom, setup: Setup) => Child[]} Step */

/**
 * Names a robot by its role, or by its place in the list until it has a role.
 * @param {FoundRobot[]} found
 * @param {string} target
 */
function robotName(found, target) {
  const index = found.findIndex((robot) => robot.target === target);
  if (index < 0) return target;
  return found[index].role ? say(`which.${found[index].role}`) : say("which.unknown", { number: index + 1 });
}

/**
 * The reason why nothing can be done with the robots now, or false.
 * @param {Classroom} classroom
 * @param {Setup} setup
 */
function whyBusy({ stage }, { missing = [] }) {
  return stage === "flashing" ? say("flash.running") : missing.length > 0 && missingWords(missing);
}

/** @type {Step} */
const printStep = ({ language }, { stage }) => {
  const next = () => (stage !== "welcome" || send("find")) && go("robots", "find");
  return [
    h("p.lead", {}, say("print.how")),
    sheetLinks(language),
    h("p", {}, say("print.thymio3")),
    h("div.row", {}, button("#printed.primary", say("print.done"), next, { icon: "right" })),
  ];
};

/** @type {Step} */
const findStep = (state, { stage }, { missing = [] }) => {
  const isReady = stage === "ready";
  const prompt = isReady ? (missing.length ? "find.waiting" : "find.both") : state.page.searchPrompt.shown;
  return [
    h("p#finding.headline", { "aria-live": "polite", class: [prompt === "find.checking" && "thinking"] }, say(prompt)),
    stage === "finding" && portChooser(state),
    h("div.row", {},
      isReady && button("#found.primary", say("next"), () => go("robots", "pen"), { icon: "right" }),
      button("#again", say("find.again"), () => send("find"), { refusal: stage === "checking" && say("find.checking") }),
    ),
    h("p", {}, say("find.lights"), " ", say("print.thymio3")),
  ];
};

/** @type {Step} */
const calibrateStep = ({ page }, classroom, setup) => {
  const { calibrations = [], progress = 0 } = setup;
  const comparable = (/** @type {string} */ text) => text.trim().normalize().toLowerCase();
  const isTaken = (/** @type {string} */ name) => calibrations.some((stored) => comparable(stored) === comparable(name));
  let freeName = "drawer";
  for (let number = 2; isTaken(freeName); number++) freeName = `drawer (${number})`;
  const name = page.fields.sticker ?? freeName;
  const calibrate = () => void send("calibrate", { name, replace: isTaken(name) });
  const use = (/** @type {string | undefined} */ calibration) => () => {
    noteProgress({ calibration, hasCalibration: true });
    go("robots", "pen");
  };
  const choices = [
    form("#calibrate.row", isTaken(name) ? afterAsking(say("confirm.replace_calibration", { name }), say("calibrate.go"), calibrate) : calibrate,
      textField("sticker", say("calibrate.name"), freeName, { required: true }),
      h("button.primary", {}, say("calibrate.go")),
    ),
    h("div#stored.row", {}, calibrations.map((stored) => button("", say("calibrate.use", { name: stored }), use(stored))), button("", say("calibrate.skip"), use(undefined))),
  ];
  return [
    h("h2.headline", {}, say("calibrate.title")),
    h("p", {}, say("calibrate.how")),
    classroom.stage === "calibrating" ? h("label#calibrating", {}, say("calibrate.running"), h("progress#progress", { value: progress })) : choices,
    h("p", {}, say("calibrate.cable"), " ", say("calibrate.why")),
  ];
};

/** @type {Step} */
const penStep = ({ page }, classroom, setup) => {
  const { calibration, hasCalibration } = page.setup;
  const refusal = whyBusy(classroom, setup);
  const store = hasCalibration ? afterAsking(say("confirm.flash"), say("flash.store"), () => send("flash", { calibration })) : () => go("robots", "calibrate");
  const outcome = classroom.stage === "flashing" ? say("flash.running") : setup.last_flash && say(`flash.${setup.last_flash}`);
  const onRealRobots = classroom.interrupted.filter((stored) => !stored.simulated);
  return [
    h("p.headline", {}, say("pen.how")),
    h("p", {}, calibration && h("span#pen-calibration", {}, say("pen.calibrated", { name: calibration }), " "), say("pen.cable")),
    h("div.row", {}, button("#start.primary", say("pen.go"), () => send("start", { calibration, begin: true }), { icon: "play", refusal })),
    nextPlayers(classroom),
    onRealRobots.length > 0 && h("div#resume.stack", {}, onRealRobots.map((stored) => carryOnOffer(stored, () => send("start", { calibration, match: stored.match })))),
    section("flashing", say("flash.title"), [
      h("p", {}, say("flash.about")),
      h("div.row", {},
        button("#flash", say(hasCalibration ? "flash.store" : "flash.measure"), store, { refusal }),
        button("#erase", say("flash.erase"), afterAsking(say("confirm.erase"), say("flash.erase"), () => send("flash", { erase: true })), { refusal }),
      ),
      h("p#flash-outcome", { "aria-live": "polite" }, outcome),
    ], Boolean(outcome)),
  ];
};

/** @type {Record<string, Step>} */
const STEPS = { print: printStep, find: findStep, calibrate: calibrateStep, pen: penStep };

/**
 * @param {State} state
 * @param {string} step
 * @param {Classroom} classroom
 * @param {Setup} setup
 */
function problemsOf(state, step, { stage }, { problems = [], missing = [], found = [], last_calibration }) {
  // On the static site no robot can be detected before a port is chosen, and the port chooser already says so.
  const shown = problems.filter(({ kind }) => !state.site || kind !== "no_robot");
  return [
    step === "calibrate" && last_calibration?.outcome === "cancelled" && notice(say("calibrate.cancelled"), say("calibrate.cancelled.cure")),
    missing.length > 0 && [missingNotice(missing), stage !== "finding" && portChooser(state)],
    shown.map(({ kind, words, target }) => h("div", { "data-kind": kind }, target && h("b.subject", {}, robotName(found, target)), problemNotice(words))),
    shown.length > 0 && step !== "find" && h("div.row", {}, button("", say("find.again"), () => send("find"))),
  ];
}

/** @param {FoundRobot[]} found */
function whichIsWhich(found) {
  const buttons = found.map(({ target }) => button("", robotName(found, target), () => send("light_up", { target }), { icon: "bulb", title: target }));
  return section("which", say("which.title"), [h("p", {}, say("which.how")), h("div#light-up.row", {}, buttons)]);
}

/**
 * @param {State} state
 * @param {Classroom} classroom
 */
export function setupTab(state, classroom) {
  if (!state.host.mayAct) return h("section.illustrated", {}, h("p#waiting.headline", {}, say("setup.waiting")), picture("welcome"));
  const step = shownStep(state, classroom);
  if (!step) return welcome(state, classroom);
  /** @type {Setup} */
  const setup = classroom.setup ?? {};
  const { found = [] } = setup;
  const names = ["print", "find", "pen"].map((name) => h("li", { "aria-current": name === (step === "calibrate" ? "pen" : step) && "step" }, h("span", {}, say(`step.${name}`))));
  return h("section#setup.illustrated", {},
    h("div.stack", {},
      h("div.way", {},
        button("#back.quiet", say("back"), () => goBack(classroom), { icon: "left", refusal: classroom.stage === "flashing" && say("flash.running") }),
        h("ol#steps", {}, names),
      ),
      h("div.stack", { key: step, "data-step": step }, STEPS[step](state, classroom, setup)),
      h("div#problems", { role: "alert" }, step !== "print" && problemsOf(state, step, classroom, setup)),
      found.length > 0 && (step === "find" || step === "pen") && whichIsWhich(found),
    ),
    picture(step),
  );
}
