//! Reads a world file in Morpion's own TOML format.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use kurbo::{Point, Rect};
use toml::de::DeTable;

use super::description::{Press, RobotEntry, WorldFile};
use super::section::{TomlSection, unknown_name_message};
use super::source::{
    MAX_FILE_MEBIBYTES, MAX_MM, MAX_OBSTACLES, MAX_ROBOTS, MAX_TEXT_MEBIBYTES, Open, SourceLocation, WorldError,
    read_at_most, resolve_relative, too_many_obstacles, too_many_robots,
};
use super::{check, picture, playground};
use crate::aseba::aesl::ProgramFile;
use crate::aseba::firmware::Firmware;
use crate::message::{Text, decode, non_breaking_space, text};
use crate::robots::sheet::Pose;
use crate::simulator::floor::{Floor, Surface};
use crate::simulator::profile::Profile;
use crate::simulator::scenery::{Obstacle, Scenery};
use crate::simulator::thymio::Button;

const KEYS: [&str; 10] = [
    "seconds", "profile", "firmware", "base", "floor", "wall", "cylinder", "robot", "press", "check",
];
const USUAL_PRESS: Duration = Duration::from_millis(200);
/// How far a robot may overlap an obstacle or another robot at its start. A robot that is meant to touch a wall may
/// overlap it slightly, because its coordinates were rounded.
const TOLERANCE_MM: f64 = 0.5;
const WHITE: Surface = Surface::Plain(1.0);

/// The path of the world file that is being read, and the callback that opens the files that it refers to.
#[derive(Clone, Copy)]
struct Reader<'a> {
    path: &'a Path,
    open: Open<'a>,
}

pub fn read(path: &Path, source: &SourceLocation, open: Open<'_>) -> Result<WorldFile, WorldError> {
    let document = DeTable::parse(&source.text).map_err(|error| {
        let detail = error.message();
        let origin = source.at(error.span().unwrap_or_default());
        if detail.contains("escape") {
            return origin.error(backslash());
        }
        let cause = non_breaking_space(&source.text, &error);
        origin.error(cause.unwrap_or_else(|| text!("world_file.invalid_toml", detail)))
    })?;
    if document.get_ref().is_empty() {
        return Err(source.error(text!("world_file.empty")));
    }
    let top = TomlSection::new(document.get_ref(), source.clone(), &KEYS)?;
    let reader = Reader { path, open };
    let mut world = reader.base(&top)?;
    world.name = path.display().to_string();
    world.seconds = top.time("seconds")?;
    let profile = reader.profile(&top)?;
    let shape = || text!("world_file.expected.firmware");
    let firmware = top.get("firmware", |version| Firmware::new(*version).is_ok(), shape)?;
    let mut world = world.with(profile, firmware.and_then(|version| Firmware::new(version).ok()));

    let scenery = Arc::make_mut(&mut world.scenery);
    match &top.sections("floor", &["picture", "size_mm", "fence"])?[..] {
        [] => {}
        [floor] => {
            reader.lay_floor(floor, scenery)?;
            world.missing_picture.take_if(|_| floor.has("size_mm"));
        }
        [_, second, ..] => {
            return Err(second.origin.error(text!("world_file.second_floor")));
        }
    }
    add_obstacles(&top, scenery)?;
    for robot in top.sections("robot", &["name", "at", "program", "port"])? {
        reader.add_robot(&robot, &mut world)?;
    }
    if world.robots.is_empty() {
        world.add_robot(Pose::new(0.0, 0.0, 0.0))?;
    }
    for press in top.sections("press", &["time", "robot", "button", "seconds"])? {
        world.presses.push(read_press(&press, &world)?);
    }
    for section in top.sections("check", &check::KEYS)? {
        let robot = robot_named_in(&section, &world)?;
        let has_an_edge = world.scenery.floor.as_ref().is_some_and(|floor| floor.bounds.is_some());
        if section.switch("stays_on_floor")? && !has_an_edge {
            return Err(section.origin_of("stays_on_floor").error(text!("world_file.no_edge")));
        }
        world.checks.extend(check::read(&section, robot)?);
    }
    match world.missing_picture {
        Some(error) if !world.checks.is_empty() => Err(error),
        _ => Ok(world),
    }
}

fn backslash() -> Text {
    text!("world_file.backslash")
}

impl Reader<'_> {
    /// Reads the file that the value of `key` names, up to `mebibytes` in size, and parses it with the callback `read`.
    /// Returns `None` if the key is absent.
    fn named_file<T>(
        self,
        section: &TomlSection<'_>,
        key: &str,
        mebibytes: u64,
        read: impl FnOnce(&Path, &[u8]) -> Result<T, Text>,
    ) -> Result<Option<T>, WorldError> {
        let Some(name) = section.text(key)? else {
            return Ok(None);
        };
        if name.contains(char::is_control) {
            return Err(section.origin_of(key).error(backslash()));
        }
        let path = resolve_relative(self.path, &name);
        let contents = read_at_most((self.open)(&path), mebibytes).and_then(|bytes| read(&path, &bytes));
        let locate = |cause| {
            section
                .origin_of(key)
                .error(Text::verbatim(path.display()).colon(&cause))
        };
        contents.map(Some).map_err(locate)
    }

    fn base(self, top: &TomlSection<'_>) -> Result<WorldFile, WorldError> {
        let read = |path: &Path, bytes: &[u8]| {
            playground::read_if_playground(path, bytes, self.open)
                .transpose()
                .ok_or_else(|| text!("world_file.not_playground"))
        };
        self.named_file(top, "base", MAX_FILE_MEBIBYTES, read)?
            .unwrap_or_else(|| {
                let scenery = Scenery {
                    floor: Some(Floor {
                        bounds: None,
                        surface: WHITE,
                    }),
                    obstacles: Vec::new(),
                };
                Ok(WorldFile::new(String::new(), scenery))
            })
    }

    fn profile(self, top: &TomlSection<'_>) -> Result<Option<Profile>, WorldError> {
        let Some(name) = top.text("profile")? else {
            return Ok(None);
        };
        if Path::new(&name).extension().is_none() {
            let unknown = || unknown_name_message(&name, &["ideal", "nominal", "typical", "worst"]);
            return Profile::named(name.trim())
                .map(Some)
                .ok_or_else(|| top.origin_of("profile").error(unknown()));
        }
        self.named_file(top, "profile", MAX_TEXT_MEBIBYTES, |_, bytes| {
            Profile::from_toml(&decode(bytes)).map_err(Text::verbatim)
        })
    }

    fn lay_floor(self, section: &TomlSection<'_>, scenery: &mut Scenery) -> Result<(), WorldError> {
        let is_a_size = |size: &[f64]| size.len() == 2 && size.iter().all(|side| *side >= 1.0);
        let Some(size) = section.lengths("size_mm", "[1200, 800]", is_a_size)? else {
            let needs_size = section.has("picture") || section.switch("fence")?;
            return if needs_size {
                Err(section.missing("size_mm"))
            } else {
                Ok(())
            };
        };
        let bounds = Rect::from_center_size(Point::ZERO, (size[0], size[1]));
        let read = |path: &Path, bytes: &[u8]| {
            let mut read_linked =
                |link: &str| read_at_most((self.open)(&resolve_relative(path, link)), MAX_FILE_MEBIBYTES);
            picture::decode(bytes, bounds.size(), &mut read_linked)
        };
        let picture = self.named_file(section, "picture", MAX_FILE_MEBIBYTES, read)?;
        scenery.floor = Some(Floor {
            bounds: Some(bounds),
            surface: picture.map_or(WHITE, Surface::Picture),
        });
        if section.switch("fence")? {
            scenery.obstacles.extend(Obstacle::fence(bounds));
        }
        Ok(())
    }

    /// Adds the robot of a `[[robot]]` section to the world. If the `base` Playground file has a robot of the same
    /// name, the section overrides that robot instead.
    fn add_robot(self, section: &TomlSection<'_>, world: &mut WorldFile) -> Result<(), WorldError> {
        let name = section.text("name")?.unwrap_or_else(|| world.free_name("thymio"));
        let known = world.robots.iter().position(|robot| robot.name == name);
        let number = known.unwrap_or(world.robots.len());
        if number == MAX_ROBOTS {
            return Err(section.origin.error(too_many_robots()));
        }
        if known.is_some_and(|number| !world.robots[number].is_from_base) {
            return Err(section.origin_of("name").error(text!("world_file.same_name", name)));
        }
        let at = section.lengths("at", "[x, y, degrees]", |at| (2..=3).contains(&at.len()))?;
        let place = at.map(|at| Pose::new(at[0], at[1], at.get(2).copied().unwrap_or(0.0)));
        if let Some(cause) = place.and_then(|place| world.conflict(&name, place, number, TOLERANCE_MM)) {
            return Err(section.origin_of("at").error(cause));
        }
        let earlier = world.robots.get(number);
        let in_base: Vec<&str> = world
            .robots
            .iter()
            .filter(|robot| robot.is_from_base)
            .map(|robot| robot.name.as_str())
            .collect();
        if earlier.is_none() && place.is_none() && !in_base.is_empty() {
            return Err(section.origin_of("name").error(unknown_name_message(&name, &in_base)));
        }
        let read = |path: &Path, bytes: &[u8]| Ok(ProgramFile::read(path, Ok(bytes), None));
        let shape = || text!("world_file.expected.node_id");
        let entry = RobotEntry {
            name,
            place: place
                .or(earlier.map(|robot| robot.place))
                .ok_or_else(|| section.missing("at"))?,
            program: self
                .named_file(section, "program", MAX_TEXT_MEBIBYTES, read)
                .transpose()
                .map(Result::flatten),
            port: section
                .get("port", |_| true, shape)?
                .or(earlier.and_then(|robot| robot.port)),
            is_from_base: false,
        };
        match known {
            Some(number) => world.robots[number] = entry,
            None => world.robots.push(entry),
        }
        Ok(())
    }
}

fn point(section: &TomlSection<'_>, key: &str) -> Result<Point, WorldError> {
    let at = section.lengths(key, "[x, y]", |at| at.len() == 2)?;
    at.map(|at| Point::new(at[0], at[1]))
        .ok_or_else(|| section.missing(key))
}

fn add_obstacles(top: &TomlSection<'_>, scenery: &mut Scenery) -> Result<(), WorldError> {
    let walls = top.sections("wall", &["from", "to", "thickness_mm"])?;
    let cylinders = top.sections("cylinder", &["at", "radius_mm"])?;
    if let Some(one_too_many) = walls.iter().chain(&cylinders).nth(MAX_OBSTACLES) {
        return Err(one_too_many.origin.error(too_many_obstacles()));
    }
    for wall in &walls {
        let [from, to] = [point(wall, "from")?, point(wall, "to")?];
        let thickness = wall.number("thickness_mm", 0.0..=MAX_MM)?.unwrap_or(0.0);
        let way = to - from;
        scenery
            .obstacles
            .push(Obstacle::wall(from.midpoint(to), way.length(), thickness, way.angle()));
    }
    for cylinder in &cylinders {
        let radius = cylinder.number("radius_mm", 1.0..=MAX_MM)?;
        let radius = radius.ok_or_else(|| cylinder.missing("radius_mm"))?;
        scenery
            .obstacles
            .push(Obstacle::cylinder(point(cylinder, "at")?, radius));
    }
    Ok(())
}

/// Returns the index of the robot that the section's `robot` key names, or 0 if the section has no such key.
fn robot_named_in(section: &TomlSection<'_>, world: &WorldFile) -> Result<usize, WorldError> {
    let Some(name) = section.text("robot")? else {
        return Ok(0);
    };
    let names: Vec<&str> = world.robots.iter().map(|robot| robot.name.as_str()).collect();
    let number = names.iter().position(|known| *known == name);
    number.ok_or_else(|| section.origin_of("robot").error(unknown_name_message(&name, &names)))
}

fn read_press(section: &TomlSection<'_>, world: &WorldFile) -> Result<Press, WorldError> {
    let name = section.text("button")?.ok_or_else(|| section.missing("button"))?;
    let unknown = || {
        section
            .origin_of("button")
            .error(unknown_name_message(&name, &Button::NAMES))
    };
    Ok(Press {
        origin: section.origin_of("time"),
        time: section.time("time")?.ok_or_else(|| section.missing("time"))?,
        robot: robot_named_in(section, world)?,
        button: Button::named(&name).ok_or_else(unknown)?,
        length: section.time("seconds")?.unwrap_or(USUAL_PRESS),
    })
}
