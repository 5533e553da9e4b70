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
    /// The players of cross and of square. A side that is `None` keeps its player from a resumed match, or else goes to
    /// a person.
    pub players: [Option<Entrant>; 2],
    /// The teams' custom marks. They take precedence over any marks that come with the players.
    pub marks: TeamMarks,
    /// The number of games after which the match ends. `None` means no limit.
    pub games: Option<u32>,
    /// All the people's moves, if they are given in advance.
    pub moves: Option<Vec<Cell>>,
    pub resume: Option<Resume>,
    /// The teams' names. A team whose name is empty keeps the name that it had in a resumed match.
    pub teams: Teams,
    pub calibration: CalibrationChoice,
    /// The folder of a class's custom robot programs. The programs are read again for each match, so that a correction
    /// takes effect.
    pub programs: Option<PathBuf>,
    pub seed: Option<u64>,
    /// The file in which to record all the traffic between the host and the robots.
    pub recording: Option<PathBuf>,
    /// Whether the user has specified the data folder. If so, even a simulated match locks the folder, and fails if it
    /// cannot be stored there.
    pub is_folder_chosen: bool,
    pub first_game: FirstGame,
    /// The simulator's settings. They are kept even with real robots, since the teacher may still choose the simulator
    /// on the page.
    pub simulator: SimulatorOptions,
}

#[derive(Clone, Debug)]
pub enum Robots {
    /// Real robots. `targets` gives the addresses of the master and the drawer. Without them, Morpion searches for the
    /// robots.
    Real { targets: Option<[Target; 2]> },
    /// Simulated robots. With `is_standalone`, the robots run flashed programs and the host only watches.
    Simulated { is_standalone: bool },
}

/// Who runs the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// A teacher at the page.
    Page,
    /// A person at the terminal, with no page.
    Terminal,
    /// An unattended run, in which nobody begins games or fixes problems. A page may still show the match.
    Script { has_page: bool },
}

/// When the first game of an attended match begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstGame {
    /// The first game begins automatically if the robots are simulated and shown on a page. Otherwise it waits for a
    /// person.
    Usual,
    /// The first game waits for a person to begin it, as in a resumed match.
    OnRequest,
    /// The first game begins immediately, because the teacher has just put real robots on a fresh sheet.
    AtOnce,
}

#[derive(Clone, Debug)]
pub struct SimulatorOptions {
    /// The setup of the simulated table. Its seed is replaced by the match's seed.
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
    /// The default, which uses no calibration, with two exceptions. A resumed match keeps its calibration, and a
    /// simulated drawer that the host does not guide is calibrated before the match.
    Usual,
    Named(RobotName),
    Uncalibrated,
}

/// Derives a seed from the date. The seed has at most six digits, so that a user can type it again.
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
    /// Whether a teacher is at the page, who can answer questions and fix problems.
    pub fn has_teacher(&self) -> bool {
        let players = self
            .players
            .clone()
            .map(|entrant| entrant.map_or(Player::Human, |entrant| entrant.player));
        self.operator == Operator::Page && self.is_attended(&players)
    }

    /// Whether a person attends the match. A simulated match with no human player is unattended, unless a class is
    /// watching its own programs play on the page with no limit on games.
    pub(super) fn is_attended(&self, players: &[Player; 2]) -> bool {
        let has_program = players.iter().any(|player| matches!(player, Player::Program(_)));
        let is_a_show = has_program && self.operator.has_page() && self.games.is_none();
        let needs_people = players.contains(&Player::Human) || !self.robots.are_simulated() || is_a_show;
        !matches!(self.operator, Operator::Script { .. }) && self.moves.is_none() && needs_people
    }

    /// The options to use when the teacher chooses the simulator at the welcome stage.
    pub fn for_the_simulator(&self, resume: Option<Resume>) -> Self {
        if self.robots.are_simulated() {
            return Self { resume, ..self.clone() };
        }
        let calibration = match self.calibration {
            // A named calibration belongs to a real robot, so the simulator does not use it.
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

    /// The options to use once the teacher has set up real robots. A resumed match keeps its calibration unless she
    /// names another.
    pub fn for_real_robots(
        &self,
        targets: [Target; 2],
        calibration: Option<RobotName>,
        resume: Option<Resume>,
    ) -> Self {
        let (options, unnamed) = match resume {
            Some(resume) => (self.for_resuming(resume), CalibrationChoice::Usual),
            None => (Self { resume, ..self.clone() }, CalibrationChoice::Uncalibrated),
        };
        Self {
            robots: Robots::Real { targets: Some(targets) },
            calibration: calibration.map_or(unnamed, CalibrationChoice::Named),
            ..options
        }
        .with_an_opponent()
    }

    /// The options to use when the teacher chooses a stored match to resume at the welcome stage.
    pub fn for_carrying_on(&self, name: MatchName) -> Self {
        let options = self.for_resuming(Resume::Match(name));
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

    /// The options for resuming a stored match. The command line's players, teams and marks are dropped, since they
    /// apply to new matches and a stored match keeps its own.
    fn for_resuming(&self, resume: Resume) -> Self {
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

    /// Gives square to the perfect computer player, unless a player was named or a match is being resumed.
    fn with_an_opponent(mut self) -> Self {
        if self.players.iter().all(Option::is_none) && self.resume.is_none() {
            self.players = [None, Some(Entrant::of(Player::Computer(Plan::PERFECT)))];
        }
        self
    }
}
