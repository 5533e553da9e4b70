//! Standard output and standard error, which must not keep Ctrl-C from stopping the motors.
//!
//! A write blocks for as long as nobody reads it. So once signals only raise a flag, each stream is written by a
//! thread of its own, and the caller waits for that thread only until the flag is raised.

use std::io;
use std::io::Write;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use crate::native::interrupt;

/// Between two looks at the flag.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long a stream may take no text at the end of an interrupted command, before the rest is given up.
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

/// Lets the text that was not waited for come out, before the process ends.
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
    /// How many texts the thread has yet to report on.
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
        // A stream that was given up on before is not waited for again, line after line.
        let patience = if self.unwritten > 0 {
            Duration::ZERO
        } else {
            POLL_INTERVAL
        };
        self.texts.send(bytes.to_vec()).map_err(io::Error::other)?;
        self.unwritten += 1;
        while self.unwritten > 0 {
            match self.results.recv_timeout(patience) {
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

/// Tells the user something that is not the result.
pub(super) fn tell(line: impl std::fmt::Display) {
    // With standard error gone there is nobody left to tell.
    let _ = Stream::Errors.write_all(format!("{line}\n").as_bytes());
}

/// A name for a terminal, which it must not command.
pub fn printable(name: &str) -> String {
    name.replace(char::is_control, "\u{fffd}")
}
