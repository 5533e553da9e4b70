"""Measures the robot studio under the load of fifteen teams, during a match. Needs Linux: python3 benches/studio.py

Each team runs the worked solutions on its own table at the highest speed, and presses the master's centre button now and
then. Meanwhile it checks a random one of the twelve steps, and checks again after a pause of up to ten seconds. Two
teams' programs are endless loops. The match beside them is the one of `workshop.py`.
"""

import asyncio
import json
import random
import statistics
import time
from typing import Any

from host import Process
from release import ROOT
from websockets.asyncio.client import ClientConnection, connect
from workshop import measure_beside_a_match, open_the_workshop

TEAMS, LOOPING_TEAMS, SECONDS, LONGEST_PAUSE = 15, 2, 60, 10.0
DRAWER_STEPS = ["drive", "turn", "figures", "go_to_cell", "nine_marks", "stop_on_line"]
MASTER_STEPS = ["choice", "column_and_row", "taken_cell", "send_and_wait", "win_and_draw", "light_and_sound"]
SOLUTIONS = {robot: (ROOT / f"aseba/lesson/{robot}-6.aseba").read_text() for robot in ["master", "drawer"]}
LOOPS = dict.fromkeys(SOLUTIONS, "var i\nwhile i == i do i++ end")


class Team:
    def __init__(self, socket: ClientConnection, programs: dict[str, str]) -> None:
        self.socket = socket
        self.programs = programs
        self.reports: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self.delays: list[float] = []
        self.scenes = 0

    async def send(self, action: str, **fields: Any) -> None:
        await self.socket.send(json.dumps({"action": action, **fields}))

    async def keep_checking(self, dice: random.Random) -> None:
        while True:
            await self.send("studio", do="press", robot="master", button="center", milliseconds=100)
            await asyncio.sleep(dice.uniform(0, LONGEST_PAUSE))
            began = time.perf_counter()
            await self.send("studio", do="check", step=dice.choice(DRAWER_STEPS + MASTER_STEPS))
            report = await self.reports.get()
            self.delays.append(time.perf_counter() - began)
            assert (report["failure"] is None) == (self.programs is SOLUTIONS), report["step"]

    async def listen(self) -> None:
        async for text in self.socket:
            if str(text).startswith('{"type":"studio_check"'):
                self.reports.put_nowait(json.loads(text))
            self.scenes += str(text).startswith('{"type":"studio_scene"')


async def measure(host: Process) -> None:
    address = await open_the_workshop(host)
    teams = [Team(await connect(address), LOOPS if number < LOOPING_TEAMS else SOLUTIONS) for number in range(TEAMS)]
    tasks = []
    for number, team in enumerate(teams):
        await team.send("join", name=f"Team {number}")
        await team.send("save", work=team.programs, edit=1)
        await team.send("studio", do="run", speed=8)
        tasks += [asyncio.create_task(team.listen()), asyncio.create_task(team.keep_checking(random.Random(number)))]
    await asyncio.sleep(SECONDS)
    assert not any(task.done() for task in tasks), [task.exception() for task in tasks if task.done()]
    assert all(team.scenes > SECONDS for team in teams[LOOPING_TEAMS:]), "a team's table stood still"
    for name, some in [("all", teams), ("looping", teams[:LOOPING_TEAMS])]:
        delays = [1e3 * delay for team in some for delay in team.delays]
        median, p95 = statistics.median(delays), statistics.quantiles(delays, n=20)[18]
        print(f"{name:8} {len(delays):5} checks: median {median:.0f} ms, 95th percentile {p95:.0f} ms")
    print(f"Peak memory: {host.peak_megabytes():.0f} MB")


if __name__ == "__main__":
    measure_beside_a_match(measure)
