//! The programs from which a team can begin.

use serde::Deserialize;

use crate::message::{Language, text};
use crate::robots::table::{Programs, Role};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Example {
    /// A few lines that nearly pass the robot's first step.
    Starter,
    /// The program that Morpion stores in a robot, which needs no host.
    Morpion,
}

impl Example {
    pub fn source(self, role: Role, language: Language) -> String {
        match (self, role) {
            (Self::Starter, Role::Master) => text!("studio.starter.master").get(language).to_owned(),
            (Self::Starter, Role::Drawer) => text!("studio.starter.drawer").get(language).to_owned(),
            (Self::Morpion, _) => Programs::flashed().file(role).source_with_constants(),
        }
    }
}
