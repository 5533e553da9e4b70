// Browser tests that follow the lesson plan line by line, and check the handouts and programs that a teacher can print
// and save with only the binary.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { chooseLanguage, click, look, marks, open, play, playAnyCell, until, untilMarks, untilPlayable } from "./classroom.js";
import { WORDS, classroom, newFolder, read } from "./processes.js";

/**
 * Returns, for each row of the table in this language's lesson plan, the names of the buttons that it mentions in bold.
 */
function namedButtons(language) {
  const lines = read(`docs/lesson/${language}/plan.md`).split("\n").filter((line) => /^\| \d/.test(line));
  return lines.map((line) => [...line.matchAll(/\*\*(.*?)\*\*/g)].map((match) => match[1]));
}

test("the lesson can be followed line by line", async (t) => {
  const page = await open(t, (await classroom(t, "--speed 15 --seed 1 --profile nominal")).url);
  const squares = page.getByLabel("□ played by");
  const lines = [
    async (simulate, settings, easy) => {
      await page.getByText(simulate).click();
      await untilPlayable(page);
      await click(page, settings);
      await squares.selectOption({ label: easy });
      while (await playAnyCell(page, WORDS.en));
    },
    async (said) => {
      await click(page, said);
      assert.equal(await page.locator("#paper .sum").count(), 8);
    },
    async () => {
      while (!(await page.locator("#said h3").textContent()).startsWith("Move 2")) await page.locator("#said-back").click();
      await until(page, "#said", /done.*100 square/);
    },
    async (strongest, theGame, pause, begin, oneMove) => {
      await click(page, "Teams and players");
      await squares.selectOption({ label: strongest });
      await click(page, theGame);
      await click(page, pause);
      await click(page, begin);
      // Play a move that does not lose each time (the centre, and then blocks), so that the game lasts.
      for (const made of [1, 3, 5]) {
        await click(page, oneMove);
        await until(page, "#prompt", "Choose a cell");
        assert.equal(await marks(page), made);
        await click(page, "Why this move?");
        await click(page, "Show the values");
        const cell = await page.locator("#why-board :is(.draw, .win)").first().getAttribute("data-xy");
        await click(page, "Hide the values");
        await click(page, "The game");
        await play(page, cell);
      }
      await untilMarks(page, 6);
    },
    async () => {
      await until(page, "#prompt", "The computer is paused.");
      await look(page, "paused");
      assert.equal(await marks(page), 6);
    },
    async (why, showValues, emptyBoard, tree) => {
      await click(page, why);
      assert.equal(await page.locator("#why-board .free").count(), 3);
      await click(page, showValues);
      await until(page, "#why-board .draw");
      await click(page, emptyBoard);
      for (const xy of [11, 22, 23, 33, 21, 12]) await page.locator(`#why-board [data-xy="${xy}"]`).click();
      await until(page, "#why-board .loss");
      const symbol = (cell) => ({ cross: "✕", square: "□" })[cell.classList[0]] ?? cell.querySelector("b").textContent;
      const shown = await Promise.all((await page.locator("#why-board button").all()).map((cell) => cell.evaluate(symbol)));
      await click(page, tree);
      await until(page, "#branches .cut");
      const answer = read("docs/lesson/en/answers.md").split("## 3")[1].match(/^\| \d .*/gm);
      assert.deepEqual(shown, answer.flatMap((row) => row.split(" ").filter((word) => word !== "|").slice(1)));
      const cut = await page.locator("#branches .cut").evaluateAll((cards) => cards.map((card) => `${card.dataset.xy}: ${card.querySelector(".value").textContent}`));
      assert.deepEqual(cut, ["32: 0", "13: −1"]);
    },
    async (lab, game, first, second) => {
      await click(page, lab);
      await click(page, game);
      for (const [id, label] of [["first", first], ["second", second]]) await page.locator(`#lab-${id}`).selectOption({ label });
      await page.locator("#lab-start").click();
      await until(page, "#lab-last", /White: [a-h]\d/);
    },
  ];
  const plan = namedButtons("en");
  assert.deepEqual(plan.map((buttons) => buttons.length), lines.map((line) => line.length));
  for (const [number, line] of lines.entries()) await line(...plan[number]);
});

test("the other plans name the same buttons, as the page calls them", () => {
  for (const language of ["fr", "de"]) {
    const translate = (name) => {
      const [level] = name.match(/\d/) ?? [];
      const key = Object.keys(WORDS.en).find((key) => WORDS.en[key].replace("{level}", level) === name);
      return WORDS[language][key].replace("{level}", level);
    };
    const plain = (plan) => plan.map((buttons) => buttons.map((name) => name.replaceAll("\u00a0", " ")));
    assert.deepEqual(plain(namedButtons(language)), plain(namedButtons("en").map((buttons) => buttons.map(translate))));
  }
});

test("the page leads to the lesson and the sheet in its language, and saves the robots' programs", async (t) => {
  const [{ url }, folder] = [await classroom(t, ""), newFolder()];
  const page = await open(t, url);
  for (const [language, singleSided] of [["de", "Einseitig"], ["fr", "recto seul"], ["en", "single-sided"]]) {
    const words = WORDS[language];
    await chooseLanguage(page, language);
    await click(page, words["tab.lesson"]);
    for (const part of ["plan", "worksheet", "answers"]) {
      const [tab] = await Promise.all([page.waitForEvent("popup"), page.getByRole("link", { name: words[`lesson.${part}`] }).click()]);
      await until(tab, `html[lang="${language}"] h1`, read(`docs/lesson/${language}/${part}.md`).split("\n")[0].slice(2));
      for (const link of await tab.locator("a").evaluateAll((links) => links.map((link) => link.href))) assert.ok((await fetch(link)).ok, link);
      if (language === "de") await look(tab, part);
      const printed = await tab.pdf({ preferCSSPageSize: true, path: join(process.env.SCREENSHOTS ?? folder, `${part}-${language}.pdf`) });
      assert.match(execFileSync("pdfinfo", ["-"], { input: printed, encoding: "utf8" }), /Pages: +1\n/, `${part} in ${language}`);
      await tab.close();
    }
    const sheet = await fetch(await page.locator('#lesson [data-sheet="a4-tiles"]').evaluate((link) => link.href));
    const text = execFileSync("pdftotext", ["-", "-"], { input: Buffer.from(await sheet.arrayBuffer()), encoding: "utf8" });
    const [first, second] = text.split("\f");
    assert.match(first, new RegExp(`1 (of|sur|von) 2[^]*${singleSided}`));
    assert.match(second, new RegExp(`2 (of|sur|von) 2[^]*${singleSided}`));
  }
  await look(page, "lesson");
  for (const program of ["master.aesl", "drawer.aesl", "dead-reckoning/drawer.aesl"]) {
    const [saved] = await Promise.all([page.waitForEvent("download"), page.locator(`a[href="aseba/${program}"]`).click()]);
    assert.equal(saved.suggestedFilename(), program.split("/").at(-1));
    assert.equal(readFileSync(await saved.path(), "utf8"), read(`aseba/${program}`));
  }
});
