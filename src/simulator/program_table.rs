//! Two simulated robots on the sheet that run any two programs, with no host.

use std::time::Duration;

use super::profile::Profile;
use super::simulated_table::{SimulatedTable, TableSetup};
use super::thymio::{Button, Thymio};
use super::world::World;
use crate::aseba::aesl::{ProgramError, ProgramFile};
use crate::aseba::compiler::Compiled;
use crate::aseba::message::Request;
use crate::message::Text;
use crate::robots::sheet::Pose;
use crate::robots::table::Role;

pub struct ProgramTable {
    table: SimulatedTable,
    programs: [(ProgramFile, Compiled); 2],
    faults: [Option<RobotFault>; 2],
}

/// A run-time fault that has halted a robot's program.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RobotFault {
    pub message: Text,
    pub line: usize,
}

impl ProgramTable {
    /// Puts both robots on their start marks on a fresh sheet, and starts the master's program and the drawer's.
    pub fn new(files: [&ProgramFile; 2], profile: Profile, seed: u64) -> Result<Self, ProgramError> {
        let mut table = SimulatedTable::new(&TableSetup::new(seed, profile));
        table.plug_all(false);
        table.change_sheet();
        let mut start = |role: Role| {
            let (file, thymio) = (files[role as usize], &mut table.world.robots[role as usize].thymio);
            let compiled = file.compile(thymio.description())?;
            thymio.start(&compiled.bytecode);
            Ok::<_, ProgramError>((file.clone(), compiled))
        };
        Ok(Self {
            programs: [start(Role::Master)?, start(Role::Drawer)?],
            faults: [None, None],
            table,
        })
    }

    pub fn world(&self) -> &World {
        &self.table.world
    }

    pub fn thymio(&self, role: Role) -> &Thymio {
        &self.world().robots[role as usize].thymio
    }

    pub fn pose(&self, role: Role) -> Pose {
        self.world().pose_of(role as usize)
    }

    pub fn advance(&mut self, length: Duration) {
        let end = self.world().now() + length;
        while self.world().now() < end {
            self.table.world.advance(end);
            self.table.empty_queues();
        }
        for (index, (file, compiled)) in self.programs.iter().enumerate() {
            if let Some((pc, fault)) = self.table.world.robots[index].thymio.take_fault() {
                let line = compiled
                    .origins
                    .get(usize::from(pc))
                    .map_or(1, |origin| file.line(*origin));
                self.faults[index] = Some(RobotFault {
                    message: fault.text(),
                    line,
                });
            }
        }
    }

    pub fn fault(&self, role: Role) -> Option<&RobotFault> {
        self.faults[role as usize].as_ref()
    }

    pub fn press(&mut self, role: Role, button: Button, delay: Duration, length: Duration) {
        self.table.world.press(role as usize, button, delay, length);
    }

    /// Lays a clean sheet and puts the robots back on their marks. The programs keep running.
    pub fn change_sheet(&mut self) {
        self.table.change_sheet();
    }

    pub fn place_drawer(&mut self, pose: Pose) {
        self.table.world.place(Role::Drawer as usize, pose);
    }

    /// Every variable of a robot with its values, in the order of their addresses: the firmware's, then the program's.
    pub fn variables(&self, role: Role) -> Vec<RobotVariable<'_>> {
        let thymio = self.thymio(role);
        let mut places: Vec<_> = self.programs[role as usize].1.variables.iter().collect();
        places.sort_by_key(|(_, place)| place.address);
        let first_own = thymio.description().builtin_variable_words();
        let variables = places.into_iter().map(|(name, place)| RobotVariable {
            name,
            values: &thymio.memory()[place.range()],
            is_declared: place.address >= first_own,
        });
        variables.collect()
    }

    /// The value that a robot has last heard by infrared, and the value that it sends. The second is negative if the
    /// robot sends nothing.
    pub fn infrared(&self, role: Role) -> [i16; 2] {
        let thymio = self.thymio(role);
        let heard = thymio.memory()[self.programs[role as usize].1.variables["prox.comm.rx"].address];
        [heard, thymio.infrared_to_send().unwrap_or(-1)]
    }

    /// Makes a robot send `value` by infrared. Its program must have enabled `prox.comm`.
    pub fn send_infrared(&mut self, role: Role, value: i16) {
        let start = self.programs[role as usize].1.variables["prox.comm.tx"].address as u16;
        let thymio = &mut self.table.world.robots[role as usize].thymio;
        thymio.handle_request_now(Request::SetVariables {
            start,
            values: vec![value],
        });
    }
}

pub struct RobotVariable<'a> {
    pub name: &'a str,
    pub values: &'a [i16],
    /// Whether the program declares the variable. Otherwise it is one of the firmware's.
    pub is_declared: bool,
}
