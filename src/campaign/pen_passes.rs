//! The pen's path, cut into passes through the cells as it is drawn.

use kurbo::Rect;

use crate::games::rules::{Cell, Mark};
use crate::robots::sheet::legibility::{LEGIBLE_GAP, Verdict, judge};
use crate::robots::sheet::{MARK, PenPoint, centre};

/// The side of the square in which ink counts as a cell's. It ends just inside the black lines.
const INSIDE_MM: f64 = 1.5 * MARK;
/// Ink that spans less is a dot or a wobble, and no part of a mark.
const STROKE_MM: f64 = 12.0;

/// The ink of one stay of the pen in one cell.
#[derive(Clone, Debug)]
pub struct Pass {
    pub cell: Cell,
    pub ink: Vec<PenPoint>,
    /// Whether the pen left the cell by itself, rather than in somebody's hand.
    pub has_driven_out: bool,
}

impl Pass {
    /// Whether it reaches well into the cell, and is more than a dot.
    pub fn is_a_stroke(&self) -> bool {
        let heart = Rect::from_center_size(centre(self.cell), (MARK + 6.0, MARK + 6.0));
        let mut places = self
            .ink
            .iter()
            .map(|point| point.pose.position)
            .filter(|place| heart.contains(*place));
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
    /// How many points of the sheet's path it has seen.
    seen: usize,
    /// The pass under way.
    pub pass: Option<Pass>,
}

impl Pen {
    /// Takes in what is new in `path`, and returns the passes that have ended.
    pub fn follow(&mut self, path: &[PenPoint]) -> Vec<Pass> {
        let mut ended = Vec::new();
        if path.len() < self.seen {
            // The sheet was changed.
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
