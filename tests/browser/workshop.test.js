// Browser tests of the workshop, in which teams write player programs and the teacher runs a tournament between them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { PHONE, click, look, open, play, saved, until, untilMarks } from "./classroom.js";
import { BINARY, HOST_ONLY, WORDS, classroom, newFolder, penPath, siteTest } from "./processes.js";
import { FIRST_FREE, ROBOTS, addCards, handIn, joinAs, openWorkshop, team, tile, type, untilSaved, untilSteps } from "./workshop.js";

test("three teams fail, mend and hand in; after a restart their winner plays with its own mark", HOST_ONLY, async (t) => {
  const trace = join(newFolder(), "pen.csv");
  const { host, teacher } = await openWorkshop(t, `${ROBOTS} --trace ${trace}`, true);

  const lions = await team(t, host, "Lions");
  await until(lions, "#failure-words", "none of the cards fits");
  await addCards(lions, "block", "win", "centre", "opposite_corner", "corner", "side");
  await until(lions, "#failure-words", /“Block” plays cell \d\. It could have won/);
  await look(lions, "workshop-cards");
  await click(lions, "Earlier: Win if I can");
  await untilSteps(lions, 3);
  await until(lions, "#failure-words", "loses the game");
  await lions.locator("#failure-back").click();
  await until(lions, "#chosen-cards .lit");
  await look(lions, "workshop-lost-game");
  await addCards(lions, "fork", "stop_fork");
  for (const card of ["Make a fork", "Stop a fork"]) for (let step = 0; step < 4; step++) await click(lions, `Earlier: ${card}`);
  await untilSteps(lions, 4);
  await click(lions, "Our mark");
  for (const point of ["-2, -3", "-2, 3", "2, 3", "-2, 3", "-2, 0", "1, 0"]) await click(lions, point);
  await look(lions, "workshop-mark");
  await handIn(lions);

  const name = "<b>=Chouettes</b>";
  const owls = await team(t, host, name, { locale: "fr-CH" });
  await type(owls, FIRST_FREE.replace("board", "bord"));
  await until(owls, "#code-colours .wrong", "bord");
  await until(owls, "#code-mistake", /Ligne 1.*board/);
  await look(owls, "workshop-code");
  await type(owls, "cell = 4");
  await until(owls, "#failure-words", "déjà prise");
  await type(owls, FIRST_FREE);
  await untilSteps(owls, 1);
  await click(owls, WORDS.fr["bench.try"]);
  await owls.locator('#try-board [data-xy="11"]').dblclick();
  await until(owls, "#try-words", "La ligne 2 joue la case 1.");
  await until(owls, "#code-colours .lit", "cell++");
  await handIn(owls);

  const bees = await team(t, host, "Bienen", { locale: "de-CH", viewport: PHONE, hasTouch: true, isMobile: true });
  await bees.locator('#spare-cards [data-card="anywhere"]').tap();
  await untilSteps(bees, 1);
  await bees.locator('#spare-cards [data-card="win"]').tap();
  await bees.locator('[data-card="win"] [data-verb="up"]').tap();
  await untilSteps(bees, 2);
  await handIn(bees);
  await until(teacher, "#class-count", "Handed in: 3");
  await tile(teacher, "Lions").getByText("4/4").waitFor();
  await look(teacher, "workshop-class");

  const again = await host.restart();
  await lions.reload();
  await untilSteps(lions, 4);
  await tile(teacher, "Bienen").getByText("not connected").waitFor({ state: "detached" });
  await teacher.locator("#offline").waitFor({ state: "hidden" });
  await click(teacher, "Close the hand-in");
  await click(teacher, "Tournament");
  await teacher.locator("#run-tournament").dblclick();
  await until(teacher, "#featured .mark");
  await until(teacher, ".standings caption", "After 3 of");
  await look(teacher, "workshop-show");
  await until(teacher, ".standings .first", "Lions");
  await until(teacher, "#why-champion", "the only player that nobody can beat");
  await until(owls, ".standings th", name);
  await until(teacher, "#replay-words", /Winner|draw/);
  await look(teacher, "workshop-tournament");

  await teacher.locator("#replay-back").click();
  await until(teacher, "#replay-words", /Move \d of/);
  await teacher.locator("#table-square").selectOption({ label: "Bienen" });
  await teacher.locator("#seat-teams").click();
  await until(teacher, "#next-players", "Lions");
  await teacher.locator("#simulate").click();
  await until(teacher, "#turn", /Winner: .*Lions/);
  await until(teacher, "#begin:visible");
  await look(teacher, "workshop-champion");
  await again.kill("SIGINT");
  const morpion = (...words) => execFileSync(BINARY, ["--json", "--data-dir", host.folder, ...words], { encoding: "utf8" }).trim().split("\n").map(JSON.parse);
  const moves = morpion("replay", "last").filter(({ event }) => event === "move").map(({ xy }) => xy);
  const isLegible = (...marks) => morpion("judge", trace, "--moves", String(moves), ...marks)[0].legible;
  assert.ok(penPath(trace).length > 0);
  assert.deepEqual([isLegible("--cross-mark", "f"), isLegible()], [true, false]);
});

test("a team plays on its own robots, keeps what it types offline, and needs the teacher for another device", HOST_ONLY, async (t) => {
  const { host, teacher } = await openWorkshop(t, `--sim ${ROBOTS}`);
  const page = await team(t, host, "Lions");
  assert.equal(await page.locator('[data-tab="class"]').isVisible(), false);
  await addCards(page, "centre", "anywhere");
  await click(page, "On robots");
  await page.locator("#practice-it-begins").dblclick();
  await page.locator('#practice-cells [aria-disabled="false"][data-xy="11"]').click();
  await until(page, "#practice-words", "“Anywhere” plays cell 1.");
  await look(page, "workshop-robots");

  await host.kill();
  await type(page, FIRST_FREE);
  await until(page, "#saved", "Not saved");
  await host.restart();
  await untilSaved(page);
  await page.locator("#code").pressSequentially(" # mine");
  await page.reload();
  await untilSteps(page, 1);
  assert.equal(await page.locator("#code").inputValue(), `${FIRST_FREE} # mine`);
  await handIn(page);

  const tablet = await open(t, host.url);
  await until(tablet, "#locked-out");
  await click(tablet, "Our player");
  await look(tablet, "workshop-join");
  await tablet.locator("#join-name").fill("lions");
  await click(tablet, "Join");
  await until(tablet, "#refusal", "ask your teacher");
  await tile(teacher, "Lions").click();
  await click(teacher, "Let in on another device");
  await click(teacher, "Show its hand-in");
  assert.equal(await teacher.locator("#team-version option:checked").textContent(), "Hand-in 1, which counts");
  await until(teacher, "#team-source", "# mine");
  await look(teacher, "workshop-team");
  await tablet.getByText("We have a team already").first().click();
  await tablet.locator("#redeem-code").fill(await teacher.locator("#invitation-code").textContent());
  await click(tablet, "Get our work back");
  await until(tablet, "#code-colours", "# mine");
  await teacher.locator("#rename").fill("Tigers");
  await click(teacher, "Rename");
  await until(page, "#team-name", "Tigers");
  await teacher.keyboard.press("Escape");

  await click(teacher, "Robots");
  await teacher.locator("#interrupted button:visible, #turn:visible").first().click();
  await play(teacher, 22);
  await click(teacher, "Teams and players");
  await teacher.locator("#seat-square").selectOption({ label: "Tigers" });
  await untilMarks(teacher, 2);
  await until(teacher, "#score .square", "Tigers");

  await click(teacher, "Workshop");
  const results = readFileSync(await (await saved(teacher, () => click(teacher, "Save the results (CSV)"))).path(), "utf8");
  assert.match(results, /\nTigers,.*,1,1,code,1,/);
  const archive = await (await saved(teacher, () => click(teacher, "Save everyone’s code"))).path();
  assert.match(execFileSync("python3", ["-m", "zipfile", "-l", archive], { encoding: "utf8" }), /Tigers\.aseba/);
  await click(teacher, "Erase the class");
  await click(teacher, "Erase without saving");
  await until(page, "#refusal", "erased");
  await until(page, "#join-closed");
});

test("the keyboard stays on a card's button when the card moves, and when a report lights another", HOST_ONLY, async (t) => {
  const page = await team(t, (await openWorkshop(t)).host, "Lions");
  await addCards(page, "anywhere", "block", "win");
  await page.locator('[data-card="win"] [data-verb="up"]').press("Enter");
  await until(page, "#chosen-cards .lit", "Anywhere");
  await page.keyboard.press("Enter");
  await untilSteps(page, 2);
});

test("a click counts though what the button shows changes between the press and the release", HOST_ONLY, async (t) => {
  const { host, teacher } = await openWorkshop(t);
  await team(t, host, "Lions");
  await tile(teacher, "Lions").locator("b").hover();
  await teacher.mouse.down();
  await team(t, host, "Owls");
  await until(teacher, "#class-count", "Teams: 2");
  await teacher.mouse.up();
  await until(teacher, "#team-title", "Lions");
  await until(teacher, "#tiles button", "Owls");
  await teacher.goBack();
  await click(teacher, "Workshop");
  await until(teacher, "#tiles");
  assert.equal(await teacher.locator("dialog").count(), 0);
});

test("the code for joining waits for an open room, though the page remembers the last host's", HOST_ONLY, async (t) => {
  if (Object.values(networkInterfaces()).flat().every(({ internal, family }) => internal || family !== "IPv4")) return t.skip("it needs a network");
  const { host, teacher } = await openWorkshop(t);
  const untilCode = () => teacher.waitForFunction(() => document.querySelector("#join-code")?.naturalWidth > 0);
  await untilCode();
  await click(teacher, "Close the hand-in");
  await until(teacher, "#close-hand-in", WORDS.en["class.reopen_hand_in"]);
  await teacher.locator('[data-tab="robots"]').click();
  await teacher.reload();
  await until(teacher, "#simulate");
  await until(teacher, '[data-tab="class"]');
  await host.kill();
  await until(teacher, "#offline");
  await click(teacher, "Workshop");
  await host.restart();
  await teacher.locator("#offline").waitFor({ state: "hidden" });
  await click(teacher, "Open it to this network");
  await untilCode();
});

test("a draft that conflicts with another tab's work is kept until the team has really answered", HOST_ONLY, async (t) => {
  const page = await team(t, (await openWorkshop(t)).host, "Lions");
  await page.evaluate(() => {
    const work = { cards: ["win", "anywhere"], code: "", uses_code: false, mark: null, language: "en" };
    localStorage.setItem(`draft ${localStorage.getItem("team")}`, JSON.stringify({ work, follows: ["another version"] }));
  });
  await page.reload();
  await until(page, "#question");
  await page.keyboard.press("Escape");
  await page.mouse.click(5, 5);
  await page.reload();
  await page.locator("#agree").click();
  await untilSteps(page, 2);
});

siteTest("on the site a team works alone, and the teacher loads its file", async (t) => {
  const site = await classroom(t, ROBOTS);
  const page = await open(t, site.url);
  await click(page, "Our player");
  await joinAs(page, "Zoé");
  await addCards(page, "win", "anywhere");
  await click(page, "Our mark");
  await click(page, "A star");
  await untilSaved(page);
  await page.reload();
  await untilSteps(page, 2);
  await click(page, "On robots");
  await page.locator("#practice-it-begins").click();
  await until(page, "#practice-paper .mark.own");
  const file = await saved(page, () => click(page, "Hand in as a file"));
  assert.equal(file.suggestedFilename(), "Zoé.aseba");

  const teacher = await open(t, site.url);
  await click(teacher, "Workshop");
  await click(teacher, "Open the workshop");
  await teacher.locator("#hand-in-files").setInputFiles([
    { name: "renamed by mail.txt", mimeType: "text/plain", buffer: readFileSync(await file.path()) },
    { name: "photo.png", mimeType: "image/png", buffer: Buffer.alloc(10) },
    { name: "Owls.aseba", mimeType: "text/plain", buffer: Buffer.from("\ufeffcell = 4\r\n", "utf16le") },
  ]);
  await tile(teacher, "Zoé").getByText("2/4").waitFor();
  await tile(teacher, "Owls").waitFor();
  assert.deepEqual((await teacher.locator("#file-results li").allTextContents()).map((result) => result[0]), ["✓", "✕", "✓"]);
  await look(teacher, "workshop-site");
  await click(teacher, "Tournament");
  await click(teacher, "Run the tournament");
  await until(teacher, ".standings .first", "Zoé");
  await teacher.locator("#table-square").selectOption("human");
  await click(teacher, "Seat them at the robots’ table");
  await teacher.locator("#simulate").click();
  await until(teacher, "#paper .mark.own");
  await teacher.reload();
  await play(teacher, 33);
  await untilMarks(teacher, 3);
});
