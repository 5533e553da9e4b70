// Browser tests of loading and saving matches and calibrations as files that the native program can also use.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";

import { click, look, marks, open, play, saved, score, until } from "./classroom.js";
import { BINARY, ROOT, classroom, newFolder } from "./processes.js";

async function load(page, ...files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), click(page, "Load a match or a calibration")]);
  await chooser.setFiles(files);
}

test("files of the first release are loaded, carried on, saved, and used by the command line", async (t) => {
  const page = await open(t, (await classroom(t, "--speed 15")).url);
  await click(page, "Past matches");
  await load(page, { name: "photo.jsonl", mimeType: "text/plain", buffer: Buffer.alloc(5 << 20) });
  await until(page, "#refusal", /photo.jsonl.*larger than 4 MiB/);
  await load(page, join(ROOT, "README.md"));
  await until(page, "#refusal", "README.md is neither a match nor a calibration");
  await load(page, join(ROOT, "tests/data/calibration-1.toml"), join(ROOT, "tests/data/journal-1.jsonl"));
  await until(page, "#past-step", "Game 1, move 0.");
  await look(page, "files");
  await click(page, "Carry on");
  await play(page, 33);
  assert.deepEqual([await marks(page), await score(page)], [3, ["1", "0", "0"]]);

  await click(page, "Past matches");
  const folder = newFolder();
  const native = (words) => execFileSync(BINARY, ["--json", "--data-dir", folder, ...words.split(" ")], { encoding: "utf8", stdio: "pipe" });
  const match = await saved(page, () => click(page, "Save this match"));
  assert.equal(match.suggestedFilename(), "morpion-match-sim-1.jsonl");
  assert.match(native(`replay ${await match.path()}`), /"event":"move".*"xy":33/);
  const calibration = await saved(page, () => page.locator("#past-calibrations button").click());
  await calibration.saveAs(join(folder, "simulated/calibrations", calibration.suggestedFilename()));
  const name = calibration.suggestedFilename().match(/^drawer-(.*)\.toml$/)[1];
  assert.match(native(`play --sim --seed 3 --speed max --moves 22 --calibration ${name}`), /"event":"drawn"/);
});
