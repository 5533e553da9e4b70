//! The search for faults over a simulated school term: many lessons on one computer, with restarts and accidents
//! between them.
//!
//! A seed chooses a sequence of [`step::TermStep`]s, and a [`school::School`] carries them out on the virtual computer.
//! The checks remember what the page has shown or confirmed, and compare that with what is stored and with what happens
//! later. `docs/internals/faults.md` lists their rules.

mod disk;
mod host;
mod offer_check;
mod saved_work_check;
mod school;
mod score_check;
mod seat_check;
mod step;
mod teacher;

use school::School;
use step::TermStep;

use super::Findings;
use crate::simulator::random::Random;

const STEPS_PER_TERM: usize = 40;

/// Simulates one school term from `seed`. The findings name the first rule that was broken, if any.
pub fn run(seed: u64) -> Findings {
    let mut rng = Random::new(!seed);
    let mut school = School::new(seed, &mut rng);
    let outcome = (0..STEPS_PER_TERM)
        .try_for_each(|_| school.take(&TermStep::random(school.state().as_ref(), &mut rng)))
        .and_then(|()| school.check_that_play_is_still_possible());
    Findings {
        wrong: outcome.err(),
        ..Findings::default()
    }
}
