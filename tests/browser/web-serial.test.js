// Browser tests in which the static site drives robots on fake USB ports, through Chromium's real Web Serial API.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";

import puppeteer from "puppeteer-core";

import { click, clickAndAgree, clickInMenu, look, open, play, saved, score, until, untilPlayable } from "./classroom.js";
import { BINARY, classroom, morpion, newFolder, penPath, servedRobots, siteTest } from "./processes.js";
import { cable, chromiumWithPorts, findRobots, openCalibration, portsOf, withPorts } from "./robots.js";

/** Counts how many times the pen's `path` enters the middle of cell `xy` from the grid lines around it. */
function visits(path, xy) {
  const centre = [(Math.floor(xy / 10) - 2) * 60, (2 - (xy % 10)) * 60];
  let [count, isInside] = [0, false];
  for (const [x, y] of path) {
    const distance = Math.max(Math.abs(x - centre[0]), Math.abs(y - centre[1]));
    if (!isInside && distance < 18) count++;
    isInside = distance < (isInside ? 25 : 18);
  }
  return count;
}

siteTest("the page is reloaded in mid-mark, and each mark is drawn once", async (t) => {
  const trace = join(newFolder(), "pen.csv");
  const robots = await morpion(t, `sim --pty --speed 4 --seed 1 --profile nominal --trace ${trace}`);
  const page = await withPorts(t, portsOf(robots));
  await findRobots(page, robots);
  await click(page, "Play");
  const cells = [11, 12, 21, 22, 31];
  for (const xy of cells) {
    await play(page, xy);
    if (xy === 12 || xy === 21) {
      const inked = await page.evaluate(() => document.querySelector("#paper .ink").getTotalLength());
      await page.waitForFunction((before) => document.querySelector("#paper .ink").getTotalLength() > before + 60, inked);
      assert.equal(await page.locator("#turn").textContent(), `The robot draws at ${xy}…`);
      await page.reload();
    }
  }
  await until(page, "#begin");
  assert.deepEqual([await score(page), await page.locator("#alerts .alert").count()], [["1", "0", "0"], 0]);

  const report = await saved(page, () => clickInMenu(page, "#report"));
  assert.match(execFileSync(BINARY, ["--json", "replay", await report.path()], { encoding: "utf8" }), /"game_over"/);
  await robots.kill("SIGINT");
  assert.ok(JSON.parse(execFileSync(BINARY, ["--json", "judge", trace, "--moves", cells.join()])).legible);
  const path = penPath(trace);
  assert.deepEqual([...cells, 32, 13, 23, 33].map((xy) => visits(path, xy)), [1, 1, 1, 1, 1, 0, 0, 0, 0]);
});

siteTest("the robots are flashed, and a cable that is pulled in a game is found again", async (t) => {
  const robots = await servedRobots(t);
  const cables = [await cable(t, robots.drawer), await cable(t, robots.master)];
  const page = await withPorts(t, cables.map(({ path }) => path));
  await findRobots(page, robots);
  await openCalibration(page);
  await click(page, "Use the figures of an average robot");
  await clickAndAgree(page, "Store the programs in the robots");
  await until(page, "#flash-outcome", "Both robots have stored their program.");
  await look(page, "site-flashed");
  await click(page, "Play");
  await play(page, 11);
  await untilPlayable(page);
  cables[1].pull();
  await until(page, "#alerts", "The master does not answer.");
  await until(page, "#match .ports", "Choose a robot’s port");
  await look(page, "site-pulled");
  await cables[1].plug();
  await play(page, 22);
  await until(page, "#turn", "To play: ✕");
});

siteTest("one dongle serves both robots", async (t) => {
  const robots = await morpion(t, "sim --pty --speed 5 --seed 1 --profile ideal --loss 10");
  const page = await withPorts(t, [`dongle:${robots.master.match(/ser:([^#]*)/)[1]}`]);
  await findRobots(page, robots);
  await click(page, "Play");
  await play(page, 11);
  await until(page, "#turn", "To play: □");
});

siteTest("without a policy the page asks for the ports, and says what to do when none is chosen", async (t) => {
  const page = await open(t, (await classroom(t, "")).url);
  await page.getByText("Set up real robots").click();
  await click(page, "The sheet is ready");
  // A test cannot operate the browser's port chooser, so this stub acts as if the user had closed it.
  await page.evaluate(() => {
    navigator.serial.requestPort = () => Promise.reject(new DOMException("", "NotFoundError"));
  });
  await click(page, "Choose a robot’s port");
  await until(page, "#setup .ports", "No port was chosen.");
  assert.equal(await page.locator("#problems .alert:visible").count(), 0);
  await look(page, "site-ports");
});

// This test uses Puppeteer, because Playwright makes every tab behave as if it were in the foreground.
siteTest("the computer plays on in a tab that is hidden", async (t) => {
  const robots = await morpion(t, "sim --pty --speed 8 --seed 1 --profile ideal");
  const { url } = await classroom(t, "--cross negamax --square negamax");
  const browser = await puppeteer.launch({
    executablePath: chromiumWithPorts(url, portsOf(robots)),
    args: process.getuid() === 0 ? ["--no-sandbox"] : [],
    ignoreDefaultArgs: ["--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding"],
    pipe: true,
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(url);
  const finger = setInterval(() => robots.say("press center 1.5"), 1000);
  t.after(() => clearInterval(finger));
  for (const selector of ["#real", "#printed", "#start"]) {
    await page.waitForSelector(selector, { visible: true });
    if (selector === "#start") clearInterval(finger);
    await page.click(selector);
  }
  await (await browser.newPage()).bringToFront();
  const shown = () => page.evaluate(() => ({ isHidden: document.hidden, marks: document.querySelectorAll("#paper .mark").length }));
  const before = await shown();
  await page.waitForFunction(() => document.querySelectorAll("#paper .mark").length === 9, { polling: "mutation" });
  assert.deepEqual([before.isHidden, before.marks < 5, await shown()], [true, true, { isHidden: true, marks: 9 }]);
});

siteTest("a Firefox that has Web Serial is told to use Chrome for real robots", async (t) => {
  const page = await open(t, (await classroom(t, "")).url, { userAgent: "Mozilla/5.0 (X11; Linux x86_64; rv:151.0) Gecko/20100101 Firefox/151.0" });
  assert.ok(await page.evaluate(() => "serial" in navigator));
  await page.locator("#real").click({ force: true });
  await until(page, "#refusal", "Use Chrome or Edge for real robots.");
  assert.equal(await page.locator("#setup").count(), 0);
});
