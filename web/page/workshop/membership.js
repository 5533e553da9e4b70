/**
 * Which team this device is in. The device keeps one secret token for each class. A tab goes back into its team by itself
 * after a reload or a lost connection. In any other case the page asks first, since other pupils may hold the device now.
 */

import { loadSetting, saveSetting } from "../browser-storage.js";
import { on, requestFromWorkshop, sendToWorkshop } from "../link.js";
import { outsideATeam, state } from "../state.js";
import { showToast } from "../widgets.js";
import { say } from "../words.js";

/** The most tokens that the host accepts in one question. */
const MAX_TOKENS = 100;

const { host, page } = state;

/** The tokens are stored on one line, with the newest last. */
function storedTokens() {
  return loadSetting("team", "localStorage")?.split(" ").filter(Boolean) ?? [];
}

/**
 * Replaces this device's tokens for the current class.
 * @param {string[]} tokens
 */
function rememberForThisClass(...tokens) {
  const replaced = [page.team.token, ...tokens, ...(page.knownTeams ?? []).map(({ token }) => token)];
  const kept = [...storedTokens().filter((token) => !replaced.includes(token)), ...tokens];
  saveSetting("team", kept.slice(-MAX_TOKENS).join(" "), "localStorage");
  page.knownTeams = [];
}

function askWhichTeamsAreKnown() {
  const tokens = storedTokens();
  page.knownTeams = tokens.length ? null : [];
  page.team.declinedToken = "";
  if (tokens.length) requestFromWorkshop("recognize", { tokens });
}

/** Puts away everything of the team that this tab has been in. Its unsent draft stays in the browser. */
function closeTheTeam() {
  clearTimeout(page.team.saveTimer);
  if (page.team.work) Object.assign(page, { question: null, dialog: null });
  Object.assign(page, { team: outsideATeam(), isEntering: false, drag: null });
  host.team = null;
  saveSetting("team", null);
  for (const field of ["join-name", "redeem-code"]) delete page.fields[field];
}

/** @param {string} token the token of the team that the host has let this tab into */
export function noteEntered(token) {
  if (token !== page.team.token) {
    rememberForThisClass(token);
    closeTheTeam();
  }
  page.team.token = token;
  page.isEntering = false;
  saveSetting("team", token);
  beTheTeacher(false);
}

/** @param {boolean} isTeacher whether the person at the static site is the teacher */
export function beTheTeacher(isTeacher) {
  page.isTeacherOnTheSite = isTeacher;
  saveSetting("is teacher", isTeacher ? "yes" : null);
}

/** @param {string} token */
export function enter(token) {
  sendToWorkshop("enter", { token });
}

on("welcome", () => {
  const token = page.team.token || loadSetting("team");
  page.team.isLeaving = false;
  page.isEntering = token !== null && requestFromWorkshop("enter", { token });
  if (!token) askWhichTeamsAreKnown();
});
on("recognized", ({ teams }) => (page.knownTeams = teams));
on("unknown_token", () => {
  // The token stays stored, since it is valid again when its class comes back.
  closeTheTeam();
  askWhichTeamsAreKnown();
});
on("class", (/** @type {import("../protocol.js").ClassView} */ view) => {
  const isAnotherClass = host.class !== null && view.id !== host.class.id;
  host.class = view;
  if (!isAnotherClass || page.isEntering) return;
  // A notice about the class before would now be wrong.
  if (!view.teacher) page.toast.text = "";
  if (page.team.work && host.team) showToast(view.name ? say("join.other_class", { name: view.name }) : say("join.class_erased"));
  if (host.team) closeTheTeam();
  askWhichTeamsAreKnown();
});
on("team", ({ team }) => {
  host.team = team;
  if (team || !page.team.work) return;
  if (!page.team.isLeaving) showToast(say("join.removed"));
  rememberForThisClass();
  closeTheTeam();
});
