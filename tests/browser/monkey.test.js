// A seeded monkey test, which clicks, double-clicks, types and reloads at random, and sometimes kills Morpion. After
// each step the page must agree with the master, and no stored file may have lost any data. The seed fixes the monkey's
// choices, but what they hit also depends on the robots' timing.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

import { open } from "./classroom.js";
import { tap } from "./master-tap.js";
import { BINARY, HOST_ONLY, morpion, servedRobots } from "./processes.js";

const STEPS = Number(process.env.MONKEY_STEPS ?? 400);
const SEED = Number(process.env.MONKEY_SEED ?? 1);
const KEYS = ["Tab", "Shift+Tab", "Enter", "Space", "Escape", "Backspace", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"];
const TEXTS = ["Zoé", "<b>", " ", "../x", "22"];
/** How long the page may take to catch up with the master, whose program may have to be loaded first. */
const PATIENCE_MS = 30_000;

/** Returns a seeded random number generator, which uses the Park-Miller algorithm. */
function generator(seed) {
  let state = seed;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  return { random, pick: (items) => items[Math.floor(random() * items.length)] };
}

/**
 * Picks a visible control from two random numbers in [0, 1), and returns the coordinates of its centre. It runs in the
 * page. Controls that undo progress are picked less often, or no game would get far.
 */
function aim([group, choice]) {
  const rare = "[data-asks], [data-tab], #back, #again, #simulate, #share, #report, #open-menu, #full-screen, a";
  const onTheWay = '#cells [aria-disabled="false"], #begin, #step, .carry-on, .primary:not(#simulate, a), #real, #stored *, [data-tab="robots"][aria-current="false"], [data-stage=""][aria-current="false"], dialog button';
  const anything = "button, a, input, select";
  const selector = group < 0.3 ? onTheWay : group < 0.9 ? `:is(${anything}):not(${rare})` : anything;
  const targets = [...(document.querySelector("dialog") ?? document).querySelectorAll(selector)].filter((target) => target.checkVisibility());
  const target = targets[Math.floor(choice * targets.length)] ?? document.body;
  target.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = target.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/**
 * Returns the board, score and players that the page shows, or null unless it shows a match on the robots behind the
 * proxy. It runs in the page.
 */
function shownMatch() {
  if (!document.querySelector("#game #estimated") || document.querySelector("#offline")) return null;
  const board = Array(9).fill(0);
  for (const mark of document.querySelectorAll("#paper .mark")) {
    const [column, row] = mark.getAttribute("d").match(/-?\d+/g).map((corner) => (Number(corner) + 75) / 60);
    board[3 * row + column] = mark.classList.contains("cross") ? 1 : -1;
  }
  const score = [...document.querySelectorAll("#score strong")].map((points) => Number(points.textContent));
  const computer = [...document.querySelectorAll("#score .side small")].map((player) => Number(/Computer|Ordinateur/.test(player.textContent)));
  const lineUp = String([...document.querySelectorAll("#score :is(.cross, .square) :is(b, small)")].map((label) => label.textContent));
  return { board, score, computer, lineUp };
}

const journalOf = (match) => `${match.startsWith("sim-") ? "simulated/" : ""}matches/${match.replace("sim-", "").padStart(4, "0")}.jsonl`;

function storedFiles(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => /(matches|calibrations)\/[^.].*\.(jsonl|toml)$/.test(path));
  return new Map(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}

test(`a monkey takes ${STEPS} steps from seed ${SEED}`, HOST_ONLY, async (t) => {
  const { random, pick } = generator(SEED);
  const robots = await servedRobots(t, 15);
  const master = await tap(t, robots.master);
  let host = await morpion(t, `play --web 0 --master ${master.target} --drawer ${robots.drawer}`);
  const page = await open(t, host.url, { acceptDownloads: false });
  page.on("filechooser", () => {});
  page.on("popup", (popup) => popup.close());
  const somewhere = () => page.evaluate(aim, [random(), random()]);
  const acts = [
    [56, async () => page.mouse.click(...(await somewhere()))],
    [18, async () => page.mouse.dblclick(...(await somewhere()))],
    [14, () => page.keyboard.press(pick(KEYS))],
    [5, () => page.keyboard.type(pick(TEXTS))],
    [2, () => page.reload()],
    [4.6, async () => (await page.locator("#alerts .alert, #stop-elsewhere").count()) && robots.say("place")],
    [0.4, async () => (host = await host.restart())],
  ];
  const chances = acts.flatMap(([percent, act]) => Array(Math.round(10 * percent)).fill(act));
  const positions = new Set();
  let stored = new Map();
  let [compared, actionsChecked] = [0, 0];
  const [askedToDelete, deletedJournals] = [new Set(), []];
  // The page restarts its score when the teams or players change, but the master keeps counting. So the page's score
  // may be relative to any score that the master had at such a change.
  const startingCounts = new Set(["0,0,0"]);
  let agreed = { lineUp: null, count: [0, 0, 0] };

  // On a fast machine the robots have made few moves by the last step, so the monkey goes on until it has seen enough.
  for (let step = 0; step < STEPS || (positions.size <= 3 && step < 10 * STEPS); step++) {
    await pick(chances)();
    // Leave any match on the built-in simulator, because its master has no link that the proxy could watch.
    if (await page.locator("#game:not(:has(#estimated))").count()) {
      await page.evaluate(() => import("./link.js").then(({ send }) => send("leave")));
    }
    for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(20)) {
      const { lineUp, ...shown } = (await page.evaluate(shownMatch)) ?? {};
      if (!lineUp) break;
      const count = master.read("score");
      if (lineUp !== agreed.lineUp) startingCounts.add(String(agreed.count)).add(String(count));
      const start = count.map((points, side) => points - shown.score[side]);
      const held = { board: master.read("board"), score: startingCounts.has(String(start)) ? shown.score : count, computer: master.read("computer") };
      if (isDeepStrictEqual(shown, held)) {
        agreed = { lineUp, count };
        compared++;
        positions.add(String(shown.board));
        break;
      }
      if (Date.now() > deadline) assert.deepEqual(shown, held, `after step ${step}: ${JSON.stringify(page.sent.slice(-8))}`);
    }
    const now = storedFiles(host.folder);
    for (const { action, match } of page.sent.slice(actionsChecked)) if (action === "delete_match") askedToDelete.add(journalOf(match));
    actionsChecked = page.sent.length;
    for (const [path, before] of stored) {
      if (askedToDelete.has(path) && !now.get(path)?.startsWith(before.trimEnd())) {
        deletedJournals.push(before);
        continue;
      }
      // A calibration may be replaced by a later one with the same name. A journal may only grow.
      assert.ok(now.get(path)?.startsWith(path.endsWith(".toml") ? "format" : before.trimEnd()), `${path} after step ${step}`);
    }
    stored = now;
  }

  await host.kill();
  // Put the journals that the monkey has deleted back under free numbers, since they account for some of the positions.
  deletedJournals.forEach((text, number) => writeFileSync(join(host.folder, journalOf(String(9000 + number))), text));
  const replay = (...words) => execFileSync(BINARY, ["--json", "--data-dir", host.folder, "replay", ...words], { encoding: "utf8", maxBuffer: Infinity }).split("\n").filter(Boolean).map(JSON.parse);
  const storedPositions = new Set([String(Array(9).fill(0))]);
  const matches = replay();
  for (const { match, error } of matches) {
    assert.equal(error, undefined);
    const board = Array(9).fill(0);
    const path = journalOf(match);
    const earlierMoves = JSON.parse(readFileSync(join(host.folder, path), "utf8").split("\n")[0]).continues?.moves ?? [];
    for (const { event, mark, xy } of [...earlierMoves.map(([mark, xy]) => ({ event: "move", mark, xy })), ...replay(match)]) {
      if (event === "new_game") board.fill(0);
      if (event === "move") board[3 * ((xy % 10) - 1) + Math.floor(xy / 10) - 1] = mark === "cross" ? 1 : -1;
      storedPositions.add(String(board));
    }
  }
  assert.deepEqual([...positions].filter((position) => !storedPositions.has(position)), []);
  t.diagnostic(`${compared} steps compared with the master, ${positions.size} positions, ${matches.length} journals, ${page.sent.length} actions`);
  assert.ok(compared > STEPS / 4 && positions.size > 3);
});
