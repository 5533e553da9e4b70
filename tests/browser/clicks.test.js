// Browser tests that no click has an unintended effect, for example through a double click or a button that moves.

import assert from "node:assert/strict";
import { test } from "node:test";

import { OLD_PROJECTOR, PHONE, PROJECTOR, callInPage, click, clickAndAgree, marks, open, play, simulatedMatch, until, untilMarks, untilPlayable } from "./classroom.js";
import { SITE, classroom } from "./processes.js";

/** Returns the page coordinates of each element that matches `selector`, at each of the three screen sizes. */
async function places(page, selector) {
  const found = [];
  for (const size of [PROJECTOR, PHONE, OLD_PROJECTOR]) {
    await page.setViewportSize(size);
    const corner = (element) => [element.getBoundingClientRect().x, element.getBoundingClientRect().y + scrollY].map(Math.round);
    for (const element of await page.locator(selector).all()) found.push(await element.evaluate(corner));
  }
  return found;
}

const sent = (page, action) => page.sent.filter((message) => message.action === action);

test("no button moves when a cell is refused, a game ends, or Morpion goes away", async (t) => {
  const page = await simulatedMatch(t, { locale: "de-DE" }, `--square-name ${"W".repeat(40)}`);
  const buttons = "#pad button, #cells button, .rail button";
  const before = await places(page, buttons);
  await play(page, 22);
  await untilPlayable(page);
  const { x, y, width, height } = await page.locator('[data-button="center"]').boundingBox();
  for (const [part, shown] of [["#prompt", "Zeile 2"], ["#turn", "22 ist besetzt"], ["#prompt", "Zeile 2"]]) {
    await page.mouse.click(x + width / 2, y + height / 2, { delay: 250 });
    await until(page, part, shown);
  }
  assert.deepEqual(sent(page, "press").map(({ button }) => button), ["center", "center", "center"]);
  assert.deepEqual(await places(page, buttons), before);
  await play(page, 11, 21, 12, 23);
  await until(page, "#begin");
  assert.deepEqual(await places(page, buttons), before);

  await click(page, "Frühere Spiele");
  await page.locator("#past-list .open").click();
  await until(page, "#past-step", "Zug 0");
  const beforeAReplay = await places(page, "#past-next, #past-back");
  await page.locator("#past-next").click({ clickCount: 3 });
  await page.locator("#past-next").dblclick();
  await until(page, "#past-step", "Zug 5. Sieg");
  assert.deepEqual(await places(page, "#past-next, #past-back"), beforeAReplay);

  if (SITE) return;
  await click(page, "Roboter");
  await page.host.kill();
  await until(page, "#offline");
  assert.deepEqual(await places(page, buttons), before);
});

test("a double click or a held key is one press", async (t) => {
  const page = await open(t, (await classroom(t, "--speed 15 --seed 1 --profile nominal --square human")).url);
  await page.locator("#simulate").dblclick({ delay: 100 });
  await untilPlayable(page);
  await page.locator('[data-button="center"]').dblclick({ delay: 60 });
  await until(page, "#prompt", "on row 2");
  await page.locator('#cells [data-xy="11"]').dblclick({ delay: 100 });
  await until(page, "#turn", "To play: □");
  await untilPlayable(page);
  await page.locator('[data-button="center"]').focus();
  for (let repeat = 0; repeat < 5; repeat++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await until(page, "#prompt", "on row 2");
  await page.locator("#pause").dblclick({ delay: 100 });
  await until(page, '#pause[aria-pressed="true"]');
  assert.deepEqual(page.sent.map(({ action }) => action), ["simulate", "press", "play", "press", "pause"]);
  assert.equal(await marks(page), 1);
  assert.ok(await page.locator("#refusal").isHidden());
});

test("of the players that the arrow keys pass, only the last one plays", async (t) => {
  const page = await simulatedMatch(t);
  await click(page, "Teams and players");
  await page.getByLabel("✕ played by").focus();
  for (let key = 0; key < 4; key++) await page.keyboard.press("ArrowDown", { delay: 200 });
  await untilMarks(page, 1);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Tab");
  await until(page, "#score .cross", "Computer, medium");
  assert.deepEqual(sent(page, "seat").map(({ player }) => player), ["negamax", "negamax:2"]);
});

test("▲ says what it will do, and ◀ and ▶ visibly change the level between games", async (t) => {
  const page = await simulatedMatch(t, {}, "--square negamax:2");
  await click(page, "Take a side back from the computer");
  await until(page, "#score .square", "Person");
  await click(page, "Let the computer play this side");
  await until(page, "#score .cross", "Computer");
  await click(page, "Teams and players");
  await page.getByLabel("✕ played by").selectOption("negamax:1");
  await clickAndAgree(page, "Abandon the game");
  await click(page, "The game");
  await until(page, "#prompt", "level: easy");
  for (const [button, level, player] of [["Higher level", "medium", "negamax:2"], ["Lower level", "easy", "negamax:1"]]) {
    await click(page, button);
    await until(page, "#prompt", `level: ${level}`);
    await until(page, "#score .cross", level);
    await click(page, "Teams and players");
    assert.equal(await page.getByLabel("✕ played by").inputValue(), player);
    await click(page, "The game");
  }
});

/** Presses twice in a third of a second, which a browser reports as a double click. */
async function pressTwiceOnPurpose(page, selector) {
  await page.locator(selector).hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await page.waitForTimeout(330);
  }
}

test("two deliberate presses of ● play the centre cell, and two on Roll roll twice", async (t) => {
  const page = await simulatedMatch(t);
  await pressTwiceOnPurpose(page, '[data-button="center"]');
  await until(page, '#paper .cross[data-cell="22"]');
  await callInPage(page, "link.js", "send", "lab_start", { game: "pig", players: ["human", "level:1"] });
  await pressTwiceOnPurpose(page, '#lab-moves [data-move="roll"]');
  assert.equal(sent(page, "lab_play").length, 2, await page.locator("#lab-last").textContent());
});

test("a click that cannot act says why, and sends nothing", async (t) => {
  const page = await simulatedMatch(t, {}, "--square negamax");
  const refused = async (selector, words) => {
    const before = page.sent.length;
    await page.locator(selector).click({ force: true });
    await until(page, "#refusal", words);
    assert.equal(page.sent.length, before);
  };
  await page.locator("#pause").click();
  await refused("#step", "It is not the computer’s turn.");
  await play(page, 11);
  await until(page, "#prompt", "paused");
  await refused('#cells [data-xy="33"]', "The computer is paused.");
  await click(page, "Teams and players");
  await clickAndAgree(page, "Abandon the game");
  await until(page, "#begin");
  await refused('#cells [data-xy="33"]', "No game is being played.");
  await click(page, "The search tree");
  await refused("#why-up", "This is the top of the tree.");
  assert.equal(await page.locator(":disabled").count(), 0);
});
