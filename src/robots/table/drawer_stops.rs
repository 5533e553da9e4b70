//! Stopping the table while the drawer does not know its place, and going on once it does.

use super::protocol::{Order, drawer_state, is_inked};
use super::table_state::TableState;
use super::{Cause, Event, GameStage, Role, Stop};
use crate::games::rules::Cell;
use crate::robots::bus::Bus;

#[derive(Clone, Debug, Default)]
pub struct DrawerStops {
    /// Whether the drawer has been read again since it first seemed stuck.
    is_checking_drawer: bool,
}

impl DrawerStops {
    pub fn step(&mut self, table: &mut TableState, bus: &mut Bus) {
        if table.ending.is_some() {
            return;
        }
        let is_stuck = table.drawer_state.state >= drawer_state::UNPLACED;
        let is_waiting = table.master_state.is_waiting;
        let order = table.master_state.order;
        let is_needed = is_waiting || table.state.stage != GameStage::Parked;
        let is_new_game = Order::from_number(order) == Some(Order::NewGame);
        let is_taken = table.drawer_state.order == order;
        // A new game tells the drawer that it is on its start mark, as a press on its centre does.
        let is_being_placed = is_new_game && is_waiting && !is_taken;
        let supervision = &mut table.supervision[Role::Drawer as usize];
        // People need not hear of a reload if the drawer has no work, or if it is beginning a game on its start mark anyway.
        let is_beginning_a_game = is_new_game && (is_waiting || is_taken);
        if !is_needed || is_beginning_a_game {
            supervision.is_reload_untold = false;
        }

        if !is_stuck && supervision.is_reload_untold {
            // Whoever pressed its centre had not been told to put it back first.
            table.drawer.put(bus, "state", &[drawer_state::UNPLACED]);
            table.drawer.refresh(bus);
        } else if !is_stuck || !is_needed || is_being_placed {
            self.is_checking_drawer = false;
            if table.stop.take().is_some() {
                supervision.fault = None;
                table.emit(Event::Resumed);
            }
        } else if !std::mem::replace(&mut self.is_checking_drawer, true) {
            // What was read of the drawer may be older than what was read of the master.
            table.drawer.refresh(bus);
        } else {
            table.halt(Self::drawers_stop(table), false);
            table.supervision[Role::Drawer as usize].is_reload_untold = false;
        }
    }

    fn drawers_stop(table: &TableState) -> Stop {
        let state = table.drawer_state.state;
        let detail = table.supervision[Role::Drawer as usize]
            .fault
            .clone()
            .filter(|_| state == drawer_state::UNPLACED);
        let cause = match state {
            drawer_state::UNPLACED if detail.is_some() => Cause::ProgramFault,
            drawer_state::UNPLACED => Cause::Restarted,
            drawer_state::LIFTED => Cause::Lifted,
            drawer_state::BLOCKED => Cause::Blocked,
            drawer_state::OFF_MARK => Cause::OffMark,
            drawer_state::SCALED_PRINT => Cause::ScaledPrint,
            drawer_state::INVISIBLE_PRINT => Cause::InvisiblePrint,
            drawer_state::OLD_PRINT => Cause::OldPrint,
            _ => Cause::LostGrid,
        };
        Stop {
            cause,
            robot: Role::Drawer,
            unsure_of: Self::interrupted_mark(table),
            detail,
        }
    }

    /// The mark that the drawer may have begun. One that was restarted no longer knows whether it had.
    fn interrupted_mark(table: &TableState) -> Option<Cell> {
        let (_, cell) = table.state.undrawn()?;
        let was_restarted = table.drawer_state.state == drawer_state::UNPLACED
            || table.supervision[Role::Drawer as usize].is_reload_untold;
        if was_restarted && table.drawer_state.state != drawer_state::UNPLACED {
            cov_mark::hit!(reloaded_drawer_got_lost);
        }
        let is_in_question = table.stop.as_ref().is_some_and(|stop| stop.unsure_of == Some(cell));
        (is_inked(table.drawer_state.inked, cell) || was_restarted || is_in_question).then_some(cell)
    }
}
