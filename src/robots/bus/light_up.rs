//! Making one robot blink, so that people can tell which of many it is.

use super::Session;
use super::loaded_program::{RobotError, check_robot};
use crate::aseba::aesl::ProgramFile;

/// It blinks white for ten seconds. A program does this, because a host cannot set the lights before firmware 13.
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

/// Replaces the program that the robot runs, and leaves the one that it has stored. The robot blinks once the session
/// has finished loading. Returns `None` while the robot has yet to describe itself.
pub fn light_up(session: &mut Session) -> Option<Result<(), RobotError>> {
    let node = session.description()?;
    let compiled = check_robot(node).and_then(|()| {
        ProgramFile::plain("blink", BLINK)
            .compile(node)
            .map_err(RobotError::Program)
    });
    Some(compiled.map(|compiled| session.load(compiled.bytecode, true, Vec::new())))
}
