/** The page's three languages. Their words are in words/. */

import { all, fill } from "./dom.js";
import { keep, kept } from "./kept.js";
import { columnAndRow } from "./rules.js";

const LANGUAGES = ["en", "fr", "de"];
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

/** @param {import("./link.js").Text} text that the host has sent in every language */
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

/** @param {string} [chosen] or else the last one chosen, or the browser's */
export async function speak(chosen) {
  if (chosen) keep("language", chosen, "localStorage");
  const wishes = [kept("language", "localStorage") ?? "", ...navigator.languages].map((tag) => tag.slice(0, 2));
  const language = wishes.find((wish) => LANGUAGES.includes(wish)) ?? "en";
  words = await (await fetch(new URL(`words/${language}.json`, import.meta.url))).json();
  document.documentElement.lang = language;
  for (const element of all("[data-word]")) element.textContent = say(element.dataset.word ?? "");
  for (const link of all("[data-sheet]")) fill(link, { href: `sheet/${language}/${link.dataset.sheet}.pdf` });
  for (const link of all("[data-lesson]")) fill(link, { href: `docs/lesson/${language}/${link.dataset.lesson}.html` });
  for (const choice of all("[data-language]")) choice.ariaPressed = String(choice.dataset.language === language);
}
