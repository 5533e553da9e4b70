//! Watching the robots' centre buttons, by which people say which robot is which.

use crate::robots::bus::Session;

#[derive(Clone, Debug, Default)]
pub struct CentreButtons {
    /// For each session, the connection at which its button was first watched.
    watched: Vec<Option<u32>>,
    /// The sessions whose button has been seen up, so that a finger that is still on it from before chooses nothing.
    released: Vec<usize>,
}

impl CentreButtons {
    /// Whether the robot of session number `index` has its button down. This takes over the session's watched variables.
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
