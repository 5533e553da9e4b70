//! The computer's part in a match: which player it uses for each side, at which level, and whether it is paused to wait
//! for the teacher.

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
    /// For each side, the search agent that chooses the moves when the computer plays that side.
    pub agents: [Plan; 2],
    /// For each side, the player that replaces the search agent, if any: the master's own search, or a written program.
    stand_ins: [Option<Player>; 2],
    pub is_paused: bool,
    /// The one turn, as game number and move count, at which the computer may move although it is paused.
    allowed_turn: Option<(u32, usize)>,
    /// The last level at which the master and the agents agreed. If the agents still have this level and the master
    /// does not, somebody has changed the level on the master's buttons.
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

    /// Assigns `player` to the side `mark`. If `player` is a search agent, a side that a person plays gets the same
    /// agent, so that the level stays the same if the computer later takes over that side.
    pub fn seat(&mut self, mark: Mark, player: &Player, computers_sides: [bool; 2]) {
        self.stand_ins[mark as usize] = stand_in(player).or_else(|| {
            // When a person takes over, keep the old stand-in until the master confirms the change. Otherwise the
            // search agent could move in the program's place meanwhile.
            self.stand_ins[mark as usize].take().filter(|_| player.is_person())
        });
        let Some(agent) = player.plan() else { return };
        for side in Mark::BOTH {
            if side == mark || !computers_sides[side as usize] {
                self.agents[side as usize] = agent;
            }
        }
    }

    /// Removes the player that replaced the search agent of `side`, so that the agent plays if the computer gets
    /// this side again.
    pub fn dismiss_stand_in(&mut self, side: usize) {
        self.stand_ins[side] = None;
    }

    /// Raises or lowers the level of both sides' agents by `steps`, within the levels 1 to 3. An agent that plays at
    /// random counts as level 0.
    pub fn change_level(&mut self, steps: i16) {
        for agent in &mut self.agents {
            let present = if agent.is_random() { 0 } else { agent.master_level() };
            let level = (present + steps).min(3);
            if level != present && level > 0 {
                *agent = Plan::of_master_level(level);
            }
        }
    }

    /// Whether it is the computer's turn, but the computer is paused and has not been allowed to make this move.
    pub fn awaits_step(&self, table: &TableState) -> bool {
        table.is_computers_turn() && self.is_paused && self.allowed_turn != Some(table.turn())
    }

    /// The side whose written program must now choose a move, if any. The caller runs that program, and passes its move
    /// to the table as [`super::Input::Play`].
    pub fn awaits_program(&self, table: &TableState) -> Option<Mark> {
        let is_program = matches!(table.state.player_to_move(), Player::Program(_));
        (is_program && table.is_computers_turn() && !self.awaits_step(table)).then(|| table.state.board().to_move())
    }

    /// The single level, from 1 to 3, that the master should have. It is the level of the side that the master's own
    /// search plays, if there is one, and otherwise the level of the weaker agent.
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
        // The search gets a clock that never advances, because it solves tic-tac-toe long before any time limit.
        let searched = agent.choose(&board, seed, &Control::new(|| Duration::ZERO));
        // A master that a class has edited may continue a game that the standard rules have ended. The search then
        // fails, so play a random move.
        let chosen = searched.unwrap_or_else(|_| board.random_move(scramble(seed) as u32));
        table.queue_move(Cell::of_move(chosen));
    }

    /// Keeps the master's level and the agents' level in sync. A change on the master's buttons is applied to the
    /// agents, and a change of agent is written to the master.
    pub fn share_level(&mut self, table: &mut TableState, bus: &mut Bus, now: Duration) {
        let on_master = table.master_state.level.clamp(1, 3);
        let wanted = self.level(table);
        if on_master == wanted {
            self.agreed_level = Some(wanted);
        } else if self.agreed_level.take() == Some(wanted) {
            self.change_level(on_master - wanted);
        } else if self.resend.is_due(now, RESEND) {
            table.master.put(bus, "level", &[wanted]);
            // Discard earlier reads, in which the old level would look like a change made on the buttons.
            table.master.refresh(bus);
        }
    }
}

fn stand_in(player: &Player) -> Option<Player> {
    matches!(player, Player::Master | Player::Program(_)).then(|| player.clone())
}
