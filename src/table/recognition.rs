//! Knowing the master by what it holds, with no press.
//!
//! A master that was left in the middle of a game takes any press on its centre for a move.

use std::time::Duration;

use super::{Programs, Role};
use crate::node::Bus;
use crate::node::resident::{Presence, Resident};

#[derive(Clone, Debug)]
enum Finding {
    Reading(Box<Resident>),
    Master { match_id: i16 },
    Other,
}

#[derive(Clone, Debug)]
pub struct Recognition {
    programs: Programs,
    /// Of the latest match that this host played.
    match_id: Option<i16>,
    /// For each session, with the meeting that it is of.
    findings: Vec<Option<(u32, Finding)>>,
}

impl Recognition {
    pub fn new(programs: &Programs, match_id: Option<i16>) -> Self {
        Self { programs: programs.clone().hosted(), match_id, findings: Vec::new() }
    }

    /// Looks for the master's program on a robot that has been met. True once the session is free for other reads.
    pub fn examine(&mut self, session: usize, bus: &mut Bus, now: Duration) -> bool {
        self.findings.resize(bus.sessions.len(), None);
        let meeting = bus.sessions[session].meetings();
        let known = &mut self.findings[session];
        known.take_if(|(then, _)| *then != meeting);
        let (_, finding) = known.get_or_insert_with(|| {
            (meeting, Finding::Reading(Box::new(self.programs.resident(Role::Master, session))))
        });
        let Finding::Reading(master) = finding else { return true };
        *finding = match (master.step(bus, now), master.presence()) {
            (Ok(()), Presence::Present) => Finding::Master { match_id: master.get("match") },
            (Ok(()), Presence::Unknown) => return false,
            _ => Finding::Other,
        };
        true
    }

    /// The master among the sessions that are `present`, if there is no doubt.
    pub fn master(&self, present: &[usize], bus: &Bus) -> Option<usize> {
        let match_on = |session: &usize| match self.findings[*session] {
            Some((_, Finding::Master { match_id })) => Some(match_id),
            _ => None,
        };
        let masters: Vec<usize> = present.iter().copied().filter(|session| match_on(session).is_some()).collect();
        match (present, &masters[..]) {
            // On a dongle it may be another table's.
            ([_, _], [master]) if bus.links[bus.sessions[*master].link].is_cable() => Some(*master),
            _ => masters.into_iter().find(|master| match_on(master) == self.match_id),
        }
    }
}
