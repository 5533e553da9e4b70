//! The two robots' programs: built in, or a class's own.

use super::Role;
use super::protocol::{DRAWER, MASTER};
use crate::aseba::aesl::{ProgramError, ProgramFile};
use crate::aseba::firmware::Firmware;
use crate::calibrate::Calibration;
use crate::node::loaded_program::{Contract, LoadedProgram};

impl Role {
    pub fn file_name(self) -> &'static str {
        ["master.aesl", "drawer.aesl"][self as usize]
    }

    pub fn built_in_program(self) -> &'static str {
        [
            include_str!("../../aseba/master.aesl"),
            include_str!("../../aseba/drawer.aesl"),
        ][self as usize]
    }

    fn contract(self) -> &'static Contract {
        [&MASTER, &DRAWER][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Programs([ProgramFile; 2]);

impl Programs {
    pub fn built_in() -> Self {
        Self(Role::BOTH.map(|role| {
            ProgramFile::parse(role.file_name(), role.built_in_program(), None)
                .expect("the built-in programs are valid")
        }))
    }

    /// Puts a class's own program in the place of one. A mistake in it shows here, before any robot is touched.
    pub fn replace(&mut self, role: Role, file: ProgramFile) -> Result<(), ProgramError> {
        role.contract().compile(&file, &Firmware::LATEST.description())?;
        self.0[role as usize] = file;
        Ok(())
    }

    /// The master's file and the drawer's, for a recording.
    pub fn texts(&self) -> [String; 2] {
        self.0.each_ref().map(ProgramFile::with_its_constants)
    }

    pub fn from_texts([master, drawer]: &[String; 2]) -> Result<Self, ProgramError> {
        let parse = |role: Role, text| ProgramFile::parse(role.file_name(), text, None);
        Ok(Self([parse(Role::Master, master)?, parse(Role::Drawer, drawer)?]))
    }

    pub fn calibrated(mut self, calibration: Option<&Calibration>) -> Self {
        for (name, value) in calibration.iter().flat_map(|calibration| calibration.constants()) {
            self.0[Role::Drawer as usize].set_constant(name, value);
        }
        self
    }

    pub fn file(&self, role: Role) -> &ProgramFile {
        &self.0[role as usize]
    }

    pub fn on_session(&self, role: Role, session: usize) -> LoadedProgram {
        LoadedProgram::new(session, self.file(role).clone(), role.contract())
    }

    /// A master that waits for the state of its match. One that played on could begin a game in the moment
    /// after a reload, and so tell the drawer that it stands on its start mark.
    pub(super) fn hosted(mut self) -> Self {
        self.0[Role::Master as usize].set_constant("ALONE", 0);
        self
    }
}
