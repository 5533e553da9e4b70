/** The top of the page's tree: the header, the notices that every tab shows, the open tab, and the dialogs. */

import "./clicks.js";
import { go } from "./address.js";
import { saveSetting, loadSetting } from "./browser-storage.js";
import { refusalWords } from "./files.js";
import { header, menu, roomDialog, shownTab } from "./header.js";
import { labTab } from "./lab/lab.js";
import { lessonTab } from "./lesson.js";
import { on, onClassroomChange } from "./link.js";
import { matchTab, showsTheAlerts } from "./match/match.js";
import { heldUpCause } from "./match/status.js";
import { pastTab } from "./past/past.js";
import { h } from "./patch.js";
import { beforeEachRender, mount, render } from "./render.js";
import { setupTab } from "./setup/setup.js";
import { state } from "./state.js";
import { runningBanner, runningView } from "./studio/real-robots.js";
import { button, notice, problemNotice, questionDialog, showToast, toasts } from "./widgets.js";
import { loadLanguages, say } from "./words.js";
import { classTab } from "./workshop/class.js";
import { teamTab } from "./workshop/team.js";

/** @import { State, Tab } from "./state.js" */
/** @import { state as Classroom } from "./protocol.js" */

/** @type {Record<Tab, (state: State, classroom: Classroom) => import("./patch.js").Child>} */
const TABS = {
  robots: (state, classroom) => {
    if (classroom.stage === "running" && classroom.team_programs) return runningView(classroom.team_programs);
    return classroom.match ? matchTab(state, classroom.match, classroom.teams) : setupTab(state, classroom);
  },
  team: teamTab,
  class: classTab,
  lab: labTab,
  past: pastTab,
  lesson: lessonTab,
};

/**
 * The notices above the open tab.
 * @param {State} state
 * @param {Tab | undefined} tab
 */
function banners(state, tab) {
  const { host, page, site } = state;
  const { match, trouble, team_programs } = host.classroom ?? {};
  const teacher = host.class?.teacher;
  const isStopHidden = host.mayAct && (tab !== "robots" || !showsTheAlerts(state));
  const stop = match && isStopHidden && heldUpCause(match);
  const isLockedOut = tab === "robots" && !host.mayAct && !page.isForATeam && page.isOnTheHost;
  return h("div#banners", { role: "alert" },
    team_programs && !page.isForATeam && runningBanner(team_programs, host.mayAct),
    site?.condition && h("div#condition", {}, notice(say(`site.${site.condition}`), say(`site.${site.condition}.cure`))),
    stop && h("div#stop-elsewhere", {}, notice(stop, "", button("", say("match.show_stop"), () => go("robots", "")))),
    trouble && tab !== "lab" && !(page.isForATeam && tab === "team") && h("div#trouble", {}, problemNotice(trouble.words)),
    teacher?.cannot_save && teacher.trouble && tab !== "class" && h("div#cannot-save", {}, problemNotice(teacher.trouble)),
    isLockedOut && h("div#locked-out", {}, notice(say("class.locked_out"), "")),
  );
}

/** @param {State} state */
function root(state) {
  const { host: { classroom, isOffline }, page } = state;
  const tab = shownTab(state);
  return [
    header(state),
    banners(state, tab),
    tab && classroom && h(`main#${tab}`, { tabindex: -1 }, TABS[tab](state, classroom)),
    page.dialog === "menu" && menu(state),
    page.dialog === "room" && classroom?.room && roomDialog(state, classroom.room),
    page.question && questionDialog(page.question),
    toasts(isOffline && say("offline")),
  ];
}

/**
 * Switches to the tab where a new game has just begun, so that the class follows the teacher. A team that is working in
 * its own tab is not interrupted.
 * @param {Classroom} next
 * @param {Classroom} before
 */
function followNewGames(next, before) {
  const { host, page } = state;
  if (page.tab === "team") return;
  // The teacher leaves the list of past matches by her own click, so the browser's Back button should return to it.
  const show = (/** @type {Tab} */ tab) => (page.tab === "past" ? go(tab) : (page.tab = tab));
  if (next.lab && next.lab.round > (before.lab?.round ?? 0)) show("lab");
  const hasNewGame = before.match && next.match && next.match.game > before.match.game;
  const isCarriedOn = before.stage === "welcome" && next.stage !== "welcome" && page.tab === "past";
  if ((hasNewGame && !host.mayAct) || isCarriedOn) show("robots");
}

onClassroomChange((next, before) => {
  const { host, page } = state;
  if (before) followNewGames(next, before);
  if (!before && next.room && host.mayAct && !loadSetting("room shown") && page.tab !== "class") page.wantsRoomCode = true;
  if (next.room) saveSetting("room shown", "yes");
  // Announce that the room has opened or closed, unless the QR code is about to show the address anyway.
  const hasRoomChanged = next.room !== (before?.room ?? null);
  if (host.mayAct && !page.wantsRoomCode && hasRoomChanged) showToast(next.room ? say("room.opened", { room: next.room }) : say("room.closed"));
});
beforeEachRender(({ host, page }) => {
  if (page.wantsRoomCode && host.classroom?.room) Object.assign(page, { wantsRoomCode: false, dialog: "room" });
  if (page.dialog === "room" && !host.classroom?.room) page.dialog = null;
});
for (const type of ["hello", "state", "team", "error"]) on(type, () => (state.page.isSendingMove = false));
on("error", (refusal) => {
  // The refusal of a file that is being loaded is shown in the list of results.
  if (state.page.fileResults.every(({ text }) => text !== null)) showToast(refusalWords(refusal));
});
addEventListener("fullscreenchange", () => {
  state.page.isFullScreen = document.fullscreenElement !== null;
  render();
});

await loadLanguages();
mount(root);
