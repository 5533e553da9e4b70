/** From the first screen to a match: print, find, calibrate, pen in. */

import { all, button, byId, field, fill, rebuild, write } from "./dom.js";
import { render, send } from "./link.js";
import { problemNotice } from "./problem.js";
import { say } from "./words.js";

/** The host's stages. Printing, and putting the pen in, are steps of the page alone. */
const STEPS = { checking: "find", finding: "find", ready: "calibrate", calibrating: "calibrate" };
let isPrinting = false;
/** @type {string | null | undefined} The name of the calibration to play with; null for none. */
let calibration;
let stage = "";

/** @param {import("./link.js").Setup} setup */
function findingWords({ robots = 0, has_master }) {
  if (stage === "checking") return say("find.checking");
  if (robots < 2) return say(robots ? "find.one" : "find.none");
  return say(has_master ? "find.drawer" : "find.master");
}

/** @param {string | null | undefined} name */
function choose(name) {
  calibration = name;
  render();
}

/**
 * @param {import("./link.js").State} state
 * @param {boolean} mayAct
 */
export function showSetup(state, mayAct) {
  const setup = state.setup ?? {};
  const sticker = field("sticker").value.trim();
  if (stage === "calibrating" && !state.trouble && setup.calibrations?.includes(sticker)) calibration = sticker;
  stage = state.stage;
  if (stage !== "ready") calibration = undefined;
  if (stage !== "welcome") isPrinting = false;
  const ownStep = isPrinting ? "print" : calibration !== undefined && "pen";
  const step = ownStep || STEPS[/** @type {keyof typeof STEPS} */ (stage)];

  // It is shown until the first state comes.
  byId("loading").hidden = true;
  byId("waiting").hidden = mayAct || stage === "match";
  byId("welcome").hidden = !mayAct || stage !== "welcome" || isPrinting;
  byId("setup").hidden = !mayAct || !step;
  for (const item of all("li[data-step]")) item.ariaCurrent = item.dataset.step === step ? "step" : "false";
  for (const part of all("div[data-step]")) part.hidden = part.dataset.step !== step;

  write(byId("finding"), findingWords(setup));
  write(byId("pen-how"), say("pen.how"));
  byId("again").hidden = stage !== "finding" && stage !== "ready";
  byId("calibrate").hidden = byId("stored").hidden = stage === "calibrating";
  fill(byId("progress"), { value: setup.progress ?? 0 }).hidden = stage !== "calibrating";
  rebuild(byId("stored"), setup.calibrations, () => [
    ...(setup.calibrations ?? []).map((name) => button(say("calibrate.use", { name }), () => choose(name))),
    button(say("calibrate.skip"), () => choose(null)),
  ]);
  rebuild(byId("problems"), setup.problems, () => (setup.problems ?? []).map(({ words }) => problemNotice(words)));
}

byId("real").onclick = () => {
  isPrinting = true;
  render();
};
byId("back").onclick = () => {
  if (!isPrinting && calibration === undefined) send("leave");
  isPrinting = false;
  choose(undefined);
};
byId("calibrate").onsubmit = (event) => {
  event.preventDefault();
  send("calibrate", { name: field("sticker").value });
};
byId("start").onclick = () => send("start", { calibration });
byId("resume").onclick = () => send("start", { calibration, resume: true });
