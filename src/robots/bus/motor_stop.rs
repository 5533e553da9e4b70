//! Stops the robots' motors before the host disconnects. The motors keep running if the VM merely halts
//! or the host exits.

use std::time::Duration;

use super::loaded_program::VariableAddress;
use super::repeat::Repeat;
use super::{Bus, Job, Session, halt};
use crate::aseba::message::{Message, Request};

/// If the motor targets stay at zero for this long while the program is still running, the robot counts as stopped.
const STILL_PERIOD: Duration = Duration::from_millis(400);
/// The host gives up stopping a robot that has been silent for this long.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(3);
/// The host gives up stopping the motors after this long in total, even if a robot keeps answering.
const TOTAL_TIMEOUT: Duration = Duration::from_secs(15);
const RESEND: Duration = Duration::from_millis(100);

/// How to stop one robot.
#[derive(Clone, Debug)]
pub struct BrakeRequest {
    pub session: usize,
    /// The address of a variable that asks the program to pause when it is set to 1. A program that obeys is left
    /// running, so it keeps track of its position. A program whose motors keep turning is halted.
    pub pause: Option<VariableAddress>,
    pub may_keep_running: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum BrakeStage {
    NotRequested,
    Pausing { quiet_since: Option<Duration> },
    Halting,
    Still,
}

#[derive(Clone, Debug)]
struct BrakingRobot {
    request: BrakeRequest,
    stage: BrakeStage,
    resend: Repeat,
}

#[derive(Clone, Debug)]
pub struct Brake {
    robots: Vec<BrakingRobot>,
    began: Option<Duration>,
    has_given_up: bool,
}

impl BrakeRequest {
    /// A request to halt the program of this session's robot at once, without first asking it to pause.
    pub const fn halt(session: usize) -> Self {
        Self {
            session,
            pause: None,
            may_keep_running: false,
        }
    }
}

impl Brake {
    pub fn new(requests: Vec<BrakeRequest>) -> Self {
        let robots = requests.into_iter().map(|request| BrakingRobot {
            request,
            stage: BrakeStage::NotRequested,
            resend: Repeat::default(),
        });
        Self {
            robots: robots.collect(),
            began: None,
            has_given_up: false,
        }
    }

    /// The sessions whose motors were not seen to stop.
    pub fn unconfirmed(&self) -> impl Iterator<Item = usize> {
        self.robots
            .iter()
            .filter(|robot| robot.stage != BrakeStage::Still)
            .map(|robot| robot.request.session)
    }

    /// Sends Stop to each robot that is to be halted, ahead of all the writes, if they share a dongle. A robot in a busy
    /// loop would otherwise take seconds to read past the other robot's frames.
    fn stop_all_first(&self, bus: &mut Bus, now: Duration) {
        let to_halt = self.robots.iter().filter(|robot| !robot.request.may_keep_running);
        let sessions: Vec<&Session> = to_halt.map(|robot| &bus.sessions[robot.request.session]).collect();
        if let [first, second] = sessions[..]
            && first.link == second.link
        {
            for to in [first.id(), second.id()].into_iter().flatten() {
                let request = Request::Stop;
                bus.links[first.link].send(Message::Request { to, request }, now);
            }
        }
    }
}

impl BrakingRobot {
    fn step(&mut self, session: &mut Session, now: Duration) {
        let Some(targets) = session.description().and_then(|node| node.place("motor.left.target")) else {
            // The link was lost, and earlier requests may have been lost with it, so start again.
            if self.stage != BrakeStage::Still {
                self.stage = BrakeStage::NotRequested;
            }
            return;
        };
        match self.stage {
            BrakeStage::NotRequested if self.request.may_keep_running && !session.is_loading() => {
                self.ask_to_pause(session, now);
                session.watch(targets.address..targets.address + 2);
                session.hurry();
                self.stage = BrakeStage::Pausing { quiet_since: None };
            }
            BrakeStage::NotRequested => self.halt(session),
            // Once the motor targets read zero, they are only read. Further writes would hide a program that
            // restarts the motors.
            BrakeStage::Pausing { quiet_since } => match (session.watched().as_deref(), quiet_since) {
                (None, _) => self.ask_to_pause(session, now),
                (Some([0, 0]), None) => self.stage = BrakeStage::Pausing { quiet_since: Some(now) },
                // The motors count as still only if a reply from the end of the quiet period shows zero too.
                (Some([0, 0]), Some(since)) if now >= since + STILL_PERIOD + session.silence(now) => {
                    self.stage = BrakeStage::Still;
                }
                (Some([0, 0]), Some(_)) => {}
                (Some(_), _) => self.halt(session),
            },
            BrakeStage::Halting if !session.is_halting() => self.stage = BrakeStage::Still,
            BrakeStage::Halting | BrakeStage::Still => {}
        }
    }

    fn ask_to_pause(&mut self, session: &mut Session, now: Duration) {
        // Without a pause variable the motor targets are only read, because a truncated write could start the motors.
        if let Some(pause) = self.request.pause
            && self.resend.is_due(now, RESEND)
        {
            session.write(pause.word, &[1]);
            session.zero_motors();
        }
    }

    fn halt(&mut self, session: &mut Session) {
        let Some(node) = session.description() else { return };
        let mut writes = halt::at_rest(node);
        // Setting the pause variable tells the next host that the program was halted on purpose.
        writes.extend(self.request.pause.map(|pause| (pause.word, vec![1])));
        session.halt(writes);
        self.stage = BrakeStage::Halting;
    }
}

impl Job for Brake {
    fn step(&mut self, bus: &mut Bus, now: Duration) {
        if self.began.is_none() {
            self.stop_all_first(bus, now);
        }
        for robot in &mut self.robots {
            let session = &mut bus.sessions[robot.request.session];
            // After a reconnection the cable may lead to another robot, whose program uses the pause address
            // for something else.
            let connection = session.connection_count();
            if robot
                .request
                .pause
                .take_if(|pause| pause.connection != connection)
                .is_some()
            {
                cov_mark::hit!(cable_changed_while_stopping);
            }
            robot.step(session, now);
        }
        let waited = now - *self.began.get_or_insert(now);
        let are_all_silent = self
            .unconfirmed()
            .all(|session| bus.sessions[session].silence(now) > SILENCE_TIMEOUT);
        self.has_given_up = waited > TOTAL_TIMEOUT || (waited > SILENCE_TIMEOUT && are_all_silent);
    }

    fn is_finished(&self) -> bool {
        self.has_given_up || self.unconfirmed().next().is_none()
    }
}
