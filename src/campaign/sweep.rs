//! The sweep: an exhaustive search for faults, which tries each disturbance in turn at every moment of one lesson.

use std::sync::Arc;
use std::time::Duration;

use super::lesson::{Findings, Lesson};
use super::named_disturbances::{NamedAct, SweepKind};
use super::pupils::GamePlan;
use super::setup_lesson::SetupLesson;
use crate::games::players::Player;
use crate::games::rules::Cell;
use crate::robots::table::Programs;
use crate::simulator::profile::Profile;
use crate::simulator::simulated_table::TableSetup;

/// The cells that the pupils play, in order of preference. The first game is abandoned while the mark at 31 is being
/// drawn. Squares win the second game in column 3, far from the drawer's start mark.
const CELLS: [i16; 9] = [31, 12, 32, 11, 33, 22, 21, 23, 13];

/// A checkpoint in the lesson: a point in time from which the sweep tries each disturbance.
pub struct Moment {
    pub time: Duration,
    start: Start,
}

enum Start {
    Copy(Box<Lesson>),
    /// The inputs for replaying a setup lesson from its beginning up to this moment, since a `Classroom` cannot be
    /// cloned.
    Replay(Arc<(TableSetup, Programs)>),
}

/// Returns checkpoints throughout one lesson, `interval` apart. Even a lesson that fails to begin yields the checkpoint
/// at time zero, so that the sweep reports the failure.
pub fn moments(
    kind: SweepKind,
    seed: u64,
    programs: &Programs,
    interval: Duration,
) -> Box<dyn Iterator<Item = Moment> + Send> {
    let setup = TableSetup::new(seed, Profile::typical());
    let times = (0..).map(move |count| interval * count);
    if kind == SweepKind::Setup {
        let end = end_of_setting_up(&setup, programs);
        let start = Arc::new((setup, programs.clone()));
        let times = times.take_while(move |time| *time <= end);
        return Box::new(times.map(move |time| Moment {
            time,
            start: Start::Replay(start.clone()),
        }));
    }
    let cells = CELLS.into_iter().filter_map(|xy| Cell::try_from(xy).ok()).collect();
    let plan = GamePlan {
        whole_game: 2,
        cells,
        clicks: false,
        is_standalone: kind == SweepKind::Standalone,
    };
    let mut lesson = Lesson::new(&setup, programs, Player::PEOPLE, plan);
    Box::new(times.map_while(move |time| {
        while !lesson.is_over() && lesson.elapsed() < time {
            lesson.step();
        }
        if lesson.is_over() && !time.is_zero() {
            return None;
        }
        Some(Moment {
            time,
            start: Start::Copy(Box::new(lesson.clone())),
        })
    }))
}

fn end_of_setting_up(setup: &TableSetup, programs: &Programs) -> Duration {
    let mut lesson = SetupLesson::new(setup, programs);
    while !lesson.is_set_up() {
        lesson.step();
    }
    lesson.computer.now()
}

impl Moment {
    pub fn try_out(&self, act: &NamedAct) -> Findings {
        match &self.start {
            Start::Copy(lesson) => {
                let mut lesson = Lesson::clone(lesson);
                lesson.add(act.sequence.clone());
                lesson.play_to_the_end()
            }
            Start::Replay(start) => {
                let (setup, programs) = &**start;
                let mut lesson = SetupLesson::new(setup, programs);
                while lesson.computer.now() < self.time {
                    lesson.step();
                }
                lesson.add(act.sequence.clone());
                lesson.play_to_the_end()
            }
        }
    }
}
