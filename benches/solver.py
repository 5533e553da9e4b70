"""Checks the solver on the public test sets, and times it beside BitBully: python3 benches/solver.py FOLDER

FOLDER holds Test_L2_R2 and Test_L1_R2, by Pascal Pons, and Edax's fforum-1-19.obf, fforum-20-39.obf and fforum-40-59.obf.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bitbully import bitbully_core  # type: ignore[import-untyped]
from release import build

# Morpion and BitBully alternate in batches of this many positions, so that a spike in machine load slows both.
BATCH = 20
DRIVERS: dict[str, Callable[[Any, Any], int]] = {
    "mtdf": lambda solver, board: solver.mtdf(board, 0),
    "nullWindow": lambda solver, board: solver.nullWindow(board),
}


def ours(morpion: str, game: str, lines: list[str], scores: list[int]) -> list[Any]:
    with tempfile.NamedTemporaryFile("w") as file:
        print(*lines, sep="\n", file=file, flush=True)
        command = [morpion, "solve", "--json", "--game", game, "--table", "64", "--positions", file.name]
        solved = [json.loads(line) for line in subprocess.check_output(command, text=True).splitlines()]
    if [each["score"] for each in solved] != scores:
        sys.exit(f"a wrong score among {lines}")
    return solved


def bitbully_seconds(driver: str, lines: list[str]) -> float:
    """The seconds that BitBully takes to solve `lines`, with no opening book and a 64 MiB transposition table."""
    solver, seconds = bitbully_core.BitBullyCore(), 0.0
    for moves, score in map(str.split, lines):
        board = bitbully_core.BoardCore()
        for column in moves:
            board.play(int(column) - 1)
        solver.resetTranspositionTable()
        began = time.perf_counter()
        found = DRIVERS[driver](solver, board)
        seconds += time.perf_counter() - began
        if found != int(score):
            sys.exit(f"BitBully gives {found} for {moves}")
    return seconds


def connect_four(morpion: str, path: Path) -> None:
    lines = path.read_text().splitlines()
    seconds = dict.fromkeys(["ours", *DRIVERS], 0.0)
    for first in range(0, len(lines), BATCH):
        batch = lines[first : first + BATCH]
        solved = ours(morpion, "connect-four", batch, [int(line.split()[1]) for line in batch])
        seconds["ours"] += sum(each["seconds"] for each in solved)
        for driver in DRIVERS:
            seconds[driver] += bitbully_seconds(driver, batch)
    own, theirs = len(lines) / seconds["ours"], len(lines) / min(seconds[driver] for driver in DRIVERS)
    print(
        f"| Connect Four positions of `{path.name}` solved | {own:.1f} | BitBully: {theirs:.1f} | {own / theirs:.2f} |"
    )


def othello(morpion: str, folder: Path) -> None:
    files = ["fforum-1-19.obf", "fforum-20-39.obf", "fforum-40-59.obf"]
    lines = [line for name in files for line in (folder / name).read_text().splitlines() if line.strip()][:40]
    solved = ours(morpion, "othello", lines, [int(re.findall(r":([-+]?\d+)", line)[0]) for line in lines])
    total, slowest = sum(each["seconds"] for each in solved), max(each["seconds"] for each in solved)
    print(f"FFO 1 to 40: {total:.0f} s in all, and {slowest:.0f} s for the slowest.")
    print(f"FFO 40: {solved[-1]['nodes']:,} positions in {solved[-1]['seconds']:.1f} s.")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    morpion, folder = build(), Path(sys.argv[1])
    othello(morpion, folder)
    for name in ["Test_L2_R2", "Test_L1_R2"]:
        connect_four(morpion, folder / name)


if __name__ == "__main__":
    main()
