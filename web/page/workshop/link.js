/** Sends the workshop's messages, which docs/reference/workshop.md describes, and holds the latest class and team views. */

import { host, on, render } from "../link.js";

export const STEPS = ["legal", "takes_wins", "blocks", "never_loses"];
/** @type {{class: import("../protocol.js").ClassView | null, team: import("../protocol.js").TeamView | null}} */
export const latest = { class: null, team: null };

/**
 * Sends an action to the workshop.
 * @param {string} action
 * @param {object} fields
 * @returns {boolean} whether the message could be sent
 */
export function ask(action, fields = {}) {
  return host.sendToWorkshop(JSON.stringify({ action, ...fields }));
}

on("class", (/** @type {import("../protocol.js").ClassView} */ view) => {
  latest.class = view;
  render();
});
on("team", ({ team }) => {
  latest.team = team;
  render();
});
