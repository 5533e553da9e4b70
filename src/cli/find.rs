//! What a terminal says while robots are being found.

use std::time::{Duration, Instant};

use super::notes::tell_note;
use super::{Failure, tell};
use crate::classroom::Note;
use crate::classroom::robot_search::RobotSearch;
use crate::platform::interrupt;
use crate::problem::{CommandProblem, Problem};
use crate::table::{Role, RoleSelection};
use crate::transport::Connection;
use crate::transport::target::Target;

/// Time for the robots that are plugged in to answer, before anyone is told that they do not.
const FIRST_ANSWERS: Duration = Duration::from_secs(2);

/// Says each prompt once.
pub struct Prompter {
    began: Instant,
    said: String,
}

impl Prompter {
    pub fn new() -> Self {
        Self {
            began: Instant::now(),
            said: String::new(),
        }
    }

    pub fn prompt_for_two(&mut self, robots: usize, has_master: bool, has_ports: bool) {
        const SIMULATOR: &str = "To play without robots, press Ctrl-C and run: morpion play --sim";
        let prompt = match robots {
            0 if has_ports => format!("No robot answers yet. Switch the robots on; waiting for them.\n{SIMULATOR}"),
            0 => format!(
                "No Thymio or dongle is plugged in. Waiting for one; if Thymio Suite is open, close it and plug the cable in again.\n{SIMULATOR}"
            ),
            1 => "Found one robot. Waiting for the second: switch it on, or plug it in.".to_owned(),
            _ if has_master => "Now press the centre button on the DRAWER, for a second.".to_owned(),
            _ => format!("Found {robots} robots. Press the centre button on the MASTER, for a second."),
        };
        self.say(prompt, has_ports);
    }

    fn say(&mut self, prompt: String, has_ports: bool) {
        let is_too_soon = has_ports && self.began.elapsed() < FIRST_ANSWERS;
        if prompt != self.said && !is_too_soon {
            tell(&prompt);
            self.said = prompt;
        }
    }
}

/// Waits until somebody presses a robot's centre button.
pub fn one_robot(role: Role, connection: &mut Connection) -> Result<Target, Failure> {
    tell_note(&Note::LightsGoOut);
    let name = role.to_string().to_uppercase();
    let mut search = RobotSearch::begin(RoleSelection::of_one(), connection);
    let mut prompter = Prompter::new();
    while !interrupt::is_raised() {
        if let Some(mut chosen) = search.chosen(connection) {
            return Ok(chosen.remove(0));
        }
        let prompt = format!("Plug the {name} in, switch it on, and press its centre button for a second.");
        prompter.say(prompt, !connection.endpoints().is_empty());
        if let Err(error) = search.step(connection) {
            tell_note(&Note::PortFailed(Problem::Link(error)));
        }
    }
    Err(CommandProblem::NoRobotsChosen.into())
}
