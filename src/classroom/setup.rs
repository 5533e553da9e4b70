//! Setting up real robots, step by step: examine them, choose the master, calibrate the drawer, start.
//!
//! The links stay open from the first step to the end of the match, since opening a port starts a robot's stored
//! program, and Windows is slow to let go of one.

use std::cmp::Reverse;

use super::calibration_run::{CalibrationEnd, CalibrationRun};
use super::context::Context;
use super::examination::{Diagnosis, Examination};
use super::match_plan::MatchPlan;
use super::robot_search::RobotSearch;
use super::running_match::RunningMatch;
use super::state::ProblemView;
use super::{Action, CalibrationChoice, Note, Output, Refusal, SetupView, StageName};
use crate::node::Idle;
use crate::problem::Problem;
use crate::storage::calibrations::RobotName;
use crate::storage::{StorageError, journal, programs};
use crate::table::{Programs, Role, RoleSelection, is_ours};
use crate::transport::Connection;
use crate::transport::target::Target;

pub struct Setup {
    connection: Connection,
    step: Step,
    /// What the doctor found last.
    problems: Vec<ProblemView>,
}

/// Each pair of targets is the master's and the drawer's.
enum Step {
    Checking(Examination),
    Finding {
        search: Box<RobotSearch>,
        then: AfterFinding,
    },
    Ready {
        targets: [Target; 2],
        calibrations: Vec<String>,
    },
    Calibrating {
        targets: [Target; 2],
        name: RobotName,
        run: Box<CalibrationRun>,
    },
}

enum AfterFinding {
    /// The teacher takes the next step. If more ports appear than were examined, they are examined first.
    AskTheTeacher { examined_ports: usize },
    /// Always there, until the match begins.
    Play(Option<Box<MatchPlan>>),
}

pub enum SetupExit {
    Welcome,
    Play(Box<MatchPlan>, [Target; 2]),
}

/// What it takes to go back to the last step of setting up, should the match fail.
pub struct WayBack {
    targets: [Target; 2],
    problems: Vec<ProblemView>,
}

impl Setup {
    pub fn begin(context: &Context) -> Result<Self, Problem> {
        let mut connection = context.connect()?;
        let step = examine(&mut connection, context);
        Ok(Self {
            connection,
            step,
            problems: Vec::new(),
        })
    }

    /// Only finds the robots, and then plays.
    pub fn find_robots_for(plan: MatchPlan, context: &mut Context) -> Result<Self, Problem> {
        let mut connection = context.connect()?;
        context.note(Note::LightsGoOut);
        let search = search(&plan.programs, &mut connection, context);
        let step = Step::Finding {
            search,
            then: AfterFinding::Play(Some(Box::new(plan))),
        };
        Ok(Self {
            connection,
            step,
            problems: Vec::new(),
        })
    }

    pub fn after_failed_match(mut connection: Connection, way_back: WayBack, context: &Context) -> Self {
        let step = ready(way_back.targets, &mut connection, context);
        Self {
            connection,
            step,
            problems: way_back.problems,
        }
    }

    pub fn into_match(
        self,
        plan: MatchPlan,
        targets: [Target; 2],
        context: &mut Context,
    ) -> Result<RunningMatch, Problem> {
        let mut running = plan.begin_on(self.connection, &targets, context)?;
        if matches!(self.step, Step::Ready { .. }) {
            running.way_back = Some(WayBack {
                targets,
                problems: self.problems,
            });
        }
        Ok(running)
    }

    pub fn handle(&mut self, action: Action, context: &mut Context) -> Result<Option<SetupExit>, Refusal> {
        if self.is_busy() {
            return Err(Refusal::not_now());
        }
        let taken = match (&self.step, action) {
            (_, Action::Leave) => Ok(self.go_back()),
            (
                Step::Finding {
                    then: AfterFinding::AskTheTeacher { .. },
                    ..
                }
                | Step::Ready { .. },
                Action::Find,
            ) => {
                self.step = examine(&mut self.connection, context);
                Ok(None)
            }
            (Step::Ready { targets, .. }, Action::Calibrate { name }) => {
                self.calibrate(targets.clone(), &name, context).map(|()| None)
            }
            (Step::Ready { targets, .. }, Action::Start { calibration, resume }) => {
                start(targets, calibration.as_deref(), resume, context).map(Some)
            }
            _ => return Err(Refusal::not_now()),
        };
        context.trouble = None;
        Ok(taken.unwrap_or_else(|problem| {
            context.fail(problem);
            None
        }))
    }

    /// Leads from a calibration to the step before it, once the drawer has stopped, and otherwise to the welcome.
    pub fn go_back(&mut self) -> Option<SetupExit> {
        match &mut self.step {
            // Opening the ports may have started a pupil's program, which the examination has yet to stop.
            Step::Checking(_) => None,
            Step::Calibrating { run, .. } => {
                run.stop(&mut self.connection);
                None
            }
            Step::Finding { .. } | Step::Ready { .. } => Some(SetupExit::Welcome),
        }
    }

    pub fn step(&mut self, context: &mut Context) -> Option<SetupExit> {
        match &mut self.step {
            Step::Checking(examination) => {
                let diagnosis = examination.step(&mut self.connection)?;
                if let Err(problem) = self.take_diagnosis(diagnosis, context) {
                    context.fail(problem);
                    return Some(SetupExit::Welcome);
                }
            }
            Step::Finding { search, then } => {
                if let Err(error) = search.step(&mut self.connection) {
                    context.note(Note::PortFailed(Problem::Link(error)));
                }
                let chosen = search
                    .chosen(&self.connection)
                    .and_then(|targets| targets.try_into().ok());
                match (then, chosen) {
                    (AfterFinding::Play(plan), Some(targets)) => return Some(SetupExit::Play(plan.take()?, targets)),
                    (AfterFinding::Play(_), None) => {}
                    (AfterFinding::AskTheTeacher { examined_ports }, chosen) => {
                        if self.connection.endpoints().len() > *examined_ports {
                            self.step = examine(&mut self.connection, context);
                        } else if let Some(targets) = chosen {
                            self.step = ready(targets, &mut self.connection, context);
                        }
                    }
                }
            }
            Step::Ready { .. } => {
                for session in &mut self.connection.bus.sessions {
                    session.vet(is_ours);
                }
                // A port that does not open is among the doctor's problems already, and fails the next step too.
                let _ = self.connection.step(&mut Idle);
            }
            Step::Calibrating { targets, name, run } => {
                if let Some(master) = self.connection.bus.sessions.get_mut(1) {
                    master.vet(is_ours);
                }
                match run.step(&mut self.connection)? {
                    CalibrationEnd::Measured(figures) => {
                        if let Err(error) = context.folders.real.save_calibration(name, figures) {
                            context.fail(Problem::Storage(error));
                        }
                    }
                    CalibrationEnd::Failed(problem) => context.fail(problem),
                    CalibrationEnd::Interrupted => {}
                }
                self.step = ready(targets.clone(), &mut self.connection, context);
            }
        }
        None
    }

    pub fn is_busy(&self) -> bool {
        match &self.step {
            Step::Checking(_) => true,
            Step::Calibrating { run, .. } => run.is_stopping(),
            Step::Finding { .. } | Step::Ready { .. } => false,
        }
    }

    pub fn stage(&self) -> StageName {
        match self.step {
            Step::Checking(_) => StageName::Checking,
            Step::Finding { .. } => StageName::Finding,
            Step::Ready { .. } => StageName::Ready,
            Step::Calibrating { .. } => StageName::Calibrating,
        }
    }

    pub fn view(&self) -> Option<SetupView> {
        match &self.step {
            Step::Checking(_) => None,
            Step::Finding { search, .. } => Some(SetupView::Finding {
                robots: search.selection.robots(),
                has_master: search.selection.chosen(Role::Master).is_some(),
                has_ports: !self.connection.endpoints().is_empty(),
                problems: self.problems.clone(),
            }),
            Step::Ready { calibrations, .. } => Some(SetupView::Ready {
                calibrations: calibrations.clone(),
                problems: self.problems.clone(),
            }),
            Step::Calibrating { run, .. } => Some(SetupView::Calibrating {
                progress: run.progress(),
            }),
        }
    }

    fn take_diagnosis(&mut self, diagnosis: Diagnosis, context: &mut Context) -> Result<(), Problem> {
        self.problems = diagnosis.problems.iter().map(ProblemView::from).collect();
        if diagnosis.has_stopped_a_program {
            context.note(Note::LightsGoOut);
        }
        context.emit(Output::Examined(diagnosis));
        if let Some(targets) = context.options.targets.clone() {
            self.step = ready(targets, &mut self.connection, context);
            return Ok(());
        }
        let programs = programs::read_programs(&*context.folders.real.storage, context.options.programs.as_deref())?;
        let then = AfterFinding::AskTheTeacher {
            examined_ports: self.connection.endpoints().len(),
        };
        self.step = Step::Finding {
            search: search(&programs, &mut self.connection, context),
            then,
        };
        Ok(())
    }

    fn calibrate(&mut self, targets: [Target; 2], name: &str, context: &Context) -> Result<(), Problem> {
        let name = robot_name(name)?;
        // Better to learn now than in a minute that the result cannot be stored.
        context.folders.real.calibration_path(&name)?;
        let [master, drawer] = &targets;
        if are_on_one_radio(&targets) {
            self.connection.restart_with(std::slice::from_ref(drawer));
        } else {
            self.connection.restart_with(&[drawer.clone(), master.clone()]);
        }
        let run = Box::new(CalibrationRun::begin(&mut self.connection, &context.folders.real));
        self.step = Step::Calibrating { targets, name, run };
        Ok(())
    }
}

fn examine(connection: &mut Connection, context: &Context) -> Step {
    let given = context.options.targets.as_ref().map_or(&[][..], |targets| targets);
    Step::Checking(Examination::begin(
        given,
        connection,
        &context.folders.real,
        &*context.environment,
    ))
}

fn search(programs: &Programs, connection: &mut Connection, context: &Context) -> Box<RobotSearch> {
    let selection = RoleSelection::of_two(programs, journal::latest_match_id(&context.folders.real));
    Box::new(RobotSearch::begin(selection, connection))
}

fn ready(targets: [Target; 2], connection: &mut Connection, context: &Context) -> Step {
    if are_on_one_radio(&targets) {
        connection.restart_on([&targets[0].endpoint]);
    } else {
        connection.restart_with(&targets);
    }
    // The doctor has named any that cannot be read.
    let mut stored: Vec<_> = context
        .folders
        .real
        .calibrations()
        .unwrap_or_default()
        .into_iter()
        .flatten()
        .collect();
    stored.sort_by_key(|stored| Reverse(stored.serial));
    Step::Ready {
        targets,
        calibrations: stored.into_iter().map(|stored| stored.name).collect(),
    }
}

/// A robot on a cable is watched even while it has nothing to do: if it is plugged in again or restarted, its port is
/// opened again, which starts its stored program. A radio starts none, and has no room for idle talk.
fn are_on_one_radio([master, drawer]: &[Target; 2]) -> bool {
    master.endpoint == drawer.endpoint
}

fn start(
    targets: &[Target; 2],
    calibration: Option<&str>,
    resume: bool,
    context: &mut Context,
) -> Result<SetupExit, Problem> {
    let calibration = match calibration {
        Some(name) => CalibrationChoice::Named(robot_name(name)?),
        None => CalibrationChoice::Uncalibrated,
    };
    let options = context.options.for_real_robots(targets.clone(), calibration, resume);
    Ok(SetupExit::Play(
        Box::new(MatchPlan::new(options, context)?),
        targets.clone(),
    ))
}

fn robot_name(typed: &str) -> Result<RobotName, StorageError> {
    typed.parse().map_err(|_| StorageError::BadName)
}
