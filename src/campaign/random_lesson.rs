//! A lesson in which the robots, the games, the faults and the pupils' interference are all generated from one seed.

use std::time::Duration;

use super::disturbance::{Act, HOLD_TO_ABANDON, HOLD_TO_SWAP, HOLD_TO_SWITCH_OFF, Sequence, TAP};
use super::lesson::{Findings, Lesson};
use super::pupils::GamePlan;
use crate::aseba::firmware::Firmware;
use crate::games::players::Player;
use crate::games::rules::{Cell, Mark};
use crate::games::search::Plan;
use crate::robots::sheet::{DRAWER_START, LINES, Pose};
use crate::robots::table::{Input, Programs, Role};
use crate::simulator::cable_and_dongle::{Impairment, Way};
use crate::simulator::injected_fault::InjectedFault;
use crate::simulator::profile::Profile;
use crate::simulator::random::Random;
use crate::simulator::simulated_table::TableSetup;
use crate::simulator::thymio::Button;

/// Faults and interference begin within this many seconds of the start. That covers loading the programs and most of a
/// lesson.
const FAULT_WINDOW_SECONDS: f64 = 110.0;
/// The lighting of a dim room, as a pair: the room light that a lifted robot's ground sensors see, and the range of
/// daylight that reaches them when the robot stands on the paper.
const DIM_ROOM: (f64, [f64; 2]) = (0.0, [0.0, 0.0]);
const SUNNY_ROOM: (f64, [f64; 2]) = (200.0, [0.0, 300.0]);
const BUTTONS: [Button; 5] = [
    Button::Backward,
    Button::Left,
    Button::Center,
    Button::Forward,
    Button::Right,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum FaultKind {
    LostFrames,
    BlockedInfrared,
    SpoiltInfrared,
    RepeatedAndDelayedFrames,
    Garbage,
    HalfFrame,
    ProgramFault,
    PulledCable,
    PowerCut,
    HostGone,
    SwappedCables,
}

impl FaultKind {
    /// The mild kinds of fault, which must never stop a match.
    const MILD: [Self; 3] = [Self::LostFrames, Self::BlockedInfrared, Self::SpoiltInfrared];
    const WITHOUT_A_HOST: [Self; 3] = [Self::BlockedInfrared, Self::SpoiltInfrared, Self::PowerCut];
    const ALL: [Self; 11] = [
        Self::LostFrames,
        Self::BlockedInfrared,
        Self::SpoiltInfrared,
        Self::RepeatedAndDelayedFrames,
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
    let mut rng = Random::new(!seed);
    let firmware = [(); 2].map(|()| Firmware::new(9 + rng.below(6) as u8).expect("9 to 14 are supported"));
    let setup = TableSetup {
        firmware,
        ..random_setup(seed, rng.happens(40.0))
    };
    let players = [(); 2].map(|()| rng.pick(&[Player::Human, Player::Human, Player::Computer(Plan::PERFECT)]));
    let mut free: Vec<Cell> = Cell::all().collect();
    let plan = GamePlan {
        whole_game: 1 + u32::from(rng.happens(30.0)),
        cells: (0..9).map(|_| free.swap_remove(rng.below(free.len()))).collect(),
        clicks: rng.happens(30.0),
        is_standalone,
    };
    tracing::info!(
        ?firmware,
        radio = ?setup.radio_loss,
        room_light = setup.profile.room_light,
        daylight = ?setup.profile.daylight,
        ?players,
        ?plan,
        "seed {seed}"
    );

    let mut lesson = Lesson::new(&setup, programs, players, plan);
    let is_mild = !is_standalone && rng.happens(10.0);
    let kinds: &[FaultKind] = match (is_mild, is_standalone) {
        (true, _) => &FaultKind::MILD,
        (_, true) => &FaultKind::WITHOUT_A_HOST,
        _ => &FaultKind::ALL,
    };
    for _ in 0..1 + rng.below(6) {
        lesson.add(fault(rng.pick(kinds), &mut rng));
    }
    // The pupils' interference comes in bursts, so that one act lands in the middle of what another has just caused.
    let mut moment = 0.0;
    for _ in 0..if is_mild { 0 } else { 1 + rng.below(12) } {
        moment = if rng.happens(50.0) {
            rng.between([0.0, FAULT_WINDOW_SECONDS])
        } else {
            moment + rng.between([0.0, 3.0])
        };
        lesson.add(interference(Sequence::default().wait(moment), is_standalone, &mut rng));
    }

    let mut findings = Findings {
        is_mild,
        ..lesson.play_to_the_end()
    };
    if is_mild && findings.wrong.is_none() && !findings.stops.is_empty() {
        findings.wrong = Some(format!(
            "stopped: by lost frames and infrared alone, for {:?}",
            findings.stops
        ));
    }
    findings
}

/// Returns a random table setup in a dim, normal or sunny room. If `has_radio` is true, the radio is as slow as a real
/// dongle in half of the cases.
fn random_setup(seed: u64, has_radio: bool) -> TableSetup {
    let mut rng = Random::new(seed.rotate_left(32) ^ 1);
    let typical = Profile::typical();
    let (room_light, daylight) = rng.pick(&[(typical.room_light, typical.daylight), DIM_ROOM, SUNNY_ROOM]);
    let cabled = TableSetup::new(
        seed,
        Profile {
            room_light,
            daylight,
            ..typical
        },
    );
    match (has_radio, rng.happens(50.0)) {
        (true, true) => cabled.on_a_dongle(),
        (true, false) => TableSetup {
            radio_loss: Some(0.0),
            ..cabled
        },
        (false, _) => cabled,
    }
}

fn fault(kind: FaultKind, rng: &mut Random) -> Sequence {
    let begins = if rng.happens(20.0) {
        rng.between([0.0, 4.0])
    } else {
        rng.between([0.0, FAULT_WINDOW_SECONDS])
    };
    let start = Sequence::default().wait(begins);
    let length = rng.between([0.2, 15.0]);
    let role = rng.pick(&Role::BOTH);
    let way = rng.pick(&[Way::ToRobots, Way::ToHost]);
    let lossy = Impairment {
        lost_percent: rng.between([0.0, 40.0]),
        ..Impairment::default()
    };
    let once = |fault| start.clone().then(Act::Fault(fault));
    let outage = |fault, cure| once(fault).wait(length).then(Act::Fault(cure));
    match kind {
        FaultKind::LostFrames => once(InjectedFault::Impair(role, lossy)),
        FaultKind::BlockedInfrared => outage(
            InjectedFault::BlockInfrared(role, true),
            InjectedFault::BlockInfrared(role, false),
        ),
        FaultKind::SpoiltInfrared => {
            let spoilt = |lost_percent, burst_seconds, wrong_percent| InjectedFault::DegradeInfrared {
                from: role,
                lost_percent,
                burst_seconds,
                wrong_percent,
            };
            once(spoilt(
                rng.between([0.0, 90.0]),
                rng.between([0.0, 4.0]),
                rng.between([0.0, 10.0]),
            ))
        }
        FaultKind::RepeatedAndDelayedFrames => once(InjectedFault::Impair(role, with_repeats_and_delays(lossy, rng))),
        FaultKind::Garbage => once(InjectedFault::Garbage(role, way, 1 + rng.below(200))),
        FaultKind::HalfFrame => once(InjectedFault::CutFrame(role, way)),
        FaultKind::ProgramFault => once(InjectedFault::ProgramFault(role)),
        FaultKind::PulledCable => outage(InjectedFault::Plug(role, false), InjectedFault::Plug(role, true)),
        FaultKind::PowerCut => start.restart(role, length),
        FaultKind::HostGone => start.then(Act::KillHost).wait(length).then(Act::StartHost),
        FaultKind::SwappedCables => once(InjectedFault::Plug(Role::Master, false))
            .then(Act::Fault(InjectedFault::Plug(Role::Drawer, false)))
            .wait(length)
            .then(Act::Fault(InjectedFault::SwapCables)),
    }
}

fn with_repeats_and_delays(lossy: Impairment, rng: &mut Random) -> Impairment {
    Impairment {
        repeated_percent: rng.between([0.0, 30.0]),
        delayed_percent: rng.between([0.0, 10.0]),
        longest_delay: Duration::from_secs_f64(rng.between([0.0, 1.0])),
        ..lossy
    }
}

/// Extends `start` with a random act of a pupil who ignores every prompt, such as pressing a button or moving the
/// drawer.
fn interference(start: Sequence, is_standalone: bool, rng: &mut Random) -> Sequence {
    let role = rng.pick(&Role::BOTH);
    let absence = rng.between([0.2, 60.0]);
    match rng.below(if is_standalone { 7 } else { 12 }) {
        0 | 1 => start.tap_centre(role),
        2 => start.tap_centre(role).wait(rng.between([0.05, 0.5])).tap_centre(role),
        3 => start.press(role, rng.pick(&BUTTONS), TAP),
        4 => start.press(
            role,
            rng.pick(&BUTTONS),
            rng.pick(&[HOLD_TO_SWAP, HOLD_TO_SWITCH_OFF, HOLD_TO_ABANDON]),
        ),
        5 | 6 => {
            let lifted = start.then(Act::LiftDrawer).wait(rng.between([0.5, 5.0]));
            let put_down = lifted
                .then(Act::PutDrawerDown(place(rng)))
                .wait(rng.between([0.0, 2.0]));
            if rng.happens(70.0) {
                put_down.tap_centre(role)
            } else {
                put_down
            }
        }
        7 => start
            .then(rng.pick(&[Act::KillHost, Act::QuitHost]))
            .wait(absence)
            .then(Act::StartHost),
        8 => start.then(Act::SuspendHost(Duration::from_secs_f64(absence))),
        9 => start
            .restart(role, rng.between([0.2, 3.0]))
            .then(Act::AwaitDrawer)
            .tap_centre(role),
        _ => start.then(action(rng)),
    }
}

/// Returns a random place to put the drawer down: on its start mark, where it was lifted from (`None`), on an inner
/// crossing facing any of four directions, or anywhere on the board.
fn place(rng: &mut Random) -> Option<Pose> {
    let inner = &LINES[1..3];
    match rng.below(4) {
        0 => Some(DRAWER_START),
        1 => None,
        2 => Some(Pose::new(
            rng.pick(inner),
            rng.pick(inner),
            rng.pick(&[-90.0, -90.0, 0.0, 90.0, 180.0]),
        )),
        _ => Some(Pose::new(rng.within(75.0), rng.within(75.0), rng.within(180.0))),
    }
}

fn action(rng: &mut Random) -> Act {
    let mark = rng.pick(&Mark::BOTH);
    let cells = Cell::all().collect::<Vec<Cell>>();
    let player = rng.pick(&[Player::Human, Player::Computer(Plan::of_master_level(1))]);
    let actions = [
        Act::ClickBegin,
        Act::ClickCell(rng.pick(&cells)),
        Act::Ask(Input::Swap(mark)),
        Act::Ask(Input::Seat(mark, player)),
        Act::Ask(Input::DrawAgain),
        Act::Ask(Input::Abandon),
        Act::Ask(Input::ResetScore),
        Act::Ask(Input::MarkIsThere),
    ];
    rng.pick(&actions)
}
