// Browser tests of simulated worlds: the page of `sim --web`, and Mobsya's thymio-api on the Device Manager's
// WebSocket.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { build } from "esbuild";

import { click, look, open, until } from "./classroom.js";
import { HOST_ONLY, ROOT, morpion, newFolder } from "./processes.js";

const ANY_PORTS = "--master-port 0 --drawer-port 0";

test("the page shows a world live, presses the chosen robot's buttons, and outlasts a restart", HOST_ONLY, async (test) => {
  const folder = newFolder();
  const world = `[floor]
picture = "${join(ROOT, "examples/worlds/track.svg")}"
size_mm = [1200, 800]
[[wall]]
from = [100, -100]
to = [100, 100]
[[robot]]
name = "follower"
at = [0, -250]
program = "${join(ROOT, "examples/worlds/follow.aseba")}"
[[robot]]
name = "<b>ram</b>"
at = [-100, 0]
program = "ram.aseba"`;
  writeFileSync(join(folder, "world.toml"), world);
  writeFileSync(join(folder, "ram.aseba"), "onevent button.forward\ncall leds.top(32, 0, 0)\nmotor.left.target = 300\nmotor.right.target = 300");
  const sim = await morpion(test, `sim --world ${join(folder, "world.toml")} --speed 4 --profile ideal --web 0 ${ANY_PORTS}`);
  const page = await open(test, sim.url);
  const [follower, ram] = ["follower", "<b>ram</b>"].map((name) => page.getByRole("button", { name }));
  await ram.filter({ hasText: "−100, 0 mm · 0°collisions: 0" }).click();
  await page.getByLabel("Forward button").dblclick();
  await ram.filter({ hasText: "20, 0 mm · 0°collisions: 1" }).waitFor();
  await follower.filter({ hasText: "0, −250 mm" }).click();
  await page.getByLabel("Forward button").click();
  await follower.getByText(/^−\d+, 2\d\d mm/).waitFor();
  assert.ok((await page.locator(".trail").first().getAttribute("points")).split(" ").length > 20);
  await look(page, "world");

  await page.reload();
  await ram.getByText("collisions: 1").waitFor();
  await sim.kill();
  await page.getByText("The simulator does not answer").waitFor();
  await sim.restart();
  await ram.getByText("collisions: 0").waitFor();
});

test("the page shows a run-time fault with its line, and restarts the run from the files as they are now", HOST_ONLY, async (test) => {
  const folder = newFolder();
  const write = (name, text) => writeFileSync(join(folder, name), text);
  const paintFloor = (colour) => write("floor.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10"><rect width="10" height="10" fill="${colour}"/></svg>`);
  write("world.toml", '[floor]\npicture = "floor.svg"\nsize_mm = [900, 900]\n[[robot]]\nname = "ant"\nat = [0, 0]\nprogram = "ant.aseba"');
  write("ant.aseba", "var n = 0\nonevent prox\nn = 5 / n");
  paintFloor("white");
  const sim = await morpion(test, `sim --world ${join(folder, "world.toml")} --web 0 ${ANY_PORTS}`);
  const page = await open(test, sim.url);
  const floor = () => page.locator("#scenery image").getAttribute("href");
  await until(page, "#faults", /ant has stopped.*ant\.aseba:3: division by zero/);
  await look(page, "world-fault");

  write("ant.aseba", "motor.left.target = ");
  await click(page, "Restart");
  await until(page, "#faults", /not restarted[^]*ant\.aseba:1/);
  const first = await floor();
  write("ant.aseba", "motor.left.target = 100");
  paintFloor("black");
  await page.getByRole("button", { name: "Restart" }).press("Enter");
  await page.locator("#faults .alert").first().waitFor({ state: "detached" });
  const picture = async (address) => (await page.request.get(new URL(address, sim.url).href)).body();
  const [second, black] = [await floor(), await picture(await floor())];
  assert.notEqual(second, first);

  paintFloor("white");
  await sim.restart();
  await page.waitForFunction((second) => document.querySelector("#scenery image").getAttribute("href") !== second, second);
  assert.notDeepEqual(await picture(await floor()), black);
});

test("thymio-api lists, locks, compiles, runs, sets and watches variables, and exchanges events", HOST_ONLY, async (test) => {
  const sim = await morpion(test, `sim --profile ideal --tdm-ws 0 --web 0 ${ANY_PORTS}`);
  const { outputFiles } = await build({
    entryPoints: ["@mobsya-association/thymio-api"],
    absWorkingDir: import.meta.dirname,
    bundle: true,
    write: false,
    globalName: "thymio",
    define: { global: "globalThis" },
    // The WebAssembly loader of thymio-api imports these modules only under Node, so they need not be bundled.
    external: ["fs", "path"],
    logLevel: "error",
  });
  const page = await open(test, sim.url, { bypassCSP: true });
  await page.getByRole("button", { name: "drawer" }).waitFor();
  await look(page, "world-table");
  await page.addScriptTag({ content: outputFiles[0].text });
  const found = await page.evaluate(async (port) => {
    const until = async (holds) => {
      for (let tries = 0; !holds(); tries++) {
        if (tries === 1000) throw new Error(`Never: ${holds}`);
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
    };
    const client = window.thymio.createClient(`ws://127.0.0.1:${port}`);
    client.onNodesChanged = () => {};
    await until(() => client.nodes.length === 2);
    const node = client.nodes[1];
    await node.lock();
    await until(() => node.isReady);
    const mistake = await node.sendAsebaProgram("var n\n  m = 1").catch((error) => error);
    const [variables, events] = [new Map(), []];
    node.onVariablesChanged = (changed) => changed.forEach((value, name) => variables.set(name, value));
    node.onEvents = (emitted) => events.push(...emitted);
    await node.setEventsDescriptions([{ name: "ping", fixed_size: 2 }, { name: "pong", fixed_size: 2 }]);
    await node.setSharedVariables(new Map([["BONUS", 1000]]));
    await node.sendAsebaProgram("var sum\nvar more\nonevent ping\nsum = event.args[0] + event.args[1] + more\nemit pong [sum, BONUS]");
    await node.runProgram();
    await node.setVariables({ more: 5, "leds.top": [0, 32, 0] });
    await node.emitEvents("ping", [400, -7]);
    await until(() => events.length > 0 && variables.get("sum") > 0);
    await node.unlock();
    await until(() => node.statusAsString === "available");
    return {
      names: client.nodes.map(({ name }) => name),
      mistake: String(mistake),
      seen: [Number(variables.get("sum")), variables.get("leds.top")],
      events,
    };
  }, sim.tdm_ws);
  assert.match(found.mistake, /`m`/);
  assert.deepEqual(found.names, ["master", "drawer"]);
  assert.deepEqual([found.seen, found.events], [[398, [0, 32, 0]], [["pong", [398, 1000]]]]);
});
