//! The checks of a world file: the conditions that a robot must meet during a test run, and when it must meet them.

use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use kurbo::{Circle, Point};
use serde::Deserialize;

use super::section::TomlSection;
use super::source::{SourceLocation, WorldError};
use crate::aseba::compiler::{Compiled, Mistake, NameKind, SizeOf};
use crate::aseba::description::Description;
use crate::message::{Text, text};
use crate::simulator::world::World;

pub const KEYS: [&str; 14] = [
    "robot",
    "after",
    "time",
    "reaches",
    "ends_at",
    "stays_within",
    "avoids",
    "stays_on_floor",
    "collisions",
    "variable",
    "equals",
    "at_least",
    "at_most",
    "always",
];

#[derive(Clone, Debug)]
pub struct Check {
    pub robot: usize,
    /// The location in the world file of the key and value that define this check.
    pub origin: SourceLocation,
    pub condition: Condition,
    when: When,
    after: Duration,
    /// The time at which the check ends. `None` means the end of the run.
    until: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum When {
    Once,
    Always,
    AtTheEnd,
}

#[derive(Clone, Debug)]
pub enum Condition {
    Inside(Circle),
    Outside(Circle),
    OnFloor,
    Collisions(RangeInclusive<u32>),
    /// The named variable must lie within these ranges: either one range for all of its elements, or one for each
    /// element.
    Variable(String, Vec<RangeInclusive<i16>>),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

impl<T> OneOrMore<T> {
    fn into_list(self) -> Vec<T> {
        match self {
            Self::One(one) => vec![one],
            Self::More(more) => more,
        }
    }
}

/// Reads a `[[check]]` section, and returns one check for each condition that the section states.
pub(super) fn read(section: &TomlSection<'_>, robot: usize) -> Result<Vec<Check>, WorldError> {
    let circle = |key| {
        let numbers = section.lengths(key, "[x, y, radius]", |numbers| numbers.len() == 3 && numbers[2] > 0.0)?;
        Ok(numbers.map(|numbers| Circle::new(Point::new(numbers[0], numbers[1]), numbers[2])))
    };
    let variables_time = if section.switch("always")? {
        When::Always
    } else {
        When::AtTheEnd
    };
    let conditions = [
        ("reaches", When::Once, circle("reaches")?.map(Condition::Inside)),
        ("ends_at", When::AtTheEnd, circle("ends_at")?.map(Condition::Inside)),
        (
            "stays_within",
            When::Always,
            circle("stays_within")?.map(Condition::Inside),
        ),
        ("avoids", When::Always, circle("avoids")?.map(Condition::Outside)),
        (
            "stays_on_floor",
            When::Always,
            section.switch("stays_on_floor")?.then_some(Condition::OnFloor),
        ),
        ("collisions", When::AtTheEnd, read_collisions(section)?),
        ("variable", variables_time, read_variable(section)?),
    ];
    let after = section.time("after")?.unwrap_or_default();
    let until = section.time("time")?;
    let check = |(key, when, condition): (&str, When, Option<Condition>)| {
        Some(Check {
            robot,
            origin: section.origin_of(key),
            condition: condition?,
            when,
            after,
            until,
        })
    };
    let checks: Vec<Check> = conditions.into_iter().filter_map(check).collect();
    if checks.is_empty() {
        return Err(section.origin.error(text!("world_check.demands_nothing")));
    }
    refuse_ignored_keys(section, &checks)?;
    Ok(checks)
}

/// Fails if the section has a key that would have no effect on its `checks`, since the author expects an effect.
fn refuse_ignored_keys(section: &TomlSection<'_>, checks: &[Check]) -> Result<(), WorldError> {
    if section.has("stays_on_floor") && !section.switch("stays_on_floor")? {
        return Err(section
            .origin_of("stays_on_floor")
            .error(text!("world_check.stays_on_floor_false")));
    }
    if section.has("always") && !section.has("variable") {
        return Err(section
            .origin_of("always")
            .error(text!("world_check.always_without_variable")));
    }
    if section.has("after") && section.has("collisions") {
        return Err(section
            .origin_of("after")
            .error(text!("world_check.after_with_collisions")));
    }
    if section.has("after") && checks.iter().all(|check| check.when == When::AtTheEnd) {
        return Err(section
            .origin_of("after")
            .error(text!("world_check.after_without_effect")));
    }
    Ok(())
}

fn read_collisions(section: &TomlSection<'_>) -> Result<Option<Condition>, WorldError> {
    let shape = || text!("world_check.expected.count");
    let counts = section.get("collisions", |_: &OneOrMore<u32>| true, shape)?;
    match counts.map(OneOrMore::into_list).as_deref() {
        None => Ok(None),
        Some(&[count]) => Ok(Some(Condition::Collisions(count..=count))),
        Some(&[least, most]) if least <= most => Ok(Some(Condition::Collisions(least..=most))),
        Some(_) => Err(section.must_be("collisions", &shape())),
    }
}

fn read_variable(section: &TomlSection<'_>) -> Result<Option<Condition>, WorldError> {
    let shape = || text!("world_check.expected.word");
    let equals = section.get("equals", |_: &OneOrMore<i16>| true, shape)?;
    let [least, most] = [
        section.get("at_least", |_| true, shape)?,
        section.get("at_most", |_| true, shape)?,
    ];
    if equals.is_some() && least.or(most).is_some() {
        let bound = if least.is_some() { "at_least" } else { "at_most" };
        return Err(section
            .origin_of(bound)
            .error(text!("world_check.bound_beside_equals", bound)));
    }
    if least.zip(most).is_some_and(|(least, most)| least > most) {
        let shape = text!("world_check.expected.at_most");
        return Err(section.must_be("at_most", &shape));
    }
    let ranges = match equals {
        Some(values) => Some(values.into_list().into_iter().map(|value| value..=value).collect()),
        None => least
            .or(most)
            .map(|_| vec![least.unwrap_or(i16::MIN)..=most.unwrap_or(i16::MAX)]),
    };
    match (section.text("variable")?, ranges) {
        (Some(name), Some(ranges)) => Ok(Some(Condition::Variable(name, ranges))),
        (Some(_), None) => Err(section.missing("equals")),
        (None, Some(_)) => Err(section.missing("variable")),
        (None, None) => Ok(None),
    }
}

/// Returns the addresses of the variable `name` in a robot's memory. `name` may also be one element of an array, as in
/// `prox.horizontal[2]`.
pub fn addresses(name: &str, program: Option<&Compiled>, node: &Description) -> Result<Range<usize>, Text> {
    let element = name.trim().strip_suffix(']').and_then(|name| name.split_once('['));
    let element = element.and_then(|(array, index)| Some((array.trim(), index.trim().parse::<usize>().ok()?)));
    let whole = element.map_or(name.trim(), |(array, _)| array);
    let own = program.iter().flat_map(|program| &program.variables);
    let places: Vec<_> = own
        .map(|(name, place)| (name.as_str(), *place))
        .chain(node.places())
        .collect();
    let Some((_, place)) = places.iter().find(|(known, _)| *known == whole) else {
        return Err(Mistake::unknown(NameKind::Variable, whole, places.iter().map(|(known, _)| *known)).text());
    };
    let size = place.size;
    match element {
        None => Ok(place.range()),
        Some((_, index)) if index < size => Ok(place.address + index..place.address + index + 1),
        Some(_) => Err(text!("world_check.no_such_index", whole, size)),
    }
}

/// The state of one check while it is evaluated over the course of one run.
#[derive(Clone, Debug)]
pub struct CheckMonitor<'a> {
    pub check: &'a Check,
    /// The addresses of the variable that the check tests. The range is empty if the check tests no variable.
    addresses: Range<usize>,
    until: Duration,
    is_settled: bool,
    /// The closest that the robot has come to the centre of the circle that it must be inside, if the check has one.
    least_distance: f64,
}

impl Check {
    /// Creates the monitor of this check for a run of this `length`, in which the checked robot runs `program`. Fails
    /// if the check's times lie outside the run, or if its variable is unknown or has the wrong size.
    pub fn monitor(
        &self,
        program: Option<&Compiled>,
        node: &Description,
        length: Duration,
    ) -> Result<CheckMonitor<'_>, WorldError> {
        let until = self.until.unwrap_or(length);
        if until > length || self.after > until {
            let seconds = length.as_secs_f64();
            return Err(self.origin.error(text!("world_check.outside_run", seconds)));
        }
        let mut place = 0..0;
        if let Condition::Variable(name, ranges) = &self.condition {
            place = addresses(name, program, node).map_err(|cause| self.origin.error(cause))?;
            if ![1, place.len()].contains(&ranges.len()) {
                let what = SizeOf::Name(name.clone());
                let mistake = Mistake::WrongSize {
                    what,
                    expected: place.len(),
                    found: ranges.len(),
                };
                return Err(self.origin.error(mistake.text()));
            }
        }
        Ok(CheckMonitor {
            check: self,
            addresses: place,
            until,
            is_settled: false,
            least_distance: f64::INFINITY,
        })
    }
}

impl CheckMonitor<'_> {
    /// Evaluates the check against the world's current state. If the check fails now, returns a description of what was
    /// observed. A check reports a failure at most once.
    pub fn evaluate(&mut self, world: &World) -> Option<Text> {
        if self.is_settled || world.now() < self.check.after {
            return None;
        }
        let is_last_evaluation = world.now() >= self.until;
        let holds = self.holds(world);
        let collisions = world.robots[self.check.robot].mishaps.collisions;
        let has_too_many_collisions =
            matches!(&self.check.condition, Condition::Collisions(allowed) if collisions > *allowed.end());
        let fails = !holds && (is_last_evaluation || has_too_many_collisions || self.check.when == When::Always);
        self.is_settled = fails || is_last_evaluation || (holds && self.check.when == When::Once);
        fails.then(|| self.finding(world))
    }

    fn holds(&mut self, world: &World) -> bool {
        let robot = &world.robots[self.check.robot];
        let distance = |circle: &Circle| robot.body.pose.position.distance_squared(circle.center).sqrt();
        match &self.check.condition {
            Condition::Inside(circle) => {
                self.least_distance = self.least_distance.min(distance(circle));
                distance(circle) <= circle.radius
            }
            Condition::Outside(circle) => distance(circle) > circle.radius,
            Condition::OnFloor => robot.mishaps.left_floor.is_none(),
            Condition::Collisions(allowed) => allowed.contains(&robot.mishaps.collisions),
            Condition::Variable(_, ranges) => {
                let values = &robot.thymio.memory()[self.addresses.clone()];
                values
                    .iter()
                    .zip(ranges.iter().cycle())
                    .all(|(value, range)| range.contains(value))
            }
        }
    }

    fn finding(&self, world: &World) -> Text {
        let robot = &world.robots[self.check.robot];
        let Point { x, y } = robot.body.pose.position;
        match &self.check.condition {
            Condition::Inside(_) if self.check.when == When::Once => {
                let mm = self.least_distance;
                text!("world_check.not_reached", mm = format!("{mm:.0}"))
            }
            Condition::Inside(_) | Condition::Outside(_) | Condition::OnFloor => {
                text!("world_check.position", x = format!("{x:.0}"), y = format!("{y:.0}"))
            }
            Condition::Collisions(_) => {
                let count = robot.mishaps.collisions;
                text!(
                    "world_check.collisions",
                    count,
                    x = format!("{x:.0}"),
                    y = format!("{y:.0}")
                )
            }
            Condition::Variable(name, _) => {
                let values = match &robot.thymio.memory()[self.addresses.clone()] {
                    [value] => value.to_string(),
                    values => format!("{values:?}"),
                };
                text!("world_check.variable", name, values)
            }
        }
    }
}
