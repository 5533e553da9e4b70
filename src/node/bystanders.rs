//! Stopping the robots that a dongle has woken, and that no job has a session with.
//!
//! Any byte by radio takes every paired robot out of its menu and starts its stored program, which may drive.

use std::time::Duration;

use super::{Bus, Recogniser, Session};

/// Garbage on a link can look like a node, so one that says nothing for this long is left alone.
const GIVE_UP_AFTER: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, Default)]
pub struct Bystanders {
    /// Each session, with the time at which it began.
    pub(super) sessions: Vec<(Session, Duration)>,
    /// The link and id of every node that has had a session.
    seen: Vec<(usize, u16)>,
}

impl Bus {
    /// Watches the motors of the other robots that have answered on a dongle, once the job's own robots are met.
    pub fn guard_bystanders(&mut self, is_ours: Recogniser, now: Duration) {
        let Bystanders { sessions, seen } = &mut self.bystanders;
        let own = &self.sessions;
        let is_in_use = |link: usize, id: Option<u16>| {
            own.iter()
                .any(|session| session.link == link && session.id().or(session.wanted) == id)
        };
        sessions.retain(|(session, began)| {
            session.silence(now).min(now - *began) < GIVE_UP_AFTER && !is_in_use(session.link, session.wanted)
        });
        if own
            .iter()
            .any(|session| session.id().is_some() && session.description().is_none())
        {
            return;
        }
        for (index, link) in self
            .links
            .iter()
            .enumerate()
            .filter(|(_, link)| link.is_dongle == Some(true))
        {
            // A session that names no node takes the link's only one.
            let awaits_only_node = link.nodes.len() == 1 && is_in_use(index, None);
            for &id in link.nodes.keys() {
                if !awaits_only_node && !is_in_use(index, Some(id)) && !seen.contains(&(index, id)) {
                    seen.push((index, id));
                    let mut session = Session::new(index, Some(id));
                    session.guard_motors(is_ours);
                    sessions.push((session, now));
                }
            }
        }
    }
}
