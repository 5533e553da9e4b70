//! Decides when the guided drawer may move, when it must drive off the board, and how often each robot is polled if
//! both share one radio.

use std::time::Duration;

use super::Role;
use super::drawer_guide::Guide;
use super::protocol::{Order, drawer_state, phase, result};
use super::table_state::TableState;
use crate::robots::bus::Bus;

/// The polling intervals of the master and of the drawer while the drawer moves, if they share a radio. A radio cannot
/// carry ten reads a second of each. At this rate, the drawer's buffer of seven notes outlasts two lost reads in a row.
const POLLS_WHILE_DRAWING: [Duration; 2] = [Duration::from_millis(300), Duration::from_millis(150)];
const POLLS_WHILE_CHOOSING: [Duration; 2] = [Duration::from_millis(100), Duration::from_millis(250)];

/// Whether the drawer should drive off the board after its current order, because a person chooses the next move and
/// needs to see the board.
fn must_clear_the_board(table: &TableState) -> bool {
    let (master, drawer) = (&table.master_state, &table.drawer_state);
    // The phase is checked because a master that has just been loaded is frozen, and has no game yet.
    let is_game_on = (phase::COLUMN..=phase::DRAWING).contains(&master.phase) && master.result == result::UNDECIDED;
    let has_more_orders = master.phase == phase::ACCEPTED || (master.is_waiting && drawer.order != master.order);
    // Crosses begin the first game, and then the sides alternate.
    let next_side = (master.games.wrapping_add(master.moves) & 1 == 0) as usize;
    table.master.is_readable()
        && is_game_on
        && !has_more_orders
        && !master.computer[next_side]
        && drawer.last_order() != Some(Order::GoHome)
}

/// Runs one step of guiding the drawer, and sets the polling intervals on a shared radio. While the drawer must not
/// move, no position fixes are sent, which makes it stand still.
pub fn guide_drawer(table: &TableState, guide: &mut Guide, has_figures: bool, bus: &mut Bus, now: Duration) {
    let sessions = [table.master.session, table.drawer.session];
    let share_a_radio = bus.sessions[sessions[0]].link == bus.sessions[sessions[1]].link;
    // On firmware 9, a request for the master's description is answered by both robots. That blocks the drawer's
    // program for seconds while its motors keep running, so the drawer must not move then.
    let may_be_interrupted = share_a_radio && bus.sessions[table.master.session].description().is_none();
    let may_move = table.supervision[Role::Drawer as usize].is_claimed()
        && table.ending.is_none()
        && table.drawer.is_readable()
        && has_figures
        && !may_be_interrupted;
    let must_clear = must_clear_the_board(table);
    guide.ask_to_clear(must_clear);
    guide.forget_if_reloaded(&table.drawer);
    let is_moving = table.drawer_state.state == drawer_state::MOVING;
    if let Some(notebook) = table.drawer_state.notebook.as_ref().filter(|_| may_move) {
        guide.step(&table.drawer, notebook, is_moving, bus, now);
    }
    if share_a_radio {
        let intervals = if is_moving {
            POLLS_WHILE_DRAWING
        } else {
            POLLS_WHILE_CHOOSING
        };
        for (session, interval) in sessions.into_iter().zip(intervals) {
            bus.sessions[session].poll_interval = Some(interval);
        }
    }
}
