/** The page's messages, from the catalogue of the chosen language. */

import { saveSetting, loadSetting } from "./browser-storage.js";
import { render } from "./render.js";
import { columnAndRow } from "./rules.js";
import { state } from "./state.js";

/**
 * Returns a message in the current language, with its placeholders filled in.
 * @param {string} key the message id
 * @param {Record<string, string | number | undefined>} values the values of the message's `{name}` placeholders
 */
export function say(key, values = {}) {
  return (state.words[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** @param {string} key */
export function hasWords(key) {
  return key in state.words;
}

/**
 * Returns the current language's version of a text.
 * @param {import("./protocol.js").Text} text a text that the host has sent in every language
 */
export function translated(text) {
  return text[state.language];
}

/**
 * Formats a number with the current language's digit grouping.
 * @param {number} number
 */
export function count(number) {
  return number.toLocaleString(state.language);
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
  if (player.endsWith(".aseba")) return state.words["player.program"];
  return state.words[`player.${player}`] ?? player;
}

/** @param {string} game */
export function gameName(game) {
  return state.words[`game.${game}`] ?? game;
}

/** @param {string} name the name of a file in languages/, without its extension */
async function fetchFromLanguages(name) {
  return (await fetch(new URL(`languages/${name}.json`, import.meta.url))).json();
}

/** @param {string} began a date and time in ISO 8601 format */
export function dateAndTime(began) {
  return new Date(began).toLocaleString(state.language, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {string} language */
export async function showLanguage(language) {
  state.words = await fetchFromLanguages(language);
  state.language = language;
  render();
}

/** @param {string} language */
export function chooseLanguage(language) {
  saveSetting("language", language, "localStorage");
  showLanguage(language);
}

/** Loads the list of languages, and the catalogue of the language that was chosen last, or else of the browser's. */
export async function loadLanguages() {
  state.languages = await fetchFromLanguages("index");
  const preferred = [loadSetting("language", "localStorage") ?? "", ...navigator.languages].map((locale) => locale.slice(0, 2));
  await showLanguage(preferred.find((wanted) => state.languages.some(({ tag }) => tag === wanted)) ?? "en");
}
