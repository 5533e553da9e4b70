//! Helpers that commands share: printing, waiting for Enter, progress bars, thread pools and checking for Ctrl-C.

use std::io::Write;

use super::failure::Failure;
use super::output_streams::{Stream, tell};
use crate::classroom::problem::CommandProblem;
use crate::native::interrupt;

/// Prints a line on standard output. Unlike `println!`, it returns an error instead of panicking, so that the caller
/// can still stop the motors.
pub(super) fn print(line: impl std::fmt::Display) -> Result<(), Failure> {
    Stream::Output
        .write_all(format!("{line}\n").as_bytes())
        .map_err(Failure::of_output)
}

/// Returns an error if Ctrl-C or another termination signal has been received.
pub(super) fn fail_if_interrupted() -> Result<(), Failure> {
    if interrupt::is_raised() {
        return Err(CommandProblem::Interrupted.into());
    }
    Ok(())
}

pub(super) fn confirm(prompt: String) -> Result<(), Failure> {
    tell(prompt);
    // Once Ctrl-C is caught, it does not interrupt a blocking read, so the read happens on another thread.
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

/// Builds a thread pool with the given number of threads, or by default one for each core.
pub(super) fn thread_pool(threads: Option<u16>) -> std::io::Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads.map_or(0, usize::from))
        .build()
        .map_err(std::io::Error::other)
}

pub(super) fn progress_bar(length: u64) -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{wide_bar} {percent:>3} %  {eta} left")
        .expect("the template is valid");
    indicatif::ProgressBar::new(length).with_style(style)
}
