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
use crate::robots::table::TimedEvent;

pub trait View {
    fn show(&mut self, event: &TimedEvent) -> Result<(), Failure>;

    /// Passes on what people have typed, and draws whatever is due. It is called at every step.
    fn serve(&mut self, classroom: &mut Classroom) -> Result<(), Failure>;

    fn close(&mut self) {}
}

/// The lines of standard input, as they come.
pub fn typed_lines() -> mpsc::Receiver<String> {
    let (sender, receiver) = mpsc::sync_channel(16);
    std::thread::spawn(move || {
        for bytes in std::io::stdin().lock().split(b'\n').map_while(Result::ok) {
            let (line, ..) = encoding_rs::UTF_8.decode(&bytes);
            if sender.send(line.trim().to_owned()).is_err() {
                break;
            }
        }
    });
    receiver
}
