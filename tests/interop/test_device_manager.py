"""Tests our Thymio Device Manager with the published tdmclient package, and with clients that misbehave."""

import json
import signal
import socket
import struct
import subprocess
import sys
from contextlib import ExitStack

import pytest
from conftest import running
from tdmclient import ClientAsync, ThymioFB, aw

ECHO = """
var sum = 0
var wide[3] = [1, -300, 32767]
onevent ping
    sum = event.args[0] + event.args[1]
    emit pong [sum]
"""
COUNTER = """
count = 0
timer_period[0] = 100

@onevent
def timer0():
    global count
    count += 1
    print("count", count, count * count)
"""


@pytest.fixture
def sim(morpion):
    ports = ["--master-port", 0, "--drawer-port", 0, "--tdm", 0, "--tdm-ws", 0]
    with running(*morpion.command("sim", "--profile", "ideal", *ports), stderr=subprocess.PIPE) as process:
        process.ports = json.loads(process.stdout.readline())
        yield process


@pytest.fixture
def connect(sim):
    with ExitStack() as stack:

        def connect():
            client = stack.enter_context(ClientAsync(tdm_addr="127.0.0.1", tdm_port=sim.ports["tdm"]))
            until(client, lambda: len(client.nodes) == 2)
            return client, client.nodes[0]

        yield connect


def until(client, holds):
    aw(client.sleep(20, wake=holds))
    assert holds()


def test_it_lists_locks_compiles_runs_sets_watches_and_exchanges_events(connect):
    client, node = connect()
    assert [each.props["name"] for each in client.nodes] == ["master", "drawer"]
    aw(node.lock())
    assert aw(node.var_description())["prox.horizontal"] == 7
    mistake = aw(node.compile("var n\n  m = 1"))
    assert (mistake["error_line"], mistake["error_col"]) == (1, 2) and "`m`" in mistake["error_msg"]

    heard = []
    client.add_event_received_listener(lambda _, name, values: heard.append((name, values)))
    assert aw(node.register_events([("ping", 2), ("pong", 1)])) is None
    assert aw(node.compile(ECHO)) is None
    assert aw(node.watch(variables=True, events=True)) is None
    assert aw(node.run()) is None
    until(client, lambda: node.var.get("wide") == [1, -300, 32767])
    assert aw(node.send_events({"ping": [400, -7]})) is None
    until(client, lambda: heard == [("pong", [393])] and node.var["sum"] == [393])
    assert aw(node.set_variables({"motor.left.target": [200]})) is None
    until(client, lambda: node.var["motor.left.speed"][0] > 150)
    assert aw(node.set_variables({"nothing": [1]})) == {"error_code": ThymioFB.ERROR_UNSUPPORTED_VARIABLE_TYPE}
    assert aw(node.stop()) is None
    until(client, lambda: node.var["motor.left.speed"] == [0])


def test_its_run_tool_runs_a_python_program_that_prints(sim, tmp_path):
    (tmp_path / "counter.py").write_text(COUNTER)
    command = [sys.executable, "-u", "-m", "tdmclient", "run", "--tdmaddr=127.0.0.1", f"--tdmport={sim.ports['tdm']}"]
    with running(*command, "--scratchpad", tmp_path / "counter.py") as tool:
        assert [tool.stdout.readline() for _ in range(3)] == ["count 1 1\n", "count 2 4\n", "count 3 9\n"]


def test_a_scratchpad_needs_the_lock(connect):
    _, node = connect()
    assert aw(node.set_scratchpad("var n")) == {"error_code": ThymioFB.ERROR_UNKNOWN_NODE}
    aw(node.lock())
    assert aw(node.set_scratchpad("var n")) is None


def test_setting_a_constant_keeps_the_others(connect):
    _, node = connect()
    aw(node.lock())
    own_id = node.id
    node.id = node.props["group_id"]
    assert aw(node.set_variables({"FIRST": [1]})) is None
    assert aw(node.set_variables({"SECOND": [2]})) is None
    node.id = own_id
    assert aw(node.compile("var n = FIRST + SECOND")) is None


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGSTOP])
def test_a_client_that_dies_or_freezes_with_a_lock_loses_it_and_harms_no_other(sim, connect, ending):
    holder = f"""
from tdmclient import ClientAsync, aw
client = ClientAsync(tdm_addr="127.0.0.1", tdm_port={sim.ports["tdm"]})
node = aw(client.lock())
aw(node.register_events([("flood", 32)]))
aw(node.compile("var a[32]  onevent motor  " + "emit flood a  " * 60))
aw(node.watch(events=True))
aw(node.run())
print("locked", flush=True)
aw(client.sleep())
"""
    client, node = connect()
    with running(sys.executable, "-c", holder) as process:
        assert process.stdout.readline() == "locked\n"
        until(client, lambda: node.status == ThymioFB.NODE_STATUS_BUSY)
        assert aw(node.lock_node()) == {"error_code": ThymioFB.ERROR_NODE_BUSY}
        process.send_signal(ending)
        aw(client.nodes[1].lock())
        assert aw(client.nodes[1].compile("var n")) is None
        aw(client.sleep(120, wake=lambda: node.status == ThymioFB.NODE_STATUS_AVAILABLE))
        process.kill()
    assert aw(node.lock_node()) is None


def test_an_answer_may_be_longer_than_a_request(connect):
    client, node = connect()
    aw(node.lock())
    aw(node.watch(ThymioFB.WATCHABLE_INFO_VARIABLES))
    names = [f"v{number}".ljust(190, "x") for number in range(500)]
    assert aw(node.compile("\n".join(f"var {name}" for name in names))) is None
    until(client, lambda: names[-1] in node.var)


def test_a_client_at_the_wrong_port_or_with_too_long_a_message_is_named_and_dropped(sim, connect):
    handshake = ThymioFB().create_msg_handshake()
    manager = struct.pack("<I", len(handshake)) + handshake
    list_nodes = struct.pack("<4H", 2, 0, 0xA011, 5)
    http = b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"
    robot = int(sim.ports["master"].split(":")[-1])
    for port, first_bytes, words in [
        (robot, manager, "connect it to the port of --tdm,"),
        (robot, http, "connect it to the port of --tdm-ws"),
        (sim.ports["tdm"], list_nodes, "connect it to a robot's own port"),
        (sim.ports["tdm"], http, "connect it to the port of --tdm-ws"),
        (sim.ports["tdm_ws"], manager, "connect it to the port of --tdm,"),
        (sim.ports["tdm"], struct.pack("<I", 102_401), "larger than 102400 bytes"),
        (sim.ports["tdm"], struct.pack("<II", 4, 99), "malformed"),
    ]:
        with socket.create_connection(("127.0.0.1", port), timeout=20) as client:
            client.sendall(first_bytes)
            assert words in sim.stderr.readline()
            client.makefile("rb").read()
    connect()
