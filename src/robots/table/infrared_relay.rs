//! Carrying orders and answers between the robots when infrared does not.

use std::time::Duration;

use super::protocol::{Order, answer, drawer_state};
use super::table_state::TableState;
use crate::games::rules::Cell;
use crate::robots::bus::{Bus, Repeat};

/// Infrared gets some fifteen frames to do it first.
const GRACE: Duration = Duration::from_millis(1500);
const RESEND: Duration = Duration::from_millis(300);

#[derive(Clone, Debug, Default)]
pub struct Relay {
    /// The master's order with what the drawer makes of it, and since when.
    standing: Option<((i16, Option<i16>), Duration)>,
    resend: Repeat,
    /// The master's order and the drawer's, once the master has been asked again after the drawer.
    confirmed: Option<(i16, i16)>,
    last_relayed: Option<i16>,
    /// A mark that the drawer will never report, but that a person has seen on the paper.
    vouched: Option<Cell>,
}

impl Relay {
    pub fn last_relayed(&self) -> Option<i16> {
        self.last_relayed
    }

    pub fn vouch(&mut self, cell: Option<Cell>) {
        self.vouched = cell;
    }

    pub fn step(&mut self, table: &mut TableState, bus: &mut Bus, now: Duration) {
        let TableState {
            master,
            master_state,
            drawer,
            drawer_state: drawer_now,
            ..
        } = table;
        let (order, taken) = (master_state.order, drawer_now.order);
        if !master_state.is_waiting {
            self.standing = None;
            self.confirmed = None;
            self.vouched = None;
            return;
        }
        let wanted = Order::from_number(order);
        let is_vouched = matches!(wanted, Some(Order::Mark(_, cell)) if Some(cell) == self.vouched);
        let answer = match drawer_now.state {
            _ if is_vouched => Some(order + answer::DONE),
            drawer_state::MOVING => Some(answer::BUSY),
            drawer_state::IDLE => (taken == order).then_some(order + answer::DONE),
            _ => (wanted != Some(Order::NewGame)).then_some(answer::STUCK),
        };
        let since = self
            .standing
            .filter(|(standing, _)| *standing == (order, answer))
            .map_or(now, |(_, since)| since);
        self.standing = Some(((order, answer), since));
        if (is_vouched || now >= since + GRACE) && self.resend.is_due(now, RESEND) {
            match answer {
                Some(answer) => master.put(bus, "relayed", &[answer]),
                // What was read of the master may be old, and the drawer may have obeyed a later order since.
                None if self.confirmed.replace((order, taken)) != Some((order, taken)) => {
                    master.refresh(bus);
                    self.resend = Repeat::default();
                }
                None => {
                    tracing::debug!(order, taken, "relaying");
                    // Naming the order that it must follow keeps a late copy from being drawn again.
                    drawer.put(bus, "relayed", &[order, taken]);
                    self.last_relayed = Some(order);
                }
            }
        }
    }
}
