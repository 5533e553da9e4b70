//! Relays the master's orders and the drawer's answers through the host when the infrared link fails to deliver them.

use std::time::Duration;

use super::protocol::{Order, answer, drawer_state};
use super::table_state::TableState;
use crate::games::rules::Cell;
use crate::robots::bus::{Bus, Repeat};

/// How long the host waits before it relays a message. Infrared gets about fifteen attempts in that time.
const GRACE: Duration = Duration::from_millis(1500);
const RESEND: Duration = Duration::from_millis(300);

#[derive(Clone, Debug, Default)]
pub struct Relay {
    /// The master's current order, the answer that the drawer should give to it (`None` if the drawer has not received
    /// it), and the time since which both have been unchanged.
    pending: Option<((i16, Option<i16>), Duration)>,
    resend: Repeat,
    /// The master's order and the drawer's last order when the master was last read again as a check. An order is
    /// relayed only if that fresh read shows the same pair.
    confirmed: Option<(i16, i16)>,
    last_relayed: Option<i16>,
    /// The cell of a mark that a person has confirmed to be on the paper. The drawer will never report this mark as
    /// done, so the host does.
    confirmed_drawn: Option<Cell>,
}

impl Relay {
    pub fn last_relayed(&self) -> Option<i16> {
        self.last_relayed
    }

    pub fn confirm_drawn(&mut self, cell: Option<Cell>) {
        self.confirmed_drawn = cell;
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
            self.pending = None;
            self.confirmed = None;
            self.confirmed_drawn = None;
            return;
        }
        let wanted = Order::from_number(order);
        let is_confirmed_drawn = matches!(wanted, Some(Order::Mark(_, cell)) if Some(cell) == self.confirmed_drawn);
        let answer = match drawer_now.state {
            _ if is_confirmed_drawn => Some(order + answer::DONE),
            drawer_state::MOVING => Some(answer::BUSY),
            drawer_state::IDLE => (taken == order).then_some(order + answer::DONE),
            _ => (wanted != Some(Order::NewGame)).then_some(answer::STUCK),
        };
        let since = self
            .pending
            .filter(|(pending, _)| *pending == (order, answer))
            .map_or(now, |(_, since)| since);
        self.pending = Some(((order, answer), since));
        if (is_confirmed_drawn || now >= since + GRACE) && self.resend.is_due(now, RESEND) {
            match answer {
                Some(answer) => master.put(bus, "relayed", &[answer]),
                // Read the master again before relaying. Its cached order may be stale, and the drawer may have
                // obeyed a later one.
                None if self.confirmed.replace((order, taken)) != Some((order, taken)) => {
                    master.refresh(bus);
                    self.resend = Repeat::default();
                }
                None => {
                    tracing::debug!(order, taken, "relaying");
                    // The drawer's last order is sent along as a precondition, so that a delayed copy of this write
                    // cannot repeat a mark.
                    drawer.put(bus, "relayed", &[order, taken]);
                    self.last_relayed = Some(order);
                }
            }
        }
    }
}
