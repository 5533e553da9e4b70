//! The master's latest sound. A real robot cannot report its sounds, so the sound is inferred from what the built-in
//! program plays.

use serde::Serialize;

use crate::classroom::play::match_driver::MatchDriver;
use crate::robots::table::{Event, Role, TimedEvent};
use crate::simulator::thymio::Sound;
use crate::simulator::world::World;

const COLUMN_CHOSEN: Sound = Sound::System(2);

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SoundView {
    /// A counter that changes with each sound, even if the sound is the same as the previous one.
    number: u32,
    /// The notes of the sound, each as a frequency in hertz and a duration in milliseconds.
    notes: Vec<(i16, u128)>,
}

#[derive(Default)]
pub struct SoundTracker {
    number: u32,
    latest: Option<Sound>,
    was_on_row: bool,
}

impl SoundTracker {
    pub fn follow(&mut self, events: &[TimedEvent], driver: &MatchDriver) {
        if let Some(simulation) = driver.connection.simulation() {
            return self.follow_simulated_master(&simulation.world);
        }
        let is_on_row = driver.table.choice().is_some_and(|choice| choice.is_row);
        let has_chosen_column = is_on_row && !self.was_on_row;
        self.was_on_row = is_on_row;
        let of_an_event = events.iter().rev().find_map(|timed| usual_sound(&timed.event));
        if let Some(sound) = of_an_event.or(has_chosen_column.then_some(COLUMN_CHOSEN)) {
            self.number += 1;
            self.latest = Some(sound);
        }
    }

    pub fn follow_simulated_master(&mut self, world: &World) {
        let master = &world.robots[Role::Master as usize].thymio;
        self.number = master.sounds_played();
        self.latest = master.last_sound();
    }

    pub fn latest(&self) -> Option<SoundView> {
        let notes = self.latest?.notes().into_iter();
        Some(SoundView {
            number: self.number,
            notes: notes.map(|(hertz, length)| (hertz, length.as_millis())).collect(),
        })
    }
}

fn usual_sound(event: &Event) -> Option<Sound> {
    let tone = |hertz, sixtieths| Sound::Tone { hertz, sixtieths };
    match event {
        Event::NewGame { .. } => Some(Sound::System(0)),
        Event::Abandoned => Some(Sound::System(1)),
        Event::Move { .. } => Some(Sound::System(3)),
        Event::Refused { .. } => Some(tone(150, 30)),
        Event::GameOver { winner: Some(_), .. } => Some(Sound::System(7)),
        Event::GameOver { winner: None, .. } => Some(tone(440, 60)),
        _ => None,
    }
}
