//! The transport to real robots. Each link has a Tokio task, from `link_task.rs`, and these tasks run only during a
//! call of `exchange`.

use std::time::{Duration, Instant};
use std::{io, thread};

use tokio::runtime::Runtime;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::link_task::{Wire, WireCommand, WireEvent};
use super::usb_detection;
use super::usb_reconnect::{PortNames, Replug};
use crate::robots::bus::{Link, STEP};
use crate::robots::transport::target::Endpoint;
use crate::robots::transport::{LinkError, Transport};

const SHUTDOWN_GRACE: Duration = Duration::from_millis(300);
/// How long the Tokio event loop keeps running after its ports are dropped, so that Windows can finish closing them.
const LINGER: Duration = Duration::from_secs(10);
const QUEUE: usize = 64;

pub struct NativeTransport {
    /// The Tokio runtime of the links' tasks. It is an `Option` only so that `drop` can take it.
    runtime: Option<Runtime>,
    /// The handle to each link's task, in the same order as the links.
    wires: Vec<WireHandle>,
    next_id: usize,
    port_names: PortNames,
    tasks: JoinSet<()>,
    news: super::LinkQueue<WireEvent>,
    began: Instant,
}

/// The transport's handle to one link's task. Dropping the handle closes the link.
struct WireHandle {
    id: usize,
    endpoint: Endpoint,
    commands: mpsc::Sender<WireCommand>,
    /// The endpoint at which the link is open, or `None` while it is down. After the device is replugged, this may
    /// differ from `endpoint`.
    open_at: Option<Endpoint>,
}

impl NativeTransport {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            runtime: Some(tokio::runtime::Builder::new_current_thread().enable_all().build()?),
            wires: Vec::new(),
            next_id: 0,
            port_names: PortNames::default(),
            tasks: JoinSet::new(),
            news: mpsc::channel(QUEUE),
            began: Instant::now(),
        })
    }

    fn send(&self, links: &mut [Link]) {
        for (link, wire) in links.iter_mut().zip(&self.wires) {
            // A new `Link` may reuse a port that is already open, and then gets no `Up` event, so its state is set
            // here.
            link.set_up(wire.open_at.is_some());
            // If the queue is full the frames are dropped, which is safe because the sessions tolerate lost frames.
            if std::mem::take(&mut link.wants_flush) {
                let _ = wire.commands.try_send(WireCommand::Flush);
            }
            if !link.outgoing.is_empty() {
                let _ = wire
                    .commands
                    .try_send(WireCommand::Write(link.outgoing.split().freeze()));
            }
        }
    }

    fn receive(&mut self, links: &mut [Link]) -> Result<(), LinkError> {
        let runtime = self.runtime.as_ref().expect("not dropped");
        let Ok(Some((id, news))) = runtime.block_on(async { timeout(STEP, self.news.1.recv()).await }) else {
            return Ok(());
        };
        // The event may come from a link that has since been closed, and is then ignored.
        let Some((wire, link)) = self.wires.iter_mut().zip(links).find(|(wire, _)| wire.id == id) else {
            return Ok(());
        };
        match news {
            WireEvent::Up(endpoint) => {
                wire.open_at = Some(endpoint);
                link.set_up(true);
            }
            WireEvent::Down => {
                wire.open_at = None;
                link.set_up(false);
            }
            WireEvent::Read(bytes) => link.incoming.extend_from_slice(&bytes),
            WireEvent::Failed(cause) => {
                return Err(LinkError {
                    endpoint: wire.endpoint.clone(),
                    cause,
                });
            }
        }
        Ok(())
    }
}

impl Transport for NativeTransport {
    fn exchange(&mut self, links: &mut [Link]) -> Result<Duration, LinkError> {
        self.send(links);
        self.receive(links)?;
        Ok(self.began.elapsed())
    }

    fn plugged_ports(&self) -> Vec<Endpoint> {
        usb_detection::thymio_ports()
            .into_iter()
            .map(|port| Endpoint::Serial(port.path))
            .collect()
    }

    fn is_dongle(&self, endpoint: &Endpoint) -> Option<bool> {
        usb_detection::is_dongle(endpoint)
    }

    fn add_link(&mut self, endpoint: &Endpoint) {
        let id = self.next_id;
        self.next_id += 1;
        let (commands, inbox) = mpsc::channel(QUEUE);
        let wire = Wire {
            id,
            inbox,
            news: self.news.0.clone(),
        };
        self.tasks.spawn_on(
            wire.keep_open(Replug::new(id, endpoint, &self.port_names)),
            self.runtime.as_ref().expect("not dropped").handle(),
        );
        self.wires.push(WireHandle {
            id,
            endpoint: endpoint.clone(),
            commands,
            open_at: None,
        });
    }

    fn set_links(&mut self, endpoints: &[Endpoint]) {
        let mut earlier = std::mem::take(&mut self.wires);
        for endpoint in endpoints {
            // A link that is down, or has moved to another port, is opened afresh. The new sessions then get the port
            // that they name, or an error that says why they cannot.
            match earlier.iter().position(|wire| wire.open_at.as_ref() == Some(endpoint)) {
                Some(index) => self.wires.push(WireHandle {
                    endpoint: endpoint.clone(),
                    ..earlier.swap_remove(index)
                }),
                None => self.add_link(endpoint),
            }
        }
    }
}

impl Drop for NativeTransport {
    fn drop(&mut self) {
        let Some(runtime) = self.runtime.take() else { return };
        self.wires.clear();
        self.news.1.close();
        runtime.block_on(async {
            let all_ended = async { while self.tasks.join_next().await.is_some() {} };
            let _ = timeout(SHUTDOWN_GRACE, all_ended).await;
            self.tasks.shutdown().await;
        });
        linger(runtime);
    }
}

/// Keeps the event loop running on a background thread for a while, so that the dropped ports really close. On Windows,
/// dropping a port only asks the driver to cancel its read, and the handle closes when the event loop sees that
/// cancellation complete. If the loop ended first, the port would stay open and unavailable until the process ends.
fn linger(runtime: Runtime) {
    // This thread is never joined, so a DNS look-up that hangs does not keep the process alive either.
    let lingering = thread::Builder::new().spawn(move || runtime.block_on(async { sleep(LINGER).await }));
    if let Err(error) = lingering {
        tracing::warn!("cannot wait for the ports to close: {error}");
    }
}
