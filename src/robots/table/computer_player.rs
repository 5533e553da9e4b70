//! The computer's side of a match: who plays for it, at which level, and whether it waits for the teacher.

use std::time::Duration;

use super::protocol::MasterCommand;
use super::table_state::TableState;
use crate::games::players::Player;
use crate::games::rules::{Cell, Game, Mark, scramble};
use crate::games::search::{Control, Plan};
use crate::robots::bus::{Bus, Repeat};

const RESEND: Duration = Duration::from_millis(200);

#[derive(Clone, Debug)]
pub struct Computer {
    /// Who plays each side when the computer has it.
    pub agents: [Plan; 2],
    /// The master or a program, where one plays in place of the side's agent.
    stand_ins: [Option<Player>; 2],
    pub is_paused: bool,
    /// The game and the number of moves at which it may move, though it is paused.
    allowed_turn: Option<(u32, usize)>,
    /// The level that the master and the agents last agreed on. Any other on the master then comes of its buttons.
    agreed_level: Option<i16>,
    resend: Repeat,
}

impl Computer {
    pub fn new(players: &[Player; 2]) -> Self {
        let usual = players.iter().find_map(Player::plan).unwrap_or(Plan::PERFECT);
        let agent_for = |player: &Player| match player {
            Player::Computer(agent) => *agent,
            Player::Master => Plan::PERFECT,
            Player::Human | Player::Remote | Player::Program(_) => usual,
        };
        Self {
            agents: players.each_ref().map(agent_for),
            stand_ins: players.each_ref().map(stand_in),
            is_paused: false,
            allowed_turn: None,
            agreed_level: None,
            resend: Repeat::default(),
        }
    }

    pub fn player(&self, side: usize) -> Player {
        self.stand_ins[side]
            .clone()
            .unwrap_or(Player::Computer(self.agents[side]))
    }

    /// A side that a person plays gets the same agent, so the computer keeps its level if it takes that side too.
    pub fn seat(&mut self, mark: Mark, player: &Player, computers_sides: [bool; 2]) {
        self.stand_ins[mark as usize] = stand_in(player).or_else(|| {
            // Until the master has taken the side away, no agent may move in a program's place.
            self.stand_ins[mark as usize].take().filter(|_| player.is_person())
        });
        let Some(agent) = player.plan() else { return };
        for side in Mark::BOTH {
            if side == mark || !computers_sides[side as usize] {
                self.agents[side as usize] = agent;
            }
        }
    }

    /// If the computer gets this side again, its agent plays it.
    pub fn dismiss_stand_in(&mut self, side: usize) {
        self.stand_ins[side] = None;
    }

    /// Both sides go up or down, as far as there are levels. Playing at random is below the lowest.
    pub fn change_level(&mut self, steps: i16) {
        for agent in &mut self.agents {
            let present = if agent.is_random() { 0 } else { agent.master_level() };
            let level = (present + steps).min(3);
            if level != present && level > 0 {
                *agent = Plan::of_master_level(level);
            }
        }
    }

    /// Whether it is the computer's turn, and it waits to be let move.
    pub fn awaits_step(&self, table: &TableState) -> bool {
        table.is_computers_turn() && self.is_paused && self.allowed_turn != Some(table.turn())
    }

    /// The side whose program is to move. Its move comes as [`Input::Play`].
    pub fn awaits_program(&self, table: &TableState) -> Option<Mark> {
        let is_program = matches!(table.state.player_to_move(), Player::Program(_));
        (is_program && table.is_computers_turn() && !self.awaits_step(table)).then(|| table.state.board().to_move())
    }

    /// The master has one level, from 1 to 3: that of its own search if that plays, or else of the weaker agent.
    pub fn level(&self, table: &TableState) -> i16 {
        let players = &table.state.players;
        let counts = |mark: &Mark| match &players[*mark as usize] {
            Player::Master => true,
            _ if players.contains(&Player::Master) => false,
            player => !player.is_person() || *players == Player::PEOPLE,
        };
        let levels = Mark::BOTH
            .into_iter()
            .filter(counts)
            .map(|mark| self.agents[mark as usize].master_level());
        levels.min().expect("a side counts")
    }

    pub fn is_masters_own_turn(&self, table: &TableState) -> bool {
        let is_its_side = table.settings.is_watching || *table.state.player_to_move() == Player::Master;
        is_its_side && table.is_computers_turn() && !self.awaits_step(table)
    }

    pub fn allow_one_move(&mut self, table: &TableState) {
        if self.awaits_step(table) {
            self.allowed_turn = Some(table.turn());
        }
    }

    pub fn play(&mut self, table: &mut TableState) {
        if !table.is_computers_turn() || self.awaits_step(table) {
            return;
        }
        let board = table.state.board();
        let Player::Computer(agent) = self.player(board.to_move() as usize) else {
            return;
        };
        if board.free_cells().next().is_none() {
            return table.queue(MasterCommand::Abandon);
        }
        let seed = table.seed_of_turn();
        // Tic-tac-toe is solved long before any limit of time, so this search needs no clock.
        let searched = agent.choose(&board, seed, &Control::new(|| Duration::ZERO));
        // A class's master may play on where the usual rules end the game, and there is nothing to search then.
        let chosen = searched.unwrap_or_else(|_| board.random_move(scramble(seed) as u32));
        table.queue_move(Cell::of_move(chosen));
    }

    /// Keeps one level: the master's buttons change the agents, and a change of agent is written to the master.
    pub fn share_level(&mut self, table: &mut TableState, bus: &mut Bus, now: Duration) {
        let on_master = table.master_state.level.clamp(1, 3);
        let wanted = self.level(table);
        if on_master == wanted {
            self.agreed_level = Some(wanted);
        } else if self.agreed_level.take() == Some(wanted) {
            self.change_level(on_master - wanted);
        } else if self.resend.is_due(now, RESEND) {
            table.master.put(bus, "level", &[wanted]);
            // An older reading would pass for a press.
            table.master.refresh(bus);
        }
    }
}

fn stand_in(player: &Player) -> Option<Player> {
    matches!(player, Player::Master | Player::Program(_)).then(|| player.clone())
}
