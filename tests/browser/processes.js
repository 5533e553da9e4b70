// Real `morpion` processes, for one test.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BINARY = process.env.MORPION ?? join(ROOT, "target/debug/morpion");
export const read = (path) => readFileSync(join(ROOT, path), "utf8");
export const WORDS = Object.fromEntries(["en", "fr", "de"].map((tag) => [tag, JSON.parse(read(`src/web/page/words/${tag}.json`))]));

const FOLDERS = mkdtempSync(join(tmpdir(), "morpion-"));
after(() => rmSync(FOLDERS, { recursive: true }));

export const newFolder = () => mkdtempSync(join(FOLDERS, "data-"));

/** Returns its first line of JSON, and ways to write to its standard input, to kill it and to start it again. */
export async function morpion(test, command, { folder = newFolder(), launcher = [] } = {}) {
  const [program, ...words] = [...launcher, BINARY, "--json", "--data-dir", folder, ...command.split(" ")];
  const child = spawn(program, words, { stdio: ["pipe", "pipe", "ignore"] });
  const ended = once(child, "exit");
  const kill = async () => {
    child.kill("SIGKILL");
    await ended;
  };
  test.after(kill);
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), once(child, "close")]);
  assert.equal(typeof line, "string", `morpion ${command} has ended`);
  const first = JSON.parse(line);
  const restart = async () => {
    await kill();
    return morpion(test, command.replace("--web 0", `--web ${new URL(first.url).port}`), { folder, launcher });
  };
  return { ...first, folder, kill, restart, say: (words) => child.stdin.write(`${words}\n`) };
}

/** Simulated robots on TCP, which a host takes for real ones. */
export async function servedRobots(test, speed = 5) {
  const robots = await morpion(test, `sim --speed ${speed} --seed 1 --profile nominal --master-port 0 --drawer-port 0`);
  return { ...robots, targets: `--master ${robots.master} --drawer ${robots.drawer}` };
}
