//! Making one robot blink, so that people can tell which of many it is.

use super::Session;
use super::loaded_program::{RobotError, check_robot};
use crate::aseba::aesl::ProgramFile;

/// An Aseba program that makes the robot blink white for ten seconds. A program is needed because the host cannot set
/// the lights directly before firmware 13.
const BLINK: &str = "
var changes = 40
var brightness
timer.period[0] = 250

onevent timer0
    changes--
    brightness = changes % 2 * 32
    call leds.top(brightness, brightness, brightness)
    call leds.circle(brightness, brightness, brightness, brightness, brightness, brightness, brightness, brightness)
    if changes == 0 then
        timer.period[0] = 0
    end
";

/// Loads a program that makes the robot blink. It replaces the running program, but not the one stored in flash memory.
/// The robot blinks once the session has finished loading. Returns `None` until the robot's description has arrived.
pub fn light_up(session: &mut Session) -> Option<Result<(), RobotError>> {
    let node = session.description()?;
    let compiled = check_robot(node).and_then(|()| {
        ProgramFile::plain("blink", BLINK)
            .compile(node)
            .map_err(RobotError::Program)
    });
    Some(compiled.map(|compiled| session.load(compiled.bytecode, true, Vec::new())))
}
