//! What lies under the robots: the desk, the printed sheet and the ink on it.

use kurbo::Point;

use super::profile::Profile;
use super::random::Random;
use crate::robots::sheet::svg::NIB;
use crate::robots::sheet::{Page, PenPoint, Pose, Print};

/// A pen that stays within this many millimetres of its last recorded point counts as resting, and makes a blot.
const RESTING: f64 = 0.25;
const BLOCK: usize = 8;
/// The most points that the pen's path may hold, which is about half an hour of drawing. The limit keeps a program that
/// never stops from filling the memory.
const MAX_PEN_POINTS: usize = 200_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "native", derive(clap::ValueEnum))]
pub enum Desk {
    #[default]
    Light,
    Dark,
}

#[derive(Clone, Debug)]
pub struct Paper {
    pub page: Page,
    /// The ratio of the sheet's printed size to its nominal size. The pen's path is stored in the sheet's nominal
    /// coordinates, that is, divided by this ratio.
    pub scale: f64,
    pub print: Print,
    desk: Desk,
    ink_absorbs: f64,
    blot_after_ten_seconds: f64,
    path: Vec<PenPoint>,
    is_pen_up: bool,
    /// Whether each square millimetre of the page is inked, row by row from its lower left.
    inked: Vec<bool>,
    /// A coarse index of `inked`: whether each block of [`BLOCK`] by [`BLOCK`] millimetres has any ink, in the same
    /// order.
    inked_blocks: Vec<bool>,
}

/// The fractions of a sensor's spot that lie on the paper and on toner at the position `at`. They are cached for as
/// long as the spot does not move.
#[derive(Clone, Copy, Debug)]
pub struct PrintCoverage {
    at: Point,
    paper: f64,
    toner: f64,
}

impl Paper {
    pub fn new(page: Page, desk: Desk, profile: &Profile, rng: &mut Random) -> Self {
        Self {
            page,
            scale: 1.0 + rng.within(profile.print_scale_percent / 100.0),
            print: Print::new(page),
            desk,
            ink_absorbs: profile.ink_absorbs_percent / 100.0,
            blot_after_ten_seconds: profile.blot_radius_mm,
            path: Vec::new(),
            is_pen_up: true,
            inked: vec![false; page.bounds().area() as usize],
            inked_blocks: vec![
                false;
                (page.bounds().width() * (page.bounds().height() / BLOCK as f64).ceil()) as usize
            ],
        }
    }

    pub fn path(&self) -> &[PenPoint] {
        &self.path
    }

    /// Replaces the sheet with a clean one that has the same print and scale.
    pub fn replace(&mut self) {
        self.path.clear();
        self.inked.fill(false);
        self.inked_blocks.fill(false);
    }

    pub fn on_sheet(&self, on_desk: Pose) -> Pose {
        Pose {
            position: (on_desk.position.to_vec2() / self.scale).to_point(),
            ..on_desk
        }
    }

    pub fn lift_pen(&mut self) {
        self.is_pen_up = true;
    }

    /// Records the position of the pen's tip, and inks the paper there. Call this every few milliseconds while the pen
    /// is down.
    pub fn touch(&mut self, seconds: f64, tip: Pose) {
        let pose = self.on_sheet(tip);
        let is_full = self.path.len() == MAX_PEN_POINTS;
        let was_lifted = std::mem::take(&mut self.is_pen_up);
        let radius = match self.path.last_mut() {
            Some(last) if !was_lifted && last.pose.position.distance_squared(pose.position) < RESTING * RESTING => {
                // A blot's radius grows with the square root of time, until the paper around the nib is saturated.
                let soaked =
                    ((seconds - last.seconds) / 10.0).min(1.0).sqrt() * self.blot_after_ten_seconds - NIB / 2.0;
                if soaked < last.blot + 0.05 {
                    return;
                }
                last.blot = soaked;
                soaked + NIB / 2.0
            }
            _ if is_full => return,
            _ => {
                self.path.push(PenPoint {
                    seconds,
                    pose,
                    blot: 0.0,
                    was_lifted,
                });
                0.0
            }
        };
        let (columns, rows) = self.squares_around(pose.position, radius);
        let width = self.page.bounds().width() as usize;
        for (row, dy) in rows {
            for (column, dx) in columns.clone() {
                self.inked[row * width + column] |= radius == 0.0 || dx.hypot(dy) <= radius;
                self.inked_blocks[row / BLOCK * width + column / BLOCK] = true;
            }
        }
    }

    /// Returns the columns and the rows of the millimetre grid that lie within `reach` of `at`. Each index comes with
    /// the signed distance from `at` to the centre of that column or row.
    fn squares_around(&self, at: Point, reach: f64) -> (impl Squares + use<>, impl Squares + use<>) {
        let axis = |from_edge: f64, length: f64| {
            let [first, end] =
                [from_edge - reach, from_edge + reach + 1.0].map(|bound| bound.clamp(0.0, length) as usize);
            (first..end).map(move |square| (square, square as f64 + 0.5 - from_edge))
        };
        let bounds = self.page.bounds();
        (
            axis(at.x - bounds.x0, bounds.width()),
            axis(at.y - bounds.y0, bounds.height()),
        )
    }

    /// Returns the brightness under a sensor's spot at this point of the desk, from 0 for toner to 1 for white paper.
    /// `last` caches the print's part of the result between calls.
    pub fn brightness(&self, on_desk: Point, sigma: f64, last: &mut Option<PrintCoverage>) -> f64 {
        let at = (on_desk.to_vec2() / self.scale).to_point();
        let sigma = sigma / self.scale;
        last.take_if(|seen| seen.at != at);
        let PrintCoverage { paper, toner, .. } = *last.get_or_insert_with(|| PrintCoverage {
            at,
            paper: self.print.on_paper(at, sigma),
            toner: self.print.darkness(at, sigma),
        });
        let desk = if self.desk == Desk::Light { 0.8 } else { 0.0 };
        let ink = if self.path.is_empty() {
            0.0
        } else {
            self.ink_absorbs * self.inked_share(at, sigma)
        };
        (paper - toner) * (1.0 - ink) + (1.0 - paper) * desk
    }

    fn inked_share(&self, at: Point, sigma: f64) -> f64 {
        let (columns, rows) = self.squares_around(at, 3.0 * sigma);
        let width = self.page.bounds().width() as usize;
        let first = columns.clone().next().map_or(0, |(column, _)| column);
        let end = first + columns.len();
        let top = rows.clone().next().map_or(0, |(row, _)| row);
        let blocks = |row: usize| &self.inked_blocks[row * width..][first / BLOCK..end.div_ceil(BLOCK)];
        if !(top / BLOCK..(top + rows.len()).div_ceil(BLOCK)).any(|row| blocks(row).contains(&true)) {
            return 0.0;
        }
        let mut weight = 0.0;
        for (row, dy) in rows {
            let inked = &self.inked[row * width..][..width];
            // Most rows have no ink, and a branch-free pass over the row finds that out quickly.
            if !inked[first..end].iter().fold(false, |any, is_inked| any | is_inked) {
                continue;
            }
            for (_, dx) in columns.clone().filter(|(column, _)| inked[*column]) {
                weight += (-(dx * dx + dy * dy) / (2.0 * sigma * sigma)).exp();
            }
        }
        weight / (std::f64::consts::TAU * sigma * sigma)
    }
}

trait Squares: ExactSizeIterator<Item = (usize, f64)> + Clone {}
impl<T: ExactSizeIterator<Item = (usize, f64)> + Clone> Squares for T {}
