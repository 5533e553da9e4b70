/** The match: the buttons that choose a view, and that view. The game's own view puts the board first. */

import { go } from "../address.js";
import { on, onClassroomChange } from "../link.js";
import { h } from "../patch.js";
import { focusOn } from "../render.js";
import { followScene, liveSheet, penUncertainty } from "../sheet.js";
import { NO_SCENE, state } from "../state.js";
import { scoreboard } from "../teams.js";
import { button } from "../widgets.js";
import { say } from "../words.js";
import { alerts } from "./alerts.js";
import { describeCell, mainActions, master, playCell, prompt } from "./controls.js";
import { saidView } from "./robot-messages.js";
import { settingsPanel } from "./settings.js";
import { headline, leadingSide } from "./status.js";
import { treeView } from "./tree.js";
import { whyView } from "./why.js";

/** @import { MatchView, Teams } from "../protocol.js" */
/** @import { State } from "../state.js" */

/** @type {{part: string, title: string, icon: import("../icons.js").IconName}[]} */
const VIEWS = [
  { part: "", title: "match.game", icon: "board" },
  { part: "why", title: "why.title", icon: "bulb" },
  { part: "tree", title: "why.tree", icon: "tree" },
  { part: "said", title: "said.title", icon: "signal" },
  { part: "players", title: "match.settings", icon: "sliders" },
];
/** A headline with more letters than this gets a smaller font, so that it fits its box of fixed height. */
const LONG_HEADLINE = 32;

/** @param {State} state */
function offeredViews({ host }) {
  return VIEWS.filter(({ part }) => host.mayAct || part !== "players");
}

/** @param {State} state */
function openView(state) {
  return offeredViews(state).find(({ part }) => part === state.page.parts.robots) ?? VIEWS[0];
}

/**
 * Whether the open view has the match's alerts on it.
 * @param {State} state
 */
export function showsTheAlerts(state) {
  return ["", "players"].includes(openView(state).part);
}

/**
 * @param {MatchView} match
 * @param {Teams} teams
 */
function turn(match, teams) {
  const words = headline(match, teams);
  const isWon = match.result === "cross" || match.result === "square";
  return h("p#turn.headline", { "aria-live": "polite", class: [leadingSide(match), isWon && "won", words.length > LONG_HEADLINE && "long"] }, h("span", {}, words));
}

/**
 * The small print under the board, which says how far its picture can be trusted.
 * @param {MatchView} match
 * @param {import("../protocol.js").PenView | null} pen
 */
function accuracy({ simulated }, pen) {
  return h("small#accuracy", {},
    pen && h("span#belief", {}, say("match.belief", { mm: Math.ceil(penUncertainty(pen)) })), " ",
    !simulated && h("span#estimated", {}, say("match.estimated")));
}

/**
 * @param {State} state
 * @param {MatchView} match
 * @param {Teams} teams
 */
function gameView(state, match, teams) {
  const { scene, mayAct } = state.host;
  const showsSettings = openView(state).part === "players";
  const messages = h("div.messages", { tabindex: 0 }, alerts(state, match), showsSettings ? settingsPanel(state, match, teams) : prompt(match, mayAct));
  return h("div#game", {},
    turn(match, teams),
    liveSheet({ cells: "cells", paper: "paper" }, match, scene, playCell(match), describeCell(match, mayAct)),
    scoreboard("score", { ...match, score: match.decided_score }, teams, leadingSide(match)),
    h("div.controls", {}, !showsSettings && master(match, scene, mayAct), messages),
    h("div.actions", {}, mayAct && mainActions(match), accuracy(match, showsSettings ? scene.pen : null)),
  );
}

/**
 * @param {State} state
 * @param {MatchView} match
 * @param {Teams} teams
 */
export function matchTab(state, match, teams) {
  const open = openView(state);
  const rail = offeredViews(state).map(({ part, title, icon }) =>
    button("", say(title), () => go("robots", part), { icon, title: say(title), "data-stage": part, "aria-current": part === open.part }));
  const explanation = { why: whyView, tree: treeView, said: saidView }[open.part];
  const view = explanation
    ? h("div.explanation", { key: open.part },
      h("div.stage-bar", {}, h("h2", {}, say(open.title)), turn(match, teams), state.host.mayAct && mainActions(match, true)),
      explanation(state, match))
    : gameView(state, match, teams);
  return h("div#match.fills-the-screen", {}, h("nav.rail", { "aria-label": say("match.stages") }, rail), view);
}

on("scene", (update) => (state.host.scene = followScene(state.host.scene, update)));
onClassroomChange(({ match }, before) => {
  if (before?.match && !match) state.host.scene = { ...NO_SCENE, points: state.host.scene.points };
  // The button that began the game has gone, so give its keyboard focus to the board.
  if (before?.match?.awaits_game && match && !match.awaits_game && state.page.parts.robots === "") focusOn('#cells [tabindex="0"]');
});
