/**
 * This device's copy of the team's work. Each change is sent to the host, and is also kept as a draft in the browser
 * until the host confirms that it has stored the change. Changes from the team's other devices are merged in.
 */

import { saveSetting, loadSetting } from "../browser-storage.js";
import { on, requestFromWorkshop, sendToWorkshop } from "../link.js";
import { state } from "../state.js";
import { mergeTexts } from "../text-change.js";
import { say } from "../words.js";
import { noteEntered } from "./membership.js";

/** @import { Work } from "../protocol.js" */
/** @typedef {Pick<typeof state.page.team, "base" | "sent"> & {work: Work}} Draft Work that the host has not confirmed yet. */

export const MAX_CODE_BYTES = 64 * 1024;
export const MAX_ROBOT_PROGRAM_BYTES = 32 * 1024;
/** How long after the last keystroke the code is sent, so that a half-typed line is not underlined as an error. */
export const TYPING_PAUSE_MS = 600;
const CLICKING_PAUSE_MS = 100;
/** The most unconfirmed versions that a draft remembers. */
const MAX_SENT = 10;

const { host, page } = state;

/** @type {(one: unknown, other: unknown) => boolean} */
const areEqual = (one, other) => JSON.stringify(one) === JSON.stringify(other);
/** @type {(one: Work, other: Work) => boolean} */
const isSameWork = (one, other) => areEqual({ ...one, language: "" }, { ...other, language: "" });

function keepDraft() {
  const { token, work, base, sent } = page.team;
  const draft = isSaved() ? null : JSON.stringify({ work, base, sent });
  // The tab's own copy survives whatever another tab of the same team stores, and the other copy survives the tab.
  saveSetting(`draft ${token}`, draft);
  saveSetting(`draft ${token}`, draft, "localStorage");
}

/** @param {("code" | "master" | "drawer")[]} parts the parts of the work to check */
export function isTooLarge(parts = ["code", "master", "drawer"]) {
  return parts.some((part) => new TextEncoder().encode(page.team.work?.[part]).length > (part === "code" ? MAX_CODE_BYTES : MAX_ROBOT_PROGRAM_BYTES));
}

export function isSaved() {
  return host.team?.saved === page.team.edit && !page.team.isInConflict;
}

/** Returns the latest grading report, or null if there is none or the work has changed since it was graded. */
export function currentReport() {
  const report = host.team?.report;
  return report?.edit === page.team.edit ? report : null;
}

export function flush() {
  const own = page.team;
  const { work, edit } = own;
  if (!own.saveTimer || !work) return;
  clearTimeout(own.saveTimer);
  own.saveTimer = 0;
  if (isTooLarge() || own.isInConflict || page.isEntering) return;
  if (requestFromWorkshop("save", { work, edit, after: own.receivedEdit })) own.sent = [...own.sent, { edit, work }].slice(-MAX_SENT);
  keepDraft();
}

/**
 * Sends an action after any pending change, so that the action applies to the current work.
 * @param {string} action
 * @param {object} fields
 */
export function sendAfterSaving(action, fields = {}) {
  flush();
  return sendToWorkshop(action, fields);
}

/**
 * Applies changes to the work, stores a draft, and schedules sending the work to the host.
 * @param {Partial<Work>} changes
 * @param {number} pause the delay before the work is sent, in milliseconds
 */
export function change(changes, pause = CLICKING_PAUSE_MS) {
  const own = page.team;
  if (!own.work) return;
  own.work = { ...own.work, ...changes, language: state.language };
  own.edit = Math.max(own.edit + 1, Date.now());
  keepDraft();
  clearTimeout(own.saveTimer);
  own.saveTimer = setTimeout(flush, pause);
}

export function leave() {
  page.team.isLeaving = sendAfterSaving("exit");
}

/**
 * Merges the changes that this device and another have made to `base`. Where both have changed the same thing, `merged`
 * has this device's version and `rejected` has the other's.
 * @param {Partial<Work>} base
 * @param {Work} own
 * @param {Work} other
 */
function merge(base, own, other) {
  /** @type {Record<string, unknown>[]} */
  const [merged, rejected] = [{ ...other }, {}];
  for (const [name, mine] of Object.entries(own)) {
    const [before, theirs] = [base, other].map((version) => version[/** @type {keyof Work} */ (name)]);
    if (name === "language" || areEqual(mine, before) || areEqual(mine, theirs)) continue;
    const areTexts = typeof before === "string" && typeof theirs === "string" && typeof mine === "string";
    const combined = areEqual(theirs, before) ? mine : areTexts ? mergeTexts(before, theirs, mine) ?? undefined : undefined;
    merged[name] = combined === undefined ? mine : combined;
    if (combined === undefined) rejected[name] = theirs;
  }
  return { merged: /** @type {Work} */ (merged), rejected };
}

/**
 * @param {Work} stored the host's version
 * @param {Partial<Work>} rejected the parts of it that conflict with this device's changes
 */
function askWhichToKeep(stored, rejected) {
  const settle = (/** @type {Partial<Work>} */ changes) => () => {
    Object.assign(page.team, { base: stored, isInConflict: false });
    change(changes);
  };
  const otherwise = { label: say("work.discard_draft"), act: settle(rejected) };
  page.question = { text: say("confirm.keep_draft"), label: say("work.use_draft"), onYes: settle({}), otherwise };
}

/**
 * Takes in the host's version of the work, and keeps whatever this device has changed that the host does not have.
 * @param {Extract<import("../protocol.js").WorkshopMessage, {type: "work"}>} message
 */
function receiveWork({ token, work: stored, edit, accepted, is_on_entering }) {
  noteEntered(token);
  const own = page.team;
  const unconfirmed = is_on_entering && (loadSetting(`draft ${token}`) ?? loadSetting(`draft ${token}`, "localStorage"));
  /** @type {Partial<Draft>} */
  const draft = own.work ? { ...own, work: own.work } : JSON.parse(unconfirmed || "{}");
  // A new connection does not know which of the versions that were sent before have arrived.
  const arrived = draft.sent?.findLast((version) => (is_on_entering ? isSameWork(version.work, stored) : version.edit === accepted));
  // The host may have had this very draft, and have ended before it could store it. Nothing is then known to be in common.
  const mayBeLost = unconfirmed && areEqual(draft.work, draft.base);
  const base = arrived?.work ?? (mayBeLost ? {} : (draft.base ?? {}));
  const { merged, rejected } = merge(base, draft.work ?? stored, stored);
  const conflicts = Object.keys(rejected);
  if (own.isInConflict) page.question = null;
  // A part that is in conflict keeps its old base, so that the conflict is found again after a reload.
  const unsettled = Object.fromEntries(conflicts.map((name) => [name, base[/** @type {keyof Work} */ (name)]]));
  clearTimeout(own.saveTimer);
  Object.assign(own, { work: merged, base: { ...stored, ...unsettled }, sent: [], edit, receivedEdit: edit, saveTimer: 0, isInConflict: conflicts.length > 0 });
  if (own.isInConflict) askWhichToKeep(stored, rejected);
  if (isSameWork(merged, stored)) keepDraft();
  else change({});
}

on("work", receiveWork);
on("team", (/** @type {{team: import("../protocol.js").TeamView | null}} */ { team }) => {
  const own = page.team;
  if (!team || !own.work) return;
  const confirmed = own.sent.findIndex(({ edit }) => edit === team.saved);
  if (confirmed >= 0) Object.assign(own, { base: own.sent[confirmed].work, sent: own.sent.slice(confirmed + 1) });
  if (confirmed >= 0 || isSaved()) keepDraft();
});
