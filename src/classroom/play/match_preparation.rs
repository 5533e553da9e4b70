//! Turns a match's options into a running match, by preparing its programs, journal, calibration and robots.

use super::match_driver::{MatchDriver, MoveQueue};
use super::match_options::{FirstGame, Operator};
use super::running_match::{RunningMatch, SetupReturn};
use super::seated_programs::stored_entrant;
use crate::classroom::context::Context;
use crate::classroom::problem::{Problem, RobotProblem};
use crate::classroom::storage::calibrations::StoredCalibration;
use crate::classroom::storage::custom_robot_programs::{programs_in_use, read_programs};
use crate::classroom::storage::journal::{self, Header, Journal, Resume, StoredMatch};
use crate::classroom::storage::recording::{Recorder, RecordingHeader};
use crate::classroom::storage::{DataFolder, Lock, StorageError};
use crate::classroom::{CalibrationChoice, MatchOptions, MatchStart, Notice, Output, seed_of};
use crate::games::players::team_mark::TeamMarks;
use crate::games::players::{Entrant, Player};
use crate::games::rules::Mark;
use crate::games::search::Plan;
use crate::message::{Text, text};
use crate::robots::estimation::Calibration;
use crate::robots::table::{
    Cause, Event, GameStage, Input, MatchState, Programs, Role, RoleSelection, Settings, Stop, TimedEvent,
};
use crate::robots::transport::Connection;
use crate::robots::transport::target::{Endpoint, Target};
use crate::simulator::simulated_table::{SimulatedTable, TableSetup};

const SIMULATOR: &str = "the simulator";

/// Everything about a match that can be prepared before any robot is contacted.
pub struct MatchPlan {
    pub options: MatchOptions,
    pub programs: Programs,
    folder: DataFolder,
    /// The lock on the data folder. It is `None` for a new simulated match in the default folder: such matches share
    /// nothing, so any number may run at once.
    lock: Option<Lock>,
    resumed: Option<Journal>,
    calibration: Option<StoredCalibration>,
    seed: u64,
}

struct ConnectedRobots {
    connection: Connection,
    calibration: Option<Calibration>,
    title: Text,
    /// The addresses of the master and the drawer, as shown in messages.
    places: [String; 2],
}

impl MatchPlan {
    pub fn new(mut options: MatchOptions, context: &mut Context) -> Result<Self, Problem> {
        let folder = context.folders.of(options.robots.are_simulated()).clone();
        let mut programs = read_programs(&*folder.storage, options.programs.as_deref())?;
        if options.robots.are_standalone() {
            programs = programs.standalone()?;
        }
        if let Some(own) = &options.programs {
            context.note(Notice::Programs(programs_in_use(&*folder.storage, own)));
        }
        let needs_no_lock = options.robots.are_simulated() && !options.is_folder_chosen && options.resume.is_none();
        let lock = if needs_no_lock { None } else { Some(folder.lock()?) };
        let resumed = resume(&options, context)?;
        if let Some(journal) = &resumed {
            options.players = resumed_players(&options, journal.stored(), context)?;
        }
        let header = resumed.as_ref().map(|journal| &journal.stored().header);
        let calibration = match &options.calibration {
            CalibrationChoice::Named(name) => Some(folder.calibration(name)?),
            CalibrationChoice::Usual if !options.robots.are_simulated() => {
                calibration_of_resumed_match(&folder, header)?
            }
            CalibrationChoice::Usual | CalibrationChoice::Uncalibrated => None,
        };
        let earlier_seed = header.map(|header| header.seed);
        let seed = options
            .seed
            .or(earlier_seed)
            .unwrap_or_else(|| seed_of(context.environment.date()));
        Ok(Self {
            options,
            programs,
            folder,
            lock,
            resumed,
            calibration,
            seed,
        })
    }

    /// The robots' targets, if no search is needed. They are the targets in the options, or else those of the resumed
    /// match, provided that these still identify which robot is which.
    pub fn known_targets(&self, connection: &Connection) -> Option<[Target; 2]> {
        if let Some(given) = self.options.robots.targets() {
            return Some(given.clone());
        }
        let texts = &self.resumed.as_ref()?.stored().header.targets;
        let mut remembered: Vec<Target> = texts.iter().filter_map(|text| text.parse().ok()).collect();
        remembered.retain(|target| connection.is_stable_across_runs(&target.endpoint));
        let [master, drawer]: [Target; 2] = remembered.try_into().ok()?;
        // USB ports are named in the order in which they appear, so a stored name may lead to the other robot. Only
        // robots that share a dongle are told apart by their node ids.
        let may_be_renamed = matches!(master.endpoint, Endpoint::Serial(_)) && !connection.plugged_ports().is_empty();
        let are_on_one_dongle = master.endpoint == drawer.endpoint && connection.is_dongle(&master.endpoint);
        (!may_be_renamed || are_on_one_dongle).then_some([master, drawer])
    }

    /// Creates the job that picks this match's master and drawer among the robots that are plugged in.
    pub fn role_selection(&self, context: &Context) -> RoleSelection {
        let Some(journal) = &self.resumed else {
            return RoleSelection::of_two(&self.programs, journal::match_id_on_robots(&context.folders));
        };
        let figures = self.calibration.as_ref().map(|stored| &stored.figures);
        RoleSelection::of_resumed_match(
            &self.programs.clone().calibrated(figures),
            journal.stored().header.match_id,
        )
    }

    pub fn begin_on(
        mut self,
        mut connection: Connection,
        targets: &[Target; 2],
        context: &mut Context,
    ) -> Result<RunningMatch, Problem> {
        connection.restart_with(targets);
        let calibrated = match &self.calibration {
            Some(stored) => text!("match_title.calibrated", name = stored.name),
            None if self.programs.is_guided() => Text::default(),
            None => text!("match_title.not_calibrated"),
        };
        let [master, drawer] = targets;
        let robots = ConnectedRobots {
            connection,
            calibration: self.calibration.as_ref().map(|stored| stored.figures.clone()),
            title: text!("match_title.real", master, drawer, calibrated),
            places: [master.to_string(), drawer.to_string()],
        };
        let has_teacher = self.options.has_teacher();
        self.seat_next_players(context);
        let setup_return = has_teacher.then(|| SetupReturn {
            targets: targets.clone(),
            options: self.options.clone(),
        });
        let is_unasked = matches!(self.options.calibration, CalibrationChoice::Usual);
        let needs_calibration = is_unasked && self.calibration.is_none() && !self.programs.is_guided();
        let mut running = self.begin(robots, context)?;
        running.setup_return = setup_return;
        running.needs_calibration = needs_calibration;
        Ok(running)
    }

    pub fn begin_simulated(mut self, context: &mut Context) -> Result<RunningMatch, Problem> {
        let mut simulation = SimulatedTable::new(&TableSetup {
            seed: self.seed,
            ..self.options.simulator.table.clone()
        });
        let mut calibration = self.calibration.as_ref().map(|stored| stored.figures.clone());
        if matches!(self.options.calibration, CalibrationChoice::Usual) && !self.programs.is_guided() {
            calibration = Some(calibrate_simulated(&mut simulation, context)?);
        }
        if self.options.robots.are_standalone() {
            let programs = self.programs.clone().calibrated(calibration.as_ref());
            simulation = simulation
                .go_standalone(&programs)
                .map_err(|error| Problem::at(SIMULATOR, RobotProblem::Flash(error)))?;
        }
        let robots = ConnectedRobots {
            connection: simulation.at_speed(self.options.simulator.speed).connect(&Role::BOTH),
            calibration,
            title: text!("match_title.simulated", seed = self.seed),
            places: [SIMULATOR; 2].map(str::to_owned),
        };
        self.seat_next_players(context);
        self.begin(robots, context)
    }

    /// Seats the players that the teacher chose in advance. They are meant for the next new hosted match, so a resumed
    /// or standalone match leaves them waiting.
    fn seat_next_players(&mut self, context: &mut Context) {
        let is_for_this_match = self.resumed.is_none() && !self.options.robots.are_standalone();
        if let Some(both) = context.next_entrants.take_if(|_| is_for_this_match) {
            context.name_teams_after(&both);
            self.options.players = both.map(Some);
        }
    }

    fn begin(mut self, robots: ConnectedRobots, context: &mut Context) -> Result<RunningMatch, Problem> {
        let was_another_played = self.resumed.as_ref().is_some_and(|journal| journal.was_another_played);
        let previous_match =
            journal::match_id_on_robots(&context.folders).filter(|_| !self.options.robots.are_simulated());
        let was_paused = self.resumed.as_ref().is_some_and(|journal| journal.stored().is_paused);
        let (journal, header, earlier) = match self.resumed.take() {
            Some(journal) => {
                let stored = journal.stored().clone();
                context.teams = self.options.teams.or(&stored.teams);
                context.outputs.extend(stored.room.map(Output::ReopenRoom));
                (Some(journal), stored.header, Some(stored.state))
            }
            None => {
                let targets = if self.options.robots.are_simulated() {
                    Vec::new()
                } else {
                    robots.places.to_vec()
                };
                let mut header = Header::new(context.environment.date(), self.seed, self.options.games, targets);
                header.calibration = self.calibration.as_ref().map(|stored| stored.name.clone());
                (self.new_journal(&header, context)?, header, None)
            }
        };
        let options = &self.options;
        let (entrants, marks) = entrants(options);
        let players = entrants.clone().map(|entrant| entrant.player);
        if options.robots.are_standalone() {
            note_one_level(&players, context);
        } else if self.programs.has_own_search() && !players.contains(&Player::Master) {
            context.note(Notice::SearchIsUnused);
        }
        let has_program = entrants
            .iter()
            .any(|entrant| matches!(entrant.player, Player::Program(_)));
        let has_person = players.contains(&Player::Human);
        let is_attended = options.is_attended(&players);
        // Simulated robots do not outlive their host, so a resumed match has a new drawer, which must be placed unless
        // the old one was parked.
        let must_place_drawer =
            options.robots.are_simulated() && earlier.as_ref().is_some_and(|state| state.stage != GameStage::Parked);
        let settings = Settings {
            players,
            games: options.games.or(header.games),
            is_attended: is_attended || must_place_drawer,
            seed: self.seed,
            match_id: header.match_id,
            is_watching: options.robots.are_standalone(),
            reads_lights: options.operator.has_page() && !options.robots.are_simulated(),
            resumed: earlier,
            was_another_played,
            previous_match,
            marks: marks.clone(),
        };
        let recorder = self.recorder(&settings, &robots)?;

        let script = MoveQueue::of(options.moves.as_deref());
        let programs = self.programs.calibrated(robots.calibration.as_ref());
        let mut driver = MatchDriver::new(robots.connection, settings, &programs, script, !is_attended);
        driver.recorder = Some(recorder);
        // Restore the pause only if a teacher is at the page, since only the page can end a pause.
        if was_paused && options.operator == Operator::Page {
            driver.table.input(Input::Pause(true));
        }
        let begins_at_once = match options.first_game {
            FirstGame::Usual => options.robots.are_simulated() && options.operator.has_page(),
            FirstGame::OnRequest => false,
            FirstGame::AtOnce => true,
        };
        if begins_at_once {
            driver.begin_game();
        }
        context.emit(Output::MatchBegan(MatchStart {
            title: robots.title,
            teams: context.teams.clone(),
            state: MatchState {
                score: journal
                    .as_ref()
                    .map(|journal| journal.stored().drawn_score())
                    .unwrap_or_default(),
                ..driver.table.state().clone()
            },
            is_attended,
            needs_moves: (has_person || has_program) && options.moves.is_none(),
        }));
        let mut running = RunningMatch::new(driver, journal, self.lock, robots.places, context.next_match_number());
        running.calibration = self.calibration.map(|stored| stored.name);
        running.programs.waits_for_answers =
            options.robots.are_simulated() && options.simulator.speed.is_none() && !options.operator.has_page();
        for (side, entrant) in Mark::BOTH.into_iter().zip(entrants) {
            running.programs.seat(side, entrant);
        }
        if !marks.are_usual() {
            running.check_own_marks(context);
        }
        if must_place_drawer {
            running.place_drawer_silently(is_attended);
        }
        Ok(running)
    }

    /// Creates the journal of a new match. A simulated match that holds no folder lock is played even if its journal
    /// cannot be created, and the result is then `None`.
    fn new_journal(&self, header: &Header, context: &mut Context) -> Result<Option<Journal>, StorageError> {
        match Journal::new(&context.folders, self.options.robots.are_simulated(), header.clone()) {
            Ok(journal) => Ok(Some(journal)),
            Err(error) if self.lock.is_none() => {
                context.note(Notice::MatchIsNotKept(Problem::Storage(error)));
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    fn recorder(&self, settings: &Settings, robots: &ConnectedRobots) -> Result<Recorder, StorageError> {
        let mut header = RecordingHeader::new(settings, &robots.connection.bus, robots.calibration.clone());
        if self.options.programs.is_some() || self.options.robots.are_standalone() {
            header.programs = Some(self.programs.texts());
        }
        let mut recorder = Recorder::of_match(&self.folder, &header);
        if let Some(path) = &self.options.recording {
            recorder.copy_to(&self.folder.storage, path)?;
        }
        Ok(recorder)
    }
}

fn resume(options: &MatchOptions, context: &mut Context) -> Result<Option<Journal>, StorageError> {
    let Some(which) = options.resume else { return Ok(None) };
    if let Resume::Match(name) = which
        && name.is_simulated
        && !options.robots.are_simulated()
    {
        return Err(StorageError::NoSuchMatch(name.to_string()));
    }
    match Journal::resume(&context.folders, options.robots.are_simulated(), which) {
        // A host that was killed before anything happened has left no journal, so starting a new match loses nothing.
        Err(nothing @ StorageError::NothingToResume(_)) if options.robots.targets().is_some() => {
            context.note(Notice::NewMatchInstead(Problem::Storage(nothing)));
            Ok(None)
        }
        resumed => resumed.map(Some),
    }
}

/// The calibration that the resumed match was played with. `None` if the match had none, or if it is no longer stored.
fn calibration_of_resumed_match(
    folder: &DataFolder,
    resumed: Option<&Header>,
) -> Result<Option<StoredCalibration>, StorageError> {
    let Some(name) = resumed.and_then(|header| header.calibration.as_ref()?.parse().ok()) else {
        return Ok(None);
    };
    match folder.calibration(&name) {
        Err(StorageError::NoSuchCalibration { .. }) => Ok(None),
        found => found.map(Some),
    }
}

fn calibrate_simulated(simulation: &mut SimulatedTable, context: &mut Context) -> Result<Calibration, Problem> {
    simulation.calibrate().map_err(|error| {
        let stop = Stop::new(Cause::Calibration, Role::Drawer).with_detail(Problem::Calibration(error).line());
        context.emit(Output::Event(TimedEvent {
            event: Event::Stopped(stop.clone()),
            time: 0.0,
        }));
        context.emit(Output::Paper {
            paper: Box::new(simulation.world.paper.clone()),
            epoch: 0.0,
        });
        Problem::FinalStop {
            stop,
            is_simulated: true,
        }
    })
}

/// The players of a resumed match. Each side keeps its stored player, unless the options name another.
fn resumed_players(
    options: &MatchOptions,
    stored: &StoredMatch,
    context: &Context,
) -> Result<[Option<Entrant>; 2], Problem> {
    let mut players = options.players.clone();
    for (side, given) in Mark::BOTH.into_iter().zip(&mut players) {
        let entrant = given.get_or_insert_with(|| stored_entrant(stored, side));
        if !entrant.lacks_its_program() {
            continue;
        }
        // The journal does not hold this player's program, but the command line may name the same program.
        let mut named = context.options.players.iter().flatten();
        entrant.program = named
            .find(|named| named.player == entrant.player)
            .and_then(|named| named.program.clone());
        let can_ask = options.operator == Operator::Page;
        if entrant.lacks_its_program() && !can_ask {
            return Err(Problem::PlayerNotStored(side, entrant.player.to_string()));
        }
    }
    Ok(players)
}

/// Who plays each side, and with which marks.
fn entrants(options: &MatchOptions) -> ([Entrant; 2], TeamMarks) {
    let mut marks = TeamMarks::default();
    let entrants = Mark::BOTH.map(|side| {
        let entrant = options.players[side as usize]
            .clone()
            .unwrap_or(Entrant::of(Player::Human));
        marks.set(side, options.marks.of(side).or(entrant.mark.as_ref()).cloned());
        entrant
    });
    (entrants, marks)
}

fn note_one_level(players: &[Player; 2], context: &mut Context) {
    if let Some(on_master) = Player::shared_level(players).map(Plan::of_master_level)
        && players.iter().filter_map(Player::plan).any(|agent| agent != on_master)
    {
        context.note(Notice::OneLevel(on_master));
    }
}
