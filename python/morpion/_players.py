"""Searchers, players written in Python, and the arena."""

from __future__ import annotations

import json
import math
import operator
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, SupportsIndex

from . import _native
from ._errors import IllegalMove
from ._game import Game


class Choice(NamedTuple):
    """A search's move. `value` is what it expects the seat to get, from -1 to 1, and None for `random`.

    `visits` has the playouts that `mcts` gave each move.
    """

    move: int
    value: float | None
    visits: dict[int, int]
    nodes: int
    depth: int


@dataclass(frozen=True)
class Question:
    """All that a player is told before a move. An `exec:` program gets the same, without `legal_moves`.

    `legal_moves` are the numbers of the names in `legal`. `moves` are the names of those that the seat has seen, and
    `movers` their seats. `board` is the picture's cells: 1 its own, -1 the other side's, and otherwise 0.
    """

    game: str
    seat: int
    legal_moves: list[int]
    legal: list[str]
    moves: list[str]
    movers: list[int | None]
    picture: list[str]
    board: list[int]
    facts: dict[str, list[int]]
    observation: list[float]
    seed: int


@dataclass(frozen=True)
class ArenaResult:
    """Each list but `games` has an entry for each player. `intervals` hold its share of wins, with 95 % confidence.

    `void` counts the forfeited games that nobody won. `games` are those of `morpion arena --export`, if asked for.
    """

    wins: list[int]
    draws: int
    void: int
    intervals: list[list[float]]
    forfeits: list[int]
    forfeit_reasons: list[str | None]
    games: list[dict[str, Any]]


class Agent:
    """One of the lab's searchers. It uses only what its seat may see.

    Args:
        name: As the command line takes it, such as "negamax:4", "mcts:1000", "expectimax", "level:3" or "random".
        seed: Two agents with one seed make the same choices.
        evaluator: `evaluator(game, seat)` says what an unfinished game is worth to a seat, from -1 to 1. It replaces
            the game's own evaluator, or the random games of `mcts`.
    """

    def __init__(
        self, name: str, seed: int | None = None, evaluator: Callable[[Game, int], float] | None = None
    ) -> None:
        if not (evaluator is None or callable(evaluator)):
            raise TypeError(f"an evaluator is a function. One of the game's own goes in the name: {name}:{evaluator}")
        self.name = name
        self.evaluator = evaluator
        self._rng = random.Random(seed)

    def __repr__(self) -> str:
        return f"morpion.Agent({self.name!r})"

    def choose(self, game: Game, seat: int | None = None) -> int:
        """Its move. The game is left as it is."""
        return self.search(game, seat).move

    def search(self, game: Game, seat: int | None = None) -> Choice:
        """Its move, with what the search found. With no evaluator, it releases the interpreter's lock.

        Raises:
            UnknownName: There is no such searcher for this game.
            IllegalMove: No move of that seat's is due.
        """
        mover = game.to_move() if seat is None else seat
        if mover is None:
            raise IllegalMove("the game is over" if game.is_over() else "chance is to move: call play_chance()")
        seed = self._rng.getrandbits(64)
        choice = json.loads(_native.search(game._native, mover, self.name, seed, self._judge()))
        found = choice["found"]
        return Choice(found["best"], choice["value"], dict(choice["visits"]), found["nodes"], found["depth"])

    def _judge(self) -> Callable[[_native.Game, int], float] | None:
        evaluator = self.evaluator
        if evaluator is None:
            return None

        def judge(native: _native.Game, seat: int) -> float:
            value = float(evaluator(Game._of(native), seat))
            if math.isnan(value):
                raise ValueError("the evaluator returned NaN")
            return max(-1.0, min(1.0, value))

        return judge


def _for_the_arena(player: str | Agent | Callable[[Question], SupportsIndex | str]) -> _native._Player:
    if isinstance(player, str):
        return player, None, None
    if isinstance(player, Agent):
        return player.name, None, player._judge()

    def answer(text: str, legal_moves: list[int]) -> str:
        question = Question(legal_moves=legal_moves, **json.loads(text))
        names = dict(zip(legal_moves, question.legal))
        move = player(question)
        if move is None:
            raise TypeError("the player returned None, and not a move")
        return move if isinstance(move, str) else names.get(operator.index(move), f"number {move}")

    return getattr(player, "__name__", type(player).__name__), answer, None


def arena(
    game: str,
    *players: str | Agent | Callable[[Question], SupportsIndex | str],
    games: int = 100,
    seed: int | None = None,
    alternate: bool = False,
    opening: int = 0,
    export: bool = False,
) -> ArenaResult:
    """Plays many games, as `morpion arena` does. With no Python among the players, it uses every core.

    Args:
        game: Its name.
        players: One for each seat: a searcher's name, an `Agent`, or a function from a `Question` to a move's number or
            name. An illegal move forfeits that game. An exception ends the arena, and is raised.
        games: How many.
        seed: The same seed gives the same games. An `Agent`'s own seed is not used.
        alternate: The players begin in turn.
        opening: So many of each game's first moves are made at random.
        export: Keep every game, with its positions and the searches' values or visits.
    """
    rota = (random.Random(seed).getrandbits(64) if seed is None else seed, alternate, opening)
    entrants = [_for_the_arena(player) for player in players]
    lines = _native.arena(_native.Game(game), entrants, games, rota, export).split("\n")[:-1]
    return ArenaResult(**json.loads(lines[0]), games=[json.loads(line) for line in lines[1:]])
