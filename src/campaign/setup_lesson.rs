//! A simulated lesson that begins at the page's welcome screen. A teacher sets up two robots through the real
//! `Classroom` state machine, and plays one move.
//!
//! Whatever disturbances happen meanwhile, that move must be drawn in its cell and be the only move, unless the table
//! stops and says why. The motors must be still when a calibration ends.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::disturbance::{Act, Click, Sequence};
use super::invariant_checker::UmpireFinding;
use super::lesson::Findings;
use super::teacher::{CALIBRATION_NAME, CELL, Teacher};
use super::virtual_computer::VirtualComputer;
use crate::classroom::storage::in_memory::MemoryStorage;
use crate::classroom::storage::{DataFolders, Storage};
use crate::classroom::{Action, Classroom, MatchOptions, Output, StageName};
use crate::games::players::Player;
use crate::games::runtime_game::GameList;
use crate::robots::sheet::legibility::{judge, visits};
use crate::robots::table::{Event, Programs, Role};
use crate::simulator::simulated_table::{SimulatedTable, TableSetup};

/// The simulated time after which a setup lesson counts as hung. It is several times as long as the longest one.
const HANG_TIMEOUT: Duration = Duration::from_secs(600);
/// How often the simulated teacher checks the page.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
const PROGRAMS_FOLDER: &str = "programs";

pub struct SetupLesson {
    pub computer: VirtualComputer,
    pub folders: DataFolders,
    /// The match options with which each new host is started.
    pub options: MatchOptions,
    /// The running host's classroom, or `None` while no host is running.
    pub classroom: Option<Classroom>,
    /// Whether the teacher wants a new host. It is started as soon as the previous host has exited.
    is_host_wanted: bool,
    suspended_until: Duration,
    /// The queue of actions from clicks on the page. As with the real page, they wait while the classroom is busy.
    clicks: VecDeque<Action>,
    /// The simulated teacher who works through the setup. A test sets this to `None` to perform the steps itself.
    pub teacher: Option<Teacher>,
    next_poll: Duration,
    teachers_sequence: Sequence,
    disturbances: Vec<Sequence>,
    /// Whether the host has reported at least once that both robots are ready for the match.
    has_been_ready: bool,
    findings: Findings,
    is_over: bool,
}

impl SetupLesson {
    pub fn new(setup: &TableSetup, programs: &Programs) -> Self {
        let storage = MemoryStorage::default();
        for (role, text) in Role::BOTH.into_iter().zip(programs.texts()) {
            let path = Path::new(PROGRAMS_FOLDER).join(role.file_name());
            storage.replace(&path, text.as_bytes()).expect("memory takes any file");
        }
        let mut lesson = Self {
            computer: VirtualComputer::new(SimulatedTable::new(setup)),
            folders: DataFolders::new(Arc::new(storage), "data".into()),
            options: MatchOptions {
                players: Player::PEOPLE.map(|player| Some(crate::games::players::Entrant::of(player))),
                programs: Some(PROGRAMS_FOLDER.into()),
                seed: Some(1),
                ..MatchOptions::default()
            },
            classroom: None,
            is_host_wanted: false,
            suspended_until: Duration::ZERO,
            clicks: VecDeque::new(),
            teacher: Some(Teacher::default()),
            next_poll: Duration::ZERO,
            teachers_sequence: Sequence::default(),
            disturbances: Vec::new(),
            has_been_ready: false,
            findings: Findings::default(),
            is_over: false,
        };
        lesson.start_host();
        lesson
    }

    /// Adds a sequence of disturbing acts, which starts at the current simulated time.
    pub fn add(&mut self, sequence: Sequence) {
        self.disturbances.push(sequence.starting_at(self.computer.now()));
    }

    pub fn is_set_up(&self) -> bool {
        self.has_been_ready || self.is_over
    }

    pub fn play_to_the_end(&mut self) -> Findings {
        while !self.is_over {
            self.step();
        }
        self.findings.clone()
    }

    /// Advances the lesson by one time step of at most 50 ms.
    pub fn step(&mut self) {
        self.let_people_act();
        let before = self.computer.now();
        let is_suspended = before < self.suspended_until;
        let mut finding = if is_suspended { Ok(()) } else { self.step_host() };
        // The host's exchanges with the robots advance the virtual clock. If there were none, advance it here.
        if self.computer.now() == before {
            self.computer.wait();
        }
        if before > HANG_TIMEOUT {
            finding = Err("hung: the first mark was never drawn".to_owned());
        }
        if let Err(wrong) = finding {
            self.log(&wrong);
            self.findings.wrong = Some(wrong);
            self.is_over = true;
        }
    }

    pub fn start_host(&mut self) {
        // Drop the old classroom first, because it holds the file locks that the new one needs.
        self.classroom = None;
        let computer = Box::new(self.computer.clone());
        self.classroom = Some(Classroom::new(
            computer,
            self.folders.clone(),
            self.options.clone(),
            GameList::default(),
        ));
        self.clicks.clear();
        self.suspended_until = Duration::ZERO;
    }

    fn let_people_act(&mut self) {
        let now = self.computer.now();
        if now >= self.next_poll
            && self.teachers_sequence.is_done()
            && let (Some(teacher), Some(classroom)) = (&mut self.teacher, &self.classroom)
        {
            self.next_poll = now + POLL_INTERVAL;
            if let Some(next) = teacher.decide(&classroom.state(), &self.computer.hardware().table.world) {
                self.teachers_sequence = next.starting_at(now);
            }
        }
        let mut due = Vec::new();
        for sequence in self.disturbances.iter_mut().chain([&mut self.teachers_sequence]) {
            while let Some(act) = sequence.take_due(now, true) {
                due.push(act);
            }
        }
        for act in due {
            self.log(&act);
            self.perform(act);
        }
        if self.classroom.is_none() && std::mem::take(&mut self.is_host_wanted) {
            self.start_host();
        }
    }

    fn perform(&mut self, act: Act) {
        match act {
            Act::KillHost => self.classroom = None,
            Act::QuitHost => {
                if let Some(classroom) = &mut self.classroom {
                    classroom.close();
                }
            }
            Act::StartHost => self.is_host_wanted = true,
            Act::SuspendHost(length) => self.suspended_until = self.computer.now() + length,
            Act::ClickBegin => self.clicks.push_back(Action::Begin),
            Act::ClickCell(xy) => self.clicks.push_back(Action::Play { xy, mark: None }),
            Act::Click(click) => self.clicks.push_back(self.action_of(click)),
            act => act.perform_on(&mut self.computer.hardware().table),
        }
    }

    fn action_of(&self, click: Click) -> Action {
        match click {
            Click::Simulate => Action::Simulate,
            Click::Find => Action::Find,
            Click::Calibrate => Action::Calibrate {
                name: CALIBRATION_NAME.to_owned(),
                replace: true,
            },
            Click::Start => Action::Start {
                calibration: self.folders.real.calibration_names().into_iter().next(),
                resume: false,
                name: None,
                begin: true,
            },
            Click::Leave => Action::Leave,
        }
    }

    fn step_host(&mut self) -> UmpireFinding {
        let Some(mut classroom) = self.classroom.take() else {
            return Ok(());
        };
        if !classroom.is_busy()
            && let Some(action) = self.clicks.pop_front()
        {
            // The Play button also begins the game, so whoever clicks it has first put the pen in, as the page asks.
            if matches!(action, Action::Start { .. }) && classroom.stage() == StageName::Ready {
                self.computer.hardware().table.change_sheet();
            }
            if let Err(refusal) = classroom.handle(action) {
                self.log(&refusal.code);
            }
        }
        let was_calibrating = classroom.stage() == StageName::Calibrating;
        classroom.step(self.computer.now());
        let mut finding = Ok(());
        if was_calibrating && classroom.stage() != StageName::Calibrating {
            finding = self.check_motors(&classroom);
        }
        let is_simulated = classroom.match_driver().is_some_and(|driver| driver.is_simulated());
        while let Some(output) = classroom.poll_output() {
            match output {
                Output::Event(timed) if !is_simulated => {
                    finding = finding.and(self.check_event(&timed.event, &classroom));
                }
                Output::Failed(problem) => self.log(&problem),
                _ => {}
            }
        }
        if !classroom.is_closed() {
            self.classroom = Some(classroom);
        }
        finding
    }

    fn check_motors(&self, classroom: &Classroom) -> UmpireFinding {
        let world = &self.computer.hardware().table.world;
        let is_driving = world.robots.iter().any(|robot| robot.thymio.motor_targets() != [0, 0]);
        let has_warned = classroom
            .state()
            .trouble
            .is_some_and(|trouble| trouble.kind == "motors");
        if is_driving && !has_warned {
            return Err("runaway: a calibration has ended with the motors running, and nothing said".to_owned());
        }
        Ok(())
    }

    fn check_event(&mut self, event: &Event, classroom: &Classroom) -> UmpireFinding {
        self.log(event);
        match event {
            Event::Ready => self.has_been_ready = true,
            Event::Move { xy, .. } if xy.xy() != CELL => return Err(format!("unchosen: nobody meant to play {xy}")),
            Event::Stopped(stop) => {
                self.findings.stops.push(stop.cause);
                self.is_over = true;
            }
            Event::Drawn { xy, .. } => {
                self.is_over = true;
                let table = &self.computer.hardware().table;
                let path = table.world.paper.path();
                if visits(path) != [*xy] {
                    return Err(format!(
                        "misplaced: the mark at {xy} has left ink in {:?}",
                        visits(path)
                    ));
                }
                let moves = classroom
                    .match_driver()
                    .map(|driver| driver.table.state().moves.clone());
                self.findings.illegible_marks = u32::from(!judge(path, &moves.unwrap_or_default()).legible);
            }
            _ => {}
        }
        Ok(())
    }

    fn log(&self, what: &impl std::fmt::Debug) {
        tracing::info!("{:8.2} {what:?}", self.computer.now().as_secs_f64());
    }
}
