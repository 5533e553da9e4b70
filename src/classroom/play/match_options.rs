//! What can be chosen about a match before it begins.

use std::path::PathBuf;

use crate::classroom::Seating;
use crate::classroom::storage::calibrations::RobotName;
use crate::classroom::storage::journal::{MatchName, Resume, Teams};
use crate::games::players::team_mark::TeamMarks;
use crate::games::rules::Cell;
use crate::games::search::{Agent, Player};
use crate::robots::transport::target::Target;
use crate::simulator::profile::Profile;
use crate::simulator::simulated_table::TableSetup;

#[derive(Clone, Debug)]
pub struct MatchOptions {
    pub is_simulated: bool,
    /// Where the master and the drawer are. Without them, real robots are looked for.
    pub targets: Option<[Target; 2]>,
    /// Cross, then square. A side that is not named goes to whoever had it in a resumed match, or else to a person.
    pub players: [Option<Seating>; 2],
    /// They go before any that the players bring.
    pub marks: TeamMarks,
    /// End after this many games.
    pub games: Option<u32>,
    /// All the people's moves, if they are given in advance.
    pub moves: Option<Vec<Cell>>,
    /// Nobody is there to begin games, or to put things right.
    pub is_unattended: bool,
    pub resume: Option<Resume>,
    /// A team that is not named keeps the name that it had in a resumed match.
    pub teams: Teams,
    pub calibration: CalibrationChoice,
    /// The folder of a class's own programs. They are read anew for each match, so a correction takes effect.
    pub programs: Option<PathBuf>,
    pub seed: Option<u64>,
    /// Where to copy all the traffic.
    pub recording: Option<PathBuf>,
    /// The user has named the data folder, so even a simulated match locks it and must be kept there.
    pub is_folder_chosen: bool,
    pub has_page: bool,
    /// Otherwise simulated robots on a page begin their first game by themselves.
    pub waits_to_begin: bool,
    /// The teacher has just stood real robots on a fresh sheet, so their first game begins by itself.
    pub is_sheet_fresh: bool,

    // The rest is for simulated robots alone.
    /// Its seed is replaced by the match's.
    pub table: TableSetup,
    /// How many times faster than real time. `None` is as fast as it can.
    pub speed: Option<f64>,
    /// The robots are flashed, and the host only watches.
    pub is_standalone: bool,
}

#[derive(Clone, Debug)]
pub enum CalibrationChoice {
    /// No calibration is used, with two exceptions. A resumed match keeps its calibration, and a simulated drawer that
    /// finds its own way is calibrated on the spot.
    Usual,
    Named(RobotName),
    Uncalibrated,
}

/// A seed that is short enough to type again.
pub fn seed_of(date: jiff::Timestamp) -> u64 {
    date.as_microsecond() as u64 % 1_000_000
}

impl Default for MatchOptions {
    fn default() -> Self {
        Self {
            is_simulated: false,
            targets: None,
            players: [None, None],
            marks: TeamMarks::default(),
            games: None,
            moves: None,
            is_unattended: false,
            resume: None,
            teams: Teams::default(),
            calibration: CalibrationChoice::Usual,
            programs: None,
            seed: None,
            recording: None,
            is_folder_chosen: false,
            table: TableSetup::new(0, Profile::typical()),
            speed: Some(1.0),
            is_standalone: false,
            has_page: true,
            waits_to_begin: false,
            is_sheet_fresh: false,
        }
    }
}

impl MatchOptions {
    /// Whether a teacher is at the page, who can be asked, and can put right what fails.
    pub fn has_teacher(&self) -> bool {
        let players = self
            .players
            .clone()
            .map(|seating| seating.map_or(Player::Human, |seating| seating.player));
        self.has_page && self.is_attended(&players)
    }

    /// Simulated robots that play both sides need nobody, unless a class is watching its own players.
    pub(super) fn is_attended(&self, players: &[Player; 2]) -> bool {
        let has_program = players.iter().any(|player| matches!(player, Player::Program(_)));
        let is_a_show = has_program && self.has_page && self.games.is_none();
        let needs_people = players.contains(&Player::Human) || !self.is_simulated || is_a_show;
        !self.is_unattended && self.moves.is_none() && needs_people
    }

    /// When the teacher chooses the simulator at the welcome.
    pub fn for_the_simulator(&self, resume: Option<Resume>) -> Self {
        if self.is_simulated {
            return Self { resume, ..self.clone() };
        }
        let calibration = match self.calibration {
            // That is a real robot's.
            CalibrationChoice::Named(_) | CalibrationChoice::Usual => CalibrationChoice::Usual,
            CalibrationChoice::Uncalibrated => CalibrationChoice::Uncalibrated,
        };
        Self {
            is_simulated: true,
            targets: None,
            resume,
            calibration,
            ..self.clone()
        }
        .with_an_opponent()
    }

    /// When the teacher has set real robots up. A match that she carries on keeps its calibration unless she names one.
    pub fn for_real_robots(
        &self,
        targets: [Target; 2],
        calibration: Option<RobotName>,
        resume: Option<Resume>,
    ) -> Self {
        let (options, unnamed) = match resume {
            Some(resume) => (self.as_it_was_left(resume), CalibrationChoice::Usual),
            None => (Self { resume, ..self.clone() }, CalibrationChoice::Uncalibrated),
        };
        Self {
            is_simulated: false,
            is_standalone: false,
            targets: Some(targets),
            calibration: calibration.map_or(unnamed, CalibrationChoice::Named),
            ..options
        }
        .with_an_opponent()
    }

    /// When the teacher chooses a stored match at the welcome.
    pub fn for_carrying_on(&self, name: MatchName) -> Self {
        let options = self.as_it_was_left(Resume::Match(name));
        if name.is_simulated {
            options.for_the_simulator(options.resume)
        } else {
            Self {
                is_simulated: false,
                ..options
            }
        }
    }

    /// The players, teams and marks of the command line are for new matches, and a stored match keeps its own.
    fn as_it_was_left(&self, resume: Resume) -> Self {
        Self {
            resume: Some(resume),
            players: [None, None],
            teams: Teams::default(),
            marks: TeamMarks::default(),
            is_standalone: false,
            waits_to_begin: true,
            ..self.clone()
        }
    }

    /// Unless the players are settled otherwise, the class plays against the computer.
    fn with_an_opponent(mut self) -> Self {
        if self.players.iter().all(Option::is_none) && self.resume.is_none() {
            self.players = [None, Some(Seating::of(Player::Computer(Agent::PERFECT)))];
        }
        self
    }
}
