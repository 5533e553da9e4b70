"""The simulator and its robots."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from . import _native
from ._errors import UnknownName

Button = Literal["forward", "backward", "left", "right", "center"]


class Pose(NamedTuple):
    """The position of a robot's pen hole, in millimetres from the floor's centre, with x to the right and y up.

    `degrees` is the robot's heading, anticlockwise from +x. It does not wrap around after a full turn.
    """

    x: float
    y: float
    degrees: float


class Event(NamedTuple):
    """A user event that a program emitted. `time` is when a host would have received it, in simulated seconds."""

    name: str
    args: list[int]
    time: float


class Simulator:
    """Thymio II robots on Morpion's sheet or in a world, with a clock that moves only in `advance`.

    Args:
        seed: The random seed for each robot's imperfections and noise. The same seed gives the same run.
        world: The path of a world file, in TOML or from Aseba Playground. The simulator runs the programs and performs
            the button presses that the file specifies.
        profile: "ideal", "nominal", "typical", "worst", or the text of a profile in TOML. The default is the world's,
            or else "typical".
        firmware: The firmware version, from 9 to 14. The default is the world's, or else 14.
        robots: The starting poses (x, y, degrees) of robots to add after the world's own. If neither this nor the
            world gives a robot, there is one robot.

    Raises:
        SetupError: The world, the profile or the firmware is wrong.
        ProgramError: One of the world's programs does not compile.
    """

    def __init__(
        self,
        seed: int = 0,
        *,
        world: str | os.PathLike[str] | None = None,
        profile: str | None = None,
        firmware: int | None = None,
        robots: Iterable[Sequence[float]] = (),
    ) -> None:
        self._native = _native.Simulator(seed, world, profile, firmware, list(robots))
        for left_out in self._native.world_warnings():
            warnings.warn(left_out, stacklevel=2)

    def robot(self, which: int | str = 0) -> Robot:
        """The robot with this number, counted from 0, or with this name in the world's file."""
        if isinstance(which, str):
            number = self._native.robot_number(which)
            if number is None:
                raise UnknownName(f"there is no robot named `{which}`")
            return Robot(self._native, number)
        count = self._native.robot_count()
        if not 0 <= which < count:
            raise IndexError(f"there is no robot {which}: there are {count}, numbered from 0")
        return Robot(self._native, which)

    def robots(self) -> list[Robot]:
        """All the robots, in the order of their numbers."""
        return [Robot(self._native, number) for number in range(self._native.robot_count())]

    def now(self) -> float:
        """The simulated time since the start, in seconds."""
        return self._native.now()

    def advance(self, seconds: float) -> None:
        """Advances the simulation by `seconds` of simulated time. Other Python threads can run meanwhile.

        Raises:
            Fault: A robot's program has halted, and the simulation stopped early. Each fault is raised only once.
        """
        self._native.advance(seconds)


class Robot:
    """One robot in a `Simulator`. Get it from `Simulator.robot`."""

    def __init__(self, native: _native.Simulator, number: int) -> None:
        self._native = native
        self._number = number

    def __repr__(self) -> str:
        x, y, degrees = self.pose()
        return f"<Robot {self._number} at {x:.0f}, {y:.0f}, {degrees:.0f} degrees>"

    def load(self, program: str) -> None:
        """Compiles and loads a program, given as Aseba source or as the text of an .aesl file.

        The program starts at the next `advance`. Raises `ProgramError` if it does not compile.
        """
        self._native.load(self._number, program)

    def load_file(self, path: str | os.PathLike[str]) -> None:
        """Like `load`, but reads the program from the file at `path`."""
        self._native.load_file(self._number, path)

    def press(self, button: Button, seconds: float = 0.2) -> None:
        """Presses a button now, and releases it after `seconds`. The firmware takes 80 ms to detect a press."""
        self._native.press(self._number, button, seconds)

    def variable(self, name: str) -> list[int]:
        """The values of a built-in variable, such as "prox.horizontal", or of a variable of the robot's program."""
        return self._native.variable(self._number, name)

    def set_variable(self, name: str, values: int | Iterable[int]) -> None:
        """Sets a variable. Give one value for each of the variable's elements, each from -32768 to 32767."""
        self._native.set_variable(self._number, name, list(values) if isinstance(values, Iterable) else [values])

    def send(self, event: str, args: Iterable[int] = ()) -> None:
        """Sends the program one of the user events that its .aesl file defines."""
        self._native.send(self._number, event, list(args))

    def take_events(self) -> list[Event]:
        """The user events that the robot's program has emitted since the previous call."""
        return [Event(*event) for event in self._native.take_events(self._number)]

    def pose(self) -> Pose:
        """The robot's true position and heading, which the robot's own program cannot read."""
        return Pose(*self._native.pose(self._number))

    def collisions(self) -> int:
        """How many times the robot has hit a wall, a cylinder or another robot, or has been hit by a robot."""
        return self._native.collisions(self._number)

    def left_floor(self) -> float | None:
        """The simulated time in seconds at which the robot crossed the floor's edge, or None if it has not."""
        return self._native.left_floor(self._number)

    def warnings(self) -> list[str]:
        """One warning for each feature that the robot's programs have used and that the simulator does not model."""
        return self._native.warnings(self._number)
