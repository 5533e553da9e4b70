//! Helpers that the unit tests share.

use std::time::Duration;

use proptest::test_runner::{Config, RngSeed};

use crate::games::search::Control;

/// A proptest configuration that runs `cases` cases from a fixed seed, so that every run tests the same inputs.
pub fn seeded_cases(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// A search control whose clock always reads zero, so that the search never reaches a time limit.
pub fn without_time_limit() -> Control<'static> {
    Control::new(|| Duration::ZERO)
}
