//! The physical model of one robot: its pose, its wheels, its ground sensors and its pen.

use std::time::Duration;

use kurbo::{Point, Vec2};

use super::daylight::Daylight;
use super::motor::STEP;
use super::paper::{Paper, PrintCoverage};
use super::profile::Profile;
use super::random::Random;
use super::wheels::Wheels;
use crate::aseba::firmware::Firmware;
use crate::robots::sheet::{GROUND_SENSORS, Pose};

#[derive(Clone, Debug)]
struct GroundSensor {
    place: Vec2,
    gain: f64,
    sigma: f64,
    cached_coverage: Option<PrintCoverage>,
}

#[derive(Clone, Debug)]
pub struct Body {
    /// The robot's true position and heading, in the desk's coordinates.
    pub pose: Pose,
    pub wheels: Wheels,
    pub lifted: bool,
    pub has_pen: bool,
    pub daylight: Daylight,
    profile: Profile,
    rng: Random,
    /// The pose one motor step ago.
    earlier: Pose,
    sensors: [GroundSensor; 2],
    /// The ground sensors' reading on white paper, before each sensor's own gain. `black` is the same for toner.
    white: f64,
    black: f64,
    pen_offset: Vec2,
    pen_play: f64,
    pen_tip: Point,
    pen_was_dragged_at: Option<Pose>,
}

impl Body {
    pub fn new(profile: &Profile, firmware: Firmware, trails_a_cable: bool, mut rng: Random) -> Self {
        let ratio = profile.sensor_gain_ratio.powf(rng.within(1.0));
        let sensors = [0, 1].map(|side| GroundSensor {
            place: GROUND_SENSORS[side] + rng.in_disc(profile.sensor_position_mm),
            gain: ratio.powf(0.5 - side as f64),
            sigma: rng.between(profile.spot_sigma_mm),
            cached_coverage: None,
        });
        let offset = rng.between([0.0, profile.pen_offset_and_play_mm]);
        let origin = Pose::new(0.0, 0.0, 0.0);
        Self {
            pose: origin,
            earlier: origin,
            wheels: Wheels::new(profile, firmware, trails_a_cable, rng.split()),
            lifted: false,
            has_pen: false,
            daylight: Daylight::new(profile, rng.split()),
            sensors,
            white: rng.between(profile.white),
            black: rng.between(profile.black),
            pen_offset: rng.direction() * offset,
            pen_play: profile.pen_offset_and_play_mm - offset,
            pen_tip: Point::ZERO,
            pen_was_dragged_at: None,
            profile: profile.clone(),
            rng,
        }
    }

    /// Puts the robot down at the pose `mark` on the sheet, with the random error of a person who places it by hand.
    pub fn place(&mut self, mark: Pose, paper: &Paper) {
        let pose = Pose {
            position: (mark.position.to_vec2() * paper.scale + self.rng.in_disc(self.profile.placing_mm)).to_point(),
            heading: mark.heading + self.rng.within(self.profile.placing_degrees).to_radians(),
        };
        self.put_at(pose);
    }

    pub fn put_at(&mut self, pose: Pose) {
        self.pose = pose;
        self.earlier = pose;
        self.pen_tip = pose.of(self.pen_offset);
        self.lifted = false;
    }

    /// Runs the motors for one step, and returns the pose that the robot would reach if nothing were in its way.
    /// Returns `None` if the robot does not move or is lifted.
    pub fn turn_wheels(&mut self, targets: [i16; 2]) -> Option<Pose> {
        self.earlier = self.pose;
        self.wheels.step(targets, self.pose).filter(|_| !self.lifted)
    }

    pub fn drag_pen(&mut self, now: Duration, paper: &mut Paper) {
        if self.has_pen && !self.lifted {
            if self.pen_was_dragged_at.replace(self.pose) != Some(self.pose) {
                // The pen has play in its hole, so the tip stays still until the hole's rim reaches it and drags it
                // along.
                let trailing = self.pen_tip - self.pose.of(self.pen_offset);
                let distance = trailing.length_squared().sqrt();
                if distance > self.pen_play {
                    self.pen_tip -= trailing * (1.0 - self.pen_play / distance);
                }
            }
            paper.touch(
                now.as_secs_f64(),
                Pose {
                    position: self.pen_tip,
                    ..self.pose
                },
            );
        }
    }

    pub fn ambient_light(&self) -> i16 {
        self.daylight.ambient(self.lifted).min(self.profile.ground_ceiling) as i16
    }

    /// Returns the raw readings of both ground sensors. `steps` is the time since the last motor step, measured in
    /// motor steps, and the robot's pose is extrapolated to that time.
    pub fn read_ground(
        &mut self,
        steps: f64,
        brightness: impl Fn(Point, f64, &mut Option<PrintCoverage>) -> f64,
    ) -> [i16; 2] {
        let steps = steps + self.rng.within(self.profile.ground_jitter_ms / 1000.0 / STEP);
        let pose = Pose {
            position: self.earlier.position.lerp(self.pose.position, 1.0 + steps),
            heading: self.pose.heading + (self.pose.heading - self.earlier.heading) * steps,
        };
        let Profile {
            ground_ceiling,
            ground_reading_sd,
            spot_wander_mm,
            ..
        } = self.profile;
        // A rolling robot's readings are noisier: most of the noise comes from the paper's grain passing under the
        // sensor, and the sensor's spot also wanders as the robot rocks.
        let is_rolling = self.wheels.is_moving() && !self.lifted;
        let (sd, wander) = if is_rolling {
            (ground_reading_sd, spot_wander_mm)
        } else {
            (ground_reading_sd / 4.0, 0.0)
        };
        self.daylight.step();
        let ambient = f64::from(self.ambient_light());
        let forward = Vec2::from_angle(pose.heading);
        self.sensors.each_mut().map(|sensor| {
            let place = pose.position + forward * sensor.place.x + forward.turn_90() * sensor.place.y;
            let spot = place + (self.rng.within(wander), self.rng.within(wander));
            let level = if self.lifted {
                ambient
            } else {
                let brightness = brightness(spot, sensor.sigma, &mut sensor.cached_coverage);
                sensor.gain * (self.black + (self.white - self.black) * brightness) + self.daylight.level()
            };
            (level + self.rng.normal(sd)).round().clamp(ambient, ground_ceiling) as i16
        })
    }
}
