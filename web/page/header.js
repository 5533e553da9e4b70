/** The header: the tabs, full screen, and the menu that keeps the teacher's tools out of the game's way. */

import { go } from "./address.js";
import { saveReport } from "./files.js";
import { send } from "./link.js";
import { isHeldUp } from "./match/status.js";
import { toggleMute } from "./match/sound.js";
import { h } from "./patch.js";
import { button, dialog, iconButton, languageButtons, logo } from "./widgets.js";
import { chooseLanguage, say } from "./words.js";

/** @import { State, Tab } from "./state.js" */

/** @type {Record<Tab, import("./icons.js").IconName>} */
const TAB_ICONS = { robots: "robot", team: "cards", class: "people", lab: "flask", past: "clock", lesson: "book" };

/**
 * The tabs that are available to this user.
 * @param {State} state
 * @returns {Tab[]}
 */
export function offeredTabs({ host, page, site }) {
  if (!host.classroom) return [];
  const { mayAct, classroom } = host;
  // `morpion lab` runs without robots, so it offers only the tabs that need none.
  if (classroom.stage === "lab") return page.isForATeam ? ["team"] : mayAct ? ["lab", "past"] : ["lab"];
  const isOffered = {
    robots: true,
    // The static site always offers the team's tab, because the same page serves both the teacher and the teams.
    team: page.isForATeam || site !== null || (!mayAct && host.class?.is_open),
    class: host.class?.teacher,
    lab: true,
    past: mayAct,
    lesson: mayAct,
  };
  return /** @type {Tab[]} */ (Object.keys(TAB_ICONS)).filter((tab) => isOffered[tab]);
}

/**
 * The tab to draw. The address may name a tab that is not available, or not yet.
 * @param {State} state
 * @returns {Tab | undefined}
 */
export function shownTab(state) {
  const offered = offeredTabs(state);
  return offered.includes(state.page.tab) ? state.page.tab : offered[0];
}

/** @param {State} state */
function fullScreenButton({ page }) {
  const toggle = () => (page.isFullScreen ? document.exitFullscreen() : document.documentElement.requestFullscreen());
  const label = say(page.isFullScreen ? "full_screen.leave" : "full_screen.enter");
  return document.fullscreenEnabled && iconButton("#full-screen", page.isFullScreen ? "shrink" : "expand", label, toggle);
}

/** @param {State} state */
export function header(state) {
  const match = state.host.classroom?.match;
  const tabs = offeredTabs(state).map((tab) =>
    button("", say(`tab.${tab}`), () => go(tab, tab === "past" || tab === "lab" ? "" : undefined), {
      key: tab,
      icon: TAB_ICONS[tab],
      title: say(`tab.${tab}`),
      class: [tab === "robots" && match && isHeldUp(match) && "needs-attention"],
      "data-tab": tab,
      "aria-current": tab === shownTab(state),
    }),
  );
  return h("header", {}, logo(), h("nav", {}, tabs), fullScreenButton(state), iconButton("#open-menu", "menu", say("menu"), () => (state.page.dialog = "menu")));
}

/** @param {State} state */
export function menu({ host, page, site }) {
  const close = () => void (page.dialog = null);
  const item = (/** @type {string} */ id, /** @type {string} */ key, /** @type {import("./icons.js").IconName} */ icon, /** @type {() => void} */ act) =>
    button(`#${id}`, say(key), () => [close(), act()], { icon });
  const room = host.classroom?.room;
  // Set `wantsRoomCode` only if the request was sent. Otherwise the QR code would appear when a room opens much later.
  const share = () => (page.wantsRoomCode = Boolean(room) || send("open_room"));
  // The static site has no server for the room to join.
  const mayShare = !site && !page.isForATeam && (room || host.mayAct);
  return dialog("#menu", say("menu"), close,
    languageButtons((tag) => [close(), chooseLanguage(tag)]),
    button("#mute", say("sound.mute"), toggleMute, { icon: "mute", "aria-pressed": page.isMuted }),
    mayShare && item("share", "room.open", "screen", share),
    room && host.mayAct && page.isOnTheHost && item("close-room", "room.close", "close", () => send("close_room")),
    host.mayAct && item("report", "report.save", "save", saveReport),
    button("", say("close"), close),
  );
}

/**
 * @param {State} state
 * @param {string} url
 */
export function roomDialog({ page }, url) {
  const close = () => void (page.dialog = null);
  // The room's address is in the query string so that the browser fetches a new QR code when the room changes.
  return dialog("#room", say("room.title"), close,
    h("h2", {}, say("room.title")),
    h("img#room-code", { alt: "", src: `room.svg?${encodeURIComponent(url)}` }),
    h("p#room-url.lead", {}, url),
    button("", say("close"), close),
  );
}
