//! Writes to standard output and standard error in such a way that a blocked write cannot keep Ctrl-C from stopping the
//! motors.
//!
//! A write to a full pipe blocks until somebody reads from it. So once signals are caught and only set the interrupt
//! flag, each stream is written by its own thread, and the caller stops waiting for that thread when the flag is set.

use std::io;
use std::io::Write;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use crate::native::interrupt;

/// How often the interrupt flag is checked while waiting for a write to finish.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// The timeout for each pending write at the end of an interrupted command. When it expires, the remaining text is
/// dropped.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);

static WRITERS: [Mutex<Option<Writer>>; 2] = [Mutex::new(None), Mutex::new(None)];

#[derive(Clone, Copy)]
pub enum Stream {
    Output,
    Errors,
}

impl Stream {
    fn writer(self) -> MutexGuard<'static, Option<Writer>> {
        WRITERS[self as usize].lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write_blocking(self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Output => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Self::Errors => io::stderr().write_all(bytes),
        }
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if interrupt::is_caught() {
            self.writer().get_or_insert_with(|| Writer::start(*self)).write(bytes)?;
        } else {
            self.write_blocking(bytes)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Waits for the writer threads to finish any writes that an interrupt left pending. Call this before the process
/// exits.
pub fn finish() {
    for stream in [Stream::Output, Stream::Errors] {
        if let Some(writer) = stream.writer().as_mut() {
            while writer.unwritten > 0 && writer.results.recv_timeout(SHUTDOWN_GRACE).is_ok() {
                writer.unwritten -= 1;
            }
        }
    }
}

struct Writer {
    texts: Sender<Vec<u8>>,
    results: Receiver<io::Result<()>>,
    /// The number of writes that were sent to the thread, and whose results have not been received yet.
    unwritten: usize,
}

impl Writer {
    fn start(stream: Stream) -> Self {
        let (texts, inbox) = mpsc::channel::<Vec<u8>>();
        let (outbox, results) = mpsc::channel();
        std::thread::spawn(move || {
            for text in inbox {
                if outbox.send(stream.write_blocking(&text)).is_err() {
                    break;
                }
            }
        });
        Self {
            texts,
            results,
            unwritten: 0,
        }
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        // If an earlier write is still pending after an interrupt, do not wait again for every further line.
        let timeout = if self.unwritten > 0 {
            Duration::ZERO
        } else {
            POLL_INTERVAL
        };
        self.texts.send(bytes.to_vec()).map_err(io::Error::other)?;
        self.unwritten += 1;
        while self.unwritten > 0 {
            match self.results.recv_timeout(timeout) {
                Ok(result) => {
                    self.unwritten -= 1;
                    result?;
                }
                Err(_) if interrupt::is_raised() => break,
                Err(_) => {}
            }
        }
        Ok(())
    }
}

/// Prints a line on standard error. It is for messages to the user that are not the command's result.
pub(super) fn tell(line: impl std::fmt::Display) {
    // An error is ignored, because there is nowhere to report that standard error has failed.
    let _ = Stream::Errors.write_all(format!("{line}\n").as_bytes());
}

/// Replaces the control characters in `name`, so that printing it cannot send escape sequences to the terminal.
pub fn printable(name: &str) -> String {
    name.replace(char::is_control, "\u{fffd}")
}
