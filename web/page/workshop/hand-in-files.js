/** Loads the files in which teams have saved their players, and saved classes. */

import { loadStoredFile, refusalWords } from "../files.js";
import { nextMessage, sendToWorkshop } from "../link.js";
import { say } from "../words.js";
import { MAX_CODE_BYTES } from "./work.js";

/** The size limit of an imported player: the limit for code, plus space for the header comments of a saved file. */
const MAX_FILE_BYTES = MAX_CODE_BYTES + 1024;
/** The pause after each file, which keeps the page under the host's rate limit of twenty messages a second. */
const PAUSE_MS = 60;

/**
 * Reads a file as text. Unlike `File.text()`, a `FileReader` honours a byte-order mark, so it can decode the UTF-16
 * files that Notepad saves as "Unicode".
 * @param {File} file
 * @returns {Promise<string>}
 */
export function readText(file) {
  const reader = new FileReader();
  reader.readAsText(file);
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
  });
}

/** @param {string} text */
const refused = (text) => ({ text, isRefused: true });

/**
 * Returns the text of a player's file, or else the reason why the file is no player.
 * @param {File} file
 * @returns {Promise<{text?: string, refusal?: string}>}
 */
export async function readPlayerFile(file) {
  if (file.size > 2 * MAX_FILE_BYTES) return { refusal: say("code.too_large") };
  const text = await readText(file);
  if (!/\.(aseba|txt)$/i.test(file.name) || text.includes("\0")) return { refusal: say("class.not_a_player", { name: file.name }) };
  return text.length > MAX_FILE_BYTES ? { refusal: say("code.too_large") } : { text };
}

/**
 * Loads a saved class, or adds a player to the current class.
 * @param {File} file
 */
export async function loadIntoTheWorkshop(file) {
  const isAClass = /\.(json|zip)$/i.test(file.name) || (await file.slice(0, 100).text()).includes("morpion_class");
  return isAClass ? loadStoredFile(file) : loadHandIn(file);
}

/**
 * @param {File} file
 * @returns {Promise<import("../files.js").Outcome & {team?: number}>}
 */
export async function loadHandIn(file) {
  const { name } = file;
  const { text, refusal } = await readPlayerFile(file);
  if (refusal) return refused(refusal);
  if (!sendToWorkshop("import", { name, text })) return refused(say("refusal.offline"));
  // The host sends "welcome" after a lost connection, in which the answer may have been lost too.
  const answer = await nextMessage(["imported", "error", "welcome"]);
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  if (answer.type === "imported") return { text: say("class.imported", { name: answer.name }), isRefused: false, team: answer.team };
  return refused(answer.type === "error" ? refusalWords(answer) : say("files.failed", { name }));
}
