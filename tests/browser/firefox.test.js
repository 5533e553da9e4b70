// Tests the page's main flow in Firefox. It uses Puppeteer, because Playwright cannot drive Debian's build of Firefox.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";

import puppeteer from "puppeteer-core";

import { SITE, classroom } from "./processes.js";

test("a game is played, explained, killed and carried on in Firefox", async (t) => {
  const host = await classroom(t, "--speed 15 --seed 1 --profile nominal");
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? execSync("command -v firefox-esr", { encoding: "utf8" }).trim(),
    defaultViewport: { width: 1366, height: 768 },
    timeout: 120_000,
  });
  t.after(() => browser.close());
  const [page, faults] = [await browser.newPage(), []];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  const until = (selector) => page.waitForSelector(selector, { visible: true });
  const click = async (selector, count = 1) => (await until(selector)).click({ count });
  const texts = (selector) => page.$$eval(selector, (elements) => elements.map((element) => element.textContent));
  const play = async (xy, marksAfterTheReply) => {
    await click(`#cells [data-xy="${xy}"][aria-disabled="false"]`, 2);
    await page.waitForFunction((count) => document.querySelectorAll("#paper .mark").length === count, {}, marksAfterTheReply);
  };

  await page.goto(host.url);
  await until("#simulate");
  // Whether or not this version of Firefox has Web Serial, the static site sends real robots to another browser.
  assert.equal((await texts("#no-robots")).some((words) => /Use Chrome/.test(words)), Boolean(SITE));
  await click("#simulate", 2);
  await play(11, 2);
  await click('[data-stage="why"]');
  await click("#why-show");
  await until("#why-board .draw");
  await click('[data-stage=""]');
  await play(21, 4);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, "firefox.png") });

  if (SITE) {
    await page.reload();
  } else {
    await host.restart();
    await click("#interrupted button");
  }
  await play(32, 6);
  await until("#begin");
  assert.deepEqual(await texts("#score strong"), ["0", "1", "0"]);
  assert.equal((await texts("#paper .winning-line")).length, 1);
  assert.deepEqual(await texts("#refusal"), []);
  assert.ok(await page.evaluate(() => document.documentElement.scrollHeight <= innerHeight));
  assert.deepEqual(faults, []);
});
