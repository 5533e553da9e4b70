//! What a classroom tells its driver. A terminal prints these, and a page needs only the state.

use super::problem::Problem;
use super::setup::diagnosis::Diagnosis;
use super::storage::journal::Teams;
use crate::games::search::Plan;
use crate::message::Text;
use crate::robots::table::{MatchState, TimedEvent};
use crate::simulator::paper::Paper;

pub enum Output {
    /// It is in the journal already.
    Event(TimedEvent),
    Note(Notice),
    Examined(Diagnosis),
    MatchBegan(MatchStart),
    MatchEnded(MatchEnd),
    /// The simulated sheet, once nothing more will be drawn on it. The match's clock began at the world's `epoch`.
    Paper {
        paper: Box<Paper>,
        epoch: f64,
    },
    /// A match is carried on, which the class was watching at this address. The room may open again.
    ReopenRoom(String),
    /// An agent has moved in the lab.
    LabMoved,
    /// It concerns no match.
    LabFailed(Problem),
    /// A step could not be taken, and the classroom has gone back one.
    Failed(Problem),
}

/// Something that people should know, though nothing has failed.
pub enum Notice {
    /// Robots are about to be met, or have been, and any foreign program on them stopped.
    LightsGoOut,
    /// Another port may do, and this one is tried again.
    PortFailed(Problem),
    /// The match begins once this has been put right.
    Waiting(Problem),
    MatchIsNotKept(Problem),
    /// There was nothing to resume.
    NewMatchInstead(Problem),
    /// With no host, the master plays both sides as this agent.
    OneLevel(Plan),
    /// Which of a class's own programs are used.
    Programs(Text),
    /// The master has a strategy of the class's own, and no side is `master`.
    SearchIsUnused,
    NoOwnMarks,
}

pub struct MatchStart {
    /// One line on which robots these are.
    pub title: Text,
    pub teams: Teams,
    /// The match so far, if it was resumed.
    pub state: MatchState,
    pub is_attended: bool,
    /// A person plays, or may have to take over from a program, whose moves were not given in advance.
    pub needs_moves: bool,
}

pub struct MatchEnd {
    pub is_simulated: bool,
    /// People left it before its end.
    pub was_left: bool,
    /// One for each robot that was not seen to stop.
    pub running_motors: Vec<Problem>,
    pub failure: Option<Problem>,
}
