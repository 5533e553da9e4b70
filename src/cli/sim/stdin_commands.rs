//! The commands that `morpion sim` reads from its standard input.

use std::time::Duration;

use crate::aseba::message::Fault;
use crate::robots::table::Role;
use crate::simulator::simulated_table::{PRESS, SimulatedTable};
use crate::simulator::thymio::Button;
use crate::simulator::world_file::RobotEntry;

pub const AT_THE_TABLE: &str = "press [drawer] left|right|center|forward|backward [SECONDS], sheet, lift, place, off|on|fault|block|unblock ROBOT, battery ROBOT VOLTS, id ROBOT N (ROBOT is master or drawer)";
pub const IN_A_WORLD: &str = "press [ROBOT] left|right|center|forward|backward [SECONDS], lift|place|off|on|fault|block|unblock ROBOT, battery ROBOT VOLTS, id ROBOT N";

/// Carries out one typed command, and returns `None` if the line is not understood. `entries` holds the robots
/// of the world file, and is empty if there is no world file.
pub fn obey(line: &str, names: &[String], entries: &[RobotEntry], simulation: &mut SimulatedTable) -> Option<()> {
    let line = line.to_lowercase();
    let mut words: Vec<&str> = line.split_whitespace().collect();
    let named = take_name(&mut words, names);
    let is_table = simulation.world.scenery.floor.is_none();
    let robots = &mut simulation.world.robots;
    match words[..] {
        [] => {}
        ["press", button, ref length @ ..] if !names.is_empty() => {
            let seconds = length
                .first()
                .map_or(Some(PRESS.as_secs_f64()), |seconds| seconds.parse().ok());
            let seconds = seconds.filter(|seconds| (0.0..=3600.0).contains(seconds))?;
            simulation.press_on_robot(
                named.unwrap_or(0),
                Button::named(button)?,
                Duration::from_secs_f64(seconds),
            );
        }
        ["sheet"] if is_table => simulation.change_sheet(),
        ["lift"] if is_table => robots[Role::Drawer as usize].body.lifted = true,
        ["place"] if is_table => simulation.put_drawer_back(),
        ["lift"] => robots[named?].body.lifted = true,
        ["place"] => {
            robots[named?].mishaps.left_floor = None;
            simulation.world.place(named?, entries[named?].place);
        }
        ["on"] => simulation.switch_robot_on(named?),
        ["off"] => robots[named?].thymio.switch_off(),
        ["fault"] => {
            let thymio = &mut robots[named?].thymio;
            if thymio.is_running() {
                thymio.fault(Fault::DivisionByZero);
            }
        }
        [verb @ ("block" | "unblock")] => robots[named?].beam.blocked = verb == "block",
        ["battery", volts] => robots[named?].thymio.battery_volts = volts.parse().ok()?,
        ["id", id] => robots[named?].thymio.set_id(id.parse().ok()?),
        _ => return None,
    }
    Some(())
}

/// If a robot's name follows the command's verb, removes the name from `words` and returns that robot's index. A name
/// may have several words, and the longest match wins.
fn take_name(words: &mut Vec<&str>, names: &[String]) -> Option<usize> {
    let length_if_there = |(number, name): (usize, &String)| {
        let name = name.to_lowercase();
        let name: Vec<&str> = name.split_whitespace().collect();
        words.get(1..)?.starts_with(&name).then_some((name.len(), number))
    };
    let (length, number) = names.iter().enumerate().filter_map(length_if_there).max()?;
    words.drain(1..=length);
    Some(number)
}
