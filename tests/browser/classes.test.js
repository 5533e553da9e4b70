// Browser tests of several classes that share one set of tablets, or one browser on the static site.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { click, clickAndAgree, look, open, saved, until } from "./classroom.js";
import { HOST_ONLY, classroom, morpion, siteTest } from "./processes.js";
import { FIRST_FREE, NINE_CARDS, addCards, chosenCards, handIn, joinAs, openWorkshop, team, tile, type, untilCode, untilSaved, untilSteps } from "./workshop.js";

const NAMES = ["Foxes", "Owls", "Bees"];
const codeOf = (className, name) => `# ${name} of ${className}\n${FIRST_FREE}`;

async function chooseClass(teacher, name, { isNew = false } = {}) {
  await click(teacher, "Classes");
  if (isNew) await teacher.locator("#class-name").fill(name);
  await click(teacher, isNew ? "Make a new class" : name);
  await until(teacher, "#class-title", name);
}

async function comeBack(tablet, className, name) {
  await until(tablet, "#welcome-back", new RegExp(`${className}.*Are you the team “${name}”`));
  await click(tablet, "Yes, that is us");
  await untilCode(tablet, codeOf(className, name));
  await until(tablet, "#handed-in", "✓");
}

test("two classes share three tablets on two days, and one is saved, erased and restored elsewhere", HOST_ONLY, async (t) => {
  const { host, teacher } = await openWorkshop(t);
  await click(teacher, "Classes");
  await teacher.locator("#class-rename").fill("7A");
  await click(teacher, "Rename");
  await until(teacher, "#class-title", "7A");
  let tablets = [];
  for (const name of NAMES) tablets.push(await team(t, host, name));
  // The pupils of 8B take the tablets in the opposite order.
  const namesIn = { "7A": NAMES, "8B": NAMES.toReversed() };
  for (const [className, names] of Object.entries(namesIn)) {
    if (className === "8B") await chooseClass(teacher, "8B", { isNew: true });
    for (const [index, tablet] of tablets.entries()) {
      if (className === "8B") await joinAs(tablet, names[index]);
      assert.deepEqual(await chosenCards(tablet), []);
      await type(tablet, codeOf(className, names[index]));
      await handIn(tablet);
    }
  }

  // On the next day Morpion has been restarted, and each tablet opens a new tab.
  const again = await host.restart();
  tablets = await Promise.all(tablets.map(async (tablet) => {
    const tab = await tablet.context().newPage();
    await tab.goto(new URL("join", host.url).href);
    await tablet.close();
    return tab;
  }));
  await teacher.reload();
  await until(tablets[0], "#welcome-back");
  await look(tablets[0], "workshop-welcome-back");
  for (const className of ["7A", "8B"]) {
    await chooseClass(teacher, className);
    for (const [index, tablet] of tablets.entries()) await comeBack(tablet, className, namesIn[className][index]);
  }
  await click(teacher, "Classes");
  await look(teacher, "workshop-classes");
  await teacher.keyboard.press("Escape");

  await click(teacher, "Erase the class");
  await look(teacher, "workshop-erase");
  const file = await saved(teacher, () => teacher.locator("#save-first").click());
  await until(teacher, "#erase", "Check that your browser");
  await teacher.locator("#agree").click();
  await until(tablets[0], "#join-closed");
  await until(teacher, "#class-list", /^7A$/);

  // A fresh data folder at the same address still knows the tablets' tokens, since they are in the file.
  await again.kill();
  await morpion(t, `play --web ${new URL(host.url).port}`);
  await teacher.reload();
  await teacher.locator("#class-file").setInputFiles({ name: file.suggestedFilename(), mimeType: "text/plain", buffer: readFileSync(await file.path()) });
  await until(teacher, "#class-title", "8B");
  for (const [index, tablet] of tablets.entries()) await comeBack(tablet, "8B", namesIn["8B"][index]);

  await click(teacher, "Let every team in on a new device");
  await look(teacher, "workshop-invitations");
  const newTablet = await open(t, new URL("join", host.url).href);
  await newTablet.getByText("We have a team already").click();
  await newTablet.locator("#redeem-code").fill(await teacher.locator("#invitations li", { hasText: "Owls" }).locator("b").textContent());
  await click(newTablet, "Get our work back");
  await untilCode(newTablet, codeOf("8B", "Owls"));
});

test("fifteen teams with the nine cards in different orders get one champion, and the page says why", async (t) => {
  const { teacher } = await openWorkshop(t);
  const orders = Array.from({ length: 15 }, (_, number) => {
    const rest = NINE_CARDS.slice(4);
    return [...NINE_CARDS.slice(0, 4), ...rest.splice(number % 5, 1), ...rest.splice(number % 3, 1), ...rest];
  });
  assert.equal(new Set(orders.map(String)).size, 15);
  const files = orders.map((cards, number) => ({ name: `Team ${number + 1}.aseba`, mimeType: "text/plain", buffer: Buffer.from(`# cards: ${JSON.stringify(cards)}\n`) }));
  await teacher.locator("#hand-in-files").setInputFiles(files);
  await until(teacher, "#class-count", "Handed in: 15");
  await click(teacher, "Tournament");
  await click(teacher, "Run the tournament");
  await until(teacher, "#why-champion", /^The champion is Team \d+.* against /);
  assert.equal(await teacher.locator("#podium .place-1").count(), 1);
  assert.doesNotMatch(await teacher.locator("#standings").textContent(), /±/);
  await until(teacher, "#seat-teams", "Play the final on paper");
  await look(teacher, "workshop-podium");
});

test("nobody is seated as the champion of equal teams until lots are drawn", async (t) => {
  const { teacher } = await openWorkshop(t);
  await teacher.locator("#hand-in-files").setInputFiles(NAMES.map((name) => ({ name: `${name}.aseba`, mimeType: "text/plain", buffer: Buffer.from(FIRST_FREE) })));
  await until(teacher, "#class-count", "Handed in: 3");
  await click(teacher, "Tournament");
  await click(teacher, "Run the tournament");
  await until(teacher, "#why-champion", "Nothing separates these teams: Foxes, Owls, Bees.");
  assert.equal(await teacher.locator("#table-cross").inputValue(), "human");
  await click(teacher, "Draw lots");
  await until(teacher, "#why-champion", "by the drawing of lots");
  assert.match(await teacher.locator("#table-cross").inputValue(), /^team:/);
});

siteTest("teams share a browser, open their own files, and do not stumble into the teacher's view", async (t) => {
  const site = await classroom(t, "");
  const page = await open(t, site.url);
  await click(page, "Our player");
  await joinAs(page, "Foxes");
  await addCards(page, "win", "anywhere");
  await untilSaved(page);
  const file = await saved(page, () => click(page, "Save as a file"));
  const upload = { name: file.suggestedFilename(), mimeType: "text/plain", buffer: readFileSync(await file.path()) };
  await clickAndAgree(page, "Leave this team");
  await joinAs(page, "Owls");
  await clickAndAgree(page, "Leave this team");
  await until(page, "#browser-teams", "Owls");
  await look(page, "workshop-site-join");
  await page.locator("#join-name").fill("foxes");
  await click(page, "Join");
  await click(page, "Yes, that is us");
  await untilSteps(page, 2);

  await click(page, "Workshop");
  await until(page, "#class-closed");
  assert.equal(await page.locator("#tiles, #erase-class").count(), 0);
  await clickAndAgree(page, "Open the workshop");
  await tile(page, "Owls").waitFor();
  const theClass = await saved(page, () => click(page, "Save the class"));

  const atHome = await open(t, site.url);
  await click(atHome, "Our player");
  await atHome.locator("#own-file").setInputFiles(upload);
  await until(atHome, "#team-name", "Foxes");
  assert.deepEqual(await chosenCards(atHome), ["win", "anywhere"]);
  await click(atHome, "Past matches");
  await atHome.locator("#load-files").setInputFiles(await theClass.path());
  await until(atHome, "#file-results", "Class 1 (2)");
  await click(atHome, "Our player");
  await clickAndAgree(atHome, "Owls");
  await until(atHome, "#team-name", "Owls");
});
