/** Two more workers, so that nothing long delays the robots: one searches in the lab, and one does all other jobs. */

/**
 * @typedef {{
 *   search?: string, why?: string, report?: {files: import("./storage.js").Change[], findings: string}
 * }} Job
 */

/** @type {WebAssembly.Module} */
let program;
/** @type {Worker} */
let helper;
/** @type {Worker} */
let searcher;
/** @type {{result?: string} | undefined} The search that is under way. */
let search;

/** @param {WebAssembly.Module} compiled */
export function useProgram(compiled) {
  program = compiled;
  // Now, while the server is known to answer and to have this version.
  helper = newWorker();
  searcher = newWorker();
}

function newWorker() {
  const worker = new Worker(new URL("helper-worker.js", import.meta.url), { type: "module" });
  // Its script could not be fetched. A reload mends that, and the page says so.
  worker.onerror = () => reportError(new Error("a helper could not start"));
  return worker;
}

/**
 * @param {Worker} worker
 * @param {Job} job
 * @returns {Promise<any>} null if it failed
 */
function ask(worker, job) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ program, job }, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      resolve(data);
    };
  });
}

/** @param {Job} job */
export function askHelper(job) {
  return ask(helper, job);
}

/** @param {string} request */
export function beginSearch(request) {
  /** @type {{result?: string}} */
  const begun = {};
  search = begun;
  ask(searcher, { search: request }).then((result) => (begun.result = result ?? "null"));
}

export function searchResult() {
  return search?.result;
}

/** A worker that is searching reads no messages, so the only way to stop it is to end it. */
export function endSearch() {
  if (search?.result === undefined) {
    searcher.terminate();
    searcher = newWorker();
  }
  search = undefined;
}
