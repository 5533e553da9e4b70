//! Stops the table while the drawer does not know its position, and resumes play once the drawer has been put back.

use super::protocol::{Order, drawer_state, is_inked};
use super::table_state::TableState;
use super::{Cause, Event, GameStage, Role, Stop};
use crate::games::rules::Cell;
use crate::robots::bus::Bus;

#[derive(Clone, Debug, Default)]
pub struct DrawerStops {
    /// Whether the drawer's variables have been requested again since it first seemed stuck. The table stops only if
    /// that fresh read confirms the problem.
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
        // The "new game" order tells the drawer that it is on its start mark, just as a press on its
        // centre button does.
        let is_being_placed = is_new_game && is_waiting && !is_taken;
        let supervision = &mut table.supervision[Role::Drawer as usize];
        // A reload need not be reported if the drawer has no work, or if the drawer is beginning a game on its start
        // mark anyway.
        let is_beginning_a_game = is_new_game && (is_waiting || is_taken);
        if !is_needed || is_beginning_a_game {
            supervision.is_reload_unreported = false;
        }

        if !is_stuck && supervision.is_reload_unreported {
            // The drawer's centre button was pressed before anyone was told to put the reloaded drawer back on its
            // start mark, so mark it as unplaced again.
            table.drawer.put(bus, "state", &[drawer_state::UNPLACED]);
            table.drawer.refresh(bus);
        } else if !is_stuck || !is_needed || is_being_placed {
            self.is_checking_drawer = false;
            if table.stop.take().is_some() {
                supervision.fault = None;
                table.emit(Event::Resumed);
            }
        } else if !std::mem::replace(&mut self.is_checking_drawer, true) {
            // Read the drawer again before stopping, because its cached state may be older than the master's.
            table.drawer.refresh(bus);
        } else {
            table.halt(Self::drawers_stop(table), false);
            table.supervision[Role::Drawer as usize].is_reload_unreported = false;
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

    /// The cell of the mark that the drawer may have left unfinished, if any. A restarted drawer does not remember
    /// whether it had begun the pending mark, so that mark counts too.
    fn interrupted_mark(table: &TableState) -> Option<Cell> {
        let (_, cell) = table.state.undrawn()?;
        let was_restarted = table.drawer_state.state == drawer_state::UNPLACED
            || table.supervision[Role::Drawer as usize].is_reload_unreported;
        if was_restarted && table.drawer_state.state != drawer_state::UNPLACED {
            cov_mark::hit!(reloaded_drawer_got_lost);
        }
        let is_in_question = table.stop.as_ref().is_some_and(|stop| stop.unsure_of == Some(cell));
        (is_inked(table.drawer_state.inked, cell) || was_restarted || is_in_question).then_some(cell)
    }
}
