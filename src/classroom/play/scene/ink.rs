//! The ink on the current sheet: the simulated pen's path, or the estimated path of a real drawer.
//!
//! If the host did not see a mark being drawn, for example while a link was down or before a restart, the mark's ideal
//! outline is shown.

use kurbo::{Line, ParamCurve, Point};

use super::robots::{believed_pose, rounded};
use crate::classroom::play::match_driver::MatchDriver;
use crate::games::rules::{Cell, Mark};
use crate::robots::sheet::{PenPoint, team_mark_geometry};
use crate::robots::table::protocol::drawer_state;
use crate::robots::table::{Event, MatchState, Snapshot, TimedEvent};

/// The minimum distance between two consecutive ink points, in millimetres. A sheet holds at most `MAX_POINTS` points.
const MIN_SPACING_MM: f64 = 1.0;
const MAX_POINTS: usize = 20_000;
/// The furthest that the drawer can travel between two reads, in millimetres. After a longer jump, part of its path was
/// missed, so the two points are not joined.
const MAX_JUMP_MM: f64 = 25.0;
/// A stroke counts as already traced if there is ink within this many millimetres of it along its whole length.
const STROKE_TOLERANCE_MM: f64 = 8.0;

/// A point of the pen's path as x and y in millimetres, or `None` where the pen was lifted.
pub type InkPoint = Option<[f64; 2]>;

/// Identifies a sheet, so that a viewer knows to clear its ink when the sheet changes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SheetNumber {
    of_match: u32,
    in_match: u32,
}

pub struct InkTracer {
    pub sheet: SheetNumber,
    pub points: Vec<InkPoint>,
    /// How many points of the simulated pen's path have been processed.
    seen: usize,
    /// How many of the game's marks are known to have ink.
    inked_marks: usize,
}

impl InkTracer {
    /// Creates a tracer for the match numbered `of_match`. `state` is the state of a resumed match, whose marks are
    /// added as ink, or else an empty state.
    pub fn new(of_match: u32, state: &MatchState) -> Self {
        let mut tracer = Self {
            sheet: SheetNumber { of_match, in_match: 0 },
            points: Vec::new(),
            seen: 0,
            inked_marks: 0,
        };
        tracer.add_unseen_marks(state);
        tracer
    }

    pub fn follow(&mut self, events: &[TimedEvent], driver: &MatchDriver) {
        let begins_game = events.iter().any(|timed| matches!(timed.event, Event::NewGame { .. }));
        if let Some(simulation) = driver.connection.simulation() {
            if begins_game {
                self.change_sheet();
            }
            return self.follow_pen(simulation.world.paper.path());
        }
        if begins_game {
            self.change_sheet();
        } else if let Some(snapshot) = driver.table.snapshot() {
            self.follow_real_drawer(&snapshot);
        }
        self.add_unseen_marks(driver.table.state());
    }

    /// Adds the part of a simulated pen's path that is new.
    pub fn follow_pen(&mut self, path: &[PenPoint]) {
        if path.len() < self.seen {
            self.change_sheet();
        }
        for point in &path[self.seen..] {
            if point.was_lifted {
                self.lift_pen();
            }
            self.add(point.pose.position);
        }
        self.seen = path.len();
    }

    fn follow_real_drawer(&mut self, snapshot: &Snapshot) {
        let at = believed_pose(snapshot).position;
        match snapshot.drawer_state {
            drawer_state::MOVING => {
                if self.last_point().is_some_and(|last| last.distance(at) > MAX_JUMP_MM) {
                    self.lift_pen();
                }
                self.add(at);
            }
            drawer_state::IDLE => {}
            _ => self.lift_pen(),
        }
    }

    fn add_unseen_marks(&mut self, state: &MatchState) {
        let drawn: &[(Mark, Cell)] = state.moves.get(self.inked_marks..state.drawn).unwrap_or_default();
        for (mark, cell) in drawn {
            for stroke in team_mark_geometry::outline(&state.marks, *mark, *cell) {
                if !self.has_seen(stroke) {
                    self.lift_pen();
                    self.add(stroke.p0);
                    self.add(stroke.p1);
                    self.lift_pen();
                }
            }
        }
        self.inked_marks = state.drawn;
    }

    fn has_seen(&self, stroke: Line) -> bool {
        let has_ink_near = |at: Point| {
            let mut points = self.points.iter().flatten();
            points.any(|[x, y]| at.distance(Point::new(*x, *y)) < STROKE_TOLERANCE_MM)
        };
        [0.0, 0.25, 0.5, 0.75, 1.0]
            .into_iter()
            .all(|share| has_ink_near(stroke.eval(share)))
    }

    pub fn change_sheet(&mut self) {
        self.sheet.in_match += 1;
        self.points.clear();
        self.seen = 0;
        self.inked_marks = 0;
    }

    fn last_point(&self) -> Option<Point> {
        self.points.last().copied().flatten().map(|[x, y]| Point::new(x, y))
    }

    fn lift_pen(&mut self) {
        if self.last_point().is_some() {
            self.points.push(None);
        }
    }

    fn add(&mut self, at: Point) {
        let is_far_enough = self.last_point().is_none_or(|last| at.distance(last) >= MIN_SPACING_MM);
        if is_far_enough && self.points.len() < MAX_POINTS {
            self.points.push(Some(rounded(at)));
        }
    }
}
