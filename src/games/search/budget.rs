//! The limits that end a search: a number of positions, a deadline and a stop flag.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const NODES_BETWEEN_CHECKS: u64 = 1024;

/// A function that returns the time since some fixed moment. The caller supplies it, because the system clock is not
/// available in a browser.
pub type Clock = fn() -> Duration;

/// The caller's means of ending a search: a stop flag, and the clock against which time limits are measured.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    pub stop: &'a AtomicBool,
    pub clock: Clock,
}

impl Control<'_> {
    /// Creates a control whose stop flag is never set.
    pub fn new(clock: Clock) -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self { stop: &NEVER, clock }
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

/// Counts the positions that one search visits, and checks the search's limits at intervals.
pub struct Budget<'a> {
    pub nodes: u64,
    pub max_nodes: u64,
    /// Set once a limit is reached or the search is stopped. Values that the search computes after that are
    /// meaningless.
    pub is_spent: bool,
    deadline: Option<Duration>,
    control: Control<'a>,
}

impl<'a> Budget<'a> {
    pub fn new(control: Control<'a>) -> Self {
        Self {
            nodes: 0,
            max_nodes: u64::MAX,
            is_spent: false,
            deadline: None,
            control,
        }
    }

    pub fn end_after(&mut self, time: Duration) {
        self.deadline = (self.control.clock)().checked_add(time);
    }

    #[inline(always)]
    pub fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_BETWEEN_CHECKS) {
            self.check();
        }
    }

    #[cold]
    fn check(&mut self) {
        self.is_spent = self.nodes >= self.max_nodes
            || self.control.is_stopped()
            || self.deadline.is_some_and(|deadline| (self.control.clock)() >= deadline);
    }
}
