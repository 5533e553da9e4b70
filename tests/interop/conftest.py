"""Fixtures for the interoperability tests, which run Morpion's binary and Aseba Playground."""

import json
import os
import signal
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BINARY = os.environ.get("MORPION", ROOT / "target/debug/morpion")
# The blank margin around the sheet. It keeps the robots away from the walls at the edge of Playground's ground.
MARGIN_MM = 150


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def running(*command, **options):
    """Runs a child process during a `with` block, and then terminates it with everything that it has started."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    child = subprocess.Popen([str(word) for word in command], start_new_session=True, **pipes, **options)
    try:
        yield child
    finally:
        if child.poll() is None:
            os.killpg(child.pid, signal.SIGTERM)
        child.wait()


class Morpion:
    def __init__(self, folder, launcher=(BINARY,)):
        self.folder, self.launcher = folder, launcher

    def command(self, *arguments):
        return [str(word) for word in (*self.launcher, "--data-dir", self.folder / "data", "--json", *arguments)]

    def __call__(self, *arguments):
        """Runs a command that must succeed, and returns its lines of JSON."""
        done = subprocess.run(
            self.command(*arguments), stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def start(self, *arguments):
        return running(*self.command(*arguments))


class Playground:
    def __init__(self, process, trace):
        self.process, self.trace = process, trace
        _, self.master_port, self.drawer_port = process.stdout.readline().split()
        self.master, self.drawer = f"tcp:127.0.0.1:{self.master_port}", f"tcp:127.0.0.1:{self.drawer_port}"

    def press(self, *buttons, seconds=0.3):
        for button in buttons:
            print("press", button, seconds, file=self.process.stdin)
            assert self.process.stdout.readline() == "ok\n"

    def enter(self, xy):
        for value in divmod(xy, 10):
            self.press(*{1: ["left"], 2: [], 3: ["right"]}[value], "center")

    def close(self):
        self.process.stdin.close()
        self.process.wait()


@pytest.fixture
def morpion(tmp_path):
    return Morpion(tmp_path)


@pytest.fixture
def playground(tmp_path, morpion):
    """Starts Aseba Playground with two Thymios on their start marks, on a rendering of the sheet's PDF."""
    [sheet] = morpion("sheet", "-o", tmp_path / "sheet.pdf")
    size = [side + 2 * MARGIN_MM for side in sheet["page_mm"]]
    render = "pdftoppm -png -singlefile -r 50.8 sheet.pdf sheet"
    pad = f"convert sheet.png -background white -gravity center -extent {2 * size[0]:.0f}x{2 * size[1]:.0f} ground.png"
    for command in (render, pad):
        subprocess.run(command.split(), cwd=tmp_path, check=True)
    options = ["--ground", tmp_path / "ground.png", "--size", *size, "--trace", tmp_path / "pen.csv"]
    options += ["--master", *sheet["master"], "--drawer", *sheet["drawer"], "--ports", free_port(), free_port()]
    with running(HERE / "playground.py", *options) as process:
        yield Playground(process, tmp_path / "pen.csv")
