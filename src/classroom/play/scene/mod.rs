//! The scene that the page draws: the robots, their lights, the master's sounds and the ink.
//!
//! With the simulator, the scene shows the true state. With real robots, it shows what can be read from them, and
//! infers the rest.

mod ink;
mod robots;
mod sounds;

use std::time::Duration;

pub use ink::InkPoint;
use ink::{InkTracer, SheetNumber};
pub use robots::RobotView;
use robots::rounded;
use serde::Serialize;
use sounds::{SoundTracker, SoundView};

use super::match_driver::MatchDriver;
use crate::robots::sheet;
use crate::robots::sheet::{DRAWER_START, MASTER_PLACE, Pose};
use crate::robots::table::{MatchState, TimedEvent};
use crate::simulator::world::World;

/// The interval at which to publish things that change without an event, such as the robots' positions.
pub const FRAME: Duration = Duration::from_millis(50);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    sheet: SheetNumber,
    ink: Vec<InkPoint>,
    robots: Vec<RobotView>,
    pen: Option<PenView>,
    sound: Option<SoundView>,
}

/// The host's estimate of a guided drawer's pen position, with its standard deviation in millimetres.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PenView {
    at: [f64; 2],
    sd_mm: f64,
}

/// Tracks the ink and the sounds of a match at each step, since the table does not store them.
pub struct SceneTracker {
    ink: InkTracer,
    sounds: SoundTracker,
}

/// Records how much of the ink has already been sent to one viewer.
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
    /// The spacing of the lattice on which a team's custom mark is drawn, in millimetres.
    lattice_mm: f64,
    /// The left, bottom, right and top edges of the area that the printed lines cover.
    grid: [f64; 4],
    robot: Vec<[f64; 2]>,
    /// The master's start pose, as x and y in millimetres and the heading in degrees. `drawer` has the same format.
    master: [f64; 3],
    drawer: [f64; 3],
}

impl Scene {
    /// Builds the update for one viewer, with the robots and the ink that the viewer has not yet received, and records
    /// that ink in `sent`.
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
    /// Creates a tracker. `number` distinguishes this match from the classroom's other matches.
    pub fn new(number: u32, driver: &MatchDriver) -> Self {
        Self {
            ink: InkTracer::new(number, driver.table.state()),
            sounds: SoundTracker::default(),
        }
    }

    /// Creates a tracker for simulated robots that play no match.
    pub fn without_a_match(number: u32) -> Self {
        Self {
            ink: InkTracer::new(number, &MatchState::default()),
            sounds: SoundTracker::default(),
        }
    }

    pub fn change_sheet(&mut self) {
        self.ink.change_sheet();
    }

    pub fn follow_world(&mut self, world: &World) {
        self.ink.follow_pen(world.paper.path());
        self.sounds.follow_simulated_master(world);
    }

    pub fn ink(&self) -> &[InkPoint] {
        &self.ink.points
    }

    pub fn scene_of_world(&self, world: &World) -> Scene {
        Scene {
            sheet: self.ink.sheet,
            ink: self.ink.points.clone(),
            robots: RobotView::all_simulated(world),
            pen: None,
            sound: self.sounds.latest(),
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
        grid: [sheet::GRID.x0, sheet::GRID.y0, sheet::GRID.x1, sheet::GRID.y1],
        robot: Pose::new(0.0, 0.0, 0.0).outline().into_iter().map(rounded).collect(),
        master: place(MASTER_PLACE),
        drawer: place(DRAWER_START),
    }
}
