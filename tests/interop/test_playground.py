"""Tests that play whole games on robots simulated by Aseba Playground, in real time."""

import json
import os
import socket
import struct
import time
from contextlib import ExitStack

import pytest
from conftest import ROOT, running

NINE_MARKS = "22,11,21,23,12,32,31,13,33"
GET_VARIABLES, SET_VARIABLES, VARIABLES = 0xA00B, 0xA00C, 0x9005
DONE = 50


@pytest.mark.parametrize("link", ["tcp", "pty"])
def test_a_person_plays_negamax_on_the_buttons(morpion, playground, tmp_path, link):
    with ExitStack() as stack:
        master = playground.master
        if link == "pty":
            master = tmp_path / "ttyACM0"
            stack.enter_context(running("socat", f"pty,link={master},raw,echo=0", playground.master))
            while not master.exists():
                time.sleep(0.05)
        targets = ["--master", master, "--drawer", playground.drawer]
        host = stack.enter_context(morpion.start("play", *targets, "--square", "negamax", "--games", 1, "--seed", 1))
        free, moves, drawn, winner = [11, 21, 31, 12, 22, 32, 13, 23, 33], [], [], None
        for event in map(json.loads, host.stdout):
            match event:
                case {"event": "ready"}:
                    playground.press("center")
                case {"event": "turn", "mark": "cross"}:
                    playground.enter(free[0])
                case {"event": "move", "xy": xy}:
                    free.remove(xy)
                    moves.append(xy)
                case {"event": "drawn", "xy": xy, "via": "host"}:
                    drawn.append(xy)
                case {"event": "game_over"}:
                    winner = event["winner"]
                case {"event": "stopped" | "refused"}:
                    pytest.fail(str(event))
        assert host.wait() == 0
    # Taking the first free cell each time loses to perfect play.
    assert (moves[:2], winner, drawn) == ([11, 22], "square", moves)
    playground.close()
    [verdict] = morpion("judge", playground.trace, "--moves", ",".join(map(str, moves)))
    print(verdict)
    assert verdict["stray_mm"] <= 9


@pytest.mark.parametrize("match", range(int(os.environ.get("PLAYGROUND_MATCHES", "1"))))
def test_the_guided_drawer_inks_nine_legible_marks(morpion, playground, tmp_path, match):
    morpion("play", "--master", playground.master, "--drawer", playground.drawer, "--moves", NINE_MARKS)
    playground.close()
    [verdict] = morpion("judge", playground.trace, "--moves", NINE_MARKS, "--paper", tmp_path / "paper.svg")
    print(f"guided, match {match + 1}:", verdict)
    assert verdict["legible"]


def test_a_calibrated_drawer_that_finds_its_own_way_inks_nine_legible_marks(morpion, playground, tmp_path):
    morpion("calibrate", "--drawer", playground.drawer, "--yes", "--calibration", "Blue")
    rows_with_pen_out = len(playground.trace.read_text().splitlines())
    own_way = ["--programs", ROOT / "aseba/standalone", "--calibration", "Blue"]
    morpion("play", "--master", playground.master, "--drawer", playground.drawer, *own_way, "--moves", NINE_MARKS)
    playground.close()
    inked = tmp_path / "inked.csv"
    inked.write_text("\n".join(playground.trace.read_text().splitlines()[rows_with_pen_out:]))
    [verdict] = morpion("judge", inked, "--moves", NINE_MARKS)
    print("finding its own way:", verdict)
    assert verdict["legible"]


class StandIn:
    """A stub for the drawer. It polls the master for orders, and reports each as done without drawing anything."""

    def __init__(self, port, variables):
        self.link = socket.create_connection(("127.0.0.1", port), timeout=10).makefile("rwb")
        self.variables = variables

    def send(self, kind, *words):
        self.link.write(struct.pack(f"<HHH{1 + len(words)}h", 2 + 2 * len(words), 0, kind, 1, *words))
        self.link.flush()

    def read(self, name):
        self.send(GET_VARIABLES, *self.variables[name])
        while True:
            length, _, kind = struct.unpack("<HHH", self.link.read(6))
            payload = self.link.read(length)
            if kind == VARIABLES:
                return list(struct.unpack(f"<{length // 2}h", payload))[1:]

    def finish_next_order(self):
        for awaited in (1, 0):
            deadline = time.monotonic() + 60
            while self.read("waiting") != [awaited]:
                assert time.monotonic() < deadline
                time.sleep(0.1)
            if awaited:
                self.send(SET_VARIABLES, self.variables["relayed"][0], self.read("order")[0] + DONE)


def test_the_master_loaded_by_asebamassloader_answers_a_corner_with_the_centre(morpion, playground):
    program = ROOT / "aseba/master.aesl"
    [compiled] = morpion("compile", program, "--target", playground.master)
    with running("asebamassloader", program, f"tcp:127.0.0.1;{playground.master_port}"):
        time.sleep(4)
    # Playground crashes if a client connects before it has noticed that the previous one has disconnected.
    time.sleep(2)
    drawer = StandIn(playground.master_port, compiled["variables"])
    playground.press("center")
    drawer.finish_next_order()
    playground.enter(11)
    drawer.finish_next_order()
    playground.press("forward", seconds=1.5)
    drawer.finish_next_order()
    assert drawer.read("history")[:2] == [11, 22]
