// Helpers that open and drive the classroom page in a real Chromium.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";

import axe from "axe-core";
import { chromium } from "playwright-core";

import { ROOT, SITE, classroom } from "./processes.js";

export const PLAYABLE = '#cells [aria-disabled="false"]';
export const PROJECTOR = { width: 1920, height: 1080 };
export const OLD_PROJECTOR = { width: 1024, height: 768 };
export const PHONE = { width: 390, height: 844 };
const FINGER = 44;

export const CHROMIUM = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();

/**
 * Launches Chromium, and returns the browser. If `profile` names a profile folder, returns that profile's persistent
 * context instead.
 */
export function launch({ executablePath = CHROMIUM, args = [] } = {}, profile = undefined) {
  const quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  // Chromium's sandbox refuses to start as root, and `as_usb.py` runs Chromium as root.
  const chromiumSandbox = process.getuid() !== 0 && executablePath === CHROMIUM;
  const options = { executablePath, chromiumSandbox, args: [...quiet, ...args] };
  return profile ? chromium.launchPersistentContext(profile, options) : chromium.launch(options);
}

const usualBrowser = await launch();
after(() => usualBrowser.close());

async function noteActionsForTheWorker(page) {
  await page.exposeFunction("noteAction", (action) => page.sent.push(JSON.parse(action)));
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      if (message.action) window.noteAction(message.action);
      post.call(this, message);
    };
  });
}

/**
 * Opens `url` in a new browser context, and returns the page. `page.sent` lists the actions that it has sent so far.
 * The test fails if the page logs an error, or makes a request to another site. With PAGE_FROM_SOURCE=1 the page's
 * files come from web/page/, so that a change to them needs no build.
 */
export async function open(test, url, options = {}, browser = usualBrowser) {
  const context = await browser.newContext({ viewport: OLD_PROJECTOR, locale: "en-GB", ...options });
  const [page, faults] = [await context.newPage(), []];
  context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 60_000));
  if (process.env.PAGE_FROM_SOURCE && !SITE) {
    // Chromium treats a page that no server has sent as one from the internet, which needs permission to reach
    // localhost.
    await context.grantPermissions(["local-network-access"]);
    const source = ({ pathname }) => join(ROOT, "web/page", pathname === "/" ? "index.html" : pathname);
    await context.route((url) => existsSync(source(url)), (route) => route.fulfill({ path: source(new URL(route.request().url())) }));
  }
  page.sent = [];
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => typeof payload === "string" && page.sent.push(JSON.parse(payload))));
  if (SITE) await noteActionsForTheWorker(page);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => message.type() === "error" && !message.text().includes("WebSocket") && faults.push(`${message.text()} ${message.location().url}`));
  page.on("request", (request) => new URL(request.url()).host !== new URL(url).host && faults.push(request.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/**
 * Opens a match on simulated robots, between two people by default. Returns the page once the first move can be played.
 */
export async function simulatedMatch(test, options = {}, players = "") {
  const host = await classroom(test, `--sim --speed 15 --seed 1 --profile nominal ${players}`);
  const page = await open(test, host.url, options);
  await untilPlayable(page);
  return Object.assign(page, { host });
}

/**
 * Kills Morpion and restarts it with the same options. On the static site, imitates a new tab by reloading without
 * session storage.
 */
export async function restart(page) {
  if (!SITE) return page.host.restart();
  await page.evaluate(() => {
    addEventListener("pagehide", () => sessionStorage.clear());
  });
  await page.reload();
}

export const saved = async (page, ask) => (await Promise.all([page.waitForEvent("download"), ask()]))[0];
export const click = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const until = (page, selector, hasText) =>
  page.locator(selector, { hasText }).first().waitFor().catch(async (error) => {
    throw new Error(`${error.message}\nThe page says: ${(await page.locator("body").innerText()).replace(/\s+/g, " ")}`);
  });
export const untilPlayable = (page) => until(page, PLAYABLE);
export const marks = (page) => page.locator("#paper .mark").count();
export const untilMarks = (page, count) => page.waitForFunction((count) => document.querySelectorAll("#paper .mark").length >= count, count);
export const score = (page, board = "#score") => page.locator(`${board} strong`).allTextContents();

/** Clicks each cell once it is a person's turn, and waits until the master has accepted it. */
export async function play(page, ...cells) {
  for (const xy of cells) {
    await untilPlayable(page);
    const before = await marks(page);
    await page.locator(`${PLAYABLE}[data-xy="${xy}"]`).click();
    await untilMarks(page, before + 1);
  }
}

/**
 * Waits for a person's turn, plays the first free cell and returns true. Returns false if the game has ended instead.
 */
export async function playAnyCell(page, words) {
  await until(page, `${PLAYABLE}, #begin:visible`);
  if (await page.locator("#begin").isVisible()) return false;
  await play(page, await page.locator(`${PLAYABLE}[aria-label$=": ${words["cell.free"]}"]`).first().getAttribute("data-xy"));
  return true;
}

/** Clicks a button that opens a confirmation dialog, and accepts the dialog. */
export async function clickAndAgree(page, name) {
  page.once("dialog", (dialog) => dialog.accept());
  await click(page, name);
}

async function seriousFaults(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  return serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}

/**
 * Returns the HTML of the controls that are less than `least` pixels wide or high, and so too small to tap. The lab's
 * board cells are exempt, because its larger boards could not fit on a phone otherwise.
 */
function tooSmallForAFinger(least) {
  const targets = [...document.querySelectorAll("button:not(.lab-board *), .row a, input, select")];
  const isSmall = ({ width, height }) => width > 0 && Math.round(Math.min(width, height)) < least;
  return targets.filter((target) => isSmall(target.getBoundingClientRect())).map((target) => target.outerHTML);
}

function overflowing() {
  const boxes = [...document.querySelectorAll("html, #turn, #prompt, #past-step, button")];
  return boxes
    .filter((box) => box.scrollWidth > box.clientWidth + 1 || (box.tagName !== "HTML" && box.scrollHeight > box.clientHeight + 4))
    .map((box) => `${box.id || box.tagName}: ${box.textContent.slice(0, 80)}`);
}

/**
 * Checks the page for overflowing text, accessibility violations and small tap targets, across three screen sizes. With
 * SCREENSHOTS=FOLDER, also saves a screenshot at each size.
 */
export async function look(page, name) {
  const before = page.viewportSize();
  for (const size of [PROJECTOR, OLD_PROJECTOR, PHONE]) {
    const screen = `${name}-${size.width}`;
    await page.setViewportSize(size);
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${screen}.png`), fullPage: size === PHONE });
    assert.deepEqual(await page.evaluate(overflowing), [], screen);
    if (size !== PROJECTOR) assert.deepEqual(await seriousFaults(page), [], screen);
  }
  assert.deepEqual(await page.evaluate(tooSmallForAFinger, FINGER), [], name);
  await page.setViewportSize(before);
}
