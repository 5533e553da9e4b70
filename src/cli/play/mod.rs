//! `morpion play`: plays a match on real or simulated robots.

mod main_loop;

use std::path::PathBuf;

use main_loop::MainLoop;

use super::common_options::Common;
use super::console::fail_if_interrupted;
use super::options::{self, MarkOptions, Moves, SimulationOptions, Speed};
use super::output_files::{self, OutputFile, OutputKind};
use super::paper_options::InkOptions;
use super::players::{self, PlayerOptions};
use super::{Failure, calibrate, open_page};
use crate::classroom::play::match_options::{FirstGame, Operator, Robots, SimulatorOptions};
use crate::classroom::problem::UsageProblem;
use crate::classroom::storage::calibrations::RobotName;
use crate::classroom::storage::custom_robot_programs::read_programs;
use crate::classroom::storage::journal::{Resume, TeamName, Teams};
use crate::classroom::{CalibrationChoice, Classroom, MatchOptions};
use crate::native::disk::Disk;
use crate::native::web::ListenAddress;
use crate::native::{ThisComputer, interrupt};
use crate::robots::transport::target::Target;

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// Play with simulated robots
    #[arg(long, conflicts_with_all = ["master", "drawer"])]
    sim: bool,
    /// Where the master is: tcp:HOST:PORT, ser:PATH or a port's name, then #ID on a shared link [default: find it]
    #[arg(long, value_name = "TARGET", requires = "drawer")]
    master: Option<Target>,
    /// Where the drawer is
    #[arg(long, value_name = "TARGET", requires = "master")]
    drawer: Option<Target>,
    /// Who plays the crosses: human, random, negamax, negamax:DEPTH or another of the lab's searchers; master, the
    /// robot's own search; FILE.aseba; or exec:COMMAND [default: human]
    #[arg(long, value_name = "PLAYER", value_parser = players::at_the_table)]
    cross: Option<String>,
    /// Who plays the squares [default: human]
    #[arg(long, value_name = "PLAYER", value_parser = players::at_the_table)]
    square: Option<String>,
    /// The name of the team that plays the crosses
    #[arg(long, value_name = "NAME")]
    cross_name: Option<TeamName>,
    /// The name of the team that plays the squares
    #[arg(long, value_name = "NAME")]
    square_name: Option<TeamName>,
    #[command(flatten)]
    marks: MarkOptions,
    #[command(flatten)]
    player_options: PlayerOptions,
    /// End after this many games
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// The people's moves still to come; the match ends when they have run out
    #[arg(long, value_name = "22,11,...")]
    moves: Option<Moves>,
    /// Begin each game without waiting for the centre button, and give up if the table has to stop
    #[arg(long)]
    yes: bool,
    /// Carry on a match, as `morpion replay` names it [default: the last]
    #[arg(long, value_name = "MATCH", num_args = 0..=1, default_missing_value = "last")]
    resume: Option<Resume>,
    /// Start from this stored calibration of the drawer [default: a resumed match's, or else none; a drawer that finds
    /// its own way is then measured first]
    #[arg(long, value_name = "NAME")]
    calibration: Option<RobotName>,
    /// Start from the figures of an average robot, even in a resumed match
    #[arg(long, conflicts_with = "calibration")]
    uncalibrated: bool,
    /// Use the master.aesl and drawer.aesl in this folder
    #[arg(long, value_name = "DIR")]
    programs: Option<PathBuf>,
    /// For a repeatable run
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Serve the classroom page. 0.0.0.0 opens it to the room [default: 127.0.0.1:8642]
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "")]
    web: Option<ListenAddress>,
    /// Also save all traffic with the robots here. `morpion report` has the recent traffic without it
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    simulation: SimulationOptions,
    /// Flash the robots, and then only watch: the host sends them nothing
    #[arg(long, requires = "sim", conflicts_with = "resume")]
    standalone: bool,
    /// The simulation's speed, as a multiple of real time [default: 1]
    #[arg(long, value_name = "FACTOR|max")]
    speed: Option<Speed>,
    #[command(flatten)]
    ink: InkOptions,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let mut options = arguments.match_options(common)?;
    // Ctrl-C is the normal way to leave a match. It counts as an interruption only if a number of games was asked for
    // and there is no page.
    let has_an_end = arguments.games.is_some() && arguments.web.is_none();
    let ink = arguments.ink.files(has_an_end, common)?;
    let recording = common.checked_output(arguments.record.as_deref(), OutputKind::Recording)?;
    output_files::check_distinct(ink.outputs().chain(&recording))?;
    let recording = recording.as_ref().map(OutputFile::empty_draft).transpose()?;
    options.recording = recording.as_ref().map(|draft| draft.path().to_owned());
    let folders = common.folders()?;
    interrupt::catch()?;
    // Calibrate here only without `--web`. With it, the page offers to calibrate the drawer.
    if arguments.web.is_none() && lacks_calibration(&options)? {
        let name = calibrate::for_a_match(arguments.drawer.as_ref(), arguments.yes, &folders.real)?;
        options.calibration = CalibrationChoice::Named(name);
    }
    let page = match &arguments.web {
        Some(address) => Some(open_page::open(address, &folders, common)?),
        None => None,
    };
    let is_led_from_the_page =
        page.is_some() && !arguments.sim && arguments.master.is_none() && arguments.resume.is_none();
    let has_teacher = options.has_teacher();
    let classroom = Classroom::new(Box::new(ThisComputer), folders, options, common.game_list.clone());
    let mut main_loop = MainLoop::new(classroom, page, &ink, common.json);
    if !is_led_from_the_page {
        main_loop.play_at_once(has_teacher);
    }
    let played = main_loop.run();
    if has_an_end && interrupt::is_raised() {
        return played.and_then(|()| fail_if_interrupted());
    }
    // Save the recording even if the match failed: it is complete, and is the recording that people most want.
    let saved = output_files::commit(recording.filter(|draft| !draft.is_empty()));
    played.and(saved)
}

/// Whether the drawer must be calibrated before the match. That is so if a new match on real robots uses a custom
/// drawer program that needs a calibration, and the user has chosen neither a calibration nor `--uncalibrated`.
fn lacks_calibration(options: &MatchOptions) -> Result<bool, Failure> {
    let is_left_open = matches!(options.calibration, CalibrationChoice::Usual) && options.resume.is_none();
    let Some(own) = options
        .programs
        .as_deref()
        .filter(|_| is_left_open && !options.robots.are_simulated())
    else {
        return Ok(false);
    };
    Ok(read_programs(&Disk, Some(own))?.needs_calibration())
}

impl Arguments {
    /// Returns the arguments for running `morpion` with no subcommand, which serves the page at its default address.
    pub fn for_the_page() -> Self {
        Self {
            web: Some(ListenAddress::default()),
            ..Self::default()
        }
    }

    fn match_options(&self, common: &Common) -> Result<MatchOptions, Failure> {
        let resumes_a_simulated_match =
            self.master.is_none() && matches!(self.resume, Some(Resume::Match(name)) if name.is_simulated);
        let needs_simulator = self.simulation.is_any_given() || self.ink.is_any_given() || self.speed.is_some();
        // The simulator's options are also allowed with `--web`, because the simulator may still be chosen on the page.
        options::check_simulated(
            self.sim || resumes_a_simulated_match || (self.web.is_some() && self.master.is_none()),
            needs_simulator,
        )?;
        let mut targets = None;
        if let (Some(master), Some(drawer)) = (&self.master, &self.drawer) {
            options::check_distinct(master, drawer)?;
            targets = Some([master.clone(), drawer.clone()]);
        }
        let calibration = match &self.calibration {
            Some(name) => CalibrationChoice::Named(name.clone()),
            None if self.uncalibrated => CalibrationChoice::Uncalibrated,
            None => CalibrationChoice::Usual,
        };
        let entrant = |typed: &Option<String>| {
            typed
                .as_ref()
                .map(|typed| self.player_options.entrant_at_the_table(typed))
                .transpose()
        };
        let players = [entrant(&self.cross)?, entrant(&self.square)?];
        let has_program = players.iter().flatten().any(|entrant| entrant.program.is_some());
        if self.standalone && (has_program || !self.marks.marks().are_usual()) {
            return Err(UsageProblem::NeedsAHost.into());
        }
        Ok(MatchOptions {
            robots: if self.sim || resumes_a_simulated_match {
                Robots::Simulated {
                    is_standalone: self.standalone,
                }
            } else {
                Robots::Real { targets }
            },
            operator: match (self.yes, self.web.is_some()) {
                (true, has_page) => Operator::Script { has_page },
                (false, true) => Operator::Page,
                (false, false) => Operator::Terminal,
            },
            players,
            marks: self.marks.marks(),
            games: self.games,
            moves: self.moves.clone().map(|moves| moves.0),
            resume: self.resume,
            teams: Teams {
                cross: self.cross_name.clone().unwrap_or_default(),
                square: self.square_name.clone().unwrap_or_default(),
            },
            calibration,
            programs: self.programs.clone(),
            seed: self.seed,
            recording: None,
            is_folder_chosen: common.data_dir.is_some(),
            first_game: FirstGame::Usual,
            simulator: SimulatorOptions {
                table: self.simulation.table(0)?,
                speed: self.speed.unwrap_or(Speed::REAL_TIME).0,
            },
        })
    }
}
