/** A team's own simulated table: running its programs, pressing the robots' buttons, and watching them. */

import { on } from "../link.js";
import { playOwnSound } from "../match/sound.js";
import { h } from "../patch.js";
import { followScene } from "../sheet.js";
import { NO_SCENE, geometry, state } from "../state.js";
import { DARK, fiveButtons } from "../thymio.js";
import { button, iconButton, section } from "../widgets.js";
import { say } from "../words.js";
import { sendAfterSaving } from "../workshop/work.js";
import { infraredList } from "./infrared.js";
import { sheetPicture } from "./sheet-picture.js";

/** @import { Role } from "../protocol.js" */

/** @type {Role[]} */
export const ROBOTS = ["master", "drawer"];
const SPEEDS = [1, 3, 8];

const { page } = state;

/**
 * @param {string} what
 * @param {object} fields
 */
export function askStudio(what, fields = {}) {
  return sendAfterSaving("studio", { do: what, ...fields });
}

const programs = () => JSON.stringify([page.team.work?.master, page.team.work?.drawer, page.team.work?.stand_in]);

/** Whether the live table runs the programs as they are now. */
export function isTableCurrent() {
  return page.team.studio.table !== null && page.team.studio.running === programs();
}

export function run() {
  const { studio } = page.team;
  if (askStudio("run", { imperfect: studio.isImperfect, speed: studio.speed })) Object.assign(studio, { running: programs(), moment: null, comparison: null });
}

/** @param {Role} robot */
function keys(robot) {
  const { studio } = page.team;
  const press = (/** @type {string} */ name) => {
    const milliseconds = Math.min(Math.round(performance.now() - (studio.pressBegan || performance.now())), 2000);
    Object.assign(studio, { pressBegan: 0, moment: null, comparison: null });
    // A press is meant for the programs that are in the editors, so they are started first if they are not running.
    if (!isTableCurrent()) run();
    askStudio("press", { robot, button: name, milliseconds });
  };
  const describe = (/** @type {string} */ name) => ({ label: `${say(`which.${robot}`)}: ${name}`, repeats: "always" });
  return h("div.robot-keys", {},
    h("small", {}, say(`which.${robot}`)),
    h(`div#${robot}-keys.keys`, { onpointerdown: () => (studio.pressBegan = performance.now()) }, fiveButtons(describe, press)));
}

export function liveSheet() {
  const { scene, table } = page.team.studio;
  const waiting = [geometry().master, geometry().drawer].map(([x, y, degrees]) => /** @type {any} */ ({ at: [x, y], degrees, ...DARK }));
  return sheetPicture("#studio-paper", say("studio.table"), table ? { ink: scene.inkPath, robots: scene.robots } : { ink: "", robots: waiting });
}

export function robotKeys() {
  return h("div.stack", {}, ROBOTS.toReversed().map(keys));
}

export function tableControls() {
  const { studio } = page.team;
  const isPaused = studio.table?.speed === 0;
  const refusal = !studio.table && say("studio.not_running");
  const faster = () => {
    studio.speed = SPEEDS[(SPEEDS.indexOf(studio.speed) + 1) % SPEEDS.length];
    if (studio.table) askStudio("speed", { speed: studio.speed });
  };
  return h("div.row", {},
    button("#run-programs", say("studio.run"), run, { icon: "play", class: [!isTableCurrent() && "is-due"] }),
    iconButton("#pause-table", isPaused ? "step" : "pause", say(isPaused ? "studio.resume" : "studio.pause"), () => askStudio("speed", { speed: isPaused ? studio.speed : 0 }), { refusal }),
    button("#table-speed", `× ${studio.speed}`, faster, { title: say("studio.speed"), "aria-label": `${say("studio.speed")}: × ${studio.speed}`, "data-repeats": "always" }),
    button("#fresh-sheet", say("studio.fresh_sheet"), () => askStudio("fresh_sheet"), { refusal }));
}

/** @param {Role} robot the robot whose variables are listed */
export function tableDetails(robot) {
  const { studio } = page.team;
  const variables = studio.table?.variables[ROBOTS.indexOf(robot)] ?? [];
  const toggle = () => {
    studio.isImperfect = !studio.isImperfect;
    run();
  };
  return [
    section("studio-infrared", say("studio.infrared"), infraredList(studio.table?.infrared ?? []), true),
    section("studio-variables", say("studio.variables", { robot: say(`which.${robot}`) }),
      variables.length ? h("dl.variables", { translate: "no" }, variables.map(([name, values]) => [h("dt", {}, name), h("dd", {}, values.join(" "))])) : h("small", {}, say("studio.not_running")), true),
    h("div.row", {}, button("#imperfect", say("studio.imperfect"), toggle, { "aria-pressed": studio.isImperfect })),
  ];
}

on("studio_table", ({ table }) => (page.team.studio.table = table));
on("studio_scene", (/** @type {{scene: import("../protocol.js").scene}} */ { scene }) => {
  const { studio } = page.team;
  const { sound } = scene;
  if (sound && sound.number !== studio.soundsPlayed && page.tab === "team" && page.parts.team === "studio") playOwnSound(sound.notes);
  Object.assign(studio, { scene: followScene(studio.scene, scene), soundsPlayed: sound?.number ?? 0 });
});
// The host closes a table when its team's last device has gone, and a check that was under way is never answered.
on("welcome", () => Object.assign(page.team.studio, { table: null, scene: NO_SCENE, isChecking: false, comparison: null }));
