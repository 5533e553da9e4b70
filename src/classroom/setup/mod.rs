//! Setting up real robots, step by step: examine them, choose the master, calibrate the drawer, start.
//!
//! The links stay open from the first step to the end of the match, since opening a port starts a robot's stored
//! program, and Windows is slow to release a port.

pub mod calibration_run;
pub mod diagnosis;
pub mod find_robots;
pub mod flash_run;
mod setup_view;
pub mod team_programs;
pub mod wait_for_robots;

use std::time::Duration;

use calibration_run::{CalibrationEnd, CalibrationRun};
use diagnosis::{Diagnosis, Examination};
use find_robots::RobotSearch;
use flash_run::FlashRun;
use team_programs::{TeamPrograms, TeamRun};
use wait_for_robots::{RobotWait, is_a_lost_robot, is_worth_waiting, missing_robots};

use super::context::Context;
use super::play::match_options::FirstGame;
use super::play::match_preparation::MatchPlan;
use super::play::running_match::SetupReturn;
use super::problem::{Problem, WorkshopProblem};
use super::refusal::match_name;
use super::state::{CalibrationOutcome, FlashOutcome, ProblemView};
use super::storage::calibrations::RobotName;
use super::storage::journal::{self, Resume};
use super::storage::{StorageError, custom_robot_programs};
use super::{Action, Notice, Output, Refusal};
use crate::games::players::Entrant;
use crate::robots::bus::light_up::light_up;
use crate::robots::bus::{Idle, Link};
use crate::robots::table::{Role, RoleSelection, is_ours};
use crate::robots::transport::Connection;
use crate::robots::transport::target::{Endpoint, Target};

pub struct Setup {
    connection: Connection,
    step: SetupStep,
    /// The match that begins as soon as the robots are found. If it is `None`, the teacher chooses the next step.
    plan: Option<Box<MatchPlan>>,
    /// The players of the match from which the teacher has returned to setup, if any.
    players: [Option<Entrant>; 2],
    last_flash: Option<FlashOutcome>,
    /// The problems that the latest examination found.
    problems: Vec<ProblemView>,
    /// The number of ports at the last examination. If more ports appear, or more robots than `examined_robots` (the
    /// most seen so far), the examination is repeated.
    examined_ports: usize,
    examined_robots: usize,
    /// Whether the cables may have been unplugged since the roles were chosen, so that each port may lead to the other
    /// robot.
    are_roles_in_doubt: bool,
    /// Whether the classroom's trouble is that a robot was lost, which stops being true once both robots answer.
    has_lost_a_robot: bool,
    /// The robot that should blink as soon as it has sent its Aseba description.
    to_light_up: Option<Target>,
    /// The team's programs that are sent as soon as the robots are found and free.
    team_programs: Option<TeamPrograms>,
}

/// The current step of the setup. Each `targets` pair holds the master's target, then the drawer's.
enum SetupStep {
    Checking(Examination),
    Finding(Box<RobotSearch>),
    Waiting(RobotWait),
    Ready {
        targets: [Target; 2],
        calibrations: Vec<String>,
        needs_calibration: bool,
        outcome: Option<CalibrationOutcome>,
    },
    Calibrating {
        targets: [Target; 2],
        name: RobotName,
        run: Box<CalibrationRun>,
    },
    Flashing {
        targets: [Target; 2],
        run: Box<FlashRun>,
    },
    Running {
        targets: [Target; 2],
        run: Box<TeamRun>,
    },
}

pub enum SetupExit {
    Welcome,
    Play(Box<MatchPlan>, [Target; 2]),
}

impl Setup {
    pub fn begin(context: &Context) -> Result<Self, Problem> {
        let mut connection = context.connect()?;
        let step = examine(&mut connection, context);
        Ok(Self::at(step, connection, None))
    }

    /// Creates a setup that only searches for the robots, and then starts the match in `plan`.
    pub fn find_robots_for(plan: MatchPlan, mut connection: Connection, context: &mut Context) -> Self {
        context.note(Notice::LightsGoOut);
        let selection = plan.role_selection(context);
        let step = SetupStep::Finding(Box::new(RobotSearch::begin(selection, &mut connection)));
        Self::at(step, connection, Some(plan))
    }

    /// Creates a setup that only waits for the robots at `targets`, and then starts the match in `plan`.
    pub fn wait_for_robots(plan: MatchPlan, targets: [Target; 2], mut connection: Connection) -> Self {
        // The targets date from earlier, and USB ports are named in the order in which the robots appear, so two cables
        // may have swapped names.
        let are_roles_in_doubt = !are_on_one_radio(&targets);
        let step = SetupStep::Waiting(RobotWait::begin(targets, &mut connection));
        Self {
            are_roles_in_doubt,
            ..Self::at(step, connection, Some(plan))
        }
    }

    /// Creates a setup at its last step, `Ready`, for when the teacher returns from a match.
    pub fn ready(setup_return: SetupReturn, mut connection: Connection, context: &mut Context) -> Self {
        // The targets date from the beginning of the match, and a cable that was reconnected since may have another
        // port name.
        let links = &connection.bus.links;
        let has_come_back = !connection.plugged_ports().is_empty() && links.iter().any(Link::was_reopened);
        let are_both_out = links.iter().all(|link| link.is_dongle == Some(false) && !link.is_up());
        let are_roles_in_doubt = links.len() == 2 && (has_come_back || are_both_out);
        let step = ready(setup_return.targets, None, &mut connection, context);
        Self {
            are_roles_in_doubt,
            players: setup_return.options.players,
            ..Self::at(step, connection, None)
        }
    }

    fn at(step: SetupStep, connection: Connection, plan: Option<MatchPlan>) -> Self {
        Self {
            connection,
            step,
            plan: plan.map(Box::new),
            players: [None, None],
            last_flash: None,
            problems: Vec::new(),
            examined_ports: 0,
            examined_robots: 0,
            are_roles_in_doubt: false,
            has_lost_a_robot: false,
            to_light_up: None,
            team_programs: None,
        }
    }

    pub fn into_connection(self) -> Connection {
        self.connection
    }

    pub fn handle(&mut self, action: Action, context: &mut Context) -> Result<Option<SetupExit>, Refusal> {
        if self.is_busy() {
            return Err(Refusal::not_now());
        }
        let taken = match (&self.step, action) {
            (_, Action::Leave) => Ok(self.go_back()),
            (SetupStep::Finding(_) | SetupStep::Waiting(_) | SetupStep::Ready { .. }, Action::Find) => {
                self.step = examine(&mut self.connection, context);
                Ok(None)
            }
            (_, Action::LightUp { target }) => return self.ask_to_light_up(&target).map(|()| None),
            (SetupStep::Ready { .. }, Action::Calibrate { .. } | Action::Flash { .. } | Action::Start { .. })
                if self.are_roles_in_doubt =>
            {
                self.find_robots_again(context).map(|()| None)
            }
            (SetupStep::Ready { targets, .. }, Action::Calibrate { name, replace }) => {
                self.calibrate(targets.clone(), &name, replace, context).map(|()| None)
            }
            (SetupStep::Ready { targets, .. }, Action::Flash { calibration, erase }) => self
                .flash(targets.clone(), calibration.as_deref(), erase, context)
                .map(|()| None),
            (
                SetupStep::Ready { targets, .. },
                Action::Start {
                    calibration,
                    resume,
                    name,
                    begin,
                },
            ) => {
                let resume = match name {
                    Some(name) => Some(Resume::Match(match_name(&name)?)),
                    None => resume.then_some(Resume::Latest),
                };
                start(
                    targets,
                    calibration.as_deref(),
                    resume,
                    begin,
                    self.players.clone(),
                    context,
                )
                .map(Some)
            }
            _ => return Err(Refusal::not_now()),
        };
        context.trouble = None;
        self.last_flash = None;
        self.has_lost_a_robot = false;
        Ok(taken.unwrap_or_else(|problem| {
            context.fail(problem);
            None
        }))
    }

    /// Sends a team's programs to the robots as soon as they are found. Another team's run is stopped first.
    pub fn send_team_programs(&mut self, programs: TeamPrograms) -> Result<(), Refusal> {
        if self.plan.is_some() || matches!(self.step, SetupStep::Calibrating { .. }) {
            return Err(Refusal::failed(WorkshopProblem::RobotsInUse));
        }
        self.stop_team_programs();
        self.team_programs = Some(programs);
        Ok(())
    }

    /// Stops a team's run, and forgets any programs that have yet to be sent.
    pub fn stop_team_programs(&mut self) {
        self.team_programs = None;
        if let SetupStep::Running { run, .. } = &mut self.step {
            run.stop(&mut self.connection);
        }
    }

    fn begin_team_programs(&mut self, context: &mut Context) {
        let SetupStep::Ready { targets, .. } = &self.step else {
            return;
        };
        let targets = targets.clone();
        let Some(request) = self.team_programs.take_if(|_| !self.are_roles_in_doubt) else {
            return;
        };
        context.trouble = None;
        self.last_flash = None;
        self.has_lost_a_robot = false;
        self.step = if request.stores {
            let robots = Role::BOTH.into_iter().zip(targets.clone()).collect();
            let program = |role, session| request.programs.on_session(role, session);
            let run = Box::new(FlashRun::begin(robots, program, false, &mut self.connection));
            SetupStep::Flashing { targets, run }
        } else {
            self.connection.restart_with(&targets);
            let run = Box::new(TeamRun::begin(request));
            SetupStep::Running { targets, run }
        };
    }

    /// Goes back one step. A team's run or a calibration returns to the step before it once the motors have stopped. An examination or
    /// flashing cannot be left, and any other step exits to the welcome stage.
    pub fn go_back(&mut self) -> Option<SetupExit> {
        self.stop_team_programs();
        match &mut self.step {
            SetupStep::Running { .. } => None,
            // Opening the ports may have started a pupil's program, which the examination has yet to stop.
            SetupStep::Checking(_) => None,
            // Flashing is quick, and stopping halfway would leave the two robots with different programs.
            SetupStep::Flashing { .. } => None,
            SetupStep::Calibrating { run, .. } => {
                run.stop(&mut self.connection);
                None
            }
            SetupStep::Finding(_) | SetupStep::Waiting(_) | SetupStep::Ready { .. } => Some(SetupExit::Welcome),
        }
    }

    pub fn step(&mut self, context: &mut Context) -> Option<SetupExit> {
        if self.must_find_robots_again(context)
            && let Err(problem) = self.find_robots_again(context)
        {
            context.fail(problem);
            return Some(SetupExit::Welcome);
        }
        self.light_up_when_described();
        self.begin_team_programs(context);
        match &mut self.step {
            SetupStep::Checking(examination) => {
                let diagnosis = examination.step(&mut self.connection)?;
                if let Err(problem) = self.take_diagnosis(diagnosis, context) {
                    context.fail(problem);
                    return Some(SetupExit::Welcome);
                }
            }
            SetupStep::Finding(search) => {
                if let Err(error) = search.step(&mut self.connection) {
                    context.note(Notice::PortFailed(Problem::Link(error)));
                }
                let robots = search.selection.robots();
                let has_news = self.connection.endpoints().len() > self.examined_ports || robots > self.examined_robots;
                if has_news && (self.plan.is_none() || !self.problems.is_empty()) {
                    self.examined_robots = robots;
                    self.step = examine(&mut self.connection, context);
                    return None;
                }
                let targets: [Target; 2] = search.chosen(&self.connection)?.try_into().ok()?;
                match self.plan.take() {
                    Some(plan) => return Some(SetupExit::Play(plan, targets)),
                    None => self.step = ready(targets, None, &mut self.connection, context),
                }
            }
            SetupStep::Waiting(wait) => {
                if wait.step(&mut self.connection) {
                    match self.plan.take() {
                        Some(plan) => return Some(SetupExit::Play(plan, wait.targets.clone())),
                        None => self.step = examine(&mut self.connection, context),
                    }
                }
            }
            SetupStep::Ready { outcome, .. } => {
                if self.has_lost_a_robot && missing_robots(&self.connection).is_empty() {
                    self.has_lost_a_robot = false;
                    context.trouble = None;
                    if self.last_flash.is_none() {
                        *outcome = Some(CalibrationOutcome::Cancelled);
                    }
                }
                for session in &mut self.connection.bus.sessions {
                    session.vet(is_ours);
                }
                // The error can be ignored, since a port that does not open is shown as a missing robot.
                let _ = self.connection.step(&mut Idle);
            }
            SetupStep::Calibrating { targets, name, run } => {
                if let Some(master) = self.connection.bus.sessions.get_mut(1) {
                    master.vet(is_ours);
                }
                let end = run.step(&mut self.connection)?;
                self.has_lost_a_robot = matches!(&end, CalibrationEnd::Failed(problem) if is_a_lost_robot(problem));
                let outcome = conclude_calibration(end, name, context);
                self.step = ready(targets.clone(), outcome, &mut self.connection, context);
            }
            SetupStep::Running { targets, run } => {
                if let Err(problem) = run.step(&mut self.connection)? {
                    self.has_lost_a_robot = is_a_lost_robot(&problem);
                    // The next team's programs must not hide this problem, or start beside a robot that still drives.
                    self.team_programs = None;
                    context.fail(problem);
                }
                self.step = ready(targets.clone(), None, &mut self.connection, context);
            }
            SetupStep::Flashing { targets, run } => {
                match run.step(&mut self.connection)? {
                    Ok(()) if run.erases => self.last_flash = Some(FlashOutcome::Erased),
                    Ok(()) => self.last_flash = Some(FlashOutcome::Flashed),
                    Err(problem) => {
                        let has_master = !run.confirmed_robots().is_empty();
                        self.last_flash = Some(if has_master {
                            FlashOutcome::MasterOnly
                        } else {
                            FlashOutcome::Failed
                        });
                        self.has_lost_a_robot = is_a_lost_robot(&problem);
                        context.fail(problem);
                    }
                }
                self.step = ready(targets.clone(), None, &mut self.connection, context);
            }
        }
        None
    }

    pub fn time_to_wait(&mut self, now: Duration) -> Duration {
        self.connection.time_to_wait(now)
    }

    /// The robots that the current step lists, with their roles if known. The teacher can make any of them blink.
    fn found(&self) -> Vec<(Target, Option<Role>)> {
        match &self.step {
            SetupStep::Finding(search) => search.found(&self.connection),
            SetupStep::Ready { targets, .. } => targets.iter().cloned().zip(Role::BOTH.map(Some)).collect(),
            _ => Vec::new(),
        }
    }

    fn ask_to_light_up(&mut self, typed: &str) -> Result<(), Refusal> {
        let mut targets = self.found().into_iter().map(|(target, _)| target);
        self.to_light_up = Some(
            targets
                .find(|target| target.to_string() == typed)
                .ok_or_else(Refusal::not_now)?,
        );
        Ok(())
    }

    fn light_up_when_described(&mut self) {
        let Some(target) = self.to_light_up.take() else { return };
        if self.found().iter().all(|(found, _)| *found != target) {
            return;
        }
        let link = self.connection.link_to(&target.endpoint);
        let mut sessions = self.connection.bus.sessions.iter_mut();
        let session = sessions.find(|session| Some(session.link) == link && session.wanted == target.node);
        // Retry later if the robot is not described yet. An error is ignored, since the examination has already
        // reported any robot that cannot run the program.
        if session.is_some_and(|session| light_up(session).is_none()) {
            self.to_light_up = Some(target);
        }
    }

    /// Whether the search must be repeated, because robots have been reconnected, possibly on other ports than before.
    fn must_find_robots_again(&mut self, context: &Context) -> bool {
        if context.options.robots.targets().is_some()
            || matches!(self.step, SetupStep::Checking(_) | SetupStep::Finding(_))
        {
            self.are_roles_in_doubt = false;
            return false;
        }
        let Connection { bus, now, .. } = &self.connection;
        let endpoints = self.connection.endpoints();
        // No link is up before the first exchange, and a socket's address always leads to the same robot.
        if now.is_zero() || !endpoints.iter().all(|endpoint| matches!(endpoint, Endpoint::Serial(_))) {
            return false;
        }
        let links_up = bus.links.iter().filter(|link| link.is_up()).count();
        self.are_roles_in_doubt |= bus.links.len() == 2 && links_up == 0;
        if !matches!(self.step, SetupStep::Ready { .. } | SetupStep::Waiting(_)) {
            return false;
        }
        if links_up == bus.links.len() {
            self.are_roles_in_doubt && !self.connection.plugged_ports().is_empty()
        } else {
            self.connection
                .plugged_ports()
                .iter()
                .any(|port| !endpoints.contains(port))
        }
    }

    fn find_robots_again(&mut self, context: &Context) -> Result<(), Problem> {
        self.are_roles_in_doubt = false;
        let search = RobotSearch::begin(self.selection(context)?, &mut self.connection);
        self.step = SetupStep::Finding(Box::new(search));
        Ok(())
    }

    pub fn is_busy(&self) -> bool {
        match &self.step {
            SetupStep::Checking(_) | SetupStep::Flashing { .. } => true,
            SetupStep::Calibrating { run, .. } => run.is_stopping(),
            SetupStep::Running { run, .. } => run.is_stopping(),
            SetupStep::Finding(_) | SetupStep::Waiting(_) | SetupStep::Ready { .. } => false,
        }
    }

    pub fn list_calibrations_again(&mut self, context: &Context) {
        if let SetupStep::Ready { calibrations, .. } = &mut self.step {
            *calibrations = context.folders.real.calibration_names();
        }
    }

    fn take_diagnosis(&mut self, diagnosis: Diagnosis, context: &mut Context) -> Result<(), Problem> {
        let given = context.options.robots.targets().cloned();
        // If the targets were given, the `Waiting` step reports missing robots for as long as they are missing, so
        // those problems are not kept here.
        let is_awaited = |problem: &&Problem| given.is_some() && is_worth_waiting(problem);
        let must_wait = diagnosis.problems.iter().any(|problem| is_awaited(&problem)) || self.plan.is_some();
        let others = diagnosis.problems.iter().filter(|problem| !is_awaited(problem));
        self.problems = others.map(ProblemView::from).collect();
        self.examined_ports = self.connection.endpoints().len();
        self.examined_robots = self.examined_robots.max(diagnosis.robots.len());
        if diagnosis.has_stopped_a_program {
            context.note(Notice::LightsGoOut);
        }
        context.emit(Output::Examined(diagnosis));
        self.step = match given {
            Some(targets) if must_wait => SetupStep::Waiting(RobotWait::begin(targets, &mut self.connection)),
            Some(targets) => ready(targets, None, &mut self.connection, context),
            None => SetupStep::Finding(Box::new(RobotSearch::begin(
                self.selection(context)?,
                &mut self.connection,
            ))),
        };
        Ok(())
    }

    fn selection(&self, context: &Context) -> Result<RoleSelection, Problem> {
        if let Some(plan) = &self.plan {
            return Ok(plan.role_selection(context));
        }
        let folder = &context.folders.real;
        let programs = custom_robot_programs::read_programs(&*folder.storage, context.options.programs.as_deref())?;
        Ok(RoleSelection::of_two(
            &programs,
            journal::match_id_on_robots(&context.folders),
        ))
    }

    fn calibrate(
        &mut self,
        targets: [Target; 2],
        name: &str,
        may_replace: bool,
        context: &Context,
    ) -> Result<(), Problem> {
        let mut name = robot_name(name)?;
        if !may_replace {
            name = context.folders.real.free_calibration_name(&name)?;
        }
        // Check before the minute-long calibration that its result can be stored.
        context.folders.real.calibration_path(&name)?;
        let [master, drawer] = &targets;
        if are_on_one_radio(&targets) {
            self.connection.restart_with(std::slice::from_ref(drawer));
        } else {
            self.connection.restart_with(&[drawer.clone(), master.clone()]);
        }
        let run = Box::new(CalibrationRun::begin(&context.folders.real));
        self.step = SetupStep::Calibrating { targets, name, run };
        Ok(())
    }

    fn flash(
        &mut self,
        targets: [Target; 2],
        calibration: Option<&str>,
        erases: bool,
        context: &Context,
    ) -> Result<(), Problem> {
        let folder = &context.folders.real;
        let stored = match calibration {
            Some(name) => Some(folder.calibration(&robot_name(name)?)?),
            None => None,
        };
        let programs = custom_robot_programs::read_programs(&*folder.storage, context.options.programs.as_deref())?
            .standalone()?
            .calibrated(stored.as_ref().map(|stored| &stored.figures));
        let robots = Role::BOTH.into_iter().zip(targets.clone()).collect();
        let run = Box::new(FlashRun::begin(
            robots,
            |role, session| programs.on_session(role, session),
            erases,
            &mut self.connection,
        ));
        self.step = SetupStep::Flashing { targets, run };
        Ok(())
    }
}

fn examine(connection: &mut Connection, context: &Context) -> SetupStep {
    let given = context.options.robots.targets().map_or(&[][..], |targets| targets);
    SetupStep::Checking(Examination::begin(
        given,
        connection,
        &context.folders.real,
        &*context.environment,
    ))
}

fn ready(
    targets: [Target; 2],
    outcome: Option<CalibrationOutcome>,
    connection: &mut Connection,
    context: &mut Context,
) -> SetupStep {
    // The robots are polled even while idle. A missing robot is then noticed, and so is a cable that is plugged in
    // again, which starts that robot's stored program.
    connection.restart_with(&targets);
    context.look_for_interrupted_matches();
    let own_programs = context.options.programs.as_deref();
    let programs =
        own_programs.map(|own| custom_robot_programs::read_programs(&*context.folders.real.storage, Some(own)));
    SetupStep::Ready {
        targets,
        needs_calibration: matches!(programs, Some(Ok(programs)) if programs.needs_calibration()),
        calibrations: context.folders.real.calibration_names(),
        outcome,
    }
}

/// Whether both robots are reached through one wireless dongle.
fn are_on_one_radio([master, drawer]: &[Target; 2]) -> bool {
    master.endpoint == drawer.endpoint
}

/// Stores a successful calibration, and returns the outcome. A failure is reported through `context`, and gives `None`.
fn conclude_calibration(end: CalibrationEnd, name: &RobotName, context: &mut Context) -> Option<CalibrationOutcome> {
    let problem = match end {
        CalibrationEnd::Interrupted => return Some(CalibrationOutcome::Cancelled),
        CalibrationEnd::Measured(figures) => match context.folders.real.save_calibration(name, figures) {
            Ok((stored, _)) => return Some(CalibrationOutcome::Stored { name: stored.name }),
            Err(error) => Problem::Storage(error),
        },
        CalibrationEnd::Failed(problem) => problem,
    };
    context.fail(problem);
    None
}

fn start(
    targets: &[Target; 2],
    calibration: Option<&str>,
    resume: Option<Resume>,
    begins_at_once: bool,
    players: [Option<Entrant>; 2],
    context: &mut Context,
) -> Result<SetupExit, Problem> {
    let calibration = calibration.map(robot_name).transpose()?;
    let mut options = context.options.for_real_robots(targets.clone(), calibration, resume);
    if begins_at_once && resume.is_none() {
        options.first_game = FirstGame::AtOnce;
    }
    if resume.is_none() && players.iter().any(Option::is_some) {
        options.players = players;
    }
    Ok(SetupExit::Play(
        Box::new(MatchPlan::new(options, context)?),
        targets.clone(),
    ))
}

fn robot_name(typed: &str) -> Result<RobotName, StorageError> {
    typed.parse().map_err(|_| StorageError::BadName)
}
