// Helpers that drive the workshop as a teacher and as a team.

import { click, look, open, until } from "./classroom.js";
import { classroom } from "./processes.js";

export const FIRST_FREE = "while board[cell] != 0 do\n\tcell++\nend";
export const ROBOTS = "--speed 15 --seed 1 --profile nominal";

export async function openWorkshop(t, flags = ROBOTS, looks = false) {
  const host = await classroom(t, flags);
  const teacher = await open(t, host.url);
  await click(teacher, "Workshop");
  if (looks) await look(teacher, "workshop-closed");
  await click(teacher, "Open the workshop");
  await until(teacher, "#class-count", "Teams: 0");
  return { host, teacher };
}

export async function joinAs(page, name) {
  await page.locator("#join-name").fill(name);
  await page.locator("#join-form button").dblclick();
  await until(page, "#team-name", name);
  return page;
}

export const team = async (t, host, name, options) => joinAs(await open(t, new URL("join", host.url).href, options), name);
export const untilSteps = (page, steps) =>
  page.waitForFunction((steps) => document.querySelectorAll('#ladder[aria-busy="false"] .climbed').length === steps, steps);
export const tile = (teacher, name) => teacher.locator("#tiles button", { hasText: name });

export async function addCards(page, ...cards) {
  for (const card of cards) await page.locator(`#spare-cards [data-card="${card}"]`).click();
}

export async function type(page, code) {
  await page.locator("#use-code").click();
  await page.locator("#code").fill(code);
}

export async function handIn(page) {
  await page.locator("#hand-in").click();
  await until(page, "#handed-in", "✓");
}

export const NINE_CARDS = ["win", "block", "fork", "stop_fork", "centre", "opposite_corner", "corner", "side", "anywhere"];
export const untilSaved = (page) => until(page, "#saved", /^Saved/);
export const chosenCards = (page) => page.locator("#chosen-cards li").evaluateAll((cards) => cards.map((card) => card.dataset.card));
export const untilCode = (page, code) => page.waitForFunction((code) => document.querySelector("#code")?.value === code, code);
