/**
 * Gives every view an address, such as "#past/sim-3", so that a reload and the browser's Back button work. The address is
 * in the URL's fragment, because the static site's server knows only files.
 */

import { beforeEachRender, render } from "./render.js";
import { state } from "./state.js";

/** @import { Tab } from "./state.js" */

/** @returns {string} */
function address() {
  const { tab, parts } = state.page;
  return parts[tab] ? `#${tab}/${parts[tab]}` : `#${tab}`;
}

/** Puts away what belongs to the view that is being left. */
function leaveTheView() {
  const { page } = state;
  Object.assign(page, { fileResults: [], dialog: null, question: page.question?.otherwise ? page.question : null });
  Object.assign(page.class, { opened: null, invitations: null });
  page.toast.text = "";
}

function followTheAddress() {
  const [typed, part = ""] = location.hash.slice(1).split("/");
  const { page } = state;
  const isKnown = Object.hasOwn(page.parts, typed);
  page.tab = isKnown ? /** @type {Tab} */ (typed) : page.isForATeam ? "team" : "robots";
  page.parts[page.tab] = isKnown ? part : "";
}

/**
 * Opens a view as a new entry in the browser's history. When the host moves the page on, change the state directly, and
 * the current entry is replaced.
 * @param {Tab} tab
 * @param {string} part
 * @param {{keepsScroll?: boolean}} options
 */
export function go(tab, part = state.page.parts[tab], { keepsScroll = false } = {}) {
  state.page.tab = tab;
  state.page.parts[tab] = part;
  leaveTheView();
  if (location.hash !== address()) history.pushState(null, "", address());
  if (!keepsScroll) scrollTo(0, 0);
}

/** @param {(tab: Tab, part: string) => void} listener gets the view that the browser's Back or Forward button has left */
export function onLeavingByHistory(listener) {
  addEventListener("popstate", () => {
    const { tab, parts } = state.page;
    const part = parts[tab];
    leaveTheView();
    followTheAddress();
    listener(tab, part);
    render();
  });
}

followTheAddress();
beforeEachRender(() => location.hash !== address() && history.replaceState(null, "", address()));
