/** The page's entry point on the static site, where the classroom runs in a web worker instead of a host. */

import "./main.js";
import "./offline.js";
import { byId, rebuild } from "./dom.js";
import { saveSetting, loadSetting } from "./browser-storage.js";
import { connectTo, on, receive, render } from "./link.js";
import { offerPorts } from "./port-chooser.js";
import { notice } from "./problem.js";
import { say } from "./words.js";

/**
 * @typedef {"starting" | "other_tab" | "storage_forbidden" | "storage_full" | "failed" | null} Condition
 * @typedef {string | {condition: Condition} | {zip: Blob | null}} FromWorker A message from the worker. A string is a
 *   JSON message in the same format as on the host's WebSocket.
 */

const worker = new Worker(new URL("classroom-worker.js", import.meta.url), { type: "module" });
/** @type {((zip: Blob | null) => void)[]} */
const awaitedZips = [];
/** @type {Condition} */
let condition = "starting";
let mustNotBeCutShort = false;

/** @param {Condition} next */
function showCondition(next) {
  condition = next;
  // Terminating the worker closes the serial ports. The robots then continue as they do when a host is killed.
  if (condition === "failed") worker.terminate();
  render();
}

worker.onerror = () => showCondition("failed");
worker.onmessage = (/** @type {MessageEvent<FromWorker>} */ { data }) => {
  if (typeof data === "string") receive(data);
  else if ("zip" in data) awaitedZips.shift()?.(data.zip);
  else showCondition(data.condition);
};

on("render", () => {
  rebuild(byId("condition"), condition, () => (condition ? [notice(say(`site.${condition}`), say(`site.${condition}.cure`))] : []));
});
// Remember this tab's match. A reload ends the worker, and the next worker resumes the match, so that a reload behaves
// as it does with a host.
on("state", (/** @type {import("./protocol.js").state} */ { stage, match }) => {
  if (stage !== "finding" && stage !== "checking") saveSetting("match", match && !match.ending ? (match.match ?? "") : "");
  mustNotBeCutShort = stage === "flashing" || Boolean(match?.ending);
});
addEventListener("beforeunload", (event) => mustNotBeCutShort && event.preventDefault());

connectTo({
  send: (action) => worker.postMessage({ action }),
  sendToWorkshop: (workshopAction) => {
    worker.postMessage({ workshopAction });
    return true;
  },
  zip: (name) =>
    new Promise((resolve, reject) => {
      awaitedZips.push((zip) => (zip ? resolve(zip) : reject(new Error(`no ${name}.zip`))));
      worker.postMessage({ wantsZip: name });
    }),
  load: async (name, file) => worker.postMessage({ file: { name, bytes: new Uint8Array(await file.arrayBuffer()) } }),
});
offerPorts(() => worker.postMessage({ hasNewPort: true }));
worker.postMessage({ start: { settings: Object.fromEntries(new URLSearchParams(location.search)), match: loadSetting("match") } });
document.body.classList.add("site");
render();
