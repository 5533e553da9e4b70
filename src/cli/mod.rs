//! The command line: one file for each subcommand, and the terminal's views.

mod calibrate;
mod campaign;
mod common_options;
mod compile;
mod console;
mod doctor;
mod failure;
mod flash;
mod hand_ins;
mod handouts;
mod help;
mod invalid_value;
mod judge;
mod lab;
mod language;
mod notices;
mod open_page;
mod options;
mod output_digests;
mod output_files;
mod output_streams;
mod paper_options;
mod pen_path;
mod play;
mod players;
mod replay;
mod report;
mod robot_prompts;
mod run;
mod sheet;
mod sim;
mod trial;
mod view;
mod world_reporting;
mod world_test;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use common_options::Common;
use console::print;
use failure::Failure;
use output_streams::Stream;
use tracing_subscriber::EnvFilter;

use crate::games::runtime_game::GameList;

/// Two Thymio II robots play tic-tac-toe on paper
#[derive(Parser)]
#[command(
    name = "morpion",
    version,
    after_help = "With no command, it opens the classroom page in the browser.\nNo robots? Try: morpion play --sim --square negamax"
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<CliCommand>,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum CliCommand {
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
    let matches = match help::grouped_by_job(Arguments::command()).try_get_matches() {
        Ok(matches) => matches,
        Err(error) => return invalid_value::report(&error),
    };
    let Arguments { command, common } = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let common = Common {
        opens_browser: command.is_none(),
        game_list,
        ..common
    };
    let command = command.unwrap_or_else(|| CliCommand::Play(Box::new(play::Arguments::for_the_page())));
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
        CliCommand::Play(arguments) => play::run(&arguments, &common),
        CliCommand::Sheet(arguments) => sheet::run(&arguments, &common),
        CliCommand::Calibrate(arguments) => calibrate::run(&arguments, &common),
        CliCommand::Replay(arguments) => replay::run(&arguments, &common),
        CliCommand::Report(arguments) => report::run(&arguments, &common),
        CliCommand::Compile(arguments) => compile::run(&arguments, &common),
        CliCommand::Run(arguments) => run::run(&arguments, &common),
        CliCommand::Sim(arguments) => sim::run(&arguments, &common),
        CliCommand::Test(arguments) => world_test::run(&arguments, &common),
        CliCommand::Trial(arguments) => trial::run(&arguments, &common),
        CliCommand::Doctor(arguments) => doctor::run(&arguments, &common),
        CliCommand::Flash(arguments) => flash::run(&arguments, &common),
        CliCommand::Campaign(arguments) => campaign::run(&arguments, &common),
        CliCommand::Judge(arguments) => judge::run(&arguments, &common),
        CliCommand::Lab(arguments) => lab::play::run(&arguments, &common),
        CliCommand::Solve(arguments) => lab::solve::run(&arguments, &common),
        CliCommand::Perft(arguments) => lab::perft::run(&arguments, &common),
        CliCommand::Arena(arguments) => lab::arena::run(&arguments, &common),
        CliCommand::Tournament(arguments) => lab::tournament::run(&arguments, &common),
        CliCommand::Grade(arguments) => lab::grade::run(&arguments, &common),
        CliCommand::Handouts { folder } => handouts::run(&folder, &common),
        CliCommand::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "morpion", &mut script);
            print(String::from_utf8_lossy(&script).trim_end())
        }
    };
    let status = result.map_or_else(Failure::report, |()| ExitCode::SUCCESS);
    output_streams::finish();
    status
}
