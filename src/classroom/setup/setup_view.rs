//! What the page and the terminal are told about the setup.

use super::team_programs::{TeamPrograms, TeamProgramsView};
use super::wait_for_robots::{missing_robots, missing_robots_after_timeout};
use super::{Setup, SetupStep};
use crate::classroom::state::{FlashOutcome, FoundRobot, ProblemView};
use crate::classroom::{SetupView, StageName};
use crate::robots::table::Role;
use crate::robots::transport::target::Target;

impl Setup {
    pub fn stage(&self) -> StageName {
        match self.step {
            SetupStep::Checking(_) => StageName::Checking,
            SetupStep::Finding(_) | SetupStep::Waiting(_) => StageName::Finding,
            SetupStep::Ready { .. } => StageName::Ready,
            SetupStep::Calibrating { .. } => StageName::Calibrating,
            SetupStep::Flashing { .. } => StageName::Flashing,
            SetupStep::Running { .. } => StageName::Running,
        }
    }

    pub fn view(&self) -> Option<SetupView> {
        let has_ports = !self.connection.endpoints().is_empty();
        let view_of = |(target, role): (Target, Option<Role>)| FoundRobot {
            target: target.to_string(),
            role,
        };
        let found = self.found().into_iter().map(view_of).collect();
        match &self.step {
            SetupStep::Checking(_) | SetupStep::Flashing { .. } | SetupStep::Running { .. } => None,
            SetupStep::Finding(search) => Some(SetupView::Finding {
                robots: search.selection.robots(),
                has_master: search.selection.chosen(Role::Master).is_some(),
                missing: Vec::new(),
                has_ports,
                found,
                problems: self.problems.clone(),
            }),
            SetupStep::Waiting(wait) => {
                let missing = missing_robots(&self.connection);
                let of_links = wait.problems().map(ProblemView::from);
                Some(SetupView::Finding {
                    robots: Role::BOTH.len() - missing.len(),
                    has_master: true,
                    missing,
                    has_ports,
                    found,
                    problems: of_links.chain(self.problems.clone()).collect(),
                })
            }
            SetupStep::Ready {
                calibrations,
                needs_calibration,
                outcome,
                ..
            } => Some(SetupView::Ready {
                needs_calibration: *needs_calibration,
                calibrations: calibrations.clone(),
                last_calibration: outcome.clone(),
                last_flash: self.last_flash,
                found,
                // After flashing, the teacher is told to unplug the robots.
                missing: match self.last_flash {
                    Some(FlashOutcome::Flashed) => Vec::new(),
                    _ => missing_robots_after_timeout(&self.connection, &Role::BOTH),
                },
                problems: self.problems.clone(),
            }),
            SetupStep::Calibrating { run, .. } => Some(SetupView::Calibrating {
                progress: run.progress(),
                missing: missing_robots_after_timeout(&self.connection, &[Role::Drawer]),
            }),
        }
    }

    pub fn team_programs_view(&self) -> Option<TeamProgramsView> {
        match &self.step {
            SetupStep::Running { run, .. } => Some(run.view(&self.connection)),
            _ => self.team_programs.as_ref().map(TeamPrograms::view),
        }
    }
}
