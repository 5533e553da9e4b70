//! What a terminal says while robots are being found.

use std::time::{Duration, Instant};

use super::language::translated;
use super::notes::tell_note;
use super::{Failure, tell};
use crate::classroom::Note;
use crate::classroom::problem::{CommandProblem, Problem};
use crate::classroom::setup::robot_search::RobotSearch;
use crate::message::{Text, text};
use crate::native::interrupt;
use crate::robots::table::{Role, RoleSelection};
use crate::robots::transport::Connection;
use crate::robots::transport::target::Target;

/// Time for the robots that are plugged in to answer, before anyone is told that they do not.
const FIRST_ANSWERS: Duration = Duration::from_secs(2);

/// Says each prompt once.
pub struct Prompter {
    began: Instant,
    said: Text,
}

impl Prompter {
    pub fn new() -> Self {
        Self {
            began: Instant::now(),
            said: Text::default(),
        }
    }

    pub fn prompt_for_two(&mut self, robots: usize, has_master: bool, has_ports: bool) {
        let simulator = text!(
            en: "To play without robots, press Ctrl-C and run: morpion play --sim",
            fr: "Pour jouer sans robots, faites Ctrl-C et lancez : morpion play --sim",
            de: "Ohne Roboter spielen: Strg-C drücken, dann morpion play --sim",
        );
        let prompt = match robots {
            0 if has_ports => text!(simulator;
                en: "No robot answers yet. Switch the robots on; waiting for them.\n{simulator}",
                fr: "Aucun robot ne répond encore. Allumez les robots ; Morpion les attend.\n{simulator}",
                de: "Noch antwortet kein Roboter. Schalten Sie die Roboter ein; Morpion wartet.\n{simulator}",
            ),
            0 => text!(simulator;
                en: "No Thymio or dongle is plugged in. Waiting for one; if Thymio Suite is open, close it and plug the cable in again.\n{simulator}",
                fr: "Aucun Thymio ni dongle n’est branché. Morpion attend ; si Thymio Suite est ouvert, fermez-le et rebranchez le câble.\n{simulator}",
                de: "Kein Thymio und kein Dongle ist angeschlossen. Morpion wartet; falls Thymio Suite offen ist: schließen und das Kabel neu einstecken.\n{simulator}",
            ),
            1 => text!(
                en: "Found one robot. Waiting for the second: switch it on, or plug it in.",
                fr: "Un robot répond. Allumez le second, ou branchez-le.",
                de: "Ein Roboter antwortet. Schalten Sie den zweiten ein oder schließen Sie ihn an.",
            ),
            _ if has_master => text!(
                en: "Now press the centre button on the DRAWER, for a second.",
                fr: "Appuyez maintenant une seconde sur le bouton central du DESSINATEUR.",
                de: "Drücken Sie nun eine Sekunde lang die mittlere Taste des ZEICHNERS.",
            ),
            _ => text!(
                en: "Found {robots} robots. Press the centre button on the MASTER, for a second.",
                fr: "{robots} robots répondent. Appuyez une seconde sur le bouton central du MAÎTRE.",
                de: "{robots} Roboter antworten. Drücken Sie eine Sekunde lang die mittlere Taste des SPIELLEITERS.",
            ),
        };
        self.say(prompt, has_ports);
    }

    fn say(&mut self, prompt: Text, has_ports: bool) {
        let is_too_soon = has_ports && self.began.elapsed() < FIRST_ANSWERS;
        if prompt != self.said && !is_too_soon {
            tell(translated(&prompt));
            self.said = prompt;
        }
    }
}

/// Waits until somebody presses a robot's centre button.
pub fn one_robot(role: Role, connection: &mut Connection) -> Result<Target, Failure> {
    tell_note(&Note::LightsGoOut);
    let name = match role {
        Role::Master => text!(en: "MASTER", fr: "MAÎTRE", de: "SPIELLEITER"),
        Role::Drawer => text!(en: "DRAWER", fr: "DESSINATEUR", de: "ZEICHNER"),
    };
    let mut search = RobotSearch::begin(RoleSelection::of_one(), connection);
    let mut prompter = Prompter::new();
    while !interrupt::is_raised() {
        if let Some(mut chosen) = search.chosen(connection) {
            return Ok(chosen.remove(0));
        }
        let prompt = text!(name;
            en: "Plug the {name} in, switch it on, and press its centre button for a second.",
            fr: "Branchez le {name}, allumez-le, et appuyez une seconde sur son bouton central.",
            de: "Schließen Sie den {name} an, schalten Sie ihn ein und drücken Sie eine Sekunde lang seine mittlere Taste.",
        );
        prompter.say(prompt, !connection.endpoints().is_empty());
        if let Err(error) = search.step(connection) {
            tell_note(&Note::PortFailed(Problem::Link(error)));
        }
    }
    Err(CommandProblem::NoRobotsChosen.into())
}
