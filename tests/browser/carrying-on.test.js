// Browser tests of resuming a match and of the list of past matches. Nothing may be lost when Morpion is killed.

import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { callInPage, click, clickAndAgree, look, marks, open, play, restart, score, simulatedMatch, until, untilPlayable } from "./classroom.js";
import { HOST_ONLY, ROOT, morpion, newFolder, read, servedRobots } from "./processes.js";
import { onUsb, openCalibration, pressTheMaster } from "./robots.js";

const inkLength = (page) => page.evaluate(() => document.querySelector("#paper .ink").getTotalLength());

async function nameTeams(page, cross, square) {
  for (const [label, name] of [["✕ Team", cross], ["□ Team", square]]) {
    await page.getByLabel(label).fill(name);
    await page.keyboard.press("Enter");
    await until(page, "#score", name);
  }
}

test("robots are found on USB, Morpion is killed at 1–0 in mid-game, and the match carries on", async (t) => {
  const { robots, page } = await onUsb(t, 8);
  await page.getByText("Set up real robots").click();
  await click(page, "The sheet is ready");
  await until(page, "#finding", "will be the master");
  await look(page, "choosing");
  await pressTheMaster(page, robots);
  await click(page, "Play");
  await click(page, "Teams and players");
  await nameTeams(page, "Lions", "Zèbres");
  await play(page, 11, 12, 21, 22, 31);
  await until(page, "#begin");
  robots.say("sheet");
  await page.locator("#begin").click();
  await play(page, 22);
  await untilPlayable(page);

  await restart(page);
  await until(page, "#interrupted", /Carry on.*Lions – 1.*Zèbres – 0/);
  assert.equal(await page.locator("#interrupted .mark").count(), 1);
  await look(page, "interrupted");
  await page.locator("#interrupted button").dblclick();
  await untilPlayable(page);
  assert.deepEqual([await marks(page), await score(page)], [1, ["1", "0", "0"]]);
  assert.ok((await inkLength(page)) >= 4 * 30);
  await until(page, "#turn", "To play: ✕ Lions");
  await play(page, 33);
  await until(page, "#turn", "To play: □ Zèbres");
  assert.equal(await page.locator("#alerts .alert").count(), 0);
});

test("past matches keep each group's names, players and score, and an unfinished one can be carried on", async (t) => {
  const page = await simulatedMatch(t);
  await click(page, "Teams and players");
  await nameTeams(page, "Lions", "Zèbres");
  await play(page, 11, 12, 21, 22, 31);
  await until(page, "#begin");
  await clickAndAgree(page, "Reset the score");
  await until(page, "#score .cross strong", "0");
  await nameTeams(page, "Owls", "Bees");
  await page.getByLabel("□ played by").selectOption("negamax:1");
  await page.locator("#begin").click();
  await untilPlayable(page);

  await restart(page);
  await until(page, "#interrupted", "Owls");
  await click(page, "Past matches");
  await until(page, "#past-list .entry", /unfinished.*Owls – 0 \(Person\).*Bees – 0 \(Computer, easy\)/);
  const earlier = page.locator("#past-list .entry", { hasText: /Lions – 1.*Zèbres – 0/ });
  assert.doesNotMatch(await earlier.textContent(), /unfinished|Carry on/);
  await look(page, "past-list");
  await earlier.locator(".open").click();
  await until(page, "#past-score", "Lions");
  for (let move = 1; move <= 5; move++) {
    assert.deepEqual(await score(page, "#past-score"), ["0", "0", "0"]);
    await click(page, "Next move");
  }
  assert.deepEqual(await score(page, "#past-score"), ["1", "0", "0"]);
  await until(page, "#past-step", "Winner: ✕ Lions");
  await look(page, "past");
  await page.goBack();
  await page.evaluate(() => {
    window.alarms = [];
    new MutationObserver(() => window.alarms.push(...[...document.querySelectorAll(".alert")].map((alarm) => alarm.textContent))).observe(document.body, { childList: true, subtree: true });
  });
  await click(page, "Carry on");
  await until(page, "#turn", "To play: ✕ Owls");
  await untilPlayable(page);
  assert.deepEqual(await page.evaluate(() => window.alarms), []);
  assert.equal(await marks(page), 1);
});

test("a journal of the first release is offered, replayed and carried on", HOST_ONLY, async (t) => {
  const folder = newFolder();
  cpSync(join(ROOT, "tests/data/journal-1.jsonl"), join(folder, "simulated/matches/0001.jsonl"));
  const page = await open(t, (await morpion(t, "play --web 0 --speed 15", { folder })).url);
  await until(page, "#interrupted", "Crosses – 1");
  await click(page, "Past matches");
  await page.locator("#past-list .open").first().click();
  await until(page, "#past-step", "Game 1, move 0.");
  while ((await page.locator("#past-next").getAttribute("aria-disabled")) === "false") await click(page, "Next move");
  await until(page, "#past-step", "Game 2, move 2. The match breaks off here.");
  await click(page, "All past matches");
  await click(page, "Carry on");
  await play(page, 33);
  assert.deepEqual([await marks(page), await score(page)], [3, ["1", "0", "0"]]);
});

test("a renamed team is told where its score is, and can keep it", async (t) => {
  const page = await simulatedMatch(t);
  await click(page, "Teams and players");
  await nameTeams(page, "Loins", "Zèbres");
  await play(page, 11, 12, 21, 22, 31);
  await until(page, "#begin");
  await nameTeams(page, "Lions", "Zèbres");
  await until(page, "#earlier-score", /Past matches keeps.*Loins \(Person\) 1/);
  await until(page, "#turn", "Winner: ✕ Loins");
  assert.deepEqual(await score(page), ["0", "0", "0"]);
  await click(page, "The game");
  await look(page, "new-score");
  await click(page, "They are the same teams: keep the score");
  await until(page, "#score .cross strong", "1");
  await until(page, "#turn", "Winner: ✕ Lions");
});

test("the page suggests a free name for a calibration, and asks before it replaces one", HOST_ONLY, async (t) => {
  const [robots, folder] = [await servedRobots(t), newFolder()];
  const figures = read("tests/data/calibration-1.toml").replace(/^name = .*/m, 'name = "drawer"');
  mkdirSync(join(folder, "calibrations"));
  writeFileSync(join(folder, "calibrations/drawer-drawer.toml"), figures);
  const page = await open(t, (await morpion(t, `play --web 0 ${robots.targets}`, { folder })).url);
  await until(page, "#begin");
  await callInPage(page, "link.js", "send", "set_up");
  await openCalibration(page);
  await until(page, "#stored", "drawer");
  assert.equal(await page.locator("#sticker").inputValue(), "drawer (2)");
  await page.locator("#sticker").fill("Drawer");
  await clickAndAgree(page, "Calibrate");
  await until(page, "#calibrating");
});

test("every past match can be reached, and deleted after a question, but not the one that is being played", HOST_ONLY, async (t) => {
  const folder = newFolder();
  const journal = (number) => join(folder, `simulated/matches/${String(number).padStart(4, "0")}.jsonl`);
  for (let number = 1; number <= 205; number++) cpSync(join(ROOT, "tests/data/journal-1.jsonl"), journal(number));
  const page = await open(t, (await morpion(t, "play --web 0 --speed 15", { folder })).url);
  const untilEntries = (count) => page.waitForFunction((count) => document.querySelectorAll("#past-list .entry").length === count, count);
  await page.locator("#interrupted button").click();
  await untilPlayable(page);
  await click(page, "Past matches");
  await page.locator(".entry .delete").first().click({ force: true });
  await until(page, "#refusal", "This match is being played.");
  await callInPage(page, "link.js", "send", "delete_match", { match: "sim-205" });
  await until(page, "#refusal", "That match or game is being played.");
  await click(page, "Older");
  await until(page, "#newer");
  await page.waitForTimeout(600);
  await click(page, "Older");
  await untilEntries(5);
  assert.equal(await page.locator("#older").count(), 0);
  for (const [answer, left] of [["#refuse", 5], ["#agree", 4]]) {
    await page.locator(".entry .delete").last().click();
    await page.locator(answer).click();
    await untilEntries(left);
    assert.equal(existsSync(journal(1)), left === 5);
  }
  assert.ok(existsSync(journal(205)));
});

test("the list of past matches follows the game, is where its tab leads, and is where Back returns to", async (t) => {
  const page = await simulatedMatch(t);
  await play(page, 11, 12, 21, 22);
  await untilPlayable(page);
  await click(page, "Past matches");
  await until(page, "#past-list", /unfinished.*Crosses – 0/);
  await callInPage(page, "link.js", "send", "play", { xy: 31 });
  await until(page, "#past-list", "Crosses – 1");
  await page.locator("#past-list .open").press("Enter");
  await until(page, "#past-next:focus");
  await click(page, "Past matches");
  await until(page, "#past-list");
  await callInPage(page, "link.js", "send", "lab_start", { game: "othello", players: ["human", "human"] });
  await page.locator("#lab-new").press("Enter");
  await until(page, "main:focus");
  for (const view of ["#lab-board", "#past-list"]) {
    await page.goBack();
    await until(page, view);
  }
});
