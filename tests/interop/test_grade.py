"""Checks `grade` against an independent implementation: OpenSpiel's rules, and each player rewritten in Python."""

import functools
import json

import pyspiel
import pytest
from conftest import ROOT

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
START = pyspiel.load_game("tic_tac_toe").new_initial_state()
HEAD = f"var lines[24] = {[cell for line in LINES for cell in line]}\nvar i\nvar k\n"
FIRST_FREE = "while board[cell] != 0 do cell++ end\n"


def completing(who):
    return f"""for i in 0:21 step 3 do for k in 0:2 do
        if board[lines[i]] + board[lines[i + 1]] + board[lines[i + 2]] == {2 * who} and board[lines[i + k]] == 0 then
            cell = lines[i + k] return
        end
    end end\n"""


def by_rules(*sides):
    def choose(board):
        for who in sides:
            for line in LINES:
                if sum(board[cell] for cell in line) == 2 * who:
                    return next(cell for cell in line if board[cell] == 0)
        return board.index(0)

    return HEAD + "".join(map(completing, sides)) + FIRST_FREE, choose


@functools.cache
def worth(board, cell):
    after = board[:cell] + (1,) + board[cell + 1 :]
    if any(all(after[other] == 1 for other in line) for line in LINES):
        return 1
    theirs = tuple(-holder for holder in after)
    return -max((worth(theirs, reply) for reply in range(9) if after[reply] == 0), default=0)


def negamax(board):
    free = [cell for cell in range(9) if board[cell] == 0]
    best = max(free, key=lambda cell: worth(board, cell))
    return best if worth(board, best) > -1 else free[-1]


SEARCH = (ROOT / "examples/players/negamax.aseba").read_text()
TAKE_OR_BLOCK = HEAD + completing(1) + completing(-1)
PLAYERS = {
    "centre": ("cell = 4", lambda board: 4),
    "first-free": by_rules(),
    "wins-only": by_rules(1),
    "blocks-first": by_rules(-1, 1),
    "wins-and-blocks": by_rules(1, -1),
    # This player never loses, but it does not always take an immediate win, and it stops defending in a lost position.
    "search": (SEARCH, negamax),
    "perfect": (
        SEARCH.replace("var i\n", TAKE_OR_BLOCK),
        lambda board: by_rules(1, -1)[1](board) if threats(board, 1) or threats(board, -1) else negamax(board),
    ),
}


def threats(board, who):
    return {cell for line in LINES if sum(board[c] for c in line) == 2 * who for cell in line if board[cell] == 0}


def seen_by_the_mover(state):
    own = "xo"[state.current_player()]
    return tuple(0 if cell == "." else 1 if cell == own else -1 for cell in str(state).replace("\n", ""))


@functools.cache
def positions():
    found, waiting = {}, [START]
    while waiting:
        state = waiting.pop()
        if not state.is_terminal() and str(state) not in found:
            found[str(state)] = seen_by_the_mover(state)
            waiting.extend(state.child(action) for action in state.legal_actions())
    return list(found.values())


def can_lose(state, seat, choose):
    if state.is_terminal():
        return state.returns()[seat] < 0
    if state.current_player() != seat:
        return any(can_lose(state.child(action), seat, choose) for action in state.legal_actions())
    cell = choose(seen_by_the_mover(state))
    return cell not in state.legal_actions() or can_lose(state.child(cell), seat, choose)


def steps(choose):
    must_block = [board for board in positions() if not threats(board, 1) and len(threats(board, -1)) == 1]
    return {
        "legal": all(board[choose(board)] == 0 for board in positions()),
        "takes_wins": all(choose(board) in threats(board, 1) for board in positions() if threats(board, 1)),
        "blocks": all(choose(board) in threats(board, -1) for board in must_block),
        "never_loses": not any(can_lose(START, seat, choose) for seat in (0, 1)),
    }


def test_each_step_is_failed_by_one_and_passed_by_the_perfect_one():
    results = [steps(choose) for _, choose in PLAYERS.values()]
    assert len(positions()) == 4520 and all(results[-1].values())
    assert {list(result.values()).index(False) for result in results[:-1]} == {0, 1, 2, 3}


@pytest.mark.parametrize("name", PLAYERS)
def test_grade_agrees(morpion, tmp_path, name):
    source, choose = PLAYERS[name]
    path = tmp_path / f"{name}.aseba"
    path.write_text(source)
    with morpion.start("grade", path) as grade:
        result = json.loads(grade.stdout.readline())
    expected = steps(choose)
    assert {step: result[step] for step in expected} == expected
    assert result["steps"] == [*expected.values(), False].index(False)
    assert (result["losing_game"] is None) == expected["never_loses"]
    if expected["legal"] and not expected["never_loses"]:
        state, seat = START, 0 if result["began_losing_game"] else 1
        for xy in result["losing_game"]:
            cell = (xy % 10 - 1) * 3 + xy // 10 - 1
            assert state.current_player() != seat or cell == choose(seen_by_the_mover(state))
            state = state.child(cell)
        assert state.returns()[seat] == -1


@pytest.mark.parametrize("game", ["tictactoe", "othello"])
def test_the_example_in_python_plays_any_game_repeatably(morpion, game):
    player = f"exec:python3 {ROOT}/examples/players/any_game.py"

    def standings(threads):
        with morpion.start("tournament", player, "random", "--game", game, "--seed", 1, "--threads", threads) as run:
            return json.loads(run.stdout.readline())["standings"]

    assert standings(1) == standings(2)
    assert [one["forfeits"] for one in standings(2)] == [0, 0]
