/** The top level of the page: tabs, languages, sharing the page with the room's devices, and error notices. */

import "./clicks.js";
import "./files.js";
import "./sound.js";
import { all, byId, fill, rebuild, write } from "./dom.js";
import { saveSetting, loadSetting } from "./browser-storage.js";
import { showLab } from "./lab/lab.js";
import { on, render, send } from "./link.js";
import { showMatch } from "./match.js";
import { showToast, problemNotice } from "./problem.js";
import { showPast } from "./replay.js";
import { showSetup } from "./setup.js";
import { teamName } from "./teams.js";
import { playerName, say, setUpLanguages, translated } from "./words.js";
import { showClass } from "./workshop/class.js";
import { latest as workshop } from "./workshop/link.js";
import { showTeam } from "./workshop/team.js";

export const IS_A_TEAMS_PAGE = location.pathname === "/join";
const IS_ON_THE_HOST = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

/** @type {import("./protocol.js").state | undefined} */
let state;
let mayAct = false;
let tab = IS_A_TEAMS_PAGE ? "team" : (loadSetting("tab") ?? "robots");
let wantsRoom = false;

/** @param {string} name */
function openTab(name) {
  tab = name;
  saveSetting("tab", name);
  if (name === "past") send("matches");
}

/** @param {string | null} url */
function showRoom(url) {
  byId("share").hidden = IS_A_TEAMS_PAGE || (!url && !mayAct);
  byId("close-room").hidden = IS_A_TEAMS_PAGE || !url || !IS_ON_THE_HOST;
  if (url && wantsRoom) {
    wantsRoom = false;
    fill(byId("room-code"), { src: `room.svg?${encodeURIComponent(url)}` });
    write(byId("room-url"), url);
    /** @type {HTMLDialogElement} */ (byId("room")).showModal();
  }
}

/**
 * Whether the tab with this name is available to this user.
 * @param {string} name
 */
function isOffered(name) {
  // `morpion lab` runs without robots, so it offers only the tabs that need none.
  if (state?.stage === "lab") return IS_A_TEAMS_PAGE ? name === "team" : ["lab", "past"].includes(name);
  if (name === "class") return Boolean(workshop.class?.teacher);
  if (name !== "team") return true;
  // The static site always offers the team tab, because the same page serves both the teacher and the teams.
  return IS_A_TEAMS_PAGE || document.body.classList.contains("site") || (!mayAct && Boolean(workshop.class?.is_open));
}

/** @param {import("./protocol.js").state} state */
function showNextPlayers({ next_players, teams, match }) {
  byId("next-players").hidden = !next_players;
  if (!next_players) return;
  // While a resumed match is running, `teams` holds that match's team names, so show the next players' names instead.
  const side = (/** @type {import("./protocol.js").Mark} */ mark) => (teams[mark] && !match ? teamName(mark, teams) : playerName(next_players[mark]));
  write(byId("next-players"), say("class.next_players", { cross: side("cross"), square: side("square") }));
}

on("render", () => {
  if (!state) return;
  const { trouble, stage } = state;
  const shown = isOffered(tab) ? tab : stage === "lab" ? "lab" : "robots";
  document.body.classList.toggle("viewer", !mayAct);
  for (const each of all("[data-tab]")) {
    each.ariaPressed = String(each.dataset.tab === shown);
    each.hidden = !isOffered(each.dataset.tab ?? "");
    byId(each.dataset.tab ?? "").hidden = each.dataset.tab !== shown;
  }
  byId("trouble").hidden = shown === "lab";
  rebuild(byId("trouble"), trouble, () => (trouble ? [problemNotice(trouble.words)] : []));
  const teacher = workshop.class?.teacher;
  const saveTrouble = teacher?.cannot_save && shown !== "class" ? teacher.trouble : null;
  rebuild(byId("cannot-save"), saveTrouble, () => (saveTrouble ? [problemNotice(saveTrouble)] : []));
  showRoom(state.room);
  showSetup(state, mayAct);
  showMatch(state, mayAct);
  showLab(state, mayAct);
  showPast(stage === "welcome");
  showNextPlayers(state);
  byId("locked-out").hidden = mayAct || IS_A_TEAMS_PAGE || !IS_ON_THE_HOST;
  if (shown === "team") showTeam();
  if (shown === "class") showClass(state);
});

on("hello", (hello) => {
  mayAct = hello.may_act;
  openTab(tab);
});
on("state", (/** @type {import("./protocol.js").state} */ next) => {
  // Switch to the tab where a new game has just begun, so that the class follows the teacher. A team that is working in
  // its own tab is not interrupted.
  if (state && tab !== "team") {
    if (next.lab && next.lab.round > (state.lab?.round ?? 0)) openTab("lab");
    if (state.match && next.match && next.match.game > state.match.game && !mayAct) openTab("robots");
  }
  if (state?.stage === "welcome" && next.stage !== "welcome" && tab === "past") openTab("robots");
  if (!state && next.room && mayAct && !loadSetting("room shown") && tab !== "class") wantsRoom = true;
  if (next.room) saveSetting("room shown", "yes");
  // Announce that the room has opened or closed, unless the QR code dialog is about to show the address anyway.
  if (mayAct && !wantsRoom && next.room !== (state?.room ?? null)) showToast(next.room ? say("room.opened", { room: next.room }) : say("room.closed"));
  state = next;
  render();
});
on("disconnected", () => {
  // Forget the room's address: the room closes when the host exits, and the next host may open another room or none.
  if (state) state = { ...state, room: null };
  render();
});
on("error", ({ code, text, words }) => {
  if (words) showToast(`${translated(words.cause)} ${translated(words.detail)} ${translated(words.cure)}`);
  else showToast(code === "bad_message" ? text : say(`refusal.${code}`));
  render();
});

for (const each of all("[data-action]")) {
  const isMeant = () => !each.dataset.asks || confirm(say(each.dataset.asks));
  each.onclick = () => isMeant() && send(each.dataset.action ?? "");
}
for (const each of all("[data-tab]")) {
  each.onclick = () => {
    openTab(each.dataset.tab ?? "");
    render();
  };
}
byId("share").onclick = () => {
  // Ignore the click while disconnected. Otherwise `wantsRoom` would stay set, and the QR code would appear
  // unexpectedly when a room opens later.
  if (!byId("offline").hidden) return;
  wantsRoom = true;
  if (!state?.room) send("open_room");
  render();
};

await setUpLanguages(render);
