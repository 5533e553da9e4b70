// Browser tests that nothing which a team does loses its work, and of the team's three editors.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";

import { PHONE, click, clickAndAgree, look, open, saved, until } from "./classroom.js";
import { BINARY, HOST_ONLY, classroom, newFolder, siteTest } from "./processes.js";
import { FIRST_FREE, NINE_CARDS, addCards, chosenCards, handIn, joinAs, openWorkshop, team, tile, type, untilCode, untilSaved, untilSteps } from "./workshop.js";

const stroke = (page) => page.locator("#mark-stroke polyline").getAttribute("points");

async function oneTeam(t, options) {
  const { host, teacher } = await openWorkshop(t);
  return { host, teacher, page: await team(t, host, "Foxes", options) };
}

async function secondDevice(page) {
  const other = await page.context().browser().newContext({ storageState: await page.context().storageState(), locale: "en" });
  const tab = await other.newPage();
  await tab.goto(page.url());
  await click(tab, "Yes, that is us");
  await until(tab, "#team-name");
  return tab;
}

/**
 * Makes the page reach the host through a relay that can lose every byte without closing a connection, as a Wi-Fi does
 * that has gone. Returns a function that switches the Wi-Fi on or off.
 */
async function behindWifi(t, page, host) {
  let isOn = true;
  const sockets = [];
  // The host refuses a request whose Host header has another port than its own.
  const withTheHostsPort = (bytes) => Buffer.from(bytes.toString("latin1").replace(`:${relay.address().port}`, `:${new URL(host.url).port}`), "latin1");
  const relay = createServer((near) => {
    const far = connect(new URL(host.url).port, "127.0.0.1");
    let isBroken = false;
    for (const [from, to] of [[near, far], [far, near]]) {
      sockets.push(from);
      from.on("data", (bytes) => (isBroken ||= !isOn) || to.write(withTheHostsPort(bytes))).on("error", () => to.destroy());
    }
  }).listen(0, "127.0.0.1");
  t.after(() => [relay.close(), sockets.map((socket) => socket.destroy())]);
  await new Promise((resolve) => relay.once("listening", resolve));
  await page.addInitScript((port) => {
    window.WebSocket = class extends WebSocket {
      constructor(url) {
        super(url.replace(/:\d+/, `:${port}`));
      }
    };
  }, relay.address().port);
  await page.reload();
  return (next) => (isOn = next);
}

test("code that nobody has edited follows the cards, and a tab never changes the player", HOST_ONLY, async (t) => {
  const { teacher, page } = await oneTeam(t);
  await click(page, "Code");
  await click(page, "Cards");
  await addCards(page, ...NINE_CARDS);
  await untilSteps(page, 4);
  await until(page, "#celebration p", "Step 4 of 4");
  await click(page, "Code");
  assert.match(await page.locator("#code").inputValue(), /find_fork/);
  await handIn(page);
  await until(page, "#celebration p", "Handed in!");
  await tile(teacher, "Foxes").getByText("4/4").waitFor();

  await type(page, FIRST_FREE);
  await untilSteps(page, 1);
  await click(page, "Cards");
  await until(page, "#not-playing", "Your player is your code");
  await look(page, "workshop-not-playing");
  await click(page, "Play with the cards");
  await untilSteps(page, 4);
  await click(page, "Code");
  await untilCode(page, FIRST_FREE);
  await until(page, "#handed-in", "✓");
});

test("a worse player is handed in only after a question, and the team can go back", HOST_ONLY, async (t) => {
  const { teacher, page } = await oneTeam(t);
  await addCards(page, "win", "anywhere");
  await handIn(page);
  await click(page, "Take away: Win if I can");
  await click(page, "Hand in");
  await until(page, "#question", "passes 1 of 4 steps, and the one that you handed in passes 2");
  await click(page, "Cancel");
  await until(page, "#handed-in", "Changed since");
  await clickAndAgree(page, "Hand in");
  await tile(teacher, "Foxes").getByText("1/4").waitFor();
  await click(page, "Our hand-ins");
  await look(page, "workshop-hand-ins");
  await click(page, "Go back to it");
  await untilSteps(page, 2);
  await handIn(page);
  await tile(teacher, "Foxes").getByText("2/4").waitFor();
});

test("two devices that edit at once keep both changes, or ask which to keep", HOST_ONLY, async (t) => {
  const { host, page } = await oneTeam(t);
  await type(page, "# first\n# second\n");
  await untilSaved(page);
  const other = await secondDevice(page);
  t.after(() => other.context().close());
  await page.locator("#code").press("Control+Home");
  await other.locator("#code").press("Control+End");
  const typeSlowly = async (device, words) => {
    for (const word of words) await device.keyboard.type(word, { delay: 20 }).then(() => device.waitForTimeout(620));
  };
  await Promise.all([typeSlowly(page, ["# one", " two", " three\n"]), typeSlowly(other, ["# un", " deux", " trois"])]);
  const both = "# one two three\n# first\n# second\n# un deux trois";
  for (const device of [page, other]) await untilCode(device, both);

  await click(other, "Our mark");
  await page.keyboard.type("#");
  await click(other, "A star");
  await click(page, "Our mark");
  await until(page, "#mark-left", "7");
  await untilCode(other, both.replace("# first", "## first"));

  await host.kill();
  await click(page, "Clear");
  await click(other, "3, 3");
  await host.restart();
  const asked = await Promise.any([page, other].map((device) => until(device, "#question", "both changed").then(() => device)));
  const wanted = await stroke(asked);
  await click(asked, "Use this device’s version");
  for (const device of [page, other]) await device.waitForFunction((wanted) => document.querySelector("#mark-stroke polyline").getAttribute("points") === wanted, wanted);
});

test("when the Wi-Fi drops the team is told, its file is saved, and its hand-in waits", HOST_ONLY, async (t) => {
  const { host, teacher, page } = await oneTeam(t, { bypassCSP: true });
  const switchWifi = await behindWifi(t, page, host);
  await addCards(page, "win", "anywhere");
  await untilSteps(page, 2);
  const grade = async () => {
    const path = join(newFolder(), "Foxes.aseba");
    await (await saved(page, () => click(page, "Save as a file"))).saveAs(path);
    const lines = execFileSync(BINARY, ["--json", "grade", path], { encoding: "utf8" }).trim().split("\n");
    return [JSON.parse(lines[0]).steps, readFileSync(path, "utf8").includes("count_threats")];
  };
  assert.deepEqual(await grade(), [2, true]);
  switchWifi(false);
  await addCards(page, "block");
  await click(page, "Earlier: Block");
  await click(page, "Hand in");
  assert.deepEqual(await grade(), [3, false]);
  await until(page, "#offline", "Wi-Fi");
  await until(page, "#handed-in", "waits for the connection");
  switchWifi(true);
  await tile(teacher, "Foxes").getByText("3/4").waitFor();
});

test("cards and the mark can be dragged, and Undo brings back a mark that the star replaced", HOST_ONLY, async (t) => {
  const { page } = await oneTeam(t, { hasTouch: true });
  const touch = await page.context().newCDPSession(page);
  const centreOf = async (selector) => {
    const { x, y, width, height } = await page.locator(selector).boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  };
  const dragWithAFinger = async (...selectors) => {
    const points = await Promise.all(selectors.map(centreOf));
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [points[0]] });
    for (const [index, to] of points.slice(1).entries()) {
      const from = points[index];
      for (const share of [0.2, 0.4, 0.6, 0.8, 1]) {
        await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) }] });
      }
    }
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  await addCards(page, "anywhere", "block");
  await page.locator('#chosen-cards [data-card="block"] b').dragTo(page.locator('#chosen-cards [data-card="anywhere"] b'));
  assert.deepEqual(await chosenCards(page), ["block", "anywhere"]);
  await dragWithAFinger('#spare-cards [data-card="win"] svg', '#chosen-cards [data-card="block"] b');
  await untilSteps(page, 3);

  await click(page, "Our mark");
  await dragWithAFinger(...["-3, -3", "0, 3", "3, -3"].map((dot) => `#mark-dots [aria-label="${dot}"]`));
  await until(page, "#mark-left", "10");
  const drawn = await stroke(page);
  assert.equal(drawn, "-3,3 0,-3 3,3");
  await click(page, "A star");
  await click(page, "Undo");
  assert.equal(await stroke(page), drawn);
});

test("the editor completes names, keeps Tab, types symbols, and shows a fault's line under it", HOST_ONLY, async (t) => {
  const { page } = await oneTeam(t, { locale: "fr" });
  await type(page, "");
  const typeWithTabs = async (text) => {
    for (const part of text.split(/(\t)/)) await (part === "\t" ? page.keyboard.press("Tab") : page.keyboard.type(part));
  };
  await typeWithTabs("var indice = 9\nif ce\t == 0 then\n\tcell = bo");
  const key = (name) => page.locator("#code-keys").getByRole("button", { name, exact: true }).click();
  await key("board");
  await key("[");
  await typeWithTabs("ind\t]\nend");
  await untilCode(page, "var indice = 9\nif cell == 0 then\n\tcell = board[indice]\n\tend");
  await until(page, "#code-mistake", /^Ligne 3/);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  assert.notEqual(await page.evaluate(() => document.activeElement.id), "code");
  await type(page, "si board[4] == 0 alors\n  return 4\nfin");
  await until(page, "#code-mistake", "écrivez if … then");
  await type(page, "if board[4] == 0 then\n  return 4\nend");
  await until(page, "#code-mistake", "cell = 4");
  const bottomOf = async (selector) => ((box) => box.y + box.height)(await page.locator(selector).boundingBox());
  assert.ok((await bottomOf(".editor")) < (await bottomOf("#code-mistake")) && (await bottomOf("#code-keys")) <= page.viewportSize().height);
  await page.setViewportSize(PHONE);
  assert.ok((await bottomOf("#failure-words")) < PHONE.height / 2);
});

siteTest("on the site a program with a mistake is refused, and no file is saved", async (t) => {
  const page = await open(t, (await classroom(t, "")).url);
  const downloads = [];
  page.on("download", (download) => downloads.push(download));
  await click(page, "Our player");
  await joinAs(page, "Foxes");
  await type(page, "cell = = 1");
  await click(page, "Hand in as a file");
  await until(page, "#refusal", "has a mistake");
  await type(page, FIRST_FREE);
  await saved(page, () => click(page, "Hand in as a file"));
  assert.deepEqual(await Promise.all(downloads.map(async (file) => readFileSync(await file.path(), "utf8"))), [`# team: "Foxes"\n${FIRST_FREE}`]);
});

test("a waiting hand-in survives a reload but not an edit, and a tab's conflict survives a reload", HOST_ONLY, async (t) => {
  const { host, teacher, page } = await oneTeam(t);
  await type(page, FIRST_FREE);
  await untilSaved(page);
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  await click(tab, "Yes, that is us");
  await untilCode(tab, FIRST_FREE);
  await host.kill();
  await until(page, "#offline");
  await click(page, "Hand in");
  await type(page, "cell = 4");
  await until(page, "#refusal", "Hand in again");
  await type(tab, "cell = 5");
  const again = await host.restart();
  const asked = await Promise.any([page, tab].map((device) => until(device, "#question").then(() => device)));
  const own = await asked.locator("#code").inputValue();
  await asked.reload();
  await click(asked, "Use this device’s version");
  await untilCode(asked === page ? tab : page, own);
  await until(teacher, "#class-count", "Handed in: 0");

  await again.kill();
  await until(page, "#offline");
  await type(page, FIRST_FREE);
  await click(page, "Hand in");
  await page.goto("about:blank");
  await host.restart();
  await page.goBack();
  await tile(teacher, "Foxes").getByText("1/4").waitFor();
});
