// Real `morpion` processes, for one test.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { serveSite } from "./site-server.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BINARY = process.env.MORPION ?? join(ROOT, "target/debug/morpion");
/** With SITE=FOLDER the tests run against the static site there, in place of the host. */
export const SITE = process.env.SITE;
export const HOST_ONLY = { skip: Boolean(SITE) && "it needs the command line or a second device" };
export const siteTest = (name, body) => test(name, { skip: !SITE && "it needs SITE" }, body);
export const read = (path) => readFileSync(join(ROOT, path), "utf8");
export const WORDS = Object.fromEntries(["en", "fr", "de"].map((tag) => [tag, JSON.parse(read(`languages/${tag}.json`))]));

const FOLDERS = mkdtempSync(join(tmpdir(), "morpion-"));
after(() => rmSync(FOLDERS, { recursive: true }));

/** The x and y of each row of a file that --trace has written. */
export const penPath = (trace) => readFileSync(trace, "utf8").trim().split("\n").map((row) => row.split(",").slice(1, 3).map(Number));
export const newFolder = () => mkdtempSync(join(FOLDERS, "data-"));

/** Returns its first line of JSON, and ways to write to its standard input, to kill it and to start it again. */
export async function morpion(test, command, { folder = newFolder(), launcher = [] } = {}) {
  const [program, ...words] = [...launcher, BINARY, "--json", "--data-dir", folder, ...command.split(" ")];
  const child = spawn(program, words, { stdio: ["pipe", "pipe", "ignore"] });
  const ended = once(child, "exit");
  const kill = async (signal = "SIGKILL") => {
    child.kill(signal);
    await ended;
  };
  test.after(() => kill());
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), once(child, "close")]);
  assert.equal(typeof line, "string", `morpion ${command} has ended`);
  const first = JSON.parse(line);
  const restart = async () => {
    await kill();
    return morpion(test, command.replace("--web 0", `--web ${new URL(first.url).port}`), { folder, launcher });
  };
  return { ...first, folder, kill, restart, say: (words) => child.stdin.write(`${words}\n`) };
}

/** A classroom with these flags of `play`: a host, or the site with them in its address. */
export async function classroom(test, flags, options) {
  if (!SITE) return morpion(test, `play --web 0 ${flags}`.trim(), options);
  const site = await serveSite(SITE);
  test.after(site.stop);
  const settings = flags.split("--").filter(Boolean).map((flag) => flag.trim().replace(" ", "="));
  return { url: `${site.url}?${settings.join("&")}` };
}

/** Simulated robots on TCP, which a host takes for real ones. They are ideal, since a noisy one may stop by chance. */
export async function servedRobots(test, speed = 5) {
  const robots = await morpion(test, `sim --speed ${speed} --seed 1 --profile ideal --master-port 0 --drawer-port 0`);
  return { ...robots, targets: `--master ${robots.master} --drawer ${robots.drawer}` };
}
