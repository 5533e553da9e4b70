"""Tests a line-following program: pip install . pytest && pytest examples/worlds"""

import math
from pathlib import Path

import morpion
import pytest

TRACK = Path(__file__).with_name("track.toml")


def distance_from_the_line(pose: morpion.Pose) -> float:
    """The robot's distance in millimetres from the oval track.

    The oval is the set of points that lie 250 mm from a 400 mm segment of the x axis.
    """
    return abs(math.hypot(max(abs(pose.x) - 200, 0), pose.y) - 250)


@pytest.mark.parametrize("seed", range(20))
def test_it_goes_round_on_the_line(seed: int) -> None:
    simulator = morpion.Simulator(seed=seed, world=TRACK)
    rover = simulator.robot("rover")
    while rover.pose().degrees < 350:
        simulator.advance(0.1)
        assert distance_from_the_line(rover.pose()) < 30
        assert simulator.now() < 30
    assert rover.collisions() == 0
