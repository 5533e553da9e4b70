//! Stopping the table while the drawer does not know its place, and going on once it does.

use super::protocol::{Order, drawer_state, is_inked};
use super::{Cause, Event, GameStage, Role, Stop, Table};
use crate::games::rules::Cell;
use crate::robots::bus::Bus;

impl Table {
    pub(super) fn watch_drawer(&mut self, bus: &mut Bus) {
        if self.ending.is_some() {
            return;
        }
        let is_stuck = self.drawer_state.state >= drawer_state::UNPLACED;
        let is_waiting = self.master_state.is_waiting;
        let order = self.master_state.order;
        let is_needed = is_waiting || self.state.stage != GameStage::Parked;
        let is_new_game = Order::from_number(order) == Some(Order::NewGame);
        let is_taken = self.drawer_state.order == order;
        // A new game tells the drawer that it is on its start mark, as a press on its centre does.
        let is_being_placed = is_new_game && is_waiting && !is_taken;
        let supervision = &mut self.supervision[Role::Drawer as usize];
        supervision.is_reload_untold &= is_needed && !(is_new_game && (is_waiting || is_taken));

        if !is_stuck && supervision.is_reload_untold {
            // Whoever pressed its centre had not been told to put it back first.
            self.drawer.put(bus, "state", &[drawer_state::UNPLACED]);
            self.drawer.refresh(bus);
        } else if !is_stuck || !is_needed || is_being_placed {
            self.is_checking_drawer = false;
            if self.stop.take().is_some() {
                supervision.fault = None;
                self.emit(Event::Resumed);
            }
        } else if !std::mem::replace(&mut self.is_checking_drawer, true) {
            // What was read of the drawer may be older than what was read of the master.
            self.drawer.refresh(bus);
        } else {
            self.halt(self.drawers_stop(), false);
            self.supervision[Role::Drawer as usize].is_reload_untold = false;
        }
    }

    fn drawers_stop(&self) -> Stop {
        let state = self.drawer_state.state;
        let detail = self.supervision[Role::Drawer as usize]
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
            unsure_of: self.interrupted_mark(),
            detail,
        }
    }

    /// The mark that the drawer may have begun. One that was restarted no longer knows whether it had.
    fn interrupted_mark(&self) -> Option<Cell> {
        let (_, cell) = self.state.undrawn()?;
        let was_restarted = self.drawer_state.state == drawer_state::UNPLACED
            || self.supervision[Role::Drawer as usize].is_reload_untold;
        let is_in_question = self.stop.as_ref().is_some_and(|stop| stop.unsure_of == Some(cell));
        (is_inked(self.drawer_state.inked, cell) || was_restarted || is_in_question).then_some(cell)
    }
}
