// Helpers that open and drive the classroom page in a real Chromium.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";

import axe from "axe-core";
import { chromium } from "playwright-core";

import { ROOT, SITE, WORDS, classroom } from "./processes.js";

export const PLAYABLE = '#cells [aria-disabled="false"]';
/** A browser's window on a projector with 720 lines, on one with 1,080 lines, and on an old one. */
export const SMALL_PROJECTOR = { width: 1280, height: 590 };
export const PROJECTOR = { width: 1920, height: 950 };
export const OLD_PROJECTOR = { width: 1024, height: 700 };
export const PHONE = { width: 360, height: 740 };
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
 * The test fails if the page logs an error, or makes a request to another site. A `browser` is closed afterwards. With PAGE_FROM_SOURCE=1 the page's
 * files come from web/page/, so that a change to them needs no build.
 */
export async function open(test, url, options = {}, browser = usualBrowser) {
  const context = await browser.newContext({ viewport: OLD_PROJECTOR, locale: "en-GB", ...options });
  const [page, faults] = [await context.newPage(), []];
  context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 60_000));
  if (process.env.PAGE_FROM_SOURCE && !SITE && !(await (await fetch(url)).text()).includes("/world/")) {
    // Chromium treats a page that no server has sent as one from the internet, which needs permission to reach
    // localhost.
    await context.grantPermissions(["local-network-access"]);
    const source = ({ pathname }) => join(ROOT, "web/page", pathname === "/" ? "index.html" : pathname);
    await context.route((url) => existsSync(source(url)), (route) => route.fulfill({ path: source(new URL(route.request().url())) }));
  }
  Object.assign(page, { faults, sent: [] });
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => typeof payload === "string" && !payload.includes('"ping"') && page.sent.push(JSON.parse(payload))));
  if (SITE) await noteActionsForTheWorker(page);
  page.on("pageerror", (error) => faults.push(error.stack));
  // While a test has killed the host, the WebSocket fails, and so does the browser's own request for the tab's icon.
  const isExpected = (message) => message.text().includes("WebSocket") || (message.text().includes("ERR_CONNECTION") && message.location().url.endsWith("/icon.svg"));
  page.on("console", (message) => message.type() === "error" && !isExpected(message) && faults.push(`${message.text()} ${message.location().url}`));
  page.on("request", (request) => new URL(request.url()).host !== new URL(url).host && faults.push(request.url()));
  test.after(async () => {
    await (browser === usualBrowser ? context : browser).close();
    // A hook that throws skips the later hooks, which would leave processes running. This adds the check after them all.
    test.after(() => assert.deepEqual(faults, []));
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

/** Clicks a button that asks a question, and agrees. */
export async function clickAndAgree(page, name) {
  await click(page, name);
  await page.locator("#agree").click();
}

export async function clickInMenu(page, selector) {
  await page.locator("#open-menu").click();
  await page.locator(selector).click();
}

export const chooseLanguage = (page, tag) => clickInMenu(page, `[data-language="${tag}"]`);

/** Calls a function that one of the page's own modules exports. */
export function callInPage(page, module, name, ...values) {
  return page.evaluate(async ([module, name, values]) => {
    const folder = document.querySelector("script").src.replace(/(world\/)?[^/]*$/, "");
    return (await import(folder + module))[name](...values);
  }, [module, name, values]);
}

export async function seriousFaults(page) {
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
  const targets = [...document.querySelectorAll("button:not(.lab-board *), .button, input, select")];
  const isSmall = ({ width, height }) => width > 0 && Math.round(Math.min(width, height)) < least;
  return targets.filter((target) => isSmall(target.getBoundingClientRect())).map((target) => target.outerHTML);
}

/**
 * Lists what a person could not see whole: text that its box cuts off, a page that scrolls sideways, and a main action
 * that is out of view. It runs in the page. Names are shortened on purpose, and listings have scroll bars of their own.
 */
function outOfSight() {
  const faults = [];
  const note = (fault, element) => faults.push(`${fault}: ${element.id || element.className.baseVal || element.className || element.tagName}: ${element.textContent.slice(0, 60)}`);
  const page = document.documentElement;
  if (page.scrollWidth > page.clientWidth) note("scrolls sideways", page);
  const isForScreenReaders = (element) => getComputedStyle(element).clipPath !== "none";
  for (const box of document.querySelectorAll("body :not(svg, svg *, select, option, input, .shortened, .editor, .editor *, .listing, .listing *, .sheet, .sheet > .board, .lab-board.grid > *)")) {
    if (!box.checkVisibility() || isForScreenReaders(box) || box.clientWidth === 0) continue;
    const mayScrollDown = box.matches(".beside-a-board > .stack, dialog");
    const hasFixedHeight = getComputedStyle(box).overflowY !== "visible" || box.matches("button, #turn, .actions");
    if (box.scrollWidth > box.clientWidth + 6) note("too wide", box);
    if (hasFixedHeight && !mayScrollDown && box.scrollHeight > box.clientHeight + 4) note("too high", box);
  }
  const action = (document.querySelector("dialog") ?? document).querySelector(".primary, .carry-on");
  if (action) {
    const { x, y, width, height, bottom } = action.getBoundingClientRect();
    const isOnTop = action.contains(document.elementFromPoint(x + width / 2, y + height * 0.9));
    if (y < 0 || bottom > innerHeight || !isOnTop) note("out of view", action);
  }
  return faults;
}

async function settle(page) {
  await page.evaluate(async () => {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    for (const animation of document.getAnimations()) if (animation.effect.getTiming().iterations === 1) animation.finish();
    for (const box of document.querySelectorAll("html, .stack")) box.scrollTop = 0;
  });
}

/**
 * Checks the screen in every language and at four sizes for anything that is out of sight, and then for accessibility
 * violations in both colour schemes and for small tap targets. With SCREENSHOTS=FOLDER, also saves a screenshot at each size.
 */
export async function look(page, name) {
  const [size, language] = [page.viewportSize(), await page.getAttribute("html", "lang")];
  const isTheApp = (await page.locator("#open-menu").count()) > 0;
  const faults = [];
  const check = (where, found) => faults.push(...found.map((fault) => `${name}, ${where}: ${fault}`));
  for (const tag of [...(isTheApp ? Object.keys(WORDS) : []).filter((tag) => tag !== language), language]) {
    if (isTheApp) await callInPage(page, "words.js", "showLanguage", tag);
    for (const screen of [PROJECTOR, SMALL_PROJECTOR, OLD_PROJECTOR, PHONE]) {
      await page.setViewportSize(screen);
      await settle(page);
      check(`${tag} at ${screen.width}`, await page.evaluate(outOfSight));
      if (tag !== language) continue;
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${screen.width}.png`) });
      if (screen !== SMALL_PROJECTOR) continue;
      await page.emulateMedia({ colorScheme: "dark" });
      await settle(page);
      check("dark", await seriousFaults(page));
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-dark.png`) });
      await page.emulateMedia({ colorScheme: "light" });
    }
  }
  check("phone", [...(await seriousFaults(page)), ...(await page.evaluate(tooSmallForAFinger, FINGER))]);
  await page.setViewportSize(size);
  // A page from `open` reports its faults when the test ends, so that one run shows those of all the test's screens.
  if (page.faults) page.faults.push(...faults);
  else assert.deepEqual(faults, []);
}
