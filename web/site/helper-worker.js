/** The web worker that runs the jobs sent by helpers.js, one at a time. */

import { Files, initSync, report, search, why } from "./morpion.js";

/** @param {NonNullable<import("./helpers.js").Job["report"]>} job */
function makeReport(job) {
  const files = new Files();
  for (const { path, offset, bytes, modified } of job.files) files.restore(path, offset, bytes ?? new Uint8Array(), modified);
  const zip = report(files, job.findings, navigator.userAgent);
  files.free();
  return zip;
}

/** @param {import("./helpers.js").Job} job */
function resultOf(job) {
  if (job.report) return makeReport(job.report);
  return job.why ? why(job.why) : search(job.search ?? "");
}

onmessage = ({ data: { program, job }, ports: [replyTo] }) => {
  try {
    // Instantiate the WebAssembly module. `initSync` does nothing after its first call.
    initSync({ module: program });
    replyTo.postMessage(resultOf(job));
  } catch (error) {
    console.warn(error);
    replyTo.postMessage(null);
  }
};
