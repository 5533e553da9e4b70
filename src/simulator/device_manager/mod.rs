//! The Thymio Device Manager's protocol, in front of simulated robots. `docs/device-manager.md` says what it answers.
//!
//! 1. Tell it who comes and goes, and give it their messages with [`DeviceManager::handle`].
//! 2. Give it what the robots send with [`DeviceManager::hear`], and call [`DeviceManager::step`].
//! 3. Send what [`DeviceManager::poll_message`] gives. Each message is made for one client.

mod flatbuffer;
mod flexbuffer;
mod node;
mod reply;
mod request;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use flatbuffer::Malformed;
use node::Node;
pub use reply::{ClientId, MAX_MESSAGE_BYTES};
use reply::{NodeStatus, NodeView, PROTOCOL_VERSION, RequestError};
use request::{ClientRequest, Wish};

use super::world::World;
use crate::aseba::message::Message;
use crate::robots::bus::Repeat;

const VARIABLES_POLL: Duration = Duration::from_millis(100);
const PING: Duration = Duration::from_millis(2500);

/// The bits of a `WatchNode`.
mod watch {
    pub const VARIABLES: u32 = 0x01;
    pub const EVENTS: u32 = 0x02;
    pub const EXECUTION: u32 = 0x04;
    pub const EVENT_DESCRIPTIONS: u32 = 0x08;
    pub const CONSTANTS: u32 = 0x10;
    pub const OF_A_GROUP: u32 = EVENT_DESCRIPTIONS | CONSTANTS;
}

/// Why a client's connection must end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DisconnectReason {
    #[error(transparent)]
    Malformed(#[from] Malformed),
    #[error("it did not begin with a handshake")]
    NoHandshake,
    #[error("it does not speak version {PROTOCOL_VERSION} of the protocol")]
    OtherVersion,
}

struct Client {
    /// It is on this computer, and so may rename any robot and stop it.
    is_local: bool,
    is_greeted: bool,
    /// For each node.
    watches: Vec<u32>,
}

pub struct DeviceManager {
    /// In the order of the world's robots.
    nodes: Vec<Node>,
    clients: BTreeMap<ClientId, Client>,
    outbox: VecDeque<(ClientId, Vec<u8>)>,
    websocket_port: u16,
    /// Since 1970, as of the last step.
    date: Duration,
    poll: Repeat,
    ping: Repeat,
}

/// Whether `message` is how a client of the Manager begins.
pub fn is_handshake(message: &[u8]) -> bool {
    matches!(request::decode(message), Ok(ClientRequest::Handshake { .. }))
}

impl DeviceManager {
    /// With a name for each of the world's robots.
    pub fn new(names: &[String], world: &World, websocket_port: u16) -> Self {
        let nodes = names
            .iter()
            .enumerate()
            .map(|(robot, name)| Node::new(robot, name.clone(), world));
        Self {
            nodes: nodes.collect(),
            clients: BTreeMap::new(),
            outbox: VecDeque::new(),
            websocket_port,
            date: Duration::ZERO,
            poll: Repeat::default(),
            ping: Repeat::default(),
        }
    }

    pub fn arrive(&mut self, id: ClientId, is_local: bool) {
        let watches = vec![0; self.nodes.len()];
        self.clients.insert(
            id,
            Client {
                is_local,
                is_greeted: false,
                watches,
            },
        );
    }

    /// Its locks are given up. Its programs run on.
    pub fn depart(&mut self, id: ClientId, world: &World) {
        self.clients.remove(&id);
        for number in 0..self.nodes.len() {
            if self.nodes[number].locked_by.take_if(|holder| *holder == id).is_some() {
                self.announce(number, world);
            }
        }
    }

    pub fn poll_message(&mut self) -> Option<(ClientId, Vec<u8>)> {
        self.outbox.pop_front()
    }

    pub fn handle(&mut self, from: ClientId, message: &[u8], world: &mut World) -> Result<(), DisconnectReason> {
        let Some(client) = self.clients.get(&from) else {
            return Ok(());
        };
        let answer = match request::decode(message)? {
            ClientRequest::Handshake { oldest, newest } if !client.is_greeted => {
                self.greet(from, (oldest..=newest).contains(&PROTOCOL_VERSION))?;
                self.list_of_nodes(from, world)
            }
            _ if !client.is_greeted => return Err(DisconnectReason::NoHandshake),
            ClientRequest::Handshake { .. } | ClientRequest::Ignored => return Ok(()),
            ClientRequest::ListNodes => self.list_of_nodes(from, world),
            ClientRequest::Unsupported { id } => reply::refused(id, RequestError::UnknownError),
            ClientRequest::About { id, target, wish } => {
                // The answer goes ahead of the news that the request makes, as a real Manager's does.
                let place = self.outbox.len();
                let answer = self.grant(from, id, &target, wish, world);
                let answer = answer.unwrap_or_else(|refusal| reply::refused(id, refusal));
                self.outbox.insert(place, (from, answer));
                return Ok(());
            }
        };
        self.outbox.push_back((from, answer));
        Ok(())
    }

    fn greet(&mut self, id: ClientId, is_compatible: bool) -> Result<(), DisconnectReason> {
        let client = self.clients.get_mut(&id).expect("it has arrived");
        client.is_greeted = is_compatible;
        let version = if is_compatible { PROTOCOL_VERSION } else { 0 };
        let handshake = reply::handshake(version, client.is_local, self.websocket_port, node::uuid(b'm', 0));
        self.outbox.push_back((id, handshake));
        if is_compatible {
            Ok(())
        } else {
            Err(DisconnectReason::OtherVersion)
        }
    }

    /// To the Manager, a node that the client must lock and has not is an unknown one.
    fn grant(
        &mut self,
        from: ClientId,
        id: u32,
        target: &[u8],
        wish: Wish,
        world: &mut World,
    ) -> Result<Vec<u8>, RequestError> {
        let is_meant = |node: &Node| node.is_on && (node.id() == target || node.group() == target);
        let number = self.nodes.iter().position(is_meant).ok_or(RequestError::UnknownNode)?;
        let node = &mut self.nodes[number];
        let is_group = node.group() == target;
        let has_lock = node.locked_by == Some(from);
        let is_local = self.clients[&from].is_local;
        match wish {
            Wish::Watch(flags) => self.watch(from, number, flags, is_group, world),
            Wish::RegisterEvents(events) if has_lock => {
                node.definitions.events = events;
                let news = reply::event_descriptions(node.group(), &node.definitions.events);
                self.tell_watchers(number, watch::EVENT_DESCRIPTIONS, &news);
            }
            Wish::SendEvents(events) if has_lock => node.send_events(events, world)?,
            Wish::SetVariables(values) if has_lock && is_group => {
                node.set_constants(values)?;
                let news = reply::constants(node.group(), &node.definitions.constants);
                self.tell_watchers(number, watch::CONSTANTS, &news);
            }
            Wish::Compile { .. } if has_lock && is_group => return Err(RequestError::UnknownError),
            _ if is_group => return Err(RequestError::UnknownNode),
            Wish::Describe => {
                return Ok(reply::description(
                    id,
                    node.id(),
                    world.robots[number].thymio.description(),
                ));
            }
            Wish::Lock if has_lock => {}
            Wish::Lock if node.locked_by.is_some() => return Err(RequestError::NodeBusy),
            Wish::Lock => self.change(number, world, |node| node.locked_by = Some(from)),
            Wish::Unlock if has_lock => self.change(number, world, |node| node.locked_by = None),
            Wish::Rename(name) if is_local => self.change(number, world, |node| node.name = name),
            Wish::SetVariables(values) if has_lock => node.set_variables(values, world)?,
            Wish::Command(command) if has_lock || (is_local && command == node::STOP) => {
                node.command(command, world)?;
            }
            Wish::Compile {
                source,
                is_aseba: true,
                loads,
            } if has_lock => {
                return self.compile(id, number, &source, loads, world);
            }
            _ => return Err(RequestError::UnknownNode),
        }
        Ok(reply::done(id))
    }

    fn compile(
        &mut self,
        id: u32,
        number: usize,
        source: &str,
        loads: bool,
        world: &mut World,
    ) -> Result<Vec<u8>, RequestError> {
        let node = &mut self.nodes[number];
        let compiled = match node.compile(source, world) {
            Ok(compiled) => compiled,
            Err(error) => return Ok(reply::not_compiled(id, source, &error)),
        };
        if loads {
            let gone = node.load(source, &compiled, world)?;
            if !gone.is_empty() {
                let news = reply::variables(node.id(), gone.iter().map(|name| (name.as_str(), &[][..])), self.date);
                self.tell_watchers(number, watch::VARIABLES, &news);
            }
        }
        Ok(reply::compiled(
            id,
            &compiled,
            world.robots[number].thymio.description(),
        ))
    }

    /// What a client begins to watch, it is told at once.
    fn watch(&mut self, from: ClientId, number: usize, flags: u32, is_group: bool, world: &World) {
        let watched = &mut self.clients.get_mut(&from).expect("it has arrived").watches[number];
        // A request about a group leaves the node's flags alone, and one about a node only adds to the group's.
        let kept = if is_group {
            !watch::OF_A_GROUP
        } else {
            watch::OF_A_GROUP
        };
        let flags = if is_group { flags & watch::OF_A_GROUP } else { flags };
        let added = flags & !*watched;
        *watched = *watched & kept | flags;
        let node = &mut self.nodes[number];
        let mut news = Vec::new();
        if added & watch::CONSTANTS != 0 {
            news.push(reply::constants(node.group(), &node.definitions.constants));
        }
        if added & watch::EVENT_DESCRIPTIONS != 0 {
            news.push(reply::event_descriptions(node.group(), &node.definitions.events));
        }
        if added & watch::VARIABLES != 0 {
            news.push(reply::variables(node.id(), node.variables(world), self.date));
            node.forget_what_was_told();
        }
        if flags & watch::EXECUTION != 0 {
            news.extend(node.execution_news(&world.robots[number].thymio.execution_state()));
        }
        self.outbox.extend(news.into_iter().map(|message| (from, message)));
    }

    /// Takes a message that a robot has sent on its link.
    pub fn hear(&mut self, robot: usize, message: &Message) {
        let node = &self.nodes[robot];
        match message {
            Message::Event { id, args } => {
                let event = node.definitions.events.get(usize::from(*id));
                if let Some((name, _)) = event.filter(|(_, size)| *size == args.len()) {
                    self.tell_watchers(robot, watch::EVENTS, &reply::event(node.id(), name, args, self.date));
                }
            }
            Message::Report(report) => {
                if let Some(news) = node.execution_news(report) {
                    self.tell_watchers(robot, watch::EXECUTION, &news);
                }
            }
            _ => {}
        }
    }

    /// `now` is on a steady clock, and `date` is since 1970.
    pub fn step(&mut self, world: &World, now: Duration, date: Duration) {
        self.date = date;
        let is_poll_due = self.poll.is_due(now, VARIABLES_POLL);
        for (number, robot) in world.robots.iter().enumerate() {
            let is_on = robot.thymio.is_on();
            if is_on != self.nodes[number].is_on {
                self.change(number, world, |node| {
                    node.is_on = is_on;
                    node.locked_by = None;
                });
            }
            let is_watched = || {
                self.clients
                    .values()
                    .any(|client| client.watches[number] & watch::VARIABLES != 0)
            };
            // Until a robot has taken its new program, its memory is the old one's.
            if is_poll_due && is_on && !robot.thymio.awaits_bytecode() && is_watched() {
                self.tell_changed_variables(number, world);
            }
        }
        if self.ping.is_due(now, PING) {
            let pings = self.greeted_clients().into_iter().map(|id| (id, reply::ping()));
            self.outbox.extend(pings);
        }
    }

    fn tell_changed_variables(&mut self, number: usize, world: &World) {
        let changed = self.nodes[number].changed_variables(world);
        if !changed.is_empty() {
            let values = changed.iter().map(|(name, values)| (name.as_str(), values.as_slice()));
            let news = reply::variables(self.nodes[number].id(), values, self.date);
            self.tell_watchers(number, watch::VARIABLES, &news);
        }
    }

    fn tell_watchers(&mut self, number: usize, flag: u32, message: &[u8]) {
        let watchers = self
            .clients
            .iter()
            .filter(|(_, client)| client.watches[number] & flag != 0);
        self.outbox.extend(watchers.map(|(id, _)| (*id, message.to_vec())));
    }

    fn greeted_clients(&self) -> Vec<ClientId> {
        let greeted = self.clients.iter().filter(|(_, client)| client.is_greeted);
        greeted.map(|(id, _)| *id).collect()
    }

    fn change(&mut self, number: usize, world: &World, change: impl FnOnce(&mut Node)) {
        change(&mut self.nodes[number]);
        self.announce(number, world);
    }

    fn announce(&mut self, number: usize, world: &World) {
        for id in self.greeted_clients() {
            let news = reply::nodes(&[self.view(number, id, world)], self.clients[&id].is_local);
            self.outbox.push_back((id, news));
        }
    }

    fn list_of_nodes(&self, client: ClientId, world: &World) -> Vec<u8> {
        let present = (0..self.nodes.len()).filter(|number| self.nodes[*number].is_on);
        let views: Vec<_> = present.map(|number| self.view(number, client, world)).collect();
        reply::nodes(&views, self.clients[&client].is_local)
    }

    fn view(&self, number: usize, client: ClientId, world: &World) -> NodeView<'_> {
        let node = &self.nodes[number];
        let status = match node.locked_by {
            _ if !node.is_on => NodeStatus::Disconnected,
            None => NodeStatus::Available,
            Some(holder) if holder == client => NodeStatus::Ready,
            Some(_) => NodeStatus::Busy,
        };
        NodeView {
            id: node.id(),
            group: node.group(),
            status,
            name: &node.name,
            firmware: world.robots[number].thymio.firmware().version(),
        }
    }
}

#[cfg(any(test, fuzzing))]
pub mod examples;
#[cfg(test)]
mod tests;
