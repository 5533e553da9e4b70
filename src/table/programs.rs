//! The two robots' programs: built in, or a class's own.

use std::path::Path;

use super::Role;
use super::protocol::{DRAWER, MASTER};
use crate::aseba::aesl::{ProgramError, ProgramFile};
use crate::aseba::firmware::Firmware;
use crate::calibrate::Calibration;
use crate::node::resident::{Contract, Resident};

impl Role {
    pub fn file_name(self) -> &'static str {
        ["master.aesl", "drawer.aesl"][self as usize]
    }

    pub fn built_in_program(self) -> &'static str {
        [include_str!("../../aseba/master.aesl"), include_str!("../../aseba/drawer.aesl")][self as usize]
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

    /// The programs in `folder`, with the built-in one for any that it lacks. A mistake shows before any robot is touched.
    pub fn from_folder(folder: &Path) -> Result<Self, ProgramError> {
        let mut programs = Self::built_in();
        let own: Vec<Role> = Role::BOTH.into_iter().filter(|role| folder.join(role.file_name()).exists()).collect();
        if own.is_empty() {
            let message = match folder.is_dir() {
                true => "there is neither a master.aesl nor a drawer.aesl in this folder",
                false => "there is no such folder: give the one that holds master.aesl or drawer.aesl",
            };
            return Err(ProgramError::about_file(&folder.display().to_string(), message.to_owned()));
        }
        for role in own {
            let file = ProgramFile::read(&folder.join(role.file_name()), None)?;
            role.contract().compile(&file, &Firmware::LATEST.description())?;
            programs.0[role as usize] = file;
        }
        Ok(programs)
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

    pub fn resident(&self, role: Role, session: usize) -> Resident {
        Resident::new(session, self.file(role).clone(), role.contract())
    }

    /// A master that waits for the state of its match. One that played on could begin a game in the moment
    /// after a reload, and so tell the drawer that it stands on its start mark.
    pub(super) fn hosted(mut self) -> Self {
        self.0[Role::Master as usize].set_constant("ALONE", 0);
        self
    }
}
