/**
 * The button for choosing a robot's serial port. A page can reach a robot only if the browser supports Web Serial and
 * the user has chosen the port.
 */

import { all, button, byId, fill, html, rebuild, write } from "./dom.js";
import { on, render } from "./link.js";
import { notice } from "./problem.js";
import { THYMIO_IDS } from "./serial.js";
import { say } from "./words.js";

const obstacle = "serial" in navigator ? null : isSecureContext ? "no_serial" : "insecure";
/** @type {import("./protocol.js").state | undefined} */
let state;
/** @type {"ports.none_chosen" | "ports.forbidden" | null} */
let failure = null;

/** @param {() => void} onChosen */
async function choose(onChosen) {
  try {
    await navigator.serial.requestPort({ filters: THYMIO_IDS });
    failure = null;
    onChosen();
  } catch (error) {
    // If a school's policy forbids serial ports, the error is the same as when the user cancels the chooser. So the
    // advice shown for both failures mentions the policy.
    failure = /** @type {Error} */ (error).name === "NotFoundError" ? "ports.none_chosen" : "ports.forbidden";
  }
  render();
}

/** @param {() => void} onChosen */
function chooser(onChosen) {
  if (obstacle) return [notice(say(`site.${obstacle}`), say(`site.${obstacle}.cure`))];
  const how = failure ? notice(say(failure), say("ports.cure")) : html("p", {}, say("ports.how"));
  return [fill(button(say("ports.choose"), () => choose(onChosen)), { class: "primary" }), how];
}

/** @param {() => void} onChosen */
export function offerPorts(onChosen) {
  on("state", (next) => {
    state = next;
    render();
  });
  on("render", () => {
    // Offer the chooser whenever a robot is missing. A Thymio has no USB serial number, so the browser may forget the
    // permission for its port when the cable is unplugged.
    const missing = state?.setup && "missing" in state.setup ? state.setup.missing : [];
    const isAnyoneMissing = state?.stage === "finding" || Boolean(missing.length || state?.match?.away.length);
    const isWanted = isAnyoneMissing && !state?.match?.simulated;
    for (const place of all(".ports")) rebuild(place, [isWanted, failure], () => (isWanted ? chooser(onChosen) : []));
    byId("real").toggleAttribute("disabled", obstacle !== null);
    byId("no-robots").hidden = !obstacle;
    if (obstacle) write(byId("no-robots"), `${say(`site.${obstacle}`)} ${say(`site.${obstacle}.cure`)}`);
  });
}
