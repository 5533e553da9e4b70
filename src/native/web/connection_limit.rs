//! A limit on the number of connections, which no single device can use up.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio_util::sync::CancellationToken;

#[derive(Clone)]
pub struct ConnectionLimit {
    capacity: usize,
    taken: Arc<Mutex<TakenSlots>>,
}

#[derive(Default)]
struct TakenSlots {
    /// Each device's connections, keyed by a rising serial number so that the oldest comes first. Cancelling a token
    /// ends its connection.
    by_device: BTreeMap<IpAddr, BTreeMap<u64, CancellationToken>>,
    last_number: u64,
}

/// One connection's slot in a [`ConnectionLimit`]. Dropping it frees the slot.
pub struct ConnectionSlot {
    limit: ConnectionLimit,
    device: IpAddr,
    number: u64,
}

/// What happens to a new connection when all slots are taken and its own device holds the most.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WhenLargest {
    Refuse,
    /// Close the device's oldest connection to make room. A whole class may share one IP address, so its old
    /// connections must not keep its new ones out.
    ReplaceOldest,
}

impl ConnectionLimit {
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            taken: Arc::default(),
        }
    }

    /// Takes a slot for a new connection from `device`, or returns `None` to refuse the connection. When all slots are
    /// taken, the device that holds the most loses its oldest connection, provided that it holds at least two more than
    /// `device`, or is `device` and `when_largest` allows that.
    pub fn take(
        &self,
        device: IpAddr,
        connection: &CancellationToken,
        when_largest: WhenLargest,
    ) -> Option<ConnectionSlot> {
        let mut taken = self.lock();
        if taken.by_device.values().map(BTreeMap::len).sum::<usize>() >= self.capacity {
            let own = taken.by_device.get(&device).map_or(0, BTreeMap::len);
            let (largest, held) = taken.by_device.iter_mut().max_by_key(|(_, held)| held.len())?;
            let replaces_its_own = *largest == device && when_largest == WhenLargest::ReplaceOldest;
            if held.len() <= own + 1 && !replaces_its_own {
                return None;
            }
            held.pop_first()?.1.cancel();
        }
        taken.last_number += 1;
        let number = taken.last_number;
        taken
            .by_device
            .entry(device)
            .or_default()
            .insert(number, connection.clone());
        Some(ConnectionSlot {
            limit: self.clone(),
            device,
            number,
        })
    }

    fn lock(&self) -> MutexGuard<'_, TakenSlots> {
        self.taken.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for ConnectionSlot {
    fn drop(&mut self) {
        let mut taken = self.limit.lock();
        if let Some(held) = taken.by_device.get_mut(&self.device) {
            held.remove(&self.number);
        }
        taken.by_device.retain(|_, held| !held.is_empty());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_that_holds_every_seat_makes_way_for_the_others() {
        let limit = ConnectionLimit::new(3);
        let connect = |device: u8, when_largest| {
            let connection = CancellationToken::new();
            let slot = limit.take([10, 0, 0, device].into(), &connection, when_largest)?;
            Some((connection, slot))
        };
        let held = [1, 1, 1].map(|device| connect(device, WhenLargest::Refuse).unwrap());
        assert!(connect(1, WhenLargest::Refuse).is_none());
        let others = [2, 3].map(|device| connect(device, WhenLargest::Refuse).unwrap());
        assert_eq!(
            held.each_ref().map(|(connection, _)| connection.is_cancelled()),
            [true, true, false]
        );
        assert!(connect(4, WhenLargest::ReplaceOldest).is_none());
        drop(others);
        assert!(connect(4, WhenLargest::Refuse).is_some());
    }
}
