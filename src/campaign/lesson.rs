//! One simulated lesson: two robots, an optional host, the pupils, and the umpire that checks the invariants. A lesson
//! can be cloned at any moment.

use std::sync::Arc;
use std::time::Duration;

use super::disturbance::{Act, Purpose, Sequence};
use super::host::LessonHost;
use super::invariant_checker::{Placing, Umpire, UmpireFinding};
use super::pupils::{GamePlan, Pupils};
use super::robot_memory::RobotMemory;
use crate::games::players::Player;
use crate::robots::sheet::DRAWER_START;
use crate::robots::table::{Cause, Ending, Event, GameStage, Input, MatchState, Programs, Role, Settings};
use crate::robots::transport::DONGLE_OPEN_DELAY;
use crate::simulator::cable_and_dongle::Port;
use crate::simulator::injected_fault::InjectedFault;
use crate::simulator::simulated_table::{SimulatedTable, TableSetup};
use crate::simulator::thymio::Button;

/// The simulated time after which a lesson counts as hung. It is several times as long as the longest lesson.
const HANG_TIMEOUT: Duration = Duration::from_secs(900);
/// The seconds that the teacher waits before she restarts a host that has ended its match.
const RESTART_DELAY_SECONDS: f64 = 3.0;

#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// Whether the only injected faults were lost frames and infrared errors. Such faults must never stop a match.
    pub is_mild: bool,
    pub stops: Vec<Cause>,
    /// Whether a game was given up because the table reported that it had missed moves.
    pub was_abandoned: bool,
    pub illegible_marks: u32,
    /// A description of the invariant that was violated, if any. It begins with the kind of violation and a colon, as
    /// in `"lost: ..."`.
    pub wrong: Option<String>,
}

#[derive(Clone)]
pub struct Lesson {
    host: LessonHost,
    /// Whether the teacher wants a new host. It is started as soon as the previous host has exited.
    is_host_wanted: bool,
    suspended_until: Duration,
    settings: Settings,
    programs: Arc<Programs>,
    /// The state of the match according to the journal, or `None` until the first event is written.
    journal: Option<MatchState>,
    memory: RobotMemory,
    pupils: Pupils,
    /// The acts that the well-behaved pupils are carrying out. `disturbances` holds the acts of everybody else.
    pupils_sequence: Sequence,
    disturbances: Vec<Sequence>,
    umpire: Umpire,
    findings: Findings,
    began: Duration,
    is_over: bool,
}

impl Lesson {
    /// Creates a lesson. A drawer that navigates without the host's guidance is calibrated first. Then a host is
    /// started or, for a standalone plan, the robots are flashed.
    pub fn new(setup: &TableSetup, programs: &Programs, players: [Player; 2], plan: GamePlan) -> Self {
        let mut simulation = SimulatedTable::new(setup);
        let calibration = if programs.is_guided() {
            None
        } else {
            simulation.calibrate().ok()
        };
        let programs = programs.clone().calibrated(calibration.as_ref());
        let mut findings = Findings::default();
        if plan.is_standalone {
            match simulation.clone().go_standalone(&programs) {
                Ok(flashed) => simulation = flashed,
                Err(error) => findings.wrong = Some(format!("hung: flashing failed: {error:?}")),
            }
        }
        simulation.change_sheet();
        let settings = Settings {
            players,
            games: None,
            marks: crate::games::players::team_mark::TeamMarks::default(),
            is_attended: true,
            seed: setup.seed,
            match_id: 1,
            is_watching: false,
            reads_lights: false,
            was_another_played: false,
            previous_match: None,
            resumed: None,
        };
        let memory = RobotMemory::new(&programs, setup.firmware);
        let began = simulation.world.now();
        let mut host = LessonHost::Absent(Box::new(simulation));
        if !plan.is_standalone {
            host.play(settings.clone(), &programs);
        }
        Self {
            host,
            is_host_wanted: false,
            suspended_until: Duration::ZERO,
            settings,
            programs: Arc::new(programs),
            journal: None,
            memory,
            pupils: Pupils::new(plan, memory),
            pupils_sequence: Sequence::default(),
            disturbances: Vec::new(),
            umpire: Umpire::new(memory),
            is_over: findings.wrong.is_some(),
            findings,
            began,
        }
    }

    /// Returns the simulated time since the lesson began.
    pub fn elapsed(&mut self) -> Duration {
        self.host.now() - self.began
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Adds a sequence of disturbing acts, which starts at the current simulated time.
    pub fn add(&mut self, sequence: Sequence) {
        self.disturbances.push(sequence.starting_at(self.host.now()));
    }

    pub fn play_to_the_end(mut self) -> Findings {
        while !self.is_over {
            self.step();
        }
        Findings {
            illegible_marks: self.umpire.illegible,
            ..self.findings
        }
    }

    /// Advances the lesson by one time step of at most 50 ms.
    pub fn step(&mut self) {
        self.let_people_act();
        if let Err(wrong) = self.advance() {
            tracing::info!("{:8.2} {wrong}", self.elapsed().as_secs_f64());
            self.findings.wrong = Some(wrong);
            self.is_over = true;
        }
    }

    fn let_people_act(&mut self) {
        let now = self.host.now();
        if self.pupils_sequence.is_done()
            && let Some(next) = self.pupils.decide(&mut self.host, &self.umpire)
        {
            self.pupils_sequence = next.starting_at(now);
        }
        let is_drawer_running = self.memory.is_drawer_running(&self.host.simulation_mut().world);
        let mut due = Vec::new();
        for sequence in self.disturbances.iter_mut().chain([&mut self.pupils_sequence]) {
            due.extend(std::iter::from_fn(|| sequence.take_due(now, is_drawer_running)));
        }
        self.disturbances.retain(|sequence| !sequence.is_done());
        for act in due {
            tracing::info!("{:8.2} {act:?}", self.elapsed().as_secs_f64());
            self.perform(act);
        }
    }

    fn perform(&mut self, act: Act) {
        let now = self.host.now();
        let simulation = self.host.simulation_mut();
        // The cables can be swapped only if both are unplugged. Otherwise, just plug them back in.
        if act == Act::Fault(InjectedFault::SwapCables) && simulation.world.ports.iter().any(Port::is_plugged) {
            return simulation.plug_all(true);
        }
        let was_lifted = simulation.world.robots[Role::Drawer as usize].body.lifted;
        act.perform_on(simulation);
        match act {
            Act::FingerDown(Role::Master, Button::Center, Purpose::Play) => self.umpire.note_press(&simulation.world),
            Act::FingerUp(Role::Master, Button::Center) => self.umpire.note_release(now),
            Act::PutDrawerDown(place) if was_lifted => {
                self.umpire.placing = match (place, self.umpire.placing) {
                    (Some(DRAWER_START), _) => Placing::OnItsMark,
                    (None, Placing::Adrift) => Placing::Adrift,
                    _ => Placing::Astray,
                };
            }
            Act::ChangeSheet => self.umpire.note_fresh_sheet(&simulation.world),
            Act::KillHost => self.host.kill(),
            Act::QuitHost => self.host.quit(),
            Act::StartHost => {
                self.is_host_wanted = matches!(self.host, LessonHost::Absent(_) | LessonHost::Braking(..));
            }
            Act::SuspendHost(length) => self.suspended_until = now + length,
            Act::ClickBegin | Act::ClickCell(_) | Act::Ask(_) => self.click(act),
            _ => {}
        }
    }

    fn click(&mut self, act: Act) {
        let is_suspended = self.host.now() < self.suspended_until;
        let Some(driver) = self.host.driver().filter(|_| !is_suspended) else {
            return;
        };
        match act {
            Act::ClickBegin => driver.begin_game(),
            Act::ClickCell(cell) if driver.awaits_move() => {
                self.umpire.note_click(driver.table.state(), cell);
                driver.script.moves.push_back(cell);
            }
            Act::Ask(input) => {
                match input {
                    Input::DrawAgain => self.umpire.note_redraw(),
                    Input::MarkIsThere => self
                        .umpire
                        .note_confirmed_on_paper(driver.table.stop().and_then(|stop| stop.unsure_of)),
                    _ => {}
                }
                driver.table.input(input);
            }
            _ => {}
        }
    }

    fn advance(&mut self) -> UmpireFinding {
        if matches!(self.host, LessonHost::Absent(_)) && std::mem::take(&mut self.is_host_wanted) {
            // A real host stays silent for `DONGLE_OPEN_DELAY` after it opens a dongle. Model that as a suspension.
            let is_on_a_radio = self.host.simulation_mut().world.ports.len() == 1;
            self.suspended_until = self.host.now() + DONGLE_OPEN_DELAY * u32::from(is_on_a_radio);
            self.host.choose_robots(self.settings.match_id, &self.programs);
        }
        let is_suspended = self.host.now() < self.suspended_until;
        let was_asking = self.host.is_asking_for_the_master();
        let events = self.host.step(is_suspended);
        let is_listening = !is_suspended && self.host.driver().is_some();
        self.umpire.watch(&self.host.simulation_mut().world, is_listening)?;
        let events_end_a_stop = events.contains(&Event::Resumed);
        for event in events {
            self.write_in_journal(&event)?;
        }
        match self.host.has_chosen_rightly() {
            Some(true) => {
                let settings = Settings {
                    resumed: self.journal.clone(),
                    ..self.settings.clone()
                };
                self.host.play(settings, &self.programs);
            }
            // Somebody pressed the drawer's button, so the wrong robot became the master. The teacher notices, and
            // repeats the role selection.
            Some(false) => self.host.choose_robots(self.settings.match_id, &self.programs),
            None => {}
        }
        if was_asking && events_end_a_stop && self.host.has_swapped_roles() {
            // The host asked which robot is the master, and somebody pressed the drawer's button. The teacher therefore
            // repeats the role selection.
            self.host.choose_robots(self.settings.match_id, &self.programs);
        }
        if let Some(ending) = self.host.driver().and_then(|driver| driver.table.ending().cloned()) {
            tracing::info!("{:8.2} {ending:?}", self.elapsed().as_secs_f64());
            if matches!(ending, Ending::Failed(..)) {
                self.findings.stops.push(Cause::NoAnswer);
            }
            self.host.quit();
            self.add(Sequence::default().wait(RESTART_DELAY_SECONDS).then(Act::StartHost));
        }
        if self.has_ended() {
            self.is_over = true;
            return self.umpire.check_unreported_faults();
        }
        if self.elapsed() > HANG_TIMEOUT {
            Err("hung: the match never ended".to_owned())
        } else {
            Ok(())
        }
    }

    fn write_in_journal(&mut self, event: &Event) -> UmpireFinding {
        tracing::info!("{:8.2} {event:?}", self.elapsed().as_secs_f64());
        let journal = self.journal.get_or_insert_default();
        self.umpire.check_event(event, journal)?;
        journal.apply(event);
        if let Event::Stopped(stop) = event {
            self.findings.stops.push(stop.cause);
            self.findings.was_abandoned |= stop.cause == Cause::MissedMoves;
        }
        Ok(())
    }

    /// Whether the lesson is over: the planned games are played, the drawer is back on its start mark, no acts are
    /// pending, and the host, if there is one, has caught up with the master.
    fn has_ended(&mut self) -> bool {
        if self.umpire.games < self.pupils.plan.whole_game
            || !self.disturbances.is_empty()
            || !self.pupils_sequence.is_done()
        {
            return false;
        }
        let Some(master) = self.memory.master(&self.host.simulation_mut().world) else {
            return false;
        };
        let has_caught_up = self.host.driver().is_some_and(|driver| {
            let state = driver.table.state();
            driver.awaits_game() && state.stage == GameStage::Parked && state.games as i16 == master.games
        });
        master.is_between_games() && !master.is_waiting && (has_caught_up || self.pupils.plan.is_standalone)
    }
}
