//! Lets a drawer that runs the flashed standalone program finish the game that was under way when the host connected.
//!
//! Loading the guided program would make the drawer forget its position, so the load waits until the game is over.

use super::protocol::{SILENCE, drawer_state};
use super::table_state::{ClaimState, TableState};
use super::{GameStage, Programs, Role};
use crate::robots::bus::Bus;
use crate::robots::bus::loaded_program::{LoadedProgram, Presence};

#[derive(Clone, Debug, Default)]
pub enum FlashedDrawer {
    #[default]
    NotLookedFor,
    /// The table is treating the drawer as running the flashed program. This holds the match's own drawer program,
    /// which is set aside meanwhile.
    InUse(Box<LoadedProgram>),
    Gone,
}

impl FlashedDrawer {
    /// Switches `table.drawer` between the flashed program and the match's own program when needed. Returns true if it
    /// switched, in which case the drawer's variables have yet to be read.
    pub fn step(&mut self, table: &mut TableState, bus: &Bus) -> bool {
        let session = table.drawer.session;
        let is_between_games = table.master_state.is_idle();
        let is_claimed = table.supervision[Role::Drawer as usize].is_claimed();
        match self {
            Self::NotLookedFor => {
                let is_in_a_game = table.master.is_readable() && table.master_state.is_alone && !is_between_games;
                if is_claimed || !is_in_a_game || table.drawer.presence() != Presence::Absent || !table.is_guided {
                    return false;
                }
                let flashed = Programs::flashed().on_session(Role::Drawer, session).with_any_stamp();
                let own = std::mem::replace(&mut table.drawer, flashed);
                *self = Self::InUse(Box::new(own));
            }
            Self::InUse(own) => {
                let is_over = table.is_ready && table.state.stage == GameStage::Parked && is_between_games;
                let is_halted = table.drawer.is_readable() && bus.sessions[session].is_halted;
                // A flashed drawer is accepted with any stamp, which a pupil's program may match by chance, so check
                // other variables too.
                let is_plausible = (drawer_state::IDLE..=drawer_state::OFF_MARK).contains(&table.drawer_state.state)
                    && (table.drawer_state.order == SILENCE || table.drawer_state.last_order().is_some());
                let is_foreign = !is_claimed && table.drawer.is_readable() && !is_plausible;
                let is_unusable = table.drawer.presence() == Presence::Absent || is_halted || is_foreign;
                // Keep the flashed program only while it is usable and its game goes on. If the master turns out to
                // hold no match to take over, the drawer gets the match's own program.
                if !is_over && !is_unusable && (is_claimed || !table.master.is_readable() || table.holds_a_match()) {
                    return false;
                }
                table.drawer = (**own).clone();
                table.drawer.move_to(session);
                if is_over {
                    table.supervision[Role::Drawer as usize].claim_state = ClaimState::ChangingProgram;
                }
                *self = Self::Gone;
            }
            Self::Gone => return false,
        }
        true
    }
}
