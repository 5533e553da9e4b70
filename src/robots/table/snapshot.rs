//! Snapshots of the robots' variables, for views that show more detail than the events give.

use serde::Serialize;

use super::drawer_guide::pose_from_words;
use super::protocol::{Order, drawer_state, phase};
use super::{PoseEstimate, Table, Via};
use crate::games::rules::Cell;
use crate::robots::sheet::Pose;

/// The column and row that a person has selected so far with the master's buttons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Cursor {
    pub column: i16,
    pub row: i16,
    /// Whether the column is confirmed, so that the person is now choosing the row.
    pub is_row: bool,
}

impl Cursor {
    pub const FIRST: Self = Self {
        column: 2,
        row: 2,
        is_row: false,
    };
}

/// The current values of the robots' main variables. The numeric fields use the same encodings as the robots' programs.
#[derive(Clone, Copy, Debug)]
pub struct Snapshot {
    pub choice: Option<Cursor>,
    pub player: i16,
    pub order: i16,
    pub is_waiting: bool,
    pub drawer_state: i16,
    pub drawer_order: i16,
    /// The drawer's estimated pose, from the drawer itself or from the host that guides it. `None` if neither
    /// has an estimate.
    pub drawer_pose: Option<Pose>,
    /// Whether the drawer received its last order by infrared or through the host.
    pub via: Via,
}

impl Table {
    /// The cell that a person is selecting on the master's buttons. `None` unless the master is waiting for
    /// a person's move.
    pub fn choice(&self) -> Option<Cursor> {
        self.awaits_person().then(|| self.choice_on_master()).flatten()
    }

    fn choice_on_master(&self) -> Option<Cursor> {
        let choice = self.shared.master_state.choice;
        let phase = self.shared.master_state.phase;
        let [column, row] = [choice[1], choice[2]].map(|value| value.clamp(1, 3));
        [phase::COLUMN, phase::ROW].contains(&phase).then_some(Cursor {
            column,
            row,
            is_row: phase == phase::ROW,
        })
    }

    /// The cell whose mark the drawer has to finish, whether for the first time or again.
    pub fn cell_being_drawn(&self) -> Option<Cell> {
        if let Some((_, cell)) = self.shared.state.undrawn() {
            return Some(cell);
        }
        let snapshot = self.snapshot().filter(|snapshot| snapshot.is_waiting)?;
        match Order::from_number(snapshot.order)? {
            Order::Mark(_, cell) => Some(cell),
            Order::NewGame | Order::GoHome => None,
        }
    }

    /// The host's estimate of the pen's pose. `None` unless the drawer is guided, has been placed and is not stopped.
    pub fn belief(&self) -> Option<PoseEstimate> {
        let is_placed = self.shared.drawer_state.state < drawer_state::UNPLACED;
        self.guide.as_ref()?.belief().filter(|_| is_placed)
    }

    pub fn snapshot(&self) -> Option<Snapshot> {
        (self.shared.master.is_readable() && self.shared.drawer.is_readable()).then(|| Snapshot {
            choice: self.choice_on_master(),
            player: self.shared.master_state.player,
            order: self.shared.master_state.order.min(1000),
            is_waiting: self.shared.master_state.is_waiting,
            drawer_state: self.shared.drawer_state.state,
            drawer_order: self.shared.drawer_state.order,
            drawer_pose: self
                .shared
                .drawer_state
                .pose
                .map(pose_from_words)
                .or_else(|| Some(self.guide.as_ref()?.belief()?.pose)),
            via: if self.shared.drawer_state.is_order_by_host {
                Via::Host
            } else {
                Via::Infrared
            },
        })
    }
}
