//! Stops the robots that a dongle has woken as a side effect, and that no job has a session with.
//!
//! Any byte sent by radio makes every paired robot leave its menu and start its stored program, which may drive.

use std::time::Duration;

use super::link::Link;
use super::repeat::Repeat;
use super::roll_call::OLD_PROTOCOL;
use super::{Recogniser, Session};
use crate::aseba::message::{Message, PROTOCOL};

/// The interval between broadcasts that look for other robots. They are repeated because a robot may be switched on at
/// any time, or may have missed the last broadcast.
const CALL_INTERVAL: Duration = Duration::from_secs(3);
/// A node that is silent for this long is forgotten. Either it is switched off, or it was only garbage on the link.
const GIVE_UP_AFTER: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, Default)]
pub struct Bystanders {
    /// A session for each robot that is monitored, with the time at which the session began.
    pub(super) sessions: Vec<(Session, Duration)>,
    call: Repeat,
    /// Whether the broadcast that finds robots with firmware 9 has been sent. It is sent only once, because those
    /// robots answer it with their whole descriptions.
    has_called_firmware_9: bool,
}

impl Bystanders {
    /// Monitors the motors of the robots on a dongle that have no session in `own_sessions`, and stops a foreign
    /// program that drives. Monitoring begins once discovery and vetting have ended for the job's own robots on that dongle.
    pub fn guard(&mut self, own_sessions: &[Session], links: &mut [Link], is_ours: Recogniser, now: Duration) {
        let Self {
            sessions,
            call,
            has_called_firmware_9,
        } = self;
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
            // A robot in a busy loop reads less than two frames a second, and it must also read those that are meant for
            // other robots. So those frames are held back while that robot is checked for a foreign program, and while
            // it runs a team's program that loops.
            let is_being_met = |own: &Session| match own.description() {
                None => own.failure(link, now).is_none(),
                Some(_) => own.is_looping() || (own.is_vetting() && own.silence(now) < GIVE_UP_AFTER),
            };
            if link.is_dongle != Some(true) || own.peek().is_none() || own.any(is_being_met) {
                sessions.retain(|(session, _)| session.link != index || session.is_vetting());
                continue;
            }
            if call.is_due(now, CALL_INTERVAL) {
                link.send(Message::ListNodes { version: PROTOCOL }, now);
            }
            // One of the job's own robots with firmware 9 would answer the broadcast too, and a drawer runs blind while
            // it sends its description. Discovering that robot has already taken such a broadcast.
            let is_firmware_9 = |own: &Session| own.description().is_some_and(|node| node.protocol <= OLD_PROTOCOL);
            if !own_sessions.iter().any(is_firmware_9) && !std::mem::replace(has_called_firmware_9, true) {
                let call = link.calls.old_call(now);
                link.send(call, now);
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
