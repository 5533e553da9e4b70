//! Options that several commands share.

use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use super::failure::Failure;
use super::notices::tell_note;
use super::world_reporting;
use crate::aseba::firmware::{Firmware, UnsupportedFirmware};
use crate::classroom::problem::{CommandProblem, UsageProblem};
use crate::classroom::storage::custom_robot_programs::{
    own_programs_in_use, programs_in_use, read_own_programs, read_programs,
};
use crate::classroom::storage::{self, StorageError};
use crate::classroom::{Notice, seed_of};
use crate::games::players::team_mark::{TeamMark, TeamMarks};
use crate::games::rules::{Cell, NoSuchCell};
use crate::message::Text;
use crate::native::disk::Disk;
use crate::native::input_files;
use crate::robots::own_programs::OwnPrograms;
use crate::robots::sheet::Page;
use crate::robots::table::Programs;
use crate::robots::transport::target::Target;
use crate::simulator::paper::Desk;
use crate::simulator::profile::Profile;
use crate::simulator::simulated_table::TableSetup;
use crate::simulator::world_file::WorldFile;

/// The ids of the options that apply only to the simulated tic-tac-toe table, and so conflict with `--world`.
pub const TABLE_ONLY_OPTIONS: [&str; 7] = ["dongle", "loss", "radio_rate", "page", "desk", "paper", "trace"];

#[derive(clap::Args, Debug, Default)]
#[command(next_help_heading = "Simulated robots")]
pub struct RobotOptions {
    /// How imperfect they are: ideal, nominal, typical, worst, or a TOML file [default: a world's own, or typical]
    #[arg(long, value_name = "NAME|FILE")]
    profile: Option<String>,
    /// Their firmware, 9 to 14; or the master's and the drawer's, as in 9,14 [default: 14]
    #[arg(long, value_name = "N")]
    firmware: Option<FirmwarePair>,
}

impl RobotOptions {
    /// Reads a world file, applies `--profile` and `--firmware` to it, and warns about the parts that are left out.
    pub fn world(&self, path: &Path) -> Result<WorldFile, Failure> {
        let profile = self.profile.as_deref().map(profile).transpose()?;
        let file = WorldFile::read_with(path, &|path| Ok(Box::new(input_files::open(path)?)))
            .map_err(CommandProblem::Mistake)?;
        for warning in &file.warnings {
            world_reporting::tell_warning(warning);
        }
        Ok(file.with(profile, self.firmware.map(|pair| pair.0[0])))
    }
}

#[derive(clap::Args, Debug, Default)]
#[command(next_help_heading = "Simulated robots")]
pub struct SimulationOptions {
    #[command(flatten)]
    pub robots: RobotOptions,
    /// Join them by one radio with the measured speed, delay and loss of a real dongle
    #[arg(long)]
    dongle: bool,
    /// Join them by one radio that loses this share of frames, each way
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    loss: Option<f64>,
    /// Join them by one radio that carries so many bytes a second, both ways together [default: no limit, or the
    /// dongle's]
    #[arg(long, value_name = "BYTES", value_parser = clap::value_parser!(u32).range(1..))]
    radio_rate: Option<u32>,
    /// The paper that they stand on [default: a3]
    #[arg(long)]
    page: Option<Page>,
    /// The desk around the paper [default: light]
    #[arg(long)]
    desk: Option<Desk>,
}

impl SimulationOptions {
    pub fn is_any_given(&self) -> bool {
        self.robots.profile.is_some()
            || self.robots.firmware.is_some()
            || self.dongle
            || self.loss.is_some()
            || self.radio_rate.is_some()
            || self.page.is_some()
            || self.desk.is_some()
    }

    pub fn table(&self, seed: u64) -> Result<TableSetup, Failure> {
        let usual = TableSetup::new(seed, profile(self.robots.profile.as_deref().unwrap_or("typical"))?);
        let usual = if self.dongle { usual.on_a_dongle() } else { usual };
        Ok(TableSetup {
            page: self.page.unwrap_or(usual.page),
            desk: self.desk.unwrap_or(usual.desk),
            firmware: self.robots.firmware.map_or(usual.firmware, |pair| pair.0),
            // `--radio-rate` without `--loss` or `--dongle` also selects the radio, with no loss.
            radio_loss: self.loss.or(usual.radio_loss).or(self.radio_rate.and(Some(0.0))),
            radio_rate: self.radio_rate.or(usual.radio_rate),
            ..usual
        })
    }
}

#[derive(clap::Args, Debug, Default)]
pub struct MarkOptions {
    /// A mark in place of the cross: star, f, or up to 13 points from -3 to 3, as in "-3,-3 0,3 3,-3"
    #[arg(long, value_name = "MARK", allow_hyphen_values = true)]
    cross_mark: Option<TeamMark>,
    /// A mark in place of the square
    #[arg(long, value_name = "MARK", allow_hyphen_values = true)]
    square_mark: Option<TeamMark>,
}

impl MarkOptions {
    pub fn marks(&self) -> TeamMarks {
        TeamMarks {
            cross: self.cross_mark.clone(),
            square: self.square_mark.clone(),
        }
    }
}

fn profile(name: &str) -> Result<Profile, Failure> {
    if let Some(built_in) = Profile::named(name) {
        return Ok(built_in);
    }
    let path = Path::new(name);
    if path.extension().is_none() && !path.exists() {
        return Err(UsageProblem::NoSuchProfile(name.to_owned()).into());
    }
    let profile = Profile::from_toml(&storage::read_text(&Disk, path, 1)?);
    Ok(profile.map_err(|error| StorageError::Unreadable {
        path: path.to_owned(),
        cause: Text::verbatim(error),
    })?)
}

#[derive(Clone, Copy, Debug)]
struct FirmwarePair([Firmware; 2]);

impl FromStr for FirmwarePair {
    type Err = UnsupportedFirmware;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (master, drawer) = text.split_once(',').unwrap_or((text, text));
        Ok(Self([master.trim().parse()?, drawer.trim().parse()?]))
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.trim().trim_end_matches('s').parse().ok();
    number
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("give a number of seconds, as in 2.5")
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').trim().parse().ok();
    number
        .filter(|number| (0.0..=100.0).contains(number))
        .ok_or("give a number from 0 to 100")
}

#[derive(Clone, Debug)]
pub struct Moves(pub Vec<Cell>);

impl FromStr for Moves {
    type Err = NoSuchCell;

    fn from_str(text: &str) -> Result<Self, NoSuchCell> {
        text.split([',', ';', ' '])
            .filter(|cell| !cell.is_empty())
            .map(str::parse)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

/// The simulation's speed, as a multiple of real time. `None` means as fast as possible.
#[derive(Clone, Copy, Debug)]
pub struct Speed(pub Option<f64>);

impl Speed {
    pub const REAL_TIME: Self = Self(Some(1.0));
    pub const MAX: Self = Self(None);
}

impl FromStr for Speed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse::<f64>() {
            _ if text.eq_ignore_ascii_case("max") => Ok(Self::MAX),
            Ok(factor) if (0.01..=1e6).contains(&factor) => Ok(Self(Some(factor))),
            _ => Err("give `max`, or a factor from 0.01 to 1000000"),
        }
    }
}

/// The seed that was given, or a new one that is short enough to type again.
pub fn seed(given: Option<u64>) -> u64 {
    given.unwrap_or_else(|| seed_of(jiff::Timestamp::now()))
}

pub fn check_simulated(is_simulated: bool, needs_simulator: bool) -> Result<(), Failure> {
    if needs_simulator && !is_simulated {
        return Err(UsageProblem::NotSimulated.into());
    }
    Ok(())
}

pub fn check_distinct(master: &Target, drawer: &Target) -> Result<(), Failure> {
    if master.endpoint == drawer.endpoint && (master.node == drawer.node || master.node.and(drawer.node).is_none()) {
        return Err(UsageProblem::OnePlaceForBoth(master.endpoint.clone()).into());
    }
    Ok(())
}

pub fn programs(folder: Option<&Path>) -> Result<Programs, Failure> {
    let programs = read_programs(&Disk, folder)?;
    if let Some(folder) = folder {
        tell_note(&Notice::Programs(programs_in_use(&Disk, folder)));
    }
    Ok(programs)
}

pub fn own_programs(folder: &Path) -> Result<OwnPrograms, Failure> {
    let programs = read_own_programs(&Disk, folder)?;
    tell_note(&Notice::Programs(own_programs_in_use(&Disk, folder)));
    Ok(programs)
}
