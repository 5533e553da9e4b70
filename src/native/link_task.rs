//! One real link: a task that opens a serial port or a socket, and opens it again whenever it is lost.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use bytes::{Bytes, BytesMut};
use serialport::{ClearBuffer, SerialPort};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
use tokio_serial::{SerialPortBuilderExt, SerialStream};

use super::usb_detection;
use super::usb_reconnect::Replug;
use crate::robots::transport::target::Endpoint;
use crate::robots::transport::{OpenError, QUIET_ON_A_DONGLE};

const BAUD: u32 = 115_200;
/// A Thymio drops what it is sent just after its port opens.
const SETTLE: Duration = Duration::from_millis(200);
const CONNECT: Duration = Duration::from_secs(4);
const REOPEN: Duration = Duration::from_millis(250);
/// For how long a serial port's first opening is tried again, since its last user may only just have let go.
/// It must end well before `doctor` stops listening, or the robot would be blamed for its port.
const FIRST_OPENING: Duration = Duration::from_secs(2);
const STUCK_WRITE: Duration = Duration::from_secs(2);
/// Time for the last write to leave a serial port, before the port is closed.
const LAST_WRITE: Duration = Duration::from_millis(50);

pub enum WireEvent {
    /// It is open, perhaps under another name than at first.
    Up(Endpoint),
    Down,
    Read(Bytes),
    Failed(OpenError),
}

pub enum WireCommand {
    Write(Bytes),
    Flush,
}

trait WireStream: AsyncRead + AsyncWrite + Unpin + Send {
    /// Lowers or raises DTR, if there is such a line.
    fn set_dtr(&mut self, _high: bool) {}

    /// Gives up whatever was written and has not left yet.
    fn discard_output(&mut self) {}

    fn is_socket(&self) -> bool {
        false
    }
}

impl WireStream for TcpStream {
    fn is_socket(&self) -> bool {
        true
    }
}

impl WireStream for SerialStream {
    fn set_dtr(&mut self, high: bool) {
        // RTS goes low first: high beside a low DTR, it puts a dongle into its configuration mode.
        if let Err(error) = self
            .write_request_to_send(false)
            .and_then(|()| self.write_data_terminal_ready(high))
        {
            tracing::debug!("cannot set DTR, as on any pseudo-terminal: {error}");
        }
    }

    fn discard_output(&mut self) {
        if let Err(error) = self.clear(ClearBuffer::Output) {
            tracing::debug!("cannot discard the output, as on any unplugged port: {error}");
        }
    }
}

/// A stream that can be closed even if its robot has stopped reading.
struct Opened(Box<dyn WireStream>);

impl Drop for Opened {
    fn drop(&mut self) {
        // On Windows, a port stays open for as long as one of its writes is under way.
        self.0.discard_output();
    }
}

async fn open_first(endpoint: &Endpoint) -> Result<Opened, OpenError> {
    let deadline = Instant::now() + FIRST_OPENING;
    loop {
        match open(endpoint).await {
            Err(error) if may_be_held(&error) && Instant::now() < deadline => {
                tracing::debug!("trying {endpoint} again: {error:?}");
                sleep(REOPEN).await;
            }
            result => return result,
        }
    }
}

async fn open_again(replug: &mut Replug) -> Option<Opened> {
    let own = replug.endpoint();
    for candidate in replug.candidates(&usb_detection::thymio_ports()) {
        // The name is taken before the port opens, since the other links run while it settles.
        replug.take_name(candidate.clone());
        if let Ok(opened) = open(&candidate).await {
            return Some(opened);
        }
    }
    replug.take_name(own);
    None
}

/// On Windows, serialport gives a held port the same kind of error as a missing one, so both are tried again there.
fn may_be_held(error: &OpenError) -> bool {
    match error {
        OpenError::Refused(_) | OpenError::NoPermission(_) => true,
        OpenError::Missing(_) => cfg!(windows),
        OpenError::Socket(_) | OpenError::NoThymio | OpenError::SeveralThymios(_) => false,
    }
}

fn why_unopened(path: &str, error: &serialport::Error) -> OpenError {
    let words = error.to_string();
    // A port of Windows is no file.
    let is_present = Path::new(path).exists() || usb_detection::thymio_ports().iter().any(|port| port.path == path);
    if cfg!(unix) && error.kind == serialport::ErrorKind::Io(io::ErrorKind::PermissionDenied) {
        OpenError::NoPermission(words)
    } else if is_present {
        OpenError::Refused(words)
    } else {
        OpenError::Missing(words)
    }
}

async fn open(endpoint: &Endpoint) -> Result<Opened, OpenError> {
    let path = match endpoint {
        Endpoint::Tcp { host, port } => {
            let unconnected = |error: io::Error| OpenError::Socket(error.to_string());
            let connected = timeout(CONNECT, TcpStream::connect((host.as_str(), *port))).await;
            let stream = connected
                .unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into()))
                .map_err(unconnected)?;
            stream.set_nodelay(true).map_err(unconnected)?;
            return Ok(Opened(Box::new(stream)));
        }
        Endpoint::Serial(path) => path.clone(),
        Endpoint::OnlyThymio => match usb_detection::thymio_ports().as_slice() {
            [] => return Err(OpenError::NoThymio),
            [only] => only.path.clone(),
            several => {
                return Err(OpenError::SeveralThymios(
                    several.iter().map(|port| port.path.clone()).collect(),
                ));
            }
        },
    };
    let mut stream = tokio_serial::new(&path, BAUD)
        .open_native_async()
        .map_err(|error| why_unopened(&path, &error))?;
    // Not `dtr_on_open`: on Windows the port is opened a second time, which lowers DTR again.
    stream.set_dtr(true);
    let is_dongle = usb_detection::is_dongle(endpoint) == Some(true);
    sleep(if is_dongle { QUIET_ON_A_DONGLE } else { SETTLE }).await;
    Ok(Opened(Box::new(stream)))
}

pub struct Wire {
    pub id: usize,
    pub inbox: mpsc::Receiver<WireCommand>,
    pub news: mpsc::Sender<(usize, WireEvent)>,
}

impl Wire {
    async fn tell(&self, news: WireEvent) {
        // Nobody listens only while the host shuts down.
        let _ = self.news.send((self.id, news)).await;
    }

    pub async fn keep_open(mut self, mut replug: Replug) {
        replug.note_loss(usb_detection::thymio_ports());
        let mut opened = match open_first(&replug.endpoint()).await {
            Ok(stream) => Some(stream),
            Err(cause) => {
                self.tell(WireEvent::Failed(cause)).await;
                None
            }
        };
        while !self.inbox.is_closed() || opened.is_some() {
            let Some(stream) = opened else {
                sleep(REOPEN).await;
                opened = open_again(&mut replug).await;
                continue;
            };
            let endpoint = replug.endpoint();
            replug.note_opened(&usb_detection::thymio_ports());
            while self.inbox.try_recv().is_ok() {}
            self.tell(WireEvent::Up(endpoint.clone())).await;
            let Err(error) = self.carry(stream).await else { return };
            tracing::info!("lost {endpoint}: {error}");
            self.tell(WireEvent::Down).await;
            replug.note_loss(usb_detection::thymio_ports());
            opened = None;
        }
    }

    /// Takes the stream, so that a lost port is closed at once and can come back under its old name.
    async fn carry(&mut self, mut opened: Opened) -> io::Result<()> {
        let stream = &mut opened.0;
        let mut buffer = BytesMut::new();
        loop {
            buffer.reserve(4096);
            tokio::select! {
                read = stream.read_buf(&mut buffer) => match read? {
                    0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                    _ => self.tell(WireEvent::Read(buffer.split().freeze())).await,
                },
                command = self.inbox.recv() => match command {
                    // Never `flush`: on a serial port it blocks the thread.
                    Some(WireCommand::Write(bytes)) => timeout(STUCK_WRITE, stream.write_all(&bytes)).await??,
                    Some(WireCommand::Flush) => {
                        stream.set_dtr(false);
                        sleep(SETTLE / 4).await;
                        stream.set_dtr(true);
                        sleep(SETTLE).await;
                    }
                    // Aseba Playground crashes if a client comes before it has noticed the last one leave.
                    None if stream.is_socket() => {
                        stream.shutdown().await?;
                        return tokio::io::copy(stream, &mut tokio::io::sink()).await.map(drop);
                    }
                    None => {
                        sleep(LAST_WRITE).await;
                        return Ok(());
                    }
                },
            }
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// No file is closed to root, who may be running the tests, so the error is made by hand.
    #[test]
    fn a_port_without_permission_is_told_from_one_that_is_held_or_missing() {
        let why = |path, kind| why_unopened(path, &io::Error::from(kind).into());
        assert!(matches!(
            why("/dev/null", io::ErrorKind::PermissionDenied),
            OpenError::NoPermission(_)
        ));
        assert!(matches!(
            why("/dev/null", io::ErrorKind::ResourceBusy),
            OpenError::Refused(_)
        ));
        assert!(matches!(
            why("/no/such/port", io::ErrorKind::NotFound),
            OpenError::Missing(_)
        ));
    }
}
