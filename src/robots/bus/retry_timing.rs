//! When one robot may be asked the next question, or the same one again.
//!
//! A question that goes unanswered may have been lost, or may still wait behind others: on a slow radio, or
//! in a robot whose program loops. Repeating it mends the first and worsens the second. So one question is
//! out at a time, and it is repeated quickly only on a link that has been seen to lose frames.

use std::time::Duration;

use crate::aseba::message::{Report, Request, WORDS_PER_REPLY};

const QUICK: Duration = Duration::from_millis(100);
/// Firmware 14 looks at its link only about every 0.6 s while a handler loops.
const ONE_SLICE: Duration = Duration::from_millis(750);
/// For a robot that has said that it is in the middle of a handler, whose slices may take longer still.
const TWO_SLICES: Duration = Duration::from_millis(1500);
/// A few late frames must not make every loss on a lossy link cost seconds.
const LONGEST_WHEN_LOSSY: Duration = Duration::from_millis(600);
const LONGEST: Duration = Duration::from_secs(1);
/// Tries that each wait a whole round trip on a lossy link. No queue explains a longer silence, and the round
/// trip may date from a time when the radio was full.
const SLOW_TRIES: u32 = 2;
/// Tries before backing off on a lossy link. One that loses half its frames all but never needs more.
const QUICK_TRIES: u32 = 60;
/// After this many answers in a row at the first try, a link is no longer taken to be lossy.
const CLEAN_ANSWERS: u32 = 100;

#[derive(Clone, Debug)]
struct Question {
    request: Request,
    /// When it was last sent.
    sent: Duration,
    /// False if it goes with something long, or with orders whose answers look like its own. Its seeming slow
    /// then says nothing about the others.
    is_timed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct RetryTiming {
    awaited: Option<Question>,
    /// How many questions have gone out since the last answer.
    tries: u32,
    /// The last question, if it was sent more than once. A second answer shows that it was late, not lost.
    repeated: Option<Question>,
    round_trip: Duration,
    /// Counts down from [`CLEAN_ANSWERS`] after each loss.
    lossy_for: u32,
    is_robot_looping: bool,
}

impl RetryTiming {
    pub fn may_ask(&self, now: Duration) -> bool {
        self.awaited
            .as_ref()
            .is_none_or(|question| now >= question.sent + self.patience())
    }

    /// Whether the robot is behind with its answer, so that anything more would only queue up.
    pub fn is_behind(&self, now: Duration) -> bool {
        self.awaited
            .as_ref()
            .is_some_and(|question| now > question.sent + QUICK)
    }

    pub fn awaited(&self) -> Option<&Request> {
        self.awaited.as_ref().map(|question| &question.request)
    }

    pub fn note_question(&mut self, request: Request, is_timed: bool, now: Duration) {
        self.awaited = Some(Question {
            request,
            sent: now,
            is_timed,
        });
        self.tries = self.tries.saturating_add(1);
    }

    pub fn note_loss(&mut self) {
        self.lossy_for = CLEAN_ANSWERS;
    }

    /// Lets the next question go at once.
    pub fn stop_waiting(&mut self) {
        self.awaited = None;
        self.repeated = None;
        self.tries = 0;
        self.is_robot_looping = false;
    }

    /// Whether `report` answers the question that was out.
    pub fn hear(&mut self, report: &Report, now: Duration) -> bool {
        // The answer to Run comes before the program's first handler has begun.
        if let Report::ExecutionState { in_handler, halted, .. } = report
            && self.awaited() != Some(&Request::Run)
        {
            self.is_robot_looping = *in_handler && !*halted;
        }
        let Some(question) = self.awaited.take_if(|question| answers(report, &question.request)) else {
            if let Some(late) = &self.repeated
                && late.is_timed
                && answers(report, &late.request)
            {
                self.round_trip = self.round_trip.max(now - late.sent).min(LONGEST);
            }
            return false;
        };
        let taken = now - question.sent;
        let is_first_try = std::mem::take(&mut self.tries) == 1;
        // Nothing says which try was answered. If it was an earlier one, a second answer will show that.
        if (is_first_try && question.is_timed) || taken < self.round_trip {
            self.round_trip = (self.round_trip + taken) / 2;
        }
        if is_first_try {
            self.repeated = None;
            self.lossy_for = self.lossy_for.saturating_sub(1);
        } else {
            self.repeated = Some(question);
            self.note_loss();
        }
        true
    }

    fn patience(&self) -> Duration {
        let usual = QUICK.max(self.round_trip * 3 / 2);
        let doubled = |wait: Duration, times| wait.saturating_mul(2u32.saturating_pow(times)).min(LONGEST).max(wait);
        if self.is_robot_looping {
            return usual.max(TWO_SLICES);
        }
        if self.lossy_for == 0 {
            return if self.tries == 1 {
                usual.max(ONE_SLICE)
            } else {
                doubled(usual, self.tries - 2)
            };
        }
        match self.tries {
            ..=SLOW_TRIES => usual.min(LONGEST_WHEN_LOSSY),
            tries => doubled(
                QUICK.max(usual.min(LONGEST_WHEN_LOSSY) / 4),
                tries.saturating_sub(QUICK_TRIES),
            ),
        }
    }
}

fn answers(report: &Report, request: &Request) -> bool {
    match (request, report) {
        (Request::GetVariables { start, count }, Report::Variables { start: first, values }) => {
            // A robot splits a long answer, and Aseba Playground does not.
            let count = usize::from(*count);
            start == first && [count, count.min(WORDS_PER_REPLY)].contains(&values.len())
        }
        (Request::GetExecutionState | Request::Run, Report::ExecutionState { .. }) => true,
        (Request::Run, Report::Fault { .. }) => true,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The milliseconds, in the first four seconds, at which a question that is never answered goes out.
    fn tries(mut pace: RetryTiming) -> Vec<u64> {
        let mut times = Vec::new();
        for millisecond in 0..4000 {
            let now = Duration::from_millis(millisecond);
            if pace.may_ask(now) {
                pace.note_question(Request::GetExecutionState, true, now);
                times.push(millisecond);
            }
        }
        times
    }

    #[test]
    fn it_backs_off_unless_the_link_is_known_to_lose_frames() {
        let mut pace = RetryTiming::default();
        assert_eq!(tries(pace.clone()), [0, 750, 850, 1050, 1450, 2250, 3250]);
        pace.note_loss();
        assert_eq!(tries(pace).len(), 40);
    }

    #[test]
    fn a_second_answer_shows_how_slow_a_lossy_link_is() {
        let mut pace = RetryTiming::default();
        let at = Duration::from_millis;
        let answer = Report::Variables {
            start: 0,
            values: vec![1],
        };
        pace.note_question(Request::GetVariables { start: 0, count: 1 }, true, at(0));
        pace.note_question(Request::GetVariables { start: 0, count: 1 }, true, at(100));
        assert!(pace.hear(&answer, at(400)));
        assert!(!pace.hear(&answer, at(500)));
        assert_eq!(tries(pace)[..5], [0, 600, 1200, 1350, 1500]);
    }

    #[test]
    fn one_very_late_answer_does_not_make_a_lossy_link_crawl() {
        let mut pace = RetryTiming::default();
        let at = Duration::from_millis;
        let answer = Report::Variables {
            start: 0,
            values: vec![1],
        };
        pace.note_question(Request::GetVariables { start: 0, count: 1 }, true, at(0));
        pace.note_question(Request::GetVariables { start: 0, count: 1 }, true, at(100));
        pace.hear(&answer, at(120));
        pace.hear(&answer, at(1500));
        assert_eq!(tries(pace)[..4], [0, 600, 1200, 1350]);
    }

    #[test]
    fn a_robot_that_loops_is_not_hurried_even_on_a_lossy_link() {
        let mut pace = RetryTiming::default();
        pace.note_loss();
        pace.hear(
            &Report::ExecutionState {
                pc: 9,
                in_handler: true,
                halted: false,
            },
            Duration::ZERO,
        );
        assert_eq!(tries(pace), [0, 1500, 3000]);
    }

    #[test]
    fn the_state_that_answers_a_chunk_is_no_late_answer_to_a_halt() {
        let mut pace = RetryTiming::default();
        let at = Duration::from_millis;
        let state = Report::ExecutionState {
            pc: 0,
            in_handler: false,
            halted: true,
        };
        pace.note_question(Request::GetExecutionState, false, at(0));
        pace.note_question(Request::GetExecutionState, false, at(100));
        assert!(pace.hear(&state, at(120)));
        assert!(!pace.hear(&state, at(900)));
        assert_eq!(tries(pace)[..3], [0, 100, 200]);
    }
}
