/** The team's work on this device. Each change goes to the host, and stays in the browser until the host has stored it. */

import { keep, kept } from "../kept.js";
import { on, render } from "../link.js";
import { flash } from "../problem.js";
import { say } from "../words.js";
import { ask, latest } from "./link.js";

/** @typedef {import("../protocol.js").Work} Work */
/** @typedef {{work: Work, follows: string[]}} Draft It follows what the host has stored or may have got, as fingerprints. */

export const MAX_CODE_BYTES = 64 * 1024;
/** How long the keys rest before the code is sent, so that a half-typed line is not underlined. */
export const TYPING_PAUSE_MS = 600;
const CLICKING_PAUSE_MS = 100;

/** @type {Work | null} */
export let work = null;
/** Whether the host has yet to answer for a token that this device holds. */
export let isEntering = false;
let isLeaving = false;
/** Counts the changes, and so tells whether a report is about the present work. */
let edit = 0;
let token = kept("team") ?? kept("team", "localStorage") ?? "";
/** @type {string[]} What the host has stored, and then all that was sent since. */
let versions = [];
let timer = 0;

/** @param {string} next */
function keepToken(next) {
  token = next;
  keep("team", token);
  keep("team", token, "localStorage");
}

/**
 * Plain HTTP has no `crypto.subtle`.
 * @param {Work} version
 */
function fingerprint({ cards, code, uses_code, mark }) {
  const text = JSON.stringify([cards, code, uses_code, mark]);
  return `${text.length} ${[...text].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) | 0, 0)}`;
}

/** @param {Draft | null} draft */
function keepDraft(draft) {
  keep(`draft ${token}`, draft && JSON.stringify(draft), "localStorage");
}

export function isTooLarge() {
  return new TextEncoder().encode(work?.code).length > MAX_CODE_BYTES;
}

export function isSaved() {
  return !edit || latest.team?.saved === edit;
}

/** The report, unless the work has changed since. */
export function currentReport() {
  const report = latest.team?.report;
  return report && (!edit || report.edit === edit) ? report : null;
}

/** Sends a change that is still waiting, so that what is asked next is about it. */
export function flush() {
  if (!timer || !work) return;
  clearTimeout(timer);
  timer = 0;
  if (!isTooLarge() && ask("save", { work, edit })) versions.push(fingerprint(work));
  keepDraft({ work, follows: versions });
}

/**
 * @param {Partial<Work>} changes
 * @param {number} pause before it is sent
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
 * Whether what this device could not send is to replace what the host has.
 * @param {Draft} draft
 */
function isWanted(draft) {
  if (fingerprint(draft.work) === versions[0]) return false;
  return draft.follows.includes(versions[0]) || confirm(say("confirm.keep_draft"));
}

function forget() {
  if (work && !isLeaving) flash(say("join.removed"));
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
  // Another host may hold the class's files for now, and the token is good again afterwards.
  isEntering = false;
  work = null;
  latest.team = null;
  render();
});
on("work", (/** @type {{token: string, work: Work, is_on_entering: boolean}} */ message) => {
  keepToken(message.token);
  const draft = /** @type {Draft | null} */ (JSON.parse(kept(`draft ${token}`, "localStorage") ?? "null"));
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
