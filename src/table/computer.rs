//! The computer's side of a match: who plays for it, at which level, and whether it waits for the teacher.

use std::time::Duration;

use super::protocol::phase;
use super::{Input, RESEND, Table};
use crate::game::{Board, Cell, Mark};
use crate::node::{Bus, Repeat};
use crate::search::{Agent, Control, Player};

#[derive(Clone, Debug)]
pub struct Computer {
    /// Who plays each side when the computer has it.
    pub agents: [Agent<Board>; 2],
    pub is_paused: bool,
    /// The game and the number of moves at which it may move, though it is paused.
    allowed_turn: Option<(u32, usize)>,
    /// The level that the master and the agents last agreed on. Any other on the master then comes of its buttons.
    agreed_level: Option<i16>,
    resend: Repeat,
}

impl Computer {
    pub fn new(players: [Player; 2]) -> Self {
        let usual = players.into_iter().find_map(Player::agent).unwrap_or(Agent::PERFECT);
        Self {
            agents: players.map(|player| player.agent().unwrap_or(usual)),
            is_paused: false,
            allowed_turn: None,
            agreed_level: None,
            resend: Repeat::default(),
        }
    }

    /// A side that a person plays gets the same agent, so the computer keeps its level if it takes that side too.
    pub fn seat(&mut self, mark: Mark, agent: Agent<Board>, computers_sides: [bool; 2]) {
        for side in Mark::BOTH {
            if side == mark || !computers_sides[side as usize] {
                self.agents[side as usize] = agent;
            }
        }
    }

    /// Both sides go up or down, as far as there are levels. Playing at random is below the lowest.
    pub fn change_level(&mut self, steps: i16) {
        for agent in &mut self.agents {
            let present = if agent.is_random() { 0 } else { agent.level() };
            let level = (present + steps).min(3);
            if level != present && level > 0 {
                *agent = Agent::of_level(level);
            }
        }
    }
}

impl Table {
    pub fn is_paused(&self) -> bool {
        self.computer.is_paused
    }

    /// Whether it is the computer's turn, and it waits to be let move.
    pub fn awaits_step(&self) -> bool {
        self.is_computers_turn() && self.computer.is_paused && self.computer.allowed_turn != Some(self.turn())
    }

    /// The master has one level, from 1 to 3. It is that of the weaker side that the computer plays.
    pub fn level(&self) -> i16 {
        let is_anyone_seated = self.state.players != [Player::Human; 2];
        let counts = |mark: &Mark| !is_anyone_seated || self.state.players[*mark as usize] != Player::Human;
        let levels = Mark::BOTH
            .into_iter()
            .filter(counts)
            .map(|mark| self.computer.agents[mark as usize].level());
        levels.min().expect("a side counts")
    }

    fn turn(&self) -> (u32, usize) {
        (self.state.games, self.state.moves.len())
    }

    fn is_computers_turn(&self) -> bool {
        self.is_settled() && self.master.get("phase") == phase::COMPUTER
    }

    pub(super) fn allow_one_move(&mut self) {
        if self.awaits_step() {
            self.computer.allowed_turn = Some(self.turn());
        }
    }

    pub(super) fn play_for_the_computer(&mut self) {
        if !self.is_computers_turn() || self.awaits_step() {
            return;
        }
        let board = self.state.board();
        // Seeded by the position in the match, so that neither timing nor a restart changes a move.
        let seed = self.settings.seed ^ (u64::from(self.state.games) << 40) ^ (self.state.moves.len() as u64) << 32;
        // Tic-tac-toe is solved long before any limit of time, so this search needs no clock.
        let control = Control::new(|| Duration::ZERO);
        if let Ok(chosen) = self.computer.agents[board.to_move() as usize].choose_with(&board, seed, &control) {
            self.obey(Input::Play(Cell::of_move(chosen)));
        }
    }

    /// Keeps one level: the master's buttons change the agents, and a change of agent is written to the master.
    pub(super) fn share_level(&mut self, bus: &mut Bus, now: Duration) {
        let on_master = self.master.get("level").clamp(1, 3);
        let wanted = self.level();
        if on_master == wanted {
            self.computer.agreed_level = Some(wanted);
        } else if self.computer.agreed_level.take() == Some(wanted) {
            self.computer.change_level(on_master - wanted);
        } else if self.computer.resend.is_due(now, RESEND) {
            self.master.put(bus, "level", &[wanted]);
            // An older reading would pass for a press.
            self.master.refresh(bus);
        }
    }
}
