//! One match: the master, the drawer, the players and the score.
//!
//! The truth is in the robots' variables. The table reads them ten times a second, turns what changed
//! into [`Event`]s, and writes back only what the robots cannot do alone: the computer's moves, what
//! infrared did not carry, and the state of a robot that lost it.

mod cables;
mod centre_buttons;
mod computer;
mod drawer_stops;
mod event;
mod flashed_drawer;
mod follow_master;
mod guide;
mod guiding;
mod infrared_relay;
mod match_state;
mod own_search;
mod program_recognition;
mod programs;
pub mod protocol;
mod restore_master;
mod robot_state;
mod role_recognition;
mod role_selection;
mod snapshot;
mod start_mark;
mod supervisor;
mod team_marks;
mod watchdog;

use std::collections::VecDeque;
use std::time::Duration;

use computer::Computer;
pub use event::{Cause, Event, Role, Ruling, Score, Stop, TimedEvent, Via};
pub use guide::Belief;
use guide::Guide;
use infrared_relay::Relay;
pub use match_state::{GameStage, MatchState};
pub use program_recognition::is_ours;
pub use programs::{Programs, STANDALONE_DRAWER};
use protocol::{Command, phase};
use robot_state::{DrawerState, MasterState};
pub use role_selection::RoleSelection;
use serde::{Deserialize, Serialize};
pub use snapshot::{Choice, Snapshot};
use supervisor::Supervision;
use team_marks::MarkKeeper;
use watchdog::Watchdog;

use super::bus::brake::BrakeRequest;
use super::bus::loaded_program::{LoadedProgram, RobotError};
use super::bus::{Bus, Job, LONGEST_STEP, Repeat};
use crate::games::players::Player;
use crate::games::players::team_mark::{TeamMark, TeamMarks};
use crate::games::rules::{Cell, Mark};
use crate::message::{Text, english_only, text};

const RESEND: Duration = Duration::from_millis(200);
/// Reads of the master that may go by without a command being served.
const IGNORED_READS: u32 = 100;
/// People who go on clicking while the master is away are not kept waiting for all of it afterwards.
const MAX_COMMANDS: usize = 8;

/// A recording's header holds these, so a new field needs a default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    pub players: [Player; 2],
    /// End after this many games.
    pub games: Option<u32>,
    /// Somebody is there to put things right, so a stop need not be the end.
    #[serde(default)]
    pub is_attended: bool,
    pub seed: u64,
    /// Tells this match from any other that the master may hold. Never 0.
    pub match_id: i16,
    /// The robots play on their own, and the table only reads them.
    #[serde(default)]
    pub is_watching: bool,
    /// The robots' lights are read too, for a page that shows them.
    #[serde(default)]
    pub reads_lights: bool,
    /// The match so far, if it was interrupted.
    pub resumed: Option<MatchState>,
    /// The robots may have played another match since this one was interrupted.
    #[serde(default)]
    pub was_another_played: bool,
    /// The id of the stored match that the robots played last. A new match starts afresh if the master still holds
    /// that match, so that its results are not stored twice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous_match: Option<i16>,
    #[serde(default, skip_serializing_if = "TeamMarks::are_usual")]
    pub marks: TeamMarks,
}

impl Settings {
    /// For a new match that nobody attends, and that does not end.
    pub fn new(players: [Player; 2], seed: u64) -> Self {
        Self {
            players,
            games: None,
            is_attended: false,
            seed,
            match_id: 1,
            is_watching: false,
            reads_lights: false,
            resumed: None,
            was_another_played: false,
            previous_match: None,
            marks: TeamMarks::default(),
        }
    }
}

/// What people can ask of a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Begin,
    Play(Cell),
    /// Gives a side to the computer, or back.
    Swap(Mark),
    Seat(Mark, Player),
    /// This side's program has failed, for this reason.
    Forfeit(Mark, #[serde(with = "english_only")] Option<Text>),
    /// What this side draws from the next game on.
    DrawAs(Mark, Option<TeamMark>),
    /// So many levels up, or down.
    ChangeLevel(i16),
    /// Whether the computer waits for [`Self::Step`] before each of its moves.
    Pause(bool),
    Step,
    DrawAgain,
    Abandon,
    ResetScore,
    /// The answer to [`Stop::unsure_of`]: the mark is on the paper.
    MarkIsThere,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Done,
    Stopped(Stop),
    Failed(Role, RobotError),
}

#[derive(Clone)]
pub struct Table {
    settings: Settings,
    master: LoadedProgram,
    drawer: LoadedProgram,
    /// What was last read of each robot. It is out of date while a program is not readable.
    master_state: MasterState,
    drawer_state: DrawerState,
    /// Each robot's count of replies when its state was last decoded.
    decoded: [Option<u32>; 2],
    /// `None` for a drawer that finds its own way.
    guide: Option<Guide>,
    flashed_drawer: flashed_drawer::FlashedDrawer,
    supervision: [Supervision; 2],
    state: MatchState,
    events: Vec<Event>,
    /// What people have asked for since [`Self::take_inputs`].
    inputs: Vec<Input>,
    computer: Computer,
    commands: VecDeque<Command>,
    /// The ticket of the first command, and the master's reads when it was first sent.
    ticket: Option<(i16, u32)>,
    resend: Repeat,
    watchdog: Watchdog,
    marks: MarkKeeper,
    relay: Relay,
    cables: cables::Cables,
    follower: follow_master::Follower,
    restoration: restore_master::Restoration,
    is_ready: bool,
    last_step: Duration,
    /// Whether the drawer has been read again since it first seemed stuck.
    is_checking_drawer: bool,
    stop: Option<Stop>,
    ending: Option<Ending>,
}

impl Table {
    /// `sessions` are the master's and the drawer's.
    pub fn new(settings: Settings, programs: &Programs, sessions: [usize; 2]) -> Self {
        let state = settings.resumed.clone().unwrap_or_default();
        let master = programs.clone().hosted().on_session(Role::Master, sessions[0]);
        let present = if settings.resumed.is_some() {
            &state.marks
        } else {
            &settings.marks
        };
        let marks = MarkKeeper::new(settings.marks.clone(), present);
        Self {
            master,
            drawer: programs.on_session(Role::Drawer, sessions[1]),
            master_state: MasterState::default(),
            drawer_state: DrawerState::default(),
            decoded: [None; 2],
            guide: programs.is_guided().then(|| Guide::new(programs.calibration())),
            flashed_drawer: flashed_drawer::FlashedDrawer::default(),
            supervision: Default::default(),
            state,
            events: Vec::new(),
            inputs: Vec::new(),
            computer: Computer::new(&settings.players),
            commands: VecDeque::new(),
            ticket: None,
            resend: Repeat::default(),
            watchdog: Watchdog::default(),
            marks,
            relay: Relay::default(),
            cables: cables::Cables::default(),
            follower: follow_master::Follower::default(),
            restoration: restore_master::Restoration::default(),
            is_ready: false,
            last_step: Duration::ZERO,
            is_checking_drawer: false,
            stop: None,
            ending: None,
            settings,
        }
    }

    pub fn state(&self) -> &MatchState {
        &self.state
    }

    pub fn stop(&self) -> Option<&Stop> {
        self.stop.as_ref()
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// With the traffic, these are all that it takes to replay a match.
    pub fn take_inputs(&mut self) -> Vec<Input> {
        std::mem::take(&mut self.inputs)
    }

    fn is_settled(&self) -> bool {
        self.is_ready
            && !self.supervision[Role::Master as usize].is_away
            && self.commands.is_empty()
            && self.master.is_readable()
            && (self.settings.is_watching || self.master_state.match_id == self.settings.match_id)
    }

    fn is_frozen(&self) -> bool {
        self.master_state.phase == phase::FROZEN
    }

    pub fn is_everyone_there(&self) -> bool {
        self.master.is_readable() && self.drawer.is_readable() && !self.supervision.iter().any(|robot| robot.is_away)
    }

    pub fn role_of(&self, session: usize) -> Role {
        if session == self.master.session {
            Role::Master
        } else {
            Role::Drawer
        }
    }

    pub fn session_of(&self, role: Role) -> usize {
        [self.master.session, self.drawer.session][role as usize]
    }

    /// Whether the master waits for a person's move.
    pub fn awaits_person(&self) -> bool {
        self.is_settled() && [phase::COLUMN, phase::ROW].contains(&self.master_state.phase)
    }

    /// Whether a game can begin, as far as the robots are concerned.
    pub fn awaits_game(&self) -> bool {
        if self.state.stage != GameStage::Parked {
            return false;
        }
        let is_idle = self.is_settled() && self.master_state.is_idle();
        let is_drawer_ready = self.drawer.is_readable() && self.are_marks_ready();
        is_idle && is_drawer_ready && !self.has_played_enough()
    }

    /// Whether it would take a command.
    pub fn is_obeying(&self) -> bool {
        self.is_ready && !self.settings.is_watching
    }

    pub fn is_watching(&self) -> bool {
        self.settings.is_watching
    }

    /// The master's level, while it is not the one that the players ask for.
    pub fn level_to_correct(&self) -> Option<std::cmp::Ordering> {
        let wanted = Player::shared_level(&self.settings.players)?;
        Some(self.master_state.level.cmp(&wanted)).filter(|order| order.is_ne() && self.state.games == 0)
    }

    /// Whether the side to move was meant for the computer, and has yet to be handed to it.
    pub fn is_side_to_hand_over(&self) -> bool {
        let side = self.state.board().to_move() as usize;
        self.state.games == 1 && self.state.moves.len() < 2 && !self.settings.players[side].is_person()
    }

    pub fn set_attended(&mut self, is_attended: bool) {
        self.settings.is_attended = is_attended;
    }

    fn has_played_enough(&self) -> bool {
        self.settings.games.is_some_and(|games| self.state.finished >= games)
    }

    pub fn input(&mut self, input: Input) {
        self.inputs.push(input.clone());
        self.obey(input);
    }

    fn obey(&mut self, input: Input) {
        let command = match input {
            Input::Begin => Command::Begin,
            Input::Play(cell) => Command::Play {
                moves: self.state.moves.len(),
                cell,
            },
            Input::Swap(mark) => self.hand_over(mark, !self.computers_sides()[mark as usize]),
            Input::Seat(mark, player) => {
                self.computer.seat(mark, &player, self.computers_sides());
                self.hand_over(mark, !player.is_person())
            }
            Input::Forfeit(mark, reason) => {
                self.emit(Event::Forfeit { mark, reason });
                self.hand_over(mark, false)
            }
            Input::DrawAs(mark, figure) => return self.marks.wanted.set(mark, figure),
            Input::ChangeLevel(steps) => return self.computer.change_level(steps.signum()),
            Input::Pause(is_paused) => {
                self.computer.is_paused = is_paused;
                return;
            }
            Input::Step => return self.allow_one_move(),
            Input::DrawAgain => Command::DrawAgain,
            Input::Abandon => Command::Abandon,
            Input::ResetScore => Command::ResetScore,
            Input::MarkIsThere => return self.relay.vouch(self.stop.as_ref().and_then(|stop| stop.unsure_of)),
        };
        if self.is_obeying() && self.commands.back() != Some(&command) && self.commands.len() < MAX_COMMANDS {
            self.commands.push_back(command);
        }
    }

    /// As they will be once the commands on their way have been served.
    fn computers_sides(&self) -> [bool; 2] {
        let asked = |command: &Command| {
            if let Command::SetComputer(sides) = command {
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

    fn hand_over(&self, mark: Mark, to_computer: bool) -> Command {
        let mut sides = self.computers_sides();
        sides[mark as usize] = to_computer;
        Command::SetComputer(sides)
    }

    /// Ends the match here.
    pub fn finish(&mut self) {
        self.ending.get_or_insert(Ending::Done);
    }

    /// How to leave the robots still. The drawer is paused unless the match came to its end.
    pub fn brake_requests(&self) -> Vec<BrakeRequest> {
        let pause = self
            .drawer
            .address("paused")
            .filter(|_| self.ending != Some(Ending::Done));
        let touched = [(&self.master, None), (&self.drawer, pause)]
            .into_iter()
            .zip(&self.supervision);
        touched
            .filter(|(_, supervision)| supervision.is_claimed)
            .map(|((robot, pause), _)| BrakeRequest {
                session: robot.session,
                pause,
                may_keep_running: robot.is_readable(),
            })
            .collect()
    }

    fn emit(&mut self, event: Event) {
        tracing::debug!(?event);
        self.state.apply(&event);
        self.events.push(event);
    }

    fn halt(&mut self, stop: Stop, is_final: bool) {
        if self.stop.as_ref() != Some(&stop) {
            self.emit(Event::Stopped(stop.clone()));
        }
        if is_final || !self.settings.is_attended {
            self.ending = Some(Ending::Stopped(stop.clone()));
        }
        self.stop = Some(stop);
    }

    fn send_commands(&mut self, bus: &mut Bus, now: Duration) {
        let served = self.master_state.served;
        let reads = bus.sessions[self.master.session].reads.1;
        if self.ticket.take_if(|(ticket, _)| *ticket == served).is_some() {
            self.commands.pop_front();
            self.resend = Repeat::default();
        }
        let Some(command) = self.commands.front() else { return };
        // A win counts once its mark is drawn, and belongs with the score that is being reset.
        let is_result_pending = self.state.stage == GameStage::Playing && self.state.finish().is_some();
        if *command == Command::ResetScore && self.ticket.is_none() && is_result_pending && !self.is_frozen() {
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
    fn drop_queued_moves(&mut self) {
        let is_move = |command: &Command| matches!(command, Command::Play { .. });
        if self.commands.front().is_some_and(is_move) {
            self.ticket = None;
        }
        self.commands.retain(|command| !is_move(command));
    }

    fn end_when_played_enough(&mut self) {
        if self.state.stage == GameStage::Parked && self.has_played_enough() {
            self.finish();
        }
    }

    fn decode_replies(&mut self) {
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

    fn watch(&mut self, bus: &mut Bus, now: Duration) {
        let are_met = self.master.step(bus, now).and(self.drawer.step(bus, now)).is_ok();
        self.decode_replies();
        if are_met && self.master.is_readable() && self.drawer.is_readable() {
            if !std::mem::replace(&mut self.is_ready, true) {
                self.emit(Event::Ready);
            }
            self.follow_master();
            self.watch_drawer(bus);
            self.watch_for_stalls(bus, now);
            self.end_when_played_enough();
        }
    }
}

impl Job for Table {
    fn step(&mut self, bus: &mut Bus, now: Duration) {
        if now >= std::mem::replace(&mut self.last_step, now) + LONGEST_STEP {
            // The host was suspended, and the answers that waited for it are old.
            self.master.refresh(bus);
            self.drawer.refresh(bus);
        }
        for robot in [&self.master, &self.drawer] {
            bus.sessions[robot.session].reads_lights = self.settings.reads_lights;
        }
        if self.settings.is_watching {
            return self.watch(bus, now);
        }
        self.supervise(bus, now);
        self.guide_drawer(bus, now);
        if self.ending.is_some() || !self.master.is_readable() || !self.restore_master(bus, now) {
            return;
        }
        if self.drawer.is_readable() {
            self.keep_marks(bus, now);
        }
        self.follow_master();
        if self.drawer.is_readable() {
            self.watch_drawer(bus);
        }
        self.watch_for_stalls(bus, now);
        self.send_heartbeat(bus, now);
        self.send_commands(bus, now);
        self.play_for_the_computer();
        self.end_when_played_enough();
        if self.drawer.is_readable() {
            self.relay.step(
                (&mut self.master, &self.master_state),
                (&self.drawer, &self.drawer_state),
                bus,
                now,
            );
        }
        if self.master.is_readable() {
            self.share_level(bus, now);
        }
    }

    fn is_finished(&self) -> bool {
        self.ending.is_some()
    }
}
