//! The last state read from each robot, decoded once from its shared variables.

use super::protocol::{NOTE_WORDS, NOTES, Order, phase};
use crate::robots::bus::loaded_program::LoadedProgram;
use crate::robots::estimation::Note;

/// The master's shared variables, as last read. The fields are named after the variables in `master.aesl`.
#[derive(Clone, Debug, Default)]
pub struct MasterState {
    pub phase: i16,
    pub player: i16,
    pub result: i16,
    pub games: i16,
    pub moves: i16,
    pub history: [i16; 9],
    pub drawn: i16,
    pub score: [i16; 3],
    pub computer: [bool; 2],
    pub level: i16,
    pub order: i16,
    pub is_waiting: bool,
    pub refusals: i16,
    pub refused: i16,
    pub served: i16,
    pub choice: [i16; 3],
    pub match_id: i16,
    /// Whether the master's program is a flashed one, which plays without a host.
    pub is_alone: bool,
    pub host_near: i16,
}

#[derive(Clone, Debug, Default)]
pub struct DrawerState {
    pub state: i16,
    pub order: i16,
    pub is_order_by_host: bool,
    pub is_paused: bool,
    pub inked: i16,
    /// The drawer's own estimate of its pose, as down, across and heading. Only a standalone drawer reports it.
    pub pose: Option<[i16; 3]>,
    /// The drawer's recent wheel and sensor samples. Only a guided drawer keeps them.
    pub notebook: Option<Notebook>,
    pub own_tag: i16,
}

#[derive(Clone, Debug)]
pub struct Notebook {
    /// The number of times that the drawer has been put on its start mark.
    pub run: i16,
    /// The number of notes that the drawer has made since it was last put on its start mark.
    pub noted: i16,
    /// The drawer's most recent notes (wheel and sensor samples), ordered from oldest to newest.
    pub notes: [Note; NOTES],
    pub motor_then: [i16; 2],
}

impl MasterState {
    /// Whether no game is in progress, and the drawer has finished its last order.
    pub fn is_idle(&self) -> bool {
        self.phase == phase::BETWEEN_GAMES && !self.is_waiting
    }

    /// Decodes the master's state from its shared variables. Returns `None` while the program is not readable.
    pub fn of(program: &LoadedProgram) -> Option<Self> {
        let word = |name| program.word(name);
        Some(Self {
            phase: word("phase")?,
            player: word("player")?,
            result: word("result")?,
            games: word("games")?,
            moves: word("moves")?,
            history: program.words("history")?,
            drawn: word("drawn")?,
            score: program.words("score")?,
            computer: program.words("computer")?.map(|side| side != 0),
            level: word("level")?,
            order: word("order")?,
            is_waiting: word("waiting")? != 0,
            refusals: word("refusals")?,
            refused: word("refused")?,
            served: word("served")?,
            choice: program.words("choice")?,
            match_id: word("match")?,
            is_alone: word("alone")? != 0,
            host_near: word("host_near")?,
        })
    }
}

impl DrawerState {
    /// Decodes the drawer's state from its shared variables. Returns `None` while the program is not readable.
    pub fn of(program: &LoadedProgram) -> Option<Self> {
        let word = |name| program.word(name);
        Some(Self {
            state: word("state")?,
            order: word("order")?,
            is_order_by_host: word("by_host")? != 0,
            is_paused: word("paused")? != 0,
            inked: word("inked")?,
            pose: program.words("pose"),
            notebook: Notebook::of(program),
            own_tag: word("own_tag").unwrap_or(0),
        })
    }

    pub fn last_order(&self) -> Option<Order> {
        Order::from_number(self.order)
    }
}

impl Notebook {
    /// Whether the drawer still holds every note that came after note number `noted`.
    pub fn has_all_notes_after(&self, noted: i16) -> bool {
        self.noted.wrapping_sub(noted) as usize <= NOTES
    }

    fn of(program: &LoadedProgram) -> Option<Self> {
        let words: [i16; NOTES * NOTE_WORDS] = program.words("notes")?;
        let ambient = program.word("daylight")?.into();
        let (notes, _) = words.as_chunks::<NOTE_WORDS>();
        Some(Self {
            run: program.word("run")?,
            noted: program.word("noted")?,
            notes: std::array::from_fn(|index| {
                let [ticks, left_wheel, right_wheel, left_light, right_light] = notes[index].map(f64::from);
                Note {
                    ticks: ticks.max(0.0),
                    wheels: [left_wheel, right_wheel],
                    light: [left_light, right_light],
                    ambient,
                }
            }),
            motor_then: program.words("motor_then")?,
        })
    }
}
