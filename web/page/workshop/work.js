/**
 * This device's copy of the team's work. Each change is sent to the host, and is also kept as a draft in the browser
 * until the host confirms that it has stored the change.
 */

import { saveSetting, loadSetting } from "../browser-storage.js";
import { on, render } from "../link.js";
import { showToast } from "../problem.js";
import { say } from "../words.js";
import { ask, latest } from "./link.js";

/** @typedef {import("../protocol.js").Work} Work */
/**
 * @typedef {{work: Work, follows: string[]}} Draft Work that the host has not confirmed yet. `follows` holds the
 *   fingerprints of the versions that the draft builds on: the one that the host had stored, and those sent since.
 */

export const MAX_CODE_BYTES = 64 * 1024;
/** How long after the last keystroke the code is sent, so that a half-typed line is not underlined as an error. */
export const TYPING_PAUSE_MS = 600;
const CLICKING_PAUSE_MS = 100;

/** @type {Work | null} */
export let work = null;
/** True while this device waits for the host to accept or reject its stored team token. */
export let isEntering = false;
let isLeaving = false;
/**
 * The number of the latest edit, which increases with each change. It shows whether a report is for the current work.
 */
let edit = 0;
let token = loadSetting("team") ?? loadSetting("team", "localStorage") ?? "";
/** @type {string[]} The fingerprints of the version that the host has stored, and of every version sent since. */
let versions = [];
let timer = 0;

/** @param {string} next */
function keepToken(next) {
  token = next;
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
  saveSetting(`draft ${token}`, draft && JSON.stringify(draft), "localStorage");
}

export function isTooLarge() {
  return new TextEncoder().encode(work?.code).length > MAX_CODE_BYTES;
}

export function isSaved() {
  return !edit || latest.team?.saved === edit;
}

/** Returns the latest grading report, or null if there is none or the work has changed since it was graded. */
export function currentReport() {
  const report = latest.team?.report;
  return report && (!edit || report.edit === edit) ? report : null;
}

/** Sends any pending change at once, so that the next request to the host applies to the current work. */
export function flush() {
  if (!timer || !work) return;
  clearTimeout(timer);
  timer = 0;
  if (!isTooLarge() && ask("save", { work, edit })) versions.push(fingerprint(work));
  keepDraft({ work, follows: versions });
}

/**
 * Applies changes to the work, stores a draft, and schedules sending the work to the host.
 * @param {Partial<Work>} changes
 * @param {number} pause the delay before the work is sent, in milliseconds
 */
export function change(changes, pause = CLICKING_PAUSE_MS) {
  if (!work) return;
  work = { ...work, ...changes, language: document.documentElement.lang };
  edit = Math.max(edit + 1, Date.now());
  keepDraft({ work, follows: versions });
  clearTimeout(timer);
  timer = setTimeout(flush, pause);
  render();
}

export function leave() {
  flush();
  isLeaving = ask("exit");
}

/**
 * Whether this device's unsent draft should replace the work that the host has stored. Asks the user if the host's
 * version is not one that the draft builds on.
 * @param {Draft} draft
 */
function isWanted(draft) {
  if (fingerprint(draft.work) === versions[0]) return false;
  return draft.follows.includes(versions[0]) || confirm(say("confirm.keep_draft"));
}

function forget() {
  if (work && !isLeaving) showToast(say("join.removed"));
  isLeaving = false;
  if (isSaved()) keepDraft(null);
  keepToken("");
  work = null;
  isEntering = false;
  render();
}

on("welcome", () => {
  isLeaving = false;
  isEntering = token !== "" && ask("enter", { token });
  render();
});
on("unknown_token", () => {
  // Keep the token. Another host process may have locked the class's files, and the token is valid again afterwards.
  isEntering = false;
  work = null;
  latest.team = null;
  render();
});
on("work", (/** @type {{token: string, work: Work, is_on_entering: boolean}} */ message) => {
  keepToken(message.token);
  const draft = /** @type {Draft | null} */ (JSON.parse(loadSetting(`draft ${token}`, "localStorage") ?? "null"));
  const typedMeanwhile = timer ? work : null;
  versions = [fingerprint(message.work)];
  work = message.work;
  isEntering = false;
  edit = 0;
  const unsent = message.is_on_entering && draft && isWanted(draft) ? draft.work : typedMeanwhile;
  if (unsent) change(unsent);
  else keepDraft(null);
  render();
});
on("team", ({ team }) => {
  if (!team) return forget();
  if (edit && team.saved === edit) {
    versions = versions.slice(-1);
    keepDraft(null);
  }
});
