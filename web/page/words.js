/** The page's messages, from the catalogue of the chosen language. */

import { all, byId, fill } from "./dom.js";
import { saveSetting, loadSetting } from "./browser-storage.js";
import { columnAndRow } from "./rules.js";

/** @type {Record<string, string>} */
let words = {};

/**
 * Returns a message in the current language, with its placeholders filled in.
 * @param {string} key the message id
 * @param {Record<string, string | number | undefined>} values the values of the message's `{name}` placeholders
 */
export function say(key, values = {}) {
  return (words[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** @param {string} key */
export function hasWords(key) {
  return key in words;
}

/**
 * Returns the current language's version of a text.
 * @param {import("./protocol.js").Text} text a text that the host has sent in every language
 */
export function translated(text) {
  return text[document.documentElement.lang];
}

/**
 * Formats a number with the current language's digit grouping.
 * @param {number} number
 */
export function count(number) {
  return number.toLocaleString(document.documentElement.lang);
}

/**
 * Formats a number with a typographic minus sign (−) in place of a hyphen.
 * @param {number} number
 */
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

/**
 * Returns a player's display name in the current language.
 * @param {string} player the host's name for the player, such as "human" or "negamax:2"
 */
export function playerName(player) {
  if (player.endsWith(".aseba")) return words["player.program"];
  return words[`player.${player}`] ?? player;
}

/** @param {string} game */
export function gameName(game) {
  return words[`game.${game}`] ?? game;
}

/** @param {string} name the name of a file in languages/, without its extension */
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
      saveSetting("language", tag, "localStorage");
      showLanguage(tag).then(onChange);
    };
    byId("languages").append(choice);
  }
  const preferred = [loadSetting("language", "localStorage") ?? "", ...navigator.languages].map((locale) => locale.slice(0, 2));
  await showLanguage(preferred.find((wanted) => languages.some(({ tag }) => tag === wanted)) ?? "en");
}
