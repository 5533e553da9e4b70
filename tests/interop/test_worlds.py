"""Compares Aseba Playground with our simulator's ideal robots, by running the same world and program in both."""

import csv
import math
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from conftest import HERE, ROOT, Playground, free_port, running

FOLLOWER = (ROOT / "examples/worlds/follow.aseba").read_text().replace("is_following = 0", "is_following = 1")
AVOIDER = """
motor.left.target = 150
motor.right.target = 150
onevent prox
    if prox.horizontal[2] > 2000 then
        motor.left.target = 0
        motor.right.target = 0
    end
"""


def write_scene(folder, size, robots, more="", texture=""):
    """Writes a Playground scene, and returns its path and each robot's TCP port.

    Each of `robots` is (x, y, degrees), in millimetres from the centre.
    """
    ports = [free_port() for _ in robots]
    thymios = "".join(
        f'<robot type="thymio2" port="{port}" x="{(x + size[0] / 2) / 10}" y="{(y + size[1] / 2) / 10}"'
        f' angle="{math.radians(degrees)}"/>'
        for (x, y, degrees), port in zip(robots, ports, strict=True)
    )
    scene = folder / "world.playground"
    scene.write_text(
        '<!DOCTYPE aseba-playground><aseba-playground><color name="white" r="1" g="1" b="1"/>'
        f'<world w="{size[0] / 10}" h="{size[1] / 10}" color="white" {texture}/>{more}{thymios}</aseba-playground>'
    )
    return scene, ports


@contextmanager
def in_playground(scene, size, traced):
    trace = scene.with_name("trace.csv")
    with running(
        HERE / "playground.py", "--scene", scene, "--size", *size, "--drawer", *traced, "--trace", trace
    ) as it:
        playground = Playground(it, trace)
        yield playground
        playground.close()


def our_rows(morpion, scene, seconds, *programs):
    morpion("test", scene, *programs, "--profile", "ideal", "--for", seconds, "--csv", scene.parent / "ours")
    [rows] = (scene.parent / "ours").iterdir()
    return list(csv.DictReader(rows.read_text().splitlines()))


def both_paths(morpion, folder, size, start, program, seconds, **scenery):
    """Runs `program` in both simulators, and returns the robot's path in Playground and its path in ours."""
    scene, [port] = write_scene(folder, size, [start], **scenery)
    (folder / "program.aseba").write_text(program)
    with in_playground(scene, size, start) as playground:
        morpion("run", folder / "program.aseba", "--target", f"tcp:127.0.0.1:{port}", "--for", seconds)
    theirs = [tuple(map(float, row.split(",")[1:3])) for row in playground.trace.read_text().splitlines()]
    rows = our_rows(morpion, scene, seconds, folder / "program.aseba")
    return theirs, [(float(row["x_mm"]), float(row["y_mm"])) for row in rows]


def test_a_line_follower_stays_on_its_track_in_both(morpion, tmp_path):
    oval = [
        "-fill",
        "none",
        "-stroke",
        "black",
        "-strokewidth",
        "30",
        "-draw",
        "roundrectangle 150,150 1050,650 250,250",
    ]
    subprocess.run(["convert", "-size", "1200x800", "xc:white", *oval, tmp_path / "track.png"], check=True)
    texture = 'groundTexture="track.png"'
    for path in both_paths(morpion, tmp_path, (1200, 800), (0, -250, 0), FOLLOWER, 30, texture=texture):
        furthest = max(abs(math.hypot(max(abs(x) - 200, 0), y) - 250) for x, y in path)
        print(f"at most {furthest:.1f} mm from the line")
        assert furthest < 25
        assert max(x for x, _ in path) > 420 and min(x for x, _ in path) < -420


def test_an_avoider_stops_at_the_same_place(morpion, tmp_path):
    wall = '<wall x="80" y="40" l1="60" l2="2" h="10" angle="1.5708" color="white"/>'
    theirs, ours = both_paths(morpion, tmp_path, (1200, 800), (-200, 0, 0), AVOIDER, 8, more=wall)
    print(f"Playground stops at {theirs[-1]}, and we at {ours[-1]}")
    assert math.dist(theirs[-1], ours[-1]) < 10
    assert 0 < ours[-1][0] < 30


def test_the_horizontal_sensors_agree_over_their_range(morpion, tmp_path):
    size = (12000, 600)
    gaps = [(80 + gap, 90) for gap in range(3, 150, 10)]
    gaps += [(30 + gap, -90) for gap in (10, 50, 90, 130)] + [(80 + gap, 60) for gap in (10, 40, 70, 100)]
    robots = [(-5500 + 450 * number, 300 - gap, degrees) for number, (gap, degrees) in enumerate(gaps)]
    scene, ports = write_scene(tmp_path, size, robots)
    (tmp_path / "idle.aseba").write_text("var seen[7]\nonevent prox\nseen = prox.horizontal")

    def read(port):
        lines = morpion("run", tmp_path / "idle.aseba", "--target", f"tcp:127.0.0.1:{port}", "--for", 1)
        return lines[-1]["variables"]["seen"]

    with in_playground(scene, size, robots[0]), ThreadPoolExecutor(4) as pool:
        theirs = [reading for readings in pool.map(read, ports) for reading in readings]
    rows = our_rows(morpion, scene, 1)[-len(robots) :]
    ours = [int(row[f"prox.horizontal[{sensor}]"]) for row in rows for sensor in range(7)]
    # Skip the readings near zero, since Playground adds 3 units of noise even to a sensor that sees nothing.
    pairs = [(one, other) for one, other in zip(theirs, ours, strict=True) if max(one, other) > 15]
    worst = max(abs(one - other) / max(one, other) for one, other in pairs)
    print(f"{len(pairs)} readings from {min(min(pairs))} to {max(max(pairs))} differ by at most {worst:.1%}")
    assert len(pairs) > 70 and worst < 0.1
