/** Downloading and uploading files: matches, calibrations and the report. */

import { button, byId, field, rebuild } from "./dom.js";
import { host, on, send } from "./link.js";
import { showToast } from "./problem.js";
import { say } from "./words.js";

/**
 * The most bytes of a file that are uploaded. This is one byte over the classroom's limit, so that the classroom
 * rejects an oversized file without the whole file being sent.
 */
const MOST_BYTES = 4 * 2 ** 20 + 1;

/**
 * @param {string} name
 * @param {Blob} contents
 */
export function download(name, contents) {
  Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(contents) }).click();
}

/** @param {string[]} names */
export function showCalibrationFiles(names) {
  rebuild(byId("past-calibrations"), names, () =>
    names.map((name) => button(say("files.save_calibration", { name }), () => send("save_calibration", { name }))),
  );
}

on("file", ({ name, text }) => download(name, new Blob([text], { type: "application/octet-stream" })));
on("loaded", ({ match, calibration }) => {
  showToast(say(match ? "files.loaded_match" : "files.loaded_calibration", { name: calibration }));
  send("matches");
  if (match) send("replay", { match });
});

byId("report").onclick = async () => {
  const report = await host.zip("report").catch(() => null);
  if (report) download("morpion-report.zip", report);
  showToast(say(report ? "report.saved" : "report.failed"));
};
byId("load").onclick = () => byId("load-files").click();
byId("load-files").onchange = async () => {
  const files = [...(field("load-files").files ?? [])];
  // Clear the input, or choosing the same file again would not fire a change event.
  field("load-files").value = "";
  for (const file of files) {
    await host.load(file.name, file.slice(0, MOST_BYTES)).catch(() => showToast(say("files.failed", { name: file.name })));
  }
};
