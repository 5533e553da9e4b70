"""The exceptions that simulations and games raise."""

from __future__ import annotations


class Error(Exception):
    """The base of Morpion's own exceptions."""

    def __str__(self) -> str:
        return str(self.args[0])


class SetupError(Error):
    """A world, a profile or a firmware version does not exist or is invalid. For a file, the message gives the line."""


class ProgramError(Error):
    """An Aseba program cannot be read or compiled. `line` counts from 1, and is None if the error has no line."""

    def __init__(self, message: str, line: int | None) -> None:
        super().__init__(message, line)
        self.line = line


class UnknownName(Error):
    """No robot, button, variable, event, game or searcher has that name.

    It is also raised when a variable or an event is given the wrong number of values.
    """


class IllegalMove(Error, ValueError):
    """A move is not legal, or it is not that seat's turn."""


class Fault(Error):
    """The program of robot number `robot` has halted with a run-time fault.

    As on a real robot, the motors keep running.
    """

    def __init__(self, message: str, robot: int) -> None:
        super().__init__(message, robot)
        self.robot = robot
