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
/// Reads of the master that may go by without a command being served.
const IGNORED_READS: u32 = 100;
/// People who go on clicking while the master is away are not kept waiting for all of it afterwards.
const MAX_COMMANDS: usize = 8;

#[derive(Clone)]
pub struct TableState {
    pub settings: Settings,
    pub master: LoadedProgram,
    pub drawer: LoadedProgram,
    /// What was last read of each robot. It is out of date while that robot's program is not readable.
    pub master_state: MasterState,
    pub drawer_state: DrawerState,
    /// Each robot's count of replies when its state was last decoded.
    decoded: [Option<u32>; 2],
    /// Whether the match's drawer is guided by the host, as opposed to finding its own way.
    pub is_guided: bool,
    pub supervision: [Supervision; 2],
    pub state: MatchState,
    pub events: Vec<Event>,
    /// The game and the number of moves for which the turn was last announced.
    announced_turn: Option<(u32, usize)>,
    pub commands: VecDeque<MasterCommand>,
    /// The ticket of the first command, and the master's count of reads when that command was first sent.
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

/// How far the table has taken charge of one robot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RobotLife {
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
    pub life: RobotLife,
    /// The error that last halted the robot's program.
    pub fault: Option<Text>,
    /// How many times the robot's program has failed since the last move.
    pub failures: u32,
    /// The robot was loaded in the middle of a match, and people have not yet been told what that means.
    pub is_reload_untold: bool,
    pub is_away: bool,
}

impl Supervision {
    pub fn is_claimed(&self) -> bool {
        self.life != RobotLife::Unclaimed
    }
}

impl TableState {
    /// `sessions` are the master's and the drawer's.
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
        if self.is_obeying() && self.commands.back() != Some(&command) && self.commands.len() < MAX_COMMANDS {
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

    /// Whether the master holds this match, or is playing on its own.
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

    /// As they will be once the commands on their way have been served.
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
        // A win counts once its mark is drawn, and belongs with the score that is being reset.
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

    /// A move that never reached the master must not be played in a later game.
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

    /// Whether it would take a command.
    pub fn is_obeying(&self) -> bool {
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

    /// Ends a game that is still on. One that is decided keeps its result.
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

    /// It depends on the position in the match alone, so that neither timing nor a restart changes a move.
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
