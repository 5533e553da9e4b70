"""Prints the figures of docs/internals/ink.md, row by row, and redraws its pictures: ink.py [MATCHES]"""

import json
import subprocess
import sys
from typing import Any

from release import ROOT, build

# The drawer and its filter were tuned on lower seeds, so the benchmark starts here to measure on unseen ones.
FIRST_SEED = "100001"
ROWS = {
    "`typical`, light desk": "--pictures docs/pictures/grid",
    "`typical`, the blackest toner": "--profile benches/black-toner.toml",
    "`typical`, the palest toner": "--profile benches/pale-toner.toml",
    "`typical`, dark desk": "--desk dark",
    "`typical`, A2, dark desk": "--desk dark --page a2",
    "`typical`, two A4 pages, dark desk": "--desk dark --page a4-tiles",
    "`typical`, third game in a row": "--games 3",
    "`typical`, two people, so the drawer clears the board each time": "--people 2",
    "`typical`, flashed": "--standalone",
    "`typical`, flashed and not calibrated": "--standalone --uncalibrated",
    "`typical`, a star and an F as marks": "--cross-mark star --square-mark f --pictures docs/pictures/own-marks",
    "`typical`, on a dongle": "--dongle",
    "`typical`, in changing daylight": "--profile benches/changing-daylight.toml",
    "`typical`, put down up to 7.5 mm and 7.5° off": "--profile benches/careless-placing.toml",
    "`typical`, every `sd` doubled": "--profile benches/twice-the-noise.toml",
    "`worst`": "--profile worst",
    "`worst`, true scale, ink absorbs 30 %": "--profile benches/worst-on-a-good-sheet.toml",
    "The same, with `typical` sensors, pen and pivot": "--profile benches/worst-with-typical-sensors-and-pen.toml",
    "`typical`, dead reckoning": "--programs aseba/dead-reckoning --pictures docs/pictures/dead-reckoning",
}


def row(name: str, summary: dict[str, Any]) -> str:
    game = summary["games"][-1]
    stopped = ", ".join(f"{len(seeds)} `{cause}`" for cause, seeds in summary["stopped"].items()) or "0"
    stray = "{median:.1f} / {p95:.1f}".format(**game["stray_mm"]) if game["stray_mm"] else "–"
    pace = f"{summary['seconds_a_move']['median']:.1f}" if summary["seconds_a_move"] else "–"
    cells = [name, game["legible"], len(summary["illegible"]), stopped, stray, pace, int(summary["beyond_sheet_mm"])]
    return "| " + " | ".join(map(str, cells)) + " |"


def main() -> None:
    binary, matches = build(), sys.argv[1] if sys.argv[1:] else "1000"
    print("| Robots | Legible | Illegible, unnoticed | Stopped | Stray, mm | Seconds a move | Off the sheet, mm |")
    print("|---|--:|--:|---|--:|--:|--:|")
    for name, options in ROWS.items():
        command = [binary, "trial", "--json", "--force", "--seed", FIRST_SEED, "--matches", matches]
        command += options.split()
        summary = json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=False).stdout)
        print(row(name, summary), flush=True)
        if summary["wrong"]:
            print(f"{name}: {len(summary['wrong'])} wrong, as {next(iter(summary['wrong'].items()))}", file=sys.stderr)


if __name__ == "__main__":
    main()
