//! Records a test run as CSV: each robot's true pose, beside the values of chosen sensors and variables.

use std::ops::Range;
use std::time::Duration;

use crate::aseba::aesl::ProgramFile;
use crate::aseba::compiler::Compiled;
use crate::classroom::storage::csv_export;
use crate::classroom::storage::csv_export::RUN;
use crate::message::Text;
use crate::simulator::world::World;
use crate::simulator::world_file::check::addresses;
use crate::simulator::world_file::{WorldFile, WorldPrograms};

pub const USUAL_COLUMNS: &str = "prox.ground.delta,prox.horizontal,motor.left.target,motor.right.target";

pub struct Columns {
    writer: csv::Writer<Vec<u8>>,
    names: Vec<String>,
    /// For each robot and each column, the address of the column's value in the robot's memory. It is `None` if the
    /// robot's program lacks the variable.
    addresses: Vec<Vec<Option<usize>>>,
    every: Duration,
    next_row: Duration,
}

/// Checks the names given to `--columns`. Fails if a name is not a variable of the firmware or of any of the programs.
pub fn check_names(
    names: &[String],
    programs: &[&Option<(ProgramFile, Compiled)>],
    file: &WorldFile,
) -> Result<(), Text> {
    let node = file.firmware.description();
    for name in names {
        let look_up =
            |program: &&Option<(_, Compiled)>| addresses(name, program.as_ref().map(|(_, compiled)| compiled), &node);
        if let Some(Err(unknown)) = programs.iter().map(look_up).reduce(Result::or) {
            return Err(unknown);
        }
    }
    Ok(())
}

impl Columns {
    /// Starts a CSV with a header row for `variables`, in which an array gets one column for each element. Rows are
    /// then recorded at the interval `every`.
    pub fn new(variables: &[String], every: Duration, programs: &WorldPrograms, file: &WorldFile) -> Self {
        let node = file.firmware.description();
        let mut header: Vec<String> = RUN.map(str::to_owned).into();
        let mut all_addresses = vec![Vec::new(); programs.len()];
        for variable in variables.iter().map(|name| name.trim()) {
            let place = |program: &Option<(_, Compiled)>| {
                addresses(variable, program.as_ref().map(|(_, compiled)| compiled), &node).unwrap_or_default()
            };
            let places: Vec<Range<usize>> = programs.iter().map(place).collect();
            let width = places.iter().map(Range::len).max().unwrap_or(0).max(1);
            let title = |index| {
                if width == 1 {
                    variable.to_owned()
                } else {
                    format!("{variable}[{index}]")
                }
            };
            header.extend((0..width).map(title));
            for (addresses, mut place) in all_addresses.iter_mut().zip(places) {
                addresses.extend((0..width).map(|_| place.next()));
            }
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(header).expect("memory takes it all");
        Self {
            writer,
            names: file
                .robots
                .iter()
                .map(|robot| csv_export::as_text(&robot.name))
                .collect(),
            addresses: all_addresses,
            every,
            next_row: Duration::ZERO,
        }
    }

    pub fn follow(&mut self, world: &World) {
        if world.now() < self.next_row {
            return;
        }
        self.next_row += self.every;
        for (number, robot) in world.robots.iter().enumerate() {
            let pose = world.pose_of(number);
            let mut row = vec![format!("{:.2}", world.now().as_secs_f64()), self.names[number].clone()];
            row.extend(
                [pose.position.x, pose.position.y, pose.heading.to_degrees()].map(|figure| format!("{figure:.2}")),
            );
            row.push(robot.mishaps.collisions.to_string());
            let value = |address: &Option<usize>| address.map(|address| robot.thymio.memory()[address].to_string());
            row.extend(
                self.addresses[number]
                    .iter()
                    .map(|address| value(address).unwrap_or_default()),
            );
            self.writer
                .write_record(row)
                .expect("each row is as long as the header");
        }
    }

    pub fn finish(self) -> Vec<u8> {
        self.writer.into_inner().expect("memory takes it all")
    }
}
