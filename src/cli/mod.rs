//! The command line: one file for each subcommand, and the terminal's views.

mod calibrate;
mod campaign;
mod compile;
mod doctor;
mod failure;
mod find;
mod flash;
mod hand_ins;
mod handouts;
mod ink;
mod judge;
mod lab;
mod language;
mod notes;
mod options;
mod output_digests;
mod output_files;
mod output_streams;
mod page;
mod pen_path;
mod play;
mod players;
mod replay;
mod report;
mod run;
mod sheet;
mod sim;
mod trial;
mod view;
mod world_test;
mod worlds;

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use failure::Failure;
use output_files::{Kind, OutputFile};
use output_streams::Stream;
use tracing_subscriber::EnvFilter;

use crate::classroom::problem::CommandProblem;
use crate::classroom::storage::{DataFolders, StorageError};
use crate::games::dynamic::GameList;
use crate::message::Language;
use crate::native::{disk, interrupt};

/// Two Thymio II robots play tic-tac-toe on paper
#[derive(Parser)]
#[command(
    name = "morpion",
    version,
    after_help = "With no command, it opens the classroom page in the browser.\nNo robots? Try: morpion play --sim --square negamax"
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
struct Common {
    /// Print JSON alone on standard output
    #[arg(long, global = true)]
    json: bool,
    /// Keep the journal and the calibrations here, in place of the user's data folder
    #[arg(long, global = true, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// The language of messages [default: the system's]
    #[arg(long, global = true, ignore_case = true)]
    lang: Option<Language>,
    /// Replace an output file even if Morpion did not write it, or if it has been changed since
    #[arg(long, global = true)]
    force: bool,
    #[arg(skip)]
    opens_browser: bool,
    #[arg(skip)]
    game_list: GameList,
}

impl Common {
    fn folders(&self) -> Result<DataFolders, StorageError> {
        disk::data_folders(self.data_dir.as_deref())
    }

    fn output(&self, path: &Path, kind: Kind) -> OutputFile {
        OutputFile::new(path, kind, self.force)
    }

    /// The file of an optional output, once it is known that the file can be written.
    fn checked_output(&self, path: Option<&Path>, kind: Kind) -> Result<Option<OutputFile>, Failure> {
        path.map(|path| self.output(path, kind).check()).transpose()
    }
}

#[derive(Subcommand)]
enum Command {
    /// Play a match, on real robots or simulated ones
    Play(Box<play::Arguments>),
    /// Write the board to print
    Sheet(sheet::Arguments),
    /// Measure the drawer on the sheet, with its pen out
    Calibrate(calibrate::Arguments),
    /// List the robots, and say what is wrong
    Doctor(doctor::Arguments),
    /// Store both programs in the robots, to play without a computer
    Flash(flash::Arguments),
    /// List past matches, or show one
    Replay(replay::Arguments),
    /// Save the recent matches, their traffic and the doctor's findings as one file to send
    Report(report::Arguments),
    /// Compile an Aseba program for a Thymio
    Compile(compile::Arguments),
    /// Run any Aseba program, and show its events and variables
    Run(run::Arguments),
    /// Serve simulated robots to any Aseba client, tdmclient or thymio-api
    Sim(sim::Arguments),
    /// Run programs in a simulated world, and say which pass its checks
    Test(world_test::Arguments),
    /// Play many simulated matches and judge their ink
    Trial(trial::Arguments),
    /// Play many simulated matches through random faults
    Campaign(campaign::Arguments),
    /// Measure how well a pen's path fits a game's marks
    Judge(judge::Arguments),
    /// Play any of nine games in the terminal, without robots
    Lab(lab::play::Arguments),
    /// Find the value of a position, and the best move
    Solve(lab::solve::Arguments),
    /// Count the sequences of moves of one length
    Perft(lab::perft::Arguments),
    /// Play agents against each other, many times over
    Arena(lab::arena::Arguments),
    /// Let every pair of players meet, and rate them
    Tournament(lab::tournament::Arguments),
    /// Test tic-tac-toe players in every position
    Grade(lab::grade::Arguments),
    /// Write the sheets, the lesson and the programs for the static site
    #[command(hide = true)]
    Handouts { folder: PathBuf },
    /// Print the script that completes commands in a shell
    Completions { shell: clap_complete::Shell },
}

pub fn main(game_list: GameList) -> ExitCode {
    let Arguments { command, common } = Arguments::parse();
    let common = Common {
        opens_browser: command.is_none(),
        game_list,
        ..common
    };
    let command = command.unwrap_or_else(|| Command::Play(Box::new(play::Arguments::for_the_page())));
    language::set_language(common.lang);
    let filter = EnvFilter::builder()
        .with_env_var("MORPION_LOG")
        .with_default_directive(tracing::Level::WARN.into())
        .from_env_lossy();
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(|| Stream::Errors)
        .with_ansi(std::io::stderr().is_terminal())
        .without_time()
        .with_target(false)
        .init();
    let result = match command {
        Command::Play(arguments) => play::run(&arguments, &common),
        Command::Sheet(arguments) => sheet::run(&arguments, &common),
        Command::Calibrate(arguments) => calibrate::run(&arguments, &common),
        Command::Replay(arguments) => replay::run(&arguments, &common),
        Command::Report(arguments) => report::run(&arguments, &common),
        Command::Compile(arguments) => compile::run(&arguments, &common),
        Command::Run(arguments) => run::run(&arguments, &common),
        Command::Sim(arguments) => sim::run(&arguments, &common),
        Command::Test(arguments) => world_test::run(&arguments, &common),
        Command::Trial(arguments) => trial::run(&arguments, &common),
        Command::Doctor(arguments) => doctor::run(&arguments, &common),
        Command::Flash(arguments) => flash::run(&arguments, &common),
        Command::Campaign(arguments) => campaign::run(&arguments, &common),
        Command::Judge(arguments) => judge::run(&arguments, &common),
        Command::Lab(arguments) => lab::play::run(&arguments, &common),
        Command::Solve(arguments) => lab::solve::run(&arguments, &common),
        Command::Perft(arguments) => lab::perft::run(&arguments, &common),
        Command::Arena(arguments) => lab::arena::run(&arguments, &common),
        Command::Tournament(arguments) => lab::tournament::run(&arguments, &common),
        Command::Grade(arguments) => lab::grade::run(&arguments, &common),
        Command::Handouts { folder } => handouts::run(&folder, &common),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "morpion", &mut script);
            print(String::from_utf8_lossy(&script).trim_end())
        }
    };
    let status = result.map_or_else(Failure::report, |()| ExitCode::SUCCESS);
    output_streams::finish();
    status
}

/// Prints a line of the result. Unlike `println!`, it fails rather than panics, so that motors still get stopped.
fn print(line: impl std::fmt::Display) -> Result<(), Failure> {
    Stream::Output
        .write_all(format!("{line}\n").as_bytes())
        .map_err(Failure::of_output)
}

/// Tells the user something that is not the result.
fn tell(line: impl std::fmt::Display) {
    // With standard error gone there is nobody left to tell.
    let _ = Stream::Errors.write_all(format!("{line}\n").as_bytes());
}

/// Ends a command whose work a signal has cut short.
fn fail_if_interrupted() -> Result<(), Failure> {
    if interrupt::is_raised() {
        return Err(CommandProblem::Interrupted.into());
    }
    Ok(())
}

fn confirm(prompt: String) -> Result<(), Failure> {
    tell(prompt);
    // A caught Ctrl-C does not end a read, so another thread does the reading.
    let reader = std::thread::spawn(|| std::io::stdin().read_line(&mut String::new()));
    while !reader.is_finished() {
        fail_if_interrupted()?;
        std::thread::sleep(crate::robots::bus::STEP);
    }
    match reader.join().expect("reading a line does not panic")? {
        0 => Err(CommandProblem::NobodyPressedEnter.into()),
        _ => Ok(()),
    }
}

/// With one thread for each core, unless a number is given.
fn thread_pool(threads: Option<u16>) -> std::io::Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads.map_or(0, usize::from))
        .build()
        .map_err(std::io::Error::other)
}

fn progress_bar(length: u64) -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{wide_bar} {percent:>3} %  {eta} left")
        .expect("the template is valid");
    indicatif::ProgressBar::new(length).with_style(style)
}
