//! Real links: a task for each serial port or socket, which opens it again whenever it is lost.

use std::time::{Duration, Instant};
use std::{io, thread};

use bytes::{Bytes, BytesMut};
use serialport::{ClearBuffer, SerialPort};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::runtime::Runtime;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_serial::{SerialPortBuilderExt, SerialStream};

use super::target::{Endpoint, Target};
use super::{Connection, Medium, usb};
use crate::node::{Bus, Link, STEP};

const BAUD: u32 = 115_200;
/// A Thymio drops what it is sent just after its port opens.
const SETTLE: Duration = Duration::from_millis(200);
const CONNECT: Duration = Duration::from_secs(4);
const REOPEN: Duration = Duration::from_millis(250);
/// For how long a serial port's first opening is tried again, since its last user may only just have let go.
/// It must end well before `doctor` stops listening, or the robot would be blamed for its port.
const FIRST_OPENING: Duration = Duration::from_secs(2);
const STUCK_WRITE: Duration = Duration::from_secs(2);
const GOODBYE: Duration = Duration::from_millis(300);
/// Time for the last write to leave a serial port, before the port is closed.
const LAST_WRITE: Duration = Duration::from_millis(50);
/// For how long the event loop outlives its ports.
const LINGER: Duration = Duration::from_secs(10);
const QUEUE: usize = 64;

#[derive(Debug, thiserror::Error)]
#[error("cannot open {endpoint}: {cause}")]
pub struct LinkError {
    pub endpoint: Endpoint,
    pub cause: OpenError,
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("{0}")]
    Socket(io::Error),
    #[error("{0}")]
    Serial(serialport::Error),
    #[error("no Thymio is plugged in")]
    NoThymio,
    #[error("several Thymios are plugged in: {}", .0.join(", "))]
    SeveralThymios(Vec<String>),
}

enum News {
    Up(bool),
    Read(Bytes),
    Failed(OpenError),
}

enum Order {
    Write(Bytes),
    Flush,
}

pub struct Wires {
    /// Always there, until the drop.
    runtime: Option<Runtime>,
    endpoints: Vec<Endpoint>,
    orders: Vec<mpsc::Sender<Order>>,
    tasks: JoinSet<()>,
    news: super::Channel<News>,
    began: Instant,
}

/// Opens each target's link, once even if it is shared, with a session for each target in their order.
pub fn connect(targets: &[Target]) -> io::Result<Connection> {
    let (mut wires, mut bus) = (Wires::new()?, Bus::default());
    for target in targets {
        bus.attach(wires.open(&target.endpoint), target.node);
    }
    Ok(Connection::new(Medium::Real(Box::new(wires)), bus))
}

impl Wires {
    fn new() -> io::Result<Self> {
        let runtime = Some(tokio::runtime::Builder::new_current_thread().enable_all().build()?);
        Ok(Self {
            runtime,
            endpoints: Vec::new(),
            orders: Vec::new(),
            tasks: JoinSet::new(),
            news: mpsc::channel(QUEUE),
            began: Instant::now(),
        })
    }

    pub fn endpoints(&self) -> &[Endpoint] {
        &self.endpoints
    }

    /// The index of the link to `endpoint`. If its first opening fails, [`Self::exchange`] says so, once.
    pub fn open(&mut self, endpoint: &Endpoint) -> usize {
        self.endpoints.iter().position(|known| known == endpoint).unwrap_or_else(|| {
            let (orders, inbox) = mpsc::channel(QUEUE);
            let wire = Wire { index: self.endpoints.len(), inbox, news: self.news.0.clone() };
            self.tasks.spawn_on(wire.keep_open(endpoint.clone()), self.runtime.as_ref().expect("not dropped").handle());
            self.endpoints.push(endpoint.clone());
            self.orders.push(orders);
            self.endpoints.len() - 1
        })
    }

    pub(super) fn exchange(&mut self, links: &mut [Link]) -> Result<Duration, LinkError> {
        for (link, orders) in links.iter_mut().zip(&self.orders) {
            let flush = std::mem::take(&mut link.wants_flush).then_some(Order::Flush);
            let write = (!link.outgoing.is_empty()).then(|| Order::Write(link.outgoing.split().freeze()));
            // A full queue loses the frames, which the conversation is made to survive.
            flush.into_iter().chain(write).for_each(|order| drop(orders.try_send(order)));
        }
        let news = &mut self.news.1;
        if let Ok(Some((index, news))) =
            self.runtime.as_ref().expect("not dropped").block_on(async { timeout(STEP, news.recv()).await })
        {
            match news {
                News::Up(is_up) => links[index].set_up(is_up),
                News::Read(bytes) => links[index].incoming.extend_from_slice(&bytes),
                News::Failed(cause) => return Err(LinkError { endpoint: self.endpoints[index].clone(), cause }),
            }
        }
        Ok(self.began.elapsed())
    }
}

impl Drop for Wires {
    fn drop(&mut self) {
        let Some(runtime) = self.runtime.take() else { return };
        self.orders.clear();
        self.news.1.close();
        runtime.block_on(async {
            let all_ended = async { while self.tasks.join_next().await.is_some() {} };
            let _ = timeout(GOODBYE, all_ended).await;
            self.tasks.shutdown().await;
        });
        linger(runtime);
    }
}

/// On Windows, dropping a port only asks the driver to cancel its read. The handle closes when the event loop hears
/// that it has. If the loop ended first, the port would stay open, and refused to everyone, until the process ends.
fn linger(runtime: Runtime) {
    // Nobody waits for this thread, so a name look-up that hangs does not keep the process alive either.
    let lingering = thread::Builder::new().spawn(move || runtime.block_on(async { sleep(LINGER).await }));
    if let Err(error) = lingering {
        tracing::warn!("cannot wait for the ports to close: {error}");
    }
}

trait Stream: AsyncRead + AsyncWrite + Unpin + Send {
    /// Lowers or raises DTR, if there is such a line.
    fn set_dtr(&mut self, _high: bool) {}

    /// Gives up whatever was written and has not left yet.
    fn discard_output(&mut self) {}

    fn is_socket(&self) -> bool {
        false
    }
}

impl Stream for TcpStream {
    fn is_socket(&self) -> bool {
        true
    }
}

impl Stream for SerialStream {
    fn set_dtr(&mut self, high: bool) {
        // RTS goes low first: high beside a low DTR, it puts a dongle into its configuration mode.
        if let Err(error) = self.write_request_to_send(false).and_then(|()| self.write_data_terminal_ready(high)) {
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
struct Opened(Box<dyn Stream>);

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
            Err(OpenError::Serial(error)) if may_be_held(&error) && Instant::now() < deadline => {
                tracing::debug!("trying {endpoint} again: {error}");
                sleep(REOPEN).await;
            }
            result => return result,
        }
    }
}

/// On Windows, serialport gives a held port the same kind of error as a missing one, so both are tried again there.
fn may_be_held(error: &serialport::Error) -> bool {
    error.kind != serialport::ErrorKind::Io(io::ErrorKind::NotFound)
}

async fn open(endpoint: &Endpoint) -> Result<Opened, OpenError> {
    let path = match endpoint {
        Endpoint::Tcp { host, port } => {
            let connected = timeout(CONNECT, TcpStream::connect((host.as_str(), *port))).await;
            let stream =
                connected.unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into())).map_err(OpenError::Socket)?;
            stream.set_nodelay(true).map_err(OpenError::Socket)?;
            return Ok(Opened(Box::new(stream)));
        }
        Endpoint::Serial(path) => path.clone(),
        Endpoint::OnlyThymio => match usb::thymio_ports().as_slice() {
            [] => return Err(OpenError::NoThymio),
            [only] => only.path.clone(),
            several => return Err(OpenError::SeveralThymios(several.iter().map(|port| port.path.clone()).collect())),
        },
    };
    let mut stream = tokio_serial::new(path, BAUD).open_native_async().map_err(OpenError::Serial)?;
    // Not `dtr_on_open`: on Windows the port is opened a second time, which lowers DTR again.
    stream.set_dtr(true);
    sleep(SETTLE).await;
    Ok(Opened(Box::new(stream)))
}

struct Wire {
    index: usize,
    inbox: mpsc::Receiver<Order>,
    news: mpsc::Sender<(usize, News)>,
}

impl Wire {
    async fn tell(&self, news: News) {
        // Nobody listens only while the host shuts down.
        let _ = self.news.send((self.index, news)).await;
    }

    async fn keep_open(mut self, mut endpoint: Endpoint) {
        let mut watch = usb::Replug::new(&endpoint, usb::thymio_ports);
        watch.lost();
        let mut opened = match open_first(&endpoint).await {
            Ok(stream) => Some(stream),
            Err(cause) => {
                self.tell(News::Failed(cause)).await;
                None
            }
        };
        while !self.inbox.is_closed() || opened.is_some() {
            let Some(stream) = opened else {
                sleep(REOPEN).await;
                endpoint = watch.candidate();
                opened = open(&endpoint).await.ok();
                continue;
            };
            watch = usb::Replug::new(&endpoint, usb::thymio_ports);
            while self.inbox.try_recv().is_ok() {}
            self.tell(News::Up(true)).await;
            let Err(error) = self.carry(stream).await else { return };
            tracing::info!("lost {endpoint}: {error}");
            self.tell(News::Up(false)).await;
            watch.lost();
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
                    _ => self.tell(News::Read(buffer.split().freeze())).await,
                },
                order = self.inbox.recv() => match order {
                    // Never `flush`: on a serial port it blocks the thread.
                    Some(Order::Write(bytes)) => timeout(STUCK_WRITE, stream.write_all(&bytes)).await??,
                    Some(Order::Flush) => {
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
