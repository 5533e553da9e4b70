//! Where the robots stand, and their lights.

use kurbo::Point;
use serde::Serialize;

use crate::classroom::play::match_driver::MatchDriver;
use crate::robots::sheet::{DRAWER_START, MASTER_PLACE, Pose};
use crate::robots::table::protocol::drawer_state;
use crate::robots::table::{GameStage, MatchState, Role, Snapshot};
use crate::simulator::thymio::Lights;
use crate::simulator::world::World;

type Colour = [i16; 3];

/// The RGB colours that the built-in robot programs give to the lights.
const DARK: Colour = [0, 0, 0];
const WHITE: Colour = [12, 12, 12];
const GREEN: Colour = [0, 32, 0];
const RED: Colour = [32, 0, 0];
const BLUE: Colour = [0, 0, 32];
const ORANGE: Colour = [32, 12, 0];
const YELLOW: Colour = [32, 20, 0];
const VIOLET: Colour = [20, 0, 32];

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RobotView {
    at: [f64; 2],
    degrees: f64,
    #[serde(flatten)]
    lights: LightsView,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct LightsView {
    top: Colour,
    /// The colours of the bottom lights: left, then right.
    bottom: [Colour; 2],
    circle: [bool; 8],
}

/// The views of the robots, with the master first. The list is empty until real robots' variables have been read.
pub fn views(driver: &MatchDriver) -> Vec<RobotView> {
    if let Some(simulation) = driver.connection.simulation() {
        return RobotView::all_simulated(&simulation.world);
    }
    let Some(snapshot) = driver.table.snapshot() else {
        return Vec::new();
    };
    let read_lights = |role| {
        let session = &driver.connection.bus.sessions[driver.table.session_of(role)];
        Lights::from_words(session.lights()?).map(LightsView::from)
    };
    let drawer_pose = if snapshot.drawer_state == drawer_state::UNPLACED {
        DRAWER_START
    } else {
        believed_pose(&snapshot)
    };
    let master = read_lights(Role::Master).unwrap_or_else(|| masters_usual_lights(&snapshot, driver.table.state()));
    let drawer = read_lights(Role::Drawer).unwrap_or_else(|| drawers_usual_lights(&snapshot));
    vec![
        RobotView::new(MASTER_PLACE, master),
        RobotView::new(drawer_pose, drawer),
    ]
}

pub fn believed_pose(snapshot: &Snapshot) -> Pose {
    snapshot.drawer_pose.unwrap_or(DRAWER_START)
}

impl RobotView {
    pub fn all_simulated(world: &World) -> Vec<Self> {
        (0..world.robots.len())
            .map(|robot| Self::simulated(world, robot))
            .collect()
    }

    pub fn simulated(world: &World, robot: usize) -> Self {
        Self::new(world.pose_of(robot), world.robots[robot].thymio.lights().into())
    }

    fn new(pose: Pose, lights: LightsView) -> Self {
        Self {
            at: rounded(pose.position),
            degrees: (pose.heading.to_degrees() * 10.0).round() / 10.0,
            lights,
        }
    }
}

impl From<Lights> for LightsView {
    fn from(lights: Lights) -> Self {
        let colour = |levels: &[i16]| std::array::from_fn(|part| levels[part].clamp(0, 32));
        Self {
            top: colour(lights.top()),
            bottom: [colour(lights.bottom_left()), colour(lights.bottom_right())],
            circle: std::array::from_fn(|led| lights.circle()[led] > 0),
        }
    }
}

/// The lights that the master's built-in program shows in this state. They are the fallback for firmware before version
/// 13, whose lights cannot be read.
fn masters_usual_lights(snapshot: &Snapshot, state: &MatchState) -> LightsView {
    let top = match snapshot.player {
        _ if state.stage != GameStage::Playing => WHITE,
        1 => BLUE,
        _ => ORANGE,
    };
    let (chosen, left) = match snapshot.choice {
        Some(choice) if choice.is_row => (choice.row, VIOLET),
        Some(choice) => (choice.column, GREEN),
        None => (0, DARK),
    };
    LightsView {
        top,
        bottom: [left, top],
        // The chosen number is shown as that many lit LEDs, starting from the circle's last LED, which is left of the
        // robot's front.
        circle: std::array::from_fn(|led| (led as i16 + 1) % 8 < chosen),
    }
}

fn drawers_usual_lights(snapshot: &Snapshot) -> LightsView {
    let top = match snapshot.drawer_state {
        drawer_state::IDLE => BLUE,
        drawer_state::MOVING => YELLOW,
        _ => RED,
    };
    LightsView {
        top,
        ..LightsView::default()
    }
}

pub(super) fn rounded(point: Point) -> [f64; 2] {
    [point.x, point.y].map(|mm| (mm * 10.0).round() / 10.0)
}
