//! A running match, from its first step until the motors are confirmed to have stopped. Each event is stored before it
//! is shown to anyone.

use super::match_actions;
use super::match_driver::MatchDriver;
use super::match_view::{EarlierScore, GameView, MatchView, ViewTracker};
use super::scene::{Scene, SceneTracker};
use super::seated_programs::{SeatedPrograms, team_name};
use crate::classroom::context::Context;
use crate::classroom::problem::{Problem, RobotPlace, RobotProblem};
use crate::classroom::setup::wait_for_robots::is_worth_waiting;
use crate::classroom::storage::Lock;
use crate::classroom::storage::journal::{Journal, MatchSettings, Teams};
use crate::classroom::{Action, MatchEnd, MatchOptions, Notice, Output, Refusal};
use crate::games::players::Entrant;
use crate::games::rules::Mark;
use crate::robots::bus::motor_stop::Brake;
use crate::robots::table::{Ending, Event, GameStage, Input, Role, Score, TimedEvent};
use crate::robots::transport::Connection;
use crate::robots::transport::target::Target;

pub struct RunningMatch {
    pub driver: MatchDriver,
    pub programs: SeatedPrograms,
    /// The data needed to return to setup. It is set only if the robots are real and a teacher is at the page.
    pub setup_return: Option<SetupReturn>,
    pub needs_calibration: bool,
    /// The name of the drawer's calibration, if it has a stored one.
    pub calibration: Option<String>,
    journal: Option<Journal>,
    /// The addresses of the master and the drawer, as shown in messages.
    places: [String; 2],
    /// The simulated world's time, in seconds, at which the table's clock started.
    epoch: f64,
    tracker: ViewTracker,
    scene: SceneTracker,
    phase: Phase,
    departure: Option<Departure>,
    failure: Option<Problem>,
    _lock: Option<Lock>,
}

/// The targets and options that are needed to return to setup, or to restart the match.
pub struct SetupReturn {
    pub targets: [Target; 2],
    pub options: MatchOptions,
}

/// The stage that the classroom enters after a match has ended.
pub enum MatchExit {
    Welcome,
    SetUp(Connection, SetupReturn),
    /// A robot was unreachable, so the classroom waits for the robots and then starts the match again.
    WaitForRobots(Connection, SetupReturn),
}

/// Why people have left a match.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Departure {
    ForGood,
    ToSetUp,
}

enum Phase {
    /// A resumed simulated match is putting its new drawer on the start mark. Afterwards the table's attended setting
    /// is restored to `is_attended`.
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
            tracker: ViewTracker::new(driver.table.state()),
            scene: SceneTracker::new(number, &driver),
            driver,
            programs: SeatedPrograms::default(),
            setup_return: None,
            needs_calibration: false,
            calibration: None,
            journal,
            places,
            phase: Phase::Playing,
            departure: None,
            failure: None,
            _lock: lock,
        }
    }

    /// Makes the match handle its first stop by putting the simulated drawer on its start mark, without showing that
    /// stop to anyone.
    pub fn place_drawer_silently(&mut self, is_attended: bool) {
        self.phase = Phase::PlacingDrawer { is_attended };
    }

    pub fn handle(&mut self, action: Action, context: &Context) -> Result<(), Refusal> {
        if self.is_stopping() {
            return Err(Refusal::not_now());
        }
        match action {
            Action::Leave => self.leave(Departure::ForGood),
            Action::SetUp if self.setup_return.is_some() && !self.is_in_a_game() => self.leave(Departure::ToSetUp),
            Action::KeepScore => self.keep_score(&context.teams)?,
            Action::Dismiss => self.tracker.notice = None,
            _ => match_actions::apply(&action, &mut self.driver, &mut self.tracker.choice)?,
        }
        Ok(())
    }

    /// Transfers the earlier score to the renamed teams. This is refused if the players have changed too, since the new
    /// players did not play those games.
    fn keep_score(&mut self, teams: &Teams) -> Result<(), Refusal> {
        let is_only_renamed = |journal: &&mut Journal| {
            let stored = journal.stored();
            stored
                .other_score_owners(teams)
                .is_some_and(|owners| owners.players == stored.state.players)
        };
        let journal = self
            .journal
            .as_mut()
            .filter(is_only_renamed)
            .ok_or_else(Refusal::not_now)?;
        // A failed write may leave half a line in the journal, after which nothing can be appended, so the match must
        // stop.
        if let Err(error) = journal.keep_score_for(teams) {
            let refusal = Refusal::because_of(self.failure.insert(error.into()));
            self.stop();
            return Err(refusal);
        }
        Ok(())
    }

    /// Gives `side` to `entrant`. The new player makes the side's moves immediately, but its custom mark is used only
    /// from the next game.
    pub fn seat(&mut self, side: Mark, entrant: Entrant, context: &mut Context) -> Result<(), Refusal> {
        let involves_a_program = entrant.program.is_some() || self.programs.has_program(side);
        if self.is_stopping() || (involves_a_program && !self.driver.table.accepts_commands()) {
            return Err(Refusal::not_now());
        }
        // The side's name and mark belong to the team's program, so they change when a program is seated or replaced.
        if involves_a_program {
            context.teams.rename(side, team_name(&entrant));
            self.driver.table.input(Input::DrawAs(side, entrant.mark.clone()));
        }
        if entrant.mark.is_some() {
            self.check_own_marks(context);
        }
        self.driver.table.input(Input::Seat(side, entrant.player.clone()));
        self.programs.seat(side, entrant);
        Ok(())
    }

    /// Seats two new players, abandons the current game and resets the score. Simulated robots begin the next game
    /// automatically, while real robots wait for a fresh sheet.
    pub fn seat_both(&mut self, entrants: [Entrant; 2], context: &mut Context) -> Result<(), Refusal> {
        if self.is_stopping() || !self.driver.table.accepts_commands() {
            return Err(Refusal::not_now());
        }
        self.driver.table.input(Input::Abandon);
        self.driver.table.input(Input::ResetScore);
        context.name_teams_after(&entrants);
        for (side, entrant) in Mark::BOTH.into_iter().zip(entrants) {
            self.seat(side, entrant, context)?;
        }
        if self.driver.is_simulated() {
            self.driver.begin_next_game();
        }
        Ok(())
    }

    pub fn check_own_marks(&mut self, context: &mut Context) {
        if !self.driver.table.can_draw_own_marks() {
            self.tracker.notice = Some(Problem::NoOwnMarks.page_words());
            context.note(Notice::NoOwnMarks);
        }
    }

    fn leave(&mut self, departure: Departure) {
        self.departure = Some(departure);
        self.stop();
    }

    fn is_in_a_game(&self) -> bool {
        self.driver.table.state().stage == GameStage::Playing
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
                if self.driver.step_brake(brake) {
                    self.phase = Phase::Over(brake.clone());
                }
            }
            Phase::Over(_) => {}
        }
    }

    fn play(&mut self, context: &mut Context) -> Result<(), Problem> {
        self.programs.step(&mut self.driver.table);
        let mut events = self.driver.step()?;
        if let Phase::PlacingDrawer { is_attended } = self.phase {
            self.place_drawer(&mut events, is_attended);
        }
        if let Some(journal) = &mut self.journal {
            let settings = MatchSettings {
                teams: &context.teams,
                programs: self.programs.stored(),
                calibration: self.calibration.as_deref(),
                room: context.room.as_deref(),
                is_paused: self.driver.table.is_paused(),
            };
            events = journal.append(&settings, events, context.environment.date())?;
        }
        self.tracker.follow(&events, &self.driver);
        self.scene.follow(&events, &self.driver);
        context.outputs.extend(events.into_iter().map(Output::Event));
        Ok(())
    }

    fn place_drawer(&mut self, events: &mut Vec<TimedEvent>, is_attended: bool) {
        let has_stopped = events.iter().any(|timed| matches!(timed.event, Event::Stopped(_)));
        if has_stopped && let Some(simulation) = self.driver.connection.simulation_mut() {
            simulation.put_drawer_back();
        } else if events.iter().any(|timed| timed.event == Event::Resumed) {
            self.phase = Phase::Playing;
            self.driver.table.set_attended(is_attended);
        }
        events.retain(|timed| !matches!(timed.event, Event::Stopped(_) | Event::Resumed));
    }

    /// Begins to stop the motors. Keep calling [`Self::step`] until [`Self::is_over`] returns true.
    pub fn stop(&mut self) {
        if !self.is_stopping() {
            self.phase = Phase::Braking(self.driver.begin_braking());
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

    /// The match as viewers see it. The game is taken from the journal, so that a result that could not be stored is
    /// not shown either.
    pub fn view(&self, teams: &Teams) -> MatchView {
        let mut view = MatchView {
            needs_calibration: self.needs_calibration,
            ending: self.is_stopping(),
            unseated: self.programs.unseated_sides(&self.driver.table.state().players),
            ..self.tracker.view(&self.driver)
        };
        if matches!(self.phase, Phase::PlacingDrawer { .. }) {
            (view.stop, view.stop_words) = (None, None);
        }
        let Some(journal) = &self.journal else { return view };
        let stored = journal.stored();
        view.name = journal.name();
        view.earlier_score = stored.other_score_owners(teams).map(|owners| EarlierScore {
            teams: owners.teams.clone(),
            players: owners.players.clone().into(),
            score: stored.score(),
        });
        view.game = GameView::of(&stored.state);
        (view.game.score, view.decided_score) = match view.earlier_score {
            Some(_) => (Score::default(), Score::default()),
            None => (stored.drawn_score(), stored.score()),
        };
        view
    }

    pub fn scene(&self) -> Scene {
        self.scene.scene(&self.driver)
    }

    /// Reports how the match ended, and returns the stage to enter next. A match that failed returns to setup if it
    /// can.
    pub fn conclude(mut self, context: &mut Context) -> MatchExit {
        let running_motors = self.running_motors();
        let mut failure = self.failure.take().or_else(|| self.problem_of_ending());
        if let Some(setup_return) = &mut self.setup_return {
            // If the robots' cables were swapped during the match, the table has swapped their sessions, so swap the
            // targets too.
            if self.driver.table.session_of(Role::Master) != 0 {
                setup_return.targets.reverse();
            }
        }
        if let Some(setup_return) = self
            .setup_return
            .take_if(|_| failure.as_ref().is_some_and(is_worth_waiting))
        {
            context.outputs.extend(failure.map(Notice::Waiting).map(Output::Note));
            return MatchExit::WaitForRobots(self.driver.connection, setup_return);
        }
        if failure.is_none() {
            let recorder = self.driver.recorder.as_mut();
            let unrecorded = recorder.and_then(|recorder| recorder.copy_failure.take());
            failure = self.note_end().err().or(unrecorded.map(Problem::Storage));
        }
        // Show a robot whose motors may still be running in preference to the failure that ended the match.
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
            was_left: self.departure.is_some(),
            running_motors,
            failure,
        }));
        match self.setup_return {
            Some(mut setup_return) if has_failed || self.departure == Some(Departure::ToSetUp) => {
                if !has_failed {
                    let players = &self.driver.table.state().players;
                    setup_return.options.players =
                        Mark::BOTH.map(|side| Some(self.programs.entrant(side, &players[side as usize])));
                }
                MatchExit::SetUp(self.driver.connection, setup_return)
            }
            _ => MatchExit::Welcome,
        }
    }

    /// Marks the journal as ended if the match was ended on purpose, so that it is not offered for resuming. Closing
    /// Morpion counts as ending the match only between two games.
    fn note_end(&mut self) -> Result<(), Problem> {
        let is_on_purpose = match self.departure {
            Some(departure) => departure == Departure::ForGood,
            None => self.driver.is_finished() || !self.is_in_a_game(),
        };
        if let Some(journal) = self.journal.as_mut().filter(|_| is_on_purpose) {
            journal.end()?;
        }
        Ok(())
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
