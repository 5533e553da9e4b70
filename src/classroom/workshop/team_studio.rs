//! One team's part of the robot studio: its compiled programs, its table and its running check.

use std::sync::LazyLock;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::grading::SourceMistake;
use super::message::WorkshopMessage;
use super::team_actions::Answer;
use crate::aseba::aesl::ProgramFile;
use crate::aseba::compiler;
use crate::aseba::description::Description;
use crate::aseba::firmware::Firmware;
use crate::classroom::Refusal;
use crate::classroom::problem::WorkshopProblem;
use crate::classroom::storage::workshop::{StudioStep, Work};
use crate::classroom::studio::{self, Example, Job, LiveTable, MAX_PROGRAM_BYTES};
use crate::message::Language;
use crate::robots::table::Role;
use crate::simulator::thymio::Button;

static THYMIO: LazyLock<Description> = LazyLock::new(|| Firmware::LATEST.description());

#[derive(Debug, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum StudioAction {
    /// Starts both programs afresh on a new table.
    Run {
        #[serde(default)]
        imperfect: bool,
        speed: u32,
    },
    End,
    Speed {
        speed: u32,
    },
    Press {
        robot: Role,
        button: String,
        milliseconds: u16,
    },
    FreshSheet,
    Check {
        step: StudioStep,
    },
    Compare,
    Example {
        robot: Role,
        example: Example,
        language: Language,
    },
    OpenFile {
        robot: Role,
        name: String,
        text: String,
    },
    /// Asks for the names that a Thymio's program can use without declaring them.
    Names,
}

/// Whether a robot's program compiles, and how much of the robot's memory for bytecode it leaves free.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProgramStatus {
    mistake: Option<SourceMistake>,
    free_words: Option<usize>,
}

#[derive(Default)]
pub struct TeamStudio {
    /// The status of the master's program and of the drawer's. `None` until the current work is compiled.
    pub programs: Option<[ProgramStatus; 2]>,
    pub table: Option<LiveTable>,
    /// A requested table: whether its robots are imperfect, and its speed.
    wanted_table: Option<(bool, u32)>,
    /// The running check or comparison. A newer request replaces it, so no team can pile up work.
    job: Option<Job<WorkshopMessage<'static>>>,
}

impl ProgramStatus {
    fn of(file: &ProgramFile) -> Self {
        let compiled = compiler::compile(file.source(), file.definitions(), &THYMIO);
        Self {
            free_words: compiled
                .as_ref()
                .ok()
                .map(|compiled| usize::from(THYMIO.bytecode_size) - compiled.bytecode.len()),
            mistake: compiled
                .err()
                .map(|error| SourceMistake::new(file.source(), error.mistake.text(), error.span.start..error.span.end)),
        }
    }
}

impl TeamStudio {
    pub fn handle(&mut self, action: StudioAction, work: &Work) -> Answer {
        match action {
            StudioAction::Run { imperfect, speed } => {
                let mut own = Role::BOTH.into_iter().filter(|role| work.stand_in != Some(*role));
                own.try_for_each(|role| self.compiling_program(role, work).map(drop))?;
                self.wanted_table = Some((imperfect, speed));
            }
            StudioAction::End => self.close_table(),
            StudioAction::Speed { speed } => self.live_table()?.set_speed(speed),
            StudioAction::Press {
                robot,
                button,
                milliseconds,
            } => {
                let button = Button::named(&button).ok_or_else(|| Refusal::bad_message("there is no such button"))?;
                self.live_table()?
                    .press(robot, button, Duration::from_millis(milliseconds.into()));
            }
            StudioAction::FreshSheet => self.live_table()?.change_sheet(),
            StudioAction::Check { step } => {
                let program = self.compiling_program(step.role(), work)?;
                self.job = Some(Job::new(async move {
                    WorkshopMessage::StudioCheck(studio::check(step, program).await)
                }));
            }
            StudioAction::Compare => {
                let drawer = self.compiling_program(Role::Drawer, work)?;
                self.job = Some(Job::new(async {
                    WorkshopMessage::StudioComparison(studio::compare(drawer).await)
                }));
            }
            StudioAction::Example {
                robot,
                example,
                language,
            } => {
                let source = example.source(robot, language);
                return Ok(Some(WorkshopMessage::StudioProgram { robot, source }));
            }
            StudioAction::OpenFile { robot, name, text } => return open_file(robot, &name, &text),
            StudioAction::Names => {
                let variables = THYMIO.variables.iter().map(|variable| &variable.name);
                let all = variables
                    .chain(&THYMIO.events)
                    .chain(THYMIO.natives.iter().map(|native| &native.name));
                let names = all.filter(|name| !name.starts_with('_')).cloned().collect();
                return Ok(Some(WorkshopMessage::StudioNames { names }));
            }
        }
        Ok(None)
    }

    pub fn close_table(&mut self) {
        self.wanted_table = None;
        self.table = None;
    }

    pub fn has_work(&self) -> bool {
        self.programs.is_none() || self.wanted_table.is_some() || self.job.is_some()
    }

    /// Does the most urgent pending task. Returns the message for the team if that task has ended a check or a comparison.
    pub fn run_next_task(&mut self, work: &Work, now: Duration) -> Option<WorkshopMessage<'static>> {
        if self.programs.is_none() {
            self.statuses(work);
        } else if let Some((is_imperfect, speed)) = self.wanted_table.take() {
            // The programs may have been edited since the request, and the page shows a mistake by itself.
            let programs = work.robot_programs();
            self.table = programs
                .and_then(|programs| LiveTable::new(&programs, work.stand_in, is_imperfect, speed, now))
                .ok();
        } else {
            let result = self.job.as_mut()?.advance()?;
            self.job = None;
            return Some(result);
        }
        None
    }

    fn statuses(&mut self, work: &Work) -> &[ProgramStatus; 2] {
        self.programs
            .get_or_insert_with(|| Role::BOTH.map(|role| ProgramStatus::of(&work.robot_program(role))))
    }

    fn compiling_program(&mut self, role: Role, work: &Work) -> Result<ProgramFile, Refusal> {
        match self.statuses(work)[role as usize].mistake {
            Some(_) => Err(Refusal::failed(WorkshopProblem::DoesNotCompile)),
            None => Ok(work.robot_program(role)),
        }
    }

    fn live_table(&mut self) -> Result<&mut LiveTable, Refusal> {
        self.table.as_mut().ok_or_else(Refusal::not_now)
    }
}

/// Reads a robot's program from a file. Of a file with several nodes, the node that is named after the robot is taken, or
/// else the first.
fn open_file(robot: Role, name: &str, text: &str) -> Answer {
    let file =
        ProgramFile::parse(name, text, Some(&robot.to_string())).or_else(|_| ProgramFile::parse(name, text, None));
    let source = file.map_err(Refusal::failed)?.source_with_constants();
    if source.len() > MAX_PROGRAM_BYTES {
        return Err(Refusal::failed(WorkshopProblem::RobotProgramTooLarge));
    }
    Ok(Some(WorkshopMessage::StudioProgram { robot, source }))
}
