/** A page can reach a robot only if the browser supports Web Serial, and the user has chosen the robot's port. */

import { render } from "./render.js";
import { THYMIO_IDS } from "./serial.js";

/** @import { Site } from "./state.js" */

/** @returns {Site["obstacle"]} */
export function obstacleToRobots() {
  if (!("serial" in navigator)) return isSecureContext ? "no_serial" : "insecure";
  // Firefox has Web Serial from version 151, but it forgets the chosen ports at a reload, in the middle of a match too.
  return navigator.userAgent.includes("Firefox/") ? "firefox" : null;
}

/**
 * Opens the browser's own list of serial ports.
 * @param {Site} site
 * @param {() => void} onChosen
 */
export async function choosePort(site, onChosen) {
  try {
    await navigator.serial.requestPort({ filters: THYMIO_IDS });
    site.portFailure = null;
    onChosen();
  } catch (error) {
    // If a school's policy forbids serial ports, the error is the same as when the user cancels the chooser. So the
    // advice shown for both failures mentions the policy.
    site.portFailure = /** @type {Error} */ (error).name === "NotFoundError" ? "ports.none_chosen" : "ports.forbidden";
  }
  render();
}
