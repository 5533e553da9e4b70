//! Setting up, the match and the lab, as one state machine.
//!
//! The page, the terminal and the tests all drive the [`Classroom`] in the same way:
//!
//! 1. Pass people's actions to [`Classroom::handle`], unless [`Classroom::is_busy`] returns true.
//! 2. Call [`Classroom::step`], which makes one exchange with the robots and returns how long to wait.
//! 3. Take what has happened from [`Classroom::poll_output`], and show [`Classroom::state`].
//!
//! The classroom opens no file and no port, reads no clock and starts no thread. It gets those services from its
//! [`Environment`] and from the storage behind its data folders.

mod action;
mod context;
pub mod environment;
mod lab;
pub mod last_sent;
mod output;
mod past_lab_games;
pub mod past_matches;
pub mod play;
pub mod problem;
pub mod problem_report;
#[cfg(test)]
mod protocol_tests;
pub mod refusal;
pub mod reply;
pub mod room_access;
pub mod save_and_load;
pub mod setup;
mod state;
pub mod storage;
mod studio;
pub mod trouble;
pub mod why_this_move;
pub mod workshop;

use std::time::Duration;

pub use action::{Action, Key};
use context::Context;
pub use environment::Environment;
use lab::Lab;
pub use output::{MatchEnd, MatchStart, Notice, Output};
use past_lab_games::PastLabGames;
use play::match_driver::MatchDriver;
pub use play::match_options::{CalibrationChoice, MatchOptions, seed_of};
use play::match_preparation::MatchPlan;
pub use play::match_view::GameView;
use play::running_match::{MatchExit, RunningMatch};
use play::scene::Scene;
use play::seated_programs::entrant_from_page;
use problem::{Problem, WorkshopProblem};
pub use refusal::Refusal;
use refusal::match_name;
pub use reply::Reply;
use setup::team_programs::TeamPrograms;
use setup::{Setup, SetupExit};
#[cfg(test)]
pub use state::CalibrationOutcome;
#[cfg(test)]
pub use state::FoundRobot;
pub use state::{Hello, SetupView, StageName, State};
use storage::{DataFolders, journal};

use crate::games::lab::game::LabGame;
use crate::games::lab::view::LabViewer;
use crate::games::runtime_game::GameList;

/// How long to wait between two steps while no robot needs attention.
const IDLE_WAIT: Duration = Duration::from_millis(20);
/// How long to wait between two steps that only poll a search or an idle simulator. Without this wait, the loop would
/// use a whole core.
const SHORT_WAIT: Duration = Duration::from_millis(2);

pub struct Classroom {
    context: Context,
    stage: Stage,
    /// The game lab, which is available at every stage.
    lab: Lab,
    is_closing: bool,
}

#[derive(Default)]
enum Stage {
    #[default]
    Welcome,
    /// The stage in which only the lab is offered, with no robots.
    Lab,
    Setup(Box<Setup>),
    Match(Box<RunningMatch>),
}

impl Classroom {
    /// Creates a classroom at the welcome stage. `options` apply to every match, except where the teacher chooses
    /// otherwise during setup.
    pub fn new(
        environment: Box<dyn Environment>,
        folders: DataFolders,
        options: MatchOptions,
        games: GameList,
    ) -> Self {
        // The lab's default seed is long, since a seated program could guess a short seed and predict the dice.
        let seed = options
            .seed
            .unwrap_or_else(|| environment.date().as_nanosecond() as u64);
        let mut context = Context::new(environment, folders, options);
        context.look_for_interrupted_matches();
        let mut lab = Lab::new(PastLabGames::new(context.folders.real.clone(), games), seed);
        if context.options.operator.has_page() {
            lab.carry_on_the_last_game();
        }
        Self {
            context,
            stage: Stage::Welcome,
            lab,
            is_closing: false,
        }
    }

    /// Skips the welcome stage, and starts the match that the options describe. The robots are searched for first if
    /// their targets are unknown.
    ///
    /// The classroom stays at the welcome stage if a teacher is at the page and a match on the same kind of robots
    /// (real or simulated) was interrupted, so that she can choose to resume that match.
    pub fn play(&mut self) -> Result<(), Problem> {
        let options = self.context.options.clone();
        let mut interrupted = self.context.interrupted.iter();
        let would_hide_interrupted_match =
            interrupted.any(|stored| stored.name.is_simulated == options.robots.are_simulated());
        let must_ask = would_hide_interrupted_match && options.has_teacher() && options.resume.is_none();
        let plan = MatchPlan::new(options, &mut self.context)?;
        if !must_ask {
            self.stage = self.begin_planned_match(plan)?;
        }
        Ok(())
    }

    /// Sets the URL at which the class can watch, so that it is stored with the match. The page's server calls this.
    pub fn set_room(&mut self, address: Option<String>) {
        self.context.room = address;
    }

    /// Sets which of the lab's seats have a remote program connected. The WebSocket server calls this.
    pub fn set_connected_seats(&mut self, seats: Vec<usize>) {
        self.lab.connected = seats;
    }

    /// Skips the welcome stage, and offers only the lab, with `game` open in it. If `is_watched` is true, the agents'
    /// moves are delayed so that people can follow them.
    pub fn open_lab(&mut self, game: LabGame, is_watched: bool) {
        self.lab.open(game, &mut self.context);
        if !is_watched {
            self.lab.remove_move_delay();
        }
        self.stage = Stage::Lab;
    }

    /// Handles an action, and is the only entry point for people's requests. The effect of an accepted action appears
    /// in the next state.
    pub fn handle(&mut self, action: Action) -> Result<Option<Reply>, Refusal> {
        match action {
            Action::Why(question) => return why_this_move::answer(question).map(Some),
            Action::Matches { page } => {
                return past_matches::list(&self.context.folders, page, self.lab.past_games(page)).map(Some);
            }
            Action::DeleteMatch { name } => {
                journal::delete(&self.context.folders, match_name(&name)?).map_err(Refusal::failed)?;
                self.context.look_for_interrupted_matches();
            }
            Action::Replay { name } => return past_matches::replay(&self.context.folders, name).map(Some),
            Action::SaveMatch { name } => return save_and_load::save_match(&self.context.folders, &name).map(Some),
            Action::SaveCalibration { name } => {
                return save_and_load::save_calibration(&self.context.folders, &name).map(Some);
            }
            Action::Load { name, bytes } => return self.load(&name, &bytes).map(Some),
            Action::Team { mark, name } => {
                let name = name.parse().map_err(Refusal::bad_message)?;
                self.context.teams.rename(mark, name);
            }
            Action::Seat { mark, player } => {
                let entrant = entrant_from_page(&player, &self.context.folders.real)?;
                let Stage::Match(running) = &mut self.stage else {
                    return Err(Refusal::not_now());
                };
                running.seat(mark, entrant, &mut self.context)?;
            }
            Action::SeatBoth { cross, square } => self.seat_both(&cross, &square)?,
            Action::SendPrograms { team, store } => self.send_programs(team, store)?,
            Action::StopPrograms => {
                if let Stage::Setup(setup) = &mut self.stage {
                    setup.stop_team_programs();
                }
            }
            Action::LabStart { game, players } => self.lab.start(&game, players, &mut self.context)?,
            Action::LabPlay { name, seat } => self.lab.play(&name, seat, &mut self.context)?,
            Action::LabSeat { seat, player } => self.lab.seat(seat, player, &mut self.context)?,
            Action::LabTakeBack => self.lab.take_back(&mut self.context)?,
            Action::LabPause { paused } => self.lab.pause(paused),
            Action::LabStep => self.lab.allow_a_move()?,
            Action::LabPace { seconds } => self.lab.set_pace(seconds)?,
            Action::LabClose => self.lab.close(&mut self.context),
            Action::LabReplay { number } => return self.lab.past.replay(number).map(Some),
            Action::LabCarryOn { number } => self.lab.carry_on(number, &mut self.context)?,
            Action::DeleteLabGame { number } => self.lab.delete(number)?,
            action => self.handle_at_this_stage(action)?,
        }
        Ok(None)
    }

    fn seat_both(&mut self, cross: &str, square: &str) -> Result<(), Refusal> {
        let entrant = |player| entrant_from_page(player, &self.context.folders.real);
        let entrants = [entrant(cross)?, entrant(square)?];
        match &mut self.stage {
            Stage::Match(running) => running.seat_both(entrants, &mut self.context)?,
            Stage::Welcome | Stage::Setup(_) => {
                self.context.name_teams_after(&entrants);
                self.context.next_entrants = Some(entrants);
            }
            Stage::Lab => return Err(Refusal::not_now()),
        }
        Ok(())
    }

    fn send_programs(&mut self, team: u32, stores: bool) -> Result<(), Refusal> {
        let programs = TeamPrograms::read(&self.context.folders.real, team, stores)?;
        if matches!(self.stage, Stage::Welcome) {
            self.handle_at_this_stage(Action::Find)?;
        }
        match &mut self.stage {
            Stage::Setup(setup) => setup.send_team_programs(programs),
            // The search for the robots could not begin, and its problem is shown.
            Stage::Welcome => Ok(()),
            Stage::Lab | Stage::Match(_) => Err(Refusal::failed(WorkshopProblem::RobotsInUse)),
        }
    }

    fn load(&mut self, name: &str, bytes: &[u8]) -> Result<Reply, Refusal> {
        let reply = save_and_load::load(&self.context.folders, name, bytes).map_err(Refusal::failed)?;
        self.context.look_for_interrupted_matches();
        if let Stage::Setup(setup) = &mut self.stage {
            setup.list_calibrations_again(&self.context);
        }
        Ok(reply)
    }

    fn handle_at_this_stage(&mut self, action: Action) -> Result<(), Refusal> {
        match (&mut self.stage, action) {
            (Stage::Welcome, Action::Simulate) => {
                self.context.trouble = None;
                let begun = self.begin_match(self.context.options.for_the_simulator(None));
                self.enter(begun);
            }
            (Stage::Welcome, Action::CarryOn { name }) => {
                let options = self.context.options.for_carrying_on(match_name(&name)?);
                self.context.trouble = None;
                let begun = self.begin_match(options);
                self.enter(begun);
            }
            (Stage::Welcome, Action::Find) => {
                self.context.trouble = None;
                let begun = Setup::begin(&self.context).map(|setup| Stage::Setup(Box::new(setup)));
                self.enter(begun);
            }
            (Stage::Setup(setup), action) => {
                let exit = setup.handle(action, &mut self.context)?;
                self.leave_setup(exit);
            }
            (Stage::Match(running), action) => running.handle(action, &self.context)?,
            (Stage::Welcome | Stage::Lab, _) => return Err(Refusal::not_now()),
        }
        Ok(())
    }

    /// Advances the classroom by one step. Returns how long the caller should wait before the next step, unless an
    /// action arrives first.
    ///
    /// `now` is the time on any monotonic clock.
    pub fn step(&mut self, now: Duration) -> Duration {
        self.lab.step(now, &mut self.context);
        match &mut self.stage {
            Stage::Welcome | Stage::Lab => {}
            Stage::Setup(setup) => {
                let exit = setup.step(&mut self.context);
                self.leave_setup(exit);
            }
            Stage::Match(running) => {
                running.step(&mut self.context);
                if running.is_over() {
                    self.leave_match();
                }
            }
        }
        if self.is_closing {
            self.close();
        }
        self.time_to_wait(now)
    }

    fn time_to_wait(&mut self, now: Duration) -> Duration {
        match &mut self.stage {
            Stage::Welcome | Stage::Lab if self.lab.is_thinking() => SHORT_WAIT,
            Stage::Welcome | Stage::Lab => IDLE_WAIT,
            Stage::Setup(setup) => setup.time_to_wait(now),
            Stage::Match(running) if running.is_idle_simulator() => {
                running.driver.connection.time_to_wait(now).max(SHORT_WAIT)
            }
            Stage::Match(running) => running.driver.connection.time_to_wait(now),
        }
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.context.outputs.pop_front()
    }

    pub fn stage(&self) -> StageName {
        match &self.stage {
            Stage::Welcome => StageName::Welcome,
            Stage::Lab => StageName::Lab,
            Stage::Setup(setup) => setup.stage(),
            Stage::Match(_) => StageName::Match,
        }
    }

    /// The state as an onlooker sees it, without the hidden information of the lab's game.
    pub fn state(&self) -> State {
        self.state_for(LabViewer::Onlooker)
    }

    pub fn state_for(&self, viewer: LabViewer) -> State {
        State {
            stage: self.stage(),
            setup: if let Stage::Setup(setup) = &self.stage {
                setup.view()
            } else {
                None
            },
            table: self.running_match().map(|running| running.view(&self.context.teams)),
            interrupted: match self.stage() {
                StageName::Welcome | StageName::Ready => self.context.interrupted.clone(),
                _ => Vec::new(),
            },
            team_programs: match &self.stage {
                Stage::Setup(setup) => setup.team_programs_view(),
                _ => None,
            },
            trouble: self.context.trouble.clone(),
            teams: self.context.teams.clone(),
            next_players: self
                .context
                .next_entrants
                .clone()
                .map(|both| both.map(|one| one.player).into()),
            room: self.context.room.clone(),
            games: self.lab.past.game_list.names(),
            lab: self.lab.state(viewer),
            lab_trouble: self.lab.trouble.clone(),
        }
    }

    /// The robots and the ink, for drawing the scene. `None` unless a match is running.
    pub fn scene(&self) -> Option<Scene> {
        self.running_match().map(RunningMatch::scene)
    }

    /// The driver of the running match, for views that need more detail than [`State`] holds.
    pub fn match_driver(&self) -> Option<&MatchDriver> {
        self.running_match().map(|running| &running.driver)
    }

    pub fn lab_game(&self) -> Option<&LabGame> {
        self.lab.game()
    }

    /// Whether the classroom is between two stages: examining or flashing the robots, or stopping their motors. The
    /// caller should hold actions back meanwhile, since they are meant for the next stage.
    pub fn is_busy(&self) -> bool {
        match &self.stage {
            Stage::Welcome | Stage::Lab => false,
            Stage::Setup(setup) => setup.is_busy(),
            Stage::Match(running) => running.is_stopping(),
        }
    }

    /// Begins to stop any motors and release the robots. Keep calling [`Self::step`] until [`Self::is_closed`] returns
    /// true.
    pub fn close(&mut self) {
        self.is_closing = true;
        match &mut self.stage {
            Stage::Welcome | Stage::Lab => {}
            Stage::Setup(setup) => {
                let exit = setup.go_back();
                self.leave_setup(exit);
            }
            Stage::Match(running) => running.stop(),
        }
    }

    pub fn is_closed(&self) -> bool {
        self.is_closing && matches!(self.stage, Stage::Welcome | Stage::Lab)
    }

    fn running_match(&self) -> Option<&RunningMatch> {
        match &self.stage {
            Stage::Match(running) => Some(running),
            _ => None,
        }
    }

    /// Switches to `stage`. If that stage failed to begin, reports the problem and returns to the welcome stage.
    fn enter(&mut self, stage: Result<Stage, Problem>) {
        self.stage = stage.unwrap_or_else(|problem| {
            self.context.fail(problem);
            Stage::Welcome
        });
        if matches!(self.stage, Stage::Welcome) && !self.is_closing {
            self.context.look_for_interrupted_matches();
            // A match that was resumed in the meantime has set its own team names, so restore those of the next
            // players.
            if let Some(entrants) = self.context.next_entrants.clone() {
                self.context.name_teams_after(&entrants);
            }
        }
    }

    fn begin_match(&mut self, options: MatchOptions) -> Result<Stage, Problem> {
        let plan = MatchPlan::new(options, &mut self.context)?;
        self.begin_planned_match(plan)
    }

    fn begin_planned_match(&mut self, plan: MatchPlan) -> Result<Stage, Problem> {
        let context = &mut self.context;
        if plan.options.robots.are_simulated() {
            return Ok(Stage::Match(Box::new(plan.begin_simulated(context)?)));
        }
        let connection = context.connect()?;
        Ok(match plan.known_targets(&connection) {
            Some(targets) => Stage::Match(Box::new(plan.begin_on(connection, &targets, context)?)),
            None => Stage::Setup(Box::new(Setup::find_robots_for(plan, connection, context))),
        })
    }

    fn leave_setup(&mut self, exit: Option<SetupExit>) {
        let Some(exit) = exit else { return };
        let Stage::Setup(setup) = std::mem::take(&mut self.stage) else {
            return;
        };
        let next = match exit {
            SetupExit::Welcome => {
                // Dropping the setup unlocks the journal that was to be resumed, so the welcome stage can offer that
                // match.
                drop(setup);
                Ok(Stage::Welcome)
            }
            SetupExit::Play(plan, targets) => plan
                .begin_on(setup.into_connection(), &targets, &mut self.context)
                .map(|running| Stage::Match(Box::new(running))),
        };
        self.enter(next);
    }

    fn leave_match(&mut self) {
        let Stage::Match(running) = std::mem::take(&mut self.stage) else {
            return;
        };
        let context = &mut self.context;
        let setup = match running.conclude(context) {
            MatchExit::Welcome => return self.enter(Ok(Stage::Welcome)),
            MatchExit::SetUp(connection, setup_return) => Ok(Setup::ready(setup_return, connection, context)),
            MatchExit::WaitForRobots(connection, setup_return) => MatchPlan::new(setup_return.options, context)
                .map(|plan| Setup::wait_for_robots(plan, setup_return.targets, connection)),
        };
        self.enter(setup.map(|setup| Stage::Setup(Box::new(setup))));
    }
}
