/** Saving files from the page, and loading several files with a result for each. */

import { on, receive, transport } from "./link.js";
import { h } from "./patch.js";
import { render } from "./render.js";
import { state } from "./state.js";
import { showToast } from "./widgets.js";
import { say, translated } from "./words.js";

/** @typedef {Omit<import("./state.js").FileResult, "name">} Outcome */

/**
 * The most bytes of a file that are uploaded. This is one byte over the largest limit, which is that of a saved class, so
 * that Morpion rejects an oversized file without the whole file being sent.
 */
const MOST_BYTES = 64 * 2 ** 20 + 1;

/**
 * @param {string} name
 * @param {Blob} contents
 */
export function download(name, contents) {
  Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(contents) }).click();
}

/**
 * Saves one of the host's zip files, and returns whether there was one.
 * @param {import("./link.js").ZipName} name
 */
export async function saveZip(name) {
  const archive = await transport.zip(name).catch(() => null);
  if (archive) download(`morpion-${name}.zip`, archive);
  return archive !== null;
}

export async function saveReport() {
  showToast(say((await saveZip("report")) ? "report.saved" : "report.failed"));
}

/** @param {import("./protocol.js").error} refusal */
export function refusalWords({ code, text, words }) {
  if (words) return [words.cause, words.detail, words.cure].map(translated).filter(Boolean).join(" ");
  return code === "bad_message" ? text : say(`refusal.${code}`);
}

/**
 * Loads a saved match, calibration or class.
 * @param {File} file
 * @returns {Promise<Outcome>}
 */
export async function loadStoredFile(file) {
  const json = await transport.load(file.name, file.slice(0, MOST_BYTES));
  const answer = JSON.parse(json);
  if (answer.type === "error") return { text: refusalWords(answer), isRefused: true };
  receive(json);
  if (answer.type === "class_loaded") return { text: say("files.loaded_class", { name: answer.name }), isRefused: false };
  return { text: say(answer.match ? "files.loaded_match" : "files.loaded_calibration", { name: answer.calibration }), isRefused: false };
}

/**
 * Loads the files one after another, and lists the result of each.
 * @param {File[]} files
 * @param {(file: File) => Promise<Outcome>} load
 */
export async function loadEach(files, load) {
  /** @type {import("./state.js").FileResult[]} */
  const results = files.map(({ name }) => ({ name, text: null, isRefused: false }));
  state.page.fileResults = results;
  for (const [index, file] of files.entries()) {
    Object.assign(results[index], await load(file).catch(() => ({ text: say("files.failed", { name: file.name }), isRefused: true })));
    render();
  }
}

/** @param {import("./state.js").FileResult[]} results */
export function fileResults(results) {
  return h("ul#file-results", { "aria-live": "polite" }, results.map(({ name, text, isRefused }) =>
    h("li", { class: [isRefused && "refused"] }, h("b", {}, text === null ? "…" : isRefused ? "✕" : "✓", " ", name), " ", text)));
}

on("file", ({ name, text }) => download(name, new Blob([text], { type: "application/octet-stream" })));
