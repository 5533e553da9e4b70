//! The builder of a simulator, which chooses its random seed, its floor and its robots.

#[cfg(feature = "worlds")]
use std::path::Path;
use std::path::PathBuf;
use std::sync::Arc;

use super::paper::Desk;
use super::profile::Profile;
use super::world::{World, WorldSetup};
#[cfg(feature = "worlds")]
use super::world_file;
use super::{Error, Pose, RobotSlot, Simulator};
use crate::aseba::firmware::Firmware;
use crate::robots::sheet::{self, DRAWER_START, Page};

/// Configures and creates a [`Simulator`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder {
    seed: u64,
    firmware: Option<u8>,
    profile: Option<String>,
    world: Option<PathBuf>,
    places: Vec<sheet::Pose>,
}

impl Builder {
    pub(super) fn new() -> Self {
        Self {
            seed: 0,
            firmware: None,
            profile: None,
            world: None,
            places: Vec::new(),
        }
    }

    /// Sets the random seed, which determines each robot's fixed errors and its noise. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the robots' firmware version, from 9 to 14. The default is 14.
    pub fn firmware(self, firmware: u8) -> Self {
        Self {
            firmware: Some(firmware),
            ..self
        }
    }

    /// Sets the profile that says how imperfect the robots are: `ideal`, `nominal`, `typical` (the default), `worst`,
    /// or the text of a profile in TOML.
    pub fn profile(self, profile: &str) -> Self {
        Self {
            profile: Some(profile.to_owned()),
            ..self
        }
    }

    /// Adds a robot at the pose `at`, give or take the profile's placing error. Robots are numbered from 0. If no robot
    /// is added, the simulator has one robot on the drawer's start mark.
    pub fn robot(mut self, at: Pose) -> Self {
        self.places.push(sheet::Pose::new(at.x, at.y, at.degrees));
        self
    }

    /// Takes the floor, the obstacles, the robots with their programs, and the button presses from a world file, in
    /// TOML or in Aseba Playground's format. The file's profile and firmware apply unless the builder is given others.
    /// The file's robots are numbered before those added with [`Self::robot`].
    #[cfg(feature = "worlds")]
    pub fn world(self, path: impl AsRef<Path>) -> Self {
        Self {
            world: Some(path.as_ref().to_owned()),
            ..self
        }
    }

    /// Creates the simulator and switches its robots on. Without a world file, the robots stand on Morpion's A3 sheet
    /// on a light desk.
    pub fn build(self) -> Result<Simulator, Error> {
        let firmware = self.firmware.map(Firmware::new).transpose();
        let firmware = firmware.map_err(|error| Error::Setup(error.to_string()))?;
        let profile = |text: &str| Profile::named(text).map_or_else(|| Profile::from_toml(text), Ok);
        let profile = self.profile.as_deref().map(profile).transpose();
        let profile = profile.map_err(|error| Error::Setup(format!("no profile's name, nor its TOML: {error}")))?;
        #[cfg(feature = "worlds")]
        if let Some(path) = &self.world {
            let file = world_file::WorldFile::read(path).map_err(|error| Error::World(error.to_string()))?;
            return self.build_in(file.with(profile, firmware));
        }
        let firmware = firmware.unwrap_or(Firmware::LATEST);
        let places = if self.places.is_empty() {
            vec![DRAWER_START]
        } else {
            self.places
        };
        let setup = WorldSetup {
            seed: self.seed,
            profile: profile.unwrap_or_else(Profile::typical),
            page: Page::A3,
            desk: Desk::Light,
            robots: places.iter().map(|place| (firmware, *place)).collect(),
            radio: false,
            scenery: Arc::default(),
        };
        Ok(Simulator {
            world: World::new(&setup),
            node: firmware.description(),
            slots: places.iter().map(|_| RobotSlot::default()).collect(),
            warnings: Vec::new(),
        })
    }

    #[cfg(feature = "worlds")]
    fn build_in(self, mut file: world_file::WorldFile) -> Result<Simulator, Error> {
        for place in self.places {
            file.add_robot(place).map_err(|error| Error::World(error.to_string()))?;
        }
        let programs = file.compile_programs()?;
        let mut world = file.build(self.seed, &programs);
        file.schedule_presses(&mut world);
        let slot = |(robot, program): (&world_file::RobotEntry, _)| RobotSlot {
            name: Some(robot.name.clone()),
            program,
            ..RobotSlot::default()
        };
        Ok(Simulator {
            world,
            node: file.firmware.description(),
            slots: file.robots.iter().zip(programs).map(slot).collect(),
            warnings: file.warnings.into_iter().map(|warning| warning.english()).collect(),
        })
    }
}
