//! The robot studio, in which a team writes its own master and drawer: a simulated table to try them on, and twelve
//! steps that check them. `docs/reference/studio.md` describes the steps and the robots' protocol.
//!
//! The checks are written as `async` functions only so that they can be paused. No runtime is involved: the workshop
//! polls a [`Job`] for one short slice at a time, between its other work.

mod bench;
mod comparison;
mod drawer_checks;
mod examples;
mod live_table;
mod master_checks;
mod shapes;
#[cfg(test)]
mod tests;

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

pub use bench::CheckReport;
pub use comparison::{Comparison, compare};
pub use examples::Example;
pub use live_table::{LiveTable, LiveTableView};

use crate::aseba::aesl::ProgramFile;
use crate::classroom::storage::workshop::StudioStep;
use crate::robots::table::Role;

/// The size limit of one robot's program. A program that fills a Thymio's memory has about 20 KiB with its comments.
pub const MAX_PROGRAM_BYTES: usize = 32 * 1024;

/// The infrared order that begins a game. The order for a cross is its `xy`, and for a square [`SQUARE`] more.
const NEW_GAME: i16 = 1;
const SQUARE: i16 = 100;
/// The drawer answers an order that it has carried out with the order plus this.
const DONE: i16 = 50;

impl StudioStep {
    pub fn role(self) -> Role {
        if self <= Self::StopOnLine {
            Role::Drawer
        } else {
            Role::Master
        }
    }
}

/// Checks one step of `program`, which must compile.
pub async fn check(step: StudioStep, program: ProgramFile) -> CheckReport {
    let mut bench = bench::Bench::new(step.role(), program);
    let outcome = match step {
        StudioStep::Drive => drawer_checks::drive(&mut bench).await,
        StudioStep::Turn => drawer_checks::turn(&mut bench).await,
        StudioStep::Figures => drawer_checks::figures(&mut bench).await,
        StudioStep::GoToCell => drawer_checks::go_to_cell(&mut bench).await,
        StudioStep::NineMarks => drawer_checks::nine_marks(&mut bench).await,
        StudioStep::StopOnLine => drawer_checks::stop_on_line(&mut bench).await,
        StudioStep::Choice => master_checks::choice(&mut bench).await,
        StudioStep::ColumnAndRow => master_checks::column_and_row(&mut bench).await,
        StudioStep::TakenCell => master_checks::taken_cell(&mut bench).await,
        StudioStep::SendAndWait => master_checks::send_and_wait(&mut bench).await,
        StudioStep::WinAndDraw => master_checks::win_and_draw(&mut bench).await,
        StudioStep::LightAndSound => master_checks::light_and_sound(&mut bench).await,
    };
    bench.into_report(step, outcome.err())
}

/// A long piece of work that is done one slice at a time.
pub struct Job<T>(Pin<Box<dyn Future<Output = T> + Send>>);

impl<T> Job<T> {
    pub fn new(work: impl Future<Output = T> + Send + 'static) -> Self {
        Self(Box::pin(work))
    }

    /// Does one slice of the work, and returns the result if that was the last slice.
    pub fn advance(&mut self) -> Option<T> {
        match self.0.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => Some(result),
            Poll::Pending => None,
        }
    }
}

/// Ends the current slice of a [`Job`].
async fn end_slice() {
    let mut has_paused = false;
    let pause_once = |_: &mut Context<'_>| {
        if std::mem::replace(&mut has_paused, true) {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    };
    std::future::poll_fn(pause_once).await;
}
