// Browser tests that the page's messages are accurate and say what to do: during setup, for viewers, and when a robot
// fails.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PLAYABLE, callInPage, chooseLanguage, click, clickAndAgree, look, open, play, simulatedMatch, until, untilPlayable } from "./classroom.js";
import { HOST_ONLY, ROOT, SITE, WORDS, morpion, newFolder, read, servedRobots } from "./processes.js";
import { findRobots, onUsb, openCalibration, pressTheMaster, realMatch } from "./robots.js";

const untilStep = (page, step) => until(page, `[data-step="${step}"]`);
const untilGone = (page, text) => page.getByText(text).first().waitFor({ state: "hidden" });

test("setting up goes back a step at a time, says what it needs, and tells a cancelled calibration from a stored one", async (t) => {
  const { robots, page } = await onUsb(t, 8);
  await page.getByText("Set up real robots").click();
  await until(page, 'div[data-step="print"]', "A Thymio 3 will not do.");
  await look(page, "print");
  robots.say("battery drawer 3.2");
  await click(page, "The sheet is ready");
  await page.getByText("Charge it by its USB cable").waitFor();
  await pressTheMaster(page, robots);
  assert.equal(await page.getByText(/calibrat/i).locator("visible=true").count(), 0);
  assert.equal(await page.getByText("Carry on").count(), 0);
  for (const step of ["find", "print"]) {
    await click(page, "Back");
    // Reload only with a host. On the static site, a reload closes the serial ports and returns to the first screen.
    if (!SITE) await page.reload();
    await untilStep(page, step);
  }
  await click(page, "The sheet is ready");
  await until(page, "#finding", "Both robots answer.");
  await look(page, "find");
  await click(page, "Next");

  await openCalibration(page);
  await until(page, 'div[data-step="calibrate"]', "Hold the drawer’s cable above it, slack.");
  await look(page, "calibrate");
  await click(page, "Calibrate");
  await page.waitForFunction(() => document.querySelector("#progress")?.value > 0);
  await click(page, "Back");
  await page.getByText("The calibration was cancelled, and nothing was stored.").waitFor();
  await untilStep(page, "calibrate");
  robots.say("sheet");
  await click(page, "Calibrate");
  await until(page, "#pen-calibration", "calibrated as “drawer”");
  assert.equal(await page.getByText("cancelled").count(), 0);
  await look(page, "pen");
  robots.say("sheet");
  await click(page, "Play");
  await play(page, 11);
  await untilPlayable(page);
  await page.getByText(WORDS.en["match.estimated"]).waitFor();
  await look(page, "estimated");
  await click(page, "Teams and players");
  await until(page, "#belief", /the pen’s place to \d mm/);
  await look(page, "estimated-settings");
});

test("a direct start waits for robots that are off, names them while that is true, and offers to calibrate a drawer that finds its own way", HOST_ONLY, async (t) => {
  const robots = await servedRobots(t);
  for (const robot of ["master", "drawer"]) robots.say(`off ${robot}`);
  const page = await open(t, (await morpion(t, `play --web 0 --programs ${join(ROOT, "aseba/standalone")} ${robots.targets}`)).url);
  await until(page, "#problems", "Neither the master nor the drawer answers.If they are off, hold each one’s centre button");
  await look(page, "waiting");
  robots.say("on master");
  await until(page, "#problems", "The drawer does not answer.If it is off");
  robots.say("on drawer");
  await until(page, "#alerts", "The drawer is not calibrated.");
  assert.deepEqual(page.sent, []);
  await chooseLanguage(page, "de");
  await until(page, "#alerts", "nicht kalibriert");
  await look(page, "uncalibrated");
  await chooseLanguage(page, "en");

  for (const robot of ["master", "drawer"]) robots.say(`off ${robot}`);
  await until(page, "#alerts", "Neither the master nor the drawer answers.If they are off");
  await look(page, "away");
  for (const robot of ["master", "drawer"]) robots.say(`on ${robot}`);
  await page.waitForFunction(() => !/answer/.test(document.body.innerText));
  await click(page, "Calibrate it now");
  await untilStep(page, "calibrate");
});

test("nobody is told to choose a cell during a redraw or a stop", async (t) => {
  const { robots, page } = await realMatch(t);
  const invitations = () => page.locator(`${PLAYABLE}, #prompt:has-text("Choose")`).count();
  await play(page, 11);
  await page.getByText("Choose a cell.").waitFor();
  await click(page, "Teams and players");
  await click(page, "Draw the last mark again");
  await click(page, "The game");
  await until(page, "#turn", "The robot draws at 11");
  assert.equal(await invitations(), 0);
  await page.getByText("Choose a cell.").waitFor();

  robots.say("lift");
  await page.getByText("The drawer was lifted.").waitFor();
  assert.equal(await invitations(), 0);
  await look(page, "stopped");
  for (const elsewhere of ["Why this move?", "Lesson"]) {
    await click(page, elsewhere);
    await until(page, "#stop-elsewhere", "The drawer was lifted.");
  }
  await look(page, "stopped-elsewhere");
  await click(page, "Go to the match");
  await chooseLanguage(page, "fr");
  await page.getByText("Le dessinateur a été soulevé.").waitFor();
  robots.say("place");
  await untilPlayable(page);
  await untilGone(page, "soulevé");
});

test("a fault that the table gets over is shown until the teacher closes it", async (t) => {
  const { robots, page } = await realMatch(t);
  await untilPlayable(page);
  robots.say("fault master");
  await until(page, "#alerts", "division by zero");
  await untilPlayable(page);
  await play(page, 11);
  await page.locator("#alerts").getByRole("button", { name: "Close" }).click();
  await untilGone(page, "division by zero");
});

test("a program that keeps failing leaves the page open, and plays once it is corrected", HOST_ONLY, async (t) => {
  const programs = newFolder();
  const master = read("aseba/master.aesl");
  writeFileSync(join(programs, "master.aesl"), master.replace("onevent timer0\n", "onevent timer0\nclock = 1 / (moves - moves)\n"));
  const robots = await servedRobots(t);
  const page = await open(t, (await morpion(t, `play --web 0 --programs ${programs} ${robots.targets}`)).url);
  await until(page, "#trouble", "Correct the program");
  await look(page, "trouble");
  writeFileSync(join(programs, "master.aesl"), master);
  await click(page, "Play");
  await untilPlayable(page);
});

test("a viewer sees a team's name as it was typed, has no controls, and is asked for nothing", HOST_ONLY, async (t) => {
  const { url } = await morpion(t, "play --sim --web 0.0.0.0:0 --speed 15 --seed 1");
  const link = Object.assign(new URL(url), { hostname: "127.0.0.1" });
  const [teacher, viewer] = [await open(t, link.href), await open(t, link.origin)];
  await teacher.waitForFunction(() => document.querySelector("#room-code")?.naturalWidth > 0);
  assert.ok(!teacher.url().includes("key"));
  await look(teacher, "room");
  await click(teacher, "Close");

  const name = "<img src=x> <b>Zoé</b> &amp; $& {xy}";
  await click(teacher, "Teams and players");
  await teacher.getByLabel("✕ Team").fill(name);
  await teacher.keyboard.press("Enter");
  await viewer.getByText(`To play: ✕ ${name}`).waitFor();
  await until(viewer, "#prompt", "on column 2");
  assert.equal(await viewer.locator("#score .cross b").textContent(), name);
  assert.equal(await viewer.locator(`#match img, #pad, #pause, [data-stage="players"], ${PLAYABLE}, #prompt:has-text("Choose")`).count(), 0);
  await look(viewer, "viewer");
  await viewer.locator("#open-menu").click();
  assert.equal(await viewer.locator("#mute").getAttribute("aria-pressed"), "true");
});

test("the page says how to take a side back when the computer has both", async (t) => {
  const page = await simulatedMatch(t, {}, "--square negamax");
  await click(page, "Teams and players");
  await page.getByLabel("✕ played by").selectOption("negamax");
  await click(page, "The game");
  await until(page, "#prompt", "The computer plays both sides. ▲ takes one back.");
  await click(page, "Take a side back from the computer");
  await until(page, "#score", "Person");
});

test("a robot that has been found can be lit up, and the match still begins", async (t) => {
  const { robots, page } = await onUsb(t, 8);
  await findRobots(page, robots);
  await page.getByText("Which robot is which?").click();
  await click(page, "The drawer");
  await look(page, "which-robot");
  await click(page, "Play");
  await untilPlayable(page);
  assert.equal(await page.locator("#trouble").isVisible(), false);
});

test("blocked infrared is mentioned, until it gets through again", async (t) => {
  const { robots, page } = await realMatch(t);
  await untilPlayable(page);
  robots.say("block master");
  await play(page, 11);
  await until(page, "#infrared", "The drawer cannot hear the master by infrared.");
  await look(page, "infrared");
  robots.say("unblock master");
  await play(page, 22);
  await untilGone(page, "cannot hear");
});

test("setting up names robots by their roles, notices a dead one, forgets a cured failure, and expects the unplugging", async (t) => {
  const { robots, page } = await onUsb(t, 4);
  robots.say("battery drawer 3.2");
  await findRobots(page, robots);
  await until(page, '[data-kind="low_battery"]', "The drawer");
  await page.getByText("Which robot is which?").click();
  assert.doesNotMatch(await page.locator("main").innerText(), /ser:|\/dev\/|#\d/);

  await openCalibration(page);
  await click(page, "Calibrate");
  await page.waitForFunction(() => document.querySelector("#progress")?.value > 0);
  robots.say("off drawer");
  await page.locator('#setup:has(#calibrating) #problems', { hasText: "The drawer does not answer." }).waitFor();
  await until(page, "#trouble");
  robots.say("on drawer");
  await page.locator("#trouble").waitFor({ state: "detached" });
  await until(page, "#problems", "nothing was stored");

  await click(page, "Use the figures of an average robot");
  await clickAndAgree(page, "Store the programs in the robots");
  await until(page, "#flash-outcome", "unplug each");
  for (const robot of ["master", "drawer"]) robots.say(`off ${robot}`);
  await page.waitForTimeout(5000);
  assert.doesNotMatch(await page.locator("body").innerText(), /not answer|answers\./);
});

test("a prompt of the search is not shown unless it lasts", HOST_ONLY, async (t) => {
  const page = await open(t, (await morpion(t, "play --web 0")).url);
  await until(page, "#simulate");
  const finding = (setup) => callInPage(page, "link.js", "receive", JSON.stringify({ ...welcome, stage: "finding", setup: { missing: [], found: [], problems: [], ...setup } }));
  const welcome = await page.evaluate(async () => (await import("./state.js")).state.host.classroom);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 1000);
  for (const count of [0, 1, 2]) {
    await finding({ robots: count, has_master: false });
    await page.clock.runFor(300);
    assert.equal(await page.locator("#finding").textContent(), "Examining the robots…");
  }
  await page.clock.runFor(1000);
  await until(page, "#finding", "will be the master");
});
