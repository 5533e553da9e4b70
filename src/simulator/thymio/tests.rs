use std::time::Duration;

use super::{Thymio, nanos};
use crate::aseba::aesl::ProgramFile;
use crate::aseba::firmware::Firmware;
use crate::aseba::message::{Message, Report, Request};

/// Gives the robot a request, runs it for 20 ms, and returns the last report that it sent.
fn after(thymio: &mut Thymio, request: Request, now: &mut Duration) -> Option<Report> {
    thymio.handle_request_now(request);
    for _ in 0..20 {
        *now += Duration::from_millis(1);
        thymio.run(nanos(*now));
    }
    let frames = std::mem::take(&mut thymio.devices.outbox).into_iter();
    frames.rev().find_map(|frame| {
        if let Message::Report(report) = frame.message {
            Some(report)
        } else {
            None
        }
    })
}

#[test]
fn a_debugger_can_break_step_run_on_and_pause() {
    let file = ProgramFile::parse("count", "var x = 1\nx = 2\nwhile x > 0 do x = 3 end", None).unwrap();
    let compiled = file.compile(&Firmware::LATEST.description()).unwrap();
    let x = compiled.variables["x"].address;
    let pc = compiled.origins.iter().position(|at| file.line(*at) == 2).unwrap() as u16;
    let mut thymio = Thymio::new(Firmware::LATEST, 1, 0.01, 0);
    let mut now = Duration::ZERO;
    let mut ask = |request| (after(&mut thymio, request, &mut now), thymio.memory()[x]);
    let halted_at = |pc| {
        Some(Report::ExecutionState {
            pc,
            in_handler: true,
            halted: true,
        })
    };

    ask(Request::SetBytecode {
        start: 0,
        words: compiled.bytecode.clone(),
    });
    assert_eq!(
        ask(Request::SetBreakpoint { pc }).0,
        Some(Report::BreakpointSet { pc, accepted: true })
    );
    assert_eq!(ask(Request::Run), (halted_at(pc), 1));
    assert_eq!(ask(Request::Step), (halted_at(pc + 1), 1));
    assert_eq!(ask(Request::Step), (halted_at(pc + 2), 2));
    assert!(matches!(
        ask(Request::Run),
        (Some(Report::ExecutionState { halted: false, .. }), 3)
    ));
    assert!(matches!(
        ask(Request::Pause).0,
        Some(Report::ExecutionState {
            halted: true,
            in_handler: true,
            ..
        })
    ));
}

#[test]
fn wrong_bytecode_faults_the_robot_and_nothing_else() {
    // The invalid instructions include a pop from an empty stack, a jump out of the program, a load beyond the memory,
    // and a call to a native function that does not exist.
    for instruction in [0x4000, 0x9800, 0x3FFF, 0xC0FF, 0xF000] {
        let mut thymio = Thymio::new(Firmware::LATEST, 1, 1.0, 0);
        let mut now = Duration::ZERO;
        after(
            &mut thymio,
            Request::SetBytecode {
                start: 0,
                words: vec![3, 0xFFFF, 3, instruction],
            },
            &mut now,
        );
        assert!(
            matches!(after(&mut thymio, Request::Run, &mut now), Some(Report::Fault { .. })),
            "{instruction:x}"
        );
    }
}

#[test]
fn after_the_reboot_message_it_is_silent_for_a_while_and_then_answers_again() {
    let mut thymio = Thymio::new(Firmware::LATEST, 1, 0.01, 0);
    let mut now = Duration::ZERO;
    after(&mut thymio, Request::Reboot, &mut now);
    assert!(thymio.is_on());
    for (wait_ms, is_answered) in [(1000, false), (1000, true)] {
        now += Duration::from_millis(wait_ms);
        let message = Message::ListNodes { version: 9 };
        thymio.receive(crate::aseba::message::Frame { source: 0, message }, nanos(now));
        thymio.run(nanos(now));
        assert_eq!(!thymio.devices.outbox.is_empty(), is_answered);
    }
}
