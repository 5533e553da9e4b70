//! One run of Morpion during a term: the classroom, the workshop and the room, connected as the web server connects them.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::any_game::GameList;
use crate::campaign::virtual_computer::VirtualComputer;
use crate::classroom::{Action, Classroom, MatchOptions, Output};
use crate::game::scramble;
use crate::storage::DataFolders;
use crate::table::Event;
use crate::workshop::{VisitorId, Workshop};

pub const TEACHER: VisitorId = 0;
pub const TABLETS: [VisitorId; 3] = [1, 2, 3];

pub struct Host {
    pub classroom: Classroom,
    pub workshop: Workshop,
    pub room: Option<String>,
    workshop_due: Duration,
}

/// What one step of the host has produced.
#[derive(Default)]
pub struct HostOutput {
    /// Whether the classroom's state may have changed.
    pub has_news: bool,
    pub events: Vec<Event>,
    pub workshop_messages: Vec<(VisitorId, Value)>,
}

/// Secrets only have to differ from each other. No check depends on their values.
fn secret() -> [u8; 16] {
    static COUNT: AtomicU64 = AtomicU64::new(1);
    u128::from(scramble(COUNT.fetch_add(1, Ordering::Relaxed))).to_le_bytes()
}

impl Host {
    pub fn start(computer: &VirtualComputer, folders: &DataFolders, options: MatchOptions) -> Self {
        let mut workshop = Workshop::new(folders.real.clone(), secret);
        for visitor in [TEACHER].into_iter().chain(TABLETS) {
            workshop.arrive(visitor, visitor == TEACHER);
        }
        Self {
            classroom: Classroom::new(
                Box::new(computer.clone()),
                folders.clone(),
                options,
                GameList::default(),
            ),
            room: workshop.earlier_room(),
            workshop,
            workshop_due: Duration::ZERO,
        }
    }

    /// Returns the reply, which may be null, or `None` if the action is refused.
    pub fn send(&mut self, action: Action) -> Option<Value> {
        if matches!(action, Action::OpenRoom) {
            self.room = Some("http://192.168.1.20:8642/".to_owned());
            self.workshop.set_room("http://192.168.1.20:8642/".to_owned());
            return Some(Value::Null);
        }
        self.classroom.handle(action).ok().map(|reply| json!(reply))
    }

    pub fn send_to_workshop(&mut self, visitor: VisitorId, action: &Value, now: Duration) {
        self.workshop.handle(visitor, &action.to_string(), now);
        self.workshop_due = now;
    }

    pub fn step(&mut self, now: Duration) -> HostOutput {
        let mut output = HostOutput::default();
        let before = (self.classroom.stage(), self.classroom.is_busy());
        self.classroom.set_room(self.room.clone());
        self.classroom.step(now);
        output.has_news = before != (self.classroom.stage(), self.classroom.is_busy());
        while let Some(next) = self.classroom.poll_output() {
            output.has_news = true;
            match next {
                Output::Event(timed) => output.events.push(timed.event),
                Output::ReopenRoom(address) => self.room = Some(address),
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
