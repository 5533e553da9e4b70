//! When a search must stop.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const NODES_BETWEEN_CHECKS: u64 = 1024;

/// Tells the time since some fixed moment. A search is handed one, since a browser's is not the system's.
pub type Clock = fn() -> Duration;

/// How the caller ends a search: by a flag, or by the time on its clock.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    pub stop: &'a AtomicBool,
    pub clock: Clock,
}

impl Control<'_> {
    /// With a flag that nobody sets.
    pub fn new(clock: Clock) -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self { stop: &NEVER, clock }
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

/// Counts one search's positions.
pub struct Budget<'a> {
    pub nodes: u64,
    pub max_nodes: u64,
    /// Values mean nothing once this is set.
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
