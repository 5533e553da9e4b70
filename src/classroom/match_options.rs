//! What can be chosen about a match before it begins.

use std::path::PathBuf;

use crate::game::Cell;
use crate::search::{Agent, Player};
use crate::simulator::profile::Profile;
use crate::storage::calibrations::RobotName;
use crate::transport::simulated_table::TableSetup;
use crate::transport::target::Target;

#[derive(Clone, Debug)]
pub struct MatchOptions {
    pub is_simulated: bool,
    /// Where the master and the drawer are. Without them, real robots are looked for.
    pub targets: Option<[Target; 2]>,
    /// Cross, then square. A side that is not named goes to whoever had it in a resumed match, or else to a person.
    pub players: [Option<Player>; 2],
    /// End after this many games.
    pub games: Option<u32>,
    /// All the people's moves, if they are given in advance.
    pub moves: Option<Vec<Cell>>,
    /// Nobody is there to begin games, or to put things right.
    pub is_unattended: bool,
    /// Carry on the last match.
    pub resume: bool,
    pub calibration: CalibrationChoice,
    /// The folder of a class's own programs. They are read anew for each match, so a correction takes effect.
    pub programs: Option<PathBuf>,
    pub seed: Option<u64>,
    /// Where to copy all the traffic.
    pub recording: Option<PathBuf>,
    /// The user has named the data folder, so even a simulated match locks it and must be kept there.
    pub is_folder_chosen: bool,

    // The rest is for simulated robots alone.
    /// Its seed is replaced by the match's.
    pub table: TableSetup,
    /// How many times faster than real time. `None` is as fast as it can.
    pub speed: Option<f64>,
    /// The robots are flashed, and the host only watches.
    pub is_standalone: bool,
    /// The first game begins without being asked for.
    pub begins_at_once: bool,
}

#[derive(Clone, Debug)]
pub enum CalibrationChoice {
    /// The one stored last. Simulated robots are calibrated on the spot.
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
            players: [None; 2],
            games: None,
            moves: None,
            is_unattended: false,
            resume: false,
            calibration: CalibrationChoice::Usual,
            programs: None,
            seed: None,
            recording: None,
            is_folder_chosen: false,
            table: TableSetup::new(0, Profile::typical()),
            speed: Some(1.0),
            is_standalone: false,
            begins_at_once: true,
        }
    }
}

impl MatchOptions {
    /// When the teacher chooses the simulator at the welcome.
    pub(super) fn for_the_simulator(&self) -> Self {
        let calibration = match self.calibration {
            // That is a real robot's.
            CalibrationChoice::Named(_) | CalibrationChoice::Usual => CalibrationChoice::Usual,
            CalibrationChoice::Uncalibrated => CalibrationChoice::Uncalibrated,
        };
        Self {
            is_simulated: true,
            targets: None,
            resume: false,
            calibration,
            ..self.clone()
        }
        .with_an_opponent()
    }

    /// When the teacher has set real robots up.
    pub(super) fn for_real_robots(&self, targets: [Target; 2], calibration: CalibrationChoice, resume: bool) -> Self {
        Self {
            is_simulated: false,
            is_standalone: false,
            targets: Some(targets),
            calibration,
            resume,
            ..self.clone()
        }
        .with_an_opponent()
    }

    /// Unless the players are settled otherwise, the class plays against the computer.
    fn with_an_opponent(mut self) -> Self {
        if self.players == [None; 2] && !self.resume {
            self.players = [None, Some(Player::Computer(Agent::PERFECT))];
        }
        self
    }
}
