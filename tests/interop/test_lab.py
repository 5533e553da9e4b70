"""Compares the lab's game rules with OpenSpiel's, and tests the WebSocket with the Python example client."""

import json
import random
import subprocess
import sys

import pyspiel
import pytest
from conftest import ROOT

# For each of our games: OpenSpiel's name for it, and a function that converts an OpenSpiel action to our move's name.
GAMES = {
    "connect-four": ("connect_four", lambda action: str(action + 1)),
    "othello": ("othello", lambda action: "pass" if action == 64 else f"{'abcdefgh'[action % 8]}{action // 8 + 1}"),
}


def cells(state):
    rows = ["".join(cell for cell in row if cell in "xo.-") for row in str(state).splitlines()]
    return [row.upper().replace("-", ".") for row in rows if len(row) >= 7]


@pytest.mark.parametrize("game", GAMES)
def test_random_games_agree_with_openspiel_move_by_move(morpion, game):
    (theirs, name), dice, played = GAMES[game], random.Random(1), set()
    for _ in range(300):
        state = pyspiel.load_game(theirs).new_initial_state()
        with morpion.start("lab", "--game", game, "human", "human") as lab:
            for event in map(json.loads, lab.stdout):
                if event["event"] == "turn":
                    assert (event["seat"], event["picture"]) == (state.current_player(), cells(state))
                    assert sorted(event["legal"]) == sorted(map(name, state.legal_actions()))
                    action = dice.choice(state.legal_actions())
                    state.apply_action(action)
                    played.add(name(action))
                    print(name(action), file=lab.stdin)
        assert state.is_terminal() and event["picture"] == cells(state)
        assert event["winner"] == {1: 0, -1: 1, 0: None}[state.returns()[0]]
    assert game != "othello" or "pass" in played


def test_the_python_example_plays_a_whole_game(morpion):
    with morpion.start("play", "--sim", "--square", "negamax", "--speed", "max", "--seed", 1, "--web", 0) as host:
        events = map(json.loads, host.stdout)
        example = [sys.executable, ROOT / "examples/play.py", next(events)["url"]]
        said = subprocess.run(example, stdout=subprocess.PIPE, text=True, check=True).stdout
        winner = next(event for event in events if event["event"] == "game_over")["winner"]
    assert said.startswith("Moves: 22 ") and said.endswith(f"Result: {winner or 'draw'}\n")
