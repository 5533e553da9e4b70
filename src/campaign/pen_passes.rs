//! Splits the pen's path, while it is being drawn, into passes. A pass is one visit of the pen to one cell.

use kurbo::Rect;

use crate::games::rules::{Cell, Mark};
use crate::robots::sheet::legibility::{LEGIBLE_GAP, Verdict, judge};
use crate::robots::sheet::{MARK, PenPoint, centre};

/// The side length of the square, centred on a cell, within which ink belongs to that cell. The square ends just inside
/// the black grid lines.
const INSIDE_MM: f64 = 1.5 * MARK;
/// The minimum length of a stroke. Ink that spans less than this is a dot or a wobble, and is not part of a mark.
const STROKE_MM: f64 = 12.0;

/// The ink from one visit of the pen to one cell, from entering the cell until leaving it.
#[derive(Clone, Debug)]
pub struct Pass {
    pub cell: Cell,
    pub ink: Vec<PenPoint>,
    /// Whether the drawer drove the pen out of the cell, as opposed to being lifted out by a person.
    pub has_driven_out: bool,
}

impl Pass {
    /// Whether this pass is a real stroke: its ink reaches well into the cell, and is longer than a dot.
    pub fn is_a_stroke(&self) -> bool {
        let mark_area = Rect::from_center_size(centre(self.cell), (MARK + 6.0, MARK + 6.0));
        let mut places = self
            .ink
            .iter()
            .map(|point| point.pose.position)
            .filter(|place| mark_area.contains(*place));
        places
            .next()
            .is_some_and(|first| places.any(|place| place.distance(first) > STROKE_MM))
    }

    pub fn is_a_finished(&self, mark: Mark) -> bool {
        self.has_driven_out && verdict(&self.ink, mark, self.cell).gap_mm <= LEGIBLE_GAP
    }
}

pub fn verdict(ink: &[PenPoint], mark: Mark, cell: Cell) -> Verdict {
    judge(ink, &[(mark, cell)])
}

#[derive(Clone, Debug, Default)]
pub struct Pen {
    /// How many points of the pen's path have been processed so far.
    seen: usize,
    /// The pass in progress, or `None` while the pen is outside every cell.
    pub pass: Option<Pass>,
}

impl Pen {
    /// Processes the points that were added to `path` since the last call, and returns the passes that have ended.
    pub fn follow(&mut self, path: &[PenPoint]) -> Vec<Pass> {
        let mut ended = Vec::new();
        if path.len() < self.seen {
            // The path has become shorter, which means that the sheet was changed.
            self.seen = 0;
            ended.extend(self.pass.take());
        }
        for point in &path[self.seen..] {
            let is_inside = |cell: &Cell| {
                Rect::from_center_size(centre(*cell), (INSIDE_MM, INSIDE_MM)).contains(point.pose.position)
            };
            if let Some(pass) = self.pass.take_if(|pass| point.was_lifted || !is_inside(&pass.cell)) {
                ended.push(Pass {
                    has_driven_out: !point.was_lifted,
                    ..pass
                });
            }
            if let Some(pass) = &mut self.pass {
                pass.ink.push(*point);
            } else if let Some(cell) = Cell::all().find(is_inside) {
                let ink = vec![PenPoint {
                    was_lifted: true,
                    ..*point
                }];
                self.pass = Some(Pass {
                    cell,
                    ink,
                    has_driven_out: false,
                });
            }
        }
        self.seen = path.len();
        ended
    }
}
