// Browser tests of the robot studio, in which a team writes its own master and drawer.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { click, clickAndAgree, look, open, saved, until } from "./classroom.js";
import { BINARY, ROOT, SITE, classroom, morpion, newFolder, penPath, read } from "./processes.js";
import { withPorts } from "./robots.js";
import { joinAs, tile, untilSaved } from "./workshop.js";

const STEPS = {
  drawer: ["drive", "turn", "figures", "go_to_cell", "nine_marks", "stop_on_line"],
  master: ["choice", "column_and_row", "taken_cell", "send_and_wait", "win_and_draw", "light_and_sound"],
};
const solution = (robot, number) => read(`aseba/lesson/${robot}-${number}.aseba`);
const inkLength = (page) => page.locator("#studio-paper .ink").evaluate((ink) => ink.getTotalLength());

/** Opens the studio as a new team. With a host, `teacher` opens the workshop first. On the site, the team uses her page. */
async function enterStudio(t, teacher) {
  let page = teacher;
  if (SITE) {
    await click(page, "Our player");
  } else {
    await click(teacher, "Workshop");
    await click(teacher, "Open the workshop");
    await until(teacher, "#class-count");
    page = await open(t, new URL("join", teacher.url()).href);
  }
  await joinAs(page, "Foxes");
  await click(page, "Robot studio");
  return page;
}

const studio = async (t) => enterStudio(t, await open(t, (await classroom(t, "")).url));

async function check(page, robot, source) {
  await page.locator(`#${robot}-code`).fill(source);
  await click(page, "Check");
  await page.locator('#check-step[aria-busy="true"]').waitFor({ state: "detached" });
  return page.locator("#check-words").textContent();
}

test("a team climbs all twelve steps, and each typical mistake is explained", async (t) => {
  const page = await studio(t);
  await look(page, "studio-empty");
  await click(page, "Begin from a short starter");
  await until(page, "#drawer-code-colours", "timer0");
  await click(page, "Check");
  await until(page, "#check-words", "drove 34 mm");
  await look(page, "studio-failed");
  assert.match(await check(page, "drawer", solution("drawer", 1)), /passes/);
  await page.locator("#drawer-code").fill("timer.period[0] = ……");
  await until(page, "#drawer-code-mistake", "Line 1");
  assert.equal(await page.locator("#check-words").textContent(), "");
  await click(page, "Check");
  await until(page, "#check-words", "in place of the dots");
  const mistakes = JSON.parse(read("tests/data/studio/mistakes.json"));
  for (const [robot, steps] of Object.entries(STEPS)) {
    for (const [index, step] of steps.entries()) {
      const right = solution(robot, index + 1);
      const [, correct, wrong, words] = mistakes.find(([ofStep]) => ofStep === step);
      const message = await check(page, robot, right.replace(correct, wrong));
      assert.ok(message.includes(words), `${step}: ${message}`);
      if (step === "nine_marks" || step === "send_and_wait") await look(page, `studio-${step}`);
      assert.match(await check(page, robot, read(`tests/data/studio/other-${robot}.aseba`)), /passes/, step);
      await page.locator(`#studio-steps [data-step="${step}"]`).click();
      assert.match(await check(page, robot, right), /passes/, step);
      if (step !== "light_and_sound") await click(page, "Next step");
    }
  }
  await untilSaved(page);
  await page.reload();
  await page.locator("#studio-steps .climbed").nth(11).waitFor();
});

test("a team runs its drawer beside the worked master, watches it, compares it, and saves it", async (t) => {
  const page = await studio(t);
  await page.locator("#drawer-code").fill("var a[2]\nvar i = 5\nonevent button.left\n  a[i] = 1");
  await click(page, "The drawer: left");
  await until(page, "#drawer-code-mistake", "Line 4");
  await page.locator("#drawer-code").fill("motor.left.tar");
  await until(page, "#drawer-code-keys .completion", "motor.left.target");
  await page.locator("#drawer-code").fill(solution("drawer", 5));
  await click(page, "Let the worked solution play the master");
  await page.locator("#table-speed").click();
  await page.locator("#table-speed").click();
  await click(page, "Run");
  for (const key of ["right", "center", "center"]) await click(page, `The master: ${key}`);
  await until(page, "#studio-infrared li", "The master hears 71");
  await until(page, ".variables", /order21/);
  assert.ok((await inkLength(page)) > 250);
  await look(page, "studio-running");
  await click(page, "Pause");
  await until(page, '#pause-table[aria-label="Go on"]');
  await click(page, "Fresh sheet");
  await page.waitForFunction(() => document.querySelector("#studio-paper .ink").getTotalLength() === 0);

  await click(page, "Compare on ten imperfect robots");
  await until(page, "#comparison", /typically \d\d mm off.*time: \d mm/);
  await look(page, "studio-comparison");

  const path = join(newFolder(), "drawer.aesl");
  await (await saved(page, () => click(page, "Save for Aseba Studio"))).saveAs(path);
  execFileSync(BINARY, ["compile", path]);
  await page.locator("#program-file").setInputFiles(join(ROOT, "aseba/dead-reckoning/drawer.aesl"));
  await click(page, "Replace it");
  await until(page, "#drawer-code-colours", "const DRIVE = 2785");
  await until(page, "#studio-program label", /has room for \d/);
  await page.locator("#program-file").setInputFiles({ name: "drawer.aesl", mimeType: "text/xml", buffer: readFileSync(path) });
  await click(page, "Replace it");
  assert.equal(await page.locator("#drawer-code").inputValue(), solution("drawer", 5));
});

test("the teacher runs a team's programs on robots that share a dongle, stops them in mid-mark, and stores them", async (t) => {
  const trace = join(newFolder(), "pen.csv");
  const robots = await morpion(t, `sim --pty --dongle --speed 2 --seed 1 --profile nominal --trace ${trace}`);
  const teacher = await withPorts(t, [robots.master.replace("ser:", "dongle:").replace(/#.*/, "")]);
  const page = await enterStudio(t, teacher);
  for (const robot of ["drawer", "master"]) {
    await page.locator(`[data-robot="${robot}"]`).click();
    await page.locator(`#${robot}-code`).fill(solution(robot, 6));
  }
  await untilSaved(page);
  const openTheTeam = async () => {
    await click(teacher, "Workshop");
    if (await teacher.locator("#class-closed").isVisible()) await clickAndAgree(teacher, "Open the workshop");
    await tile(teacher, "Foxes").click();
  };
  await openTheTeam();
  await look(teacher, "studio-teacher");
  await click(teacher, "Run on the real robots");
  await until(teacher, "#finding", "will be the master");
  const finger = setInterval(() => robots.say("press center 1.5"), 1500);
  await until(teacher, "#running").finally(() => clearInterval(finger));
  await until(teacher, "#team-programs", "The robots run the programs of Foxes");
  // The centre button may have been pressed once more since the program started, so press until a move is sent.
  while ((await teacher.locator(".infrared").count()) === 0) await sleep(1000, robots.say("press center"));
  await until(teacher, ".infrared", "The drawer hears 11");
  await sleep(6000);
  await click(teacher, "Stop");
  await until(teacher, "#start");
  await sleep(2000);

  await openTheTeam();
  await clickAndAgree(teacher, "Store in the robots");
  await until(teacher, "#flashing", "Both robots have stored");
  await robots.kill("SIGINT");
  const path = penPath(trace);
  const [x, y] = path.at(-1);
  assert.ok(path.length > 100 && Math.hypot(x + 30, y + 30) > 20, `the pen is at ${x}, ${y}`);
});
