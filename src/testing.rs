//! What the unit tests share.

use std::time::Duration;

use proptest::test_runner::{Config, RngSeed};

use crate::games::search::Control;

/// The same `cases` on every run.
pub fn seeded_cases(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// For a search that no time limits.
pub fn timeless() -> Control<'static> {
    Control::new(|| Duration::ZERO)
}
