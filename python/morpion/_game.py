"""The lab's games."""

from __future__ import annotations

import json
import operator
import random
from typing import NamedTuple, SupportsIndex

from . import _native
from ._errors import IllegalMove


def games() -> list[str]:
    """The names of the games that `Game` accepts."""
    return _native.games()


class Solution(NamedTuple):
    """A position's value with best play, for the seat to move, as `morpion solve` gives it.

    `value` is 1 for a win, 0 for a draw and -1 for a loss. `score` is on the game's own scale, and for Pig it is the
    probability of winning. Either is None if it is not known. `scores` maps each legal move to its score, if `solve`
    was called with `every_move`.
    """

    move: int
    value: int | None
    score: float | None
    scores: dict[int, float | None]
    nodes: int


class Game:
    """A game in progress. Moves are numbers, and seats count from 0.

    A random event, such as a die roll, is a move too: while `is_chance()` is true, `legal_moves` lists the possible
    outcomes. Simultaneous moves may be played in any order. Where a method's `seat` is omitted, it defaults to the
    lowest-numbered seat that is to move.

    Args:
        name: One of `morpion.games()`, perhaps with options, as in "pig:3" or "dots-and-boxes:3x3".

    Attributes:
        name: The game's name, including its options.
        seats: The number of players.
        move_count: The number of possible moves. Every player's move is a number below this.
        has_secrets: Whether the game has hidden information, which one seat knows and another does not.

    Raises:
        UnknownName: There is no such game, or it has no such option.
    """

    def __init__(self, name: str = "tictactoe") -> None:
        self._adopt(_native.Game(name))

    def _adopt(self, native: _native.Game) -> None:
        self._native = native
        self.name, self.seats, self.move_count, self.has_secrets = native.description()

    @classmethod
    def _of(cls, native: _native.Game) -> Game:
        game = cls.__new__(cls)
        game._adopt(native)
        return game

    def clone(self) -> Game:
        """An independent copy of the game. Moves played on the copy do not affect the original."""
        return self._of(self._native.copy())

    def __copy__(self) -> Game:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Game:
        return self.clone()

    def __getstate__(self) -> tuple[str, list[tuple[int | None, int]]]:
        return self.name, self._native.steps()

    def __setstate__(self, state: tuple[str, list[tuple[int | None, int]]]) -> None:
        name, steps = state
        self._adopt(_native.Game(name))
        for seat, move in steps:
            self._native.play(move, seat)

    def __repr__(self) -> str:
        return f"<morpion.Game {self.name!r} after {len(self.history())} moves>"

    def __str__(self) -> str:
        facts = [f"{name}: {' '.join(map(str, numbers))}" for name, numbers in self.facts().items() if numbers]
        return "\n".join(self.picture() + facts)

    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self._native.is_over()

    def is_chance(self) -> bool:
        """Whether a die is to be rolled, or a card to be drawn."""
        return self._native.is_chance()

    def awaited(self) -> list[int]:
        """The seats that are to move. There are several during a simultaneous move."""
        return self._native.awaited()

    def to_move(self) -> int | None:
        """The first seat in `awaited()`, or None if a random event is next or the game is over."""
        return next(iter(self.awaited()), None)

    def legal_moves(self, seat: int | None = None) -> list[int]:
        """The seat's legal moves, in ascending order. The list is empty if it is not that seat's turn."""
        return self._native.legal_moves(seat)

    def chances(self) -> dict[int, float]:
        """The probability of each outcome of the next random event, while `is_chance()` is true."""
        return dict(self._native.chances())

    def move_name(self, move: SupportsIndex) -> str:
        """The move's name, as the command line writes it. While `is_chance()` is true, `move` is a random outcome."""
        return self._native.move_name(operator.index(move))

    def play(self, move: SupportsIndex | str, seat: int | None = None) -> None:
        """Makes a move, given by its number or its name.

        Raises:
            IllegalMove: The move is not legal. The game is left unchanged.
        """
        try:
            number = self._native.read_move(move, seat) if isinstance(move, str) else operator.index(move)
            self._native.play(number, seat)
        except IllegalMove as error:
            if self.is_chance():
                raise IllegalMove(f"{error}. Chance is to move, which play_chance() does") from None
            raise

    def play_chance(self, rng: random.Random | None = None) -> None:
        """Plays random events until a seat is to move or the game ends, using `rng` or else the `random` module."""
        while chances := self.chances():
            self.play((rng or random).choices(list(chances), list(chances.values()))[0])

    def undo(self) -> None:
        """Takes back the last move, which may be a random event."""
        self._native.undo()

    def history(self, viewer: int | None = None) -> list[tuple[int | None, int]]:
        """The moves that the seat `viewer` has seen, or that a spectator has seen if `viewer` is None.

        Each entry is a pair (seat, move), whose seat is None for a random event.
        """
        return self._native.history(viewer)

    def picture(self, viewer: int | None = None) -> list[str]:
        """The board's rows as the seat `viewer` sees them, or as a spectator does if `viewer` is None.

        A cell is "X" for seat 0, "O" for seat 1, and "." if it is empty.
        """
        return self._native.picture(viewer)

    def facts(self, viewer: int | None = None) -> dict[str, list[int]]:
        """The game's state besides the board, such as the scores, as the seat `viewer` or else a spectator sees it."""
        return self._native.facts(viewer)

    def observation(self, seat: int | None = None) -> list[float]:
        """What a seat sees, encoded as input for a neural network: a fixed-length list of numbers from 0 to 1."""
        return self._native.observation(seat)

    def returns(self) -> list[float]:
        """Each seat's final reward, from -1 to 1. All rewards are 0 until the game is over."""
        return self._native.returns()

    def winner(self) -> int | None:
        """The winner's seat, or None if the game is drawn or is not over yet."""
        return self._native.winner()

    def solve(self, every_move: bool = False, seconds: float | None = None) -> Solution:
        """Solves the position by searching to the end of the game, or for at most `seconds`. Ctrl-C stops the search.

        Raises:
            ValueError: The game has no solver, or no seat is to move.
        """
        move, value, score, scores, nodes = json.loads(_native.solve(self._native, every_move, seconds))
        return Solution(move, value, score, dict(scores), nodes)
