/**
 * The web worker that runs the static site's main loop. It steps the classroom, saves the changed files, and only then
 * sends the classroom's messages to the page.
 */

import { askHelper, useProgram } from "./helpers.js";
import init, { BrowserClassroom, Files } from "./morpion.js";
import { listPorts, watchPorts } from "./serial.js";
import { openStore, plainChange } from "./storage.js";

/**
 * @typedef {{settings: Record<string, string>, match: string | null}} Start The settings from the page's URL, and the
 *   name of the match to resume, if any.
 * @typedef {{file: {name: string, bytes: Uint8Array}} | {zip: import("./link.js").ZipName}} Question
 * @typedef {{start?: Start, action?: string, workshopAction?: string, question?: Question, hasNewPort?: true}} FromPage
 */

/**
 * How long to wait for the storage lock before reporting that another tab holds it. After a reload, the previous worker
 * releases the lock well within this time.
 */
const OTHER_TAB_MS = 3000;
const TRAFFIC_EVERY_MS = 2000;

/** @type {BrowserClassroom | undefined} */
let classroom;
/** @type {Files} */
let files;
/** @type {import("./storage.js").Store | null} */
let store;
let isStorageFull = false;
let timer = 0;
let outbox = Promise.resolve();
/** A promise chain that answers questions one at a time, since the page matches each answer to its oldest question. */
let answers = Promise.resolve();

/** @param {import("./site.js").FromWorker} message */
function tellPage(message) {
  postMessage(message);
}

/** @param {RequestCache} cache */
async function fetchProgram(cache) {
  // Streaming compilation is not used, because it needs the server to send the right MIME type for .wasm files.
  const answer = await fetch(new URL("morpion_bg.wasm", import.meta.url), { cache });
  return WebAssembly.compile(await answer.arrayBuffer());
}

async function compileProgram() {
  // The browser may have cached half of the file, from a visit while the site was being copied.
  const program = await fetchProgram("default").catch(() => fetchProgram("reload"));
  await init({ module_or_path: program });
  useProgram(program);
}

async function awaitStore() {
  const patience = setTimeout(() => tellPage({ condition: "other_tab" }), OTHER_TAB_MS);
  store = await openStore().catch(() => null);
  clearTimeout(patience);
}

/** @param {Start} start */
async function begin({ settings, match }) {
  await Promise.all([awaitStore(), compileProgram()]);
  files = new Files();
  // `splice` removes the file contents from `store.stored`, so that they are not held in memory twice.
  for (const { path, offset, bytes, modified } of store?.stored.splice(0) ?? []) files.restore(path, offset, bytes, modified);
  await watchPorts(step);
  // When resuming a match, drop the `?sim` setting, which would start a new match instead.
  if (match) delete settings.sim;
  classroom = new BrowserClassroom(files, JSON.stringify(settings));
  if (match) classroom.ask(JSON.stringify({ action: "carry_on", match }));
  tellPage({ condition: store ? null : "storage_forbidden" });
  setInterval(saveWhatCanWait, TRAFFIC_EVERY_MS);
  step();
}

function step() {
  if (!classroom) return;
  clearTimeout(timer);
  try {
    timer = setTimeout(step, classroom.run());
    const changes = files.takeChanges(false).map(plainChange);
    const messages = classroom.takeMessages();
    // Save in the background. Only the messages to the page wait for the save, and the robots do not.
    outbox = outbox.then(() => saveAndTell(changes, messages));
  } catch (panic) {
    // Report the panic without throwing: the caller may be a port's read loop, which would take it for a lost cable.
    reportError(panic);
  }
}

function saveWhatCanWait() {
  const traffic = files.takeChanges(true).map(plainChange);
  store?.saveTraffic(traffic);
  if (isStorageFull) outbox = outbox.then(() => save([]));
}

/** @param {import("./storage.js").Change[]} changes */
async function save(changes) {
  if (!store) return;
  const wasFull = isStorageFull;
  isStorageFull = !(await store.save(changes));
  if (isStorageFull !== wasFull) tellPage({ condition: isStorageFull ? "storage_full" : null });
}

/**
 * @param {import("./storage.js").Change[]} changes
 * @param {string[]} messages
 */
async function saveAndTell(changes, messages) {
  if (changes.length) await save(changes);
  for (const message of messages) tellPage(message);
}

/** @param {Question} question */
async function answerTo(question) {
  if ("file" in question) {
    const reply = classroom?.load(question.file.name, question.file.bytes);
    step();
    await outbox;
    return reply;
  }
  const report = () => classroom && askHelper({ report: { files: files.all().map(plainChange), findings: classroom.findings() } });
  const bytes = question.zip === "class" ? classroom?.everyonesCode() : await report();
  return bytes && new Blob([bytes], { type: "application/zip" });
}

onunhandledrejection = ({ reason }) => reportError(reason);
onmessage = async (/** @type {MessageEvent<FromPage>} */ { data: { start, action, workshopAction, question, hasNewPort } }) => {
  if (start) return begin(start);
  if (question) return (answers = answers.then(async () => tellPage({ answer: await answerTo(question) })));
  if (!classroom) return;
  if (hasNewPort) return listPorts();
  if (action && JSON.parse(action).action === "why") {
    const answer = await askHelper({ why: action });
    return answer && tellPage(answer);
  }
  if (action) classroom.ask(action);
  if (workshopAction) classroom.askWorkshop(workshopAction);
  step();
};
