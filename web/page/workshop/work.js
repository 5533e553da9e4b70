/**
 * This device's copy of the team's work. Each change is sent to the host, and is also kept as a draft in the browser
 * until the host confirms that it has stored the change.
 */

import { saveSetting, loadSetting } from "../browser-storage.js";
import { on, requestFromWorkshop, sendToWorkshop } from "../link.js";
import { state } from "../state.js";
import { showToast } from "../widgets.js";
import { say } from "../words.js";

/** @import { Work } from "../protocol.js" */
/**
 * @typedef {{work: Work, follows: string[]}} Draft Work that the host has not confirmed yet. `follows` holds the
 *   fingerprints of the versions that the draft builds on: the one that the host had stored, and those sent since.
 */

export const MAX_CODE_BYTES = 64 * 1024;
/** How long after the last keystroke the code is sent, so that a half-typed line is not underlined as an error. */
export const TYPING_PAUSE_MS = 600;
const CLICKING_PAUSE_MS = 100;

const { host, page: { team: own } } = state;

/** @param {string} token */
function keepToken(token) {
  own.token = token;
  saveSetting("team", token);
  saveSetting("team", token, "localStorage");
}

/**
 * Returns a simple hash of a version of the work. `crypto.subtle` is not used, since plain HTTP pages do not have it.
 * @param {Work} version
 */
function fingerprint({ cards, code, uses_code, mark }) {
  const text = JSON.stringify([cards, code, uses_code, mark]);
  return `${text.length} ${[...text].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) | 0, 0)}`;
}

/** @param {Draft | null} draft */
function keepDraft(draft) {
  saveSetting(`draft ${own.token}`, draft && JSON.stringify(draft), "localStorage");
}

export function isTooLarge() {
  return new TextEncoder().encode(own.work?.code).length > MAX_CODE_BYTES;
}

export function isSaved() {
  return !own.edit || host.team?.saved === own.edit;
}

/** Returns the latest grading report, or null if there is none or the work has changed since it was graded. */
export function currentReport() {
  const report = host.team?.report;
  return report && (!own.edit || report.edit === own.edit) ? report : null;
}

function flush() {
  const { work, edit, versions } = own;
  if (!own.saveTimer || !work) return;
  clearTimeout(own.saveTimer);
  own.saveTimer = 0;
  if (!isTooLarge() && requestFromWorkshop("save", { work, edit })) versions.push(fingerprint(work));
  keepDraft({ work, follows: versions });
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
  if (!own.work) return;
  own.work = { ...own.work, ...changes, language: state.language };
  own.edit = Math.max(own.edit + 1, Date.now());
  keepDraft({ work: own.work, follows: own.versions });
  clearTimeout(own.saveTimer);
  own.saveTimer = setTimeout(flush, pause);
}

export function leave() {
  own.isLeaving = sendAfterSaving("exit");
}

/**
 * Lets this device's unsent draft replace the work that the host has stored. Asks first if the host's version is not one
 * that the draft builds on.
 * @param {Draft} draft
 */
function restore({ work, follows }) {
  if (follows.includes(own.versions[0])) return change(work);
  const otherwise = { label: say("work.discard_draft"), act: () => keepDraft(null) };
  state.page.question = { text: say("confirm.keep_draft"), label: say("work.use_draft"), onYes: () => change(work), otherwise };
}

function forget() {
  if (own.work && !own.isLeaving) showToast(say("join.removed"));
  if (isSaved()) keepDraft(null);
  keepToken("");
  Object.assign(own, { work: null, isEntering: false, isLeaving: false });
}

on("welcome", () => {
  own.isLeaving = false;
  own.isEntering = own.token !== "" && requestFromWorkshop("enter", { token: own.token });
});
on("unknown_token", () => {
  // Keep the token. Another host process may have locked the class's files, and the token is valid again afterwards.
  Object.assign(own, { work: null, isEntering: false });
  host.team = null;
});
on("work", (/** @type {{token: string, work: Work, is_on_entering: boolean}} */ { token, work, is_on_entering }) => {
  keepToken(token);
  const draft = /** @type {Draft | null} */ (JSON.parse(loadSetting(`draft ${token}`, "localStorage") ?? "null"));
  const typedMeanwhile = own.saveTimer ? own.work : null;
  Object.assign(own, { work, versions: [fingerprint(work)], isEntering: false, edit: 0 });
  if (is_on_entering && draft && fingerprint(draft.work) !== own.versions[0]) restore(draft);
  else if (typedMeanwhile) change(typedMeanwhile);
  else keepDraft(null);
});
on("team", ({ team }) => {
  host.team = team;
  if (!team) return forget();
  if (own.edit && team.saved === own.edit) {
    own.versions = own.versions.slice(-1);
    keepDraft(null);
  }
});
