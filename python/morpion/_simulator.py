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
    """Where a robot's pen hole is, in millimetres from the floor's centre, with x to the right and y up.

    `degrees` go anticlockwise from +x, and keep counting past a whole turn.
    """

    x: float
    y: float
    degrees: float


class Event(NamedTuple):
    """A user event that a program has emitted, with the simulated second at which a host would have heard it."""

    name: str
    args: list[int]
    time: float


class Simulator:
    """Thymio II robots on Morpion's sheet or in a world, with a clock that moves only in `advance`.

    Args:
        seed: Draws each robot's errors and noise. The same seed gives the same run.
        world: A world's file, in TOML or from Aseba Playground. Its programs run, and its presses happen.
        profile: "ideal", "nominal", "typical", "worst", or the text of a profile in TOML. The default is the world's,
            or else "typical".
        firmware: From 9 to 14. The default is the world's, or else 14.
        robots: Places, as x, y and degrees, for robots after the world's own. With neither, there is one robot.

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
        """All of them, in order."""
        return [Robot(self._native, number) for number in range(self._native.robot_count())]

    def now(self) -> float:
        """The simulated seconds so far."""
        return self._native.now()

    def advance(self, seconds: float) -> None:
        """Lets this much simulated time pass. Other Python threads run meanwhile.

        Raises:
            Fault: A program has halted, which ends the wait early. It is raised once.
        """
        self._native.advance(seconds)


class Robot:
    """One robot of a `Simulator`, which `Simulator.robot` gives."""

    def __init__(self, native: _native.Simulator, number: int) -> None:
        self._native = native
        self._number = number

    def __repr__(self) -> str:
        x, y, degrees = self.pose()
        return f"<Robot {self._number} at {x:.0f}, {y:.0f}, {degrees:.0f} degrees>"

    def load(self, program: str) -> None:
        """Compiles plain Aseba, or the text of an .aesl file, or raises `ProgramError`. It runs from the next `advance`."""
        self._native.load(self._number, program)

    def load_file(self, path: str | os.PathLike[str]) -> None:
        """Like `load`, from a file."""
        self._native.load_file(self._number, path)

    def press(self, button: Button, seconds: float = 0.2) -> None:
        """Puts a finger on a button now, and lifts it after `seconds`. The firmware takes 80 ms to notice one."""
        self._native.press(self._number, button, seconds)

    def variable(self, name: str) -> list[int]:
        """The values of one of the robot's variables, such as "prox.horizontal", or of its program's."""
        return self._native.variable(self._number, name)

    def set_variable(self, name: str, values: int | Iterable[int]) -> None:
        """Gives a variable new values, as many as it holds, each from -32768 to 32767."""
        self._native.set_variable(self._number, name, list(values) if isinstance(values, Iterable) else [values])

    def send(self, event: str, args: Iterable[int] = ()) -> None:
        """Sends the program one of the user events that its .aesl file defines."""
        self._native.send(self._number, event, list(args))

    def take_events(self) -> list[Event]:
        """The user events that it has emitted since the last call."""
        return [Event(*event) for event in self._native.take_events(self._number)]

    def pose(self) -> Pose:
        """Where it truly is, which its program cannot know."""
        return Pose(*self._native.pose(self._number))

    def collisions(self) -> int:
        """How often it has run into a wall, a cylinder or a robot, or been run into."""
        return self._native.collisions(self._number)

    def left_floor(self) -> float | None:
        """The simulated second at which it passed the floor's edge, if it has."""
        return self._native.left_floor(self._number)

    def warnings(self) -> list[str]:
        """A sentence for each thing that its programs have used and the simulator does not model."""
        return self._native.warnings(self._number)
