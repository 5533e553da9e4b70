//! The programs of the master and the drawer, which are either the built-in ones or a class's edited versions.

use super::Role;
use super::protocol::{DRAWER, GUIDED_DRAWER, MASTER};
use crate::aseba::aesl::{ProgramError, ProgramFile};
use crate::aseba::firmware::Firmware;
use crate::message::text;
use crate::robots::bus::loaded_program::{Contract, LoadedProgram};
use crate::robots::estimation::Calibration;

/// The source of the drawer program for flashed robots, which navigates without a host.
pub const STANDALONE_DRAWER: &str = include_str!("../../../aseba/standalone/drawer.aesl");

impl Role {
    pub fn file_name(self) -> &'static str {
        ["master.aesl", "drawer.aesl"][self as usize]
    }

    pub fn built_in_program(self) -> &'static str {
        [
            include_str!("../../../aseba/master.aesl"),
            include_str!("../../../aseba/drawer.aesl"),
        ][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Programs {
    files: [ProgramFile; 2],
    /// Whether the drawer's program relies on the host to correct its position. Otherwise it navigates by itself.
    is_guided: bool,
    calibration: Option<Calibration>,
}

fn built_in(role: Role, text: &str) -> ProgramFile {
    ProgramFile::parse(role.file_name(), text, None).expect("the built-in programs are valid")
}

impl Programs {
    pub fn built_in() -> Self {
        Self {
            files: Role::BOTH.map(|role| built_in(role, role.built_in_program())),
            is_guided: true,
            calibration: None,
        }
    }

    /// The built-in programs of robots that play with no host.
    pub fn flashed() -> Self {
        Self::built_in().with_standalone_drawer()
    }

    fn with_standalone_drawer(mut self) -> Self {
        self.files[Role::Drawer as usize] = built_in(Role::Drawer, STANDALONE_DRAWER);
        self.is_guided = false;
        self
    }

    /// Adapts these programs for robots that play with no host, by replacing the built-in guided drawer with the
    /// standalone one. Fails if the drawer is an edited program that needs a host.
    pub fn standalone(self) -> Result<Self, ProgramError> {
        let drawer = self.file(Role::Drawer);
        if !self.is_guided {
            return Ok(self);
        }
        if drawer.source() == Self::built_in().file(Role::Drawer).source() {
            return Ok(self.with_standalone_drawer());
        }
        Err(Self::needs_a_host(drawer))
    }

    pub fn needs_a_host(drawer: &ProgramFile) -> ProgramError {
        ProgramError::about_file(drawer.name(), text!("robot_program.needs_host"))
    }

    pub fn is_a_guided_drawer(file: &ProgramFile) -> Result<bool, ProgramError> {
        Ok(file
            .compile(&Firmware::LATEST.description())?
            .variables
            .contains_key("fix_note"))
    }

    /// Replaces the program of `role` by a class's own `file`. The file is compiled and checked here, so that a mistake
    /// is reported before anything is sent to a robot.
    pub fn replace(&mut self, role: Role, file: ProgramFile) -> Result<(), ProgramError> {
        let node = Firmware::LATEST.description();
        let is_guided = match role {
            Role::Master => self.is_guided,
            Role::Drawer => Self::is_a_guided_drawer(&file)?,
        };
        contract(role, is_guided).compile(&file, &node)?;
        self.files[role as usize] = file;
        self.is_guided = is_guided;
        Ok(())
    }

    /// The text of the master's and the drawer's program files, with their current constants, for
    /// storing in a recording.
    pub fn texts(&self) -> [String; 2] {
        self.files.each_ref().map(ProgramFile::text_with_current_constants)
    }

    pub fn from_texts(texts: &[String; 2]) -> Result<Self, ProgramError> {
        let mut programs = Self::built_in();
        for (role, text) in Role::BOTH.into_iter().zip(texts) {
            programs.replace(role, ProgramFile::parse(role.file_name(), text, None)?)?;
        }
        Ok(programs)
    }

    /// Applies a calibration. A standalone drawer gets the values as constants in its program. For a guided drawer,
    /// they are the host's initial estimate.
    pub fn calibrated(mut self, calibration: Option<&Calibration>) -> Self {
        let own_figures = calibration.filter(|_| !self.is_guided);
        for (name, value) in own_figures.iter().flat_map(|calibration| calibration.constants()) {
            self.files[Role::Drawer as usize].set_constant(name, value);
        }
        self.calibration = calibration.cloned();
        self
    }

    /// Whether the drawer navigates by itself and its program has the constants that a calibration sets.
    pub fn needs_calibration(&self) -> bool {
        let constants = &self.file(Role::Drawer).definitions().constants;
        !self.is_guided && constants.iter().any(|(name, _)| name == "DRIVE")
    }

    pub fn calibration(&self) -> Option<&Calibration> {
        self.calibration.as_ref()
    }

    pub fn is_guided(&self) -> bool {
        self.is_guided
    }

    pub fn file(&self, role: Role) -> &ProgramFile {
        &self.files[role as usize]
    }

    pub fn on_session(&self, role: Role, session: usize) -> LoadedProgram {
        LoadedProgram::new(session, self.file(role).clone(), contract(role, self.is_guided))
    }

    /// Configures the master to stay frozen after loading until the host gives it the state of the match. Otherwise it
    /// could begin a game just after a reload, which would wrongly tell the drawer that it is on its start mark.
    pub(super) fn hosted(mut self) -> Self {
        self.files[Role::Master as usize].set_constant("ALONE", 0);
        self
    }
}

fn contract(role: Role, is_guided: bool) -> &'static Contract {
    match role {
        Role::Master => &MASTER,
        Role::Drawer if is_guided => &GUIDED_DRAWER,
        Role::Drawer => &DRAWER,
    }
}
