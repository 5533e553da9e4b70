//! Detects a robot program, typically one that a class has edited, that keeps running but makes no progress.
//!
//! The timeouts advance only when the robot answers a read. So time during which the robot is disconnected, or the host
//! is suspended, does not count. A robot in an endless loop may answer very rarely.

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
/// If the master's countdown `host_near` keeps one value for this long, the host stops writing heartbeats to it, to see
/// whether the master's timer still counts it down.
const SUSPECT_CLOCK: Duration = Duration::from_secs(2);
const STOPPED_CLOCK: Duration = Duration::from_secs(6);
/// How long the master's timer may stand still during its own search before the master counts as stalled. The limit is
/// long because a class's search may do all its work in one event handler, which blocks the timer.
const STOPPED_CLOCK_IN_A_SEARCH: Duration = Duration::from_secs(30);
/// How long the master may stay in a state that it should leave at its next timer tick, before it counts as stalled.
const STUCK_PHASE: Duration = Duration::from_secs(20);
/// The time limit for one search or for drawing one mark. It is several times the longest that the
/// built-in programs need.
const LONGEST_TASK: Duration = Duration::from_secs(120);
/// The most that the interval between two replies adds to a stall timeout. A longer interval says nothing
/// about the program.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// The number of consecutive refusals of the same computer move that stops the table. A strategy may find a free cell
/// by trial and error, but not by repeating one cell.
const MAX_SAME_REFUSALS: u32 = 6;

#[derive(Clone, Debug, Default)]
pub struct Watchdog {
    heartbeat: Repeat,
    /// For each robot, its count of answered reads at the last check, and the time at which that count last changed.
    reads: [(u32, Duration); 2],
    clock: Streak<i16>,
    handler: Streak<()>,
    phase: Streak<usize>,
    thinking: Streak<(u32, usize)>,
    drawing: Streak<i16>,
    refusals: Streak<(u32, usize, Cell)>,
}

/// Tracks how many consecutive times the same value has been observed, and for how long.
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
    /// Records an observation, made `waited` after the previous one. The same value extends the streak. A different
    /// value restarts it, and so does `None`, which means that there is nothing to monitor.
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
    /// Periodically tells the master that the host is present, so that the master leaves the computer's moves to the
    /// host. On a turn that the master's own search plays, the heartbeat is made to expire at once.
    pub fn send_heartbeat(&mut self, table: &TableState, computer: &Computer, bus: &mut Bus, now: Duration) {
        let has_written_player = table
            .state
            .players
            .iter()
            .any(|player| matches!(player, Player::Program(_)));
        let ticks = if computer.is_masters_own_turn(table) {
            // One tick is written instead of zero, so that the countdown still shows that the master's timer runs.
            1
        } else if has_written_player || table.drawer_state.notebook.is_some() {
            // If the host disappears, the master must wait. It must not move in place of a team's program, or play on
            // while a guided drawer cannot move.
            HOST_AWAITED
        } else {
            HOST_NEAR
        };
        if self.clock.length < SUSPECT_CLOCK && self.heartbeat.is_due(now, HEARTBEAT) {
            table.master.put(bus, "host_near", &[ticks]);
        }
    }

    /// Stops the table if either robot's program has stalled. The master's variables must be readable.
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
        // When the host only watches, it writes no heartbeat, so the countdown stays at zero and shows nothing.
        // Instead, look for a handler that keeps running: only a search should run long enough to be seen.
        let is_busy = session.is_in_handler && is_running && table.settings.is_watching && turn.is_none();
        let timeout = if turn.is_some() {
            STOPPED_CLOCK_IN_A_SEARCH
        } else {
            STOPPED_CLOCK
        };
        if self.clock.see(ticks, waited).length > timeout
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
        // A host that only watches relays nothing, so an order may then legitimately wait for as long as the
        // infrared is blocked.
        let should_be_at_work = table.master_state.is_waiting
            && table.stop.is_none()
            && table.is_everyone_there()
            && !table.settings.is_watching
            && self.clock.length < SUSPECT_CLOCK;
        let order = should_be_at_work.then_some(table.master_state.order);
        (self.drawing.see(order, waited).length > LONGEST_TASK).then(|| text!("robot_program.order_too_slow"))
    }

    /// Records that the master refused the move `xy`, and stops the table if a computer player's move keeps being
    /// refused. A person would try another cell, but the computer would repeat this one for ever.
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
