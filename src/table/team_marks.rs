//! Giving the drawer the teams' own marks.
//!
//! Its bytecode has no room for them beside the cross and the square. With the constant `OWN_MARKS` it leaves those
//! two out, and draws what the host writes into its variables. The two editions change places between two games.

use std::cell::OnceCell;
use std::time::Duration;

use kurbo::Vec2;

use super::protocol::phase;
use super::{Event, GameStage, Programs, Role, Table};
use crate::game::Mark;
use crate::node::loaded_program::LoadedProgram;
use crate::node::{Bus, Repeat};
use crate::sheet::team_mark::{self, TeamMark, TeamMarks};
use crate::sheet::{MARK, PITCH};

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
    /// The edition that is not in use. `None` if the drawer's program has only one. Most matches never ask for it.
    spare: OnceCell<Option<LoadedProgram>>,
    programs: Programs,
    session: usize,
    draws_own_marks: bool,
    /// What that edition must hold, for the marks of the match's state.
    words: Vec<i16>,
    resend: Repeat,
}

/// What the drawer draws for one side.
struct Figure {
    /// A ring, in millimetres from the cell's centre.
    points: Vec<Vec2>,
    /// Where to enter it from each door.
    entries: [usize; 4],
    visits: usize,
}

impl MarkKeeper {
    /// Returns the drawer's edition to begin with, too. `present` are the marks of a game that is carried on.
    pub fn new(programs: &Programs, session: usize, wanted: TeamMarks, present: &TeamMarks) -> (Self, LoadedProgram) {
        let mut drawer = programs.on_session(Role::Drawer, session);
        let mut keeper = Self {
            wanted,
            spare: OnceCell::new(),
            programs: programs.clone(),
            session,
            draws_own_marks: false,
            words: words(present),
            resend: Repeat::default(),
        };
        if !present.are_usual() {
            keeper.exchange(&mut drawer);
        }
        (keeper, drawer)
    }

    pub fn can_draw_own_marks(&self) -> bool {
        let spare = self
            .spare
            .get_or_init(|| self.programs.drawer_of_own_marks(self.session));
        spare.is_some()
    }

    fn exchange(&mut self, drawer: &mut LoadedProgram) {
        if self.can_draw_own_marks()
            && let Some(Some(spare)) = self.spare.get_mut()
        {
            spare.move_to(drawer.session);
            std::mem::swap(drawer, spare);
            self.draws_own_marks = !self.draws_own_marks;
        }
    }
}

impl Table {
    pub fn can_draw_own_marks(&self) -> bool {
        self.marks.can_draw_own_marks()
    }

    /// Whether the drawer would draw the next game as it is wanted. It must be readable.
    pub(super) fn are_marks_ready(&self) -> bool {
        self.state.marks == self.next_marks() && self.has_the_right_edition() && !self.lacks_figures()
    }

    fn next_marks(&self) -> TeamMarks {
        if self.marks.wanted.are_usual() || self.can_draw_own_marks() {
            self.marks.wanted.clone()
        } else {
            TeamMarks::default()
        }
    }

    fn has_the_right_edition(&self) -> bool {
        self.marks.draws_own_marks != self.state.marks.are_usual()
    }

    fn lacks_figures(&self) -> bool {
        self.marks.draws_own_marks && self.marks.words.last() != Some(&self.drawer.get("own_tag"))
    }

    /// Both robots must be readable.
    pub(super) fn keep_marks(&mut self, bus: &mut Bus, now: Duration) {
        let is_quiet = self.state.stage == GameStage::Parked
            && self.master.get("phase") == phase::BETWEEN_GAMES
            && self.master.get("waiting") == 0;
        if is_quiet && self.state.marks != self.next_marks() {
            self.emit(Event::Marks(self.next_marks()));
            self.marks.words = words(&self.state.marks);
        }
        if is_quiet && !self.has_the_right_edition() {
            self.marks.exchange(&mut self.drawer);
            self.supervision[Role::Drawer as usize].awaits_other_edition = true;
        } else if self.lacks_figures() && self.marks.resend.is_due(now, RESEND) {
            self.drawer.put(bus, "own_entry", &self.marks.words);
        }
    }
}

/// The drawer's variables from `own_entry` to `own_tag`. They go in one frame, and the tag is read back.
fn words(marks: &TeamMarks) -> Vec<i16> {
    let figures = Mark::BOTH.map(|side| marks.of(side).map_or_else(|| Figure::usual(side), Figure::of));
    let mut words: Vec<i16> = Vec::new();
    words.extend(
        figures
            .iter()
            .flat_map(|figure| figure.entries.map(|entry| entry as i16)),
    );
    words.extend(figures.iter().map(|figure| figure.points.len() as i16));
    words.extend(figures.iter().map(|figure| figure.visits as i16 - 1));
    for figure in &figures {
        let mut points = figure.points.clone();
        points.resize(SLOTS, Vec2::ZERO);
        let down_and_across = points.iter().flat_map(|point| [-point.y, point.x]);
        words.extend(down_and_across.map(|mm| (mm * 100.0).round() as i16));
    }
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let checksum = crc::Crc::<u16>::new(&crc::CRC_16_XMODEM).checksum(&bytes);
    // A tag of 0 says that there are no figures yet.
    words.push(checksum.max(1) as i16);
    words
}

impl Figure {
    fn of(mark: &TeamMark) -> Self {
        let points = mark.round_trip();
        Self {
            entries: DOORS.map(|door| team_mark::nearest(&points, door * PITCH / 2.0)),
            visits: points.len() + 1,
            points,
        }
    }

    /// The five points of `drawer.aesl`, once for each door.
    fn usual(side: Mark) -> Self {
        let (overshoot, corners) = match side {
            Mark::Cross => (1.0, [(-1.0, -1.0), (0.0, 0.0), (-1.0, 1.0), (1.0, -1.0), (0.0, 0.0)]),
            Mark::Square => (0.2, [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (1.0, 1.0)]),
        };
        let size = MARK / 2.0 + overshoot;
        let from_door = |door: Vec2| corners.map(|(x, y)| Vec2::new(x * door.x, y * door.y) * size);
        Self {
            points: DOORS.into_iter().flat_map(from_door).collect(),
            entries: [0, 1, 2, 3].map(|door| door * corners.len()),
            visits: corners.len(),
        }
    }
}
