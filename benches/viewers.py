"""Times how soon each move reaches 300 viewers, ten of them stalled. Needs Linux: python3 benches/viewers.py

The latency is measured from when the host prints the `move` event to when a viewer reads a state with that move.
Every viewer also asks for the moving robots and the ink, as the page does.
"""

import asyncio
import json
import socket
import statistics
import tempfile
import threading
import time
from urllib.parse import urlsplit

from host import Process, start
from release import build
from websockets.asyncio.client import ClientConnection, connect

VIEWERS, STALLED, SECONDS = 300, 10, 180
Moments = dict[tuple[int, int], float]


def note_moves(host: Process, made: Moments) -> None:
    game = 0
    for line in host.lines():
        game = line.get("game", game)
        if line["event"] == "move":
            made[game, line["xy"]] = time.perf_counter()


async def join(port: int | None, is_stalled: bool) -> ClientConnection:
    link = socket.socket()
    if is_stalled:
        link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    link.connect(("127.0.0.1", port))
    viewer = await connect(f"ws://127.0.0.1:{port}/ws?scene=1", sock=link, ping_interval=None)
    if is_stalled:
        viewer.transport.pause_reading()
    return viewer


async def watch(viewer: ClientConnection, seen: Moments) -> None:
    async for text in viewer:
        now = time.perf_counter()
        if str(text).startswith('{"type":"state"') and (match := json.loads(text)["match"]):
            for move in match["moves"]:
                seen.setdefault((match["game"], move["xy"]), now)


async def measure(host: Process) -> None:
    port = urlsplit(host.until("web")["url"]).port
    made: Moments = {}
    threading.Thread(target=note_moves, args=(host, made), daemon=True).start()
    viewers = [await join(port, number < STALLED) for number in range(VIEWERS)]
    seen: list[Moments] = [{} for _ in viewers[STALLED:]]
    tasks = [asyncio.create_task(watch(*pair)) for pair in zip(viewers[STALLED:], seen, strict=True)]
    began, memory = time.perf_counter(), []
    for _ in range(3):
        await asyncio.sleep(SECONDS / 3)
        memory.append(f"{host.peak_megabytes():.1f}")
    moves = {move: at for move, at in made.copy().items() if began < at < time.perf_counter() - 1}
    assert not any(task.done() for task in tasks), "a viewer that reads was dropped"
    delays = [1e3 * (each[move] - at) for each in seen for move, at in moves.items()]
    median, p99 = statistics.median(delays), statistics.quantiles(delays, n=100)[98]
    print(
        f"{len(moves)} moves to {len(seen)} viewers: {median:.0f} ms in the median, {p99:.0f} ms at the 99th percentile"
    )
    print(f"Peak memory after each minute: {', '.join(memory)} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        match = "play --sim --speed 5 --seed 1 --cross negamax --square negamax --web 0"
        with start(f"{build()} --json --data-dir {folder} {match}") as process:
            asyncio.run(measure(process))
