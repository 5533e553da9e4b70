// Serves the static site from a plain file server, under a sub-path.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

/**
 * Serves `folder` over HTTP. Returns its `url`, a `stop` function, and `requests`, which lists each path that was
 * answered with status 200.
 */
export async function serveSite(folder) {
  const root = mkdtempSync(join(tmpdir(), "morpion-site-"));
  mkdirSync(join(root, "school"));
  symlinkSync(resolve(folder), join(root, "school/class 7b"));
  const server = spawn("python3", ["-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory", root, "0"]);
  const ended = once(server, "exit");
  const requests = [];
  createInterface(server.stderr).on("line", (line) => requests.push(...(line.match(/(?<="GET \/school\/class%207b\/)\S*(?= .*" 200)/) ?? [])));
  const [line] = await once(createInterface(server.stdout), "line");
  const stop = async () => {
    server.kill();
    await ended;
    rmSync(root, { recursive: true, force: true });
  };
  return { url: `http://127.0.0.1:${line.match(/port (\d+)/)[1]}/school/class%207b/`, requests, stop };
}
