//! The two robots' programs: built in, or a class's own.

use super::Role;
use super::protocol::{DRAWER, DRAWER_OF_OWN_MARKS, MASTER};
use crate::aseba::aesl::{ProgramError, ProgramFile};
use crate::aseba::firmware::Firmware;
use crate::calibrate::Calibration;
use crate::node::loaded_program::{Contract, LoadedProgram, stamp};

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

    pub fn can_draw_own_marks(&self) -> bool {
        self.drawer_of_own_marks(0).is_some()
    }

    /// `None` if a class's drawer cannot draw the teams' own marks: it is older than they are, or has grown too long.
    pub(super) fn drawer_of_own_marks(&self, session: usize) -> Option<LoadedProgram> {
        let mut file = self.file(Role::Drawer).clone();
        file.set_constant("OWN_MARKS", 1);
        // The stamp of a loaded program takes a word more than that of a file.
        stamp(&mut file);
        let (compiled, _) = DRAWER_OF_OWN_MARKS
            .compile(&file, &Firmware::LATEST.description())
            .ok()?;
        let names = ["own_entry", "own_size", "own_steps", "own_points", "own_tag"];
        let places = names.map(|name| compiled.variables[name]);
        let are_together = places.windows(2).all(|pair| pair[0].end() == pair[1].address);
        are_together.then(|| LoadedProgram::new(session, file, &DRAWER_OF_OWN_MARKS))
    }

    /// A master that waits for the state of its match. One that played on could begin a game in the moment
    /// after a reload, and so tell the drawer that it stands on its start mark.
    pub(super) fn hosted(mut self) -> Self {
        self.0[Role::Master as usize].set_constant("ALONE", 0);
        self
    }
}
