//! A match as lines of text or of JSON, for pipes and logs.

use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, TryRecvError};

use super::{View, typed_lines, words};
use crate::cli::{Failure, print, tell};
use crate::game::Mark;
use crate::host::journal::json_line;
use crate::host::sitting::Sitting;
use crate::table::{Event, Input, Record, Timed};

const VERBS: &str = "a cell such as 22, begin, swap cross, swap square, redraw, abandon, reset, y, or quit";

pub struct Lines {
    is_json: bool,
    has_prompts: bool,
    record: Record,
    typed: Option<Receiver<String>>,
    /// The line that is next, read ahead so that the end of the input is known in time.
    next_line: Option<String>,
    /// Whether a stop has been shown, and not yet its end.
    is_stopped: bool,
}

impl Lines {
    pub fn new(is_json: bool, record: Record) -> Self {
        Self { is_json, has_prompts: true, record, typed: None, next_line: None, is_stopped: false }
    }

    /// For when nobody is there to act on them.
    pub fn without_prompts(self) -> Self {
        Self { has_prompts: false, ..self }
    }

    /// Also obeys lines on standard input.
    pub fn with_typing(self) -> Self {
        tell(format_args!("You can type: {VERBS}."));
        Self { typed: Some(typed_lines()), ..self }
    }

    pub fn show(&mut self, timed: &Timed) -> Result<(), Failure> {
        self.record.apply(&timed.event);
        match timed.event {
            Event::Stopped(_) => self.is_stopped = true,
            Event::Resumed => self.is_stopped = false,
            _ => {}
        }
        if self.is_json {
            print(json_line(timed).trim_end())?;
        } else {
            print(format_args!("{:7.1} s  {}", timed.time, words::event(&timed.event)))?;
            if let Event::GameOver { .. } = timed.event {
                words::board(&self.record).iter().try_for_each(|row| print(format_args!("{:13}{row}", "")))?;
            }
        }
        words::prompt(&timed.event, &self.record).filter(|_| self.has_prompts).into_iter().for_each(tell);
        Ok(())
    }

    /// Reads the next line if it has come. False once no more can.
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
    fn update(&mut self, events: &[Timed], sitting: &mut Sitting) -> Result<ControlFlow<()>, Failure> {
        events.iter().try_for_each(|timed| self.show(timed))?;
        // Each line waits for the moves before it, so that a piped script happens in its order.
        let is_idle = sitting.script.moves.is_empty() && (sitting.awaits_move() || sitting.awaits_game());
        let is_caught_up = self.is_stopped || is_idle;
        // Once the input has ended, nobody is left to press a simulated robot's buttons.
        if !self.read_ahead() && sitting.connection.rig().is_some() {
            if is_caught_up {
                return Ok(ControlFlow::Break(()));
            }
            // Where games begin by themselves, another would only replace the sheet with a blank one.
            sitting.script.is_complete |= !self.has_prompts;
        }
        let Some(line) = self.next_line.take_if(|_| is_caught_up) else { return Ok(ControlFlow::Continue(())) };
        match line.to_lowercase().as_str() {
            "" => {}
            "quit" | "q" => return Ok(ControlFlow::Break(())),
            "begin" => sitting.begin_game(),
            "swap cross" => sitting.table.input(Input::Swap(Mark::Cross)),
            "swap square" => sitting.table.input(Input::Swap(Mark::Square)),
            "redraw" => sitting.table.input(Input::DrawAgain),
            "abandon" => sitting.table.input(Input::Abandon),
            "reset" => sitting.table.input(Input::ResetScore),
            "y" | "yes" => sitting.table.input(Input::MarkIsThere),
            cell => match cell.parse() {
                Ok(cell) => sitting.script.moves.push_back(cell),
                Err(_) => tell(format_args!("Not understood: {line}. You can type: {VERBS}.")),
            },
        }
        Ok(ControlFlow::Continue(()))
    }
}
