//! Shows a match as lines of text or of JSON, for pipes and logs.

use std::sync::mpsc::{Receiver, TryRecvError};

use super::{View, event_text, typed_lines};
use crate::classroom::storage::json_line;
use crate::classroom::{Action, Classroom};
use crate::cli::Failure;
use crate::cli::console::print;
use crate::cli::language::translate;
use crate::cli::output_streams::tell;
use crate::games::rules::Mark;
use crate::robots::table::{Event, MatchState, TimedEvent};

pub struct Lines {
    is_json: bool,
    has_prompts: bool,
    state: MatchState,
    typed: Option<Receiver<String>>,
    /// The next line of standard input. It is read ahead, so that the end of the input is detected in time.
    next_line: Option<String>,
    /// Whether the match is stopped: a `Stopped` event has been shown, and no `Resumed` event since.
    is_stopped: bool,
    is_simulated: bool,
}

impl Lines {
    pub fn new(is_json: bool, state: MatchState) -> Self {
        Self {
            is_json,
            has_prompts: true,
            state,
            typed: None,
            next_line: None,
            is_stopped: false,
            is_simulated: false,
        }
    }

    /// Turns the prompts off, for when nobody at the terminal would act on them.
    pub fn without_prompts(self) -> Self {
        Self {
            has_prompts: false,
            ..self
        }
    }

    /// Makes the view also read commands and moves from standard input.
    pub fn with_typing(self) -> Self {
        tell(translate!("prompt.you_can_type", verbs = translate!("prompt.verbs")));
        Self {
            typed: Some(typed_lines()),
            ..self
        }
    }

    /// Fills `next_line` if a line of input is available, without blocking. Returns false once the input has ended and
    /// no line is left.
    fn read_ahead(&mut self) -> bool {
        if let (None, Some(typed)) = (&self.next_line, &self.typed) {
            match typed.try_recv() {
                Ok(line) => self.next_line = Some(line),
                Err(TryRecvError::Empty) => {}
                Err(TryRecvError::Disconnected) => return false,
            }
        }
        true
    }
}

impl View for Lines {
    fn show(&mut self, timed: &TimedEvent) -> Result<(), Failure> {
        self.state.apply(&timed.event);
        match timed.event {
            Event::Stopped(_) => self.is_stopped = true,
            Event::Resumed => self.is_stopped = false,
            _ => {}
        }
        if self.is_json {
            print(json_line(timed).trim_end())?;
        } else {
            print(format_args!(
                "{:7.1} s  {}",
                timed.time,
                event_text::event(&timed.event, &self.state)
            ))?;
            if let Event::GameOver { .. } = timed.event {
                for row in event_text::board(&self.state) {
                    print(format_args!("{:13}{row}", ""))?;
                }
            }
        }
        if self.has_prompts
            && let Some(prompt) = event_text::prompt(&timed.event, &self.state, self.is_simulated)
        {
            tell(prompt);
        }
        Ok(())
    }

    fn serve(&mut self, classroom: &mut Classroom) -> Result<(), Failure> {
        let Some(driver) = classroom.match_driver().filter(|_| self.typed.is_some()) else {
            return Ok(());
        };
        self.is_simulated = driver.is_simulated();
        // A line is handled only after the earlier moves have been played, so that a piped script runs in order.
        let is_idle = driver.script.moves.is_empty() && (driver.awaits_move() || driver.awaits_game());
        let is_caught_up = self.is_stopped || is_idle;
        // Once the input has ended, nobody is left to press a simulated robot's buttons.
        if !self.read_ahead() && self.is_simulated {
            if is_caught_up {
                classroom.close();
            } else if !self.has_prompts {
                // When games begin automatically, declare the end of the moves, because another game would only replace
                // the inked sheet with a blank one.
                let _ = classroom.handle(Action::EndOfMoves);
            }
        }
        if is_caught_up && let Some(line) = self.next_line.take().filter(|line| !line.is_empty()) {
            match action_of(&line).map(|action| classroom.handle(action)) {
                None => tell(translate!(
                    "prompt.not_understood",
                    line,
                    verbs = translate!("prompt.verbs")
                )),
                Some(Err(_)) => tell(translate!("prompt.not_now", line)),
                Some(Ok(_)) => {}
            }
        }
        Ok(())
    }
}

fn action_of(line: &str) -> Option<Action> {
    Some(match line.to_lowercase().as_str() {
        "quit" | "q" => Action::Leave,
        "begin" => Action::Begin,
        "swap cross" => Action::Swap(Mark::Cross),
        "swap square" => Action::Swap(Mark::Square),
        "redraw" => Action::Redraw,
        "abandon" => Action::Abandon,
        "reset" => Action::ResetScore,
        "y" | "yes" => Action::MarkIsThere,
        "p" => Action::PutBack,
        cell => Action::QueueMove(cell.parse().ok()?),
    })
}
