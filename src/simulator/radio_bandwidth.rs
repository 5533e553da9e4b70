//! Simulates a shared radio channel of limited bandwidth. It carries one frame at a time, in the order of queueing.

use std::collections::VecDeque;
use std::time::Duration;

/// The size of a robot's send queue in the firmware, in bytes.
const ROBOT_QUEUE: usize = 522;
/// The size of the dongle's send queue, in bytes: the longest burst that a real dongle was seen to accept without loss.
const DONGLE_QUEUE: usize = 1716;
/// The throughput of a real dongle in bytes per second, as other people have measured it.
pub const DONGLE_RATE: u32 = 2530;
/// The percentage of frames that a dongle loses in each direction. This loses 5.5 % of round trips, where 4 to 7 % were
/// measured on a real dongle.
pub const DONGLE_LOSS_PERCENT: f64 = 2.8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sender {
    Dongle,
    Robot(usize),
}

/// The error for a full send queue. It holds the time at which the queue's oldest frame leaves and frees some room.
#[derive(Debug, PartialEq, Eq)]
pub struct FullUntil(pub Duration);

#[derive(Clone, Debug)]
struct Queued {
    sender: Sender,
    length: usize,
    /// The time at which the frame's last byte has been transmitted.
    sent: Duration,
}

#[derive(Clone, Debug, Default)]
pub struct Channel {
    queued: VecDeque<Queued>,
}

impl Channel {
    /// Queues a frame of `length` bytes, and returns the time at which its transmission ends, at `rate` bytes per
    /// second. Fails if the sender's queue is full.
    pub fn send(&mut self, sender: Sender, length: usize, rate: u32, now: Duration) -> Result<Duration, FullUntil> {
        while self.queued.pop_front_if(|frame| frame.sent <= now).is_some() {}
        let own = || self.queued.iter().filter(|frame| frame.sender == sender);
        let room = if sender == Sender::Dongle {
            DONGLE_QUEUE
        } else {
            ROBOT_QUEUE
        };
        if let Some(oldest) = own().next()
            && own().map(|frame| frame.length).sum::<usize>() + length > room
        {
            return Err(FullUntil(oldest.sent));
        }
        let begins = self.queued.back().map_or(now, |last| last.sent);
        let sent = begins + Duration::from_secs(length as u64) / rate;
        self.queued.push_back(Queued { sender, length, sent });
        Ok(sent)
    }

    pub fn clear(&mut self) {
        self.queued.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everyone_shares_the_rate_and_each_has_a_queue_that_fills() {
        let mut channel = Channel::default();
        let at = Duration::from_millis;
        assert_eq!(channel.send(Sender::Dongle, 1000, 1000, at(0)), Ok(at(1000)));
        assert_eq!(channel.send(Sender::Robot(0), 500, 1000, at(0)), Ok(at(1500)));
        assert_eq!(
            channel.send(Sender::Dongle, 1000, 1000, at(0)),
            Err(FullUntil(at(1000)))
        );
        assert_eq!(
            channel.send(Sender::Robot(0), 100, 1000, at(0)),
            Err(FullUntil(at(1500)))
        );
        assert_eq!(channel.send(Sender::Dongle, 1000, 1000, at(1000)), Ok(at(2500)));
    }
}
