//! A match from its first step until the motors are seen to stop. Each event is stored before anyone is shown it.

use super::context::Context;
use super::match_driver::MatchDriver;
use super::match_view::{MatchView, ViewTracker};
use super::scene::{InkTracer, Scene};
use super::setup::{Setup, WayBack};
use super::{Action, MatchEnd, Output, Refusal, match_actions};
use crate::node::brake::Brake;
use crate::problem::{Problem, RobotPlace, RobotProblem};
use crate::storage::Lock;
use crate::storage::journal::Journal;
use crate::table::{Ending, Event, TimedEvent};

pub struct RunningMatch {
    pub driver: MatchDriver,
    /// Set if the teacher has set this match up step by step.
    pub way_back: Option<WayBack>,
    journal: Option<Journal>,
    /// Where the master and the drawer are, for messages.
    places: [String; 2],
    /// The simulated world's time when the table's clock began.
    epoch: f64,
    tracker: ViewTracker,
    tracer: InkTracer,
    phase: Phase,
    was_left: bool,
    failure: Option<Problem>,
    _lock: Option<Lock>,
}

enum Phase {
    /// A resumed simulated match puts its new drawer on the start mark. Then it goes on, attended or not.
    PlacingDrawer {
        is_attended: bool,
    },
    Playing,
    Braking(Brake),
    Over(Brake),
}

impl RunningMatch {
    pub fn new(
        driver: MatchDriver,
        journal: Option<Journal>,
        lock: Option<Lock>,
        places: [String; 2],
        number: u32,
    ) -> Self {
        Self {
            epoch: driver
                .connection
                .simulation()
                .map_or(0.0, |simulation| simulation.world.now().as_secs_f64()),
            driver,
            way_back: None,
            journal,
            places,
            tracker: ViewTracker::default(),
            tracer: InkTracer::for_match(number),
            phase: Phase::Playing,
            was_left: false,
            failure: None,
            _lock: lock,
        }
    }

    /// Answers the first stop itself, and shows it to nobody.
    pub fn place_drawer_unseen(&mut self, is_attended: bool) {
        self.phase = Phase::PlacingDrawer { is_attended };
    }

    pub fn handle(&mut self, action: Action) -> Result<(), Refusal> {
        if self.is_stopping() {
            return Err(Refusal::not_now());
        }
        if matches!(action, Action::Leave) {
            self.was_left = true;
            self.stop();
            return Ok(());
        }
        match_actions::apply(&action, &mut self.driver, &mut self.tracker.choice)
    }

    pub fn step(&mut self, context: &mut Context) {
        match &mut self.phase {
            Phase::PlacingDrawer { .. } | Phase::Playing => {
                self.failure = self.play(context).err();
                if self.failure.is_some() || self.driver.is_finished() {
                    self.stop();
                }
            }
            Phase::Braking(brake) => {
                if self.driver.connection.step_brake(brake) {
                    self.phase = Phase::Over(brake.clone());
                }
            }
            Phase::Over(_) => {}
        }
    }

    fn play(&mut self, context: &mut Context) -> Result<(), Problem> {
        let mut events = self.driver.step()?;
        if let Phase::PlacingDrawer { is_attended } = self.phase {
            self.place_drawer(&mut events, is_attended);
        }
        if let Some(journal) = &mut self.journal {
            journal.append(&events)?;
        }
        self.tracker.follow(&events, &self.driver);
        self.tracer.follow(&events, &self.driver);
        context.outputs.extend(events.into_iter().map(Output::Event));
        Ok(())
    }

    fn place_drawer(&mut self, events: &mut Vec<TimedEvent>, is_attended: bool) {
        let has_stopped = events.iter().any(|timed| matches!(timed.event, Event::Stopped(_)));
        if has_stopped && let Some(simulation) = self.driver.connection.simulation_mut() {
            simulation.rescue_drawer();
        } else if events.iter().any(|timed| timed.event == Event::Resumed) {
            self.phase = Phase::Playing;
            self.driver.table.set_attended(is_attended);
        }
        events.retain(|timed| !matches!(timed.event, Event::Stopped(_) | Event::Resumed));
    }

    /// Begins to stop the motors. Go on stepping until it [`Self::is_over`].
    pub fn stop(&mut self) {
        if !self.is_stopping() {
            self.phase = Phase::Braking(self.driver.connection.begin_braking(self.driver.table.brake_requests()));
        }
    }

    pub fn is_stopping(&self) -> bool {
        matches!(self.phase, Phase::Braking(_) | Phase::Over(_))
    }

    pub fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over(_))
    }

    /// Whether simulated robots have nothing to do but wait for people.
    pub fn is_idle_simulator(&self) -> bool {
        self.driver.is_simulated() && !self.is_stopping() && (self.driver.awaits_move() || self.driver.awaits_game())
    }

    pub fn view(&self) -> MatchView {
        self.tracker.view(&self.driver)
    }

    pub fn scene(&self) -> Scene {
        self.tracer.scene(&self.driver)
    }

    /// Says how it ended. A match that failed goes back to its setting up, if it had one.
    pub fn conclude(mut self, context: &mut Context) -> Option<Setup> {
        let running_motors = self.running_motors();
        let failure = self.failure.take().or_else(|| self.problem_of_ending());
        // A robot that may still be moving matters more than why the match ended.
        if let Some(problem) = running_motors.first().or(failure.as_ref()) {
            context.trouble = Some(problem.into());
        }
        let has_failed = failure.is_some();
        let is_simulated = self.driver.is_simulated();
        if let Some(simulation) = self.driver.connection.simulation() {
            context.emit(Output::Paper {
                paper: Box::new(simulation.world.paper.clone()),
                epoch: self.epoch,
            });
        }
        context.emit(Output::MatchEnded(MatchEnd {
            is_simulated,
            was_left: self.was_left,
            running_motors,
            failure,
        }));
        let way_back = self.way_back.filter(|_| has_failed)?;
        Some(Setup::after_failed_match(self.driver.connection, way_back, context))
    }

    fn running_motors(&self) -> Vec<Problem> {
        let Phase::Over(brake) = &self.phase else {
            return Vec::new();
        };
        let roles = brake.unconfirmed().map(|session| self.driver.table.role_of(session));
        roles
            .map(|role| Problem::of(role, RobotProblem::MotorsMayRun))
            .collect()
    }

    fn problem_of_ending(&self) -> Option<Problem> {
        match self.driver.table.ending()?.clone() {
            Ending::Done => None,
            Ending::Stopped(stop) => Some(Problem::FinalStop {
                stop,
                is_simulated: self.driver.is_simulated(),
            }),
            Ending::Failed(role, error) => Some(Problem::Robot {
                place: RobotPlace {
                    role: Some(role),
                    target: Some(self.places[role as usize].clone()),
                },
                problem: RobotProblem::Unusable(error),
            }),
        }
    }
}
