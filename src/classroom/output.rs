//! The outputs that a classroom emits for its caller. A terminal prints them, while a page needs only the state.

use super::problem::Problem;
use super::setup::diagnosis::Diagnosis;
use super::storage::journal::Teams;
use crate::games::search::Plan;
use crate::message::Text;
use crate::robots::table::{MatchState, TimedEvent};
use crate::simulator::paper::Paper;

pub enum Output {
    /// An event of the match, which has already been written to the journal.
    Event(TimedEvent),
    Note(Notice),
    Examined(Diagnosis),
    MatchBegan(MatchStart),
    MatchEnded(MatchEnd),
    /// The simulated sheet, once nothing more will be drawn on it. `epoch` is the simulated world's time, in seconds,
    /// at which the match's clock started.
    Paper {
        paper: Box<Paper>,
        epoch: f64,
    },
    /// A match has been resumed that the class was watching at this URL. The server may reopen the page to the network.
    ReopenRoom(String),
    /// An agent has moved in the lab.
    LabMoved,
    /// A problem has occurred in the lab. It does not affect any robot match.
    LabFailed(Problem),
    /// A step has failed, and the classroom has gone back to the previous step.
    Failed(Problem),
}

/// A note or warning that people should see, but which does not stop the classroom.
pub enum Notice {
    /// Explains that a robot's lights go out when Morpion finds it, because any program but Morpion's is stopped. It is
    /// emitted before a search for robots, or after such a program was stopped.
    LightsGoOut,
    /// A port could not be opened during the search for robots. The search goes on with other ports, and retries this
    /// one.
    PortFailed(Problem),
    /// The match is waiting to begin until this problem has been fixed.
    Waiting(Problem),
    MatchIsNotKept(Problem),
    /// There was no match to resume, so a new match begins instead.
    NewMatchInstead(Problem),
    /// A standalone master has one level for both sides, so it plays as this agent in place of the agents that were
    /// asked for.
    OneLevel(Plan),
    /// A message that says which of the class's custom robot programs are in use.
    Programs(Text),
    /// The master's program has a custom strategy, which is unused because no side is played by the `master` player.
    SearchIsUnused,
    NoOwnMarks,
}

pub struct MatchStart {
    /// A one-line title that says which robots play the match.
    pub title: Text,
    pub teams: Teams,
    /// The match so far, if it was resumed.
    pub state: MatchState,
    pub is_attended: bool,
    /// Whether people may have to enter moves: a person plays or may have to take over from a program, and the moves
    /// were not given in advance.
    pub needs_moves: bool,
}

pub struct MatchEnd {
    pub is_simulated: bool,
    /// Whether people left the match before it was finished.
    pub was_left: bool,
    /// One problem for each robot whose motors were not confirmed to have stopped.
    pub running_motors: Vec<Problem>,
    pub failure: Option<Problem>,
}
