//! Stopping the motors before the host leaves. Neither a halted VM nor a dead host does that.

use std::time::Duration;

use super::loaded_program::VariableAddress;
use super::repeat::Repeat;
use super::{Bus, Job, Session, halt};

/// Motors that stay still for this long, with their program running, are taken to be stopped.
const QUIET: Duration = Duration::from_millis(400);
/// A robot is given up once it has been silent for this long,
const SILENCE: Duration = Duration::from_secs(3);
/// or if it goes on answering for this long and still does not stop.
const LONGEST: Duration = Duration::from_secs(15);
const RESEND: Duration = Duration::from_millis(100);

/// How to stop one robot.
#[derive(Clone, Debug)]
pub struct BrakeRequest {
    pub session: usize,
    /// The address of a variable that asks the program to pause when set to 1. A program that
    /// obeys is left running, and so keeps track of where it is. Without one, it is halted at once.
    pub pause: Option<VariableAddress>,
    pub may_keep_running: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum BrakeStage {
    Untold,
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
    /// Halts the program at once.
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
            stage: BrakeStage::Untold,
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
}

impl BrakingRobot {
    fn step(&mut self, session: &mut Session, now: Duration) {
        let Some(targets) = session.description().and_then(|node| node.place("motor.left.target")) else {
            // Whatever it was told may have gone with its link.
            if self.stage != BrakeStage::Still {
                self.stage = BrakeStage::Untold;
            }
            return;
        };
        match self.stage {
            BrakeStage::Untold if self.request.may_keep_running && !session.is_loading() => {
                self.ask_to_pause(session, now);
                session.watch(targets.address..targets.address + 2);
                session.hurry();
                self.stage = BrakeStage::Pausing { quiet_since: None };
            }
            BrakeStage::Untold => self.halt(session),
            // Once the motors read zero they are only watched, or a program that restarts them would never show.
            BrakeStage::Pausing { quiet_since } => match (session.watched().as_deref(), quiet_since) {
                (None, _) => self.ask_to_pause(session, now),
                (Some([0, 0]), None) => self.stage = BrakeStage::Pausing { quiet_since: Some(now) },
                // It takes an answer from the end of that time to show that they stayed still.
                (Some([0, 0]), Some(since)) if now >= since + QUIET + session.silence(now) => {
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
        // Motors that nothing is known to drive are only read, since a write that is cut short can start them.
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
        // This tells the next host that the program was halted on purpose.
        writes.extend(self.request.pause.map(|pause| (pause.word, vec![1])));
        session.halt(writes);
        self.stage = BrakeStage::Halting;
    }
}

impl Job for Brake {
    fn step(&mut self, bus: &mut Bus, now: Duration) {
        for robot in &mut self.robots {
            let session = &mut bus.sessions[robot.request.session];
            // A cable that was out may now lead to another robot, whose program keeps something else there.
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
            .all(|session| bus.sessions[session].silence(now) > SILENCE);
        self.has_given_up = waited > LONGEST || (waited > SILENCE && are_all_silent);
    }

    fn is_finished(&self) -> bool {
        self.has_given_up || self.unconfirmed().next().is_none()
    }
}
