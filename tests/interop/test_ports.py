"""Tests with simulated robots on fake USB ports: on Linux, and for the Windows build under Wine."""

import json
import os
import shutil
import signal
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from as_usb import link
from conftest import BINARY, HERE, Morpion, running
from websockets.sync.client import connect
from wine import PORTS, Wine

MOVES = [22, 11, 21, 12, 23]
SCRIPT = ",".join(map(str, MOVES))
SIMULATOR = ["sim", "--seed", 1, "--profile", "nominal", "--speed", 5]


class Robots:
    """Controls the two simulated robots of a running `morpion sim` process."""

    def __init__(self, morpion, process):
        self.morpion, self.process = morpion, process
        targets = json.loads(process.stdout.readline())
        self.master, self.drawer = (targets[role].removeprefix("ser:") for role in ["master", "drawer"])

    def say(self, line):
        print(line, file=self.process.stdin)

    @contextmanager
    def pressing_the_master(self):
        """Keeps pressing the master's centre button during a `with` block, since nothing shows when the host begins to
        watch the button.
        """
        is_seen = threading.Event()

        def press():
            while not is_seen.wait(1):
                self.say("press center 1.5")

        finger = threading.Thread(target=press)
        finger.start()
        try:
            yield
        finally:
            is_seen.set()
            finger.join()

    def holders(self):
        """Returns the ids of the processes, other than the simulator, that have either robot's port open."""
        found = set()
        for process in Path("/proc").glob("[0-9]*"):
            # Processes may exit, and close their files, during this scan.
            with suppress(OSError):
                if {self.master, self.drawer} & {os.path.realpath(file) for file in (process / "fd").iterdir()}:
                    found.add(int(process.name))
        return found - {self.process.pid}

    def check_ports_are_let_go(self):
        """Waits until no other process holds the robots' ports, and fails if one has leaked.

        The wait is needed because Windows closes a port a moment after it is dropped.
        """
        for _ in range(200):
            if not self.holders():
                return
            time.sleep(0.1)
        pytest.fail(f"a port is still open in {self.holders()}")

    def check_ink(self):
        self.process.send_signal(signal.SIGINT)
        assert self.process.wait() == 0
        [verdict] = self.morpion("judge", self.morpion.folder / "pen.csv", "--moves", SCRIPT)
        assert verdict["legible"], verdict


@contextmanager
def simulated(morpion, *options):
    with morpion.start(*SIMULATOR, "--trace", morpion.folder / "pen.csv", *options) as process:
        yield Robots(morpion, process)


@pytest.fixture
def robots(morpion):
    with simulated(morpion, "--pty") as robots:
        yield robots


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wine")
    wine = Wine(folder)
    yield wine
    wine.shut_down()
    # Delete the Wine prefix, which takes 700 MB.
    shutil.rmtree(folder)


@pytest.fixture(params=["linux", "wine"])
def computer(request, robots, tmp_path):
    """Returns a Morpion launcher with both robots plugged in, and their port names.

    The master is on the last port, so that a host which just guessed the first would fail.
    """
    ptys = [robots.drawer, robots.master]
    if request.param == "linux":
        return Morpion(tmp_path, [HERE / "as_usb.py", *ptys, "--", BINARY]), ["ser:/dev/ttyACM0", "ser:/dev/ttyACM1"]
    wine = request.getfixturevalue("wine")
    for port, pty in zip(PORTS, ptys, strict=True):
        wine.plug(port, pty)
    return Morpion(tmp_path, wine.launcher), [f"ser:{port}" for port in PORTS]


def events_until(host, last):
    events = []
    for event in map(json.loads, host.stdout):
        assert event["event"] != "stopped", event
        events.append(event)
        if event["event"] == last:
            return events
    pytest.fail(f"the host ended before `{last}`: {events}")


def each(events, kind, field):
    return [event[field] for event in events if event["event"] == kind]


def line_with(stream, *phrases):
    return next(line for line in stream if any(phrase in line for phrase in phrases))


class Page:
    def __init__(self, socket):
        self.socket = socket

    def send(self, action, **fields):
        self.socket.send(json.dumps({"action": action, **fields}))

    def until(self, is_awaited):
        while True:
            message = json.loads(self.socket.recv())
            assert message["type"] != "error" and not message.get("trouble"), message
            if message["type"] == "state" and is_awaited(message):
                return message

    def until_stage(self, *stages):
        return self.until(lambda state: state["stage"] in stages)


@contextmanager
def page_of(host):
    address = urlsplit(json.loads(host.stdout.readline())["url"]).netloc
    with connect(f"ws://{address}/ws", proxy=None, max_queue=None) as socket:
        yield Page(socket)


def test_the_doctor_finds_both_robots(computer):
    morpion, ports = computer
    [diagnosis] = morpion("doctor")
    assert [robot["port"] for robot in diagnosis["robots"]] == ports


def test_play_finds_both_robots_and_asks_which_is_the_master(computer, robots):
    morpion, (drawer, master) = computer
    with running(*morpion.command("play", "--moves", SCRIPT), stderr=subprocess.PIPE) as host:
        line_with(host.stderr, "Found 2 robots")
        with robots.pressing_the_master():
            said = line_with(host.stderr, "on the DRAWER", "Master at")
        title = said if "Master at" in said else line_with(host.stderr, "Master at")
        assert f"Master at {master}#1, drawer at {drawer}#1" in title
        events = events_until(host, "parked")
        assert host.wait() == 0
    assert each(events, "drawn", "xy") == MOVES
    robots.check_ink()


def test_setting_up_holds_its_ports_until_the_welcome_and_can_open_them_again(computer, robots):
    morpion, _ = computer
    with (
        morpion.start("play", "--web", "127.0.0.1:0", "--square", "human", "--moves", SCRIPT) as host,
        page_of(host) as page,
    ):
        page.send("find")
        page.until(lambda state: state["stage"] == "finding" and state["setup"]["robots"] == 2)
        assert robots.holders()
        page.send("leave")
        page.until_stage("welcome")
        robots.check_ports_are_let_go()

        page.send("find")
        page.until(lambda state: state["stage"] == "finding" and state["setup"]["robots"] == 2)
        with robots.pressing_the_master():
            page.until(lambda state: state["stage"] == "ready" or state["setup"].get("has_master"))
        assert page.until_stage("ready")["setup"]["problems"] == []
        assert robots.holders()

        page.send("calibrate", name="Zoé")
        page.until(lambda state: state["stage"] == "ready" and state["setup"]["calibrations"] == ["Zoé"])
        assert robots.holders()

        robots.say("sheet")
        page.send("start", calibration="Zoé")
        events = events_until(host, "parked")
        page.until_stage("welcome")
        robots.check_ports_are_let_go()
    assert (each(events, "drawn", "xy"), each(events, "game_over", "winner")) == (MOVES, ["cross"])
    robots.check_ink()


@contextmanager
def cable(wine, port, target):
    with running("socat", f"pty,link={wine.sockets[port]},raw,echo=0", f"{target},nodelay") as socat:
        while not wine.sockets[port].exists():
            assert socat.poll() is None
            time.sleep(0.05)
        yield


def test_windows_plays_on_after_a_pulled_cable_and_after_ctrl_c(wine, morpion, tmp_path):
    windows = Morpion(tmp_path, wine.launcher)
    # The drawer's port uses the spelling that Windows' own documentation gives for ports above COM9.
    play = ["play", "--master", "COM20", "--drawer", r"\\.\COM21"]
    with simulated(morpion, "--master-port", 0, "--drawer-port", 0) as robots, cable(wine, "COM21", robots.drawer):
        with ExitStack() as plugged:
            plugged.enter_context(cable(wine, "COM20", robots.master))
            with windows.start(*play) as host:
                events_until(host, "ready")
                print("begin", MOVES[0], sep="\n", file=host.stdin)
                events_until(host, "drawn")
                plugged.close()
                assert events_until(host, "away")[-1]["robot"] == "master"
                plugged.enter_context(cable(wine, "COM20", robots.master))
                events_until(host, "back")
                print(MOVES[1], file=host.stdin)
                events_until(host, "drawn")
                host.send_signal(signal.SIGINT)
                assert host.wait() == 0
            events = windows("play", "--resume", "--moves", ",".join(map(str, MOVES[2:])))
        assert each(events, "drawn", "xy") == MOVES[2:]
        robots.check_ink()


def test_a_seeded_match_has_the_same_events_on_windows(wine, morpion, tmp_path):
    match = ["play", "--sim", "--seed", 1, "--speed", "max", "--square", "negamax", "--moves", "11,33,12"]
    on_linux = morpion(*match)
    assert len(each(on_linux, "drawn", "xy")) >= 4
    assert Morpion(tmp_path, wine.launcher)(*match, "--record", tmp_path / "windows.jsonl") == on_linux
    # The replay fails unless the filter's floating-point results lead to identical bytes on Windows and on Linux.
    assert each(morpion("replay", tmp_path / "windows.jsonl"), "drawn", "xy") == each(on_linux, "drawn", "xy")


class UsbCables:
    """Fake cables between simulated robots on TCP and a host's fake USB ports.

    They can be unplugged while the host runs.
    """

    def __init__(self, robots, folder):
        self.targets, self.folder = {"master": robots.master, "drawer": robots.drawer}, folder
        self.plugged = {}
        self.root = None

    def plug(self, role, number):
        end = self.folder / f"{role}-cable"
        socat = subprocess.Popen(["socat", f"pty,link={end},raw,echo=0", f"{self.targets[role]},nodelay"])
        while not end.exists():
            assert socat.poll() is None
            time.sleep(0.05)
        self.plugged[role] = (number, socat, os.readlink(end))
        if self.root:
            (self.root / f"dev/ttyACM{number}").symlink_to(os.readlink(end))
            [tty] = (self.root / "sys/devices").glob(f"**/tty/ttyACM{number}")
            link(self.root / f"sys/class/tty/ttyACM{number}", tty)

    def pull_both(self):
        for number, socat, _ in self.plugged.values():
            if self.root:
                (self.root / f"sys/class/tty/ttyACM{number}").unlink()
                (self.root / f"dev/ttyACM{number}").unlink()
            socat.terminate()
            socat.wait()
        self.plugged.clear()

    @contextmanager
    def page(self):
        ptys = [pty for _, _, pty in sorted(self.plugged.values(), key=lambda cable: cable[0])]
        morpion = Morpion(self.folder, [HERE / "as_usb.py", *ptys, "--", BINARY])
        with morpion.start("play", "--web", "127.0.0.1:0", "--square", "human") as host, page_of(host) as page:
            self.root = Path(f"/proc/{host.pid}/root")
            try:
                yield page
            finally:
                self.root = None
            host.send_signal(signal.SIGINT)
            assert host.wait() == 0


def answer_which_is_the_master(page, robots):
    page.until(lambda state: state["stage"] == "finding" and state["setup"]["robots"] == 2)
    with robots.pressing_the_master():
        page.until(lambda state: state["stage"] != "finding" or state["setup"]["has_master"])


def until_match(page, is_awaited):
    return page.until(lambda state: state["match"] and is_awaited(state["match"]))["match"]


def play(page, xy):
    drawn = until_match(page, lambda match: match["awaits_move"] and not match["stop"])["drawn"]
    page.send("play", xy=xy)
    until_match(page, lambda match: not match["awaits_move"] and len(match["moves"]) > drawn)


def test_a_match_is_played_to_its_end_through_pulled_cables_and_reordered_ports(morpion, tmp_path):
    with simulated(morpion, "--master-port", 0, "--drawer-port", 0) as robots, ExitStack() as stack:
        cables = UsbCables(robots, tmp_path)
        stack.callback(cables.pull_both)
        cables.plug("master", 0)
        cables.plug("drawer", 1)
        with cables.page() as page:
            page.send("find")
            answer_which_is_the_master(page, robots)
            page.until_stage("ready")
            page.send("start")
            until_match(page, lambda match: match["awaits_game"])
            page.send("begin")
            # The first robot that is plugged back in gets the first port, as it would on Linux.
            for xy, order in zip(MOVES[:2], [("master", "drawer"), ("drawer", "master")], strict=True):
                play(page, xy)
                until_match(page, lambda match: match["awaits_move"])
                cables.pull_both()
                until_match(page, lambda match: len(match["away"]) == 2)
                cables.plug(order[0], 0)
                time.sleep(2.5)
                cables.plug(order[1], 1)
            play(page, MOVES[2])
            until_match(page, lambda match: match["awaits_move"])

        cables.pull_both()
        for line in ["off master", "off drawer", "on master", "on drawer"]:
            robots.say(line)
        cables.plug("drawer", 0)
        cables.plug("master", 1)
        with cables.page() as page:
            page.send("carry_on", match="1")
            answer_which_is_the_master(page, robots)
            until_match(page, lambda match: match["stop"])
            robots.say("place")
            for xy in MOVES[3:]:
                play(page, xy)
            match = until_match(page, lambda match: match["awaits_game"])
        assert ([move["xy"] for move in match["moves"]], match["result"]) == (MOVES, "cross")
        robots.check_ink()
