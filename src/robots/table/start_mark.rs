//! Checks, during the warm-up, that the drawer began on its start mark and that the sheet is the current edition.
//!
//! The four inner crossings look alike, but only the start mark has the black block to its right. The drawer drives
//! both sensors onto the block, and then turns its left sensor onto the block's lower end, which the old sheet's
//! shorter block lacks. Both checks are needed. An old sheet passes the first. A drawer that begins one crossing too
//! high passes the second, on the block's upper end.

use kurbo::{Point, Rect};

use super::protocol::drawer_state;
use crate::robots::estimation::{Note, Tracker};
use crate::robots::sheet::{DRAWER_START, LANDMARK, OLD_LANDMARK};

/// The x coordinate by which both sensors must have turned dark as they approach the black block. From a wrong crossing
/// they would reach a line 13 mm beyond the block's near edge, so the limit is about halfway between the two.
const LATEST_EDGE_X: f64 = LANDMARK.x1 - 6.0;
/// The area in which a sensor is over the black block of the current sheet, and safely beyond the end of the old
/// sheet's shorter block.
const LOWER_END: Rect = Rect {
    y1: OLD_LANDMARK.y0 - 7.0,
    ..LANDMARK
};
/// The drawer has reached the block once the pen's x is below this.
const AT_THE_BLOCK_X: f64 = -66.0;
/// The drawer has backed away from the block once the pen's x is above this again.
const PAST_THE_BLOCK_X: f64 = -58.0;
/// A lightness below this counts as toner. Paper has a lightness of 1.
const DARK: f64 = 0.4;
/// The greatest accepted distance between where the drawer was put down and the centre of its grid line. From further
/// away, the pen would ink a cell during the warm-up.
const MAX_OFFSET_MM: f64 = 8.5;
/// The block's edge counts only if [`Tracker::fit`] is above this. A filter that began from a wrong guess may also
/// place the drawer at the block, but it fits the readings worse.
const MIN_FIT: f64 = 1.2;
/// The number of notes after which the tracker has chosen among its first guesses.
const NOTES_TO_SETTLE: i16 = 20;

/// The result so far of checking that the drawer's current run began on its start mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartMarkVerdict {
    Unchecked,
    /// Both sensors have found the block's near edge.
    SawTheEdge,
    /// The left sensor has found the block's lower end.
    SawTheEnd,
    Checked,
    /// The drawer must stop in this [`drawer_state`].
    Stop(i16),
}

impl StartMarkVerdict {
    /// Decodes a verdict from the drawer's variable `fix_state`, where it is stored so that it survives a
    /// restart of the host.
    pub fn from_word(word: i16) -> Self {
        match word {
            ..0 => Self::SawTheEnd,
            0 => Self::Unchecked,
            1 => Self::SawTheEdge,
            2 => Self::Checked,
            state => Self::Stop(state),
        }
    }

    pub fn is_undecided(self) -> bool {
        matches!(self, Self::Unchecked | Self::SawTheEdge | Self::SawTheEnd)
    }

    pub fn word(self) -> i16 {
        match self {
            Self::Unchecked => 0,
            Self::SawTheEnd => -1,
            Self::SawTheEdge => 1,
            Self::Checked => 2,
            Self::Stop(state) => state,
        }
    }
}

#[derive(Clone, Debug)]
pub struct StartMarkCheck {
    has_reached_the_block: bool,
    /// From the previous note: the mean x of the two sensors, and the higher of their two lightness values.
    last_look: Option<(f64, f64)>,
}

impl StartMarkCheck {
    /// Starts the check for a drawer whose pen is at `place`. That may be part of the way through the warm-up, if an
    /// earlier host guided the drawer there.
    pub fn new(place: Point) -> Self {
        Self {
            has_reached_the_block: place.x < AT_THE_BLOCK_X,
            last_look: None,
        }
    }

    /// Returns the verdict `so_far`, updated with one note. `tracker` must have just processed `note`, and `noted` is
    /// that note's number in the run.
    pub fn judge(&mut self, so_far: StartMarkVerdict, tracker: &Tracker, note: &Note, noted: i16) -> StartMarkVerdict {
        let best = tracker.best();
        let place = best.pose().position;
        let offset = place - DRAWER_START.position;
        let is_beside_its_line = noted > NOTES_TO_SETTLE && offset.y.abs() > MAX_OFFSET_MM;
        let began_beside_its_mark = noted == NOTES_TO_SETTLE && offset.x.abs() > MAX_OFFSET_MM;
        if is_beside_its_line || began_beside_its_mark {
            return StartMarkVerdict::Stop(drawer_state::OFF_MARK);
        }
        self.has_reached_the_block |= place.x < AT_THE_BLOCK_X;
        let has_left_the_block = self.has_reached_the_block && place.x > PAST_THE_BLOCK_X;
        let [left, right] = [0, 1].map(|side| best.parameters().lightness(side, note.light[side]));
        let x = best.spot(0).midpoint(best.spot(1)).x;
        // A drawer that pauses to wait for its host may coast over the block's edge between two notes, and detect the
        // edge only on its way back.
        let sees_the_edge = self.has_met_the_edge(x, left.max(right)) && tracker.fit() > MIN_FIT;
        let sees_the_end = left < DARK && LOWER_END.contains(best.spot(0));
        let saw_the_edge = sees_the_edge || so_far == StartMarkVerdict::SawTheEdge;
        let saw_the_end = sees_the_end || so_far == StartMarkVerdict::SawTheEnd;
        match (saw_the_edge, saw_the_end) {
            (true, true) => StartMarkVerdict::Checked,
            (true, false) if has_left_the_block => StartMarkVerdict::Stop(drawer_state::OLD_PRINT),
            (false, _) if has_left_the_block => StartMarkVerdict::Stop(drawer_state::OFF_MARK),
            (true, false) => StartMarkVerdict::SawTheEdge,
            (false, true) => StartMarkVerdict::SawTheEnd,
            (false, false) => StartMarkVerdict::Unchecked,
        }
    }

    /// Whether, since the previous note, both sensors have read dark at an x where only the black block can explain
    /// that, and no grid line can.
    fn has_met_the_edge(&mut self, x: f64, lightness: f64) -> bool {
        let (last_x, last_lightness) = self.last_look.replace((x, lightness)).unwrap_or((x, lightness));
        if (lightness < DARK) == (last_lightness < DARK) {
            return lightness < DARK && x.min(last_x) < LANDMARK.x1 && x.max(last_x) > LATEST_EDGE_X;
        }
        // Consecutive notes are 6 mm apart, so the position of the edge is interpolated between them.
        let edge = last_x + (x - last_x) * (last_lightness - DARK) / (last_lightness - lightness);
        let dark_x = if lightness < DARK { x } else { last_x };
        dark_x < LANDMARK.x1 && dark_x < edge && edge > LATEST_EDGE_X
    }
}
