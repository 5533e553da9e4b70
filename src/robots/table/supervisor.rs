//! Supervises both robots: reports when one stops answering, and loads or reloads their programs as needed.

use std::time::Duration;

use super::flashed_drawer::FlashedDrawer;
use super::protocol::{phase, result};
use super::restore_master::Restoration;
use super::swapped_cables::Cables;
use super::table_state::{ClaimState, TableState};
use super::{Cause, Ending, Event, Role, Stop};
use crate::message::text;
use crate::robots::bus::loaded_program::Presence;
use crate::robots::bus::{Bus, Repeat};

const AWAY_AFTER: Duration = Duration::from_secs(2);
/// How long to wait for a robot that falls silent during a match that nobody attends.
const TIMEOUT: Duration = Duration::from_secs(30);
/// The most program failures that are tolerated with no move in between. More than this indicate a bug that
/// reloading will not fix.
const MAX_FAILURES: u32 = 3;
/// If a program disappears after running for at least this long, the robot is assumed to have been switched off, and no
/// failure is counted.
const MIN_HEALTHY_UPTIME: Duration = Duration::from_secs(1);
const RESEND: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, Default)]
pub struct Supervisor {
    cables: Cables,
    flashed_drawer: FlashedDrawer,
    /// The latest load of the master's program, then that of the drawer's.
    loads: [Load; 2],
}

/// What is known about the most recent load of one robot's program.
#[derive(Clone, Debug, Default)]
struct Load {
    /// The session's count of connections when the program was loaded.
    connection: u32,
    /// When the program was first seen to run.
    running_since: Option<Duration>,
    resend: Repeat,
}

impl Supervisor {
    pub fn step(&mut self, table: &mut TableState, restoration: &mut Restoration, bus: &mut Bus, now: Duration) {
        for role in Role::BOTH {
            if let Err(error) = table.robot(role).0.step(bus, now) {
                table.ending = Some(Ending::Failed(role, error));
                return;
            }
            Self::notice_silence(table, role, bus, now);
        }
        table.decode_replies();
        if self.cables.step(table, bus, now) {
            // Stop any foreign program now. The wait for the other robot may never end, and a pupil's stored program
            // could be driving meanwhile.
            for robot in [&table.master, &table.drawer] {
                if robot.presence() == Presence::Absent {
                    bus.sessions[robot.session].vet(super::is_ours);
                }
            }
            return;
        }
        if self.flashed_drawer.step(table, bus) {
            return;
        }
        for role in Role::BOTH {
            self.keep_running(table, role, bus, now);
        }
        let are_both_met = [&table.master, &table.drawer]
            .iter()
            .all(|robot| robot.presence() != Presence::Unknown);
        if are_both_met && !table.supervision[0].is_claimed() {
            Self::claim(table, restoration, bus);
        }
    }

    /// Takes control of both robots, and loads their programs. Loading erases a robot's state, so a robot that holds a
    /// match to be continued is not loaded.
    fn claim(table: &mut TableState, restoration: &mut Restoration, bus: &mut Bus) {
        let holds_a_match = table.holds_a_match();
        let is_resumed = table.settings.resumed.is_some();
        // A drawer that has played another match is reloaded, or its remembered marks would be taken for
        // this match's moves.
        let has_played_another =
            table.settings.was_another_played || (table.master.is_readable() && table.master_state.match_id != 0);
        let keeps_drawer = holds_a_match || (is_resumed && !has_played_another);
        for (role, keeps) in [(Role::Master, holds_a_match), (Role::Drawer, keeps_drawer)] {
            let (robot, supervision) = table.robot(role);
            supervision.claim_state = ClaimState::Claimed;
            if !(keeps && robot.is_readable()) {
                supervision.is_reload_unreported = is_resumed || holds_a_match;
                robot.load(bus, true);
            }
        }
        restoration.is_adopting = holds_a_match && table.settings.resumed.is_none();
        if restoration.is_adopting {
            table.emit(Event::TakenOver);
        }
        if restoration.is_adopting && table.master_state.phase == phase::BETWEEN_GAMES {
            // The game on the master's board is shown, but it was played before this match, so it must not count
            // towards the limit on games.
            let was_finished = table.master_state.result != result::ABANDONED;
            if let Some(games) = &mut table.settings.games {
                *games += u32::from(was_finished);
            }
        }
    }

    fn keep_running(&mut self, table: &mut TableState, role: Role, bus: &mut Bus, now: Duration) {
        let is_paused = role == Role::Drawer && table.drawer.is_readable() && table.drawer_state.is_paused;
        let (robot, supervision) = table.robot(role);
        let load = &mut self.loads[role as usize];
        let fault = robot.fault(&bus.sessions[robot.session]);
        if !supervision.is_claimed() {
            // Stop a halted drawer's motors now, because the wait for the other robot may never end.
            if role == Role::Drawer && fault.is_some() && load.resend.is_due(now, RESEND) {
                bus.sessions[robot.session].zero_motors();
            }
            if robot.presence() == Presence::Absent {
                bus.sessions[robot.session].vet(super::is_ours);
            }
        } else if is_paused && fault.is_none() {
            if load.resend.is_due(now, RESEND) {
                robot.put(bus, "paused", &[0]);
                robot.refresh(bus);
            }
        } else if robot.presence() == Presence::Absent && supervision.claim_state == ClaimState::ChangingProgram {
            supervision.claim_state = ClaimState::Claimed;
            robot.load(bus, true);
        } else if robot.presence() == Presence::Absent || (fault.is_some() && robot.is_readable()) {
            // A paused drawer that the previous host halted has not failed. It is still reloaded, because it could not
            // detect being moved while it was halted.
            if is_paused {
                cov_mark::hit!(halted_drawer_is_reloaded);
            }
            let fault = fault.filter(|_| !is_paused);
            let connection = bus.sessions[robot.session].connection_count();
            let loaded_at = std::mem::replace(&mut load.connection, connection);
            let running_since = load.running_since.take();
            let was_switched_off =
                loaded_at != connection || running_since.is_some_and(|since| now > since + MIN_HEALTHY_UPTIME);
            supervision.failures += u32::from(fault.is_some() || !was_switched_off);
            supervision.fault = fault.clone();
            supervision.is_reload_unreported = true;
            if supervision.failures > MAX_FAILURES {
                let detail = fault.unwrap_or_else(|| text!("robot_program.keeps_restarting"));
                return table.halt(Stop::new(Cause::ProgramFault, role).with_detail(detail), true);
            }
            robot.load(bus, true);
            table.emit(Event::Reloading { robot: role, fault });
        } else if robot.is_readable() {
            load.running_since.get_or_insert(now);
            supervision.claim_state = ClaimState::Claimed;
        }
    }

    fn notice_silence(table: &mut TableState, role: Role, bus: &Bus, now: Duration) {
        let is_ready = table.is_ready;
        let is_attended = table.settings.is_attended;
        let (robot, supervision) = table.robot(role);
        if !robot.was_connected() {
            return;
        }
        let silence = bus.sessions[robot.session].silence(now);
        let is_lost = bus.is_lost(robot.session, now);
        let is_away = silence > AWAY_AFTER;
        if std::mem::replace(&mut supervision.is_away, is_away) != is_away {
            table.emit(if is_away {
                Event::Away { robot: role }
            } else {
                Event::Back { robot: role }
            });
        }
        if (!is_ready && is_lost) || (!is_attended && silence > TIMEOUT) {
            table.halt(Stop::new(Cause::NoAnswer, role), true);
        }
    }
}
