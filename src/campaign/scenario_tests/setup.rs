//! Tests of setting up the robots from the page, with a real classroom and the real programs on the virtual clock.

use super::page::TestPage;
use super::*;
use crate::aseba::firmware::Firmware;
use crate::aseba::message::Request;
use crate::campaign::disturbance::Act;
use crate::campaign::setup_lesson::SetupLesson;
use crate::classroom::storage::journal;
use crate::classroom::{Action, CalibrationOutcome, FoundRobot, SetupView, StageName, State};

impl TestPage {
    fn is_driving(&self, role: Role) -> bool {
        self.0.computer.hardware().table.world.robots[role as usize]
            .thymio
            .motor_targets()
            != [0, 0]
    }

    fn start_a_pupils_program(&mut self, role: Role) {
        let file = ProgramFile::parse("drive", "motor.left.target = 50\nmotor.right.target = -50", None).unwrap();
        let words = file.compile(&Firmware::LATEST.description()).unwrap().bytecode;
        for request in [Request::SetBytecode { start: 0, words }, Request::Run] {
            self.0.computer.hardware().table.world.robots[role as usize]
                .thymio
                .handle_request_now(request);
        }
        self.wait(1);
        assert!(self.is_driving(role));
    }

    fn until_the_drawer_drives(&mut self) {
        let deadline = self.0.computer.now() + TIMEOUT;
        while !self.is_driving(Role::Drawer) {
            assert!(self.0.computer.now() < deadline, "it never moved");
            self.0.step();
        }
    }

    fn start(&mut self) {
        self.click(Action::Start {
            calibration: None,
            resume: false,
            name: None,
            begin: false,
        });
    }
}

fn found_of(state: &State) -> Vec<FoundRobot> {
    match &state.setup {
        Some(SetupView::Finding { found, .. } | SetupView::Ready { found, .. }) => found.clone(),
        _ => Vec::new(),
    }
}

fn kinds_of_problem(state: &State) -> Vec<&'static str> {
    let Some(SetupView::Finding { problems, .. } | SetupView::Ready { problems, .. }) = &state.setup else {
        return Vec::new();
    };
    problems.iter().map(|problem| problem.finding.kind).collect()
}

#[test]
fn a_teacher_gets_from_the_welcome_to_a_legible_mark_and_each_port_is_opened_once() {
    for (radio_loss, ports) in [(None, vec![0, 1]), (Some(20.0), vec![0])] {
        let mut lesson = SetupLesson::new(
            &TableSetup {
                radio_loss,
                ..setup("typical", 1)
            },
            &Programs::built_in(),
        );
        let found = lesson.play_to_the_end();
        assert_eq!((found.wrong, found.stops, found.illegible_marks), (None, vec![], 0));
        assert_eq!(lesson.computer.hardware().openings, ports);
        assert_eq!(lesson.folders.real.calibrations().unwrap().len(), 1);
        assert_eq!(journal::list(&lesson.folders.real).unwrap().len(), 1);
    }
}

#[test]
fn robots_that_are_plugged_in_late_are_examined_and_found() {
    let mut page = TestPage::at(StageName::Welcome);
    page.0.computer.hardware().table.plug_all(false);
    page.0.computer.hardware().table.world.robots[Role::Drawer as usize]
        .thymio
        .battery_volts = 3.2;
    page.click(Action::Find);
    assert_eq!(
        kinds_of_problem(&page.until(|state| state.stage == StageName::Finding)),
        ["no_robot"]
    );
    page.0.computer.hardware().table.plug_all(true);
    let found = page.until(|state| matches!(state.setup, Some(SetupView::Finding { robots: 2, .. })));
    assert_eq!(kinds_of_problem(&found), ["low_battery"]);
}

#[test]
fn going_back_from_a_calibration_stops_the_drawer_and_stores_nothing() {
    let mut page = TestPage::at(StageName::Calibrating);
    page.until_the_drawer_drives();
    page.click(Action::Leave);
    let state = page.until(|state| state.stage == StageName::Ready);
    assert_eq!(
        state.setup,
        Some(SetupView::Ready {
            needs_calibration: false,
            calibrations: vec![],
            last_flash: None,
            last_calibration: Some(CalibrationOutcome::Cancelled),
            found: found_of(&state),
            missing: vec![],
            problems: vec![]
        })
    );
    assert_eq!(state.trouble, None);
    assert!(!page.is_driving(Role::Drawer));
}

#[test]
fn closing_in_a_calibration_stops_the_drawer_first() {
    let mut page = TestPage::at(StageName::Calibrating);
    page.until_the_drawer_drives();
    page.classroom().close();
    assert!(!page.classroom().is_closed());
    page.wait(20);
    assert!(page.0.classroom.is_none() && !page.is_driving(Role::Drawer));
}

#[test]
fn a_pupils_program_is_stopped_before_the_ports_are_closed_in_an_examination() {
    let mut page = TestPage::at(StageName::Welcome);
    page.start_a_pupils_program(Role::Drawer);
    page.click(Action::Find);
    page.classroom().close();
    page.wait(20);
    assert!(page.0.classroom.is_none() && !page.is_driving(Role::Drawer));
}

#[test]
fn a_pupils_program_on_a_robot_that_is_plugged_in_again_is_stopped_while_the_page_waits() {
    for (stage, role) in [
        (StageName::Ready, Role::Drawer),
        (StageName::Ready, Role::Master),
        (StageName::Calibrating, Role::Master),
    ] {
        let mut page = TestPage::at(stage);
        page.wait(2);
        page.act(Act::Fault(InjectedFault::Plug(role, false)));
        page.wait(1);
        page.start_a_pupils_program(role);
        page.act(Act::Fault(InjectedFault::Plug(role, true)));
        page.wait(5);
        assert!(
            page.classroom().stage() == stage && !page.is_driving(role),
            "{stage:?}, {role}"
        );
    }
}

#[test]
fn the_drawer_can_be_calibrated_while_the_master_is_unplugged() {
    let mut page = TestPage::at(StageName::Ready);
    page.act(Act::Fault(InjectedFault::Plug(Role::Master, false)));
    page.click(Action::Calibrate {
        name: "Zoé".to_owned(),
        replace: false,
    });
    assert_eq!(page.until(|state| state.stage == StageName::Ready).trouble, None);
    assert_eq!(page.0.folders.real.calibrations().unwrap().len(), 1);
}

#[test]
fn a_refused_step_says_why_and_can_be_taken_again() {
    let mut page = TestPage::at(StageName::Ready);
    page.click(Action::Calibrate {
        name: " ".to_owned(),
        replace: false,
    });
    assert_eq!(
        page.until(|state| state.stage == StageName::Ready)
            .trouble
            .unwrap()
            .kind,
        "bad_name"
    );
    page.click(Action::Start {
        calibration: Some("other".to_owned()),
        resume: false,
        name: None,
        begin: false,
    });
    assert_eq!(
        page.until(|state| state.stage == StageName::Ready)
            .trouble
            .unwrap()
            .kind,
        "no_such_calibration"
    );
    page.act(Act::LiftDrawer);
    page.click(Action::Calibrate {
        name: "Zoé".to_owned(),
        replace: false,
    });
    assert_eq!(
        page.until(|state| state.stage == StageName::Ready)
            .trouble
            .unwrap()
            .kind,
        "no_paper"
    );
    page.start();
    assert_eq!(page.until(|state| state.stage == StageName::Match).trouble, None);
}

#[test]
fn an_action_of_another_stage_is_refused_and_changes_nothing() {
    let start = Action::Start {
        calibration: None,
        resume: false,
        name: None,
        begin: false,
    };
    for (stage, action) in [
        (StageName::Welcome, start.clone()),
        (StageName::Finding, start.clone()),
        (StageName::Ready, Action::Begin),
        (StageName::Calibrating, start),
        (StageName::Match, Action::Find),
    ] {
        let mut page = TestPage::at(stage);
        let before = page.classroom().state();
        assert!(page.classroom().handle(action).is_err(), "{stage:?}");
        assert_eq!(page.classroom().state(), before);
    }
}

#[test]
fn a_master_that_divides_by_zero_is_not_blamed_on_the_cables() {
    let faulty = Role::Master
        .built_in_program()
        .replace("onevent timer0\n", "onevent timer0\nclock = 1 / (moves - moves)\n");
    let mut page = TestPage::of(&setup("nominal", 1), &with_own(Role::Master, &faulty)).led_to(StageName::Ready);
    page.start();
    let state = page.until(|state| state.trouble.is_some());
    let trouble = state.trouble.unwrap();
    assert_eq!((state.stage, trouble.kind), (StageName::Ready, "program_fault"));
    assert_eq!(trouble.words.cure.english(), "Correct the program, and play again.");
    assert!(
        trouble
            .words
            .detail
            .get(crate::message::Language::of_locale("fr").unwrap())
            .contains("division par zéro"),
        "{trouble:?}"
    );
}

#[test]
fn the_robot_that_is_asked_for_blinks_on_cables_and_on_a_radio_and_the_match_still_begins() {
    for (radio_loss, stage) in [
        (None, StageName::Ready),
        (Some(5.0), StageName::Ready),
        (None, StageName::Finding),
    ] {
        let table = TableSetup {
            radio_loss,
            ..setup("nominal", 1)
        };
        let mut page = TestPage::of(&table, &Programs::built_in()).led_to(stage);
        let found = found_of(&page.until(|state| found_of(state).len() == 2));
        assert!(
            page.classroom()
                .handle(Action::LightUp {
                    target: "tcp:elsewhere:1".to_owned()
                })
                .is_err()
        );
        page.click(Action::LightUp {
            target: found[1].target.clone(),
        });
        let mut has_blinked = [false; 2];
        let end = page.0.computer.now() + Duration::from_secs(30);
        while page.0.computer.now() < end {
            page.0.step();
            for (has_blinked, robot) in has_blinked
                .iter_mut()
                .zip(&page.0.computer.hardware().table.world.robots)
            {
                *has_blinked |= robot.thymio.lights().top() == [32; 3];
            }
        }
        assert_eq!(has_blinked, [false, true], "{radio_loss:?} at {stage:?}");
        if stage == StageName::Ready {
            page.start();
            page.until_match(|table| table["awaits_game"] == true);
        }
    }
}
