// Browser tests for the static site alone: its download size, offline use, updates, several tabs and storage, and that
// a seed gives the same match as in the native program.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { callInPage, chooseLanguage, click, clickAndAgree, launch, look, marks, open, play, saved, until, untilMarks, untilPlayable } from "./classroom.js";
import { BINARY, ROOT, SITE, classroom, newFolder, penPath, siteTest } from "./processes.js";
import { serveSite } from "./site-server.js";

const TWO_PEOPLE = "?speed=15&seed=1&profile=nominal&square=human";
const jsonLines = (text) => text.split("\n").filter(Boolean).map(JSON.parse);

function fromSegment([x, y], [x0, y0], [x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const share = Math.min(1, Math.max(0, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1)));
  return Math.hypot(x - x0 - share * dx, y - y0 - share * dy);
}

async function served(t, folder = SITE) {
  const site = await serveSite(folder);
  t.after(site.stop);
  return site;
}

const versionOf = (page) => page.locator("script").getAttribute("src");

/** The name of the next version. It is the beginning of the present version's name, which must not confuse the two. */
const NEXT = SITE && readdirSync(SITE).find((name) => name.startsWith("app-")).slice(0, 5);

/** Turns the site in `folder` into the next version. Returns the name of the version before. */
function publishNewVersion(folder) {
  const old = readdirSync(folder).find((name) => name.startsWith("app-"));
  const [page, worker] = ["index.html", "service-worker.js"].map((name) => readFileSync(join(folder, name), "utf8"));
  const newPage = page.replaceAll(old, NEXT);
  renameSync(join(folder, old), join(folder, NEXT));
  writeFileSync(join(folder, "index.html"), newPage);
  writeFileSync(join(folder, "service-worker.js"), worker.replaceAll(old, NEXT));
  return old;
}

/** Makes the browser look for a new version, as it does at each visit. Returns "installed" or, on failure, "redundant". */
function update(page) {
  return page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    await new Promise((resolve) => (installing.onstatechange = resolve));
    return installing.state;
  });
}

async function beginAndPlay(page, ...cells) {
  await page.locator("#simulate").click();
  await play(page, ...cells);
}

async function assertWorkIsNotCalledSaved(page) {
  await click(page, "Our player");
  await page.locator("#join-name").fill("Owls");
  await click(page, "Join");
  await page.locator('#spare-cards [data-card="win"]').click();
  await until(page, '#ladder[aria-busy="false"]');
  assert.equal(await page.locator("#saved").textContent(), "This browser cannot keep your work. Save it as a file.");
  assert.equal((await saved(page, () => click(page, "Save as a file"))).suggestedFilename(), "Owls.aseba");
  await click(page, "Robots");
}

async function savedJournal(page) {
  await click(page, "Past matches");
  await page.locator("#past-list .open").first().click();
  await until(page, "#past-step", "move 0");
  return jsonLines(readFileSync(await (await saved(page, () => click(page, "Save this match"))).path(), "utf8"));
}

siteTest("one visit downloads at most 1.8 MB, and then all of it works with the server gone", async (t) => {
  const site = await served(t);
  const page = await open(t, site.url);
  await until(page, "#works-offline");
  await look(page, "site-welcome");
  await site.stop();
  const bytes = site.requests.reduce((sum, path) => sum + gzipSync(readFileSync(join(SITE, path || "index.html"))).length, 0);
  t.diagnostic(`${site.requests.length} requests, ${bytes} bytes with gzip`);
  assert.ok(site.requests.some((path) => path.endsWith(".wasm")) && bytes <= 1_800_000, String(bytes));

  await page.goto(`${site.url}index.html${TWO_PEOPLE}`);
  await beginAndPlay(page, 11);
  await click(page, "Why this move?");
  await click(page, "Show the values");
  await until(page, "#why-board .draw");
  await chooseLanguage(page, "de");
  await click(page, "Unterricht");
  const beginnings = await page.locator("#lesson a").evaluateAll((links) =>
    Promise.all(links.map(async ({ href }) => (await (await fetch(href)).text()).slice(0, 5))),
  );
  assert.deepEqual(beginnings, [...Array(6).fill("<!doc"), ...Array(3).fill("%PDF-"), ...Array(3).fill("<!DOC")]);
});

siteTest("a new version waits through a match and a reload, until it is asked for at the first screen", async (t) => {
  const folder = newFolder();
  cpSync(SITE, folder, { recursive: true });
  const page = await open(t, (await served(t, folder)).url + TWO_PEOPLE);
  await until(page, "#works-offline");
  await beginAndPlay(page, 11);

  const old = publishNewVersion(folder);
  const version = () => versionOf(page);
  assert.equal(await update(page), "installed");
  await page.reload();
  await play(page, 22);
  assert.deepEqual([await version(), await marks(page), await page.locator("#new-version").isVisible()], [`${old}/site.js`, 2, false]);

  await click(page, "Teams and players");
  await clickAndAgree(page, "End the match");
  await Promise.all([page.waitForEvent("load"), click(page, "Use the new version of Morpion")]);
  assert.equal(await version(), `${NEXT}/site.js`);
  await until(page, "#simulate");
  assert.deepEqual((await savedJournal(page)).filter(({ event }) => event === "move").map(({ xy }) => xy), [11, 22]);
});

for (const [fault, damage] of Object.entries({ "half copied": (path) => writeFileSync(path, readFileSync(path).subarray(0, 500_000)), missing: (path) => rmSync(path) })) {
  siteTest(`while a new file is ${fault} the old version goes on working, and the next visit updates`, async (t) => {
    const folder = newFolder();
    cpSync(SITE, folder, { recursive: true });
    const page = await open(t, (await served(t, folder)).url + TWO_PEOPLE);
    await until(page, "#works-offline");
    const old = publishNewVersion(folder);
    const program = join(folder, NEXT, "morpion_bg.wasm");
    const whole = readFileSync(program);
    damage(program);
    assert.equal(await update(page), "redundant");
    await page.reload();
    await until(page, "#works-offline");
    assert.equal(await versionOf(page), `${old}/site.js`);

    writeFileSync(program, whole);
    await page.reload();
    await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    await Promise.all([page.waitForEvent("load"), click(page, "Use the new version of Morpion")]);
    await beginAndPlay(page, 11);
    assert.equal(await versionOf(page), `${NEXT}/site.js`);
  });
}

siteTest("over plain HTTP it says what is missing, and a second tab waits for the first, through its reload too, and then carries its match on", async (t) => {
  const url = (await served(t)).url.replace("127.0.0.1", "school.test") + TWO_PEOPLE;
  const browser = await launch({ args: ["--host-resolver-rules=MAP school.test 127.0.0.1", "--no-proxy-server"] });
  const first = await open(t, url, {}, browser);
  await until(first, "#no-robots", "Real robots and offline use are not available, since browsers allow them only over HTTPS");
  await look(first, "site-insecure");
  await beginAndPlay(first, 11);
  const second = await first.context().newPage();
  await second.goto(`${url}&sim`);
  await until(second, "#condition", "Morpion is open in another tab.");
  await look(second, "site-second-tab");
  await first.reload();
  await play(first, 22);
  await until(second, "#condition", "Morpion is open in another tab.");
  await first.close();
  await second.locator("#interrupted button").click();
  await play(second, 33);
  assert.equal(await marks(second), 3);
});

siteTest("with storage full it says so and plays on, and stores it all once there is room", async (t) => {
  const { url } = await served(t);
  const page = await open(t, url + TWO_PEOPLE);
  const devTools = await page.context().newCDPSession(page);
  const setQuota = (quotaSize) => devTools.send("Storage.overrideQuotaForOrigin", { origin: new URL(url).origin, quotaSize });
  await until(page, "#works-offline");
  await setQuota(1);
  await page.evaluate(() => void (navigator.storage.persist = async () => (window.hasAskedToPersist = true)));
  await beginAndPlay(page, 11, 22);
  await until(page, "#condition", "storage is full");
  await look(page, "site-full");
  await assertWorkIsNotCalledSaved(page);
  assert.ok(await page.evaluate(() => window.hasAskedToPersist));
  await setQuota(undefined);
  await page.getByText("storage is full").waitFor({ state: "hidden" });
  await play(page, 33);
  await page.reload();
  await untilPlayable(page);
  assert.equal(await marks(page), 3);
});

siteTest("with storage forbidden it says so, plays on, and still saves the match to a file", async (t) => {
  const { url } = await served(t);
  const profile = newFolder();
  cpSync(join(import.meta.dirname, "no-site-data.json"), join(profile, "Default/Preferences"));
  const context = await launch({}, profile);
  t.after(() => context.close());
  const page = await context.newPage();
  await page.goto(url + TWO_PEOPLE);
  await until(page, "#condition", "lets Morpion store nothing");
  await beginAndPlay(page, 11, 22);
  await assertWorkIsNotCalledSaved(page);
  assert.equal((await savedJournal(page)).filter(({ event }) => event === "move").length, 2);
});

siteTest("the build leaves a folder of other files alone, its own source too", () => {
  assert.throws(() => execFileSync("site/build", ["site"], { cwd: ROOT, stdio: "pipe" }), /holds other files/);
});

siteTest("a program that does not arrive whole is said to have failed", async (t) => {
  const folder = newFolder();
  cpSync(SITE, folder, { recursive: true });
  writeFileSync(join(folder, readdirSync(folder).find((name) => name.startsWith("app-")), "morpion_bg.wasm"), "<html>Blocked");
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto((await served(t, folder)).url);
  await until(page, "#condition", "Morpion could not start");
});

siteTest("a wrong setting in the address is named, and the rest works", async (t) => {
  const page = await open(t, `${(await served(t)).url}?sim&speed=fast&utm_source=mail`);
  await until(page, "#refusal", "speed=fast: give a factor");
  await untilPlayable(page);
});

siteTest("a long search holds up neither the match nor the next game in the lab", async (t) => {
  const page = await open(t, (await classroom(t, "--sim --speed 15 --square negamax")).url);
  await untilPlayable(page);
  await callInPage(page, "link.js", "send", "lab_start", { game: "gomoku", players: ["negamax:3600s", "human"] });
  await until(page, "#lab-title", "Gomoku");
  await click(page, "Robots");
  await play(page, 11);
  await untilMarks(page, 2);
  await click(page, "Game lab");
  assert.doesNotMatch(await page.locator("#lab-last").textContent(), /Black/);
  await page.locator("#lab-new").click();
  await click(page, "Tic-tac-toe");
  await page.locator("#lab-first").selectOption("level:2");
  await page.locator("#lab-start").click();
  await until(page, "#lab-last", /Crosses: Column \d/);
});

for (const seed of [1, 2, 3]) {
  siteTest(`seed ${seed} gives the events and the ink of the native program`, async (t) => {
    const flags = `--sim --seed ${seed} --cross random --square negamax --games 1 --speed 100`;
    const trace = join(newFolder(), "pen.csv");
    const printed = execFileSync(BINARY, ["--json", "--data-dir", newFolder(), "play", ...flags.split(" "), "--trace", trace], { encoding: "utf8", stdio: "pipe" });
    const path = penPath(trace);

    const page = await open(t, (await classroom(t, flags)).url);
    await page.evaluate(() => {
      const noteInk = () => (window.ink = document.querySelector("#paper .ink")?.getAttribute("d") ?? window.ink);
      new MutationObserver(noteInk).observe(document.body, { subtree: true, attributeFilter: ["d"] });
    });
    await page.waitForFunction(() => window.ink && document.querySelector("#simulate"));
    const ink = (await page.evaluate(() => window.ink)).split(/[ML]/).filter(Boolean).map((point) => point.split(" ").map(Number));
    assert.deepEqual((await savedJournal(page)).slice(1).filter(({ event }) => event !== "ended"), jsonLines(printed));

    // Compare by distance, since the page's ink is rounded to 0.1 mm and is sampled at other points than the trace.
    const fromThePath = ([x, y]) => path.slice(1).reduce((least, end, index) => Math.min(least, fromSegment([x, -y], path[index], end)), Infinity);
    const farthest = Math.max(...ink.map(fromThePath));
    t.diagnostic(`${ink.length} points of ink, at most ${farthest.toFixed(3)} mm from the native pen's`);
    assert.ok(ink.length > 200 && farthest <= 0.1, `${farthest} mm`);
  });
}
