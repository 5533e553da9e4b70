//! Serves simulated robots to any Aseba client, on TCP ports or pseudo-terminals.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use bytes::{Bytes, BytesMut};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::sync::{broadcast, mpsc};
use tokio_util::codec::{Decoder, Encoder};

use super::protocol_mixup::Protocol;
use crate::aseba::codec::Codec;
use crate::aseba::message::Frame;
use crate::simulator::simulated_table::SimulatedTable;

const QUEUE: usize = 1024;
/// How long a partial frame is kept without further bytes. A pseudo-terminal has no DTR line with which a client could
/// reset the stream, so a timeout does that.
const PARTIAL_FRAME_TIMEOUT: Duration = Duration::from_millis(500);
/// The simulated time that each step covers, and so how often a real-time simulator checks for its clients' frames.
const POLL: Duration = Duration::from_millis(10);

pub struct SimulatorServer {
    runtime: Runtime,
    from_clients: super::LinkQueue<Frame>,
    /// A broadcast channel to the clients of each of the world's ports. A client that falls behind loses frames, and
    /// does not delay the others.
    to_clients: Vec<broadcast::Sender<Bytes>>,
}

impl SimulatorServer {
    pub fn new(ports: usize) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        Ok(Self {
            runtime,
            from_clients: mpsc::channel(QUEUE),
            to_clients: (0..ports).map(|_| broadcast::Sender::new(QUEUE)).collect(),
        })
    }

    /// Serves the world's port number `port` on the loopback TCP port `tcp_port`, or on any free one if that is 0.
    /// Returns the bound address.
    pub fn listen(&self, port: usize, tcp_port: u16) -> io::Result<SocketAddr> {
        let listener = self
            .runtime
            .block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, tcp_port)))?;
        let address = listener.local_addr()?;
        let inbox = self.from_clients.0.clone();
        let replies = self.to_clients[port].clone();
        self.runtime.spawn(async move {
            loop {
                match listener
                    .accept()
                    .await
                    .and_then(|(stream, _)| stream.set_nodelay(true).map(|()| stream))
                {
                    Ok(stream) => drop(tokio::spawn(serve(stream, port, inbox.clone(), replies.subscribe()))),
                    Err(_) => tokio::time::sleep(PARTIAL_FRAME_TIMEOUT).await,
                }
            }
        });
        Ok(address)
    }

    /// Opens a pseudo-terminal, and returns the path for clients.
    #[cfg(unix)]
    pub fn open_pty(&self, port: usize) -> io::Result<String> {
        use serialport::SerialPort;
        let _inside = self.runtime.enter();
        let (ours, theirs) = tokio_serial::SerialStream::pair()?;
        let path = theirs.name().ok_or(io::ErrorKind::NotFound)?;
        let serving = serve(
            ours,
            port,
            self.from_clients.0.clone(),
            self.to_clients[port].subscribe(),
        );
        // The clients' end of the pseudo-terminal is kept open too. Otherwise the server's end would fail whenever no
        // client is connected.
        self.runtime.spawn(async move { (serving.await, theirs) });
        Ok(path)
    }

    #[cfg(not(unix))]
    pub fn open_pty(&self, _port: usize) -> io::Result<String> {
        Err(io::Error::new(
            io::ErrorKind::Unsupported,
            "this system has no pseudo-terminals",
        ))
    }

    /// Passes the clients' frames to the robots, advances the simulation by one step, and sends the robots' output to
    /// the clients. Also returns that output, with the index of each port.
    pub fn step(&mut self, simulation: &mut SimulatedTable) -> Vec<(usize, Bytes)> {
        self.runtime.block_on(tokio::task::yield_now());
        let mut bytes = BytesMut::new();
        let now = simulation.world.now();
        while let Ok((port, frame)) = self.from_clients.1.try_recv() {
            Codec
                .encode(&frame, &mut bytes)
                .expect("encoding into memory cannot fail");
            simulation.world.ports[port].write(&bytes.split(), now);
        }
        simulation.advance(POLL);
        let mut sent = Vec::new();
        for (port, clients) in self.to_clients.iter().enumerate() {
            let now = simulation.world.now();
            simulation.world.ports[port].read(now, &mut bytes);
            if !bytes.is_empty() {
                let bytes = bytes.split().freeze();
                // Sending fails only when the port has no client.
                let _ = clients.send(bytes.clone());
                sent.push((port, bytes));
            }
        }
        self.runtime.block_on(tokio::task::yield_now());
        sent
    }
}

/// Serves one client until it disconnects. Its bytes are assembled into whole frames before they are passed on, so that
/// two clients' bytes are never interleaved.
async fn serve(
    stream: impl AsyncRead + AsyncWrite,
    port: usize,
    inbox: mpsc::Sender<(usize, Frame)>,
    mut replies: broadcast::Receiver<Bytes>,
) -> io::Result<()> {
    let (mut reader, mut writer) = tokio::io::split(stream);
    let reading = async {
        let mut buffer = BytesMut::new();
        let mut is_first_read = true;
        loop {
            buffer.reserve(4096);
            match tokio::time::timeout(PARTIAL_FRAME_TIMEOUT, reader.read_buf(&mut buffer)).await {
                Ok(Ok(1..)) => {}
                Ok(ended) => return ended.map(drop),
                Err(_) => buffer.clear(),
            }
            if std::mem::take(&mut is_first_read) && Protocol::Aseba.reject_other_protocol(&buffer).is_some() {
                return Ok(());
            }
            while let Some(frame) = Codec.decode(&mut buffer)? {
                inbox.send((port, frame)).await.map_err(io::Error::other)?;
            }
        }
    };
    let writing = async {
        loop {
            match replies.recv().await {
                Ok(bytes) => writer.write_all(&bytes).await?,
                Err(broadcast::error::RecvError::Lagged(lost)) => tracing::debug!(lost, "a client fell behind"),
                Err(broadcast::error::RecvError::Closed) => return Ok(()),
            }
        }
    };
    tokio::select! { ended = reading => ended, ended = writing => ended }
}
