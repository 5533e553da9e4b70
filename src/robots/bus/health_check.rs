//! Examining every robot that answers. Apart from vetting their programs, it only reads.

use std::time::Duration;

use super::loaded_program::{RobotError, check_robot};
use super::{Bus, Job, NodeError, Recogniser, Session};

/// How long a link has to show a robot.
const CALLING: Duration = Duration::from_secs(4);
/// Each robot is read so many times, or for so long if that comes first.
const READS: u32 = 50;
const LISTENING: Duration = Duration::from_secs(8);
/// A robot that has said nothing for this long will not finish its description.
const SILENCE: Duration = Duration::from_secs(5);
const LONGEST: Duration = Duration::from_secs(60);
/// The sum of both `_vbat` readings for one volt, as the firmware's battery lights have it.
const UNITS_PER_VOLT: f64 = 397.8;

#[derive(Clone, Debug, PartialEq)]
pub struct Health {
    pub firmware: i16,
    pub battery_volts: f64,
    /// Answers for a hundred questions. Late ones count. Far more than a hundred means that two robots answer.
    pub answered_percent: u32,
}

#[derive(Debug)]
pub struct HealthCheck {
    is_ours: Recogniser,
    /// The link and id of each robot that somebody has named, and so has chosen.
    named: Vec<(usize, u16)>,
    /// For each session, since when it has been read.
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
                session.watch(0..node.own_words().min(node.variables_size.into()));
                *since = Some(now);
            }
        }
        let is_examined = |(session, since): (&Session, &Option<Duration>)| match since {
            Some(_) if session.is_vetting() => session.silence(now) > SILENCE,
            Some(since) => (session.watched().is_some() && session.reads.0 >= READS) || now > *since + LISTENING,
            None => session.silence(now) > SILENCE || session.failure(&bus.links[session.link], now).is_some(),
        };
        let are_all_examined = bus.sessions.iter().zip(&self.reading_since).all(is_examined);
        self.is_finished = now > LONGEST || (now > CALLING && are_all_examined);
    }

    fn is_finished(&self) -> bool {
        self.is_finished
    }
}
