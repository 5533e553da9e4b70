"""A PettingZoo environment for each game. It needs `pip install pettingzoo`.

>>> from morpion.pettingzoo import env
>>> environment = env("connect-four")
>>> environment.reset(seed=1)
"""

from __future__ import annotations

import random
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]
from pettingzoo.utils.wrappers import OrderEnforcingWrapper  # type: ignore[import-untyped]

from ._game import Game

Observation = dict[str, Any]


def env(game: str = "tictactoe", render_mode: str | None = None) -> AECEnv[str, Observation, int | None]:
    """Creates a PettingZoo environment for `game`.

    The agents are `player_0`, `player_1` and so on. Each agent observes an `observation` and an `action_mask`.

    Random events are played automatically. In a simultaneous move the agents act in turn, without seeing each other's
    choices. Rewards are given at the end of the game. An illegal action raises `morpion.IllegalMove`. `render_mode` is
    "ansi", "human" or None.
    """
    return OrderEnforcingWrapper(GameEnv(game, render_mode))


class GameEnv(AECEnv):  # type: ignore[misc]
    """The unwrapped environment behind `env`. Its attribute `game` is the `morpion.Game` in progress."""

    def __init__(self, game: str, render_mode: str | None = None) -> None:
        super().__init__()
        self.game = Game(game)
        self.render_mode = render_mode
        self.metadata = {"name": f"morpion_{game}", "render_modes": ["ansi", "human"], "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.seats)]
        self.observation_spaces = {agent: self._new_observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(self.game.move_count) for agent in self.possible_agents}
        self._rng = random.Random()

    def _new_observation_space(self) -> spaces.Dict:
        numbers = spaces.Box(0, 1, (len(self.game.observation(0)),), np.float32)
        return spaces.Dict(observation=numbers, action_mask=spaces.Box(0, 1, (self.game.move_count,), np.int8))

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng.seed(int(seed))
        self.game = Game(self.game.name)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._pass_the_turn()

    def _pass_the_turn(self) -> None:
        self.game.play_chance(self._rng)
        self.agent_selection = self.possible_agents[self.game.to_move() or 0]

    def observe(self, agent: str) -> Observation:
        seat = self.possible_agents.index(agent)
        mask = np.zeros(self.game.move_count, np.int8)
        mask[self.game.legal_moves(seat)] = 1
        return {"observation": np.array(self.game.observation(seat), np.float32), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} is to move, and needs an action")
        self.game.play(action)
        self._pass_the_turn()
        if self.game.is_over():
            self.rewards = dict(zip(self.agents, self.game.returns()))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """Shows the game as a spectator sees it: prints the text in "human" mode, and returns it in "ansi" mode."""
        if self.render_mode == "human":
            print(self.game, end="\n\n")
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """Does nothing, because the environment holds no resources."""
