//! A world as a file describes it: our TOML, or Aseba Playground's own. `docs/worlds.md` has both formats.

pub mod check;
mod picture;
mod playground;
mod section;
mod svg;
mod svg_support;
pub mod test_run;
mod toml_world;

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use check::Check;

use super::contact::{self, hull};
use super::convex;
use super::paper::Desk;
use super::profile::Profile;
use super::scenery::Scenery;
use super::thymio::Button;
use super::world::{World, WorldSetup};
use crate::aseba::aesl::{ProgramError, ProgramFile, position};
use crate::aseba::compiler::Compiled;
use crate::aseba::firmware::Firmware;
use crate::message::{Text, text};
use crate::robots::sheet::{Page, Pose};

pub const MAX_ROBOTS: usize = 50;
const MAX_OBSTACLES: usize = 2000;
/// Of a floor's side, and of any other length.
const MAX_MM: f64 = 50_000.0;
pub const MAX_SECONDS: f64 = 3600.0;
const MAX_TEXT_MEBIBYTES: u64 = 1;
/// Of a picture's file, and of an archive.
const MAX_FILE_MEBIBYTES: u64 = 32;

/// A mistake in a world is shown as one in a program is: with its file, and its line underlined.
pub type WorldError = ProgramError;
/// Opens the files that a world names.
pub type Open<'a> = &'a dyn Fn(&Path) -> io::Result<Box<dyn Read>>;
/// Gives the bytes of a file that a scene or a picture names, or the reason why it cannot be read.
type ReadFile<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, Text>;
/// For each robot, its program if it has one.
pub type Programs = Vec<Option<(ProgramFile, Compiled)>>;

#[derive(Clone, Debug)]
pub struct WorldFile {
    pub name: String,
    pub seconds: Option<Duration>,
    pub profile: Profile,
    pub firmware: Firmware,
    pub scenery: Arc<Scenery>,
    pub robots: Vec<RobotEntry>,
    presses: Vec<Press>,
    pub checks: Vec<Check>,
    /// What was left out.
    pub warnings: Vec<Text>,
    /// The picture of a Playground file's floor could not be read. Such a world runs, but no check may rely on it.
    missing_picture: Option<WorldError>,
}

#[derive(Clone, Debug)]
pub struct RobotEntry {
    pub name: String,
    pub place: Pose,
    /// A file that cannot be read is an error only if no other takes its place.
    pub program: Option<Result<ProgramFile, WorldError>>,
    /// The TCP port that `sim` tries first.
    pub port: Option<u16>,
    /// It is from a Playground file, and so a TOML file may still change it.
    is_from_base: bool,
}

#[derive(Clone, Debug)]
struct Press {
    origin: Origin,
    time: Duration,
    robot: usize,
    button: Button,
    length: Duration,
}

/// A stretch of a world's file, to point at in a message.
#[derive(Clone, Debug)]
pub struct Origin {
    file: Arc<str>,
    text: Arc<str>,
    span: Range<usize>,
}

impl Origin {
    fn of_text(file: &str, bytes: &[u8]) -> Self {
        Self {
            file: file.into(),
            text: encoding_rs::UTF_8
                .decode(bytes)
                .0
                .replace("\r\n", "\n")
                .replace('\r', "\n")
                .into(),
            span: 0..0,
        }
    }

    fn at(&self, span: Range<usize>) -> Self {
        Self { span, ..self.clone() }
    }

    pub fn error(&self, message: Text) -> WorldError {
        WorldError::in_text(&self.file, &self.text, &self.span, message)
    }

    pub fn line(&self) -> usize {
        position(&self.text, self.span.start).0
    }

    /// As in `track.toml:12`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line())
    }

    pub fn words(&self) -> &str {
        &self.text[self.span.clone()]
    }
}

/// The cause of a failure comes without the file's name.
fn read_at_most(opened: io::Result<impl Read>, mebibytes: u64) -> Result<Vec<u8>, Text> {
    let limit = mebibytes << 20;
    let mut bytes = Vec::new();
    match opened.and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 <= limit => Ok(bytes),
        Ok(_) => Err(text!("world_file.too_large", mebibytes)),
        Err(error) => Err(text!("world_file.unreadable", error)),
    }
}

/// `name` as a world's file gives it, perhaps from Windows.
fn beside(world: &Path, name: &str) -> std::path::PathBuf {
    world.parent().unwrap_or(world).join(name.trim().replace('\\', "/"))
}

fn too_many(what: &Text, most: usize) -> Text {
    text!("world_file.too_many", most, what)
}

fn too_many_robots() -> Text {
    too_many(&text!("world_file.robots"), MAX_ROBOTS)
}

fn too_many_obstacles() -> Text {
    let what = text!("world_file.obstacles");
    too_many(&what, MAX_OBSTACLES)
}

impl WorldFile {
    pub fn read(path: &Path) -> Result<Self, WorldError> {
        Self::read_with(path, &|path| Ok(Box::new(File::open(path)?)))
    }

    /// The format is told from the contents, since a browser or an editor may have changed the file's ending.
    pub fn read_with(path: &Path, open: Open<'_>) -> Result<Self, WorldError> {
        let name = path.display().to_string();
        let bytes =
            read_at_most(open(path), MAX_FILE_MEBIBYTES).map_err(|cause| WorldError::about_file(&name, cause))?;
        match playground::read_if_it_is_one(path, &bytes, open)? {
            Some(world) => Ok(world),
            None => toml_world::read(path, &text_of(&name, &bytes)?, open),
        }
    }

    fn new(name: String, scenery: Scenery) -> Self {
        Self {
            name,
            seconds: None,
            profile: Profile::typical(),
            firmware: Firmware::LATEST,
            scenery: Arc::new(scenery),
            robots: Vec::new(),
            presses: Vec::new(),
            checks: Vec::new(),
            warnings: Vec::new(),
            missing_picture: None,
        }
    }

    /// With these in place of its own, where they are given.
    pub fn with(self, profile: Option<Profile>, firmware: Option<Firmware>) -> Self {
        Self {
            profile: profile.unwrap_or(self.profile),
            firmware: firmware.unwrap_or(self.firmware),
            ..self
        }
    }

    pub fn add_robot(&mut self, place: Pose) -> Result<(), WorldError> {
        let name = self.free_name("thymio");
        let conflict = (self.robots.len() == MAX_ROBOTS).then(too_many_robots);
        if let Some(cause) = conflict.or_else(|| self.conflict(&name, place, self.robots.len(), 0.0)) {
            return Err(WorldError::about_file(&self.name, cause));
        }
        self.robots.push(RobotEntry {
            name,
            place,
            program: None,
            port: None,
            is_from_base: false,
        });
        Ok(())
    }

    /// `wanted`, or else that with a number.
    fn free_name(&self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted} {number}"));
        let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
        let is_free = |name: &String| self.robots.iter().all(|robot| robot.name != *name);
        names.find(is_free).expect("the numbers never end")
    }

    /// `place` itself, if it is free or a robot there is wedged.
    fn nearest_free_place(&self, place: Pose) -> Pose {
        contact::resolve(place, place, |pose| {
            let own = hull(pose);
            let out_of_obstacles = self
                .scenery
                .obstacles
                .iter()
                .map(|obstacle| convex::way_out(&own, &obstacle.outline));
            let out_of_robots = self
                .robots
                .iter()
                .map(|robot| convex::way_out(&own, &hull(robot.place)));
            out_of_obstacles.chain(out_of_robots).flatten().next()
        })
    }

    /// Why robot `number` cannot start at `place`, if it is more than `tolerance` millimetres into something.
    fn conflict(&self, name: &str, place: Pose, number: usize, tolerance: f64) -> Option<Text> {
        let own = hull(place);
        let overlaps = |outline: &[_]| convex::way_out(&own, outline).is_some_and(|push| push.length() > tolerance);
        let floor = self.scenery.floor.as_ref().and_then(|floor| floor.bounds);
        if floor.is_some_and(|floor| !floor.contains(place.position)) {
            return Some(text!("world_file.starts_off_floor", name));
        }
        if self
            .scenery
            .obstacles
            .iter()
            .any(|obstacle| overlaps(&obstacle.outline))
        {
            return Some(text!("world_file.starts_in_obstacle", name));
        }
        let mut others = self.robots.iter().enumerate().filter(|(other, _)| *other != number);
        let other = &others.find(|(_, other)| overlaps(&hull(other.place)))?.1.name;
        Some(text!("world_file.starts_in_robot", name, other))
    }

    pub fn names(&self) -> Vec<String> {
        self.robots.iter().map(|robot| robot.name.clone()).collect()
    }

    pub fn compile_programs(&self) -> Result<Programs, ProgramError> {
        let node = self.firmware.description();
        let compile = |file: &Result<ProgramFile, WorldError>| {
            let file = file.clone()?;
            let compiled = file.compile(&node)?;
            Ok((file, compiled))
        };
        let programs = self
            .robots
            .iter()
            .map(|robot| robot.program.as_ref().map(compile).transpose());
        programs.collect()
    }

    /// Each robot has a cable of its own, and runs its program.
    pub fn build(&self, seed: u64, programs: &Programs) -> World {
        let mut world = World::new(&WorldSetup {
            seed,
            profile: self.profile.clone(),
            page: Page::A3,
            desk: Desk::Light,
            robots: self.robots.iter().map(|robot| (self.firmware, robot.place)).collect(),
            radio: false,
            scenery: self.scenery.clone(),
        });
        for (robot, program) in world.robots.iter_mut().zip(programs) {
            if let Some((_, compiled)) = program {
                robot.thymio.start(&compiled.bytecode);
            }
        }
        world
    }

    /// If a press would come after a run of this length.
    pub fn warning_of_a_late_press(&self, length: Duration) -> Option<Text> {
        let words = text!("world_file.late_press");
        let late = self.presses.iter().find(|press| press.time >= length)?;
        Some(Text::verbatim(late.origin.place()).colon(&words))
    }

    /// Their times count from the world's present.
    pub fn schedule_presses(&self, world: &mut World) {
        for press in &self.presses {
            world.press(press.robot, press.button, press.time, press.length);
        }
    }
}

fn text_of(name: &str, bytes: &[u8]) -> Result<Origin, WorldError> {
    let limited = read_at_most(Ok(bytes), MAX_TEXT_MEBIBYTES).map_err(|cause| WorldError::about_file(name, cause))?;
    Ok(Origin::of_text(name, &limited))
}

#[cfg(test)]
mod tests;
