//! Letting a flashed drawer finish the game in which a host has found it.
//!
//! Loading the guided program would make it forget its place, so that waits until the game is over.

use super::protocol::{SILENCE, drawer_state};
use super::{GameStage, Programs, Role, Table};
use crate::robots::bus::Bus;
use crate::robots::bus::loaded_program::{LoadedProgram, Presence};

#[derive(Clone, Debug, Default)]
pub enum FlashedDrawer {
    #[default]
    NotLookedFor,
    /// The table reads the drawer as a flashed one, and has set the match's own program aside.
    InUse(Box<LoadedProgram>),
    Gone,
}

impl Table {
    /// Returns true if it has exchanged the drawer's program for another, which has yet to be read.
    pub(super) fn keep_flashed_drawer(&mut self, bus: &Bus) -> bool {
        let session = self.drawer.session;
        let is_between_games = self.master_state.is_idle();
        let is_claimed = self.supervision[Role::Drawer as usize].is_claimed;
        match &self.flashed_drawer {
            FlashedDrawer::NotLookedFor => {
                let is_in_a_game = self.master.is_readable() && self.master_state.is_alone && !is_between_games;
                if is_claimed || !is_in_a_game || self.drawer.presence() != Presence::Absent || self.guide.is_none() {
                    return false;
                }
                let flashed = Programs::flashed().on_session(Role::Drawer, session).with_any_stamp();
                let own = std::mem::replace(&mut self.drawer, flashed);
                self.flashed_drawer = FlashedDrawer::InUse(Box::new(own));
            }
            FlashedDrawer::InUse(own) => {
                let is_over = self.is_ready && self.state.stage == GameStage::Parked && is_between_games;
                let is_halted = self.drawer.is_readable() && bus.sessions[session].is_halted;
                // Any stamp will do for a flashed drawer, and a pupil's program may hold such a number by chance.
                let is_plausible = (drawer_state::IDLE..=drawer_state::OFF_MARK).contains(&self.drawer_state.state)
                    && (self.drawer_state.order == SILENCE || self.drawer_state.last_order().is_some());
                let is_foreign = !is_claimed && self.drawer.is_readable() && !is_plausible;
                let is_unusable = self.drawer.presence() == Presence::Absent || is_halted || is_foreign;
                // A drawer that is not kept when the robots are claimed gets the match's own program.
                if !is_over && !is_unusable && (is_claimed || !self.master.is_readable() || self.holds_a_match()) {
                    return false;
                }
                self.drawer = (**own).clone();
                self.drawer.move_to(session);
                self.supervision[Role::Drawer as usize].awaits_other_program = is_over;
                self.flashed_drawer = FlashedDrawer::Gone;
            }
            FlashedDrawer::Gone => return false,
        }
        true
    }
}
