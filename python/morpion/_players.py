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
    """The result of a search: the chosen move and the search's statistics.

    `value` is the seat's expected reward, from -1 to 1, or None for the `random` searcher. `visits` maps each move to
    the number of playouts that `mcts` gave it.
    """

    move: int
    value: float | None
    visits: dict[int, int]
    nodes: int
    depth: int


@dataclass(frozen=True)
class Question:
    """The information that a player gets before a move. An `exec:` program gets the same, without `legal_moves`.

    `legal` has the names of the legal moves, and `legal_moves` has their numbers. `moves` has the names of the past
    moves that this seat has seen, and `movers` has the seat that made each. `board` has the cells of `picture` as
    numbers: 1 for this seat's, -1 for the opponent's, and otherwise 0.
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
    """The results of `arena`. Every list except `games` has one entry for each player.

    `intervals` has the 95 % confidence interval of each player's win rate. `void` counts the forfeited games that
    nobody won. If `export` was true, `games` has every game, in the format of `morpion arena --export`.
    """

    wins: list[int]
    draws: int
    void: int
    intervals: list[list[float]]
    forfeits: list[int]
    forfeit_reasons: list[str | None]
    games: list[dict[str, Any]]


class Agent:
    """A computer player that uses one of the lab's search algorithms. It uses only what its seat may see.

    Args:
        name: The searcher's name as on the command line, such as "negamax:4", "mcts:1000", "expectimax", "level:3" or
            "random".
        seed: The random seed. Two agents with the same seed make the same choices.
        evaluator: `evaluator(game, seat)` estimates the value of an unfinished game for a seat, from -1 to 1. It
            replaces the game's own evaluator, or the random playouts of `mcts`.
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
        """Returns the agent's move, without playing it in `game`."""
        return self.search(game, seat).move

    def search(self, game: Game, seat: int | None = None) -> Choice:
        """Returns the agent's move and the search's statistics. With no evaluator, the search releases the GIL.

        Raises:
            UnknownName: There is no such searcher for this game.
            IllegalMove: It is not that seat's turn.
        """
        mover = game.to_move() if seat is None else seat
        if mover is None:
            raise IllegalMove("the game is over" if game.is_over() else "chance is to move: call play_chance()")
        seed = self._rng.getrandbits(64)
        choice = json.loads(_native.search(game._native, mover, self.name, seed, self._native_evaluator()))
        found = choice["found"]
        return Choice(found["best"], choice["value"], dict(choice["visits"]), found["nodes"], found["depth"])

    def _native_evaluator(self) -> Callable[[_native.Game, int], float] | None:
        evaluator = self.evaluator
        if evaluator is None:
            return None

        def evaluate(native: _native.Game, seat: int) -> float:
            value = float(evaluator(Game._of(native), seat))
            if math.isnan(value):
                raise ValueError("the evaluator returned NaN")
            return max(-1.0, min(1.0, value))

        return evaluate


def _for_the_arena(player: str | Agent | Callable[[Question], SupportsIndex | str]) -> _native._Player:
    if isinstance(player, str):
        return player, None, None
    if isinstance(player, Agent):
        return player.name, None, player._native_evaluator()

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
    """Plays many games, as `morpion arena` does. It uses every core unless a player or an evaluator is Python code.

    Args:
        game: The game's name.
        players: One for each seat: a searcher's name, an `Agent`, or a function from a `Question` to a move's number or
            name. An illegal move forfeits that game. An exception ends the arena, and is raised.
        games: The number of games to play.
        seed: The same seed gives the same games. An `Agent`'s own seed is not used.
        alternate: Whether the players take turns to move first.
        opening: The number of moves at the start of each game that are made at random.
        export: Keep every game, with its positions and the searches' values or visits.
    """
    schedule = (random.Random(seed).getrandbits(64) if seed is None else seed, alternate, opening)
    entrants = [_for_the_arena(player) for player in players]
    lines = _native.arena(_native.Game(game), entrants, games, schedule, export).split("\n")[:-1]
    return ArenaResult(**json.loads(lines[0]), games=[json.loads(line) for line in lines[1:]])
