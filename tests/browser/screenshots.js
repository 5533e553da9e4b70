// Makes the manual's screenshots, in docs/pictures/en/ and docs/pictures/fr/. Run it with `node tests/browser/screenshots.js`.
// It drives the program at target/debug/morpion, or the one that MORPION names. CI does not run it.

import { join } from "node:path";
import { test } from "node:test";

import { chooseLanguage, click, open, play, until } from "./classroom.js";
import { ROOT, WORDS, classroom } from "./processes.js";
import { findRobots, onUsb } from "./robots.js";

const WINDOW = { width: 1280, height: 640 };
const TEAM_NAMES = {
  en: ["Lions", "Owls", "Bees", "Foxes"],
  fr: ["Lions", "Chouettes", "Abeilles", "Renards"],
};

/** The workshop's teams, in the order of their names, with the number of grading steps that their cards pass. */
const TEAMS = [
  { cards: ["win", "block", "centre", "anywhere"], steps: 3, handsIn: false },
  { cards: ["win", "block", "fork", "stop_fork", "centre", "opposite_corner", "corner", "side"], steps: 4, handsIn: true },
  { cards: ["win", "anywhere"], steps: 2, handsIn: true },
  { cards: ["anywhere"], steps: 1, handsIn: false },
];

async function saveScreenshot(page, language, name) {
  // The pointer would otherwise highlight the button that was clicked last.
  await page.mouse.move(0, 0);
  await page.evaluate(() => scrollTo(0, 0));
  await page.screenshot({ path: join(ROOT, "docs/pictures", language, `${name}.png`) });
}

/** Waits until the drawer is inking the cell `xy`, and has drawn a good part of its mark there. */
function untilMarkIsPartlyInked(page, xy) {
  return page.waitForFunction((xy) => {
    const MM_OF_INK_IN_THE_CELL = 62;
    const cell = document.querySelector(`#cells [data-xy="${xy}"]`).getBoundingClientRect();
    const ink = document.querySelector("#paper .ink");
    const length = ink.getTotalLength();
    // The margin leaves out the grid's lines, on which the drawer travels.
    const margin = cell.width / 8;
    const isInTheCell = (distance) => {
      const { x, y } = ink.getPointAtLength(distance).matrixTransform(ink.getScreenCTM());
      return x > cell.left + margin && x < cell.right - margin && y > cell.top + margin && y < cell.bottom - margin;
    };
    return length > MM_OF_INK_IN_THE_CELL && [0, 0.5, 1].every((share) => isInTheCell(length - share * MM_OF_INK_IN_THE_CELL));
  }, xy);
}

async function joinWorkshop(t, url, language, name, { cards, steps, handsIn }) {
  const page = await open(t, new URL("join", url).href, { locale: language, viewport: WINDOW });
  await page.locator("#join-name").fill(name);
  await click(page, WORDS[language]["join.go"]);
  for (const card of cards) await page.locator(`#spare-cards [data-card="${card}"]`).click();
  await page.waitForFunction((steps) => document.querySelectorAll('#ladder[aria-busy="false"] .climbed').length === steps, steps);
  if (handsIn) {
    await page.locator("#hand-in").click();
    await until(page, "#handed-in", "✓");
  }
  return page;
}

for (const [language, names] of Object.entries(TEAM_NAMES)) {
  const words = WORDS[language];

  test(`${language}: the welcome`, async (t) => {
    const page = await open(t, (await classroom(t, "")).url, { locale: language, viewport: WINDOW });
    await until(page, "#simulate", words["welcome.simulate"]);
    await saveScreenshot(page, language, "welcome");
  });

  test(`${language}: putting the pen in`, async (t) => {
    // The helper that finds the robots reads the page in English, so the language is chosen afterwards.
    const { page, robots } = await onUsb(t, 5);
    await page.setViewportSize(WINDOW);
    await findRobots(page, robots);
    await chooseLanguage(page, language);
    await until(page, "#setup", words["pen.go"]);
    await saveScreenshot(page, language, "pen");
  });

  test(`${language}: a simulated match`, async (t) => {
    const host = await classroom(t, `--sim --seed 1 --profile nominal --cross-name ${names[0]} --square-name ${names[1]}`);
    const page = await open(t, host.url, { locale: language, viewport: WINDOW });
    await play(page, 11, 22, 21, 31, 13, 12, 32, 33);
    await untilMarkIsPartlyInked(page, 33);
    await saveScreenshot(page, language, "match");
  });

  test(`${language}: the workshop`, async (t) => {
    const host = await classroom(t, "");
    const teacher = await open(t, host.url, { locale: language, viewport: WINDOW });
    await click(teacher, words["tab.class"]);
    await click(teacher, words["class.open"]);
    await until(teacher, "#class-count");
    const teams = [];
    for (const [index, team] of TEAMS.entries()) teams.push(await joinWorkshop(t, host.url, language, names[index], team));
    await until(teacher, `#tiles button:nth-child(${TEAMS.length}) .climbed`);
    // The passing notice that the page is open to the network would cover the bottom of the picture.
    await teacher.locator("#refusal").waitFor({ state: "hidden" });
    await saveScreenshot(teacher, language, "workshop-teacher");
    await saveScreenshot(teams[0], language, "workshop-team");
  });
}
