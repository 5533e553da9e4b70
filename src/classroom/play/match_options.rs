//! What can be chosen about a match before it begins.

use std::path::PathBuf;

use crate::classroom::storage::calibrations::RobotName;
use crate::classroom::storage::journal::{MatchName, Resume, Teams};
use crate::games::players::team_mark::TeamMarks;
use crate::games::players::{Entrant, Player};
use crate::games::rules::Cell;
use crate::games::search::Plan;
use crate::robots::transport::target::Target;
use crate::simulator::profile::Profile;
use crate::simulator::simulated_table::TableSetup;

#[derive(Clone, Debug)]
pub struct MatchOptions {
    pub robots: Robots,
    pub operator: Operator,
    /// Cross, then square. A side that is not named goes to whoever had it in a resumed match, or else to a person.
    pub players: [Option<Entrant>; 2],
    /// They go before any that the players bring.
    pub marks: TeamMarks,
    /// End after this many games.
    pub games: Option<u32>,
    /// All the people's moves, if they are given in advance.
    pub moves: Option<Vec<Cell>>,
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
    pub first_game: FirstGame,
    /// These settings are kept for real robots too, since the teacher may still choose the simulator on the page.
    pub simulator: SimulatorOptions,
}

#[derive(Clone, Debug)]
pub enum Robots {
    /// `targets` say where the master and the drawer are. Without them, Morpion looks for the robots.
    Real { targets: Option<[Target; 2]> },
    /// With `is_standalone`, the robots are flashed and the host only watches.
    Simulated { is_standalone: bool },
}

/// Who runs the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// A teacher at the page.
    Page,
    /// A person at the terminal, with no page.
    Terminal,
    /// Nobody is there to begin games or to put things right. A page may still show the match.
    Script { has_page: bool },
}

/// When the first game of an attended match begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstGame {
    /// Simulated robots on a page begin by themselves, and all others wait for a person.
    Usual,
    /// The game waits for a person, as it does in a match that is carried on.
    OnRequest,
    /// The teacher has just put real robots on a fresh sheet.
    AtOnce,
}

#[derive(Clone, Debug)]
pub struct SimulatorOptions {
    /// The seed in this setup is replaced by the match's seed.
    pub table: TableSetup,
    /// How many times faster than real time the simulator runs. `None` means as fast as possible.
    pub speed: Option<f64>,
}

impl Robots {
    pub const SIMULATED: Self = Self::Simulated { is_standalone: false };

    pub fn are_simulated(&self) -> bool {
        matches!(self, Self::Simulated { .. })
    }

    pub fn are_standalone(&self) -> bool {
        matches!(self, Self::Simulated { is_standalone: true })
    }

    pub fn targets(&self) -> Option<&[Target; 2]> {
        match self {
            Self::Real { targets } => targets.as_ref(),
            Self::Simulated { .. } => None,
        }
    }
}

impl Operator {
    pub fn has_page(self) -> bool {
        matches!(self, Self::Page | Self::Script { has_page: true })
    }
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
            robots: Robots::Real { targets: None },
            operator: Operator::Page,
            players: [None, None],
            marks: TeamMarks::default(),
            games: None,
            moves: None,
            resume: None,
            teams: Teams::default(),
            calibration: CalibrationChoice::Usual,
            programs: None,
            seed: None,
            recording: None,
            is_folder_chosen: false,
            first_game: FirstGame::Usual,
            simulator: SimulatorOptions {
                table: TableSetup::new(0, Profile::typical()),
                speed: Some(1.0),
            },
        }
    }
}

impl MatchOptions {
    /// Whether a teacher is at the page, who can be asked, and can put right what fails.
    pub fn has_teacher(&self) -> bool {
        let players = self
            .players
            .clone()
            .map(|entrant| entrant.map_or(Player::Human, |entrant| entrant.player));
        self.operator == Operator::Page && self.is_attended(&players)
    }

    /// Simulated robots that play both sides need nobody, unless a class is watching its own players.
    pub(super) fn is_attended(&self, players: &[Player; 2]) -> bool {
        let has_program = players.iter().any(|player| matches!(player, Player::Program(_)));
        let is_a_show = has_program && self.operator.has_page() && self.games.is_none();
        let needs_people = players.contains(&Player::Human) || !self.robots.are_simulated() || is_a_show;
        !matches!(self.operator, Operator::Script { .. }) && self.moves.is_none() && needs_people
    }

    /// When the teacher chooses the simulator at the welcome.
    pub fn for_the_simulator(&self, resume: Option<Resume>) -> Self {
        if self.robots.are_simulated() {
            return Self { resume, ..self.clone() };
        }
        let calibration = match self.calibration {
            // That is a real robot's.
            CalibrationChoice::Named(_) | CalibrationChoice::Usual => CalibrationChoice::Usual,
            CalibrationChoice::Uncalibrated => CalibrationChoice::Uncalibrated,
        };
        Self {
            robots: Robots::SIMULATED,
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
            robots: Robots::Real { targets: Some(targets) },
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
                robots: Robots::Real {
                    targets: options.robots.targets().cloned(),
                },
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
            robots: if self.robots.are_simulated() {
                Robots::SIMULATED
            } else {
                self.robots.clone()
            },
            first_game: FirstGame::OnRequest,
            ..self.clone()
        }
    }

    /// Unless the players are settled otherwise, the class plays against the computer.
    fn with_an_opponent(mut self) -> Self {
        if self.players.iter().all(Option::is_none) && self.resume.is_none() {
            self.players = [None, Some(Entrant::of(Player::Computer(Plan::PERFECT)))];
        }
        self
    }
}
