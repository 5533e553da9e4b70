//! What commands share while they run: printing, asking for Enter, a progress bar, threads and Ctrl-C.

use std::io::Write;

use super::failure::Failure;
use super::output_streams::{Stream, tell};
use crate::classroom::problem::CommandProblem;
use crate::native::interrupt;

/// Prints a line of the result. Unlike `println!`, it fails rather than panics, so that motors still get stopped.
pub(super) fn print(line: impl std::fmt::Display) -> Result<(), Failure> {
    Stream::Output
        .write_all(format!("{line}\n").as_bytes())
        .map_err(Failure::of_output)
}

/// Ends a command whose work a signal has cut short.
pub(super) fn fail_if_interrupted() -> Result<(), Failure> {
    if interrupt::is_raised() {
        return Err(CommandProblem::Interrupted.into());
    }
    Ok(())
}

pub(super) fn confirm(prompt: String) -> Result<(), Failure> {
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
