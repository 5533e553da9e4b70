//! The task behind one link to real robots. It opens a serial port or a socket, and reopens it whenever the connection
//! is lost.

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
use crate::robots::transport::{DONGLE_OPEN_DELAY, OpenError};

const BAUD: u32 = 115_200;
/// How long to wait after opening a serial port, because a Thymio drops what it is sent just after its port opens.
const SETTLE_DELAY: Duration = Duration::from_millis(200);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);
const REOPEN_INTERVAL: Duration = Duration::from_millis(250);
/// How long the first attempt to open a serial port is retried, since another program may only just have closed the
/// port. This must be well below the timeout of `doctor`, which would otherwise blame the robot for a problem with its
/// port.
const FIRST_OPEN_TIMEOUT: Duration = Duration::from_secs(2);
const WRITE_TIMEOUT: Duration = Duration::from_secs(2);
/// Time for the last write to leave a serial port, before the port is closed.
const DRAIN_DELAY: Duration = Duration::from_millis(50);

pub enum WireEvent {
    /// The link has opened at this endpoint, which may differ from the original one if the device was replugged.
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
    /// Lowers or raises a serial port's DTR line. Does nothing on a socket.
    fn set_dtr(&mut self, _high: bool) {}

    /// Discards any bytes that were written but not yet transmitted.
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
        // RTS is lowered first, because a high RTS with a low DTR puts a dongle into its configuration mode.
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

/// An open port or socket that discards its pending output when it is dropped, so that it closes even if the robot has
/// stopped reading.
struct OpenStream(Box<dyn WireStream>);

impl Drop for OpenStream {
    fn drop(&mut self) {
        // On Windows, a port stays open for as long as one of its writes is under way.
        self.0.discard_output();
    }
}

async fn open_first(endpoint: &Endpoint) -> Result<OpenStream, OpenError> {
    let deadline = Instant::now() + FIRST_OPEN_TIMEOUT;
    loop {
        match open(endpoint).await {
            Err(error) if may_be_busy(&error) && Instant::now() < deadline => {
                tracing::debug!("trying {endpoint} again: {error:?}");
                sleep(REOPEN_INTERVAL).await;
            }
            result => return result,
        }
    }
}

async fn open_again(replug: &mut Replug) -> Option<OpenStream> {
    let own = replug.endpoint();
    for candidate in replug.candidates(&usb_detection::thymio_ports()) {
        // Reserve the port's name before opening it, so that no other link tries it during the delay after opening.
        replug.take_name(candidate.clone());
        if let Ok(opened) = open(&candidate).await {
            return Some(opened);
        }
    }
    replug.take_name(own);
    None
}

/// Whether the error may mean that another program has the port open, so that a retry may succeed. On Windows,
/// `serialport` reports a busy port and a missing one with the same kind of error, so both are retried there.
fn may_be_busy(error: &OpenError) -> bool {
    match error {
        OpenError::Refused(_) | OpenError::NoPermission(_) => true,
        OpenError::Missing(_) => cfg!(windows),
        OpenError::Socket(_) | OpenError::NoThymio | OpenError::SeveralThymios(_) => false,
    }
}

fn classify_open_error(path: &str, error: &serialport::Error) -> OpenError {
    let words = error.to_string();
    // On Windows a serial port is not a file, so the list of USB ports is checked too.
    let is_present = Path::new(path).exists() || usb_detection::thymio_ports().iter().any(|port| port.path == path);
    if cfg!(unix) && error.kind == serialport::ErrorKind::Io(io::ErrorKind::PermissionDenied) {
        OpenError::NoPermission(words)
    } else if is_present {
        OpenError::Refused(words)
    } else {
        OpenError::Missing(words)
    }
}

async fn open(endpoint: &Endpoint) -> Result<OpenStream, OpenError> {
    let path = match endpoint {
        Endpoint::Tcp { host, port } => {
            let unconnected = |error: io::Error| OpenError::Socket(error.to_string());
            let connected = timeout(CONNECT_TIMEOUT, TcpStream::connect((host.as_str(), *port))).await;
            let stream = connected
                .unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into()))
                .map_err(unconnected)?;
            stream.set_nodelay(true).map_err(unconnected)?;
            return Ok(OpenStream(Box::new(stream)));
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
        .map_err(|error| classify_open_error(&path, &error))?;
    // DTR is raised here and not with `dtr_on_open`, because on Windows the port is opened a second time, which lowers
    // DTR again.
    stream.set_dtr(true);
    let is_dongle = usb_detection::is_dongle(endpoint) == Some(true);
    sleep(if is_dongle { DONGLE_OPEN_DELAY } else { SETTLE_DELAY }).await;
    Ok(OpenStream(Box::new(stream)))
}

pub struct Wire {
    pub id: usize,
    pub inbox: mpsc::Receiver<WireCommand>,
    pub news: mpsc::Sender<(usize, WireEvent)>,
}

impl Wire {
    async fn tell(&self, news: WireEvent) {
        // Sending fails only while the host is shutting down, so the error is ignored.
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
                sleep(REOPEN_INTERVAL).await;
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

    /// Passes bytes between the stream and the transport, until the transport closes the link (`Ok`) or the stream
    /// fails. The stream is taken by value, so that a lost port is closed at once and the device can come back under
    /// its old name.
    async fn carry(&mut self, mut opened: OpenStream) -> io::Result<()> {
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
                    // Never call `flush` after the write: on a serial port it blocks the thread.
                    Some(WireCommand::Write(bytes)) => timeout(WRITE_TIMEOUT, stream.write_all(&bytes)).await??,
                    Some(WireCommand::Flush) => {
                        stream.set_dtr(false);
                        sleep(SETTLE_DELAY / 4).await;
                        stream.set_dtr(true);
                        sleep(SETTLE_DELAY).await;
                    }
                    // Wait for the peer to close too. Aseba Playground crashes if a client connects before it has
                    // noticed that the previous one left.
                    None if stream.is_socket() => {
                        stream.shutdown().await?;
                        return tokio::io::copy(stream, &mut tokio::io::sink()).await.map(drop);
                    }
                    None => {
                        sleep(DRAIN_DELAY).await;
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

    /// The errors are constructed directly, because the tests may run as root, who is never denied permission to a
    /// file.
    #[test]
    fn a_port_without_permission_is_told_from_one_that_is_held_or_missing() {
        let why = |path, kind| classify_open_error(path, &io::Error::from(kind).into());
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
