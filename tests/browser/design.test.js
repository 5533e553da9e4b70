// Browser tests of the page's design: its size on a projector, its addresses, and that it has only one state.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PHONE, SMALL_PROJECTOR, click, play, simulatedMatch, until } from "./classroom.js";
import { ROOT, WORDS, read } from "./processes.js";

const SCRIPTS = readdirSync(join(ROOT, "web"), { recursive: true }).filter((path) => path.endsWith(".js"));

/** The smallest font size, in pixels, of the texts within the elements that match `selector`. */
function smallestText(page, selector) {
  return page.locator(selector).evaluateAll((parts) => {
    const hasText = (element) => [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    const size = (element) => parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a ?? 1);
    const sizes = parts.flatMap((part) => [part, ...part.querySelectorAll("*")]).filter(hasText).map(size);
    return sizes.length ? Math.min(...sizes) : 0;
  });
}

test("on a small projector the board is large, nothing needs scrolling, and the class's text has 24 pixels", async (t) => {
  const page = await simulatedMatch(t, { viewport: SMALL_PROJECTOR });
  const assertReadable = async (...selectors) => {
    for (const selector of selectors) {
      await until(page, selector);
      assert.ok((await smallestText(page, selector)) >= 24, `${selector}: ${await smallestText(page, selector)}`);
      const { y, height } = await page.locator(selector).last().boundingBox();
      assert.ok(y >= 0 && y + height <= SMALL_PROJECTOR.height, selector);
    }
    assert.ok(await page.evaluate(() => document.documentElement.scrollHeight <= innerHeight));
  };
  const cell = await page.locator('#cells [data-xy="33"]').boundingBox();
  t.diagnostic(`a cell has ${Math.round(cell.height)} pixels`);
  assert.ok(Math.min(cell.width, cell.height) >= 110);
  await assertReadable("#turn", "#prompt", "#paper", "#score .side :is(b, strong)");
  await play(page, 11, 12, 21, 22);
  await click(page, "Why this move?");
  await click(page, "Show the values");
  await assertReadable("#why-board .win", "#why-caption");
  await click(page, "The search tree");
  await assertReadable("#branches button", "#why-path", ".legend");
  await click(page, "What did the robots say?");
  await assertReadable("#order", "#talking", "#paper .sum");
  await play(page, 31);
  await click(page, "The game");
  await assertReadable("#begin", "#turn");

  await page.locator("#full-screen").click();
  await page.waitForFunction(() => document.fullscreenElement);
});

test("nothing is drawn over a mark but the tip of the pen, and a phone's header is one row", async (t) => {
  const page = await simulatedMatch(t, { viewport: PHONE });
  await play(page, 13);
  const above = await page.locator("#paper > :has(.mark) ~ *").evaluateAll((parts) => parts.map((part) => part.classList[0]));
  assert.deepEqual(above, ["pen-tip"]);
  assert.deepEqual(await page.locator("#paper .mark").evaluate((mark) => [mark, mark.parentNode].map((part) => getComputedStyle(part).opacity)), ["1", "1"]);
  assert.ok((await page.locator("header").boundingBox()).height < 50);
});

test("every view has an address, so that a reload keeps it and Back leaves it", async (t) => {
  const page = await simulatedMatch(t);
  await play(page, 11);
  const views = [
    ['[data-stage="why"]', "#why"], ['[data-stage="tree"]', "#tree"], ['[data-stage="said"]', "#said"], ['[data-stage="players"]', "#settings"],
    ['[data-tab="past"]', "#past-list"], ["#past-list .open", "#past-replay"], ['[data-tab="lab"]', "#lab-games"], ['[data-tab="lesson"]', ".handouts"],
  ];
  for (const [control, view] of views) {
    await page.locator(control).click();
    await until(page, view);
    await page.reload();
    await until(page, view);
  }
  for (const view of [...views.map(([, view]) => view).reverse().slice(1), "#prompt"]) {
    await page.goBack();
    await until(page, view);
  }
});

test("with reduced motion nothing is animated", async (t) => {
  const page = await simulatedMatch(t);
  await play(page, 11);
  const animated = () => page.evaluate(() => [...document.querySelectorAll("*")].filter((element) => getComputedStyle(element).animationName !== "none").length);
  assert.ok((await animated()) > 0);
  await page.emulateMedia({ reducedMotion: "reduce" });
  assert.equal(await animated(), 0);
});

test("no view has a variable of its own, or looks anything up in the DOM", () => {
  // These modules draw nothing. They hold the patcher's record of the DOM, connections, and the time of the last click.
  const plumbing = ["render.js", "clicks.js", "link.js", "host.js", "match/sound.js", "world/main.js"].map((path) => `page/${path}`);
  const views = SCRIPTS.filter((path) => path.startsWith("page/") && !plumbing.includes(path));
  const keepsState = /^(export )?(let |const \w+ = new (Map|Set|WeakMap)|const \w+ = (\[\]|\{\});)|querySelector|getElementById|getAttribute|\.dataset|\.classList|\.textContent/m;
  assert.ok(views.length > 30);
  assert.deepEqual(views.filter((path) => keepsState.test(read(`web/${path}`))), []);
});

test("each message that the page names is in the catalogue", () => {
  const ids = SCRIPTS.flatMap((path) => [...read(`web/${path}`).matchAll(/\bsay\("(.*?)"/g)].map((match) => match[1]));
  assert.ok(ids.length > 200);
  assert.deepEqual(ids.filter((id) => !WORDS.en[id]), []);
});
