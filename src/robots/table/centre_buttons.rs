//! Detects presses on the robots' centre buttons, which people use to choose a robot for a role.

use crate::robots::bus::Session;

#[derive(Clone, Debug, Default)]
pub struct CentreButtons {
    /// For each session, its connection count when polling of its button began. Polling is set up again
    /// after a reconnection.
    watched: Vec<Option<u32>>,
    /// The sessions whose button has been seen released. Only their presses count, so a button that was already held
    /// down does not choose a robot.
    released: Vec<usize>,
}

impl CentreButtons {
    /// Whether the centre button of the robot of session `index` is pressed. This replaces the session's watched
    /// variables by that button.
    pub fn is_pressed(&mut self, index: usize, session: &mut Session) -> bool {
        let Some(button) = session.description().and_then(|node| node.place("button.center")) else {
            return false;
        };
        self.watched.resize(self.watched.len().max(index + 1), None);
        if self.watched[index].replace(session.connection_count()) != Some(session.connection_count()) {
            session.watch(button.range());
            return false;
        }
        if session.watched() == Some(vec![0]) && !self.released.contains(&index) {
            self.released.push(index);
        }
        self.released.contains(&index) && session.watched() == Some(vec![1])
    }
}
