"""Simulated Thymio II robots for your own tests: seeded, headless, and as fast as the processor allows.

>>> import morpion
>>> simulator = morpion.Simulator(seed=7)
>>> robot = simulator.robot(0)
>>> robot.load("var presses = 0  onevent button.center  presses += button.center")
>>> robot.press("center")
>>> simulator.advance(1.0)
>>> robot.variable("presses")
[1]

The package also offers the game lab: nine games, their search algorithms, and an arena that plays many games.

>>> game = morpion.Game("connect-four")
>>> game.play(morpion.Agent("negamax:4", seed=1).choose(game))
"""

from ._errors import Error, Fault, IllegalMove, ProgramError, SetupError, UnknownName
from ._game import Game, Solution, games
from ._players import Agent, ArenaResult, Choice, Question, arena
from ._simulator import Button, Event, Pose, Robot, Simulator

__all__ = [
    "Agent",
    "ArenaResult",
    "Button",
    "Choice",
    "Error",
    "Event",
    "Fault",
    "Game",
    "IllegalMove",
    "Pose",
    "ProgramError",
    "Question",
    "Robot",
    "SetupError",
    "Simulator",
    "Solution",
    "UnknownName",
    "arena",
    "games",
]
