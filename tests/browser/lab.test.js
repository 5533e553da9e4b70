// Browser tests of the game lab, used as a pupil would use it.

import assert from "node:assert/strict";
import { test } from "node:test";

import { callInPage, click, clickAndAgree, look, open, play, restart, simulatedMatch, until, untilMarks } from "./classroom.js";
import { HOST_ONLY, WORDS, classroom, morpion } from "./processes.js";

const GAMES = ["tictactoe", "last-coin", "connect-four", "othello", "gomoku", "pig", "dots-and-boxes", "phantom-tictactoe", "goofspiel"];
const PLAYABLE = '#lab-board [aria-disabled="false"], #lab-moves [aria-disabled="false"]';
/** An Othello opening after which Black has no legal move, and must pass. */
const TO_A_PASS = "d3 c3 b3 b2 f5 a3 a1 c1".split(" ");

async function lab(t, options) {
  const host = await classroom(t, "--seed 1");
  const page = await open(t, host.url, options);
  await page.locator('[data-tab="lab"]').click();
  return Object.assign(page, { host });
}

async function begin(page, game, ...players) {
  await until(page, "#lab-new, #lab-games");
  if (await page.locator("#lab-new").count()) await page.locator("#lab-new").click();
  await page.locator(`[data-game="${game.split(":")[0]}"]`).click();
  if (game.includes(":")) await page.locator("#lab-game").selectOption(game);
  for (const [seat, player] of players.entries()) await page.locator(`#lab-${["first", "second", "third", "fourth"][seat]}`).selectOption(player);
  await page.locator("#lab-start").click();
  await until(page, `#lab-board[data-kind="${game.split(":")[0]}"]:visible, #lab-curtain:visible`);
}

/** Chooses from one of the lists that change the present game. */
async function change(page, list, option) {
  if (!(await page.locator("#lab-players[open]").count())) await page.locator("#lab-players summary").click();
  await page.locator(`#lab-${list}`).selectOption(option);
}

const seated = (page) => page.locator('select[id^="lab-seat"]').evaluateAll((lists) => lists.map((list) => list.value));
const cell = (page, move) => page.locator(`#lab-board [data-move="${move}"]`).first();
const turns = (page) => page.locator("#lab-turns li").count();
const untilTurns = (page, count) => page.waitForFunction((count) => document.querySelectorAll("#lab-turns li").length === count, count);
const marked = (page, kind) => page.locator(`#lab-board .${kind}`).evaluateAll((cells) => cells.map((each) => each.dataset.move));

async function playMoves(page, moves) {
  for (const move of moves) {
    const before = await turns(page);
    await cell(page, move).click();
    await untilTurns(page, before + 1);
  }
}

/**
 * Connects a stand-in for an outside program to the WebSocket at `address`, and returns a function that sends it a
 * message. The client runs inside the page, since Node 20 has no WebSocket client of its own.
 */
async function program(page, address) {
  await page.evaluate(async (address) => {
    window.heard = [];
    window.socket = new WebSocket(address);
    window.socket.onmessage = ({ data }) => window.heard.push(JSON.parse(data));
    await new Promise((resolve) => (window.socket.onopen = resolve));
  }, address);
  return (message) => page.evaluate((message) => window.socket.send(JSON.stringify(message)), message);
}

test("every game has its own board, its rules, a list of moves and taking back", async (t) => {
  const page = await lab(t);
  await look(page, "lab-empty");
  for (const game of [...GAMES, "pig:4", "dots-and-boxes:5x5"]) {
    await begin(page, game, "human", "level:2");
    await change(page, "pace", "0.1");
    await until(page, "#lab-rules", WORDS.en[`rules.${game.split(":")[0]}`]);
    for (let move = 0; move < (game === "tictactoe" ? 2 : 3); move++) {
      await until(page, PLAYABLE);
      const before = await turns(page);
      // Two clicks on one button within a quarter of a second count as one.
      await page.waitForTimeout(250);
      await (game.startsWith("pig") ? page.locator(PLAYABLE).first() : page.locator(PLAYABLE).last()).click();
      await page.waitForFunction((before) => document.querySelectorAll("#lab-turns li").length > before, before);
      await until(page, "#lab-turn", /Person|Winner|draw/);
      if (!(await page.locator(PLAYABLE).count())) break;
    }
    await look(page, `lab-${game.replace(":", "-")}`);
    if (["phantom-tictactoe", "goofspiel"].includes(game)) {
      await page.locator("#lab-back").click({ force: true });
      await until(page, "#refusal", "you would know the computer’s secrets");
      continue;
    }
    const played = await turns(page);
    await click(page, "Take back");
    await page.waitForFunction((played) => document.querySelectorAll("#lab-turns li").length < played, played);
    await until(page, PLAYABLE);
  }
});

test("each game's rules are two sentences, in each language", () => {
  for (const words of Object.values(WORDS)) {
    assert.deepEqual(GAMES.map((game) => words[`rules.${game}`].match(/\.( |$)/g).length), GAMES.map(() => 2));
  }
});

test("in Othello my disc and its flips are shown before the reply, and its mark outlasts a reload", async (t) => {
  const page = await lab(t);
  await begin(page, "othello", "human", "level:1");
  await change(page, "pace", "3");
  await playMoves(page, ["d3"]);
  assert.deepEqual([await marked(page, "last"), await marked(page, "changed")], [["d3"], ["d4"]]);
  await until(page, "#lab-turn.thinking", "White");
  await untilTurns(page, 2);
  const reply = [await marked(page, "last"), await marked(page, "changed")];
  assert.deepEqual(reply[0], [await page.locator("#lab-turns li").last().textContent()]);
  await page.reload();
  await untilTurns(page, 2);
  assert.deepEqual([await marked(page, "last"), await marked(page, "changed")], reply);
});

test("a game of two levels can be paused, stepped and hurried, and is kept among the past matches", async (t) => {
  const page = await lab(t);
  await begin(page, "othello", "level:6", "level:1");
  await click(page, "Pause");
  await until(page, "#lab-note", "paused");
  const paused = await turns(page);
  await page.waitForTimeout(1500);
  assert.equal(await turns(page), paused);
  await click(page, "One move");
  await untilTurns(page, paused + 1);
  await change(page, "pace", { label: "fast" });
  await click(page, "Pause");
  await until(page, "#lab-turn", "Winner: Black");
  const first = await page.locator("#lab-turns li").first().textContent();
  await click(page, "Past matches");
  await page.getByRole("button", { name: /Winner: Black.*Othello/ }).click();
  await until(page, '#past-board[data-kind="othello"]');
  await click(page, "Next move");
  await until(page, `#past-board .last[data-move="${first}"]`);
  await look(page, "lab-past");
});

test("after a reload or a restart, the same game goes on against an easier opponent", async (t) => {
  const page = await lab(t);
  await begin(page, "connect-four", "human", "level:6");
  await playMoves(page, ["4"]);
  await untilTurns(page, 2);
  await page.reload();
  await untilTurns(page, 2);
  assert.deepEqual(await seated(page), ["human", "level:6"]);
  await change(page, "seat-1", "random");
  await playMoves(page, ["4"]);
  await untilTurns(page, 4);
  await until(page, "#lab-last", /Yellow: Column \d\.$/);
  await restart(page);
  await page.reload();
  await click(page, "Game lab");
  await untilTurns(page, 4);
  assert.deepEqual(await seated(page), ["human", "random"]);
});

test("a double click on a column drops one disc", async (t) => {
  const page = await lab(t);
  await begin(page, "connect-four", "human", "human");
  await cell(page, "4").dblclick({ delay: 80 });
  await untilTurns(page, 1);
  await cell(page, "1").evaluate((column) => [column.click(), column.click()]);
  await untilTurns(page, 2);
  assert.deepEqual(page.sent.filter(({ action }) => action === "lab_play").map(({ move }) => move), ["4", "1"]);
});

test("level 6 at Gomoku shows that it thinks, and replies within its count of positions", async (t) => {
  const page = await lab(t);
  await begin(page, "gomoku", "human", "human");
  await playMoves(page, "h8 i9 g9 i7 i8 g8 h10 f8 j9".split(" "));
  await change(page, "seat-1", "level:6");
  await until(page, "#lab-turn.thinking", "White: thinking");
  await untilTurns(page, 10);
  const positions = (await page.locator("#lab-last").textContent()).match(/looking at ([\d,]+)/)[1];
  assert.ok(Number(positions.replaceAll(",", "")) < 8_100_000, positions);
});

test("a pass, a win and an illegal cell are each shown and explained", async (t) => {
  const page = await lab(t, { locale: "fr-FR" });
  await begin(page, "othello", "human", "human");
  for (const [move, why] of [["a1", "illegal.othello"], ["d4", "illegal.taken"]]) {
    await cell(page, move).click({ force: true });
    await until(page, "#refusal", WORDS.fr[why]);
  }
  await playMoves(page, TO_A_PASS);
  await until(page, "#lab-note", "Noir ne peut retourner aucun pion");
  await look(page, "lab-pass");
  await click(page, "Passer");
  await until(page, "#lab-last", "Noir n’avait aucun coup permis");
  assert.equal(await page.locator("#lab-turns li").last().textContent(), "Passer");

  await begin(page, "connect-four", "human", "human");
  await playMoves(page, [..."12233434464"]);
  await until(page, "#lab-turn", "Rouge");
  assert.deepEqual(await marked(page, "winning.rising"), ["4", "3", "2", "1"]);
  await cell(page, "7").click({ force: true });
  await until(page, "#refusal", WORDS.fr["illegal.over"]);
  await look(page, "lab-won");
});

test("an outside program's seat shows its address and whether it is there, and it cannot take a person's turn", HOST_ONLY, async (t) => {
  const page = await lab(t);
  await begin(page, "tictactoe", "human", "remote");
  await until(page, "#lab-remote", "no program is there yet");
  await look(page, "lab-remote");
  const send = await program(page, await page.locator("#lab-remote code").textContent());
  await until(page, "#lab-remote", "is connected");
  await send({ action: "lab_play", move: "22" });
  await page.waitForFunction(() => window.heard.some(({ code }) => code === "not_now"));
  await playMoves(page, ["11"]);
  await send({ action: "lab_play", move: "22" });
  await untilTurns(page, 2);
  await page.evaluate(() => window.socket.close());
  await until(page, "#lab-remote", "no program is there yet");
});

test("two people at one screen do not see each other's phantom marks", async (t) => {
  const page = await lab(t);
  await begin(page, "phantom-tictactoe", "human", "human");
  await page.locator("#lab-curtain", { hasText: "Crosses" }).click();
  await cell(page, "22").click();
  await page.locator("#lab-curtain", { hasText: "Squares" }).click();
  assert.deepEqual([await marked(page, "first"), await turns(page)], [[], 0]);
  await playMoves(page, ["22"]);
  assert.deepEqual(await marked(page, "first"), ["22"]);
  await until(page, "#lab-last", "cell 22 is taken");
});

const focusedMove = (page) => page.evaluate(() => document.activeElement.dataset.move);

test("Take back leaves the curtain closed between two people, also after the game's end", async (t) => {
  const page = await lab(t);
  const curtain = (side) => page.locator("#lab-curtain:visible", { hasText: side });
  await begin(page, "phantom-tictactoe", "human", "human");
  await curtain("Crosses").click();
  await cell(page, "22").click();
  await curtain("Squares").waitFor();
  await page.locator("#lab-back").click();
  await curtain("Crosses").waitFor();
  assert.equal(await page.locator("#lab-board").isVisible(), false);

  for (const [number, move] of ["11", "13", "21", "23", "31"].entries()) {
    await curtain(number % 2 ? "Squares" : "Crosses").click();
    await cell(page, move).click();
  }
  await until(page, "#lab-turn", "Crosses (");
  await untilTurns(page, 5);
  await page.locator("#lab-back").click();
  await curtain("Crosses").waitFor();
});

test("between two people, the focus does not give the first one's secret move away", async (t) => {
  const page = await lab(t);
  await begin(page, "goofspiel:5", "human", "human");
  await cell(page, "4").press("Enter");
  await until(page, "#lab-board .seat-1 button");
  assert.equal(await focusedMove(page), "1");

  await begin(page, "phantom-tictactoe", "human", "human");
  await page.locator("#lab-curtain", { hasText: "Crosses" }).click();
  await cell(page, "11").press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.locator("#lab-curtain", { hasText: "Squares" }).click();
  assert.notEqual(await focusedMove(page), "12");
  assert.equal(await page.locator('#lab-board [tabindex="0"]').getAttribute("data-move"), "11");
});

test("the lab's errors stay in the lab, while a match on the robots goes on", async (t) => {
  const page = await simulatedMatch(t, {}, "--square negamax");
  await click(page, "Game lab");
  await callInPage(page, "link.js", "send", "lab_start", { game: "gomoku", players: ["minimax:9", "human"] });
  await until(page, "#lab-trouble", "cannot finish");
  await click(page, "Robots");
  assert.equal(await page.getByText("cannot finish").isVisible(), false);
  await play(page, 11);
  await untilMarks(page, 2);
  await click(page, "Game lab");
  await change(page, "seat-0", "level:1");
  await untilTurns(page, 1);
  assert.equal(await page.getByText("cannot finish").count(), 0);
});

test("the robots' errors stay off the lab's screen", HOST_ONLY, async (t) => {
  const page = await open(t, (await classroom(t, "")).url);
  await until(page, "#simulate:visible");
  await callInPage(page, "link.js", "send", "carry_on", { match: "sim-7" });
  await until(page, "#trouble .alert:visible");
  await click(page, "Game lab");
  await begin(page, "pig", "human", "human");
  assert.equal(await page.locator(".alert:visible").count(), 0);
  await click(page, "Robots");
  await until(page, "#trouble .alert:visible");
});

test("the page of `morpion lab` opens on its game, and offers the past ones", HOST_ONLY, async (t) => {
  const page = await open(t, (await morpion(t, "lab --game dots-and-boxes:2x3 human random --web 0")).url);
  await playMoves(page, ["b1"]);
  await until(page, "#lab-title", "Dots and Boxes, 2 × 3");
  assert.deepEqual(await page.locator("[data-tab]:visible").allTextContents(), ["Game lab", "Past matches"]);
  await click(page, "Past matches");
  await until(page, "#past-list", /unfinished.*Dots and Boxes, 2 × 3/);
});

test("a phantom move that succeeds is not called taken once the turn comes back", async (t) => {
  const page = await lab(t);
  await begin(page, "phantom-tictactoe", "human", "random");
  await playMoves(page, ["22"]);
  await until(page, "#lab-last", "Squares: a secret move has been made.");
});

test("on a phone a new game shows its board, and the keyboard keeps its place in a hand of cards", async (t) => {
  const page = await lab(t, { viewport: { width: 375, height: 667 } });
  await begin(page, "othello", "human", "random");
  await begin(page, "goofspiel:5", "human", "random");
  assert.ok((await page.locator("#lab-board").boundingBox()).y >= 0);
  await cell(page, "3").focus();
  for (const prizes of [2, 3, 4]) {
    await page.keyboard.press("Enter");
    await page.locator("#lab-turns li", { hasText: "Prize" }).nth(prizes - 1).waitFor({ state: "attached" });
    await until(page, '#lab-board [aria-disabled="false"]:focus');
  }
  await page.keyboard.press("Enter");
  await until(page, "#lab-board", "The last cards played themselves.");
  const results = await page.locator("#lab-board .middle p").allTextContents();
  assert.deepEqual(results.map((words) => /took the \d/.test(words)), [true, true]);
  await look(page, "lab-goofspiel-over");
});

test("choosing the next game leaves the present one alone, and an unfinished game can be carried on later", async (t) => {
  const page = await lab(t);
  await begin(page, "connect-four", "human", "human");
  await playMoves(page, ["4", "3"]);
  await page.locator("#lab-new").click();
  await page.locator("#lab-second").selectOption("level:6");
  await page.goBack();
  assert.deepEqual([await seated(page), page.sent.filter(({ action }) => action === "lab_seat")], [["human", "human"], []]);

  await begin(page, "othello", "human", "human");
  await playMoves(page, ["d3"]);
  await click(page, "Past matches");
  await page.locator(".entry", { hasText: "Connect Four" }).getByRole("button", { name: "Carry on" }).click();
  await untilTurns(page, 2);
  await playMoves(page, ["4"]);
  await restart(page);
  await page.reload();
  await untilTurns(page, 3);
  await click(page, "Past matches");
  await page.locator(".entry", { hasText: "Connect Four" }).getByRole("button", { name: "Delete" }).click();
  await page.locator("#agree").click();
  await page.locator(".entry", { hasText: "Connect Four" }).waitFor({ state: "detached" });
  await until(page, "#past-list", /unfinished.*Othello/);
  await click(page, "Game lab");
  await until(page, "#lab-games");
});

test("taking back the last move of a finished game keeps its result, and names the players who play", async (t) => {
  const page = await lab(t);
  await begin(page, "tictactoe", "human", "human");
  await playMoves(page, ["11", "12", "21", "22", "31"]);
  await page.locator("#lab-new").click();
  await page.locator("#lab-second").selectOption("level:6");
  await page.locator("#lab-return").click();
  await click(page, "Take back");
  await untilTurns(page, 4);
  assert.deepEqual(await seated(page), ["human", "human"]);
  await click(page, "Past matches");
  await until(page, "#past-list", /unfinished.*Winner: Crosses/);
});

test("a second Morpion on the same folder can neither carry on nor delete the game that the first is playing", HOST_ONLY, async (t) => {
  const first = await lab(t);
  await begin(first, "othello", "human", "human");
  await playMoves(first, ["d3"]);
  const second = await open(t, (await morpion(t, "play --web 0", { folder: first.host.folder })).url);
  await click(second, "Past matches");
  await click(second, "Carry on");
  await until(second, "#refusal", "is being played");
  await second.reload();
  await clickAndAgree(second, "Delete");
  await until(second, "#refusal", "is being played");
  await begin(first, "gomoku", "human", "human");
  await click(second, "Carry on");
  await untilTurns(second, 1);
});
