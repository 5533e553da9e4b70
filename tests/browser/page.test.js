import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { ROOT, look, morpion, open } from "./classroom.js";

const read = (path) => readFileSync(ROOT + path, "utf8");
const WORDS = Object.fromEntries(["en", "fr", "de"].map((tag) => [tag, JSON.parse(read(`src/web/page/words/${tag}.json`))]));
const PLAYABLE = '#cells [aria-disabled="false"]';

const marks = (page) => page.locator("#paper .mark").count();
const untilMarks = (page, count) => page.waitForFunction((count) => document.querySelectorAll("#paper .mark").length >= count, count);

/** Clicks a free cell once it is a person's turn, and says whether the game still went on. */
async function move(page, words) {
  await page.locator(`${PLAYABLE}, #begin:visible`).first().waitFor();
  if (await page.locator("#begin").isVisible()) return false;
  const before = await marks(page);
  await page.locator(`${PLAYABLE}[aria-label*=": ${words["cell.free"]}"]`).first().click();
  await untilMarks(page, before + 1);
  return true;
}

for (const [locale, words] of [["en-GB", WORDS.en], ["fr-CH", WORDS.fr]]) {
  test(`from the first screen to the end of a game, with a reload and a swap, in ${locale}`, async (t) => {
    const page = await open(t, (await morpion(t, "play --web 0 --speed 15 --seed 1")).url, { locale });
    await page.getByText(words["welcome.title"]).waitFor();
    await look(page, `welcome-${locale}`);
    await page.getByText(words["welcome.simulate"]).click();
    await page.locator(`${PLAYABLE}[data-xy="11"]`).click();
    await untilMarks(page, 2);

    await page.reload();
    await page.locator(PLAYABLE).first().waitFor();
    await page.waitForFunction(() => document.querySelector("#paper .ink").getTotalLength() > 400);
    assert.equal(await marks(page), 2);
    assert.ok((await page.locator('[data-xy="22"]').getAttribute("aria-label")).endsWith(words["cell.square"]));
    await move(page, words);
    await page.locator(PLAYABLE).first().waitFor();
    await look(page, `match-${locale}`);

    await page.getByText(words["match.settings"]).click();
    await page.getByLabel(words["match.seat.square"]).selectOption("human");
    await page.getByLabel(words["match.seat.cross"]).selectOption("negamax");
    await page.locator("#team-cross", { hasText: words["player.negamax"] }).waitFor();
    await untilMarks(page, 5);
    while (await move(page, words));
    assert.deepEqual(await page.locator(".score output").allTextContents(), ["0", "0", "1"]);
    assert.equal(await page.locator("#turn").textContent(), words["match.draw"]);
    await look(page, `end-${locale}`);

    await page.locator("#begin").press("Enter");
    await page.locator("#cells :focus").waitFor();
    const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
    await Promise.all([asked, page.getByText(words["match.reset_score"]).click()]);
    await move(page, words);
    assert.equal(await page.locator("#team-draws output").textContent(), "1");

    const [report] = await Promise.all([page.waitForEvent("download"), page.getByText(words["report.save"]).click()]);
    assert.equal(report.suggestedFilename(), "morpion-report.zip");
    assert.ok(readFileSync(await report.path()).includes("simulated/traffic/0001.jsonl"));
    await page.getByText(words["report.saved"]).waitFor();
    await look(page, `report-${locale}`);

    await page.getByText(words["tab.past"]).click();
    await page.locator("#past-list button").click();
    for (let step = 0; step < 3; step++) await page.locator("#past-next").click();
    assert.equal(await page.locator("#past-paper .mark").count(), 3);
    await look(page, `past-${locale}`);
  });
}

test("the keyboard and the master's buttons play, and the class can ask why", async (t) => {
  const page = await open(t, (await morpion(t, "play --sim --web 0 --speed 15 --seed 1")).url);
  await page.locator(PLAYABLE).first().waitFor();
  await page.locator('[data-xy="22"]').focus();
  for (const key of ["ArrowLeft", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await page.getByText("To play: □").waitFor();
  await page.locator(PLAYABLE).first().waitFor();
  await page.getByText("Why this move?").click();
  await page.locator('[data-xy="22"]', { hasText: "draw" }).waitFor();
  assert.equal(await page.locator("#cells button", { hasText: "loss" }).count(), 7);
  await page.getByText("The search tree").click();
  await page.locator("#branches button").nth(1).click();
  await page.locator("#branches .cut").first().waitFor();
  await look(page, "why");

  await page.getByText("Why this move?").click();
  await page.getByText("What did the robots say?").click();
  for (const [button, shown] of [["More", "on column 3"], ["Confirm", "on row 2"], ["Confirm", "“a square at 32”"]]) {
    await page.getByRole("button", { name: button }).click();
    await page.getByText(shown).waitFor();
  }
  await page.getByText("Rows: 1, -1, 0. Columns: 1, 0, -1. Diagonals: 1, 0.").waitFor();
  await page.getByLabel("Deutsch").click();
  await page.getByText(WORDS.de["said.title"]).waitFor();
  await look(page, "said");
});

test("a viewer sees a team's name as it was typed, and has no controls", async (t) => {
  const { url } = await morpion(t, "play --sim --web 0.0.0.0:0 --speed 15 --seed 1");
  const link = Object.assign(new URL(url), { hostname: "127.0.0.1" });
  const [teacher, viewer] = [await open(t, link.href), await open(t, link.origin)];
  await teacher.waitForFunction(() => document.querySelector("#room-code").naturalWidth > 0);
  assert.ok(!teacher.url().includes("key"));
  await look(teacher, "room");
  await teacher.getByText("Close", { exact: true }).click();

  const name = "<img src=x> <b>Zoé</b> &amp; $& {xy}";
  await teacher.getByText("Teams and players").click();
  await teacher.getByLabel("✕ Team").fill(name);
  await teacher.keyboard.press("Enter");
  await viewer.getByText(`To play: ✕ ${name}`).waitFor();
  assert.equal(await viewer.locator("#team-cross > b").textContent(), `✕\u00a0${name}`);
  assert.equal(await viewer.locator(`#match img, #settings:visible, #report:visible, #pad:visible, ${PLAYABLE}`).count(), 0);
  await look(viewer, "viewer");
});

test("robots on a link are examined, calibrated and played without the terminal", async (t) => {
  const robots = await morpion(t, "sim --speed 5 --seed 1 --master-port 0 --drawer-port 0");
  const page = await open(t, (await morpion(t, `play --web 0 --master ${robots.master} --drawer ${robots.drawer}`)).url);
  await page.getByText("Teams and players").click();
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByText("End the match").click();
  await page.getByText("Set up real robots").click();
  await look(page, "print");
  robots.say("battery drawer 3.2");
  await page.getByText("The sheet is ready").click();
  await page.getByText("Charge it by its USB cable").waitFor();
  await look(page, "calibrate");
  await page.getByRole("button", { name: "Calibrate", exact: true }).click();
  await page.getByText(WORDS.en["pen.how"]).waitFor();
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await page.locator("#begin").click();
  await move(page, WORDS.en);
  await page.locator(PLAYABLE).first().waitFor();
  await page.getByText(WORDS.en["match.estimated"]).waitFor();
  await look(page, "estimated");

  await move(page, WORDS.en);
  await page.waitForFunction(() => document.querySelector("#conversation li").textContent.includes("busy"));
  robots.say("lift");
  await page.getByText("The drawer was lifted.").waitFor();
  await look(page, "stopped");
  await page.getByLabel("Français").click();
  await page.getByText("Le dessinateur a été soulevé.").waitFor();
});

test("every game of the lab can be played by clicking", async (t) => {
  const page = await open(t, (await morpion(t, "play --web 0")).url);
  await page.getByText("Game lab").click();
  await page.locator("#lab-second").selectOption("level:2");
  for (const game of ["tictactoe", "last-coin", "connect-four", "othello", "gomoku"]) {
    await page.locator("#lab-game").selectOption(game);
    await page.locator("#lab-form button").click();
    await page.locator("#lab-last", { hasText: WORDS.en[`game.${game}`] }).waitFor();
    await page.locator('#lab-board [aria-disabled="false"], #lab-moves button').last().click();
    await page.getByText("● played").waitFor();
    await look(page, game);
  }
});

test("each language has every phrase", () => {
  const shape = (words) => Object.entries(words).map(([key, text]) => [key, (text.match(/\{\w+\}/g) ?? []).sort()]);
  assert.deepEqual([shape(WORDS.fr), shape(WORDS.de)], [shape(WORDS.en), shape(WORDS.en)]);
  const keys = [...read("src/web/page/index.html").matchAll(/data-word="(.*?)"/g)].map((match) => match[1]);
  assert.ok(keys.length > 0);
  assert.deepEqual(keys.filter((key) => !WORDS.en[key]), []);
});
