//! The match driver steps a table over its connection, passes people's moves to the master, and begins games.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::time::Duration;

use crate::classroom::storage::recording::Recorder;
use crate::games::players::Player;
use crate::games::rules::Cell;
use crate::robots::bus::Job;
use crate::robots::bus::motor_stop::Brake;
use crate::robots::table::{Cursor, Event, GameStage, Input, Programs, Role, Settings, Table, TimedEvent};
use crate::robots::transport::{Connection, LinkError};
use crate::simulator::simulated_table::{LONG_PRESS, PRESS};
use crate::simulator::thymio::Button;

/// How long to wait for the master to show the effect of a move or a press, before trying again.
const RETRY_TIMEOUT: Duration = Duration::from_secs(8);

/// The people's moves, when they do not come from the master's buttons.
#[derive(Clone, Debug, Default)]
pub struct MoveQueue {
    pub moves: VecDeque<Cell>,
    /// Whether no more moves will be queued. If so, the match ends when a person would have to move and the queue is
    /// empty.
    pub is_complete: bool,
}

impl MoveQueue {
    /// Creates a complete queue from moves that are given in advance, or an empty, open queue for `None`.
    pub fn of(moves: Option<&[Cell]>) -> Self {
        Self {
            moves: moves.unwrap_or_default().iter().copied().collect(),
            is_complete: moves.is_some(),
        }
    }
}

/// The wait for the master to show the effect of the last move or button press.
#[derive(Clone, Copy, Debug)]
struct Retry {
    deadline: Duration,
    /// The number of times that the master's variables had been read by the deadline.
    master_reads: u32,
}

impl Retry {
    /// Whether the master was read after the deadline. On a lossy link the deadline alone proves nothing, because the
    /// master may have acted while every reply was lost.
    fn is_due(&mut self, master_reads: u32, now: Duration) -> bool {
        if now < self.deadline {
            self.master_reads = master_reads;
        }
        master_reads != self.master_reads
    }
}

pub struct MatchDriver {
    pub connection: Connection,
    pub table: Table,
    pub script: MoveQueue,
    pub recorder: Option<Recorder>,
    /// Whether the next game should begin as soon as possible.
    wants_game: bool,
    /// Whether every game begins automatically, without waiting for a person.
    begins_games: bool,
    retry: Option<Retry>,
    /// Whether moves go to a simulated master by its buttons, and not as commands.
    presses_buttons: bool,
}

impl MatchDriver {
    /// Creates a driver. The connection's first session must be the master's, and its second the drawer's.
    pub fn new(
        connection: Connection,
        settings: Settings,
        programs: &Programs,
        script: MoveQueue,
        begins_games: bool,
    ) -> Self {
        let table = Table::new(settings, programs, [0, 1]);
        Self {
            connection,
            table,
            script,
            recorder: None,
            wants_game: false,
            begins_games,
            retry: None,
            presses_buttons: true,
        }
    }

    /// Makes the driver send moves to simulated robots as commands, without pressing their buttons or changing their
    /// sheet.
    pub fn without_button_presses(self) -> Self {
        Self {
            presses_buttons: false,
            ..self
        }
    }

    /// An independent copy of the driver and its simulation, without the recorder. `None` if the robots are real.
    pub fn copy(&self) -> Option<Self> {
        Some(Self {
            connection: self.connection.copy()?,
            table: self.table.clone(),
            script: self.script.clone(),
            recorder: None,
            ..*self
        })
    }

    pub fn is_simulated(&self) -> bool {
        self.connection.simulation().is_some()
    }

    pub fn is_finished(&self) -> bool {
        self.table.is_finished()
    }

    /// Whether a person's move would be taken now.
    pub fn awaits_move(&self) -> bool {
        self.table.awaits_person() && self.script.moves.is_empty()
    }

    /// Whether the next game waits for a person to begin it.
    pub fn awaits_game(&self) -> bool {
        self.table.awaits_game() && !self.wants_game && !self.begins_games
    }

    /// Begins a game once the drawer is home.
    pub fn begin_game(&mut self) {
        self.wants_game = self.table.state().stage != GameStage::Playing;
    }

    /// Like [`Self::begin_game`], but also takes effect during a game that is about to end.
    pub fn begin_next_game(&mut self) {
        self.wants_game = true;
    }

    pub fn step(&mut self) -> Result<Vec<TimedEvent>, LinkError> {
        let inputs = self.table.take_inputs();
        if let Some(recorder) = &mut self.recorder {
            recorder.note_inputs(inputs);
        }
        self.connection.step_observed(&mut self.table, &mut self.recorder)?;
        let events = self.table.take_events();
        for event in &events {
            self.follow(event);
        }
        let (master_reads, now) = (self.master_reads(), self.connection.now);
        let is_waiting = self
            .retry
            .as_mut()
            .is_some_and(|retry| !retry.is_due(master_reads, now));
        // Do not act in a step that produced events: acting may change the simulated sheet, and the caller must still
        // see the sheet that the events refer to.
        if events.is_empty() && !is_waiting && !self.is_finished() {
            self.act();
        }
        let time = self.connection.now.as_millis() as f64 / 1000.0;
        Ok(events.into_iter().map(|event| TimedEvent { event, time }).collect())
    }

    fn follow(&mut self, event: &Event) {
        match event {
            Event::NewGame { .. } => self.wants_game = false,
            // A move that was meant for a person must not be played for the other side, or in the next game.
            Event::Move { .. } | Event::Players { .. } | Event::Abandoned if !self.script.is_complete => {
                self.script.moves.clear();
            }
            Event::Move { xy, .. } | Event::Refused { xy } if self.retry.is_some() => {
                self.script.moves.pop_front_if(|next| next == xy);
            }
            _ => return,
        }
        self.retry = None;
    }

    /// Makes the next move or begins the next game, if one is due.
    fn act(&mut self) {
        let awaits_person = self.table.awaits_person();
        let awaits_game = self.table.awaits_game();
        if self.table.is_watching() && (awaits_person || awaits_game) && self.set_up_by_buttons(awaits_game) {
            return;
        }
        let next_move = self.script.moves.front().copied();
        let state = self.table.state();
        let has_person = state.players.contains(&Player::Human);
        let needs_a_move = awaits_person || (awaits_game && state.games > 0 && has_person);
        if needs_a_move && next_move.is_none() && self.script.is_complete {
            return self.table.finish();
        }
        let is_game_wanted = self.wants_game || self.begins_games || next_move.is_some();
        match next_move {
            Some(cell) if awaits_person => self.send(Input::Play(cell)),
            _ if awaits_game && is_game_wanted => self.send(Input::Begin),
            _ => {}
        }
    }

    /// Sends a move or the beginning of a game: by a simulated master's buttons, or else as a command.
    fn send(&mut self, input: Input) {
        match self.connection.simulation_mut() {
            Some(simulation) if self.presses_buttons => {
                if !simulation.are_presses_done() {
                    return;
                }
                if let Input::Play(cell) = input {
                    simulation.enter(cell, self.table.choice().unwrap_or(Cursor::FIRST));
                } else {
                    simulation.change_sheet();
                    simulation.press(Role::Master, Button::Center, PRESS);
                }
            }
            _ => self.table.input(input),
        }
        self.retry = Some(Retry {
            deadline: self.connection.now + RETRY_TIMEOUT,
            master_reads: self.master_reads(),
        });
    }

    fn master_reads(&self) -> u32 {
        self.connection.bus.sessions[self.table.session_of(Role::Master)]
            .reads
            .1
    }

    /// Presses a standalone master's buttons to set its level or to hand it a side, since no host seats the players.
    /// Returns whether such a press is still needed.
    fn set_up_by_buttons(&mut self, awaits_game: bool) -> bool {
        let (button, length) = match self.table.level_to_correct().filter(|_| awaits_game) {
            Some(Ordering::Greater) => (Button::Left, PRESS),
            Some(_) => (Button::Right, PRESS),
            None if !awaits_game && self.table.is_side_to_hand_over() => (Button::Forward, LONG_PRESS),
            None => return false,
        };
        if let Some(simulation) = self.connection.simulation_mut()
            && simulation.are_presses_done()
        {
            simulation.press(Role::Master, button, length);
        }
        true
    }

    /// Begins to stop the motors. Call [`Self::step_brake`] until it returns true.
    pub fn begin_braking(&mut self) -> Brake {
        self.connection
            .begin_braking(self.table.brake_requests(), &mut self.recorder)
    }

    pub fn step_brake(&mut self, brake: &mut Brake) -> bool {
        self.connection.step_brake(brake, &mut self.recorder)
    }

    /// Stops the motors, and returns the robots that were not seen to stop.
    #[cfg(test)]
    pub fn brake(&mut self) -> Vec<Role> {
        self.connection
            .brake(self.table.brake_requests())
            .into_iter()
            .map(|session| self.table.role_of(session))
            .collect()
    }
}
