//! Checks the firmware, battery and link quality of every robot that answers. The check only reads from the robots,
//! except that it stops foreign programs.

use std::time::Duration;

use super::loaded_program::{RobotError, check_robot};
use super::{Bus, Job, NodeError, Recogniser, Session};

/// The shortest duration of the check, which gives the robots on each link time to answer.
const MIN_DURATION: Duration = Duration::from_secs(4);
/// The number of reads after which a robot's check is complete.
const READS: u32 = 50;
/// The time after which a robot's check ends, even if fewer than [`READS`] reads were made.
const MAX_READING_TIME: Duration = Duration::from_secs(8);
/// The check stops waiting for a robot's description, or for its program to be vetted, after this much silence.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_DURATION: Duration = Duration::from_secs(60);
/// The sum of the two `_vbat` readings that corresponds to one volt. The scale is that of the
/// firmware's battery lights.
const UNITS_PER_VOLT: f64 = 397.8;

#[derive(Clone, Debug, PartialEq)]
pub struct Health {
    pub firmware: i16,
    pub battery_volts: f64,
    /// The number of replies per hundred read requests, late replies included. A value far above 100 means that two
    /// robots are answering to the same id.
    pub answered_percent: u32,
}

#[derive(Debug)]
pub struct HealthCheck {
    is_ours: Recogniser,
    /// The link index and node id of each robot that the user named explicitly. A foreign program on these robots is
    /// stopped even if it does not drive.
    named: Vec<(usize, u16)>,
    /// For each session, the time at which the check began to read the robot's variables.
    reading_since: Vec<Option<Duration>>,
    is_finished: bool,
}

impl HealthCheck {
    pub fn new(is_ours: Recogniser, named: Vec<(usize, u16)>) -> Self {
        Self {
            is_ours,
            named,
            reading_since: Vec::new(),
            is_finished: false,
        }
    }

    pub fn result(session: &Session) -> Result<Health, RobotError> {
        let node = session
            .description()
            .ok_or(RobotError::Node(NodeError::NoDescription))?;
        check_robot(node)?;
        let values = session.watched().ok_or(RobotError::Node(NodeError::NoAnswer))?;
        let variable = |name| {
            node.place(name)
                .and_then(|place| values.get(place.range()))
                .unwrap_or_default()
        };
        let asked = session.reads.0.saturating_sub(session.awaits_read().into()).max(1);
        let volts = variable("_vbat").iter().copied().map(f64::from).sum::<f64>() / UNITS_PER_VOLT;
        Ok(Health {
            firmware: variable("_fwversion").first().copied().unwrap_or(0),
            battery_volts: (volts * 100.0).round() / 100.0,
            answered_percent: session.reads.1 * 100 / asked,
        })
    }
}

impl Job for HealthCheck {
    fn step(&mut self, bus: &mut Bus, now: Duration) {
        bus.attach_everyone();
        bus.stop_woken_robots(self.is_ours);
        self.reading_since.resize(bus.sessions.len(), None);
        for (session, since) in bus.sessions.iter_mut().zip(&mut self.reading_since) {
            if session.id().is_some_and(|id| self.named.contains(&(session.link, id))) {
                session.vet(self.is_ours);
            }
            if let (None, Some(node), false) = (&since, session.description(), session.is_vetting()) {
                session.watch(0..node.builtin_variable_words().min(node.variables_size.into()));
                *since = Some(now);
            }
        }
        let is_examined = |(session, since): (&Session, &Option<Duration>)| match since {
            Some(_) if session.is_vetting() => session.silence(now) > SILENCE_TIMEOUT,
            Some(since) => (session.watched().is_some() && session.reads.0 >= READS) || now > *since + MAX_READING_TIME,
            None => session.silence(now) > SILENCE_TIMEOUT || session.failure(&bus.links[session.link], now).is_some(),
        };
        let are_all_examined = bus.sessions.iter().zip(&self.reading_since).all(is_examined);
        self.is_finished = now > MAX_DURATION || (now > MIN_DURATION && are_all_examined);
    }

    fn is_finished(&self) -> bool {
        self.is_finished
    }
}
