//! Simulates the link to the host: a cable to one robot, or a radio dongle for several. Frames on the link can be lost,
//! repeated, delayed or corrupted.

use std::collections::VecDeque;
use std::time::Duration;

use bytes::{Buf, BufMut, BytesMut};

use super::radio_bandwidth::{Channel, FullUntil, Sender};
use super::random::Random;
use crate::aseba::codec::{Codec, HEADER};
use crate::aseba::message::{Frame, Message};

/// The size of the firmware's receive queue, in bytes. If a frame's header claims a greater length, the firmware waits
/// for ever for the rest of the frame.
pub(super) const RECEIVE_QUEUE: usize = 586;
/// The initial capacity of a frame's buffer, in bytes. It is enough for the variables that a host reads at once.
const USUAL_FRAME: usize = 256;
const CABLE_LATENCY: Duration = Duration::from_millis(1);
const RADIO_LATENCY: Duration = Duration::from_millis(12);
/// The fixed part of a dongle's one-way delay. Together with [`DONGLE_MEAN_JITTER`], it makes a short read take 32 ms
/// in the median and 51 ms at the 99th percentile, as through a real dongle.
const DONGLE_LATENCY: Duration = Duration::from_millis(7);
const DONGLE_MEAN_JITTER: Duration = Duration::from_micros(4000);

/// How often a link loses, repeats or delays frames, in each direction. Frames are never reordered.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Impairment {
    pub lost_percent: f64,
    pub repeated_percent: f64,
    pub delayed_percent: f64,
    pub longest_delay: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    ToRobots,
    ToHost,
}

#[derive(Clone, Debug)]
pub struct Port {
    pub impairment: Impairment,
    /// The link's bandwidth in bytes per second, shared by both directions. `None` is unlimited.
    pub rate: Option<u32>,
    /// Whether frames get the latency and jitter of a real dongle.
    pub has_dongle_delay: bool,
    /// The indices of the robots that are connected to this port.
    pub(super) robots: Vec<usize>,
    pub(super) is_radio: bool,
    plugged: bool,
    rng: Random,
    channel: Channel,
    /// Bytes from the host that do not yet make a whole frame.
    unframed: BytesMut,
    to_robots: VecDeque<(Duration, usize, Frame)>,
    to_host: VecDeque<(Duration, BytesMut)>,
    /// For each direction ([`Way`]), whether the next frame is to be truncated at a random point.
    cut_next: [bool; 2],
}

impl Port {
    pub(super) fn new(robots: Vec<usize>, is_radio: bool, rng: Random) -> Self {
        Self {
            impairment: Impairment::default(),
            rate: None,
            has_dongle_delay: false,
            robots,
            is_radio,
            plugged: true,
            rng,
            channel: Channel::default(),
            unframed: BytesMut::new(),
            to_robots: VecDeque::new(),
            to_host: VecDeque::new(),
            cut_next: [false; 2],
        }
    }

    pub fn is_plugged(&self) -> bool {
        self.plugged
    }

    pub fn set_plugged(&mut self, plugged: bool) {
        self.plugged = plugged;
        self.empty_queues();
    }

    /// Discards all bytes in transit in both directions, as lowering and raising the serial line's DTR signal does.
    pub fn empty_queues(&mut self) {
        self.unframed.clear();
        self.channel.clear();
        self.to_robots.clear();
        self.to_host.clear();
    }

    pub fn add_garbage(&mut self, way: Way, length: usize, now: Duration) {
        let garbage: BytesMut = (0..length).map(|_| self.rng.below(256) as u8).collect();
        match way {
            Way::ToRobots => self.write(&garbage, now),
            Way::ToHost => self.to_host.push_back((now, garbage)),
        }
    }

    pub fn cut_next_frame(&mut self, way: Way) {
        self.cut_next[way as usize] = true;
    }

    fn after_any_cut<'a>(&mut self, way: Way, bytes: &'a [u8]) -> &'a [u8] {
        if std::mem::take(&mut self.cut_next[way as usize]) {
            &bytes[..self.rng.below(bytes.len())]
        } else {
            bytes
        }
    }

    /// Queues a frame on the link, and returns the time at which its transmission ends. Fails if the sender's queue is
    /// full. A frame that is later lost still uses its share of the bandwidth.
    fn queue(&mut self, sender: Sender, length: usize, now: Duration) -> Result<Duration, FullUntil> {
        self.rate
            .map_or(Ok(now), |rate| self.channel.send(sender, length, rate, now))
    }

    /// Returns the arrival time of each copy of a frame sent at `sent`. A lost frame has no copy, and a repeated frame
    /// has two.
    fn arrivals(&mut self, sent: Duration) -> std::iter::RepeatN<Duration> {
        let Impairment {
            lost_percent,
            repeated_percent,
            delayed_percent,
            longest_delay,
        } = self.impairment;
        let copies = if self.rng.happens(lost_percent) {
            0
        } else {
            1 + usize::from(self.rng.happens(repeated_percent))
        };
        let delay = if self.rng.happens(delayed_percent) {
            self.rng.between([0.0, 1.0])
        } else {
            0.0
        };
        let latency = if self.has_dongle_delay {
            DONGLE_LATENCY + DONGLE_MEAN_JITTER.mul_f64(self.rng.exponential())
        } else if self.is_radio {
            RADIO_LATENCY
        } else {
            CABLE_LATENCY
        };
        std::iter::repeat_n(sent + latency + longest_delay.mul_f64(delay), copies)
    }

    /// Accepts bytes from the host and splits them into frames for the robots. Like the firmware, the port trusts every
    /// length field, and never resynchronises by searching for the start of a frame.
    pub fn write(&mut self, bytes: &[u8], now: Duration) {
        if !self.plugged || bytes.is_empty() || self.unframed.len() > RECEIVE_QUEUE {
            return;
        }
        let bytes = self.after_any_cut(Way::ToRobots, bytes);
        self.unframed.put_slice(bytes);
        while let Some(length) = self
            .unframed
            .first_chunk()
            .map(|length| HEADER + usize::from(u16::from_le_bytes(*length)))
            && length <= self.unframed.len().min(RECEIVE_QUEUE)
        {
            // If the dongle's queue is full, the frame is dropped.
            if let Ok(sent) = self.queue(Sender::Dongle, length, now)
                && let Some(frame) = Codec::whole_frame(&self.unframed[..length])
            {
                for index in 0..self.robots.len() {
                    for due in self.arrivals(sent) {
                        self.to_robots.push_back((due, self.robots[index], frame.clone()));
                    }
                }
            }
            self.unframed.advance(length);
        }
    }

    /// Appends to `out` the bytes that have reached the host by `now`.
    pub fn read(&mut self, now: Duration, out: &mut BytesMut) {
        while let Some((_, bytes)) = self.to_host.pop_front_if(|(due, _)| *due <= now) {
            out.put_slice(&bytes);
        }
    }

    pub(super) fn send_from_robot(&mut self, from: usize, frame: &Frame, now: Duration) -> Result<(), FullUntil> {
        let mut bytes = BytesMut::with_capacity(USUAL_FRAME);
        Codec::put_frame(frame, &mut bytes);
        let sent = self.queue(Sender::Robot(from), bytes.len(), now)?;
        if self.plugged {
            let kept = self.after_any_cut(Way::ToHost, &bytes).len();
            bytes.truncate(kept);
            let arrivals = self.arrivals(sent);
            let copies = std::iter::repeat_n(bytes, arrivals.len());
            self.to_host.extend(arrivals.zip(copies));
        }
        // Robots on one radio hear each other's user events.
        if matches!(frame.message, Message::Event { .. }) {
            for to in self.robots.clone().into_iter().filter(|to| *to != from) {
                for due in self.arrivals(sent) {
                    self.to_robots.push_back((due, to, frame.clone()));
                }
            }
        }
        Ok(())
    }

    pub(super) fn next_for_robot(&mut self, now: Duration) -> Option<(usize, Frame)> {
        self.to_robots
            .pop_front_if(|(due, ..)| *due <= now)
            .map(|(_, robot, frame)| (robot, frame))
    }

    pub(super) fn next_arrival(&self, way: Way) -> Option<Duration> {
        match way {
            Way::ToRobots => self.to_robots.front().map(|(due, ..)| *due),
            Way::ToHost => self.to_host.front().map(|(due, _)| *due),
        }
    }
}
