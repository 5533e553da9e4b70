//! Stopping the robots that a dongle has woken, and that no job has a session with.
//!
//! Any byte by radio takes every paired robot out of its menu and starts its stored program, which may drive.

use std::time::Duration;

use super::link::Link;
use super::repeat::Repeat;
use super::{Recogniser, Session};
use crate::aseba::message::{Message, PROTOCOL};

/// A robot may be switched on at any time, or may have missed the last call.
const CALL_INTERVAL: Duration = Duration::from_secs(3);
/// A node that says nothing for this long is off, or was only garbage on the link.
const GIVE_UP_AFTER: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, Default)]
pub struct Bystanders {
    /// Each session, with the time at which it began.
    pub(super) sessions: Vec<(Session, Duration)>,
    call: Repeat,
}

impl Bystanders {
    /// Watches the motors of the other robots on a dongle, once the job's own robots have been met.
    pub fn guard(&mut self, own_sessions: &[Session], links: &mut [Link], is_ours: Recogniser, now: Duration) {
        let Self { sessions, call } = self;
        let is_in_use = |link: usize, id: u16| {
            own_sessions
                .iter()
                .any(|own| own.link == link && own.id().or(own.wanted) == Some(id))
        };
        sessions.retain(|(session, began)| {
            let id = session.wanted.expect("a bystander is known by its id");
            let is_gone = session.silence(now).min(now - *began) > GIVE_UP_AFTER;
            if is_gone {
                links[session.link].nodes.remove(&id);
            }
            !is_gone && !is_in_use(session.link, id)
        });
        for (index, link) in links.iter_mut().enumerate() {
            let mut own = own_sessions.iter().filter(|own| own.link == index).peekable();
            let is_being_met = |own: &Session| own.description().is_none() && own.failure(link, now).is_none();
            if link.is_dongle != Some(true) || own.peek().is_none() || own.any(is_being_met) {
                continue;
            }
            if call.is_due(now, CALL_INTERVAL) {
                link.send(Message::ListNodes { version: PROTOCOL }, now);
            }
            for &id in link.nodes.keys() {
                let is_guarded = sessions
                    .iter()
                    .any(|(session, _)| (session.link, session.wanted) == (index, Some(id)));
                if !is_guarded && !is_in_use(index, id) {
                    let mut session = Session::new(index, Some(id));
                    session.guard_motors(is_ours);
                    sessions.push((session, now));
                }
            }
        }
    }
}
