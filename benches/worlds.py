"""Measures the simulator's speed in worlds. Given another Morpion binary, it also compares the two on whole matches.

python3 benches/worlds.py [OTHER_MORPION]
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from release import ROOT, build

WANDERER = """
call prox.comm.enable(1)
prox.comm.tx = 1
onevent prox
    motor.left.target = 300 - (prox.horizontal[2] + prox.horizontal[3] + prox.horizontal[4]) / 12
    motor.right.target = 300 - (prox.horizontal[0] + prox.horizontal[1]) / 12
"""
ROUNDS = 7


def seconds_for(*command: object) -> tuple[float, str]:
    began = time.perf_counter()
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    assert done.stdout, done.stderr
    return time.perf_counter() - began, done.stdout


def mark_a_class(morpion: str, folder: Path) -> None:
    follower = (ROOT / "examples/worlds/follow.aseba").read_text()
    (folder / "class").mkdir()
    for number in range(30):
        program = follower.replace("/ 4", f"/ {3 + number}").replace("280", str(250 + 5 * number))
        (folder / f"class/{number}.aseba").write_text(program)
    command = ["taskset", "-c", "0,1", morpion, "test", ROOT / "examples/worlds/track.toml", folder / "class"]
    runs = [seconds_for(*command, "--seeds", 20, "--for", 60, "--json") for _ in range(ROUNDS)]
    verdicts = [json.loads(line)["passed"] for line in runs[0][1].splitlines()]
    print(f"30 programs, 20 seeds, a minute each: {statistics.median(seconds for seconds, _ in runs):.2f} s")
    print(f"  {sum(verdicts)} of {len(verdicts)} runs pass")


def crowds(morpion: str, folder: Path) -> None:
    """Compares the simulation cost per robot with 5 robots and with 50.

    Both runs use a room of the same size, so the 50 robots also meet each other far more often.
    """
    (folder / "wander.aseba").write_text(WANDERER)
    costs: dict[int, list[float]] = {5: [], 50: []}
    for _ in range(ROUNDS):
        for count, found in costs.items():
            robots = "".join(
                f'[[robot]]\nat = [{number % 10 * 280 - 1260}, {number // 10 * 350 - 700}, {number * 77}]\nprogram = "wander.aseba"\n'
                for number in range(count)
            )
            (folder / "crowd.toml").write_text(f"[floor]\nsize_mm = [3000, 2000]\nfence = true\n{robots}")
            command = [morpion, "test", folder / "crowd.toml", "--for", 120, "--seeds", 200 // count, "--threads", 1]
            found.append(seconds_for(*command)[0] / (200 * 120))
    few, many = (statistics.median(found) for found in costs.values())
    print(
        f"A robot's second costs {few * 1e6:.0f} µs among 5, and {many * 1e6:.0f} µs among 50: {many / few:.2f} times"
    )


def whole_matches(morpion: str, other: str, folder: Path) -> None:
    def pace(binary: str) -> float:
        _, line = seconds_for("taskset", "-c", 0, binary, "--data-dir", folder, "trial", "--matches", 20, "--json")
        summary = json.loads(line)
        return float(summary["simulated_seconds"] / summary["seconds"])

    pairs = [(pace(morpion), pace(other)) for _ in range(ROUNDS)]
    ratio = statistics.median(ours / theirs for ours, theirs in pairs)
    print(
        f"Whole matches: {statistics.median(ours for ours, _ in pairs):.0f} times real time, {ratio:.2f} times the other"
    )


def main() -> None:
    morpion = build()
    with tempfile.TemporaryDirectory() as folder:
        mark_a_class(morpion, Path(folder))
        crowds(morpion, Path(folder))
        for other in sys.argv[1:]:
            whole_matches(morpion, other, Path(folder))


if __name__ == "__main__":
    main()
