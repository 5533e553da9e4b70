//! The robots, their lights, the master's sounds and the ink.
//!
//! The simulator shows the truth. Real robots show what can be read from them, and the rest is worked out.

mod ink;
mod robots;
mod sounds;

use std::time::Duration;

use ink::{InkPoint, InkTracer, SheetNumber};
pub use robots::RobotView;
use robots::rounded;
use serde::Serialize;
use sounds::{SoundTracker, SoundView};

use super::match_driver::MatchDriver;
use crate::robots::sheet;
use crate::robots::sheet::{DRAWER_START, MASTER_PLACE, Pose};
use crate::robots::table::TimedEvent;

/// Between two looks at what has changed without an event, such as the robots' places.
pub const FRAME: Duration = Duration::from_millis(50);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    sheet: SheetNumber,
    ink: Vec<InkPoint>,
    robots: Vec<RobotView>,
    pen: Option<PenView>,
    sound: Option<SoundView>,
}

/// Where the host believes the pen of a guided drawer is, and how sure it is.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PenView {
    at: [f64; 2],
    sd_mm: f64,
}

/// Follows a match step by step, for what a scene shows that the table does not keep.
pub struct SceneTracker {
    ink: InkTracer,
    sounds: SoundTracker,
}

/// How much of the ink one viewer has.
#[derive(Default)]
pub struct InkSent {
    sheet: SheetNumber,
    points: usize,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "scene")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SceneUpdate<'a> {
    robots: &'a [RobotView],
    pen: Option<&'a PenView>,
    sound: Option<&'a SoundView>,
    ink_from: usize,
    ink: &'a [InkPoint],
}

/// What a page needs to draw the sheet and the robots.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Geometry {
    cell_mm: f64,
    line_mm: f64,
    mark_mm: f64,
    /// Between two points of a team's own mark.
    lattice_mm: f64,
    robot: Vec<[f64; 2]>,
    /// Each robot's start, as x, y and degrees.
    master: [f64; 3],
    drawer: [f64; 3],
}

impl Scene {
    /// The robots, and the ink that this viewer lacks.
    pub fn update_for(&self, sent: &mut InkSent) -> SceneUpdate<'_> {
        let ink_from = if sent.sheet == self.sheet { sent.points } else { 0 };
        *sent = InkSent {
            sheet: self.sheet,
            points: self.ink.len(),
        };
        SceneUpdate {
            robots: &self.robots,
            pen: self.pen.as_ref(),
            sound: self.sound.as_ref(),
            ink_from,
            ink: &self.ink[ink_from..],
        }
    }
}

impl SceneTracker {
    /// `number` tells this match from the others of one classroom.
    pub fn new(number: u32, driver: &MatchDriver) -> Self {
        Self {
            ink: InkTracer::new(number, driver.table.state()),
            sounds: SoundTracker::default(),
        }
    }

    pub fn follow(&mut self, events: &[TimedEvent], driver: &MatchDriver) {
        self.ink.follow(events, driver);
        self.sounds.follow(events, driver);
    }

    pub fn scene(&self, driver: &MatchDriver) -> Scene {
        Scene {
            sheet: self.ink.sheet,
            ink: self.ink.points.clone(),
            robots: robots::views(driver),
            pen: driver.table.belief().map(|belief| PenView {
                at: rounded(belief.pose.position),
                sd_mm: (belief.sd_mm * 10.0).round() / 10.0,
            }),
            sound: self.sounds.latest(),
        }
    }
}

pub fn geometry() -> Geometry {
    let place = |pose: Pose| [pose.position.x, pose.position.y, pose.heading.to_degrees()];
    Geometry {
        cell_mm: sheet::PITCH,
        line_mm: sheet::LINE_WIDTH,
        mark_mm: sheet::MARK,
        lattice_mm: sheet::team_mark_geometry::LATTICE_SPACING,
        robot: Pose::new(0.0, 0.0, 0.0).outline().into_iter().map(rounded).collect(),
        master: place(MASTER_PLACE),
        drawer: place(DRAWER_START),
    }
}
