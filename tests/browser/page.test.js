// Browser tests of the page's main user flows.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { PLAYABLE, click, clickInMenu, look, marks, open, play, playAnyCell, score, simulatedMatch, until, untilMarks, untilPlayable } from "./classroom.js";
import { HOST_ONLY, SITE, WORDS, classroom } from "./processes.js";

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
    await look(page, `settings-${locale}`);
    await click(page, words["match.game"]);
    await look(page, `end-${locale}`);

    await page.locator("#begin").press("Enter");
    await until(page, "#cells :focus");
    await click(page, words["match.settings"]);
    await click(page, words["match.reset_score"]);
    await look(page, `question-${locale}`);
    await click(page, words.cancel);
    await playAnyCell(page, words);
    assert.deepEqual(await score(page), ["0", "0", "1"]);

    const [report] = await Promise.all([page.waitForEvent("download"), clickInMenu(page, "#report")]);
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
  for (const [button, shown] of [["More", "on column 3"], ["Confirm", "on row 2"]]) {
    await click(page, button);
    await page.getByText(shown).waitFor();
  }
  // The second press of the centre button must not be as quick as a double click.
  await page.waitForTimeout(300);
  await click(page, "Confirm");
  await click(page, "What did the robots say?");
  await until(page, "#talking .back", "782 = 732 + 50");
  assert.equal(await page.locator("#order").textContent(), "732 = 3 × 200 counter, 0 to 4 + 100 square + 32 Column 3, row 2");
  assert.deepEqual(await page.locator("#paper .sum").allTextContents(), ["1", "−1", "0", "1", "0", "−1", "1", "0"]);
  await look(page, "said");
  await page.getByText("All messages").click();
  await until(page, "#transcript", /Rows: 1, −1, 0. Columns: 1, 0, −1. Diagonals: 1, 0.*“a square at 32”/);
  for (const heading of ["Move 2: □ at 32", "Move 1: ✕ at 11", "The game begins"]) {
    await until(page, "#said h3", heading);
    await page.locator("#said-back").click({ force: true });
  }
  await until(page, "#refusal", "Nothing comes before this.");
});

test("the search tree follows the game through a press that slides away, and one that outlasts its position", HOST_ONLY, async (t) => {
  const page = await simulatedMatch(t);
  const pupil = await open(t, page.host.url);
  const untilCards = (count) => page.waitForFunction((count) => document.querySelectorAll("#branches button").length === count, count);
  const pressACard = () => page.locator('#branches [aria-disabled="false"]').first().hover().then(() => page.mouse.down());
  await play(page, 11, 21, 22, 31);
  await click(page, "The search tree");
  await untilCards(5);

  await pressACard();
  await page.locator('#branches [aria-disabled="true"]').hover();
  await page.mouse.up();
  await play(pupil, 12);
  await untilCards(4);

  await pressACard();
  await play(pupil, 33);
  await until(page, '#tree .node .square[data-cell="33"]');
  await page.mouse.up();
  await untilCards(3);
  assert.equal(await page.locator("#why-up").getAttribute("aria-disabled"), "true");
});

test("the class tries what if with nothing drawn, and guesses the values", async (t) => {
  const page = await simulatedMatch(t);
  const cell = (xy) => page.locator(`#why-board [data-xy="${xy}"]`);
  await play(page, 11);
  await click(page, "The search tree");
  await until(page, "#branches button");
  assert.deepEqual(await page.locator("#branches .value").allTextContents(), Array(8).fill("?"));
  await click(page, "Show the values");
  await look(page, "tree");
  await page.locator("#branches button").nth(1).click();
  await until(page, "#branches .cut");
  await look(page, "tree-cut");
  await click(page, "Why this move?");
  await until(page, '#why-board [data-xy="22"]', "draw");
  assert.equal(await page.locator("#why-board .loss").count(), 7);
  assert.equal(await page.locator("#why-board .best").getAttribute("data-xy"), "22");
  await look(page, "why");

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
  await click(page, "The game");
  assert.equal(await marks(page), 1);
  assert.equal(page.sent.filter(({ action }) => action !== "why").length, 1);
});

test("why this move follows the game after a what if, and hides the values in the next game", async (t) => {
  const page = await simulatedMatch(t);
  const shownMarks = () => page.locator("#why-board :is(.cross, .square)").count();
  await play(page, 11, 12, 21, 22, 31);
  await click(page, "Why this move?");
  await click(page, "Show the values");
  await page.locator('#why-board [data-xy="33"]').click();
  await until(page, "#why-caption", "What if?");
  await click(page, "Begin a game");
  await until(page, "#why-caption", "which cells win, draw or lose?");
  assert.deepEqual([await shownMarks(), await page.locator("#why-board .draw").count()], [0, 0]);
});

test("the master is lit in the colour of the side to move, the master sounds until it is muted, and the winning line is marked", async (t) => {
  const page = await simulatedMatch(t);
  await page.evaluate(() => {
    window.tones = [];
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) {
      window.tones.push(this.frequency.value);
      start.call(this, when);
    };
  });
  await until(page, '#master .top-light[fill="rgb(0 0 255)"]');
  await play(page, 11);
  await until(page, '#master .top-light[fill="rgb(255 96 0)"]');
  await page.locator(`${PLAYABLE}[data-xy="11"]`).click();
  await page.waitForFunction(() => window.tones.includes(150));

  await clickInMenu(page, "#mute");
  await look(page, "menu");
  await click(page, "Close");
  await until(page, "#open-menu:focus");
  await page.evaluate(() => (window.tones = []));
  await play(page, 12, 22, 13);
  assert.equal(await page.locator("#paper .winning-line").count(), 0);
  await play(page, 33);
  await until(page, "#begin");
  assert.equal(await page.locator("#paper .winning-line").getAttribute("d"), "M-60 -60L60 60");
  assert.deepEqual(await page.evaluate(() => window.tones), []);
  await page.reload();
  await until(page, "#turn", "Winner");
  await look(page, "won");
  await page.locator("#open-menu").click();
  await until(page, '#mute[aria-pressed="true"]');
});
