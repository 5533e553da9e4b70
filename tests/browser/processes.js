// Helpers that start real `morpion` processes, each of which lasts for one test.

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
export const WORDS = Object.fromEntries(["en", "fr", "de"].map((tag) => [tag, JSON.parse(read(`languages/${tag}.json`).replaceAll('  "page.', '  "'))]));

const FOLDERS = mkdtempSync(join(tmpdir(), "morpion-"));
after(() => rmSync(FOLDERS, { recursive: true }));

/** Reads a CSV file that --trace has written, and returns the pen's [x, y] from each row. */
export const penPath = (trace) => readFileSync(trace, "utf8").trim().split("\n").map((row) => row.split(",").slice(1, 3).map(Number));
export const newFolder = () => mkdtempSync(join(FOLDERS, "data-"));

/**
 * Starts `morpion` with this command. Returns the fields of its first line of JSON, its data `folder`, and the
 * functions `say` (which writes a line to its standard input), `kill` and `restart`.
 */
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

/**
 * Starts a classroom with these flags of `play`, and returns an object with its `url`. With SITE it serves the static
 * site, with the flags in the query string. Otherwise it starts a host.
 */
export async function classroom(test, flags, options) {
  if (!SITE) return morpion(test, `play --web 0 ${flags}`.trim(), options);
  const site = await serveSite(SITE);
  test.after(site.stop);
  const settings = flags.split("--").filter(Boolean).map((flag) => flag.trim().replace(" ", "="));
  return { url: `${site.url}?${settings.join("&")}` };
}

/**
 * Starts simulated robots on TCP ports, which a host treats as real ones. They have the `ideal` profile, since a noisy
 * robot may stop the match by chance.
 */
export async function servedRobots(test, speed = 5) {
  const robots = await morpion(test, `sim --speed ${speed} --seed 1 --profile ideal --master-port 0 --drawer-port 0`);
  return { ...robots, targets: `--master ${robots.master} --drawer ${robots.drawer}` };
}
