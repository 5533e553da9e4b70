//! A table on its connection, with the moves that were given in advance.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::time::Duration;

use super::Connection;
use super::rig::{LONG_PRESS, PRESS};
use super::wires::LinkError;
use crate::game::Cell;
use crate::node::Job;
use crate::sim::thymio::Button;
use crate::table::{Choice, Event, Input, Programs, Role, Settings, Stage, Table, Timed};

/// How long to wait for the master to show the effect of a move or a press, before trying again.
const EFFECT: Duration = Duration::from_secs(8);

/// The people's moves, when they do not come from the master's buttons.
#[derive(Clone, Debug, Default)]
pub struct Script {
    pub moves: VecDeque<Cell>,
    /// No more will come, so the match ends when a person would have to move.
    pub is_complete: bool,
}

pub struct Sitting {
    pub connection: Connection,
    pub table: Table,
    pub script: Script,
    /// Whether the next game is to begin as soon as it can; and every game after it.
    wants_game: bool,
    begins_games: bool,
    /// Until when the last thing that it did may still take effect.
    acting_until: Duration,
    /// Whether moves go to a simulated master by its buttons, and not as commands.
    presses_buttons: bool,
}

impl Sitting {
    /// The connection's first two sessions are the master and the drawer.
    pub fn new(
        connection: Connection,
        settings: Settings,
        programs: &Programs,
        script: Script,
        begins_games: bool,
    ) -> Self {
        let table = Table::new(settings, programs, [0, 1]);
        Self {
            connection,
            table,
            script,
            wants_game: false,
            begins_games,
            acting_until: Duration::ZERO,
            presses_buttons: true,
        }
    }

    /// Makes it leave simulated robots' buttons and sheet alone.
    pub fn without_fingers(self) -> Self {
        Self { presses_buttons: false, ..self }
    }

    /// A twin that goes its own way from here, if the robots are simulated.
    pub fn copy(&self) -> Option<Self> {
        let (table, script) = (self.table.clone(), self.script.clone());
        Some(Self { connection: self.connection.copy()?, table, script, ..*self })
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
        self.wants_game = self.table.record().stage != Stage::Playing;
    }

    pub fn step(&mut self) -> Result<Vec<Timed>, LinkError> {
        let inputs = self.table.take_inputs();
        if let Some(recorder) = &mut self.connection.recorder {
            recorder.note_inputs(inputs);
        }
        self.connection.step(&mut self.table)?;
        let events = self.table.take_events();
        for event in &events {
            match event {
                Event::NewGame { .. } => (self.wants_game, self.acting_until) = (false, Duration::ZERO),
                // A move that was meant for a person must not be played for the other side, or in the next game.
                Event::Move { .. } | Event::Players { .. } | Event::Abandoned if !self.script.is_complete => {
                    (self.script.moves, self.acting_until) = Default::default();
                }
                Event::Move { xy, .. } | Event::Refused { xy } if self.acting_until > Duration::ZERO => {
                    self.script.moves.pop_front_if(|next| next == xy);
                    self.acting_until = Duration::ZERO;
                }
                _ => {}
            }
        }
        // Whoever gets the events must still find the sheet that they are about.
        if events.is_empty() && self.connection.now >= self.acting_until && !self.is_finished() {
            self.act();
        }
        let time = self.connection.now.as_millis() as f64 / 1000.0;
        Ok(events.into_iter().map(|event| Timed { event, time }).collect())
    }

    fn act(&mut self) {
        let (awaits_person, awaits_game) = (self.table.awaits_person(), self.table.awaits_game());
        let next = self.script.moves.front().copied();
        let has_played = self.table.record().games > 0;
        let needs_people = self.table.record().players.iter().any(|player| player.agent().is_none());
        if self.table.is_watching() && (awaits_person || awaits_game) && self.set_up_by_buttons(awaits_game) {
            return;
        }
        if next.is_none() && self.script.is_complete && (awaits_person || (awaits_game && has_played && needs_people)) {
            return self.table.finish();
        }
        let input = match next {
            Some(cell) if awaits_person => Input::Play(cell),
            _ if awaits_game && (self.wants_game || self.begins_games || next.is_some()) => Input::Begin,
            _ => return,
        };
        match (self.connection.rig().filter(|_| self.presses_buttons), input) {
            (None, _) => self.table.input(input),
            (Some(rig), _) if !rig.are_fingers_free() => return,
            (Some(rig), Input::Play(cell)) => rig.enter(cell, self.table.choice().unwrap_or(Choice::FIRST)),
            (Some(rig), _) => {
                rig.change_sheet();
                rig.press(Role::Master, Button::Center, PRESS);
            }
        }
        self.acting_until = self.connection.now + EFFECT;
    }

    /// With no host to seat the players, the level is set and each side handed over on the master's buttons.
    fn set_up_by_buttons(&mut self, awaits_game: bool) -> bool {
        let (button, length) = match self.table.level_to_correct().filter(|_| awaits_game) {
            Some(Ordering::Greater) => (Button::Left, PRESS),
            Some(_) => (Button::Right, PRESS),
            None if !awaits_game && self.table.is_side_to_hand_over() => (Button::Forward, LONG_PRESS),
            None => return false,
        };
        if let Some(rig) = self.connection.rig().filter(|rig| rig.are_fingers_free()) {
            rig.press(Role::Master, button, length);
        }
        true
    }

    /// Stops the motors, and returns the robots that were not seen to stop.
    pub fn brake(&mut self) -> Vec<Role> {
        self.connection
            .brake(self.table.brake_orders())
            .into_iter()
            .map(|session| self.table.role_of(session))
            .collect()
    }
}
