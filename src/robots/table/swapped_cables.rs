//! Keeps each robot in its role when both USB cables are plugged in again and their port names have been exchanged.
//!
//! A robot that still runs its program is identified by that program. Two robots that were both restarted look alike,
//! so the table stops and asks people to press the master's centre button.

use std::time::Duration;

use super::centre_buttons::CentreButtons;
use super::table_state::TableState;
use super::{Cause, Event, Role, Stop};
use crate::robots::bus::Bus;
use crate::robots::bus::loaded_program::{LoadedProgram, Presence};

/// If a port is still closed this long after the match began, its cable is assumed to have been unplugged since the
/// roles were chosen.
const LONGEST_OPENING: Duration = Duration::from_secs(1);

/// Detects whether the two robots' cables have been swapped. Each array is indexed by session.
#[derive(Clone, Debug)]
pub struct Cables {
    /// The session that is being checked for the other role's program, while the roles are tentatively swapped.
    probed_session: Option<usize>,
    /// For each session, the connection count at which it was checked for the other role's program without success.
    tried: [Option<u32>; 2],
    /// For each session, whether its cable was unplugged at the last step. `None` before the first step.
    were_out: [Option<bool>; 2],
    /// For each session, its connection count when the roles were last known for certain.
    certain_at: [u32; 2],
    /// The button poller, which exists only while the table waits for a press on the master's centre button.
    question: Option<CentreButtons>,
}

impl Default for Cables {
    fn default() -> Self {
        Self {
            probed_session: None,
            tried: [None; 2],
            were_out: [None; 2],
            // The roles that were chosen at the start of the match are valid for the first connection of each link.
            certain_at: [1; 2],
            question: None,
        }
    }
}

impl Cables {
    /// Checks for swapped cables, and corrects the roles. Returns true while it is uncertain which robot has which
    /// role, in which case no program may be loaded.
    pub fn step(&mut self, table: &mut TableState, bus: &mut Bus, now: Duration) -> bool {
        for robot in [&mut table.master, &mut table.drawer] {
            bus.follow_other_robot_on_cable(robot.session);
            let is_out = !bus.is_link_up(robot.session);
            let was_out = self.were_out[robot.session].replace(is_out);
            if was_out == Some(true) && !is_out {
                // The cable may now lead to the other robot, so discard what was read or was being loaded through it.
                robot.move_to(robot.session);
                robot.refresh(bus);
            }
            let was_pulled = is_out && (was_out == Some(false) || now > LONGEST_OPENING);
            if was_pulled && bus.sessions[robot.session].connection_count() == 0 {
                // The robot had not answered yet, so even the first connection is in doubt.
                cov_mark::hit!(cable_was_pulled_before_the_first_answer);
                self.certain_at[robot.session] = 0;
            }
        }
        let question = self.question.take();
        if self.look_for_swapped_programs(table, bus) {
            return true;
        }
        let robots = [&table.master, &table.drawer];
        if self.may_cables_have_swapped(bus) && robots.iter().all(|robot| robot.presence() == Presence::Absent) {
            self.ask_which_is_the_master(table, question.unwrap_or_default(), bus);
            return true;
        }
        if robots
            .iter()
            .all(|robot| bus.is_link_up(robot.session) && robot.presence() != Presence::Unknown)
        {
            self.certain_at = connections(bus);
        }
        false
    }

    /// Whether both USB cables have been reconnected since the roles were last certain. The operating system names a
    /// port when it appears, so the two ports may then have exchanged their names.
    fn may_cables_have_swapped(&self, bus: &Bus) -> bool {
        let is_a_new_usb_cable = |session: usize| {
            bus.links[bus.sessions[session].link].is_dongle == Some(false)
                && bus.sessions[session].connection_count() > self.certain_at[session]
        };
        is_a_new_usb_cable(0) && is_a_new_usb_cable(1)
    }

    /// If neither robot holds its expected program, checks whether one holds the other role's program, and swaps the
    /// roles if so. Returns true while the check is in progress.
    fn look_for_swapped_programs(&mut self, table: &mut TableState, bus: &Bus) -> bool {
        let robots = [&table.master, &table.drawer];
        if let Some(session) = self.probed_session {
            match robots[usize::from(table.drawer.session == session)].presence() {
                Presence::Unknown if bus.sessions[session].description().is_some() => return true,
                Presence::Present => {
                    self.probed_session = None;
                    return false;
                }
                _ => {
                    self.probed_session = None;
                    self.tried[session] = Some(bus.sessions[session].connection_count());
                }
            }
        } else {
            let has_roles = table.supervision[0].is_claimed()
                || table.settings.resumed.is_some()
                || self.may_cables_have_swapped(bus);
            let [master_link, drawer_link] = robots.map(|robot| bus.sessions[robot.session].link);
            let is_known = |robot: &&LoadedProgram| {
                bus.is_link_up(robot.session) && (robot.is_readable() || robot.presence() == Presence::Loading)
            };
            if !has_roles || master_link == drawer_link || robots.iter().any(is_known) {
                return false;
            }
            // Wait until both robots have been read. Loading cannot be undone, and the match needs both robots anyway.
            if robots.iter().any(|robot| robot.presence() != Presence::Absent) {
                return true;
            }
            let is_untried = |session: &usize| self.tried[*session] != Some(connections(bus)[*session]);
            self.probed_session = robots.map(|robot| robot.session).into_iter().find(is_untried);
            if self.probed_session.is_none() {
                return false;
            }
        }
        Self::put_master_on(table, table.drawer.session);
        true
    }

    fn ask_which_is_the_master(&mut self, table: &mut TableState, mut buttons: CentreButtons, bus: &mut Bus) {
        table.halt(Stop::new(Cause::WhichMaster, Role::Master), false);
        let Some(pressed) = (0..2).find(|&session| buttons.is_pressed(session, &mut bus.sessions[session])) else {
            self.question = Some(buttons);
            return;
        };
        Self::put_master_on(table, pressed);
        self.certain_at = connections(bus);
        table.stop = None;
        table.emit(Event::Resumed);
    }

    fn put_master_on(table: &mut TableState, session: usize) {
        table.master.move_to(session);
        table.drawer.move_to(1 - session);
    }
}

fn connections(bus: &Bus) -> [u32; 2] {
    [0, 1].map(|session| bus.sessions[session].connection_count())
}
