//! Noticing a class's own program that runs, and gets nowhere.
//!
//! Patience runs out only when both time has passed and the robot has answered. So a robot that is away, or a host that
//! was suspended, costs none. A robot in an endless loop may answer very seldom.

use std::time::Duration;

use super::computer_player::Computer;
use super::protocol::{HOST_AWAITED, HOST_NEAR, phase};
use super::table_state::TableState;
use super::{Cause, Role, Stop};
use crate::games::players::Player;
use crate::games::rules::Cell;
use crate::message::{Text, text};
use crate::robots::bus::{Bus, Repeat};

const HEARTBEAT: Duration = Duration::from_millis(400);
/// The master's clock counts `host_near` down. After so long at one value the host leaves it alone, to see if it does.
const SUSPECT_CLOCK: Duration = Duration::from_secs(2);
const STOPPED_CLOCK: Duration = Duration::from_secs(6);
/// A class's own search may do all its work in one handler, during which the clock stands.
const STOPPED_CLOCK_IN_A_SEARCH: Duration = Duration::from_secs(30);
/// For a step that the master takes at its next tick.
const STUCK_PHASE: Duration = Duration::from_secs(20);
/// For one search or one mark: several times the longest of the built-in programs.
const LONGEST_TASK: Duration = Duration::from_secs(120);
/// A longer wait for a read says nothing of the program, and counts for no more than this.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// A strategy may find a free cell by trial and error, but not by trying the same one.
const MAX_SAME_REFUSALS: u32 = 6;

#[derive(Clone, Debug, Default)]
pub struct Watchdog {
    heartbeat: Repeat,
    /// For each robot, how many reads it had answered, and when it answered the last.
    reads: [(u32, Duration); 2],
    clock: Streak<i16>,
    handler: Streak<()>,
    phase: Streak<usize>,
    thinking: Streak<(u32, usize)>,
    drawing: Streak<i16>,
    refusals: Streak<(u32, usize, Cell)>,
}

/// How often in a row the same thing has been seen, and for how long.
#[derive(Clone, Debug)]
struct Streak<T> {
    seen: Option<T>,
    times: u32,
    length: Duration,
}

impl<T> Default for Streak<T> {
    fn default() -> Self {
        Self {
            seen: None,
            times: 1,
            length: Duration::ZERO,
        }
    }
}

impl<T: PartialEq> Streak<T> {
    /// `None` is nothing to worry about.
    fn see(&mut self, seen: Option<T>, waited: Duration) -> &Self {
        if seen.is_some() && seen == self.seen {
            self.times += 1;
            self.length += waited;
        } else {
            *self = Self {
                seen,
                ..Self::default()
            };
        }
        self
    }
}

impl Watchdog {
    /// Keeps the master from playing the computer's moves, unless they are its own.
    pub fn send_heartbeat(&mut self, table: &TableState, computer: &Computer, bus: &mut Bus, now: Duration) {
        let has_written_player = table
            .state
            .players
            .iter()
            .any(|player| matches!(player, Player::Program(_)));
        let ticks = if computer.is_masters_own_turn(table) {
            // One tick, and not none, so that its clock can still be seen to run.
            1
        } else if has_written_player || table.drawer_state.notebook.is_some() {
            // If the host goes away, the master must neither play under a team's name, nor for a drawer that stands still.
            HOST_AWAITED
        } else {
            HOST_NEAR
        };
        if self.clock.length < SUSPECT_CLOCK && self.heartbeat.is_due(now, HEARTBEAT) {
            table.master.put(bus, "host_near", &[ticks]);
        }
    }

    /// The master must be readable.
    pub fn watch_for_stalls(&mut self, table: &mut TableState, computer: &Computer, bus: &Bus, now: Duration) {
        for role in Role::BOTH {
            let reads = bus.sessions[table.session_of(role)].reads.1;
            let (known_reads, last_read) = self.reads[role as usize];
            if known_reads == reads {
                continue;
            }
            self.reads[role as usize] = (reads, now);
            let waited = now.saturating_sub(last_read).min(LONGEST_WAIT);
            let detail = match role {
                Role::Master => self.masters_stall(table, computer, bus, waited),
                Role::Drawer => self.drawers_stall(table, waited),
            };
            if let Some(detail) = detail.filter(|_| table.ending.is_none()) {
                table.halt(Stop::new(Cause::Stalled, role).with_detail(detail), true);
            }
        }
    }

    fn masters_stall(&mut self, table: &TableState, computer: &Computer, bus: &Bus, waited: Duration) -> Option<Text> {
        let session = &bus.sessions[table.master.session];
        let is_running = !session.is_halted;
        let ticks = Some(table.master_state.host_near).filter(|ticks| *ticks != 0 && is_running);
        let has_news_for_the_drawer =
            [phase::ACCEPTED, phase::DRAWING].contains(&table.master_state.phase) && !table.master_state.is_waiting;
        let step = (has_news_for_the_drawer && is_running).then_some(table.state.moves.len());
        let turn = (computer.is_masters_own_turn(table) && is_running).then(|| table.turn());
        // With no host to wind it up, the clock is at zero. Only a search runs for long enough to be seen at work.
        let is_busy = session.is_in_handler && is_running && table.settings.is_watching && turn.is_none();
        let patience = if turn.is_some() {
            STOPPED_CLOCK_IN_A_SEARCH
        } else {
            STOPPED_CLOCK
        };
        if self.clock.see(ticks, waited).length > patience
            || self.handler.see(is_busy.then_some(()), waited).length > STUCK_PHASE
            || self.phase.see(step, waited).length > STUCK_PHASE
        {
            return Some(
                table
                    .master
                    .place_in_source(session)
                    .colon(&text!("robot_program.busy_loop")),
            );
        }
        if self.thinking.see(turn, waited).length <= LONGEST_TASK {
            return None;
        }
        let place = table.master.place_in_source(session);
        Some(place.colon(&text!("robot_program.search_too_slow")))
    }

    fn drawers_stall(&mut self, table: &TableState, waited: Duration) -> Option<Text> {
        // With no host to relay it, an order may rightly wait for as long as something blocks the infrared.
        let should_be_at_work = table.master_state.is_waiting
            && table.stop.is_none()
            && table.is_everyone_there()
            && !table.settings.is_watching
            && self.clock.length < SUSPECT_CLOCK;
        let order = should_be_at_work.then_some(table.master_state.order);
        (self.drawing.see(order, waited).length > LONGEST_TASK).then(|| text!("robot_program.order_too_slow"))
    }

    /// A person would try another cell. The computer would ask for this one for ever.
    pub fn count_refusal(&mut self, table: &mut TableState, xy: Cell) {
        let (game, moves) = table.turn();
        let player = table.state.player_to_move().clone();
        let refusal = (!player.is_person()).then_some((game, moves, xy));
        if self.refusals.see(refusal, Duration::ZERO).times < MAX_SAME_REFUSALS {
            return;
        }
        let detail = if table.state.board().at(xy).is_some() {
            text!("robot_program.chooses_taken_cell", player, xy)
        } else {
            text!("robot_program.move_forbidden", player, xy)
        };
        table.halt(Stop::new(Cause::MoveRefused, Role::Master).with_detail(detail), true);
    }
}
