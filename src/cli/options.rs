//! Options that several commands share.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use super::failure::Failure;
use crate::aseba::firmware::{Firmware, UnsupportedFirmware};
use crate::game::{Cell, NoSuchCell};
use crate::host::rig::Scene;
use crate::host::store;
use crate::host::target::Target;
use crate::sheet::Page;
use crate::sim::paper::Desk;
use crate::sim::profile::Profile;
use crate::table::Programs;

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Simulated robots")]
pub struct SceneOptions {
    /// How imperfect they are: ideal, nominal, typical, worst, or a TOML file [default: typical]
    #[arg(long, value_name = "NAME|FILE")]
    profile: Option<String>,
    /// Their firmware, 9 to 14; or the master's and the drawer's, as in 9,14 [default: 14]
    #[arg(long, value_name = "N")]
    firmware: Option<FirmwarePair>,
    /// Join them by one radio that loses this share of frames, each way
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    loss: Option<f64>,
    /// Join them by one radio that carries so many bytes a second, both ways together [default: no limit]
    #[arg(long, value_name = "BYTES", value_parser = clap::value_parser!(u32).range(1..))]
    radio_rate: Option<u32>,
    /// The paper that they stand on [default: a3]
    #[arg(long)]
    page: Option<Page>,
    /// The desk around the paper [default: light]
    #[arg(long)]
    desk: Option<Desk>,
}

impl SceneOptions {
    pub fn is_any_given(&self) -> bool {
        self.profile.is_some()
            || self.firmware.is_some()
            || self.loss.is_some()
            || self.radio_rate.is_some()
            || self.page.is_some()
            || self.desk.is_some()
    }

    pub fn scene(&self, seed: u64) -> Result<Scene, Failure> {
        let usual = Scene::new(seed, profile(self.profile.as_deref().unwrap_or("typical"))?);
        Ok(Scene {
            page: self.page.unwrap_or(usual.page),
            desk: self.desk.unwrap_or(usual.desk),
            firmware: self.firmware.map_or(usual.firmware, |pair| pair.0),
            // A rate alone also chooses the radio.
            radio_loss: self.loss.or(self.radio_rate.and(Some(0.0))),
            radio_rate: self.radio_rate,
            ..usual
        })
    }
}

fn profile(name: &str) -> Result<Profile, Failure> {
    if let Some(built_in) = Profile::named(name) {
        return Ok(built_in);
    }
    let path = Path::new(name);
    if path.extension().is_none() && !path.exists() {
        return Err(Failure::of_usage(format!("there is no profile `{name}`"))
            .then("Choose ideal, nominal, typical, worst, or a TOML file."));
    }
    Profile::from_toml(&store::read_text(path, 1)?).map_err(|error| Failure::new(format!("{name}: {error}")))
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
    number.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or("give a number of seconds, as in 2.5")
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').trim().parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("give a number from 0 to 100")
}

#[derive(Clone, Debug)]
pub struct Moves(pub Vec<Cell>);

impl FromStr for Moves {
    type Err = NoSuchCell;

    fn from_str(text: &str) -> Result<Self, NoSuchCell> {
        text.split([',', ';', ' ']).filter(|cell| !cell.is_empty()).map(str::parse).collect::<Result<_, _>>().map(Self)
    }
}

/// How many times faster than real time. `None` is as fast as possible.
#[derive(Clone, Copy, Debug)]
pub struct Speed(pub Option<f64>);

impl FromStr for Speed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse::<f64>() {
            _ if text.eq_ignore_ascii_case("max") => Ok(Self(None)),
            Ok(factor) if (0.01..=1e6).contains(&factor) => Ok(Self(Some(factor))),
            _ => Err("give `max`, or a factor from 0.01 to 1000000"),
        }
    }
}

/// The seed that was given, or a new one that is short enough to type again.
pub fn seed(given: Option<u64>) -> u64 {
    given.unwrap_or_else(|| jiff::Timestamp::now().as_microsecond() as u64 % 1_000_000)
}

pub fn check_simulated(is_simulated: bool, needs_simulator: bool) -> Result<(), Failure> {
    if needs_simulator && !is_simulated {
        return Err(Failure::of_usage("the options under \"Simulated robots\" in --help are not for real ones")
            .then("Add --sim, or leave them out."));
    }
    Ok(())
}

pub fn check_apart(master: &Target, drawer: &Target) -> Result<(), Failure> {
    if master.endpoint == drawer.endpoint && (master.node == drawer.node || master.node.and(drawer.node).is_none()) {
        return Err(Failure::of_usage(format!("the master and the drawer are both at {}", master.endpoint))
            .then("Give each its own port or, on a shared link, end each target with its node's #ID."));
    }
    Ok(())
}

pub fn programs(folder: Option<&PathBuf>) -> Result<Programs, Failure> {
    let own = folder.map(|folder| Programs::from_folder(folder)).transpose();
    let own = own.map_err(|error| {
        Failure::new(error).then("Correct that, or leave out --programs to use the built-in programs.")
    })?;
    Ok(own.unwrap_or_else(Programs::built_in))
}
