//! One run of the Morpion process during a term. It connects the classroom, the workshop and the room (access from
//! other devices on the network) in the same way as the web server does.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use jiff::ZonedDateTime;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use crate::campaign::virtual_computer::VirtualComputer;
use crate::classroom::room_access::{Room, RoomListener};
use crate::classroom::storage::DataFolders;
use crate::classroom::storage::room_permission::Network;
use crate::classroom::workshop::{VisitorId, Workshop};
use crate::classroom::{Action, Classroom, Environment, MatchOptions, Output};
use crate::games::rules::scramble;
use crate::games::runtime_game::GameList;
use crate::robots::table::Event;

pub const TEACHER: VisitorId = 0;
pub const TABLETS: [VisitorId; 3] = [1, 2, 3];

pub struct TermHost {
    pub classroom: Classroom,
    pub workshop: Workshop,
    pub room: Room,
    listener: VirtualListener,
    computer: VirtualComputer,
    /// The id of the simulated network that the computer is connected to.
    network: u8,
    workshop_due: Duration,
}

/// A fake listener that opens no socket. It holds the room's URL while it is listening, and `None` otherwise.
#[derive(Default)]
struct VirtualListener(Option<String>);

impl RoomListener for VirtualListener {
    fn listen(&mut self, network: &Network, _: Option<&str>) -> io::Result<String> {
        Ok(self.0.insert(format!("http://{}:8642/", network.address)).clone())
    }

    fn stop_listening(&mut self) {
        self.0 = None;
    }
}

/// The events and messages that one step of the host has produced.
#[derive(Default)]
pub struct HostOutput {
    /// Whether the classroom's state may have changed.
    pub has_news: bool,
    pub events: Vec<Event>,
    pub workshop_messages: Vec<(VisitorId, Value)>,
}

/// Returns a new, unique token for the workshop. It need not be random, since no check depends on its value.
fn secret() -> [u8; 16] {
    static COUNT: AtomicU64 = AtomicU64::new(1);
    u128::from(scramble(COUNT.fetch_add(1, Ordering::Relaxed))).to_le_bytes()
}

impl TermHost {
    pub fn start(computer: &VirtualComputer, folders: &DataFolders, options: MatchOptions, network: u8) -> Self {
        let mut workshop = Workshop::new(&folders.real, secret);
        for visitor in [TEACHER].into_iter().chain(TABLETS) {
            workshop.arrive(visitor, visitor == TEACHER, visitor.to_string());
        }
        let mut host = Self {
            classroom: Classroom::new(
                Box::new(computer.clone()),
                folders.clone(),
                options,
                GameList::default(),
            ),
            workshop,
            room: Room::new(folders.real.clone()),
            listener: VirtualListener::default(),
            computer: computer.clone(),
            network,
            workshop_due: Duration::ZERO,
        };
        if let Some(url) = host.workshop.earlier_room() {
            host.room.ask_to_reopen(&url);
        }
        host.poll_network(network);
        host
    }

    /// Tells the room which network the computer is on, so that the room can close or reopen. The real web server does
    /// this every few seconds.
    pub fn poll_network(&mut self, network: u8) {
        self.network = network;
        let (networks, now) = self.networks_and_date();
        self.room
            .follow(&networks, &now, &mut self.listener)
            .expect("a virtual listener never fails");
    }

    /// Returns the computer's current network and the date. All simulated networks give the computer the same IP
    /// address, and differ only in their router.
    fn networks_and_date(&self) -> ([Network; 1], ZonedDateTime) {
        let network = Network {
            address: "192.168.1.20".to_owned(),
            interface: "wireless".to_owned(),
            router: Some(self.network.to_string()),
        };
        ([network], self.computer.date().to_zoned_datetime(TimeZone::UTC))
    }

    /// Handles an action from the teacher's page. Returns the JSON reply, which may be null, or `None` if the action is
    /// refused.
    pub fn send(&mut self, action: Action) -> Option<Value> {
        match action {
            Action::OpenRoom => {
                let (networks, now) = self.networks_and_date();
                self.room.open(&networks, &now, &mut self.listener).ok()?;
                self.workshop.set_room(self.listener.0.clone()?);
            }
            Action::CloseRoom => self.room.close(&mut self.listener).ok()?,
            action => return self.classroom.handle(action).ok().map(|reply| json!(reply)),
        }
        Some(Value::Null)
    }

    pub fn send_to_workshop(&mut self, visitor: VisitorId, action: &Value, now: Duration) {
        self.workshop.handle(visitor, &action.to_string(), now);
        self.workshop_due = now;
    }

    pub fn step(&mut self, now: Duration) -> HostOutput {
        let mut output = HostOutput::default();
        let before = (self.classroom.stage(), self.classroom.is_busy());
        self.classroom.set_room(self.listener.0.clone());
        self.classroom.step(now);
        output.has_news = before != (self.classroom.stage(), self.classroom.is_busy());
        while let Some(next) = self.classroom.poll_output() {
            output.has_news = true;
            match next {
                Output::Event(timed) => output.events.push(timed.event),
                Output::ReopenRoom(url) => {
                    self.room.ask_to_reopen(&url);
                    self.poll_network(self.network);
                }
                Output::Failed(problem) => tracing::info!("{problem:?}"),
                _ => {}
            }
        }
        while now >= self.workshop_due {
            self.workshop_due = now + self.workshop.step(now);
        }
        while let Some((visitor, message)) = self.workshop.poll_message() {
            let message = serde_json::from_str(&message).expect("the workshop sends JSON");
            output.workshop_messages.push((visitor, message));
        }
        output
    }
}
