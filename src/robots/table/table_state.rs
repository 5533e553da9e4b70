//! The data that all parts of a table share: the two robots, the match so far, and the commands for the master.

use std::collections::VecDeque;
use std::time::Duration;

use super::event::{Cause, Event, Role, Stop};
use super::match_state::{GameStage, MatchState};
use super::programs::Programs;
use super::protocol::{MasterCommand, phase};
use super::robot_state::{DrawerState, MasterState};
use super::settings::Settings;
use crate::games::rules::{Cell, Mark};
use crate::message::{Text, text};
use crate::robots::bus::loaded_program::{LoadedProgram, RobotError};
use crate::robots::bus::{Bus, Repeat};

const RESEND: Duration = Duration::from_millis(200);
/// The most reads of the master that may pass while a command stays unserved. After that, the table stops with
/// a program fault.
const IGNORED_READS: u32 = 100;
/// The capacity of the queue of commands for the master. It is small so that clicks made while the master is
/// disconnected do not build up a long backlog.
const MAX_COMMANDS: usize = 8;

#[derive(Clone)]
pub struct TableState {
    pub settings: Settings,
    pub master: LoadedProgram,
    pub drawer: LoadedProgram,
    /// The master's variables as last read. They are stale while the master's program is not readable.
    pub master_state: MasterState,
    /// The drawer's variables as last read. They are stale while the drawer's program is not readable.
    pub drawer_state: DrawerState,
    /// Each robot's count of replies when its state was last decoded.
    decoded: [Option<u32>; 2],
    /// Whether the host guides the match's drawer. Otherwise the drawer navigates by itself.
    pub is_guided: bool,
    pub supervision: [Supervision; 2],
    pub state: MatchState,
    pub events: Vec<Event>,
    /// The game number and move count of the last turn for which an [`Event::Turn`] was emitted.
    announced_turn: Option<(u32, usize)>,
    pub commands: VecDeque<MasterCommand>,
    /// The ticket of the command at the front of the queue, and the master's count of answered reads when that command
    /// was first sent. `None` if no command is in flight.
    pub ticket: Option<(i16, u32)>,
    resend: Repeat,
    /// Whether both robots have been seen to run this match.
    pub is_ready: bool,
    pub stop: Option<Stop>,
    pub ending: Option<Ending>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Done,
    Stopped(Stop),
    Failed(Role, RobotError),
}

/// Whether the table has taken control of one robot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClaimState {
    /// The table has written nothing to the robot yet.
    #[default]
    Unclaimed,
    /// The table has loaded the robot, or has taken over the program that the robot held.
    Claimed,
    /// A flashed drawer is changing to the match's own program, so the lack of that program is not a failure.
    ChangingProgram,
}

/// What the table knows about one robot's health.
#[derive(Clone, Debug, Default)]
pub struct Supervision {
    pub claim_state: ClaimState,
    /// The error that last halted the robot's program.
    pub fault: Option<Text>,
    /// How many times the robot's program has failed since the last move.
    pub failures: u32,
    /// Whether the robot was reloaded in the middle of a match, and people have not yet been shown the
    /// stop that results.
    pub is_reload_unreported: bool,
    pub is_away: bool,
}

impl Supervision {
    pub fn is_claimed(&self) -> bool {
        self.claim_state != ClaimState::Unclaimed
    }
}

impl TableState {
    /// Creates the initial state. `sessions` holds the bus's session indices of the master and of the
    /// drawer, in that order.
    pub fn new(settings: Settings, programs: &Programs, sessions: [usize; 2]) -> Self {
        Self {
            master: programs.clone().hosted().on_session(Role::Master, sessions[0]),
            drawer: programs.on_session(Role::Drawer, sessions[1]),
            master_state: MasterState::default(),
            drawer_state: DrawerState::default(),
            decoded: [None; 2],
            is_guided: programs.is_guided(),
            supervision: <[Supervision; 2]>::default(),
            state: settings.resumed.clone().unwrap_or_default(),
            events: Vec::new(),
            announced_turn: None,
            commands: VecDeque::new(),
            ticket: None,
            resend: Repeat::default(),
            is_ready: false,
            stop: None,
            ending: None,
            settings,
        }
    }

    /// Adds a command to the queue, unless the table only watches, the queue is full, or the command is a repeat.
    pub fn queue(&mut self, command: MasterCommand) {
        if self.accepts_commands() && self.commands.back() != Some(&command) && self.commands.len() < MAX_COMMANDS {
            self.commands.push_back(command);
        }
    }

    pub fn queue_move(&mut self, cell: Cell) {
        self.queue(MasterCommand::Play {
            moves: self.state.moves.len(),
            cell,
        });
    }

    pub fn robot(&mut self, role: Role) -> (&mut LoadedProgram, &mut Supervision) {
        (
            if role == Role::Master {
                &mut self.master
            } else {
                &mut self.drawer
            },
            &mut self.supervision[role as usize],
        )
    }

    /// Whether the master holds a match that this table should continue: the match being resumed, or, for a new match,
    /// one that the master has been playing without a host.
    pub fn holds_a_match(&self) -> bool {
        let master = &self.master_state;
        self.master.is_readable()
            && match self.settings.resumed {
                Some(_) => master.match_id == self.settings.match_id,
                None => master.is_alone && master.games > 0 && Some(master.match_id) != self.settings.previous_match,
            }
    }

    pub fn is_settled(&self) -> bool {
        self.is_ready
            && !self.supervision[Role::Master as usize].is_away
            && self.commands.is_empty()
            && self.master.is_readable()
            && (self.settings.is_watching || self.master_state.match_id == self.settings.match_id)
    }

    pub fn is_frozen(&self) -> bool {
        self.master_state.phase == phase::FROZEN
    }

    pub fn has_played_enough(&self) -> bool {
        self.settings.games.is_some_and(|games| self.state.finished >= games)
    }

    /// For each side, whether the computer will play it once the master has served all queued commands.
    pub fn computers_sides(&self) -> [bool; 2] {
        let asked = |command: &MasterCommand| {
            if let MasterCommand::SetComputer(sides) = command {
                Some(*sides)
            } else {
                None
            }
        };
        self.commands
            .iter()
            .rev()
            .find_map(asked)
            .unwrap_or(self.state.players.each_ref().map(|player| !player.is_person()))
    }

    pub fn hand_over(&self, mark: Mark, to_computer: bool) -> MasterCommand {
        let mut sides = self.computers_sides();
        sides[mark as usize] = to_computer;
        MasterCommand::SetComputer(sides)
    }

    pub fn emit(&mut self, event: Event) {
        tracing::debug!(?event);
        self.state.apply(&event);
        self.events.push(event);
    }

    pub fn halt(&mut self, stop: Stop, is_final: bool) {
        if self.stop.as_ref() != Some(&stop) {
            self.emit(Event::Stopped(stop.clone()));
        }
        if is_final || !self.settings.is_attended {
            self.ending = Some(Ending::Stopped(stop.clone()));
        }
        self.stop = Some(stop);
    }

    pub fn send_commands(&mut self, bus: &mut Bus, now: Duration) {
        let served = self.master_state.served;
        let reads = bus.sessions[self.master.session].reads.1;
        if self.ticket.take_if(|(ticket, _)| *ticket == served).is_some() {
            self.commands.pop_front();
            self.resend = Repeat::default();
        }
        let Some(command) = self.commands.front() else { return };
        // Delay a score reset until a decided game's last mark is drawn. The result is counted only then, and
        // must be reset too.
        let is_result_pending = self.state.stage == GameStage::Playing && self.state.finish().is_some();
        if *command == MasterCommand::ResetScore && self.ticket.is_none() && is_result_pending && !self.is_frozen() {
            return;
        }
        let (ticket, first_read) = *self.ticket.get_or_insert((served.wrapping_add(1), reads));
        if reads.saturating_sub(first_read) > IGNORED_READS {
            let detail = text!("robot_program.ignores_commands");
            self.halt(Stop::new(Cause::ProgramFault, Role::Master).with_detail(detail), true);
        } else if self.resend.is_due(now, RESEND) {
            self.master.put(bus, "command", &command.words(ticket));
        }
    }

    /// Removes all moves from the command queue, so that a move that never reached the master is not played
    /// in a later game.
    pub fn drop_queued_moves(&mut self) {
        let is_move = |command: &MasterCommand| matches!(command, MasterCommand::Play { .. });
        if self.commands.front().is_some_and(is_move) {
            self.ticket = None;
        }
        self.commands.retain(|command| !is_move(command));
    }

    pub fn decode_replies(&mut self) {
        let replies = [&self.master, &self.drawer].map(|robot| robot.is_readable().then(|| robot.replies()));
        let decoded = std::mem::replace(&mut self.decoded, replies);
        if decoded[0] != replies[0]
            && let Some(state) = MasterState::of(&self.master)
        {
            self.master_state = state;
        }
        if decoded[1] != replies[1]
            && let Some(state) = DrawerState::of(&self.drawer)
        {
            self.drawer_state = state;
        }
    }

    pub fn is_everyone_there(&self) -> bool {
        self.master.is_readable() && self.drawer.is_readable() && !self.supervision.iter().any(|robot| robot.is_away)
    }

    pub fn session_of(&self, role: Role) -> usize {
        [self.master.session, self.drawer.session][role as usize]
    }

    /// Whether the master waits for a person's move.
    pub fn awaits_person(&self) -> bool {
        self.is_settled() && [phase::COLUMN, phase::ROW].contains(&self.master_state.phase)
    }

    /// Whether the table accepts commands for the master: the robots are ready, and the table is not
    /// merely watching them.
    pub fn accepts_commands(&self) -> bool {
        self.is_ready && !self.settings.is_watching
    }

    pub fn accept(&mut self, mark: Mark, xy: Cell) -> Option<()> {
        self.state.allows(mark, xy).then(|| {
            self.announce_turn();
            for supervision in &mut self.supervision {
                supervision.failures = 0;
            }
            self.emit(Event::Move { mark, xy });
        })
    }

    pub fn announce_turn(&mut self) {
        let turn = Some((self.state.games, self.state.moves.len()));
        if std::mem::replace(&mut self.announced_turn, turn) != turn {
            self.emit(Event::Turn {
                mark: self.state.board().to_move(),
            });
        }
    }

    /// Ends the game in progress, if there is one. A decided game keeps its result, and an undecided game is abandoned.
    pub fn close_game(&mut self) {
        if self.state.stage == GameStage::Playing {
            self.emit(match self.state.finish() {
                Some(outcome) => {
                    let winner = outcome.winner();
                    Event::GameOver {
                        winner,
                        score: self.state.score.after(winner),
                    }
                }
                None => Event::Abandoned,
            });
        }
    }

    /// The random seed for the current turn. It depends only on the match's seed, the game number and the move count,
    /// so neither timing nor a restart changes the computer's move.
    pub fn seed_of_turn(&self) -> u64 {
        self.settings.seed ^ (u64::from(self.state.games) << 40) ^ (self.state.moves.len() as u64) << 32
    }

    pub fn turn(&self) -> (u32, usize) {
        (self.state.games, self.state.moves.len())
    }

    pub fn is_computers_turn(&self) -> bool {
        self.is_settled() && self.master_state.phase == phase::COMPUTER
    }
}
