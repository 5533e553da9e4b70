//! How a terminal shows a match, and how people at the keyboard act on it.

pub mod event_text;
mod full_screen;
mod line_output;
mod paper;

use std::io::BufRead;
use std::sync::mpsc;

pub use full_screen::Screen;
pub use line_output::Lines;

use super::Failure;
use crate::classroom::Classroom;
use crate::message::decode;
use crate::robots::table::TimedEvent;

pub trait View {
    fn show(&mut self, event: &TimedEvent) -> Result<(), Failure>;

    /// Passes keyboard input to the classroom, and redraws the view if that is due. The main loop calls it at every
    /// step.
    fn serve(&mut self, classroom: &mut Classroom) -> Result<(), Failure>;

    fn close(&mut self) {}
}

/// Starts a thread that reads standard input, and returns a channel that receives each line, trimmed.
pub fn typed_lines() -> mpsc::Receiver<String> {
    let (sender, receiver) = mpsc::sync_channel(16);
    std::thread::spawn(move || {
        for bytes in std::io::stdin().lock().split(b'\n').map_while(Result::ok) {
            let line = decode(&bytes);
            if sender.send(line.trim().to_owned()).is_err() {
                break;
            }
        }
    });
    receiver
}
