//! Implements the Thymio Device Manager's protocol for simulated robots. `docs/reference/device-manager.md` lists the supported
//! requests. The caller owns the sockets, and drives a [`DeviceManager`] as follows:
//!
//! 1. Report each client that connects or disconnects, and pass clients' messages to [`DeviceManager::handle`].
//! 2. Pass the robots' messages to [`DeviceManager::hear`], and call [`DeviceManager::step`].
//! 3. Send each message that [`DeviceManager::poll_message`] returns to the one client that it is for.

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
use request::{ClientRequest, NodeRequest};

use super::world::World;
use crate::aseba::message::Message;
use crate::robots::bus::Repeat;

const VARIABLES_POLL: Duration = Duration::from_millis(100);
const PING: Duration = Duration::from_millis(2500);

/// The flags of a `WatchNode` request, which select the notifications that a client subscribes to.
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
    /// Whether the client runs on this computer. A local client may rename or stop any robot without holding its lock.
    is_local: bool,
    has_handshaken: bool,
    /// The client's subscriptions: one set of [`watch`] flags for each node.
    watches: Vec<u32>,
}

pub struct DeviceManager {
    /// One node for each of the world's robots, in the same order.
    nodes: Vec<Node>,
    clients: BTreeMap<ClientId, Client>,
    outbox: VecDeque<(ClientId, Vec<u8>)>,
    websocket_port: u16,
    /// The wall-clock time at the last [`Self::step`], since the Unix epoch. Notifications carry it as their timestamp.
    date: Duration,
    poll: Repeat,
    ping: Repeat,
}

/// Whether `message` is the handshake with which a Device Manager client begins its connection.
pub fn is_handshake(message: &[u8]) -> bool {
    matches!(request::decode(message), Ok(ClientRequest::Handshake { .. }))
}

impl DeviceManager {
    /// Creates a manager for the world's robots. `names` must have one name for each robot.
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

    /// Takes note that the world has begun again, without the programs that clients had loaded.
    pub fn forget_programs(&mut self, world: &World) {
        for node in &mut self.nodes {
            node.forget_program(world);
        }
    }

    pub fn arrive(&mut self, id: ClientId, is_local: bool) {
        let watches = vec![0; self.nodes.len()];
        self.clients.insert(
            id,
            Client {
                is_local,
                has_handshaken: false,
                watches,
            },
        );
    }

    /// Removes a client that has disconnected, and releases its locks. The programs that it loaded keep running.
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
            ClientRequest::Handshake { oldest, newest } if !client.has_handshaken => {
                self.answer_handshake(from, (oldest..=newest).contains(&PROTOCOL_VERSION))?;
                self.list_of_nodes(from, world)
            }
            _ if !client.has_handshaken => return Err(DisconnectReason::NoHandshake),
            ClientRequest::Handshake { .. } | ClientRequest::Ignored => return Ok(()),
            ClientRequest::ListNodes => self.list_of_nodes(from, world),
            ClientRequest::Unsupported { id } => reply::refused(id, RequestError::UnknownError),
            ClientRequest::About {
                id,
                target,
                node_request,
            } => {
                // Like the real Device Manager, send the reply before any notifications that the request causes.
                let place = self.outbox.len();
                let answer = self.handle_node_request(from, id, &target, node_request, world);
                let answer = answer.unwrap_or_else(|refusal| reply::refused(id, refusal));
                self.outbox.insert(place, (from, answer));
                return Ok(());
            }
        };
        self.outbox.push_back((from, answer));
        Ok(())
    }

    fn answer_handshake(&mut self, id: ClientId, is_compatible: bool) -> Result<(), DisconnectReason> {
        let client = self.clients.get_mut(&id).expect("it has arrived");
        client.has_handshaken = is_compatible;
        let version = if is_compatible { PROTOCOL_VERSION } else { 0 };
        let handshake = reply::handshake(version, client.is_local, self.websocket_port, node::uuid(b'm', 0));
        self.outbox.push_back((id, handshake));
        if is_compatible {
            Ok(())
        } else {
            Err(DisconnectReason::OtherVersion)
        }
    }

    /// Carries out a client's request about the node or group `target`, and returns the reply. If the request needs the
    /// node's lock and the client does not hold it, the error is `UnknownNode`, as in the real Device Manager.
    fn handle_node_request(
        &mut self,
        from: ClientId,
        id: u32,
        target: &[u8],
        node_request: NodeRequest,
        world: &mut World,
    ) -> Result<Vec<u8>, RequestError> {
        let is_meant = |node: &Node| node.is_on && (node.id() == target || node.group() == target);
        let number = self.nodes.iter().position(is_meant).ok_or(RequestError::UnknownNode)?;
        let node = &mut self.nodes[number];
        let is_group = node.group() == target;
        let has_lock = node.locked_by == Some(from);
        let is_local = self.clients[&from].is_local;
        match node_request {
            NodeRequest::Watch(flags) => self.watch(from, number, flags, is_group, world),
            NodeRequest::RegisterEvents(events) if has_lock => {
                node.definitions.events = events;
                let news = reply::event_descriptions(node.group(), &node.definitions.events);
                self.notify_watchers(number, watch::EVENT_DESCRIPTIONS, &news);
            }
            NodeRequest::SendEvents(events) if has_lock => node.send_events(events, world)?,
            NodeRequest::SetVariables(values) if has_lock && is_group => {
                node.set_constants(values)?;
                let news = reply::constants(node.group(), &node.definitions.constants);
                self.notify_watchers(number, watch::CONSTANTS, &news);
            }
            NodeRequest::Compile { .. } if has_lock && is_group => return Err(RequestError::UnknownError),
            _ if is_group => return Err(RequestError::UnknownNode),
            NodeRequest::Describe => {
                return Ok(reply::description(
                    id,
                    node.id(),
                    world.robots[number].thymio.description(),
                ));
            }
            NodeRequest::Lock | NodeRequest::Scratchpad if has_lock => {}
            NodeRequest::Lock if node.locked_by.is_some() => return Err(RequestError::NodeBusy),
            NodeRequest::Lock => self.change(number, world, |node| node.locked_by = Some(from)),
            NodeRequest::Unlock if has_lock => self.change(number, world, |node| node.locked_by = None),
            NodeRequest::Rename(name) if is_local => self.change(number, world, |node| node.name = name),
            NodeRequest::SetVariables(values) if has_lock => node.set_variables(values, world)?,
            NodeRequest::Command(command) if has_lock || (is_local && command == node::STOP) => {
                node.command(command, world)?;
            }
            NodeRequest::Compile {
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
                self.notify_watchers(number, watch::VARIABLES, &news);
            }
        }
        Ok(reply::compiled(
            id,
            &compiled,
            world.robots[number].thymio.description(),
        ))
    }

    /// Updates a client's subscriptions to a node or its group, and at once sends the current state of whatever the
    /// client has newly subscribed to.
    fn watch(&mut self, from: ClientId, number: usize, flags: u32, is_group: bool, world: &World) {
        let watched = &mut self.clients.get_mut(&from).expect("it has arrived").watches[number];
        // A request about a group leaves the node's flags unchanged. A request about a node replaces the node's flags,
        // and can set the group's flags but not clear them.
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
            node.clear_last_reported();
        }
        if flags & watch::EXECUTION != 0 {
            news.extend(node.execution_notification(&world.robots[number].thymio.execution_state()));
        }
        self.outbox.extend(news.into_iter().map(|message| (from, message)));
    }

    /// Handles a message that a robot has sent on its link: events and execution states are forwarded to the clients
    /// that watch them.
    pub fn hear(&mut self, robot: usize, message: &Message) {
        let node = &self.nodes[robot];
        match message {
            Message::Event { id, args } => {
                let event = node.definitions.events.get(usize::from(*id));
                if let Some((name, _)) = event.filter(|(_, size)| *size == args.len()) {
                    self.notify_watchers(robot, watch::EVENTS, &reply::event(node.id(), name, args, self.date));
                }
            }
            Message::Report(report) => {
                if let Some(news) = node.execution_notification(report) {
                    self.notify_watchers(robot, watch::EXECUTION, &news);
                }
            }
            _ => {}
        }
    }

    /// Does the periodic work: announces robots that were switched on or off, sends changed variables to their
    /// watchers, and pings the clients. `now` is from a monotonic clock, and `date` is the time since the Unix epoch.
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
            // Skip a robot that has yet to load its new bytecode, because its memory still holds the old program's
            // variables.
            if is_poll_due && is_on && !robot.thymio.awaits_bytecode() && is_watched() {
                self.notify_changed_variables(number, world);
            }
        }
        if self.ping.is_due(now, PING) {
            let pings = self.handshaken_clients().into_iter().map(|id| (id, reply::ping()));
            self.outbox.extend(pings);
        }
    }

    fn notify_changed_variables(&mut self, number: usize, world: &World) {
        let changed = self.nodes[number].changed_variables(world);
        if !changed.is_empty() {
            let values = changed.iter().map(|(name, values)| (name.as_str(), values.as_slice()));
            let news = reply::variables(self.nodes[number].id(), values, self.date);
            self.notify_watchers(number, watch::VARIABLES, &news);
        }
    }

    fn notify_watchers(&mut self, number: usize, flag: u32, message: &[u8]) {
        let watchers = self
            .clients
            .iter()
            .filter(|(_, client)| client.watches[number] & flag != 0);
        self.outbox.extend(watchers.map(|(id, _)| (*id, message.to_vec())));
    }

    fn handshaken_clients(&self) -> Vec<ClientId> {
        let greeted = self.clients.iter().filter(|(_, client)| client.has_handshaken);
        greeted.map(|(id, _)| *id).collect()
    }

    fn change(&mut self, number: usize, world: &World, change: impl FnOnce(&mut Node)) {
        change(&mut self.nodes[number]);
        self.announce(number, world);
    }

    fn announce(&mut self, number: usize, world: &World) {
        for id in self.handshaken_clients() {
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
