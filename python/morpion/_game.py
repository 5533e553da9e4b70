"""The lab's games."""

from __future__ import annotations

import json
import operator
import random
from typing import NamedTuple, SupportsIndex

from . import _native
from ._errors import IllegalMove


def games() -> list[str]:
    """The names that `Game` takes."""
    return _native.games()


class Solution(NamedTuple):
    """A position's value with best play, for the seat to move, as `morpion solve` gives it.

    `value` is 1, 0 or -1. `score` is on the game's own scale, and for Pig the chance of winning. Either is None if it
    is not known. `scores` has each legal move's, if they were asked for.
    """

    move: int
    value: int | None
    score: float | None
    scores: dict[int, float | None]
    nodes: int


class Game:
    """A game in progress. Moves are numbers, and seats count from 0.

    What chance does is a move too: while `is_chance()`, `legal_moves` lists what may happen. Seats that choose at once
    may be played in any order. Where `seat` is left out, it is the lowest that is to move.

    Args:
        name: One of `morpion.games()`, perhaps with options, as in "pig:3" or "dots-and-boxes:3x3".

    Attributes:
        name: With its options.
        seats: How many play.
        move_count: Every seat's move is a number below this.
        has_secrets: Whether a seat can know what another does not.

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
        """A copy that can be played on by itself."""
        return self._of(self._native.copy())

    def __copy__(self) -> Game:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Game:
        return self.clone()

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
        """The seats whose moves are due. There are several while they choose at once."""
        return self._native.awaited()

    def to_move(self) -> int | None:
        """The first of `awaited()`, or None for chance and at the end."""
        return next(iter(self.awaited()), None)

    def legal_moves(self, seat: int | None = None) -> list[int]:
        """In rising order. There are none unless that seat's move is due."""
        return self._native.legal_moves(seat)

    def chances(self) -> dict[int, float]:
        """While `is_chance()`, the probability of each thing that may happen."""
        return dict(self._native.chances())

    def move_name(self, move: SupportsIndex) -> str:
        """As the command line writes it. While `is_chance()`, it names what chance does."""
        return self._native.move_name(operator.index(move))

    def play(self, move: SupportsIndex | str, seat: int | None = None) -> None:
        """Makes a move, given by its number or its name.

        Raises:
            IllegalMove: It is not legal. The game stays as it was.
        """
        try:
            number = self._native.read_move(move, seat) if isinstance(move, str) else operator.index(move)
            self._native.play(number, seat)
        except IllegalMove as error:
            if self.is_chance():
                raise IllegalMove(f"{error}. Chance is to move, which play_chance() does") from None
            raise

    def play_chance(self, rng: random.Random | None = None) -> None:
        """Lets chance move for as long as it is its turn, by `rng` or else by the `random` module."""
        while chances := self.chances():
            self.play((rng or random).choices(list(chances), list(chances.values()))[0])

    def undo(self) -> None:
        """Takes back the last move, which may be chance's."""
        self._native.undo()

    def history(self, viewer: int | None = None) -> list[tuple[int | None, int]]:
        """The moves that a seat, or else an onlooker, has seen. Each comes after its seat, or after None for chance."""
        return self._native.history(viewer)

    def picture(self, viewer: int | None = None) -> list[str]:
        """The board's rows, as a seat or else an onlooker sees them: X for seat 0, O for seat 1, "." for free."""
        return self._native.picture(viewer)

    def facts(self, viewer: int | None = None) -> dict[str, list[int]]:
        """What a seat, or else an onlooker, sees besides the picture, such as the scores."""
        return self._native.facts(viewer)

    def observation(self, seat: int | None = None) -> list[float]:
        """What a seat sees, for a network: numbers from 0 to 1, and always as many."""
        return self._native.observation(seat)

    def returns(self) -> list[float]:
        """What each seat gets, from -1 to 1. All get 0 until the end."""
        return self._native.returns()

    def winner(self) -> int | None:
        """None in a draw, and until the end."""
        return self._native.winner()

    def solve(self, every_move: bool = False, seconds: float | None = None) -> Solution:
        """Searches to the end of the game, or for `seconds`. Ctrl-C interrupts it.

        Raises:
            ValueError: The game has no solver, or no seat is to move.
        """
        move, value, score, scores, nodes = json.loads(_native.solve(self._native, every_move, seconds))
        return Solution(move, value, score, dict(scores), nodes)
