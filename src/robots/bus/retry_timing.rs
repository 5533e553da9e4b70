//! Decides when the next request may be sent to a robot, and when an unanswered request is retried.
//!
//! An unanswered request may have been lost, or may still be queued, on a slow radio or in a robot whose program is in
//! a busy loop. A retry cures a loss but makes a queue longer. So only one request is outstanding at a time, and it is
//! retried quickly only on a link that has been seen to lose frames.

use std::time::Duration;

use crate::aseba::message::{Report, Request, WORDS_PER_REPLY};

const MIN_TIMEOUT: Duration = Duration::from_millis(100);
/// The timeout before the first retry on a link with no known losses. It allows for firmware 14, which checks its link
/// only about every 0.6 s while an event handler is in a busy loop.
const FIRST_TIMEOUT: Duration = Duration::from_millis(750);
/// The timeout for a robot that has reported being inside an event handler. Such a robot may check its link even less
/// often than every 0.6 s.
const BUSY_ROBOT_TIMEOUT: Duration = Duration::from_millis(1500);
/// The cap on the timeout that is derived from the round-trip time on a lossy link. Without the cap, a few late replies
/// would make every loss cost seconds.
const MAX_LOSSY_TIMEOUT: Duration = Duration::from_millis(600);
/// A reply that arrives this long after its request has waited in a queue.
const QUEUED_AFTER: Duration = Duration::from_millis(500);
const MAX_TIMEOUT: Duration = Duration::from_secs(1);
/// On a lossy link, the number of attempts that each wait a full round-trip timeout. Later attempts come
/// faster, because queueing cannot explain a longer silence, and the round-trip estimate may date from when the
/// radio was congested.
const SLOW_TRIES: u32 = 2;
/// On a lossy link, the number of attempts before exponential backoff begins. Even a link that loses half its frames
/// almost never needs more.
const QUICK_TRIES: u32 = 60;
/// A link no longer counts as lossy after this many consecutive requests were answered without a retry.
const CLEAN_ANSWERS: u32 = 100;

#[derive(Clone, Debug)]
struct Question {
    request: Request,
    /// The time at which the request was last sent.
    sent: Duration,
    /// Whether a slow reply may raise the round-trip estimate. False if the request accompanies a long transfer, or
    /// commands whose replies look like its own, since its delay then says nothing about other requests.
    is_timed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct RetryTiming {
    awaited: Option<Question>,
    /// The number of requests, retries included, sent since the last reply.
    tries: u32,
    /// The time at which the first of those requests was sent.
    first_sent: Duration,
    /// The last answered request, if it was sent more than once. A second reply to it shows that the first attempt was
    /// delayed and not lost.
    repeated: Option<Question>,
    round_trip: Duration,
    /// The number of further replies without a retry for which the link still counts as lossy. Each loss resets it to
    /// [`CLEAN_ANSWERS`].
    lossy_for: u32,
    is_robot_looping: bool,
}

impl RetryTiming {
    pub fn may_ask(&self, now: Duration) -> bool {
        self.awaited
            .as_ref()
            .is_none_or(|question| now >= question.sent + self.timeout())
    }

    /// Whether the reply to the outstanding request is overdue, so that further messages would only queue up.
    pub fn is_behind(&self, now: Duration) -> bool {
        self.awaited
            .as_ref()
            .is_some_and(|question| now > question.sent + MIN_TIMEOUT)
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
        if self.tries == 0 {
            self.first_sent = now;
        }
        self.tries = self.tries.saturating_add(1);
    }

    pub fn note_loss(&mut self) {
        self.lossy_for = CLEAN_ANSWERS;
    }

    /// Abandons the outstanding request, so that the next one may be sent at once.
    pub fn stop_waiting(&mut self) {
        self.awaited = None;
        self.repeated = None;
        self.tries = 0;
        self.is_robot_looping = false;
    }

    /// Treats the robot as being in a busy loop if `report` shows that requests are waiting in its queue: it answers a
    /// retry long after the last attempt, or it is still answering earlier requests long after the first. This is for a
    /// robot that has not been asked for its execution state.
    pub fn watch_for_a_queue(&mut self, report: &Report, now: Duration) {
        let (Some(question), Report::Variables { start, .. }) = (&self.awaited, report) else {
            return;
        };
        let is_wanted = match question.request {
            Request::GetVariables { start: first, count } => (first..first + count).contains(start),
            _ => false,
        };
        let since = if is_wanted { question.sent } else { self.first_sent };
        self.is_robot_looping |= self.tries > 1 && now > since + QUEUED_AFTER;
    }

    /// Updates the timing estimates from `report`, and returns whether it is the reply to the outstanding request.
    pub fn hear(&mut self, report: &Report, now: Duration) -> bool {
        // The reply to `Run` is ignored here: it is sent before the first handler has begun, so it shows no busy loop.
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
                self.round_trip = self.round_trip.max(now - late.sent).min(MAX_TIMEOUT);
            }
            return false;
        };
        let taken = now - question.sent;
        let is_first_try = std::mem::take(&mut self.tries) == 1;
        // After a retry it is unknown which attempt was answered, so the sample may only lower the estimate. If an
        // earlier attempt was answered, a second reply will show that.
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

    fn timeout(&self) -> Duration {
        let usual = MIN_TIMEOUT.max(self.round_trip * 3 / 2);
        let doubled = |wait: Duration, times| {
            wait.saturating_mul(2u32.saturating_pow(times))
                .min(MAX_TIMEOUT)
                .max(wait)
        };
        if self.is_robot_looping {
            return usual.max(BUSY_ROBOT_TIMEOUT);
        }
        if self.lossy_for == 0 {
            return if self.tries == 1 {
                usual.max(FIRST_TIMEOUT)
            } else {
                doubled(usual, self.tries - 2)
            };
        }
        match self.tries {
            ..=SLOW_TRIES => usual.min(MAX_LOSSY_TIMEOUT),
            tries => doubled(
                MIN_TIMEOUT.max(usual.min(MAX_LOSSY_TIMEOUT) / 4),
                tries.saturating_sub(QUICK_TRIES),
            ),
        }
    }
}

fn answers(report: &Report, request: &Request) -> bool {
    match (request, report) {
        (Request::GetVariables { start, count }, Report::Variables { start: first, values }) => {
            // A real robot splits a long reply into several frames, whereas Aseba Playground sends it in one.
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

    /// The times, in milliseconds, at which a request that is never answered is sent during the first four seconds.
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
