/** The "Lesson" tab, which leads to everything that a teacher prints or saves. */

import { icon } from "./icons.js";
import { h } from "./patch.js";
import { say } from "./words.js";

const PAPER_SIZES = { a3: "A3", "a4-tiles": "2 × A4", a2: "A2" };
const PROGRAMS = { master: "master", drawer: "drawer", simple_drawer: "dead-reckoning/drawer" };

/** @param {string} language */
export function sheetLinks(language) {
  return h("p.row", {}, Object.entries(PAPER_SIZES).map(([size, name]) =>
    h("a.button", { href: `sheet/${language}/${size}.pdf`, target: "_blank", "data-sheet": size }, icon("printer"), name)));
}

/**
 * @param {string} part the name of one of the lesson's documents
 * @param {string} key the message id of the link's text
 */
export function lessonLink(part, key) {
  const href = `docs/lesson/${say("language.lesson_folder")}/${part}.html`;
  return h("a.button", { href, target: "_blank", class: [part === "plan" && "primary"] }, say(key));
}

/** @param {import("./state.js").State} state */
export function lessonTab({ language }) {
  const card = (/** @type {import("./icons.js").IconName} */ name, /** @type {string} */ key, /** @type {import("./patch.js").Child[]} */ ...content) =>
    h("section.card", {}, h("h2", {}, icon(name), say(key)), content);
  const programs = Object.entries(PROGRAMS).map(([key, path]) => h("a.button", { href: `aseba/${path}.aesl`, download: "" }, icon("save"), say(`lesson.${key}`)));
  return h("div.handouts", {},
    card("book", "lesson.title", h("p", {}, say("lesson.about")), h("p.row", {}, ["plan", "worksheet", "answers"].map((part) => lessonLink(part, `lesson.${part}`)))),
    card("cards", "lesson.second", h("p", {}, say("lesson.second.about")), h("p.row", {}, lessonLink("workshop", "lesson.second.plan"))),
    card("signal", "lesson.third", h("p", {}, say("lesson.third.about")), h("p.row", {}, lessonLink("studio", "lesson.second.plan"), lessonLink("studio-worksheet", "lesson.third.worksheet"))),
    card("printer", "lesson.sheet", h("p", {}, say("print.how")), sheetLinks(language)),
    card("robot", "lesson.programs", h("p", {}, say("lesson.programs.how")), h("p.row", {}, programs)),
  );
}
