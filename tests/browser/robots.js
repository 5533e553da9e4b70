// Helpers that present simulated robots to the page as real ones on USB, through either the host's serial ports or Web
// Serial.

import { spawn } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { CHROMIUM, click, launch, open, until } from "./classroom.js";
import { ROOT, SITE, classroom, morpion, newFolder, servedRobots } from "./processes.js";

const AS_USB = join(ROOT, "tests/interop/as_usb.py");

/**
 * Creates a fake USB cable: a pseudo-terminal that is connected to the robot at `target`. Its `path` stays the same
 * when it is unplugged with `pull` and plugged in again with `plug`.
 */
export async function cable(test, target) {
  const path = join(newFolder(), "port");
  let socat;
  const plug = async () => {
    socat = spawn("socat", [`pty,link=${path},raw,echo=0`, `${target},nodelay`], { stdio: "ignore" });
    while (!existsSync(path)) await sleep(10);
  };
  const pull = () => socat.kill();
  test.after(pull);
  await plug();
  return { path, plug, pull };
}

/**
 * Writes a script that launches Chromium, and returns its path. That Chromium sees `ports` as Thymios on USB, and has a
 * managed policy that lets the site at `url` open them.
 */
export function chromiumWithPorts(url, ports) {
  const script = join(newFolder(), "chromium");
  writeFileSync(script, `#!/bin/sh\nexec '${AS_USB}' --allow ${new URL(url).origin} ${ports.join(" ")} -- ${CHROMIUM} "$@"\n`, { mode: 0o755 });
  return script;
}

/** Opens the page at its first screen, on a computer where `ports` appear as Thymios on USB. */
export async function withPorts(test, ports, flags = "--square human") {
  const host = await classroom(test, flags, { launcher: [AS_USB, ...ports, "--"] });
  if (!SITE) return Object.assign(await open(test, host.url), { host });
  const browser = await launch({ executablePath: chromiumWithPorts(host.url, ports) });
  const page = await open(test, host.url, {}, browser);
  return Object.assign(page, { host });
}

export const portsOf = (robots) => [robots.drawer, robots.master].map((target) => target.replace("ser:", ""));

export async function onUsb(test, speed, flags) {
  const robots = await morpion(test, `sim --pty --speed ${speed} --seed 1 --profile ideal`);
  return { robots, page: await withPorts(test, portsOf(robots), flags) };
}

export async function pressTheMaster(page, robots) {
  await until(page, "#finding", "will be the master");
  const finger = setInterval(() => robots.say("press center 1.5"), 1000);
  await until(page, "#start").finally(() => clearInterval(finger));
}

/** Clicks through the setup of real robots, from the first screen to the step that asks to put the pen in. */
export async function findRobots(page, robots) {
  await page.getByText("Set up real robots").click();
  await click(page, "The sheet is ready");
  await pressTheMaster(page, robots);
}

/**
 * Begins a game between two people, on simulated robots that the page treats as real. Returns the robots and the page.
 */
export async function realMatch(test) {
  let robots, page;
  if (SITE) {
    ({ robots, page } = await onUsb(test, 5));
    await findRobots(page, robots);
    await click(page, "Play");
  } else {
    robots = await servedRobots(test);
    page = await open(test, (await classroom(test, robots.targets)).url);
    await page.locator("#begin").click();
  }
  return { robots, page };
}

/** Goes from the setup step that asks to put the pen in to the calibration step. Only flashing needs a calibration. */
export async function openCalibration(page) {
  await page.getByText("Play without a computer").click();
  await click(page, "Calibrate the drawer first");
}
