"""What can go wrong in a simulation or a game."""

from __future__ import annotations


class Error(Exception):
    """The base of Morpion's own exceptions."""

    def __str__(self) -> str:
        return str(self.args[0])


class SetupError(Error):
    """A world, a profile or a firmware does not exist, or has a mistake. For a file, the text names the line."""


class ProgramError(Error):
    """An Aseba program cannot be read or compiled. `line` counts from 1, and is None if no one line is to blame."""

    def __init__(self, message: str, line: int | None) -> None:
        super().__init__(message, line)
        self.line = line


class UnknownName(Error):
    """There is no robot, button, variable, event, game or searcher of that name, or it has another size."""


class IllegalMove(Error, ValueError):
    """A move is not legal, or it is not that seat's turn."""


class Fault(Error):
    """The program of robot number `robot` has halted with a run-time fault. As on a real one, its motors run on."""

    def __init__(self, message: str, robot: int) -> None:
        super().__init__(message, robot)
        self.robot = robot
