/** The page's entry point on the static site, where the classroom runs in a web worker instead of a host. */

import "./main.js";
import { saveSetting, loadSetting } from "./browser-storage.js";
import { connectTo, on, receive } from "./link.js";
import { keepForOfflineUse } from "./offline.js";
import { choosePort, obstacleToRobots } from "./port-permission.js";
import { render } from "./render.js";
import { state } from "./state.js";

/**
 * @typedef {string | {condition: import("./state.js").SiteCondition | null} | {answer: any}} FromWorker A message from
 *   the worker. A string is a JSON message in the same format as on the host's WebSocket.
 */

/** @type {import("./state.js").Site} */
const site = { condition: "starting", obstacle: obstacleToRobots(), portFailure: null, worksOffline: false, hasNewVersion: false };
const worker = new Worker(new URL("classroom-worker.js", import.meta.url), { type: "module" });
/** @type {((answer: any) => void)[]} The worker answers questions in the order in which they were asked. */
const awaitedAnswers = [];

/** @param {typeof site.condition} condition */
function showCondition(condition) {
  site.condition = condition;
  // Terminating the worker closes the serial ports. The robots then continue as they do when a host is killed.
  if (condition === "failed") worker.terminate();
  render();
}

/** @param {import("./classroom-worker.js").FromPage} message */
function tellWorker(message) {
  worker.postMessage(message);
  return site.condition !== "failed";
}

/**
 * @param {import("./classroom-worker.js").Question} question
 * @returns {Promise<any>} the answer. The promise is rejected if the worker has none.
 */
function askWorker(question) {
  return new Promise((resolve, reject) => {
    awaitedAnswers.push((answer) => (answer ? resolve(answer) : reject(new Error("the worker has no answer"))));
    if (!tellWorker({ question })) reject(new Error("the worker has failed"));
  });
}

worker.onerror = () => showCondition("failed");
worker.onmessage = (/** @type {MessageEvent<FromWorker>} */ { data }) => {
  if (typeof data === "string") receive(data);
  else if ("answer" in data) awaitedAnswers.shift()?.(data.answer);
  else showCondition(data.condition);
};

// Remember this tab's match. A reload ends the worker, and the next worker resumes the match, so that a reload behaves
// as it does with a host.
on("state", (/** @type {import("./protocol.js").state} */ { stage, match }) => {
  if (stage !== "finding" && stage !== "checking") saveSetting("match", match && !match.ending ? (match.match ?? "") : "");
});
addEventListener("beforeunload", (event) => {
  const { stage, match } = state.host.classroom ?? {};
  if (stage === "flashing" || stage === "running" || match?.ending) event.preventDefault();
});
// Ask the browser not to erase the stored work when it runs short of space. It may ask the user, so wait for a click.
addEventListener("click", () => navigator.storage?.persist().catch(console.warn), { once: true });

state.site = site;
connectTo({
  send: (action) => tellWorker({ action }),
  sendToWorkshop: (workshopAction) => tellWorker({ workshopAction }),
  zip: (zip) => askWorker({ zip }),
  load: async (name, file) => askWorker({ file: { name, bytes: new Uint8Array(await file.arrayBuffer()) } }),
  choosePort: () => choosePort(site, () => tellWorker({ hasNewPort: true })),
  useNewVersion: keepForOfflineUse(site),
});
tellWorker({ start: { settings: Object.fromEntries(new URLSearchParams(location.search)), match: loadSetting("match") } });
render();
