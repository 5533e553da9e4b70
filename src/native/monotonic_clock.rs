//! A monotonic clock for the whole process.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// The time since the first call of this function.
pub fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}
