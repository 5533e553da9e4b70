"""Tests of the simulator in the Python package, as installed by pip."""

import doctest
import pickle
import threading

import morpion
import pytest

ECHO = """<network><event size="1" name="ping"/><event size="1" name="pong"/>
<node name="thymio-II">var extra = 0  onevent ping  emit pong event.args[0] + extra</node></network>"""
AHEAD = "motor.left.target = 300  motor.right.target = 300"


def test_the_example_in_its_docstring_runs():
    assert doctest.testmod(morpion) == (0, 9)


def test_a_seed_replays_a_run_however_its_time_is_cut():
    def end(seed, steps):
        simulator = morpion.Simulator(seed=seed)
        simulator.robot(0).load(AHEAD)
        for _ in range(steps):
            simulator.advance(25 / steps)
        assert simulator.now() == 25
        return simulator.robot(0).pose()

    assert end(1, 1) == end(1, 100) != end(2, 1)


def test_events_and_variables_go_both_ways():
    simulator = morpion.Simulator()
    robot = simulator.robot(0)
    robot.load(ECHO)
    simulator.advance(0.1)
    robot.set_variable("extra", 2)
    robot.send("ping", [40])
    simulator.advance(0.1)
    [event] = robot.take_events()
    assert (event.name, event.args, robot.variable("extra")) == ("pong", [42], [2])


def test_a_world_has_walls_an_edge_and_named_robots(tmp_path):
    world = tmp_path / "world.toml"
    world.write_text(
        '[floor]\nsize_mm = [900, 900]\n[[wall]]\nfrom = [200, -99]\nto = [200, 99]\n[[robot]]\nname = "Zoé"\nat = [0, 0]'
    )
    simulator = morpion.Simulator(world=world, profile="ideal", robots=[(0, 300, 0)])
    for robot in simulator.robots():
        robot.load(AHEAD)
    simulator.advance(6)
    blocked, free = simulator.robot("Zoé"), simulator.robot(1)
    assert (round(blocked.pose().x), blocked.collisions(), blocked.left_floor()) == (120, 1, None)
    assert free.left_floor() == pytest.approx(4.4, abs=0.2)


def test_mistakes_are_exceptions_that_name_their_cause(tmp_path):
    simulator = morpion.Simulator()
    robot = simulator.robot(0)
    for mistake, kind, words in [
        (lambda: morpion.Simulator(world=tmp_path / "gone.toml"), morpion.SetupError, "gone.toml"),
        (lambda: morpion.Simulator(firmware=3), morpion.SetupError, "9 to 14"),
        (lambda: morpion.Simulator(robots=[(0, float("nan"), 0)]), ValueError, "finite"),
        (lambda: simulator.robot(1), IndexError, "no robot 1"),
        (lambda: simulator.robot("rover"), morpion.UnknownName, "rover"),
        (lambda: simulator.advance(-1), ValueError, "length of time"),
        (lambda: robot.load("\nn = 1"), morpion.ProgramError, "`n`"),
        (lambda: robot.variable("prox.horizontl"), morpion.UnknownName, "prox.horizontal"),
        (lambda: robot.press("up"), morpion.UnknownName, "forward"),
    ]:
        with pytest.raises(kind, match=words):
            mistake()
    robot.load("var n = 0\nonevent prox\nn = 1 / n")
    with pytest.raises(morpion.Fault, match="program:3") as caught:
        simulator.advance(1)
    # The exception must survive pickling, as it would when it is returned from a process pool.
    assert pickle.loads(pickle.dumps(caught.value)).robot == 0


def test_other_threads_run_while_it_advances():
    simulator = morpion.Simulator(robots=[(200 * number, 0, 0) for number in range(50)])
    for robot in simulator.robots():
        robot.load("var n  while 0 == n do n = 0 end")
    # `advance` runs these ten simulated seconds without returning to the interpreter. So if the main thread can count
    # meanwhile, `advance` must have released the GIL.
    worker = threading.Thread(target=simulator.advance, args=(10,))
    turns = 0
    worker.start()
    while worker.is_alive():
        worker.join(0.001)
        turns += 1
    assert turns > 10
