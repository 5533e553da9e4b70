"""Compares our games with chance, secrets or extra turns to OpenSpiel's, and tests the neural network example."""

import json
import os
import random
import subprocess
import sys

import numpy as np
import pyspiel
import pytest
from conftest import ROOT
from morpion import Game


def pig(state, seat):
    seats = state.num_players()
    total, *scores = np.reshape(state.observation_tensor(seat), (1 + seats, 101)).argmax(axis=1)
    mover = int(str(state).split("Current player: ")[1][0])
    order = [(seat + offset) % seats for offset in range(seats)]
    return [total / 100, *(scores[each] / 100 for each in order), *(each == mover for each in order)]


def dots_and_boxes(state, seat):
    lines = [line in state.history() for line in range(state.num_distinct_actions())]
    # OpenSpiel's text drawing of the board has the owner's number in the middle of each box.
    owners = [owner for row in state.observation_string(seat).splitlines()[1::2] for owner in row[2::4]]
    return lines + [owner == str(each + 1) for each in (seat, 1 - seat) for owner in owners]


def phantom(state, seat):
    cells = state.observation_string(seat).replace("\n", "")
    return [cell == "xo"[each] for each in (seat, 1 - seat) for cell in cells]


def goofspiel(state, seat):
    cards = state.num_distinct_actions()
    points = cards * (cards + 1) // 2
    prize, deck, scores, hands = np.split(
        state.observation_tensor(seat), [cards, 2 * cards, 2 * cards + 2 * (points + 1)]
    )
    # OpenSpiel keeps showing a prize card after the bids for it, so mask the prize unless bidding is open.
    return [*(prize * state.is_simultaneous_node()), *deck, *hands, *(scores.reshape(2, -1).argmax(axis=1) / points)]


# For each of our games: OpenSpiel's name for it, and a function that derives our observation from OpenSpiel's state.
GAMES = {
    "pig": ("pig", pig),
    "pig:3": ("pig(players=3)", pig),
    "pig:4": ("pig(players=4)", pig),
    "dots-and-boxes": ("dots_and_boxes", dots_and_boxes),
    "dots-and-boxes:3x5": ("dots_and_boxes(num_rows=3,num_cols=5)", dots_and_boxes),
    "phantom-tictactoe": ("phantom_ttt", phantom),
    "goofspiel": ("goofspiel", goofspiel),
    "goofspiel:4": ("goofspiel(num_cards=4)", goofspiel),
}


def make_the_same_move(ours, state, dice):
    assert ours.is_chance() == state.is_chance_node()
    if state.is_chance_node():
        assert ours.chances() == pytest.approx(dict(state.chance_outcomes()))
        seats = [None]
    else:
        seats = [0, 1] if state.is_simultaneous_node() else [state.current_player()]
        assert ours.awaited() == seats
        assert [ours.legal_moves(seat) for seat in seats] == [state.legal_actions(seat) for seat in seats]
    moves = [dice.choice(ours.legal_moves(seat)) for seat in seats]
    for seat, move in dice.sample(list(zip(seats, moves, strict=True)), len(seats)):
        ours.play(move, seat)
    state.apply_actions(moves) if state.is_simultaneous_node() else state.apply_action(moves[0])


@pytest.mark.parametrize("name", GAMES)
def test_random_games_agree_with_openspiel_move_by_move(name):
    theirs, observation = GAMES[name]
    game, dice = pyspiel.load_game(theirs), random.Random(1)
    for _ in range(300):
        ours, state = Game(name), game.new_initial_state()
        while not state.is_terminal():
            make_the_same_move(ours, state, dice)
            assert ours.is_over() == state.is_terminal()
            for seat in range(ours.seats):
                assert np.abs(np.subtract(ours.observation(seat), observation(state, seat))).max() < 1e-6
        assert ours.returns() == pytest.approx(state.returns())


def test_pig_is_drawn_where_openspiel_draws_it():
    ours, state = Game("pig"), pyspiel.load_game("pig").new_initial_state()
    while not state.is_terminal():
        assert not ours.is_over()
        ours.play("stop")
        state.apply_action(1)
    assert ours.is_over() and ours.returns() == state.returns()


def test_the_examples_network_plays_on_the_robots_and_never_loses(tmp_path):
    example = [sys.executable, ROOT / "examples/players/network.py"]
    match = [
        "--sim",
        "--speed",
        "max",
        "--seed",
        "1",
        "--profile",
        "nominal",
        "--cross",
        "random",
        "--games",
        "1",
        "--json",
        "--data-dir",
        "data",
    ]
    environment = os.environ | {"PATH": f"{ROOT / 'target/debug'}{os.pathsep}{os.environ['PATH']}"}

    def run(*command):
        ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
        return [json.loads(line) for line in ran.stdout.splitlines()]

    winners = [event["winner"] for event in run(*example, *match) if event["event"] == "game_over"]
    assert winners in (["square"], [None])
    (grade,) = run("morpion", "grade", "--json", f"exec:{example[0]} {example[1]} --answer")
    assert grade["legal"] and grade["never_loses"]
