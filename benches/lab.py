"""Compares the game lab's speed with the `minimax` crate and OpenSpiel, in one run: python3 benches/lab.py"""

import json
import re
import shutil
import statistics
import subprocess
import time
from typing import Any

import pyspiel  # type: ignore[import-not-found]
from release import ROOT, build

ROUNDS = 5
SEARCHES = {
    "tictactoe": "--repeat 5000",
    "last-coin": "--repeat 50000",
    "connect-four": "--depth 14",
    "othello": "--depth 12",
    "gomoku": "--depth 4",
}
# For each game: its name in OpenSpiel, and how many random games OpenSpiel plays. Morpion plays 100 times as many.
RANDOM_GAMES = {
    "pig": ("pig", 10_000),
    "dots-and-boxes": ("dots_and_boxes", 50_000),
    "phantom-tictactoe": ("phantom_ttt", 100_000),
    "goofspiel": ("goofspiel", 20_000),
}
TWO_THREADS = "arena --game othello level:4 level:4 --opening 4 --games 1500 --seed 1 --threads"


def output(command: str) -> str:
    return subprocess.run(command.split(), cwd=ROOT, capture_output=True, text=True, check=True).stdout


def openspiel_rate(name: str, games: int) -> float:
    """OpenSpiel's random games per second, by the faster of two methods that both play in C++.

    One method plays a game between bots in each call. The other plays all the games as the playouts of one search.
    """
    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in (0, 1)]
    began = time.perf_counter()
    for seed in range(games):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
    seconds = time.perf_counter() - began
    if game.get_type().dynamics == pyspiel.GameType.Dynamics.SEQUENTIAL:
        one_simulation = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(games, 1), 1, 1, 100, False, 1, False)
        began = time.perf_counter()
        one_simulation.mcts_search(game.new_initial_state())
        seconds = min(seconds, time.perf_counter() - began)
    return games / seconds


def one_round(morpion: str) -> dict[str, float]:
    def ours(arguments: str) -> Any:
        return json.loads(output(f"{morpion} --json {arguments}"))

    peer = output("cargo run -q --release --manifest-path target/peer/Cargo.toml")
    alike = json.loads(output("cargo run -q --release --example peers-game -- --json solve --repeat 5000"))
    games = ours("arena random random --games 30000000 --threads 1")
    rates = {
        "move": 1 / ours("solve --repeat 5000")["seconds"],
        "move on the peer's game": 1 / alike["seconds"],
        # The `minimax` crate is represented by the fastest of its three searchers.
        "peer's move": 1e3 / min(map(float, re.findall(r": ([\d.]+) ms", peer))),
        "games": games["games"] / games["seconds"],
        "peer's games": float(re.findall(r"(\d+) games/s", peer)[0]),
        **{f"threads {count}": 1500 / ours(f"{TWO_THREADS} {count}")["seconds"] for count in (1, 2)},
    }
    for game, (theirs, count) in RANDOM_GAMES.items():
        games = ours(f"arena --game {game} random random --games {100 * count} --threads 1")
        rates[f"random {game}"] = games["games"] / games["seconds"]
        rates[f"OpenSpiel's {game}"] = openspiel_rate(theirs, count)
    solved = {game: ours(f"solve --game {game} {options}") for game, options in SEARCHES.items()}
    return rates | {game: result["nodes"] / result["seconds"] for game, result in solved.items()}


def main() -> None:
    morpion = build()
    (ROOT / "target/peer").mkdir(exist_ok=True)
    shutil.copy(ROOT / "benches/minimax-peer/manifest.toml", ROOT / "target/peer/Cargo.toml")
    rounds = [one_round(morpion) for _ in range(ROUNDS)]
    rates = {name: statistics.median(each[name] for each in rounds) for name in rounds[0]}
    print("| Each second | Ours | Beside | Ratio |\n|---|--:|--:|--:|")
    for title, ours, other, beside in [
        *[(f"Random games of `{game}`", f"random {game}", f"OpenSpiel's {game}", "OpenSpiel") for game in RANDOM_GAMES],
        ("Perfect first moves of tic-tac-toe, like for like", "move on the peer's game", "peer's move", "`minimax`"),
        ("The same, with mirror images sharing a key in ours alone", "move", "peer's move", "`minimax`"),
        ("Random games of tic-tac-toe", "games", "peer's games", "`minimax`"),
        ("Games of Othello at level 4, on two threads", "threads 2", "threads 1", "one thread"),
    ]:
        print(f"| {title} | {rates[ours]:,.0f} | {beside}: {rates[other]:,.0f} | {rates[ours] / rates[other]:.2f} |")
    for game, options in SEARCHES.items():
        print(f"| Positions in `solve --game {game} {options}` | {rates[game] / 1e6:.1f} million | | |")


if __name__ == "__main__":
    main()
