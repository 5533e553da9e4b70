//! The sweep, which leaves nothing to luck: at every moment of one lesson, each act is tried in turn.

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

/// The first game is abandoned while 31 is drawn. Squares win the second in column 3, far from the start mark.
const CELLS: [i16; 9] = [31, 12, 32, 11, 33, 22, 21, 23, 13];

/// One moment of the lesson, from which the acts are tried.
pub struct Moment {
    pub time: Duration,
    start: Start,
}

enum Start {
    Copy(Box<Lesson>),
    /// A classroom cannot be copied, so its lesson is played again up to the moment.
    Replay(Arc<(TableSetup, Programs)>),
}

/// Every moment of one lesson, `interval` apart. A lesson that cannot even begin still has its first moment, so that
/// the sweep says why.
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
