/** The page's messages, from the catalogue of the chosen language. */

import { all, byId, fill } from "./dom.js";
import { keep, kept } from "./kept.js";
import { columnAndRow } from "./rules.js";

/** @type {Record<string, string>} */
let words = {};

/**
 * @param {string} key
 * @param {Record<string, string | number | undefined>} values for the {names} in it
 */
export function say(key, values = {}) {
  return (words[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** @param {string} key */
export function hasWords(key) {
  return key in words;
}

/** @param {import("./protocol.js").Text} text that the host has sent in every language */
export function translated(text) {
  return text[document.documentElement.lang];
}

/** @param {number} number */
export function count(number) {
  return number.toLocaleString(document.documentElement.lang);
}

/** @param {number} number with a true minus sign */
export function signed(number) {
  return String(number).replace("-", "−");
}

/**
 * @param {number} xy
 * @param {string} content
 */
export function cellName(xy, content = "free") {
  return `${say("cell", columnAndRow(xy))}: ${say(`cell.${content}`)}`;
}

/** @param {string} player as the host names it */
export function playerName(player) {
  if (player.endsWith(".aseba")) return words["player.program"];
  return words[`player.${player}`] ?? player;
}

/** @param {string} game */
export function gameName(game) {
  return words[`game.${game}`] ?? game;
}

/** @param {string} name of a file in languages/, without its extension */
async function fetchFromLanguages(name) {
  return (await fetch(new URL(`languages/${name}.json`, import.meta.url))).json();
}

/** @param {string} language */
async function showLanguage(language) {
  words = await fetchFromLanguages(language);
  document.documentElement.lang = language;
  const lessons = `docs/lesson/${say("language.lesson_folder")}`;
  for (const element of all("[data-word]")) element.textContent = say(element.dataset.word ?? "");
  for (const link of all("[data-sheet]")) fill(link, { href: `sheet/${language}/${link.dataset.sheet}.pdf` });
  for (const link of all("[data-lesson]")) fill(link, { href: `${lessons}/${link.dataset.lesson}.html` });
  for (const choice of all("[data-language]")) choice.ariaPressed = String(choice.dataset.language === language);
}

/**
 * Makes a button for each language, and shows the language that was chosen last, or else the browser's.
 * @param {() => void} onChange is called after the user has chosen a language
 */
export async function setUpLanguages(onChange) {
  /** @type {{tag: string, name: string}[]} */
  const languages = await fetchFromLanguages("index");
  for (const { tag, name } of languages) {
    const choice = document.createElement("button");
    Object.assign(choice, { lang: tag, textContent: tag.toUpperCase(), ariaLabel: `${tag.toUpperCase()}, ${name}` });
    choice.dataset.language = tag;
    choice.onclick = () => {
      keep("language", tag, "localStorage");
      showLanguage(tag).then(onChange);
    };
    byId("languages").append(choice);
  }
  const preferred = [kept("language", "localStorage") ?? "", ...navigator.languages].map((locale) => locale.slice(0, 2));
  await showLanguage(preferred.find((wanted) => languages.some(({ tag }) => tag === wanted)) ?? "en");
}
