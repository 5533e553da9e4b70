//! Keeping both robots present and running their programs.

use std::time::Duration;

use super::protocol::{phase, result};
use super::{Cause, Ending, Event, Role, Stop, Table};
use crate::message::{Text, text};
use crate::robots::bus::loaded_program::{LoadedProgram, Presence};
use crate::robots::bus::{Bus, Repeat};

const AWAY_AFTER: Duration = Duration::from_secs(2);
/// How long to wait for a robot that falls silent during a match that nobody attends.
const PATIENCE: Duration = Duration::from_secs(30);
/// Failures with no move in between. A program that has more has a mistake that reloading will not mend.
const MAX_FAILURES: u32 = 3;
/// A program that vanishes after running for so long was switched off, and has not failed.
const PROVEN: Duration = Duration::from_secs(1);
const RESEND: Duration = Duration::from_millis(200);

#[derive(Clone, Debug, Default)]
pub struct Supervision {
    /// The table has loaded this robot, or taken over the program that it held.
    pub is_claimed: bool,
    /// The mistake that halted its program last.
    pub fault: Option<Text>,
    pub failures: u32,
    /// It has been loaded in the middle of a match, and people have yet to be told what that means.
    pub is_reload_untold: bool,
    pub is_away: bool,
    /// A flashed drawer is changing to the match's own program, so the lack of that program is no failure.
    pub awaits_other_program: bool,
    /// The meeting at which it was loaded, and since when that program has been seen to run.
    loaded: (u32, Option<Duration>),
    resend: Repeat,
}

impl Table {
    fn robot(&mut self, role: Role) -> (&mut LoadedProgram, &mut Supervision) {
        (
            if role == Role::Master {
                &mut self.master
            } else {
                &mut self.drawer
            },
            &mut self.supervision[role as usize],
        )
    }

    pub(super) fn supervise(&mut self, bus: &mut Bus, now: Duration) {
        for role in Role::BOTH {
            if let Err(error) = self.robot(role).0.step(bus, now) {
                self.ending = Some(Ending::Failed(role, error));
                return;
            }
            self.notice_silence(role, bus, now);
        }
        self.decode_replies();
        if self.sort_out_cables(bus) {
            // The other robot may never come, and a pupil's stored program must not drive on meanwhile.
            for robot in [&self.master, &self.drawer] {
                if robot.presence() == Presence::Absent {
                    bus.sessions[robot.session].vet(super::is_ours);
                }
            }
            return;
        }
        if self.keep_flashed_drawer(bus) {
            return;
        }
        for role in Role::BOTH {
            self.keep_running(role, bus, now);
        }
        let are_both_met = [&self.master, &self.drawer]
            .iter()
            .all(|robot| robot.presence() != Presence::Unknown);
        if are_both_met && !self.supervision[0].is_claimed {
            self.claim(bus);
        }
    }

    /// Whether the master holds this match, or is playing on its own.
    pub(super) fn holds_a_match(&self) -> bool {
        let master = &self.master_state;
        self.master.is_readable()
            && match self.settings.resumed {
                Some(_) => master.match_id == self.settings.match_id,
                None => master.is_alone && master.games > 0 && Some(master.match_id) != self.settings.previous_match,
            }
    }

    /// Loading wipes a robot, so one that holds a match is left as it is.
    fn claim(&mut self, bus: &mut Bus) {
        let holds_a_match = self.holds_a_match();
        let is_resumed = self.settings.resumed.is_some();
        // What the drawer remembers would be taken for this match's moves.
        let has_played_another =
            self.settings.was_another_played || (self.master.is_readable() && self.master_state.match_id != 0);
        let keeps_drawer = holds_a_match || (is_resumed && !has_played_another);
        for (role, keeps) in [(Role::Master, holds_a_match), (Role::Drawer, keeps_drawer)] {
            let (robot, supervision) = self.robot(role);
            supervision.is_claimed = true;
            if !(keeps && robot.is_readable()) {
                supervision.is_reload_untold = is_resumed || holds_a_match;
                robot.load(bus, true);
            }
        }
        self.restoration.is_adopting = holds_a_match && self.settings.resumed.is_none();
        if self.restoration.is_adopting {
            self.emit(Event::TakenOver);
        }
        if self.restoration.is_adopting && self.master_state.phase == phase::BETWEEN_GAMES {
            // The game on its board is shown, but was played before this match.
            let was_finished = self.master_state.result != result::ABANDONED;
            if let Some(games) = &mut self.settings.games {
                *games += u32::from(was_finished);
            }
        }
    }

    fn keep_running(&mut self, role: Role, bus: &mut Bus, now: Duration) {
        let is_paused = role == Role::Drawer && self.drawer.is_readable() && self.drawer_state.is_paused;
        let (robot, supervision) = self.robot(role);
        let fault = robot.fault(&bus.sessions[robot.session]);
        if !supervision.is_claimed {
            // The other robot may never come, and a halted drawer must not drive on meanwhile.
            if role == Role::Drawer && fault.is_some() && supervision.resend.is_due(now, RESEND) {
                bus.sessions[robot.session].zero_motors();
            }
            if robot.presence() == Presence::Absent {
                bus.sessions[robot.session].vet(super::is_ours);
            }
        } else if is_paused && fault.is_none() {
            if supervision.resend.is_due(now, RESEND) {
                robot.put(bus, "paused", &[0]);
                robot.refresh(bus);
            }
        } else if robot.presence() == Presence::Absent && std::mem::take(&mut supervision.awaits_other_program) {
            robot.load(bus, true);
        } else if robot.presence() == Presence::Absent || (fault.is_some() && robot.is_readable()) {
            // A drawer that the last host had to halt has not failed. But it has not felt anyone move it since.
            let fault = fault.filter(|_| !is_paused);
            let connection = bus.sessions[robot.session].connection_count();
            let (loaded_at, running_since) = std::mem::replace(&mut supervision.loaded, (connection, None));
            let was_switched_off = loaded_at != connection || running_since.is_some_and(|since| now > since + PROVEN);
            supervision.failures += u32::from(fault.is_some() || !was_switched_off);
            supervision.fault = fault.clone();
            supervision.is_reload_untold = true;
            if supervision.failures > MAX_FAILURES {
                let detail = fault.unwrap_or_else(|| text!("robot_program.keeps_restarting"));
                return self.halt(Stop::new(Cause::ProgramFault, role).with_detail(detail), true);
            }
            robot.load(bus, true);
            self.emit(Event::Reloading { robot: role, fault });
        } else if robot.is_readable() {
            supervision.loaded.1.get_or_insert(now);
            supervision.awaits_other_program = false;
        }
    }

    fn notice_silence(&mut self, role: Role, bus: &Bus, now: Duration) {
        let is_ready = self.is_ready;
        let is_attended = self.settings.is_attended;
        let (robot, supervision) = self.robot(role);
        if !robot.was_met() {
            return;
        }
        let silence = bus.sessions[robot.session].silence(now);
        let is_lost = bus.is_lost(robot.session, now);
        let is_away = silence > AWAY_AFTER;
        if std::mem::replace(&mut supervision.is_away, is_away) != is_away {
            self.emit(if is_away {
                Event::Away { robot: role }
            } else {
                Event::Back { robot: role }
            });
        }
        if (!is_ready && is_lost) || (!is_attended && silence > PATIENCE) {
            self.halt(Stop::new(Cause::NoAnswer, role), true);
        }
    }
}
