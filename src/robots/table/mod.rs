//! One match: the master, the drawer, the players and the score.
//!
//! The robots' variables are the source of truth. The table reads them ten times a second, and turns the changes into
//! [`Event`]s. It writes only what the robots cannot supply themselves: the computer's moves, messages that infrared
//! failed to deliver, and the state of a robot that was restarted.

mod centre_buttons;
mod computer_player;
mod custom_search_detection;
mod drawer_guide;
mod drawer_stops;
mod event;
mod flashed_drawer;
mod follow_master;
mod guiding_policy;
mod infrared_relay;
mod match_state;
mod program_recognition;
mod programs;
pub mod protocol;
mod restore_master;
mod robot_state;
mod role_recognition;
mod role_selection;
mod settings;
mod snapshot;
mod stall_watchdog;
mod start_mark;
mod supervisor;
mod swapped_cables;
mod table_state;
mod team_marks;

use std::time::Duration;

use computer_player::Computer;
use drawer_guide::Guide;
pub use drawer_guide::PoseEstimate;
use drawer_stops::DrawerStops;
pub use event::{Cause, Event, Role, Ruling, Score, Stop, TimedEvent, Via};
use follow_master::Follower;
use infrared_relay::Relay;
pub use match_state::{GameStage, MatchState};
pub use program_recognition::is_ours;
pub use programs::{Programs, STANDALONE_DRAWER};
use protocol::MasterCommand;
use restore_master::Restoration;
pub use role_selection::RoleSelection;
pub use settings::{Input, Settings};
pub use snapshot::{Cursor, Snapshot};
use stall_watchdog::Watchdog;
use supervisor::Supervisor;
pub use table_state::Ending;
use table_state::TableState;
use team_marks::MarkKeeper;

use super::bus::motor_stop::BrakeRequest;
use super::bus::{Bus, Job, LONGEST_STEP};
use crate::games::players::Player;
use crate::games::rules::Mark;

/// The job that runs one match between the two robots. It consists of components that each own their data and work on
/// the shared [`TableState`]. [`Job::step`] runs the components in order.
#[derive(Clone)]
pub struct Table {
    shared: TableState,
    supervisor: Supervisor,
    /// The component that corrects the drawer's position. `None` for a standalone drawer, which navigates by itself.
    guide: Option<Guide>,
    restoration: Restoration,
    marks: MarkKeeper,
    follower: Follower,
    drawer_stops: DrawerStops,
    watchdog: Watchdog,
    computer: Computer,
    relay: Relay,
    /// The user inputs received since the last call to [`Self::take_inputs`].
    inputs: Vec<Input>,
    last_step: Duration,
}

impl Table {
    /// Creates a table. `sessions` holds the bus's session indices of the master and of the drawer, in that order.
    pub fn new(settings: Settings, programs: &Programs, sessions: [usize; 2]) -> Self {
        let present_marks = settings.resumed.as_ref().map_or(&settings.marks, |state| &state.marks);
        Self {
            supervisor: Supervisor::default(),
            guide: programs.is_guided().then(|| Guide::new(programs.calibration())),
            restoration: Restoration::default(),
            marks: MarkKeeper::new(settings.marks.clone(), present_marks),
            follower: Follower::default(),
            drawer_stops: DrawerStops::default(),
            watchdog: Watchdog::default(),
            computer: Computer::new(&settings.players),
            relay: Relay::default(),
            inputs: Vec::new(),
            last_step: Duration::ZERO,
            shared: TableState::new(settings, programs, sessions),
        }
    }

    pub fn state(&self) -> &MatchState {
        &self.shared.state
    }

    pub fn stop(&self) -> Option<&Stop> {
        self.shared.stop.as_ref()
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.shared.ending.as_ref()
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.shared.events)
    }

    /// Returns and clears the user inputs received since the last call. These inputs and the traffic on the links are
    /// enough to replay a match.
    pub fn take_inputs(&mut self) -> Vec<Input> {
        std::mem::take(&mut self.inputs)
    }

    pub fn role_of(&self, session: usize) -> Role {
        if session == self.shared.master.session {
            Role::Master
        } else {
            Role::Drawer
        }
    }

    /// Whether both robots are ready for a new game, and the match still has games to play.
    pub fn awaits_game(&self) -> bool {
        if self.shared.state.stage != GameStage::Parked {
            return false;
        }
        let is_idle = self.shared.is_settled() && self.shared.master_state.is_idle();
        let is_drawer_ready = self.shared.drawer.is_readable() && self.marks.is_ready(&self.shared);
        is_idle && is_drawer_ready && !self.shared.has_played_enough()
    }

    pub fn is_watching(&self) -> bool {
        self.shared.settings.is_watching
    }

    /// Before the first game, whether the master's level is below or above the level that the configured players need.
    /// `None` if the level is right, if no level is needed, or once a game has begun.
    pub fn level_to_correct(&self) -> Option<std::cmp::Ordering> {
        let wanted = Player::shared_level(&self.shared.settings.players)?;
        Some(self.shared.master_state.level.cmp(&wanted)).filter(|order| order.is_ne() && self.shared.state.games == 0)
    }

    /// Whether the side to move is configured as a computer player and is at its first turn of the match. That is when
    /// a flashed master must be told, by a long press, to play the side itself.
    pub fn is_side_to_hand_over(&self) -> bool {
        let side = self.shared.state.board().to_move() as usize;
        self.shared.state.games == 1
            && self.shared.state.moves.len() < 2
            && !self.shared.settings.players[side].is_person()
    }

    pub fn set_attended(&mut self, is_attended: bool) {
        self.shared.settings.is_attended = is_attended;
    }

    pub fn input(&mut self, input: Input) {
        self.inputs.push(input.clone());
        let command = match input {
            Input::Begin => MasterCommand::Begin,
            Input::Play(cell) => return self.shared.queue_move(cell),
            Input::Swap(mark) => self
                .shared
                .hand_over(mark, !self.shared.computers_sides()[mark as usize]),
            Input::Seat(mark, player) => {
                self.computer.seat(mark, &player, self.shared.computers_sides());
                self.shared.hand_over(mark, !player.is_person())
            }
            Input::Forfeit(mark, reason) => {
                self.shared.emit(Event::Forfeit { mark, reason });
                self.shared.hand_over(mark, false)
            }
            Input::DrawAs(mark, figure) => return self.marks.wanted.set(mark, figure),
            Input::ChangeLevel(steps) => return self.computer.change_level(steps.signum()),
            Input::Pause(is_paused) => {
                self.computer.is_paused = is_paused;
                return;
            }
            Input::Step => return self.computer.allow_one_move(&self.shared),
            Input::DrawAgain => MasterCommand::DrawAgain,
            Input::Abandon => MasterCommand::Abandon,
            Input::ResetScore => MasterCommand::ResetScore,
            Input::MarkIsThere => {
                return self
                    .relay
                    .confirm_drawn(self.shared.stop.as_ref().and_then(|stop| stop.unsure_of));
            }
        };
        self.shared.queue(command);
    }

    /// Ends the match here.
    pub fn finish(&mut self) {
        self.shared.ending.get_or_insert(Ending::Done);
    }

    /// The requests that stop the motors of the robots that this table controls. The drawer is also told to pause,
    /// unless the match ended normally.
    pub fn brake_requests(&self) -> Vec<BrakeRequest> {
        let pause = self
            .shared
            .drawer
            .address("paused")
            .filter(|_| self.shared.ending != Some(Ending::Done));
        let touched = [(&self.shared.master, None), (&self.shared.drawer, pause)]
            .into_iter()
            .zip(&self.shared.supervision);
        touched
            .filter(|(_, supervision)| supervision.is_claimed())
            .map(|((robot, pause), _)| BrakeRequest {
                session: robot.session,
                pause,
                may_keep_running: robot.is_readable(),
            })
            .collect()
    }

    fn end_when_played_enough(&mut self) {
        if self.shared.state.stage == GameStage::Parked && self.shared.has_played_enough() {
            self.finish();
        }
    }

    pub fn is_everyone_there(&self) -> bool {
        self.shared.is_everyone_there()
    }

    pub fn session_of(&self, role: Role) -> usize {
        self.shared.session_of(role)
    }

    /// Whether the master waits for a person's move.
    pub fn awaits_person(&self) -> bool {
        self.shared.awaits_person()
    }

    /// Whether the table accepts commands for the master: the robots are ready, and the table is not
    /// merely watching them.
    pub fn accepts_commands(&self) -> bool {
        self.shared.accepts_commands()
    }

    pub fn seed_of_turn(&self) -> u64 {
        self.shared.seed_of_turn()
    }

    /// Whether the drawer can draw the teams' custom marks. Only the guided drawer's program has enough
    /// memory for them.
    pub fn can_draw_own_marks(&self) -> bool {
        self.shared.is_guided
    }

    pub fn is_paused(&self) -> bool {
        self.computer.is_paused
    }

    pub fn awaits_step(&self) -> bool {
        self.computer.awaits_step(&self.shared)
    }

    pub fn awaits_program(&self) -> Option<Mark> {
        self.computer.awaits_program(&self.shared)
    }

    pub fn level(&self) -> i16 {
        self.computer.level(&self.shared)
    }

    /// Turns what has changed on the robots into events, and stops the match if a robot cannot go on.
    fn follow_robots(&mut self, bus: &mut Bus, now: Duration) {
        let table = &mut self.shared;
        self.follower
            .step(table, &mut self.computer, &self.relay, &mut self.watchdog);
        if table.drawer.is_readable() {
            self.drawer_stops.step(table, bus);
        }
        self.watchdog.watch_for_stalls(table, &self.computer, bus, now);
    }

    /// Runs one step of a match between flashed robots. The table only reads their variables, and writes nothing.
    fn watch(&mut self, bus: &mut Bus, now: Duration) {
        let table = &mut self.shared;
        let are_met = table.master.step(bus, now).and(table.drawer.step(bus, now)).is_ok();
        table.decode_replies();
        if are_met && table.master.is_readable() && table.drawer.is_readable() {
            if !std::mem::replace(&mut table.is_ready, true) {
                table.emit(Event::Ready);
            }
            self.follow_robots(bus, now);
            self.end_when_played_enough();
        }
    }

    /// Keeps both robots loaded, guided and up to date with the match. Returns whether the master is running the match.
    fn maintain_robots(&mut self, bus: &mut Bus, now: Duration) -> bool {
        let table = &mut self.shared;
        self.supervisor.step(table, &mut self.restoration, bus, now);
        if let Some(guide) = &mut self.guide {
            guiding_policy::guide_drawer(table, guide, !self.marks.lacks_figures(table), bus, now);
        }
        let is_running = table.ending.is_none()
            && table.master.is_readable()
            && self
                .restoration
                .step(table, &self.computer, &mut self.drawer_stops, bus, now);
        if is_running && table.drawer.is_readable() {
            self.marks.step(table, bus, now);
        }
        is_running
    }

    /// Sends the robots what they need from the host: the heartbeat, commands, the computer's moves, relayed
    /// messages and the level.
    fn write_to_robots(&mut self, bus: &mut Bus, now: Duration) {
        let table = &mut self.shared;
        self.watchdog.send_heartbeat(table, &self.computer, bus, now);
        table.send_commands(bus, now);
        self.computer.play(table);
        if table.drawer.is_readable() {
            self.relay.step(table, bus, now);
        }
        if table.master.is_readable() {
            self.computer.share_level(table, bus, now);
        }
    }
}

impl Job for Table {
    fn step(&mut self, bus: &mut Bus, now: Duration) {
        let table = &mut self.shared;
        if now >= std::mem::replace(&mut self.last_step, now) + LONGEST_STEP {
            // The host was suspended, so the replies that were buffered meanwhile are stale.
            table.master.refresh(bus);
            table.drawer.refresh(bus);
        }
        for robot in [&table.master, &table.drawer] {
            bus.sessions[robot.session].reads_lights = table.settings.reads_lights;
        }
        if table.settings.is_watching {
            self.watch(bus, now);
        } else if self.maintain_robots(bus, now) {
            self.follow_robots(bus, now);
            self.write_to_robots(bus, now);
            self.end_when_played_enough();
        }
    }

    fn is_finished(&self) -> bool {
        self.shared.ending.is_some()
    }
}
