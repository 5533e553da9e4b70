/** The editor of a robot's program, with the programs that a team can begin from, and the team's files. */

import { download } from "../files.js";
import { on, requestFromWorkshop } from "../link.js";
import { h } from "../patch.js";
import { beforeEachRender } from "../render.js";
import { state } from "../state.js";
import { button, fileButton, section, showToast } from "../widgets.js";
import { count, say, translated } from "../words.js";
import { codeEditor } from "../workshop/editor.js";
import { readText } from "../workshop/hand-in-files.js";
import { TYPING_PAUSE_MS, change, isTooLarge } from "../workshop/work.js";
import { ROBOTS, askStudio, isTableCurrent } from "./table.js";

/** @import { Role, TeamView, Work } from "../protocol.js" */

/** The size limit of a file that is opened. A file from VPL or Blockly holds its blocks as well as its program. */
const MAX_FILE_BYTES = 150 * 1024;
/** An example for each entry of the short reference, by the last part of the entry's message id. */
const EXAMPLES = {
  motors: "motor.left.target = 100\nmotor.right.target = -100",
  button: "onevent button.forward\n  if button.forward == 1 then … end",
  timer: "timer.period[0] = 500\nonevent timer0 …",
  sequence: "var stage = 0\nonevent timer0\n  stage++\n  if stage == 1 then …\n  elseif stage == 2 then … end",
  sub: "sub drive …\ncallsub drive",
  infrared: "call prox.comm.enable(1)\nprox.comm.tx = 23\nonevent prox.comm\n  order = prox.comm.rx",
  ground: "onevent prox\n  if prox.ground.delta[0] < white / 2 then … end",
  lights: "call leds.top(32, 0, 0)\ncall leds.circle(32, 0, 0, 0, 0, 0, 0, 0)",
  sound: "call sound.freq(440, 10)",
};

const { host, page } = state;

/**
 * Saves a program as a file that Aseba Studio and Thymio Suite open. It needs no connection to the host.
 * @param {Role} robot
 * @param {string} source
 */
function saveProgram(robot, source) {
  const escaped = source.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const xml = `<!DOCTYPE aesl-source>\n<network>\n<node nodeId="1" name="thymio-II">${escaped}</node>\n</network>\n`;
  download(`${robot}.aesl`, new Blob([xml], { type: "application/octet-stream" }));
}

/**
 * @param {Role} robot
 * @param {File} file
 */
async function openProgram(robot, file) {
  const text = file.size <= MAX_FILE_BYTES && (await readText(file));
  if (text === false || text.includes("\0")) showToast(say("studio.not_a_program", { name: file.name }));
  else askStudio("open_file", { robot, name: file.name, text });
}

/**
 * The compile error of a robot's program, or null if it has none or the host has yet to compile it.
 * @param {TeamView} team
 * @param {Role} robot
 */
export function compileError({ robot_programs, edit }, robot) {
  return (edit === page.team.edit && robot_programs?.[ROBOTS.indexOf(robot)].mistake) || null;
}

/** @param {Pick<import("../protocol.js").SourceMistake, "line" | "message">} mistake */
export const mistakeInWords = ({ line, message }) => say("code.mistake", { line, message: translated(message) });

/**
 * The compile error of a robot's program, or else the run-time fault that has halted it.
 * @param {TeamView} team
 * @param {Role} robot
 */
function problemOf(team, robot) {
  const fault = isTableCurrent() && page.team.work?.stand_in !== robot && page.team.studio.table?.faults[ROBOTS.indexOf(robot)];
  return compileError(team, robot) || (fault && { ...fault, from: -1, to: -1 }) || null;
}

/**
 * @param {TeamView} team
 * @param {Work} work
 * @param {Role} robot
 */
export function programEditor(team, work, robot) {
  const { studio } = page.team;
  const other = ROBOTS[1 - ROBOTS.indexOf(robot)];
  const problem = problemOf(team, robot);
  const free = team.robot_programs?.[ROBOTS.indexOf(robot)].free_words ?? null;
  const tabs = ROBOTS.toReversed().map((name) =>
    button("", [say(`which.${name}`), problemOf(team, name) && " ⚠"], () => (studio.editor = name), { "data-robot": name, "aria-pressed": name === robot }));
  const example = (/** @type {string} */ name) =>
    button(`#example-${name}`, say(`studio.example.${name}`), () => askStudio("example", { robot, example: name, language: state.language }));
  const starter = example("starter");
  const reference = Object.entries(EXAMPLES).map(([name, code]) => [h("dt", {}, code), h("dd", {}, say(`studio.reference.${name}`))]);
  const isEmpty = work[robot] === "";
  return h("div#studio-program.stack", {},
    h("div.segments", {}, tabs),
    h("div.card.stack", {},
      isEmpty && h("div.row", {}, h("span", {}, say("studio.empty")), starter),
      work.stand_in === robot && h("div#stand-in-plays.row.alert", {},
        h("span", {}, say("studio.stand_in.plays")), button("", say("studio.stand_in.end"), () => change({ stand_in: null }))),
      codeEditor(`${robot}-code`, work[robot], {
        label: `${say(`which.${robot}`)}. ${free === null ? "" : say("studio.free_words", { words: count(free) })}`,
        names: host.thymioNames ?? [],
        mistake: problem,
        problem: isTooLarge([robot]) ? say("studio.too_large") : problem && mistakeInWords(problem),
        edit: (source) => change({ [robot]: source }, TYPING_PAUSE_MS),
      }),
      section("studio-reference", say("reference.title"), h("dl.reference", { translate: "no" }, reference), true),
      h("div.row", {},
        button("#stand-in", say(`studio.stand_in.${other}`), () => change({ stand_in: work.stand_in === other ? null : other }), { "aria-pressed": work.stand_in === other }),
        !isEmpty && starter,
        example("morpion"),
        fileButton("program-file", say("studio.open_file"), ([file]) => openProgram(robot, file)),
        button("#save-program", say("studio.save_file"), () => saveProgram(robot, work[robot]), { icon: "save" }))));
}

on("studio_program", (/** @type {{robot: Role, source: string}} */ { robot, source }) => {
  const open = () => {
    change({ [robot]: source });
    scrollTo(0, 0);
  };
  const present = page.team.work?.[robot] ?? "";
  if (present.trim() === "" || present === source) open();
  else page.question = { text: say(`confirm.replace_program.${robot}`), label: say("work.replace"), onYes: open };
});
on("studio_names", ({ names }) => (host.thymioNames = names));
beforeEachRender(() => {
  if (!host.thymioNames && host.team && !page.isEntering && page.parts.team === "studio" && requestFromWorkshop("studio", { do: "names" })) host.thymioNames = [];
});
