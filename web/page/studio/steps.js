/** The studio's twelve steps: their tasks, their checks with a replay, and the comparison on imperfect robots. */

import { on } from "../link.js";
import { h } from "../patch.js";
import { inkPath } from "../sheet.js";
import { state } from "../state.js";
import { button, withCode } from "../widgets.js";
import { count, say, translated } from "../words.js";
import { celebrate } from "../workshop/celebration.js";
import { compileError, mistakeInWords } from "./programs.js";
import { sheetPicture } from "./sheet-picture.js";
import { askStudio } from "./table.js";

/** @import { CheckReport, Comparison, Role, StudioStep, TeamView } from "../protocol.js" */

/** @type {Record<Role, StudioStep[]>} */
const STEPS = {
  drawer: ["drive", "turn", "figures", "go_to_cell", "nine_marks", "stop_on_line"],
  master: ["choice", "column_and_row", "taken_cell", "send_and_wait", "win_and_draw", "light_and_sound"],
};
const ALL_STEPS = Object.values(STEPS).flat();

const { page } = state;

/** @param {TeamView} team */
export function shownStep({ studio_steps }) {
  return page.team.studio.step ?? ALL_STEPS.find((step) => !studio_steps.includes(step)) ?? ALL_STEPS[0];
}

/** @type {(step: StudioStep) => Role} */
export const robotOf = (step) => (STEPS.drawer.includes(step) ? "drawer" : "master");

/** @param {StudioStep} step */
const show = (step) => () => Object.assign(page.team.studio, { step, editor: null, checked: null, report: null, moment: null });

/** @param {TeamView} team */
export function stepButtons(team) {
  return h("div#studio-steps", {}, Object.entries(STEPS).map(([robot, steps]) =>
    h("div", { role: "group", "aria-label": say(`which.${robot}`) }, h("small", {}, say(`which.${robot}`)), steps.map((step, index) => {
      const isPassed = team.studio_steps.includes(step);
      const title = `${index + 1}. ${say(`studio.step.${step}`)}${isPassed ? " ✓" : ""}`;
      return button("", isPassed ? "✓" : index + 1, show(step), { title, "aria-label": title, "data-step": step, class: [isPassed && "climbed"], "aria-pressed": step === shownStep(team) });
    }))));
}

/** @param {TeamView} team */
export function task(team) {
  const { studio } = page.team;
  const step = shownStep(team);
  const source = page.team.work?.[robotOf(step)];
  const isCurrent = studio.checked === source;
  // A failure stays in view while the team mends it, but a pass holds only for the program that was checked.
  const report = studio.report?.step === step && (isCurrent || studio.report.failure) ? studio.report : null;
  const mistake = compileError(team, robotOf(step));
  const next = report && !report.failure && ALL_STEPS[ALL_STEPS.indexOf(step) + 1];
  const check = () => Object.assign(studio, { step, checked: source, report: null, moment: null, comparison: null, isChecking: !mistake && askStudio("check", { step }) });
  const verdict = report && (report.failure ? translated(report.failure) : say("studio.passed"));
  const words = isCurrent && mistake ? mistakeInWords(mistake) : verdict;
  return h("div#studio-task.card", {},
    h("p", {}, h("b", {}, say(`studio.step.${step}`), ". "), withCode(say(`studio.task.${step}`))),
    next ? button("#next-step.primary", say("studio.next"), show(next), { icon: "right" })
      : button("#check-step.primary", say("studio.check"), check, { class: [studio.isChecking && "thinking"], "aria-busy": studio.isChecking }),
    h("p#check-words", { "aria-live": "polite", class: [report && !report.failure && "passed", !isCurrent && "outdated"] }, words && withCode(words)));
}

/**
 * @param {CheckReport} report
 * @param {number} index the moment to show
 */
export function replay({ step, moments, ink, wanted }, index) {
  const { studio } = page.team;
  const { seconds, pressed, robots, sent, ink: points } = moments[index];
  const sending = sent.map((value, robot) => value > 0 && `${say("studio.sends", { robot: say(robot ? "which.drawer" : "which.master") })} ${value}`);
  const words = [`${count(Math.round(seconds * 10) / 10)} s`, pressed && say("studio.pressed", { button: pressed }), ...sending];
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => (studio.moment = Number(target.value));
  return {
    picture: sheetPicture("#replay-paper", say("studio.replay"), { ink: inkPath(ink.slice(0, points)), robots, wanted, view: STEPS.drawer.slice(0, 3).includes(step) ? "start" : "table" }),
    caption: h("label#studio-replay.field", {},
      h("span", {}, say("studio.replay"), ": ", words.filter(Boolean).join(" · ")),
      h("input", { type: "range", min: 0, max: moments.length - 1, value: String(index), oninput })),
  };
}

export function comparisonSwitch() {
  const { studio } = page.team;
  const toggle = () => (studio.comparison = !studio.comparison && askStudio("compare") ? "running" : null);
  return button("#compare", say("studio.compare"), toggle, { "aria-pressed": studio.comparison !== null, class: [studio.comparison === "running" && "thinking"] });
}

/** @param {Comparison} comparison */
export function comparisonView(comparison) {
  return h("div#comparison", {}, /** @type {const} */ (["team", "morpion"]).map((whose) => {
    const sheets = comparison[whose];
    const gaps = sheets.map(({ gap_mm }) => gap_mm).sort((one, other) => one - other);
    const words = say(`studio.compare.${whose}`, { mm: gaps[gaps.length >> 1] });
    return h("figure", {}, sheetPicture("", words, { ink: sheets.map(({ ink }) => inkPath(ink)).join(""), view: "cells" }), h("figcaption", {}, words));
  }));
}

on("studio_check", (/** @type {CheckReport} */ report) => {
  if (!page.team.studio.isChecking) return;
  Object.assign(page.team.studio, { report, isChecking: false, moment: report.moments.length ? report.moments.length - 1 : null });
  if (!report.failure) celebrate(`${say(`studio.step.${report.step}`)} ✓`);
});
on("studio_comparison", (comparison) => {
  const { studio } = page.team;
  if (studio.comparison) Object.assign(studio, { comparison, isChecking: false });
});
on("error", () => {
  const { studio } = page.team;
  studio.isChecking = false;
  if (studio.comparison === "running") studio.comparison = null;
});
