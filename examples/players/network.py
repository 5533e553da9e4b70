"""Trains a small neural network on tic-tac-toe self-play, and makes it a player in a match on simulated robots.

    pip install . numpy
    python3 examples/players/network.py            # then play it on the page

Any arguments go to `morpion play`, in place of `--sim --web`. The weights are saved as network.npz.
"""

import json
import shutil
import subprocess
import sys

import morpion
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]
WEIGHTS = "network.npz"
HIDDEN = 256
STEPS = 2000


def self_play() -> tuple[Array, Array, Array]:
    """Collects training data: each distinct position, a mask of its legal moves, and a mask of negamax's choices."""
    found: dict[tuple[float, ...], Array] = {}
    for opening in range(8):
        result = morpion.arena(
            "tictactoe", "negamax", "negamax", games=8000, seed=opening, opening=opening, export=True
        )
        for game in result.games:
            for position in game["positions"][game["random_moves"] :]:
                legal, chosen = found.setdefault(tuple(position["observation"]), np.zeros((2, 9), np.float32))
                legal[position["legal"]] = 1
                chosen[position["move"]] = 1
    moves = np.array(list(found.values()))
    return np.array(list(found), np.float32), moves[:, 0], moves[:, 1]


def forward(weights: list[Array], observations: Array) -> tuple[Array, Array]:
    """Runs the network. Returns the hidden layer's activations, and a logit (preference score) for each move."""
    hidden = np.maximum(0, observations @ weights[0] + weights[1])
    return hidden, hidden @ weights[2] + weights[3]


def softmax(logits: Array, among: Array) -> Array:
    masked = np.where(among > 0, logits, -np.inf)
    shares: Array = np.exp(masked - masked.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


def train(observations: Array, legal: Array, chosen: Array) -> list[Array]:
    """Trains the network with the Adam optimiser, to maximise the probability of a move that the search chose."""
    rng = np.random.default_rng(1)
    shapes = [(observations.shape[1], HIDDEN), (HIDDEN,), (HIDDEN, 9), (9,)]
    weights: list[Array] = [0.1 * rng.standard_normal(shape, np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    for _ in range(STEPS):
        hidden, logits = forward(weights, observations)
        error = (softmax(logits, legal) - softmax(logits, chosen)) / len(observations)
        hidden_error = (error @ weights[2].T) * (hidden > 0)
        gradients = [observations.T @ hidden_error, hidden_error.sum(axis=0), hidden.T @ error, error.sum(axis=0)]
        for weight, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weight -= 0.005 * mean / (np.sqrt(square) + 1e-8)
    return weights


def answer_the_table() -> None:
    """Acts as an `exec:` player: answers each question on standard input with the network's move, without a search."""
    weights = list(np.load(WEIGHTS).values())
    for line in sys.stdin:
        question = json.loads(line)
        _, logits = forward(weights, np.array(question["observation"]))
        free = np.array(question["board"]) == 0
        print(json.dumps({"move": question["legal"][logits[free].argmax()]}), flush=True)


def main() -> None:
    observations, legal, chosen = self_play()
    np.savez(WEIGHTS, *train(observations, legal, chosen))
    player = f'exec:"{sys.executable}" "{__file__}" --answer'
    print(f"Trained on {len(observations)} positions. The player is: {player}", file=sys.stderr)
    program = shutil.which("morpion") or sys.exit("To seat it, install the command: cargo install --path .")
    sys.exit(subprocess.call([program, "play", "--square", player, *(sys.argv[1:] or ["--sim", "--web"])]))


if __name__ == "__main__":
    if sys.argv[1:] == ["--answer"]:
        answer_the_table()
    else:
        main()
