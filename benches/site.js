/**
 * Measures the static site's speed in Chromium. Run .ci/install, site/build FOLDER and cargo build --release, and then
 * node benches/site.js FOLDER. It fails if the native, WebAssembly and JavaScript searches disagree.
 */

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { chromium } from "../tests/browser/node_modules/playwright-core/index.mjs";
import { serveSite } from "../tests/browser/site-server.js";

/** @typedef {{move: string, value: number, nodes: number, seconds: number}} Result */

const NATIVE = process.env.MORPION ?? fileURLToPath(new URL("../target/release/morpion", import.meta.url));
const CHROMIUM = process.env.CHROMIUM ?? "/usr/bin/chromium";
/** How often each search is repeated at levels 1 to 6, so that timing one position takes several milliseconds. */
const REPEATS = [3000, 1000, 200, 50, 12, 4];
const ROUNDS = 3;
const SLOWDOWN = 4;
const WATCHED_SECONDS = 40;

/** @param {string} words */
function native(words) {
  return execFileSync(NATIVE, ["--json", ...words.split(" ")], { encoding: "utf8", stdio: "pipe" }).trim().split("\n").map((line) => JSON.parse(line));
}

/** The test positions, as lists of moves: the position after every eighth move of two seeded random games. */
function positions() {
  return [1, 2].flatMap((seed) => {
    const moves = native(`lab --game othello random random --seed ${seed}`).filter(({ event }) => event === "move").map(({ move }) => move);
    return [8, 16, 24, 32, 40, 48].map((count) => moves.slice(0, count));
  });
}

/**
 * Times the WebAssembly and JavaScript searches on one position. This function runs inside the page.
 * @param {{moves: string[], level: number, repeat: number}} job
 * @returns {Promise<Result[]>} the WebAssembly result, then the JavaScript result
 */
async function searchInBrowser({ moves, level, repeat }) {
  const program = await import(new URL("morpion.js", document.scripts[0].src).href);
  const script = await import(new URL("othello.js", location.href).href);
  await program.default();
  const position = script.positionAfter(moves);
  const began = performance.now();
  let found;
  for (let run = 0; run < repeat; run++) found = script.solve(position, level);
  const seconds = (performance.now() - began) / 1000 / repeat;
  return [JSON.parse(program.solve("othello", moves, level, repeat)), { ...found, seconds }];
}

/** @param {string} url */
async function compareSearches(url) {
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  const page = await browser.newPage({ serviceWorkers: "block" });
  await page.route("**/othello.js", (route) => route.fulfill({ path: fileURLToPath(new URL("othello.js", import.meta.url)) }));
  await page.goto(url);
  await page.locator("#simulate").waitFor();
  const games = positions();
  console.log("| Level | Positions seen | Native, ms | WebAssembly, ms | JavaScript, ms | WebAssembly's share of native speed | Times JavaScript's speed |");
  console.log("|--:|--:|--:|--:|--:|--:|--:|");
  for (const [index, repeat] of REPEATS.entries()) {
    const level = index + 1;
    const totals = [0, 0, 0];
    let nodes = 0;
    for (const moves of games) {
      const quickest = [Infinity, Infinity, Infinity];
      for (let round = 0; round < ROUNDS; round++) {
        const [ours] = native(`solve --game othello --moves ${moves} --depth ${level} --repeat ${repeat}`);
        const results = [{ ...ours, value: ours.estimate }, ...(await page.evaluate(searchInBrowser, { moves, level, repeat }))];
        for (const [which, { move, value, seconds }] of results.entries()) {
          assert.deepEqual([move, value], [ours.move, ours.estimate], `level ${level} after ${moves}`);
          quickest[which] = Math.min(quickest[which], seconds);
        }
        assert.equal(results[1].nodes, ours.nodes);
        // The JavaScript transposition table never evicts an entry, so that search tends to visit fewer positions.
        assert.ok(results[2].nodes < 1.05 * ours.nodes, `${results[2].nodes} positions against ${ours.nodes}`);
        nodes += ours.nodes / ROUNDS / games.length;
      }
      quickest.forEach((seconds, which) => (totals[which] += (1000 * seconds) / games.length));
    }
    const ratios = [(totals[0] / totals[1]).toFixed(2), (totals[2] / totals[1]).toFixed(1)];
    console.log(`| ${[level, Math.round(nodes), ...totals.map((ms) => ms.toPrecision(3)), ...ratios].join(" | ")} |`);
  }
  await browser.close();
}

/**
 * Records the timing of the animation for `seconds`. This function runs inside the page.
 * @param {number} seconds
 * @returns {Promise<number[][]>} two sorted lists of milliseconds: the gaps between frames, and the gaps between
 *   updates of the drawer's position
 */
async function watchFrames(seconds) {
  const [frames, steps] = [[performance.now()], [performance.now()]];
  const drawer = /** @type {Element} */ (document.getElementById("drawer"));
  new MutationObserver(() => steps.push(performance.now())).observe(drawer, { attributes: true });
  while (performance.now() < frames[0] + 1000 * seconds) {
    await new Promise(requestAnimationFrame);
    frames.push(performance.now());
  }
  return [frames, steps].map((times) => times.slice(1).map((time, index) => time - times[index]).sort((one, other) => one - other));
}

/**
 * Measures a simulated match on a slowed CPU. DevTools throttles only the page's main thread, so the web workers are
 * slowed by pinning them to one core together with three busy loops.
 * @param {string} url
 */
async function playSlowed(url) {
  const server = await chromium.launchServer({ executablePath: CHROMIUM });
  const page = await (await chromium.connect(server.wsEndpoint())).newPage({ viewport: { width: 1366, height: 768 } });
  await page.goto(`${url}?sim&seed=1&cross=negamax&square=negamax`);
  await page.locator("#paper .mark").first().waitFor({ state: "attached" });
  await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
  const threads = execFileSync("ps", ["-L", "-s", String(server.process().pid), "-o", "tid=,comm="], { encoding: "utf8" });
  const workers = threads.split("\n").filter((line) => line.includes("DedicatedWorker"));
  assert.ok(workers.length > 0, threads);
  for (const worker of workers) execFileSync("taskset", ["-pc", "0", String(parseInt(worker))]);
  const rivals = Array.from({ length: SLOWDOWN - 1 }, () => spawn("taskset", ["-c", "0", "sh", "-c", "while :; do :; done"]));

  const nextMark = async () => {
    const count = await page.locator("#paper .mark").count();
    await page.locator("#paper .mark").nth(count).waitFor({ state: "attached" });
    return { number: count, seconds: performance.now() / 1000 };
  };
  await sleep(1000);
  const first = await nextMark();
  const [frames, steps] = await page.evaluate(watchFrames, WATCHED_SECONDS);
  const last = await nextMark();
  for (const rival of rivals) rival.kill();
  await server.close();

  const moves = native("play --sim --seed 1 --cross negamax --square negamax --games 1 --speed max").filter(({ event }) => event === "move");
  const pace = (moves[last.number].time - moves[first.number].time) / (last.seconds - first.seconds);
  const spread = (/** @type {number[]} */ gaps) => [0.5, 0.95].map((share) => gaps[Math.floor(share * gaps.length)].toFixed(0)).join(" and ");
  console.log(`Slowed ${SLOWDOWN} times, the match runs at ${pace.toFixed(2)} of real time.`);
  console.log(`Median and 95th percentile: ${spread(frames)} ms between frames, ${spread(steps)} ms between two places of the drawer.`);
}

const site = await serveSite(process.argv[2]);
try {
  await compareSearches(site.url);
  await playSlowed(site.url);
} finally {
  await site.stop();
}
