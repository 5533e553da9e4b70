"""Measures the host's peak memory while one team holds 190 connections that never read, and saves 64 KiB repeatedly.

Run it with: python3 benches/stalled_team.py
"""

import json
import tempfile
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

from host import Process, start
from release import build
from websockets.sync.client import ClientConnection, connect

CONNECTIONS, SECONDS, SAVES_A_SECOND = 190, 15, 18
CODE_BYTES = 64 * 1024


def ask(socket: ClientConnection, field: str, **action: object) -> object:
    """Sends an action, and returns `field` from the first message in which it is set."""
    socket.send(json.dumps(action))
    return next(found for text in socket if (found := json.loads(text).get(field)))


def measure(host: Process, sockets: ExitStack) -> None:
    address = f"ws://127.0.0.1:{urlsplit(host.until('web')['url']).port}/workshop"
    ask(sockets.enter_context(connect(address, max_queue=None)), "is_open", action="open")
    author = sockets.enter_context(connect(f"{address}?team=1", max_queue=None))
    token = ask(author, "token", action="join", name="Owls")
    for _ in range(CONNECTIONS):
        # Once its one-message queue is full, this client stops reading from the socket.
        stalled = connect(f"{address}?team=1", max_queue=1, ping_interval=None, close_timeout=0)
        sockets.enter_context(stalled).send(json.dumps({"action": "enter", "token": token}))
    for edit in range(1, SECONDS * SAVES_A_SECOND):
        code = f"# {edit}".ljust(CODE_BYTES, "x")
        author.send(json.dumps({"action": "save", "work": {"uses_code": True, "code": code}, "edit": edit}))
        time.sleep(1 / SAVES_A_SECOND)
    print(f"Peak memory: {host.peak_megabytes():.0f} MB")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        ExitStack() as stack,
        start(f"{build()} --json --data-dir {folder} play --web 0") as process,
    ):
        measure(process, stack)
