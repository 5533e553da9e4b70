//! Knowing the master by what it holds, with no press.
//!
//! A master that was left in the middle of a game takes any press on its centre for a move.

use std::time::Duration;

use super::{Programs, Role};
use crate::node::Bus;
use crate::node::loaded_program::{LoadedProgram, Presence};

#[derive(Clone, Debug)]
enum Identity {
    Reading(Box<LoadedProgram>),
    Master { match_id: i16 },
    Other,
}

#[derive(Clone, Debug)]
pub struct MasterRecognition {
    programs: Programs,
    /// Of the latest match that this host played.
    match_id: Option<i16>,
    /// For each session, with the count of its connections at the time.
    identities: Vec<Option<(u32, Identity)>>,
}

impl MasterRecognition {
    pub fn new(programs: &Programs, match_id: Option<i16>) -> Self {
        Self {
            programs: programs.clone().hosted(),
            match_id,
            identities: Vec::new(),
        }
    }

    /// Looks for the master's program on a robot that has been met. True once the session is free for other reads.
    pub fn examine(&mut self, session: usize, bus: &mut Bus, now: Duration) -> bool {
        self.identities.resize(bus.sessions.len(), None);
        let connection = bus.sessions[session].connection_count();
        let known = &mut self.identities[session];
        known.take_if(|(then, _)| *then != connection);
        let (_, identity) = known.get_or_insert_with(|| {
            (
                connection,
                Identity::Reading(Box::new(self.programs.on_session(Role::Master, session))),
            )
        });
        let Identity::Reading(master) = identity else {
            return true;
        };
        *identity = match (master.step(bus, now), master.presence()) {
            (Ok(()), Presence::Present) => Identity::Master {
                match_id: master.get("match"),
            },
            (Ok(()), Presence::Unknown) => return false,
            _ => Identity::Other,
        };
        true
    }

    /// The master among the sessions that are `present`, if there is no doubt.
    pub fn master(&self, present: &[usize], bus: &Bus) -> Option<usize> {
        let match_on = |session: &usize| match self.identities[*session] {
            Some((_, Identity::Master { match_id })) => Some(match_id),
            _ => None,
        };
        let masters: Vec<usize> = present
            .iter()
            .copied()
            .filter(|session| match_on(session).is_some())
            .collect();
        match (present, &masters[..]) {
            // On a dongle it may be another table's.
            ([_, _], [master]) if bus.links[bus.sessions[*master].link].is_cable() => Some(*master),
            _ => masters.into_iter().find(|master| match_on(master) == self.match_id),
        }
    }
}
