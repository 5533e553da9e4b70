//! Identifies a robot's role from the program that it runs, so that nobody has to press a button.
//!
//! A running master treats any press on its centre button as input to the game. So a master that is not recognised as
//! this table's is made to ignore that button for as long as people may press it to choose the robot.

use std::time::Duration;

use super::protocol::{HOST_AWAITED, HOST_NEAR};
use super::robot_state::MasterState;
use super::{Programs, Role};
use crate::robots::bus::loaded_program::{LoadedProgram, Presence};
use crate::robots::bus::{Bus, Repeat};

const MUTE_INTERVAL: Duration = Duration::from_millis(100);
/// How long a master ignores its centre button after each write by the host: one second, in ticks of the master's
/// clock. The button therefore works again once the host stops writing.
const MUTE_TICKS: i16 = 20;
/// The key code of the centre button in `master.aesl`.
const CENTRE: i16 = 2;

#[derive(Clone, Debug)]
enum Identity {
    /// The robot is being read, to see whether it runs the program of this role.
    Reading(Role, Box<LoadedProgram>),
    Master {
        match_id: i16,
        program: Box<LoadedProgram>,
    },
    Drawer,
    Other,
}

#[derive(Clone, Debug)]
pub struct RoleRecognition {
    programs: Programs,
    /// The id of the latest match that this host played.
    match_id: Option<i16>,
    /// Whether to recognise the drawer's program as well as the master's. This is set only for a resumed match, because
    /// for a new match people may want to assign the roles differently.
    pub looks_for_drawer: bool,
    /// For each session, the connection count at which its robot was examined, and the identity that was found.
    identities: Vec<Option<(u32, Identity)>>,
    mute: Repeat,
}

impl RoleRecognition {
    pub fn new(programs: &Programs, match_id: Option<i16>) -> Self {
        Self {
            programs: programs.clone().hosted(),
            match_id,
            looks_for_drawer: false,
            identities: Vec::new(),
            mute: Repeat::default(),
        }
    }

    /// Runs one step of identifying the program on a robot whose description has arrived. Returns true once that is
    /// done, and the session is free to watch other variables.
    pub fn examine(&mut self, session: usize, bus: &mut Bus, now: Duration) -> bool {
        self.identities.resize(bus.sessions.len(), None);
        let connection = bus.sessions[session].connection_count();
        let is_on_a_cable = bus.links[bus.sessions[session].link].is_cable();
        // A halted master does not count its heartbeat down, so it would seem to have a host for ever.
        let may_have_a_host = !is_on_a_cable && !bus.sessions[session].is_halted;
        let reading = |role| Identity::Reading(role, Box::new(self.programs.on_session(role, session)));
        let known = &mut self.identities[session];
        known.take_if(|(then, _)| *then != connection);
        let (_, identity) = known.get_or_insert_with(|| (connection, reading(Role::Master)));
        let Identity::Reading(role, program) = identity else {
            return true;
        };
        *identity = match (program.step(bus, now), program.presence(), *role) {
            (Ok(()), Presence::Unknown, _) => return false,
            // This master is in another host's match. Its players' presses must neither select it here nor be muted, so
            // it is skipped until that host has gone.
            (Ok(()), Presence::Present, Role::Master)
                if may_have_a_host && has_another_host(program, self.match_id) =>
            {
                return false;
            }
            (Ok(()), Presence::Present, Role::Master) => Identity::Master {
                match_id: program.word("match").unwrap_or_default(),
                program: program.clone(),
            },
            (Ok(()), Presence::Present, Role::Drawer) => Identity::Drawer,
            (.., Role::Master) if self.looks_for_drawer => reading(Role::Drawer),
            _ => Identity::Other,
        };
        !matches!(identity, Identity::Reading(..))
    }

    /// The session, among those `present`, whose robot is this table's master. `None` if that cannot be
    /// told for certain.
    pub fn master(&self, present: &[usize], bus: &Bus) -> Option<usize> {
        let match_on = |session: &usize| match self.identity(*session) {
            Some(Identity::Master { match_id, .. }) => Some(*match_id),
            _ => None,
        };
        let masters: Vec<usize> = present
            .iter()
            .copied()
            .filter(|session| match_on(session).is_some())
            .collect();
        match (present, &masters[..]) {
            // The only master of two robots is accepted only on a cable. On a dongle it may belong to another table.
            ([_, _], [master]) if bus.links[bus.sessions[*master].link].is_cable() => Some(*master),
            ([one, other], []) => self
                .drawer(present, bus)
                .map(|drawer| if drawer == *one { *other } else { *one }),
            _ => masters.into_iter().find(|master| match_on(master) == self.match_id),
        }
    }

    /// The session of the robot that runs the drawer's program, if exactly one robot on a cable does. Robots on a
    /// dongle are ignored, because they may belong to another table.
    pub fn drawer(&self, present: &[usize], bus: &Bus) -> Option<usize> {
        let mut drawers = present.iter().copied().filter(|session| {
            matches!(self.identity(*session), Some(Identity::Drawer))
                && bus.links[bus.sessions[*session].link].is_cable()
        });
        drawers.next().filter(|_| drawers.next().is_none())
    }

    /// Makes every master among the `present` sessions ignore presses on its centre button. Call it repeatedly, since
    /// the effect lasts one second.
    pub fn mute_masters(&mut self, present: &[usize], bus: &mut Bus, now: Duration) {
        if !self.mute.is_due(now, MUTE_INTERVAL) {
            return;
        }
        for session in present {
            // This uses the master's debouncing: it ignores the button `last_key` while `settling` is above zero.
            if let Some(Identity::Master { program, .. }) = self.identity(*session)
                && program.has_variable("last_key")
                && program.has_variable("settling")
            {
                program.put(bus, "last_key", &[CENTRE]);
                program.put(bus, "settling", &[MUTE_TICKS]);
            }
        }
    }

    /// Whether the robot runs one of this table's two programs.
    pub fn knows_program_of(&self, session: usize) -> bool {
        matches!(self.identity(session), Some(Identity::Master { .. } | Identity::Drawer))
    }

    fn identity(&self, session: usize) -> Option<&Identity> {
        self.identities.get(session)?.as_ref().map(|(_, identity)| identity)
    }
}

/// Whether `master` holds a match other than `own_match`, and has had a heartbeat from a host in the last five seconds.
fn has_another_host(master: &LoadedProgram, own_match: Option<i16>) -> bool {
    let is_recent = |ticks: i16| {
        [HOST_NEAR, HOST_AWAITED]
            .iter()
            .any(|written| (written - HOST_NEAR + 1..=*written).contains(&ticks))
    };
    MasterState::of(master).is_some_and(|master| Some(master.match_id) != own_match && is_recent(master.host_near))
}
