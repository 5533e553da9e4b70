"""Measures the workshop under the load of thirty teams, during a match. Needs Linux: python3 benches/workshop.py

Each team saves a changed program, waits for its grade, and saves again after a pause of up to two seconds. Five teams
submit an endless loop, five the negamax example, and the others all nine rule cards. Meanwhile each team plays practice
games on its own simulated robots.
The match uses robots that `morpion sim` serves over TCP, which the host treats as real ones. The host polls the master
every 100 ms, so any longer gap in the recorded traffic shows how much the load delayed the host.
"""

import asyncio
import itertools
import json
import random
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from host import Process, start
from release import ROOT, build
from websockets.asyncio.client import ClientConnection, connect

TEAMS, SECONDS, LONGEST_PAUSE = 30, 60, 2.0
CARDS = ["win", "block", "fork", "stop_fork", "centre", "opposite_corner", "corner", "side", "anywhere"]
CELLS = [11, 21, 31, 12, 22, 32, 13, 23, 33]
KINDS: dict[str, dict[str, Any]] = {
    "endless": {"uses_code": True, "code": "var i\nwhile cell == 0 do i++ end"},
    "search": {"uses_code": True, "code": (ROOT / "examples/players/negamax.aseba").read_text()},
    "cards": {"cards": CARDS},
}


class Team:
    def __init__(self, socket: ClientConnection, kind: str) -> None:
        self.socket = socket
        self.kind = kind
        self.edit = 0
        self.graded = asyncio.Event()
        self.delays: list[float] = []
        self.table: tuple[int, bool, bool] | None = None
        self.moves_on_paper = 0

    async def send(self, action: str, **fields: Any) -> None:
        await self.socket.send(json.dumps({"action": action, **fields}))

    async def keep_grading(self, dice: random.Random) -> None:
        for self.edit in itertools.count(1):
            await asyncio.sleep(dice.uniform(0, LONGEST_PAUSE))
            work = {**KINDS[self.kind], "mark": [[0, 0], [3, self.edit % 4]]}
            self.graded.clear()
            began = time.perf_counter()
            await self.send("save", work=work, edit=self.edit)
            await self.graded.wait()
            self.delays.append(time.perf_counter() - began)

    async def listen(self) -> None:
        async for text in self.socket:
            if str(text).startswith('{"type":"team"'):
                team = json.loads(text)["team"]
                if team["report"] and team["report"]["edit"] == self.edit:
                    self.graded.set()
                await self.play(team["practice"])

    async def play(self, practice: dict[str, Any] | None) -> None:
        table = practice and (len(practice["moves"]), practice["awaits_move"], practice["result"] is not None)
        if not practice or not table or table == self.table:
            return
        self.table = table
        if practice["result"]:
            await self.send("practice_begin", player_begins=False)
        elif practice["awaits_move"]:
            taken = [move["xy"] for move in practice["moves"]]
            self.moves_on_paper += 1
            await self.send("practice_play", xy=next(xy for xy in CELLS if xy not in taken))


async def open_the_workshop(host: Process) -> str:
    """Opens the workshop as the teacher, and returns the address of its WebSocket."""
    address = f"ws://127.0.0.1:{urlsplit(host.until('web')['url']).port}/workshop"
    threading.Thread(target=lambda: list(host.lines()), daemon=True).start()
    teacher = await connect(address)
    await teacher.send(json.dumps({"action": "open"}))
    while not json.loads(await teacher.recv()).get("is_open"):
        pass
    await teacher.close()
    return address


async def measure(host: Process) -> None:
    address = await open_the_workshop(host)
    kinds = ["endless"] * 5 + ["search"] * 5 + ["cards"] * (TEAMS - 10)
    teams = [Team(await connect(address), kind) for kind in kinds]
    tasks = []
    for number, team in enumerate(teams):
        await team.send("join", name=f"Team {number}")
        await team.send("save", work=KINDS[team.kind], edit=0)
        await team.send("practice_begin", player_begins=False)
        tasks += [asyncio.create_task(team.listen()), asyncio.create_task(team.keep_grading(random.Random(number)))]
    await asyncio.sleep(SECONDS)
    assert not any(task.done() for task in tasks), "a team was dropped"
    assert all(team.moves_on_paper > 2 for team in teams), "a team's robots stood still"
    for kind in ["", *KINDS]:
        delays = [1e3 * delay for team in teams if kind in team.kind for delay in team.delays]
        median, p95 = statistics.median(delays), statistics.quantiles(delays, n=20)[18]
        print(f"{kind or 'all':8} {len(delays):5} grades: median {median:.0f} ms, 95th percentile {p95:.0f} ms")
    print(f"Peak memory: {host.peak_megabytes():.0f} MB")


def longest_gap_between_reads(recording: Path) -> float:
    exchanges = [json.loads(line) for line in recording.read_text().splitlines()[1:-1]]
    times: list[int] = [each["nanoseconds"] for each in exchanges if each["links"][0]["sent"]]
    playing = [at for at in times if at > 3e9]
    return max(later - earlier for earlier, later in itertools.pairwise(playing)) / 1e6


def measure_beside_a_match(measure: Callable[[Process], Coroutine[None, None, None]]) -> None:
    binary = build()
    with tempfile.TemporaryDirectory() as folder:
        with start(f"{binary} --json sim --profile ideal --master-port 0 --drawer-port 0") as robots:
            targets = next(robots.lines())
            match = f"--master {targets['master']} --drawer {targets['drawer']} --cross negamax --square negamax --yes"
            with start(f"{binary} --json --data-dir {folder} play {match} --web 0 --record {folder}/wire") as process:
                asyncio.run(measure(process))
        print(f"The longest that the master went unread: {longest_gap_between_reads(Path(folder, 'wire')):.0f} ms")


if __name__ == "__main__":
    measure_beside_a_match(measure)
