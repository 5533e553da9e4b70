//! The disturbances that a sweep tries. Each has a name, which the `--act` option takes.

use std::time::Duration;

use super::disturbance::{Act, Click, HOLD_TO_ABANDON, HOLD_TO_SWAP, HOLD_TO_SWITCH_OFF, Sequence, TAP};
use crate::games::rules::{Cell, Mark};
use crate::robots::sheet::{DRAWER_START, LINES, Pose};
use crate::robots::table::Input;
use crate::robots::table::Role::{self, Drawer, Master};
use crate::simulator::injected_fault::InjectedFault;
use crate::simulator::thymio::Button;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SweepKind {
    /// Sweeps a match that is played with a host.
    Hosted,
    Standalone,
    /// Sweeps the setup, from the page's welcome screen until the match is ready.
    Setup,
}

pub struct NamedAct {
    pub name: &'static str,
    pub help: &'static str,
    pub sequence: Sequence,
}

pub fn acts(kind: SweepKind) -> Vec<NamedAct> {
    let groups = match kind {
        SweepKind::Hosted => vec![on_the_robots(), on_the_host(), in_a_match()],
        SweepKind::Standalone => vec![on_the_robots()],
        SweepKind::Setup => vec![on_the_robots(), on_the_host(), in_setting_up()],
    };
    groups.into_iter().flatten().collect()
}

fn act(name: &'static str, help: &'static str, sequence: Sequence) -> NamedAct {
    NamedAct { name, help, sequence }
}

fn start() -> Sequence {
    Sequence::default()
}

fn suspend(seconds: u64) -> Act {
    Act::SuspendHost(Duration::from_secs(seconds))
}

fn on_the_robots() -> Vec<NamedAct> {
    let other_crossing = Some(Pose::new(LINES[2], LINES[1], -90.0));
    let facing_away = Some(Pose {
        heading: 0.0,
        ..DRAWER_START
    });
    let mut arrows = start();
    for button in [
        Button::Left,
        Button::Right,
        Button::Right,
        Button::Forward,
        Button::Backward,
    ] {
        arrows = arrows.press(Master, button, TAP).press(Drawer, button, TAP);
    }
    vec![
        act("centre", "Tap the master's centre", start().tap_centre(Master)),
        act(
            "centre-twice",
            "Tap it twice",
            start().tap_centre(Master).wait(0.3).tap_centre(Master),
        ),
        act("arrows", "Tap every arrow of both robots", arrows),
        act(
            "hand-over",
            "Hold the master's forward arrow",
            start().press(Master, Button::Forward, HOLD_TO_SWAP),
        ),
        act(
            "abandon-and-begin",
            "Hold its backward arrow, and tap its centre",
            start()
                .press(Master, Button::Backward, HOLD_TO_ABANDON)
                .tap_centre(Master),
        ),
        act(
            "master-off",
            "Switch the master off",
            start().press(Master, Button::Center, HOLD_TO_SWITCH_OFF),
        ),
        act("drawer-centre", "Tap the drawer's centre", start().tap_centre(Drawer)),
        act(
            "drawer-off",
            "Switch the drawer off",
            start().press(Drawer, Button::Center, HOLD_TO_SWITCH_OFF),
        ),
        act(
            "lift-and-put-back",
            "Put the drawer on its start mark, and tap it",
            start().move_drawer(Some(DRAWER_START)).tap_centre(Drawer),
        ),
        act(
            "lift-and-put-down",
            "Lift the drawer, put it down where it was, and tap it",
            start().move_drawer(None).tap_centre(Drawer),
        ),
        act(
            "tap-in-the-air",
            "Lift the drawer, tap it, and put it on another crossing",
            start()
                .then(Act::LiftDrawer)
                .wait(0.3)
                .tap_centre(Drawer)
                .move_drawer(other_crossing),
        ),
        act(
            "other-crossing",
            "Put the drawer on another crossing, and tap both robots",
            start()
                .move_drawer(other_crossing)
                .tap_centre(Drawer)
                .tap_centre(Master),
        ),
        act(
            "facing-away",
            "Put the drawer on its mark sideways, and tap both robots",
            start().move_drawer(facing_away).tap_centre(Drawer).tap_centre(Master),
        ),
    ]
}

fn on_the_host() -> Vec<NamedAct> {
    let killed = Sequence::of(Act::KillHost);
    vec![
        act(
            "master-restart",
            "With a host: cut the master's power",
            start().restart(Master, 0.2),
        ),
        act(
            "drawer-fault",
            "With a host: make the drawer's program fail",
            Sequence::of(Act::Fault(InjectedFault::ProgramFault(Drawer))),
        ),
        act(
            "kill",
            "Kill the host, and start it again",
            killed.clone().then(Act::StartHost),
        ),
        act(
            "kill-for-long",
            "Kill the host, and tap the master before it is back",
            killed.wait(25.0).tap_centre(Master).wait(1.0).then(Act::StartHost),
        ),
        act(
            "quit",
            "Ctrl-C, and start the host again",
            Sequence::of(Act::QuitHost).wait(1.0).then(Act::StartHost),
        ),
        act("suspend", "Suspend the host for 35 s", Sequence::of(suspend(35))),
    ]
}

fn in_a_match() -> Vec<NamedAct> {
    let middle = Cell::try_from(22).expect("it is a cell");
    vec![
        act(
            "reload-and-tap",
            "In a hosted match: restart the drawer, and tap it before the host looks",
            start()
                .restart(Drawer, 0.2)
                .then(Act::AwaitDrawer)
                .then(suspend(1))
                .tap_centre(Drawer),
        ),
        act(
            "click-cell",
            "In a hosted match: click 22",
            Sequence::of(Act::ClickCell(middle)),
        ),
        act(
            "click-abandon-and-begin",
            "In a hosted match: abandon the game, and begin one",
            Sequence::of(Act::Ask(Input::Abandon)).wait(0.3).then(Act::ClickBegin),
        ),
        act(
            "click-redraw",
            "In a hosted match: draw the last mark again",
            Sequence::of(Act::Ask(Input::DrawAgain)),
        ),
        act(
            "click-swap-and-reset",
            "In a hosted match: swap a side, and reset the score",
            Sequence::of(Act::Ask(Input::Swap(Mark::Cross))).then(Act::Ask(Input::ResetScore)),
        ),
    ]
}

fn in_setting_up() -> Vec<NamedAct> {
    let double_click = |click| Sequence::of(Act::Click(click)).wait(0.1).then(Act::Click(click));
    let replug = |role: Role| {
        let plug = |is_in| Act::Fault(InjectedFault::Plug(role, is_in));
        Sequence::of(plug(false)).wait(3.0).then(plug(true))
    };
    vec![
        act(
            "click-simulate",
            "In setting up: double-click the simulator",
            double_click(Click::Simulate),
        ),
        act(
            "click-find",
            "In setting up: double-click Examine",
            double_click(Click::Find),
        ),
        act(
            "click-calibrate",
            "In setting up: double-click Calibrate",
            double_click(Click::Calibrate),
        ),
        act(
            "click-start",
            "In setting up: double-click Play",
            double_click(Click::Start),
        ),
        act(
            "click-back",
            "In setting up: double-click Back",
            double_click(Click::Leave),
        ),
        act(
            "master-cable",
            "In setting up: pull the master's cable for 3 s",
            replug(Master),
        ),
        act(
            "drawer-cable",
            "In setting up: pull the drawer's cable for 3 s",
            replug(Drawer),
        ),
    ]
}
