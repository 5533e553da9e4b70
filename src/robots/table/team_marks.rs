//! Giving the drawer the teams' own marks, by writing their points into its variables.

use std::time::Duration;

use kurbo::Vec2;

use super::protocol::SEAL;
use super::table_state::TableState;
use super::{Event, GameStage};
use crate::games::players::team_mark::TeamMarks;
use crate::games::rules::Mark;
use crate::robots::bus::{Bus, Repeat};
use crate::robots::sheet::PITCH;
use crate::robots::sheet::team_mark_geometry::{nearest, pen_path};

const RESEND: Duration = Duration::from_millis(400);
/// How many points the drawer keeps for each side.
const SLOTS: usize = 24;
/// From a cell's centre towards each of its doors, in the drawer's order.
const DOORS: [Vec2; 4] = [
    Vec2::new(-1.0, 1.0),
    Vec2::new(1.0, 1.0),
    Vec2::new(-1.0, -1.0),
    Vec2::new(1.0, -1.0),
];

#[derive(Clone, Debug)]
pub struct MarkKeeper {
    /// For the next game.
    pub wanted: TeamMarks,
    /// What the drawer must hold, for the marks of the match's state.
    words: Vec<i16>,
    resend: Repeat,
}

impl MarkKeeper {
    /// `present` are the marks of a game that is carried on.
    pub fn new(wanted: TeamMarks, present: &TeamMarks) -> Self {
        Self {
            wanted,
            words: words(present),
            resend: Repeat::default(),
        }
    }

    /// Whether the drawer would draw the next game as it is wanted.
    pub fn is_ready(&self, table: &TableState) -> bool {
        table.state.marks == self.next_marks(table) && !self.lacks_figures(table)
    }

    fn next_marks(&self, table: &TableState) -> TeamMarks {
        if table.is_guided {
            self.wanted.clone()
        } else {
            TeamMarks::default()
        }
    }

    pub fn lacks_figures(&self, table: &TableState) -> bool {
        table.drawer_state.notebook.is_some() && self.words.last() != Some(&table.drawer_state.own_tag)
    }

    /// Both robots must be readable.
    pub fn step(&mut self, table: &mut TableState, bus: &mut Bus, now: Duration) {
        let is_quiet = table.state.stage == GameStage::Parked && table.master_state.is_idle();
        if is_quiet && table.state.marks != self.next_marks(table) {
            table.emit(Event::Marks(self.next_marks(table)));
            self.words = words(&table.state.marks);
        }
        if self.lacks_figures(table) && self.resend.is_due(now, RESEND) {
            table.drawer.put(bus, "own_entry", &self.words);
        }
    }
}

/// The drawer's variables from `own_entry` to `own_written`. They go in one frame, and the tag at its end is read back.
fn words(marks: &TeamMarks) -> Vec<i16> {
    // A side without points draws its usual figure.
    let rings = Mark::BOTH.map(|side| marks.of(side).map(pen_path).unwrap_or_default());
    let mut words: Vec<i16> = Vec::new();
    for ring in &rings {
        let entry = |door: Vec2| {
            if ring.is_empty() {
                0
            } else {
                nearest(ring, door * PITCH / 2.0) as i16
            }
        };
        words.extend(DOORS.map(entry));
    }
    words.extend(rings.iter().map(|ring| ring.len() as i16));
    for mut ring in rings {
        ring.resize(SLOTS, Vec2::ZERO);
        let down_and_across = ring.iter().flat_map(|point| [-point.y, point.x]);
        words.extend(down_and_across.map(|mm| (mm * 100.0).round() as i16));
    }
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let checksum = crc::Crc::<u16>::new(&crc::CRC_16_XMODEM).checksum(&bytes);
    // A drawer that has just been loaded has the usual figures and their tag. No tag looks like a word of a frame's header.
    words.push(if marks.are_usual() {
        SEAL
    } else {
        (0x4000 | checksum >> 2) as i16
    });
    words
}
