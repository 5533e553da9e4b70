//! A lesson whose robots, games, faults and restless hands are all drawn from one seed.

use std::time::Duration;

use super::act::{Act, HOLD_TO_ABANDON, HOLD_TO_SWAP, HOLD_TO_SWITCH_OFF, Sequence, TAP};
use super::class::Plan;
use super::lesson::{Findings, Lesson};
use crate::agent::{Agent, Player};
use crate::aseba::firmware::Firmware;
use crate::game::{Cell, Mark};
use crate::host::mischief::Mischief;
use crate::host::rig::Scene;
use crate::sheet::{DRAWER_START, LINES, Pose};
use crate::sim::chance::Chance;
use crate::sim::port::{Impairment, Way};
use crate::sim::profile::Profile;
use crate::sim::thymio::Button;
use crate::table::{Input, Programs, Role};

/// Faults and hands begin within this many seconds, which covers loading and most of a lesson.
const SPAN: f64 = 110.0;
const BUTTONS: [Button; 5] = [Button::Backward, Button::Left, Button::Center, Button::Forward, Button::Right];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum FaultKind {
    LostFrames,
    BlockedInfrared,
    SpoiltInfrared,
    UnrulyFrames,
    Garbage,
    HalfFrame,
    ProgramFault,
    PulledCable,
    PowerCut,
    HostGone,
    SwappedCables,
}

impl FaultKind {
    /// These must never stop a match.
    const MILD: [Self; 3] = [Self::LostFrames, Self::BlockedInfrared, Self::SpoiltInfrared];
    const WITHOUT_A_HOST: [Self; 3] = [Self::BlockedInfrared, Self::SpoiltInfrared, Self::PowerCut];
    const ALL: [Self; 11] = [
        Self::LostFrames,
        Self::BlockedInfrared,
        Self::SpoiltInfrared,
        Self::UnrulyFrames,
        Self::Garbage,
        Self::HalfFrame,
        Self::ProgramFault,
        Self::PulledCable,
        Self::PowerCut,
        Self::HostGone,
        Self::SwappedCables,
    ];
}

pub fn run(seed: u64, programs: &Programs, is_standalone: bool) -> Findings {
    let mut chance = Chance::new(!seed);
    let firmware = [(); 2].map(|()| Firmware::new(9 + chance.below(6) as u8).expect("9 to 14 are supported"));
    let typical = Scene::new(seed, Profile::named("typical").expect("it is built in"));
    let scene = Scene { firmware, radio_loss: chance.happens(40.0).then_some(0.0), ..typical };
    let players =
        [(); 2].map(|()| pick(&[Player::Human, Player::Human, Player::Computer(Agent::PERFECT)], &mut chance));
    let mut free: Vec<Cell> = Cell::all().collect();
    let plan = Plan {
        whole_game: 1 + u32::from(chance.happens(30.0)),
        cells: (0..9).map(|_| free.swap_remove(chance.below(free.len()))).collect(),
        clicks: chance.happens(30.0),
        is_standalone,
    };
    tracing::info!(?firmware, radio = scene.radio_loss.is_some(), ?players, ?plan, "seed {seed}");

    let mut lesson = Lesson::new(&scene, programs, players, plan);
    let is_mild = !is_standalone && chance.happens(10.0);
    let kinds: &[FaultKind] = match (is_mild, is_standalone) {
        (true, _) => &FaultKind::MILD,
        (_, true) => &FaultKind::WITHOUT_A_HOST,
        _ => &FaultKind::ALL,
    };
    for _ in 0..1 + chance.below(6) {
        lesson.add(fault(pick(kinds, &mut chance), &mut chance));
    }
    // Hands come in bursts, so that one lands in what another has just caused.
    let mut moment = 0.0;
    for _ in 0..if is_mild { 0 } else { 1 + chance.below(12) } {
        moment = if chance.happens(50.0) { chance.between([0.0, SPAN]) } else { moment + chance.between([0.0, 3.0]) };
        lesson.add(hand(Sequence::default().wait(moment), is_standalone, &mut chance));
    }

    let mut findings = Findings { is_mild, ..lesson.play_to_the_end() };
    if is_mild && findings.wrong.is_none() && !findings.stops.is_empty() {
        findings.wrong = Some(format!("stopped: by lost frames and infrared alone, for {:?}", findings.stops));
    }
    findings
}

fn pick<T: Copy>(among: &[T], chance: &mut Chance) -> T {
    among[chance.below(among.len())]
}

fn fault(kind: FaultKind, chance: &mut Chance) -> Sequence {
    let begins = if chance.happens(20.0) { chance.between([0.0, 4.0]) } else { chance.between([0.0, SPAN]) };
    let (start, length) = (Sequence::default().wait(begins), chance.between([0.2, 15.0]));
    let (role, way) = (pick(&Role::BOTH, chance), pick(&[Way::ToRobots, Way::ToHost], chance));
    let lossy = Impairment { lost_percent: chance.between([0.0, 40.0]), ..Impairment::default() };
    let once = |fault| start.clone().then(Act::Fault(fault));
    let outage = |fault, cure| once(fault).wait(length).then(Act::Fault(cure));
    match kind {
        FaultKind::LostFrames => once(Mischief::Impair(role, lossy)),
        FaultKind::BlockedInfrared => outage(Mischief::BlockInfrared(role, true), Mischief::BlockInfrared(role, false)),
        FaultKind::SpoiltInfrared => {
            let spoilt = |lost_percent, burst_seconds, wrong_percent| Mischief::SpoilInfrared {
                from: role,
                lost_percent,
                burst_seconds,
                wrong_percent,
            };
            once(spoilt(chance.between([0.0, 90.0]), chance.between([0.0, 4.0]), chance.between([0.0, 10.0])))
        }
        FaultKind::UnrulyFrames => once(Mischief::Impair(role, unruly(lossy, chance))),
        FaultKind::Garbage => once(Mischief::Garbage(role, way, 1 + chance.below(200))),
        FaultKind::HalfFrame => once(Mischief::CutFrame(role, way)),
        FaultKind::ProgramFault => once(Mischief::ProgramFault(role)),
        FaultKind::PulledCable => outage(Mischief::Plug(role, false), Mischief::Plug(role, true)),
        FaultKind::PowerCut => start.restart(role, length),
        FaultKind::HostGone => start.then(Act::KillHost).wait(length).then(Act::StartHost),
        FaultKind::SwappedCables => once(Mischief::Plug(Role::Master, false))
            .then(Act::Fault(Mischief::Plug(Role::Drawer, false)))
            .wait(length)
            .then(Act::Fault(Mischief::SwapCables)),
    }
}

fn unruly(lossy: Impairment, chance: &mut Chance) -> Impairment {
    Impairment {
        repeated_percent: chance.between([0.0, 30.0]),
        delayed_percent: chance.between([0.0, 10.0]),
        longest_delay: Duration::from_secs_f64(chance.between([0.0, 1.0])),
        ..lossy
    }
}

/// What a pupil does, who has read no prompt.
fn hand(start: Sequence, is_standalone: bool, chance: &mut Chance) -> Sequence {
    let role = pick(&Role::BOTH, chance);
    let absence = chance.between([0.2, 60.0]);
    match chance.below(if is_standalone { 7 } else { 12 }) {
        0 | 1 => start.tap_centre(role),
        2 => start.tap_centre(role).wait(chance.between([0.05, 0.5])).tap_centre(role),
        3 => start.press(role, pick(&BUTTONS, chance), TAP),
        4 => start.press(
            role,
            pick(&BUTTONS, chance),
            pick(&[HOLD_TO_SWAP, HOLD_TO_SWITCH_OFF, HOLD_TO_ABANDON], chance),
        ),
        5 | 6 => {
            let lifted = start.then(Act::LiftDrawer).wait(chance.between([0.5, 5.0]));
            let put_down = lifted.then(Act::PutDrawerDown(place(chance))).wait(chance.between([0.0, 2.0]));
            if chance.happens(70.0) { put_down.tap_centre(role) } else { put_down }
        }
        7 => start.then(pick(&[Act::KillHost, Act::QuitHost], chance)).wait(absence).then(Act::StartHost),
        8 => start.then(Act::SuspendHost(Duration::from_secs_f64(absence))),
        9 => start.restart(role, chance.between([0.2, 3.0])).then(Act::AwaitDrawer).tap_centre(role),
        _ => start.then(action(chance)),
    }
}

/// On its mark, where it was, on any inner crossing facing any of four ways, or anywhere on the board.
fn place(chance: &mut Chance) -> Option<Pose> {
    let inner = &LINES[1..3];
    match chance.below(4) {
        0 => Some(DRAWER_START),
        1 => None,
        2 => Some(Pose::new(pick(inner, chance), pick(inner, chance), pick(&[-90.0, -90.0, 0.0, 90.0, 180.0], chance))),
        _ => Some(Pose::new(chance.within(75.0), chance.within(75.0), chance.within(180.0))),
    }
}

fn action(chance: &mut Chance) -> Act {
    let (mark, cells) = (pick(&Mark::BOTH, chance), Cell::all().collect::<Vec<Cell>>());
    let player = pick(&[Player::Human, Player::Computer(Agent::of_level(1))], chance);
    let actions = [
        Act::ClickBegin,
        Act::ClickCell(pick(&cells, chance)),
        Act::Ask(Input::Swap(mark)),
        Act::Ask(Input::Seat(mark, player)),
        Act::Ask(Input::DrawAgain),
        Act::Ask(Input::Abandon),
        Act::Ask(Input::ResetScore),
        Act::Ask(Input::MarkIsThere),
    ];
    pick(&actions, chance)
}
