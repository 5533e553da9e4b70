//! The robots, their lights and the ink. The simulator shows the truth, and real robots what they believe.

use kurbo::Point;
use serde::Serialize;

use super::match_driver::MatchDriver;
use crate::sheet::{self, DRAWER_START, MASTER_PLACE, Pose};
use crate::simulator::thymio::Lights;
use crate::table::protocol::drawer_state;
use crate::table::{Event, GameStage, MatchState, Snapshot, TimedEvent};

/// Ink is sent as points at least this far apart, in millimetres, and no more than so many to a sheet.
const SPACING: f64 = 1.0;
const MAX_POINTS: usize = 20_000;
/// The colours of the robots' top lights, as their programs set them.
const WHITE: [i16; 3] = [12, 12, 12];
const GREEN: [i16; 3] = [0, 32, 0];
const RED: [i16; 3] = [32, 0, 0];
const BLUE: [i16; 3] = [0, 0, 32];
const YELLOW: [i16; 3] = [32, 20, 0];

/// `None` where the pen was lifted.
type InkPoint = Option<[f64; 2]>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    sheet: SheetNumber,
    ink: Vec<InkPoint>,
    robots: Vec<RobotView>,
}

/// Tells one sheet from the next, so that a viewer knows when to wipe its ink.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct SheetNumber {
    of_match: u32,
    in_match: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct RobotView {
    at: [f64; 2],
    degrees: f64,
    top: [i16; 3],
    circle: [bool; 8],
}

/// How much of the ink one viewer has.
#[derive(Default)]
pub struct InkSent {
    sheet: SheetNumber,
    points: usize,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "scene")]
pub struct SceneUpdate<'a> {
    robots: &'a [RobotView],
    ink_from: usize,
    ink: &'a [InkPoint],
}

/// What a page needs to draw the sheet and the robots.
#[derive(Serialize)]
pub struct Geometry {
    cell_mm: f64,
    line_mm: f64,
    mark_mm: f64,
    robot: Vec<[f64; 2]>,
}

/// Collects the ink of a match, step by step.
pub struct InkTracer {
    sheet: SheetNumber,
    ink: Vec<InkPoint>,
    /// How many points of the simulated pen's path it has seen.
    seen: usize,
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
            ink_from,
            ink: &self.ink[ink_from..],
        }
    }
}

pub fn geometry() -> Geometry {
    Geometry {
        cell_mm: sheet::PITCH,
        line_mm: sheet::LINE_WIDTH,
        mark_mm: sheet::MARK,
        robot: Pose::new(0.0, 0.0, 0.0).outline().into_iter().map(rounded).collect(),
    }
}

impl InkTracer {
    pub fn for_match(number: u32) -> Self {
        Self {
            sheet: SheetNumber {
                of_match: number,
                in_match: 0,
            },
            ink: Vec::new(),
            seen: 0,
        }
    }

    pub fn follow(&mut self, events: &[TimedEvent], driver: &MatchDriver) {
        let begins_game = events.iter().any(|timed| matches!(timed.event, Event::NewGame { .. }));
        if let Some(simulation) = driver.connection.simulation() {
            let path = simulation.world.paper.path();
            if begins_game || path.len() < self.seen {
                self.change_sheet();
            }
            for point in &path[self.seen..] {
                if point.was_lifted {
                    self.lift_pen();
                }
                self.add(point.pose.position);
            }
            self.seen = path.len();
        } else if begins_game {
            self.change_sheet();
        } else if let Some(snapshot) = driver.table.snapshot() {
            match snapshot.drawer_state {
                drawer_state::MOVING => self.add(believed_pose(&snapshot).position),
                drawer_state::IDLE => {}
                _ => self.lift_pen(),
            }
        }
    }

    pub fn scene(&self, driver: &MatchDriver) -> Scene {
        let mut robots = Vec::new();
        if let Some(simulation) = driver.connection.simulation() {
            for robot in &simulation.world.robots {
                robots.push(RobotView::lit(
                    simulation.world.paper.on_sheet(robot.body.pose),
                    robot.thymio.lights(),
                ));
            }
        } else if let Some(snapshot) = driver.table.snapshot() {
            robots = vec![
                believed_master(&snapshot, driver.table.state()),
                believed_drawer(&snapshot),
            ];
        }
        Scene {
            sheet: self.sheet,
            ink: self.ink.clone(),
            robots,
        }
    }

    fn change_sheet(&mut self) {
        self.sheet.in_match += 1;
        self.ink.clear();
        self.seen = 0;
    }

    fn last_point(&self) -> Option<Point> {
        self.ink.last().copied().flatten().map(|[x, y]| Point::new(x, y))
    }

    fn lift_pen(&mut self) {
        if self.last_point().is_some() {
            self.ink.push(None);
        }
    }

    fn add(&mut self, at: Point) {
        let is_far_enough = self.last_point().is_none_or(|last| at.distance(last) >= SPACING);
        if is_far_enough && self.ink.len() < MAX_POINTS {
            self.ink.push(Some(rounded(at)));
        }
    }
}

impl RobotView {
    fn new(pose: Pose, top: [i16; 3], circle: [bool; 8]) -> Self {
        Self {
            at: rounded(pose.position),
            degrees: (pose.heading.to_degrees() * 10.0).round() / 10.0,
            top,
            circle,
        }
    }

    fn lit(pose: Pose, lights: Lights) -> Self {
        Self::new(
            pose,
            std::array::from_fn(|part| lights.top()[part]),
            std::array::from_fn(|led| lights.circle()[led] > 0),
        )
    }
}

fn rounded(point: Point) -> [f64; 2] {
    [point.x, point.y].map(|mm| (mm * 10.0).round() / 10.0)
}

fn believed_pose(snapshot: &Snapshot) -> Pose {
    let [down, across, heading] = snapshot.drawer_pose.map(f64::from);
    Pose::new(across / 100.0, -down / 100.0, heading * 360.0 / 65536.0 - 90.0)
}

/// Before firmware 13 lights cannot be read, so these are the ones that the program shows in this state.
fn believed_master(snapshot: &Snapshot, state: &MatchState) -> RobotView {
    let top = match snapshot.player {
        _ if state.stage != GameStage::Playing => WHITE,
        1 => GREEN,
        _ => RED,
    };
    let chosen = snapshot
        .choice
        .map_or(0, |choice| if choice.is_row { choice.row } else { choice.column });
    // The count begins at the last light of the circle, which is left of the nose.
    let circle = std::array::from_fn(|led| (led as i16 + 1) % 8 < chosen);
    RobotView::new(MASTER_PLACE, top, circle)
}

fn believed_drawer(snapshot: &Snapshot) -> RobotView {
    let (pose, top) = match snapshot.drawer_state {
        drawer_state::IDLE => (believed_pose(snapshot), BLUE),
        drawer_state::MOVING => (believed_pose(snapshot), YELLOW),
        drawer_state::UNPLACED => (DRAWER_START, RED),
        _ => (believed_pose(snapshot), RED),
    };
    RobotView::new(pose, top, [false; 8])
}
