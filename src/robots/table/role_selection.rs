//! Chooses the master and the drawer among all the robots that answer, by the programs that they run or by presses on
//! their centre buttons.
//!
//! A foreign program on a robot with a cable is stopped at once. A dongle may reach other people's robots, so there a
//! foreign program is stopped only if its robot drives or is chosen.

use std::time::Duration;

use super::centre_buttons::CentreButtons;
use super::role_recognition::RoleRecognition;
use super::{Programs, Role, is_ours};
use crate::robots::bus::loaded_program::check_robot;
use crate::robots::bus::{Bus, Job};

/// Once the master is chosen from exactly two robots, the other becomes the drawer, provided that the set of answering
/// robots has not changed for this long.
const SETTLING_TIME: Duration = Duration::from_secs(2);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, Default)]
pub struct RoleSelection {
    is_for_one: bool,
    recognition: Option<RoleRecognition>,
    /// The sessions chosen so far: first the master's, then the drawer's.
    chosen: Vec<usize>,
    /// The sessions of the robots that answer, and the time at which that set last changed.
    present: (Vec<usize>, Duration),
    buttons: CentreButtons,
    is_vetting: bool,
}

impl RoleSelection {
    /// Creates a selection of a master and a drawer for a new match. `latest_match` is the id of the previous match,
    /// which a master may still hold and be recognised by.
    pub fn of_two(programs: &Programs, latest_match: Option<i16>) -> Self {
        Self {
            recognition: Some(RoleRecognition::new(programs, latest_match)),
            ..Self::default()
        }
    }

    /// Creates a selection for a resumed match. Here the drawer too may be recognised by the program
    /// that it still runs.
    pub fn of_resumed_match(programs: &Programs, match_id: i16) -> Self {
        let mut recognition = RoleRecognition::new(programs, Some(match_id));
        recognition.looks_for_drawer = true;
        Self {
            recognition: Some(recognition),
            ..Self::default()
        }
    }

    /// Creates a selection that finishes as soon as a single robot is chosen.
    pub fn of_one() -> Self {
        Self {
            is_for_one: true,
            ..Self::default()
        }
    }

    pub fn robots(&self) -> usize {
        self.present.0.len()
    }

    /// The sessions of the robots that answer.
    pub fn present(&self) -> &[usize] {
        &self.present.0
    }

    pub fn chosen(&self, role: Role) -> Option<usize> {
        self.chosen.get(role as usize).copied()
    }

    fn choose_by_program(&mut self, present: &[usize], bus: &mut Bus, now: Duration) {
        let Some(recognition) = &mut self.recognition else {
            return;
        };
        if let Some(master) = recognition.master(present, bus) {
            // The recognised master goes first. If somebody has already pressed the other robot's button, that robot
            // becomes the drawer.
            self.chosen.retain(|chosen| *chosen != master);
            self.chosen.insert(0, master);
            self.chosen.truncate(2);
        } else {
            recognition.mute_masters(present, bus, now);
            // Halt an unrecognised program. It may be another version of the master, which cannot be muted and would
            // act on the press when the button is released.
            if let Some(&pressed) = self.chosen.first()
                && !recognition.knows_program_of(pressed)
            {
                bus.sessions[pressed].stop_program();
            }
        }
        if let ([master], Some(drawer)) = (&self.chosen[..], recognition.drawer(present, bus))
            && *master != drawer
        {
            self.chosen.push(drawer);
        }
    }
}

impl Job for RoleSelection {
    fn step(&mut self, bus: &mut Bus, now: Duration) {
        bus.attach_everyone();
        let mut present = Vec::new();
        let mut is_anyone_unknown = false;
        for index in 0..bus.sessions.len() {
            let session = &bus.sessions[index];
            if session.silence(now) >= SILENCE_TIMEOUT {
                continue;
            }
            is_anyone_unknown |= session.description().is_none();
            let usable = session.description().filter(|node| check_robot(node).is_ok());
            if usable.is_none() {
                continue;
            }
            if self
                .recognition
                .as_mut()
                .is_some_and(|recognition| !recognition.examine(index, bus, now))
            {
                is_anyone_unknown = true;
                continue;
            }
            present.push(index);
            let is_pressed = self.buttons.is_pressed(index, &mut bus.sessions[index]);
            if is_pressed && !self.chosen.contains(&index) && self.chosen.len() < 2 {
                self.chosen.push(index);
            }
        }
        self.chosen.retain(|chosen| present.contains(chosen));
        self.choose_by_program(&present, bus, now);
        if present != self.present.0 || is_anyone_unknown {
            self.present = (present, now);
        } else if let ([master], [one, other]) = (&self.chosen[..], &present[..])
            && now >= self.present.1 + SETTLING_TIME
        {
            self.chosen.push(if master == one { *other } else { *one });
        }
        bus.stop_woken_robots(is_ours);
        for chosen in &self.chosen {
            bus.sessions[*chosen].vet(is_ours);
        }
        self.is_vetting = self.present.0.iter().any(|present| bus.sessions[*present].is_vetting());
    }

    fn is_finished(&self) -> bool {
        self.chosen.len() + usize::from(self.is_for_one) >= 2 && !self.is_vetting
    }
}
