//! The sweep, which leaves nothing to luck: at every moment of one lesson, each act is tried on a copy of it.

use std::time::Duration;

use super::act::{Act, HOLD_TO_ABANDON, HOLD_TO_SWAP, HOLD_TO_SWITCH_OFF, Sequence, TAP};
use super::class::Plan;
use super::lesson::{Findings, Lesson};
use crate::agent::Player;
use crate::game::{Cell, Mark};
use crate::host::mischief::Mischief;
use crate::host::rig::Scene;
use crate::sheet::{DRAWER_START, LINES, Pose};
use crate::sim::profile::Profile;
use crate::sim::thymio::Button;
use crate::table::{Input, Programs, Role};

/// The first game is abandoned while 31 is drawn. Squares win the second in column 3, far from the start mark.
const CELLS: [i16; 9] = [31, 12, 32, 11, 33, 22, 21, 23, 13];

/// One moment of the lesson, from which the acts are tried.
#[derive(Clone)]
pub struct Moment(Lesson);

pub struct Sweep {
    lesson: Lesson,
    interval: Duration,
    next: Duration,
}

impl Sweep {
    pub fn new(seed: u64, programs: &Programs, is_standalone: bool, interval: Duration) -> Self {
        let scene = Scene::new(seed, Profile::named("typical").expect("it is built in"));
        let cells = CELLS.into_iter().filter_map(|xy| Cell::try_from(xy).ok()).collect();
        let plan = Plan { whole_game: 2, cells, clicks: false, is_standalone };
        Self { lesson: Lesson::new(&scene, programs, [Player::Human; 2], plan), interval, next: Duration::ZERO }
    }
}

impl Iterator for Sweep {
    /// The moment's time, and the moment.
    type Item = (Duration, Moment);

    fn next(&mut self) -> Option<Self::Item> {
        while !self.lesson.is_over() && self.lesson.elapsed() < self.next {
            self.lesson.step();
        }
        // A lesson that cannot even begin still has its first moment, so that the sweep says why.
        if self.lesson.is_over() && self.next > Duration::ZERO {
            return None;
        }
        let time = self.next;
        self.next += self.interval;
        Some((time, Moment(self.lesson.clone())))
    }
}

impl Moment {
    pub fn try_out(&self, act: &NamedAct) -> Findings {
        let mut lesson = self.0.clone();
        lesson.add(act.sequence.clone());
        lesson.play_to_the_end()
    }
}

pub struct NamedAct {
    pub name: &'static str,
    sequence: Sequence,
}

pub fn acts(is_standalone: bool) -> Vec<NamedAct> {
    let mut acts = acts_on_the_robots();
    if !is_standalone {
        acts.extend(acts_on_the_host());
    }
    acts.into_iter().map(|(name, sequence)| NamedAct { name, sequence }).collect()
}

fn acts_on_the_robots() -> Vec<(&'static str, Sequence)> {
    use Role::{Drawer, Master};
    let start = Sequence::default;
    let other_crossing = Some(Pose::new(LINES[2], LINES[1], -90.0));
    let facing_away = Some(Pose { heading: 0.0, ..DRAWER_START });
    let abandon = start().press(Master, Button::Backward, HOLD_TO_ABANDON);
    let mut arrows = start();
    for button in [Button::Left, Button::Right, Button::Right, Button::Forward, Button::Backward] {
        arrows = arrows.press(Master, button, TAP).press(Drawer, button, TAP);
    }
    vec![
        ("centre", start().tap_centre(Master)),
        ("centre-twice", start().tap_centre(Master).wait(0.3).tap_centre(Master)),
        ("arrows", arrows),
        ("hand-over", start().press(Master, Button::Forward, HOLD_TO_SWAP)),
        ("abandon-and-begin", abandon.tap_centre(Master)),
        ("master-off", start().press(Master, Button::Center, HOLD_TO_SWITCH_OFF)),
        ("drawer-centre", start().tap_centre(Drawer)),
        ("drawer-off", start().press(Drawer, Button::Center, HOLD_TO_SWITCH_OFF)),
        ("lift-and-put-back", start().move_drawer(Some(DRAWER_START)).tap_centre(Drawer)),
        ("lift-and-put-down", start().move_drawer(None).tap_centre(Drawer)),
        ("tap-in-the-air", start().then(Act::LiftDrawer).wait(0.3).tap_centre(Drawer).move_drawer(other_crossing)),
        ("other-crossing", start().move_drawer(other_crossing).tap_centre(Drawer).tap_centre(Master)),
        ("facing-away", start().move_drawer(facing_away).tap_centre(Drawer).tap_centre(Master)),
    ]
}

fn acts_on_the_host() -> Vec<(&'static str, Sequence)> {
    use Role::{Drawer, Master};
    let start = Sequence::default;
    let suspend = |seconds| Act::SuspendHost(Duration::from_secs(seconds));
    let reloaded = start().restart(Drawer, 0.2).then(Act::AwaitDrawer);
    let middle = Cell::try_from(22).expect("it is a cell");
    vec![
        ("reload-and-tap", reloaded.then(suspend(1)).tap_centre(Drawer)),
        ("master-restart", start().restart(Master, 0.2)),
        ("drawer-fault", Sequence::of(Act::Fault(Mischief::ProgramFault(Drawer)))),
        ("kill", Sequence::of(Act::KillHost).then(Act::StartHost)),
        ("kill-for-long", Sequence::of(Act::KillHost).wait(25.0).tap_centre(Master).wait(1.0).then(Act::StartHost)),
        ("quit", Sequence::of(Act::QuitHost).wait(1.0).then(Act::StartHost)),
        ("suspend", Sequence::of(suspend(35))),
        ("click-cell", Sequence::of(Act::ClickCell(middle))),
        ("click-abandon-and-begin", Sequence::of(Act::Ask(Input::Abandon)).wait(0.3).then(Act::ClickBegin)),
        ("click-redraw", Sequence::of(Act::Ask(Input::DrawAgain))),
        ("click-swap-and-reset", Sequence::of(Act::Ask(Input::Swap(Mark::Cross))).then(Act::Ask(Input::ResetScore))),
    ]
}
