//! Sends the teams' custom marks to the drawer, by writing their points into its variables.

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
/// The number of points that the drawer can store for each side's custom mark.
const SLOTS: usize = 24;
/// The directions from a cell's centre to its four corners, through which the pen may enter. They are in the order that
/// the drawer's variable `own_entry` uses.
const DOORS: [Vec2; 4] = [
    Vec2::new(-1.0, 1.0),
    Vec2::new(1.0, 1.0),
    Vec2::new(-1.0, -1.0),
    Vec2::new(1.0, -1.0),
];

#[derive(Clone, Debug)]
pub struct MarkKeeper {
    /// The marks that have been requested for the next game.
    pub wanted: TeamMarks,
    /// The encoded form of the match's current marks, which the drawer's variables must hold.
    words: Vec<i16>,
    resend: Repeat,
}

impl MarkKeeper {
    /// `wanted` holds the marks for the next game. `present` holds the marks in use, which may differ in
    /// a resumed match.
    pub fn new(wanted: TeamMarks, present: &TeamMarks) -> Self {
        Self {
            wanted,
            words: words(present),
            resend: Repeat::default(),
        }
    }

    /// Whether the drawer holds the marks that the next game should use.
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

    /// Switches to the requested marks between games, and writes the marks to a drawer that lacks them. Both robots'
    /// variables must be readable.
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

/// Encodes `marks` as the values of the drawer's variables from `own_entry` to `own_written`. They are written in one
/// frame. The last word is a tag, which the host reads back to confirm the write.
fn words(marks: &TeamMarks) -> Vec<i16> {
    // A side with no custom mark gets no points, and the drawer then draws the standard cross or square.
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
    // The standard marks have the tag `SEAL`, which a freshly loaded drawer already holds. Other tags have bit 14 set,
    // so that no word of a frame's header can be mistaken for one.
    words.push(if marks.are_usual() {
        SEAL
    } else {
        (0x4000 | checksum >> 2) as i16
    });
    words
}
