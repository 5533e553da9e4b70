// Browser tests of loading and saving matches and calibrations as files that the native program can also use.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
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
  const file = (path) => ({ name: basename(path), mimeType: "text/plain", buffer: readFileSync(join(ROOT, path)) });
  const photo = { name: "photo.jsonl", mimeType: "text/plain", buffer: Buffer.alloc(5 << 20) };
  await load(page, photo, ...["README.md", "tests/data/calibration-1.toml", "tests/data/journal-1.jsonl"].map(file));
  await until(page, "#past-list .entry");
  const results = await page.locator("#file-results li").allTextContents();
  const expected = [/✕ photo.jsonl.*larger than 4 MiB/, /✕ .*README.md is neither a match nor a calibration/, /✓ .*calibration is stored/, /✓ .*match is in the list/];
  expected.forEach((words, number) => assert.match(results[number], words));
  await look(page, "files");
  await click(page, "Carry on");
  await play(page, 33);
  assert.deepEqual([await marks(page), await score(page)], [3, ["1", "0", "0"]]);

  await click(page, "Past matches");
  const folder = newFolder();
  const native = (words) => execFileSync(BINARY, ["--json", "--data-dir", folder, ...words.split(" ")], { encoding: "utf8", stdio: "pipe" });
  await page.locator("#past-list .open").click();
  const match = await saved(page, () => click(page, "Save this match"));
  assert.equal(match.suggestedFilename(), "morpion-match-sim-1.jsonl");
  assert.match(native(`replay ${await match.path()}`), /"event":"move".*"xy":33/);
  await click(page, "All past matches");
  const calibration = await saved(page, () => page.locator("#past-calibrations button").click());
  await calibration.saveAs(join(folder, "simulated/calibrations", calibration.suggestedFilename()));
  const name = calibration.suggestedFilename().match(/^drawer-(.*)\.toml$/)[1];
  assert.match(native(`play --sim --seed 3 --speed max --moves 22 --calibration ${name}`), /"event":"drawn"/);
});
