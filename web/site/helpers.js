/**
 * Manages two extra web workers, so that long computations never delay the robots. One runs the lab's searches, and the
 * other runs all other jobs.
 */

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
/** @type {{result?: string} | undefined} The lab search in progress, with its result once it has finished. */
let search;

/** @param {WebAssembly.Module} compiled */
export function useProgram(compiled) {
  program = compiled;
  // Start both workers at once, while the server is known to be reachable and to have this version of their script.
  helper = newWorker();
  searcher = newWorker();
}

function newWorker() {
  const worker = new Worker(new URL("helper-worker.js", import.meta.url), { type: "module" });
  // An error here means that the worker's script could not be fetched. The page then tells the user to reload.
  worker.onerror = () => reportError(new Error("a helper could not start"));
  return worker;
}

/**
 * Sends a job to a worker.
 * @param {Worker} worker
 * @param {Job} job
 * @returns {Promise<any>} the job's result, or null if the job failed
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

/**
 * Ends the lab search. A searching worker reads no messages, so an unfinished search is stopped by terminating the
 * worker and starting a new one.
 */
export function endSearch() {
  if (search?.result === undefined) {
    searcher.terminate();
    searcher = newWorker();
  }
  search = undefined;
}
