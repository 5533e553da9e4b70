//! The state and services that every stage of the classroom shares.

use std::collections::VecDeque;

use super::environment::Environment;
use super::past_matches::InterruptedMatch;
use super::play::seated_programs::team_name;
use super::problem::Problem;
use super::storage::DataFolders;
use super::storage::journal::Teams;
use super::trouble::Trouble;
use super::{MatchOptions, Notice, Output, past_matches};
use crate::games::players::Entrant;
use crate::games::rules::Mark;
use crate::robots::transport::Connection;

pub struct Context {
    pub environment: Box<dyn Environment>,
    pub folders: DataFolders,
    pub options: MatchOptions,
    pub outputs: VecDeque<Output>,
    /// The most recent failure. It is shown until the teacher takes another step.
    pub trouble: Option<Trouble>,
    pub teams: Teams,
    /// The players of the two sides in the next match, if the teacher has chosen them in advance.
    pub next_entrants: Option<[Entrant; 2]>,
    /// The URL at which the class can watch from other devices, if the page is open to the network.
    pub room: Option<String>,
    pub interrupted: Vec<InterruptedMatch>,
    matches_begun: u32,
}

impl Context {
    pub fn new(environment: Box<dyn Environment>, folders: DataFolders, options: MatchOptions) -> Self {
        Self {
            environment,
            folders,
            teams: options.teams.clone(),
            options,
            next_entrants: None,
            room: None,
            interrupted: Vec::new(),
            outputs: VecDeque::new(),
            trouble: None,
            matches_begun: 0,
        }
    }

    /// Refreshes the list of interrupted matches. Does nothing without a page, since only the page offers to resume
    /// them.
    pub fn look_for_interrupted_matches(&mut self) {
        if self.options.operator.has_page() {
            self.interrupted = past_matches::interrupted(&self.folders);
        }
    }

    pub fn name_teams_after(&mut self, entrants: &[Entrant; 2]) {
        for (side, entrant) in Mark::BOTH.into_iter().zip(entrants) {
            self.teams.rename(side, team_name(entrant));
        }
    }

    pub fn next_match_number(&mut self) -> u32 {
        self.matches_begun += 1;
        self.matches_begun
    }

    /// Creates a connection to real robots, with no link open yet.
    pub fn connect(&self) -> Result<Connection, Problem> {
        Ok(Connection::open(self.environment.open_transport()?, &[]))
    }

    pub fn emit(&mut self, output: Output) {
        self.outputs.push_back(output);
    }

    pub fn note(&mut self, note: Notice) {
        self.emit(Output::Note(note));
    }

    /// Records a problem so that it appears in the state, and emits it as an output for the classroom's caller.
    pub fn fail(&mut self, problem: Problem) {
        self.trouble = Some(Trouble::from(&problem));
        self.emit(Output::Failed(problem));
    }
}
