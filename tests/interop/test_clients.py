"""Tests third-party Aseba clients against our simulator, and our host against Aseba's own dummy node."""

import json
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from conftest import ROOT, free_port, running

# A script that uses thymiodirect. It runs in its own process, because that library leaves threads running.
THYMIODIRECT = """
import json, os, sys, time
from thymiodirect import Thymio
thymio = Thymio(use_tcp=True, host="127.0.0.1", tcp_port=int(sys.argv[1]))
thymio.connect()
robot = thymio[thymio.first_node()]
for name, value in json.loads(sys.argv[2]).items():
    robot[name] = value
time.sleep(2)
print(json.dumps([robot["motor.left.speed"], robot["prox.ground.reflected"]]), flush=True)
os._exit(0)
"""


@contextmanager
def simulated_drawer(morpion, firmware):
    ports = ["--master-port", 0, "--drawer-port", 0]
    with morpion.start("sim", "--profile", "ideal", "--firmware", firmware, *ports) as sim:
        yield int(json.loads(sim.stdout.readline())["drawer"].split(":")[-1])


def through_thymiodirect(port, changes):
    command = [sys.executable, "-c", THYMIODIRECT, str(port), json.dumps(changes)]
    return json.loads(subprocess.run(command, capture_output=True, check=True, timeout=60).stdout)


def wait_for(port):
    while True:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)


@pytest.mark.parametrize("firmware", [12, 14])
def test_thymiodirect_reads_and_sets_variables(morpion, firmware):
    with simulated_drawer(morpion, firmware) as port:
        speed, ground = through_thymiodirect(port, {"motor.left.target": 40})
    assert speed == 40
    assert all(70 <= level <= 870 for level in ground)


def test_asebamassloader_programs_the_simulator(morpion, tmp_path):
    program = tmp_path / "turn.aesl"
    program.write_text('<network><node name="thymio-II" nodeId="1">motor.left.target = 6 * 7</node></network>')
    with simulated_drawer(morpion, 12) as port:
        with running("asebamassloader", program, f"tcp:127.0.0.1;{port}"):
            time.sleep(4)
        assert through_thymiodirect(port, {})[0] == 42


def test_our_host_runs_a_program_on_asebadummynode_through_asebaswitch(morpion, tmp_path):
    program, node, switch = tmp_path / "sort.aesl", free_port(), free_port()
    source = "var a[] = [3, 1, 2]\ncall math.sort(a)\nemit sorted a"
    program.write_text(f'<network><event name="sorted" size="3"/><node>{source}</node></network>')
    with running(ROOT / "target/dummynode/asebadummynode", "--port", node, 0):
        wait_for(node)
        with running("asebaswitch", "-p", switch, f"tcp:127.0.0.1;{node}"):
            wait_for(switch)
            event, end = morpion("run", program, "--target", f"tcp:127.0.0.1;{switch}", "--for", 1)
    assert (event["event"], event["args"], end["variables"]["a"]) == ("sorted", [1, 2, 3], [1, 2, 3])
