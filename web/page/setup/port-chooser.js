/** The static site's button for choosing a robot's serial port. A page can reach only the ports that the user has chosen. */

import { transport } from "../link.js";
import { h } from "../patch.js";
import { button, notice } from "../widgets.js";
import { say } from "../words.js";

/**
 * The reason why this browser cannot reach real robots, with its cure, or null if it can.
 * @param {import("../state.js").State} state
 */
export function obstacleWords({ site }) {
  return site?.obstacle ? [say(`site.${site.obstacle}`), say(`site.${site.obstacle}.cure`)] : null;
}

/**
 * Show this whenever a robot is missing. A Thymio has no USB serial number, so the browser may forget the permission for
 * its port when the cable is unplugged.
 * @param {import("../state.js").State} state
 */
export function portChooser(state) {
  if (!state.site) return null;
  const obstacle = obstacleWords(state);
  const failure = state.site.portFailure;
  return h("div.ports", {}, obstacle
    ? notice(obstacle[0], obstacle[1])
    : [button(".primary", say("ports.choose"), () => transport.choosePort?.()), failure ? notice(say(failure), say("ports.cure")) : h("p", {}, say("ports.how"))]);
}
