"""Simulated Thymio II robots for your own tests: seeded, headless, and as fast as the processor allows.

>>> import morpion
>>> simulator = morpion.Simulator(seed=7)
>>> robot = simulator.robot(0)
>>> robot.load("var presses = 0  onevent button.center  presses += button.center")
>>> robot.press("center")
>>> simulator.advance(1.0)
>>> robot.variable("presses")
[1]
"""

from ._errors import Error, Fault, ProgramError, SetupError, UnknownName
from ._simulator import Button, Event, Pose, Robot, Simulator

__all__ = [
    "Button",
    "Error",
    "Event",
    "Fault",
    "Pose",
    "ProgramError",
    "Robot",
    "SetupError",
    "Simulator",
    "UnknownName",
]
