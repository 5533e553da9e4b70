"""Tests of the Python package's games, search agents, arena and PettingZoo environments."""

import copy
import os
import pickle
import random
import signal
import threading

import morpion
import pytest
from morpion.pettingzoo import env
from pettingzoo.test import api_test, seed_test

GAMES = [*morpion.games(), "pig:4", "dots-and-boxes:3x4"]


@pytest.mark.parametrize("name", GAMES)
def test_any_game_can_be_played_out_and_undone(name):
    game, rng = morpion.Game(name), random.Random(1)
    start, moves = copy.deepcopy(game), 0
    while not game.is_over():
        game.play(rng.choice(game.legal_moves()))
        moves += 1
    assert sum(game.returns()) == pytest.approx(0) and len(game.history()) == moves and not start.is_over()
    for _ in range(moves):
        game.undo()
    assert (str(game), game.observation(0)) == (str(start), start.observation(0))


@pytest.mark.parametrize("name", GAMES)
def test_a_pickled_game_keeps_its_hidden_moves(name):
    def sights(game):
        return [(game.history(seat), game.observation(seat), game.legal_moves(seat)) for seat in range(game.seats)]

    game, rng = morpion.Game(name), random.Random(1)
    while not game.is_over():
        game.play(rng.choice(game.legal_moves(seat := (game.awaited() or [None])[-1])), seat)
        assert sights(pickle.loads(pickle.dumps(game))) == sights(game)


def test_a_pickled_environment_goes_on_with_the_same_dice():
    original = env("pig")
    original.reset(seed=1)
    original.step(0)
    copied = pickle.loads(pickle.dumps(original))
    for environment in [original, copied]:
        for _ in range(8):
            environment.step(0)
    assert copied.unwrapped.game.history() == original.unwrapped.game.history()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", GAMES)
def test_pettingzoo_accepts_the_environment(name):
    api_test(env(name), num_cycles=1000)
    seed_test(lambda: env(name))


def test_mistakes_are_named_and_change_nothing():
    game = morpion.Game("connect-four")
    for move in [7, -1, 2**40, "8"]:
        with pytest.raises(morpion.IllegalMove, match="choose from"):
            game.play(move)
    with pytest.raises(morpion.IllegalMove, match="turn"):
        game.play(0, seat=1)
    with pytest.raises(IndexError):
        game.picture(2)
    assert game.history() == []
    with pytest.raises(morpion.UnknownName, match="connect-four"):
        morpion.Game("chess")
    with pytest.raises(morpion.UnknownName, match="secrets"):
        morpion.Agent("negamax").choose(morpion.Game("phantom-tictactoe"))
    with pytest.raises(morpion.IllegalMove, match="play_chance"):
        morpion.Agent("mcts").choose(morpion.Game("goofspiel"))
    with pytest.raises(morpion.IllegalMove, match="play_chance"):
        morpion.Game("goofspiel").play("roll")
    with pytest.raises(TypeError, match="negamax:2:discs"):
        morpion.Agent("negamax:2", evaluator="discs")
    with pytest.raises(TypeError, match="returned None"):
        morpion.arena("tictactoe", lambda question: None, "random")
    with pytest.raises(ValueError, match="3 players"):
        morpion.arena("pig:3", "random", "random")


def test_an_agent_finds_the_win_and_the_solver_scores_every_move():
    game = morpion.Game("connect-four")
    for column in "445566":
        game.play(column)
    for name in ["negamax:4", "mcts:50"]:
        choice = morpion.Agent(name, seed=1).search(game)
        assert (game.move_name(choice.move) in "37", choice.value) == (True, 1)
    solution = game.solve(every_move=True)
    assert (solution.value, solution.score, solution.scores[2], solution.scores[0]) == (1, 18, 18, 17)


@pytest.mark.parametrize("searcher", ["negamax:1", "alphabeta:2", "mcts:200"])
def test_an_evaluator_in_python_steers_the_search(searcher):
    def likes_the_left_column(game, seat):
        column = "".join(row[0] for row in game.picture())
        return 0.5 if column[-1] == "XO"[seat] else -0.5 if column[-1] != "." else 0

    game = morpion.Game("connect-four")
    game.play(3)
    assert morpion.Agent(searcher, seed=1, evaluator=likes_the_left_column).choose(game) == 0
    agent = morpion.Agent(searcher, evaluator=likes_the_left_column)
    result = morpion.arena("connect-four", "negamax:1", agent, games=2, seed=1, alternate=True, export=True)
    assert result.games[1]["moves"][0] == 0


def test_two_players_that_cannot_move_win_nothing():
    result = morpion.arena("tictactoe", lambda question: 9, lambda question: 9, games=3)
    assert (result.wins, result.draws, result.void, result.forfeits) == ([0, 0], 0, 3, [3, 3])


def test_a_searcher_that_stands_in_for_another_says_so():
    with pytest.warns(UserWarning, match="minimax:1 plays as expectimax:1"):
        result = morpion.arena("pig", "minimax:1", "random", games=1, export=True)
    assert result.games[0]["players"] == ["expectimax:1", "random"]


def test_a_player_in_python_wins_forfeits_or_raises():
    def holds_at_twenty(question):
        return "roll" if question.facts["turn_total"][0] < 20 and "roll" in question.legal else "stop"

    assert morpion.arena("pig", holds_at_twenty, "random", seed=1).intervals[0][0] > 0.9
    result = morpion.arena("tictactoe", "random", lambda question: 9, games=3)
    assert (result.wins, result.forfeits) == ([3, 0], [0, 3]) and "number 9" in result.forfeit_reasons[1]
    with pytest.raises(ZeroDivisionError):
        morpion.arena("tictactoe", "random", lambda question: 1 // 0, games=10**9)
    with pytest.raises(ZeroDivisionError):
        morpion.Agent("negamax:20", evaluator=lambda game, seat: 1 / 0).choose(morpion.Game("othello"))


def test_self_play_exports_each_position_with_its_visits():
    game = morpion.arena("goofspiel:5", "mcts:100", "mcts:100", games=1, seed=1, export=True).games[0]
    assert [(len(each["visits"]), sum(each["visits"])) for each in game["positions"][::2]] == [
        (cards, 100) for cards in (5, 4, 3, 2)
    ]


@pytest.mark.parametrize(
    "work",
    [
        lambda: morpion.Game("gomoku").solve(),
        lambda: morpion.Agent("mcts:3600s").choose(morpion.Game("othello")),
        lambda: morpion.arena("pig", "random", "random", games=10**12),
    ],
)
def test_ctrl_c_ends_a_long_search(work):
    # Restore Python's SIGINT handler, because a process that a shell starts in the background ignores that signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        work()
