//! The prompts that the terminal prints while Morpion searches for robots.

use std::time::{Duration, Instant};

use super::Failure;
use super::language::translated;
use super::notices::tell_note;
use super::output_streams::tell;
use crate::classroom::Notice;
use crate::classroom::problem::{CommandProblem, Problem};
use crate::classroom::setup::find_robots::RobotSearch;
use crate::message::{Text, text};
use crate::native::interrupt;
use crate::robots::table::{Role, RoleSelection};
use crate::robots::transport::Connection;
use crate::robots::transport::target::Target;

/// How long robots that are plugged in get to answer, before any prompt says that they do not.
const FIRST_ANSWER_TIMEOUT: Duration = Duration::from_secs(2);

/// Prints the prompts of a search for robots, without repeating the prompt that was printed last.
pub struct Prompter {
    began: Instant,
    said: Text,
}

impl Prompter {
    pub fn new() -> Self {
        Self {
            began: Instant::now(),
            said: Text::default(),
        }
    }

    pub fn prompt_for_two(&mut self, robots: usize, has_master: bool, has_ports: bool) {
        let simulator = text!("search_for_robots.simulator_hint");
        let prompt = match robots {
            0 if has_ports => text!("search_for_robots.none_answers", simulator),
            0 => text!("search_for_robots.none_plugged_in", simulator),
            1 => text!("search_for_robots.found_one"),
            _ if has_master => text!("search_for_robots.press_drawer"),
            _ => text!("search_for_robots.press_master", robots),
        };
        self.say(prompt, has_ports);
    }

    fn say(&mut self, prompt: Text, has_ports: bool) {
        let is_too_soon = has_ports && self.began.elapsed() < FIRST_ANSWER_TIMEOUT;
        if prompt != self.said && !is_too_soon {
            tell(translated(&prompt));
            self.said = prompt;
        }
    }
}

/// Asks the user to choose the robot for `role` by pressing its centre button, waits for that, and returns its target.
pub fn one_robot(role: Role, connection: &mut Connection) -> Result<Target, Failure> {
    let name = match role {
        Role::Master => text!("search_for_robots.master"),
        Role::Drawer => text!("search_for_robots.drawer"),
    };
    let prompt = |prompter: &mut Prompter, _: &RoleSelection, has_ports| {
        prompter.say(text!("search_for_robots.plug_in", name), has_ports);
    };
    Ok(choose(RoleSelection::of_one(), connection, prompt)?.remove(0))
}

/// Finds two robots, asks for a press of the master's centre button, and returns the master's target and the drawer's.
pub fn both_robots(connection: &mut Connection) -> Result<Vec<Target>, Failure> {
    let prompt = |prompter: &mut Prompter, selection: &RoleSelection, has_ports| {
        prompter.prompt_for_two(selection.robots(), selection.chosen(Role::Master).is_some(), has_ports);
    };
    choose(RoleSelection::default(), connection, prompt)
}

fn choose(
    selection: RoleSelection,
    connection: &mut Connection,
    prompt: impl Fn(&mut Prompter, &RoleSelection, bool),
) -> Result<Vec<Target>, Failure> {
    tell_note(&Notice::LightsGoOut);
    let mut search = RobotSearch::begin(selection, connection);
    let mut prompter = Prompter::new();
    while !interrupt::is_raised() {
        if let Some(chosen) = search.chosen(connection) {
            return Ok(chosen);
        }
        prompt(&mut prompter, &search.selection, !connection.endpoints().is_empty());
        if let Err(error) = search.step(connection) {
            tell_note(&Notice::PortFailed(Problem::Link(error)));
        }
    }
    Err(CommandProblem::NoRobotsChosen.into())
}
