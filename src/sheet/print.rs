//! The sheet as a ground sensor sees it, through a spot with a Gaussian profile.

use kurbo::{Point, Rect};

use super::artwork::{self, Shape};
use super::{GRID, LINE_WIDTH, LINES, MARGIN, Page};

/// The share of its box that a line of text blackens.
const TEXT_COVER: f64 = 0.25;

#[derive(Clone, Debug)]
pub struct Print {
    page: Page,
    /// The decorations, as boxes with the share of light that each absorbs.
    smudges: Vec<(Rect, f64)>,
}

/// The share of a spot at `at` that lies between `low` and `high`.
fn between(low: f64, high: f64, at: f64, sigma: f64) -> f64 {
    let below = |edge: f64| match (edge - at) / sigma {
        ..-4.0 => 0.0,
        4.0.. => 1.0,
        distance => 0.5 + 0.5 * libm::erf(distance / std::f64::consts::SQRT_2),
    };
    below(high) - below(low)
}

fn within(rect: Rect, at: Point, sigma: f64) -> f64 {
    between(rect.x0, rect.x1, at.x, sigma) * between(rect.y0, rect.y1, at.y, sigma)
}

impl Print {
    pub fn new(page: Page) -> Self {
        let mut smudges = Vec::new();
        for shape in artwork::decorations(page) {
            match shape {
                Shape::Block(rect) => smudges.push((rect, 1.0)),
                Shape::Text { at, size, grey, text } => {
                    let extent = (size * 0.55 * text.len() as f64, size * 0.72);
                    smudges.push((Rect::from_origin_size(at, extent), TEXT_COVER * (1.0 - grey)));
                }
                Shape::Stroke { points, width, grey } => smudges.extend(points.windows(2).map(|ends| {
                    let cover = Rect::from_points(ends[0], ends[1]).inflate(width / 2.0, width / 2.0);
                    (cover, (1.0 - grey) * width * ends[0].distance(ends[1]) / cover.area())
                })),
            }
        }
        smudges.retain(|(_, absorbed)| *absorbed > 0.0);
        Self { page, smudges }
    }

    /// As version 0.1.0 printed it, with no black block.
    #[cfg(test)]
    pub fn without_landmark(mut self) -> Self {
        self.smudges.retain(|(rect, _)| *rect != super::LANDMARK);
        self
    }

    /// The share of the spot that falls on paper rather than on the desk.
    pub fn on_paper(&self, at: Point, sigma: f64) -> f64 {
        within(self.page.bounds(), at, sigma)
    }

    /// The share of the spot that falls on the grid, if that is printed without a seam.
    pub fn on_grid(at: Point, sigma: f64) -> f64 {
        let on_lines = |at| {
            LINES
                .iter()
                .map(|line| between(line - LINE_WIDTH / 2.0, line + LINE_WIDTH / 2.0, at, sigma))
                .sum::<f64>()
        };
        let upright = on_lines(at.x);
        let level = on_lines(at.y);
        upright * (between(GRID.y0, GRID.y1, at.y, sigma) - level) + level * between(GRID.x0, GRID.x1, at.x, sigma)
    }

    /// The share of the spot that falls on toner.
    pub fn darkness(&self, at: Point, sigma: f64) -> f64 {
        let seam = if self.page == Page::A4Tiles {
            between(-MARGIN, MARGIN, at.y, sigma)
        } else {
            0.0
        };
        let grid = Self::on_grid(at, sigma) * (1.0 - seam);
        let near = self
            .smudges
            .iter()
            .filter(|(rect, _)| rect.inflate(4.0 * sigma, 4.0 * sigma).contains(at));
        grid + (1.0 - grid)
            * near
                .map(|(rect, absorbed)| absorbed * within(*rect, at, sigma))
                .sum::<f64>()
                .min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edge_reads_half_dark_and_a_seam_is_white() {
        let darkness = |page, x, y| Print::new(page).darkness(Point::new(x, y), 2.6);
        assert!((darkness(Page::A3, 30.0 + LINE_WIDTH / 2.0, 60.0) - 0.5).abs() < 0.01);
        assert!(darkness(Page::A3, 90.0, 0.0) > 0.9);
        assert!(darkness(Page::A4Tiles, 90.0, 0.0) < 0.1);
    }

    #[test]
    fn decorations_barely_show_where_the_drawer_reads() {
        let print = Print::new(Page::A3);
        for (x, y) in (-123..=123).flat_map(|x| (-152..=90).map(move |y| (x, y))) {
            let at = Point::new(x.into(), y.into());
            assert!(print.darkness(at, 2.6) - Print::on_grid(at, 2.6) < 0.03, "at {at}");
        }
    }
}
