/** Loads the files in which teams have saved their players into the class. */

import { refusalWords } from "../files.js";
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
function readText(file) {
  const reader = new FileReader();
  reader.readAsText(file);
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
  });
}

/** @param {string} text */
const refused = (text) => ({ text, isRefused: true });

/** @param {File} file */
export async function loadHandIn(file) {
  const { name } = file;
  if (file.size > 2 * MAX_FILE_BYTES) return refused(say("code.too_large"));
  const text = await readText(file);
  if (!/\.(aseba|txt)$/i.test(name) || text.includes("\0")) return refused(say("class.not_a_player", { name }));
  if (text.length > MAX_FILE_BYTES) return refused(say("code.too_large"));
  if (!sendToWorkshop("import", { name, text })) return refused(say("refusal.offline"));
  // The host sends "welcome" after a lost connection, in which the answer may have been lost too.
  const answer = await nextMessage(["imported", "error", "welcome"]);
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  if (answer.type === "imported") return { text: say("class.imported", { name: answer.name }), isRefused: false };
  return refused(answer.type === "error" ? refusalWords(answer) : say("files.failed", { name }));
}
