//! The sequence of motions that a drawer makes during calibration, and the estimates drawn from them.

use std::f64::consts::{FRAC_PI_2, PI};

use kurbo::Vec2;

use super::calibration_figures::Calibration;
use super::kalman_filter::Note;
use super::parameters::Parameters;
use super::print_checks;
use super::print_checks::Implausible;
use super::tracker::Tracker;
use crate::robots::sheet::DRAWER_START;

#[derive(Clone, Copy, Debug)]
enum Goal {
    /// Turn on the spot to this heading, in degrees to the left of the starting heading.
    Face(f64),
    /// Drive straight until the pen is this many millimetres ahead of the start mark. A negative value is behind it.
    Reach(f64),
    /// Turn by at most 90 degrees, until the start mark is straight ahead or straight behind.
    AimAtMark,
    ReachMark,
}

/// The motions of a calibration, in order. They never twist the robot's cable by more than half a turn, and they keep
/// the pen hole on one line of the grid.
#[rustfmt::skip]
const TOUR: [Goal; 27] = {
    use Goal::*;
    [
        Face(110.0), Face(-140.0), Face(150.0), Face(-100.0), Face(0.0),
        Reach(-62.0), Face(90.0), Face(-90.0), Face(0.0), Reach(42.0), Face(80.0), Face(-80.0), Face(0.0),
        Reach(-55.0), Face(-75.0), Face(75.0), Face(0.0), Reach(0.0), Face(90.0), Face(-90.0),
        AimAtMark, ReachMark, Face(-60.0), Face(0.0), Face(0.0), ReachMark, Face(0.0),
    ]
};
/// The greatest plausible distance of the drawer from its start mark during calibration, in millimetres. A larger
/// estimate means that the filter has lost the drawer.
const MAX_DISTANCE: f64 = 85.0;

const CRUISE: f64 = 200.0;
const CREEP: f64 = 60.0;
/// A motion that would take fewer ticks than this at cruising speed is driven more slowly.
const SHORT: f64 = 25.0;

#[derive(Clone, Copy, Debug)]
pub struct TourMotion {
    pub left: i16,
    pub right: i16,
    pub ticks: i16,
}

#[derive(Debug)]
pub struct Tour {
    next: usize,
    tracker: Tracker,
    /// For each long motion, the distance rolled after the stop command, expressed in ticks at that motion's speed.
    coasting: Vec<f64>,
}

impl Default for Tour {
    fn default() -> Self {
        Self {
            next: 0,
            tracker: Tracker::on_start_mark(&Parameters::default()),
            coasting: Vec::new(),
        }
    }
}

impl Tour {
    pub fn progress(&self) -> f64 {
        self.next as f64 / TOUR.len() as f64
    }

    pub fn next_motion(&mut self) -> Option<TourMotion> {
        while let Some(goal) = TOUR.get(self.next) {
            self.next += 1;
            let (ticks_at_one_unit, left_way) = self.plan(*goal);
            let speed = (ticks_at_one_unit.abs() / SHORT)
                .clamp(CREEP, CRUISE)
                .copysign(ticks_at_one_unit);
            let ticks = (ticks_at_one_unit / speed).round().min(700.0) as i16;
            if ticks > 1 {
                return Some(TourMotion {
                    left: (speed * left_way) as i16,
                    right: speed as i16,
                    ticks,
                });
            }
        }
        None
    }

    /// Plans the motion to `goal`. Returns the signed number of ticks that it would take with the right wheel at speed
    /// 1, and the ratio of the left wheel's speed to the right's: 1 to drive straight, or -1 to turn on the spot.
    fn plan(&self, goal: Goal) -> (f64, f64) {
        let estimate = self.tracker.best();
        let pose = estimate.pose();
        let way = Vec2::from_angle(pose.heading);
        let to_mark = DRAWER_START.position - pose.position;
        let in_a_tick = |speeds| estimate.parameters().travel_in_a_tick(speeds);
        let turn_to = |heading: f64| {
            let speed = CRUISE.copysign(heading - pose.heading);
            ((heading - pose.heading) / in_a_tick([-speed, speed]).1 * speed, -1.0)
        };
        let drive = |mm: f64| {
            let speed = CRUISE.copysign(mm);
            (mm / in_a_tick([speed, speed]).0 * speed, 1.0)
        };
        match goal {
            Goal::Face(degrees) => turn_to(DRAWER_START.heading + degrees.to_radians()),
            Goal::Reach(mm) => drive(to_mark.dot(way) + mm),
            Goal::AimAtMark => turn_to(
                DRAWER_START.heading + (to_mark.angle() - DRAWER_START.heading + FRAC_PI_2).rem_euclid(PI) - FRAC_PI_2,
            ),
            Goal::ReachMark => drive(to_mark.dot(way)),
        }
    }

    pub fn learn_coasting(&mut self, motion: TourMotion, coasted: i16) {
        if f64::from(motion.ticks) > 3.0 * SHORT {
            self.coasting.push(f64::from(coasted) / f64::from(motion.right));
        }
    }

    pub fn learn(&mut self, notes: &[Note]) -> Result<(), Implausible> {
        notes.iter().try_for_each(|note| self.tracker.follow(note))?;
        if self.tracker.best().pose().position.distance(DRAWER_START.position) > MAX_DISTANCE {
            return Err(Implausible::OffItsMark);
        }
        Ok(())
    }

    pub fn conclude(&self) -> Result<Calibration, Implausible> {
        print_checks::check_scale(self.tracker.best(), 0.0)?;
        let coasting = self.coasting.iter().sum::<f64>() / self.coasting.len() as f64;
        let parameters = self.tracker.best().parameters();
        let calibration = parameters.calibration(coasting, self.tracker.best().noise_sd());
        calibration
            .is_plausible()
            .then_some(calibration)
            .ok_or(Implausible::OffItsMark)
    }
}
