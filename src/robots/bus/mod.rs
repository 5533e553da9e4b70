//! Communication with robots: finding them on a link, reading their descriptions, loading and running programs, and
//! polling their variables.
//!
//! Nothing here does I/O or reads a clock. A driver puts the bytes that it read into each [`Link`], calls
//! [`Bus::receive`], lets a [`Job`] take a step, calls [`Bus::transmit`] and writes out what each link holds.
//! Any frame may be lost or repeated, but frames keep their order.

mod description_builder;
mod discovery;
pub mod flasher;
mod foreign_program;
mod halt;
pub mod health_check;
pub mod light_up;
mod link;
pub mod loaded_program;
mod loader;
pub mod motor_stop;
mod other_robots_on_dongle;
mod repeat;
mod retry_timing;
mod roll_call;
pub mod runner;
mod session;
pub mod turn_taking;

use std::time::Duration;

pub use discovery::NodeError;
pub use foreign_program::Recogniser;
pub use link::Link;
pub use repeat::Repeat;
pub use session::Session;

/// The longest interval between two steps of a job. The code that drives the bus must step at least this often.
pub const STEP: Duration = Duration::from_millis(50);
/// The most that the host's clock advances in one step. If the host was suspended, the whole pause counts as this long.
pub const LONGEST_STEP: Duration = Duration::from_secs(1);
/// The silence after which a robot is given up while its link is still open. It is long because a request is retried
/// only once a second until the link is known to be lossy, and several retries may be lost by chance.
const LOST_ON_AN_OPEN_LINK: Duration = Duration::from_secs(15);
const LOST_ON_A_CLOSED_LINK: Duration = Duration::from_secs(6);
/// The silence after which the robot of a [quiet](Session::is_quiet) session is given up. It is long because that robot
/// may be asked only every ten seconds, and with no retry.
const LOST_WHILE_QUIET: Duration = Duration::from_secs(60);

/// A task that works with robots through the bus. The caller steps it repeatedly until it is finished.
pub trait Job {
    fn step(&mut self, bus: &mut Bus, now: Duration);
    fn is_finished(&self) -> bool;
}

/// A job that does nothing and never finishes. It keeps the bus running while the sessions do their own work.
pub struct Idle;

impl Job for Idle {
    fn step(&mut self, _: &mut Bus, _: Duration) {}

    fn is_finished(&self) -> bool {
        false
    }
}

/// All the links, and a session for each robot that the host talks to on them.
#[derive(Clone, Debug, Default)]
pub struct Bus {
    pub links: Vec<Link>,
    pub sessions: Vec<Session>,
    bystanders: other_robots_on_dongle::Bystanders,
}

impl Bus {
    /// Monitors the motors of the robots on a dongle that the job does not use, and stops a foreign program that
    /// drives. Monitoring begins once the descriptions of the job's own robots have arrived.
    pub fn guard_bystanders(&mut self, is_ours: Recogniser, now: Duration) {
        self.bystanders.guard(&self.sessions, &mut self.links, is_ours, now);
    }

    pub fn add_link(&mut self, link: usize) {
        self.links.resize_with(self.links.len().max(link + 1), Link::default);
    }

    /// Searches for nodes on every link, and opens a session for each node that has none yet.
    pub fn attach_everyone(&mut self) {
        for link in 0..self.links.len() {
            // A direct cable is not searched: it has no other node, and the broadcasts would delay a busy
            // robot's other messages.
            self.links[link].calls.wants_roll_call |= !self.links[link].is_cable();
            for id in self.links[link].nodes.keys().copied().collect::<Vec<u16>>() {
                if !self
                    .sessions
                    .iter()
                    .any(|session| session.link == link && session.wanted == Some(id))
                {
                    self.attach(link, Some(id));
                }
            }
        }
    }

    /// Begins a session with node `id` on `link`, or with its only node, and returns the session's index.
    pub fn attach(&mut self, link: usize, id: Option<u16>) -> usize {
        self.add_link(link);
        self.sessions.push(Session::new(link, id));
        self.sessions.len() - 1
    }

    /// Stops the foreign programs that were started as a side effect of searching for robots. A robot on a radio may
    /// belong to somebody else, so its program is stopped only if it runs the motors.
    pub fn stop_woken_robots(&mut self, is_ours: Recogniser) {
        for session in &mut self.sessions {
            session.guard_motors(is_ours);
            if self.links[session.link].is_cable() {
                session.vet(is_ours);
            }
        }
    }

    pub fn is_link_up(&self, session: usize) -> bool {
        self.links[self.sessions[session].link].is_up()
    }

    /// Lets the session accept a different node id if its USB cable was plugged in again and now leads
    /// to another robot.
    pub fn follow_other_robot_on_cable(&mut self, session: usize) {
        let session = &mut self.sessions[session];
        let link = &self.links[session.link];
        if link.is_dongle == Some(false) && link.openings > 1 && !link.nodes.is_empty() {
            session.wanted.take_if(|id| !link.nodes.contains_key(id));
        }
    }

    /// Whether a robot that answered earlier has now been silent for so long that it should be given up.
    pub fn is_lost(&self, session: usize, now: Duration) -> bool {
        let session = &self.sessions[session];
        let timeout = if !self.links[session.link].is_up() {
            LOST_ON_A_CLOSED_LINK
        } else if session.is_quiet && !session.is_loading() {
            LOST_WHILE_QUIET
        } else {
            LOST_ON_AN_OPEN_LINK
        };
        session.silence(now) > timeout
    }

    pub fn receive(&mut self, now: Duration) {
        for (index, link) in self.links.iter_mut().enumerate() {
            while let Some(frame) = link.next_frame(now) {
                let bystanders = self.bystanders.sessions.iter_mut().map(|(session, _)| session);
                for session in self
                    .sessions
                    .iter_mut()
                    .chain(bystanders)
                    .filter(|session| session.link == index)
                {
                    session.handle(&frame, now);
                }
            }
        }
    }

    pub fn transmit(&mut self, now: Duration) {
        for (index, link) in self.links.iter_mut().enumerate() {
            // A quiet session's robot may be slow to read, and the bytes of a flush would fill its queue.
            if self
                .sessions
                .iter()
                .any(|session| session.link == index && session.is_quiet)
            {
                link.put_off_flush();
            }
            link.flush_if_unresponsive(now);
            if link.was_shared {
                link.calls.delay_descriptions(now);
            }
        }
        let bystanders = self.bystanders.sessions.iter_mut().map(|(session, _)| session);
        for session in self.sessions.iter_mut().chain(bystanders) {
            session.transmit(&mut self.links[session.link], now);
        }
        for link in &mut self.links {
            link.call_the_roll(now);
        }
    }
}
