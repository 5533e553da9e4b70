// Browser tests of the page's main user flows.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { OLD_PROJECTOR, PLAYABLE, PROJECTOR, click, look, marks, open, play, playAnyCell, score, simulatedMatch, until, untilMarks, untilPlayable } from "./classroom.js";
import { HOST_ONLY, SITE, WORDS, classroom, read } from "./processes.js";

for (const [locale, words] of [["en-GB", WORDS.en], ["fr-CH", WORDS.fr]]) {
  test(`from the first screen to the end of a game, with a reload and a swap, in ${locale}`, async (t) => {
    const page = await open(t, (await classroom(t, "--speed 15 --seed 1 --profile nominal")).url, { locale });
    await page.getByText(words["welcome.title"]).waitFor();
    assert.equal(await page.getByText(words.carry_on, { exact: true }).count(), 0);
    await look(page, `welcome-${locale}`);
    await page.getByText(words["welcome.simulate"]).click();
    await play(page, 11);
    await untilMarks(page, 2);

    await page.reload();
    await untilPlayable(page);
    // Expect less ink on the static site: a reload restarts its simulator, which leaves only the two marks' outlines.
    await page.waitForFunction((least) => document.querySelector("#paper .ink").getTotalLength() > least, SITE ? 200 : 400);
    assert.equal(await marks(page), 2);
    assert.ok((await page.locator('#cells [data-xy="22"]').getAttribute("aria-label")).endsWith(words["cell.square"]));
    await playAnyCell(page, words);
    await untilPlayable(page);
    await look(page, `match-${locale}`);

    await click(page, words["match.settings"]);
    await page.getByLabel(words["match.seat.square"]).selectOption("human");
    await page.getByLabel(words["match.seat.cross"]).selectOption("negamax");
    await until(page, "#score .cross", words["player.negamax"]);
    await untilMarks(page, 5);
    while (await playAnyCell(page, words));
    assert.deepEqual(await score(page), ["0", "0", "1"]);
    assert.equal(await page.locator("#turn").textContent(), words["match.draw"]);
    await look(page, `end-${locale}`);

    await page.locator("#begin").press("Enter");
    await until(page, "#cells :focus");
    const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
    await Promise.all([asked, click(page, words["match.reset_score"])]);
    await playAnyCell(page, words);
    assert.deepEqual(await score(page), ["0", "0", "1"]);

    const [report] = await Promise.all([page.waitForEvent("download"), click(page, words["report.save"])]);
    assert.equal(report.suggestedFilename(), "morpion-report.zip");
    assert.ok(readFileSync(await report.path()).includes("simulated/traffic/0001.jsonl"));
    await page.getByText(words["report.saved"]).waitFor();
  });
}

test("the keyboard and the master's buttons play, and each message is shown with its number taken apart", async (t) => {
  const page = await simulatedMatch(t);
  await page.locator('#cells [data-xy="22"]').focus();
  for (const key of ["ArrowLeft", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await until(page, "#turn", "To play: □");
  await untilPlayable(page);
  await click(page, "What did the robots say?");
  for (const [button, shown] of [["More", "on column 3"], ["Confirm", "on row 2"], ["Confirm", "“a square at 32”"]]) {
    await click(page, button);
    await page.getByText(shown).waitFor();
  }
  await page.getByText("Rows: 1, −1, 0. Columns: 1, 0, −1. Diagonals: 1, 0.").waitFor();
  await untilPlayable(page);
  assert.deepEqual(await page.locator("#paper .sum").allTextContents(), ["1", "−1", "0", "1", "0", "−1", "1", "0"]);
  assert.deepEqual(await page.locator("#said h2").allTextContents(), ["The game begins", "Move 1: ✕ at 11", "Move 2: □ at 32"]);
  assert.deepEqual(await page.locator("#said section:last-child .parts").allTextContents(), [
    "732 = 3 × 200 counter, 0 to 4 + 100 square + 32 Column 3, row 2",
    "782 = 732 the order + 50 done",
  ]);
  await page.getByLabel("Deutsch").click();
  await page.getByText(WORDS.de["said.title"]).waitFor();
  await look(page, "said");
});

test("the search tree follows the game through a press that slides away, and one that outlasts its position", HOST_ONLY, async (t) => {
  const page = await simulatedMatch(t);
  const pupil = await open(t, page.host.url);
  const untilCards = (count) => page.waitForFunction((count) => document.querySelectorAll("#branches button").length === count, count);
  const pressACard = () => page.locator("#branches button:enabled").first().hover().then(() => page.mouse.down());
  await play(page, 11, 21, 22, 31);
  await click(page, "Why this move?");
  await click(page, "The search tree");
  await untilCards(5);

  await pressACard();
  await page.locator("#branches button:disabled").hover();
  await page.mouse.up();
  await play(pupil, 12);
  await untilCards(4);

  await pressACard();
  await play(pupil, 33);
  await until(page, '#why-board .square[data-xy="33"]');
  await page.mouse.up();
  await untilCards(3);
  assert.equal(await page.locator("#why-up").getAttribute("aria-disabled"), "true");
});

test("the class tries what if with nothing drawn, guesses the values, and still sees the score and the buttons", async (t) => {
  const page = await simulatedMatch(t);
  const cell = (xy) => page.locator(`#why-board [data-xy="${xy}"]`);
  await play(page, 11);
  await click(page, "Why this move?");
  await click(page, "The search tree");
  await until(page, "#branches button");
  assert.doesNotMatch(await page.locator("#why-board, #branches").allTextContents().then(String), /win|draw|loss/);
  await click(page, "Show the values");
  await until(page, '#why-board [data-xy="22"]', "draw");
  assert.equal(await page.locator("#why-board .loss").count(), 7);
  await page.locator("#branches button").nth(1).click();
  await until(page, "#branches .cut");
  for (const size of [PROJECTOR, OLD_PROJECTOR]) {
    await page.setViewportSize(size);
    await page.locator("#branches button").last().scrollIntoViewIfNeeded();
    for (const part of ["#score", "#pad", "#pause", '#cells [data-xy="11"]']) {
      const isOnTop = await page.locator(part).evaluate((element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return y >= 0 && y + height <= innerHeight && element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      });
      assert.ok(isOnTop, `${part} at ${size.width}`);
    }
  }

  await cell(21).click();
  await until(page, '#why-board [data-xy="22"]', "win");
  for (const xy of [22, 31, 33]) await cell(xy).click();
  await until(page, "#why-caption", "Winner: ✕");
  await click(page, "Swap crosses and squares");
  await until(page, "#why-caption", "Winner: □");
  await page.locator("#why-undo").dblclick();
  assert.equal(await page.locator("#why-board :is(.cross, .square)").count(), 3);
  await click(page, "The last move");
  await until(page, '#why-board .played-next[data-xy="11"]', "draw");
  assert.equal(await marks(page), 1);
  assert.equal(page.sent.filter(({ action }) => action !== "why").length, 1);

  await click(page, "The next move");
  await page.getByLabel("Deutsch").click();
  await until(page, "#why-board", WORDS.de["why.loss"]);
  await look(page, "why");
});

test("the robots are whole and lit, the master sounds until it is muted, and the winning line is marked", async (t) => {
  const page = await simulatedMatch(t);
  await page.evaluate(() => {
    window.tones = [];
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) {
      window.tones.push(this.frequency.value);
      start.call(this, when);
    };
  });
  await until(page, '#master .top-light[fill="rgb(0 255 0)"]');
  const sheet = await page.locator("#paper").boundingBox();
  for (const robot of ["#master", "#drawer"]) {
    const { x, y, width, height } = await page.locator(`${robot} .body`).boundingBox();
    assert.ok(x > sheet.x && y > sheet.y && x + width < sheet.x + sheet.width && y + height < sheet.y + sheet.height, robot);
  }
  await play(page, 11);
  await until(page, '#master .top-light[fill="rgb(255 0 0)"]');
  await page.locator(`${PLAYABLE}[data-xy="11"]`).click();
  await page.waitForFunction(() => window.tones.includes(150));

  await click(page, "Mute");
  await page.evaluate(() => (window.tones = []));
  await play(page, 12, 22, 13);
  assert.equal(await page.locator("#paper .winning-line").count(), 0);
  await play(page, 33);
  await until(page, "#begin");
  assert.equal(await page.locator("#paper .winning-line").getAttribute("d"), "M-60 -60L60 60");
  assert.deepEqual(await page.evaluate(() => window.tones), []);
  await page.reload();
  await until(page, '#mute[aria-pressed="true"]');
  await look(page, "won");
});

test("each message that the page names is in the catalogue", () => {
  const keys = [...read("web/page/index.html").matchAll(/data-(?:word|asks)="(.*?)"/g)].map((match) => match[1]);
  assert.ok(keys.length > 0);
  assert.deepEqual(keys.filter((key) => !WORDS.en[key]), []);
});
