//! A world's floor, as a ground sensor sees it.

use kurbo::{Point, Rect};

use crate::robots::sheet::sensor_spot;

#[derive(Clone, Debug)]
pub struct Floor {
    /// The rectangle that the floor covers. `None` means that the floor is infinite.
    pub bounds: Option<Rect>,
    pub surface: Surface,
}

#[derive(Clone, Debug)]
pub enum Surface {
    /// A uniform grey, from 0 for black to 1 for white.
    Plain(f64),
    /// A picture that is stretched to cover the whole floor.
    Picture(Picture),
}

#[derive(Clone, Debug)]
pub struct Picture {
    pub columns: usize,
    /// The grey level of each pixel, row by row from the top, from 0 for black to 255 for white.
    pub greys: Vec<u8>,
    /// The picture as a colour PNG for display, which may be scaled down. The sensors do not use it.
    pub png: Vec<u8>,
}

impl Floor {
    /// Returns the floor's brightness, from 0 to 1, under a sensor's Gaussian spot with centre `at` and standard
    /// deviation `sigma`. Any part of the spot beyond the floor's edge counts as black.
    pub fn brightness(&self, at: Point, sigma: f64) -> f64 {
        match (&self.surface, self.bounds) {
            (Surface::Plain(grey), None) => *grey,
            (Surface::Plain(grey), Some(bounds)) => grey * sensor_spot::share_within(bounds, at, sigma),
            (Surface::Picture(picture), bounds) => picture.brightness(bounds.unwrap_or_default(), at, sigma),
        }
    }
}

impl Picture {
    fn brightness(&self, bounds: Rect, at: Point, sigma: f64) -> f64 {
        let rows = self.greys.len() / self.columns;
        let (first_column, across) = shares(at.x - bounds.x0, bounds.width(), self.columns, sigma);
        let (first_row, down) = shares(bounds.y1 - at.y, bounds.height(), rows, sigma);
        let mut light = 0.0;
        for (row, row_share) in (first_row..).zip(down) {
            let greys = &self.greys[row * self.columns + first_column..];
            let lights = greys.iter().zip(&across).map(|(grey, share)| f64::from(*grey) * share);
            light += row_share * lights.sum::<f64>();
        }
        light / f64::from(u8::MAX)
    }
}

/// Spreads a sensor's spot over the pixels along one axis. Returns the index of the first pixel that the spot reaches,
/// and the fraction of the spot that falls on each pixel from that one on.
fn shares(from_edge: f64, length: f64, pixels: usize, sigma: f64) -> (usize, Vec<f64>) {
    let pixel = length / pixels as f64;
    let reach = sensor_spot::REACH * sigma;
    let first = (((from_edge - reach) / pixel) as usize).min(pixels);
    let end = (((from_edge + reach) / pixel + 1.0) as usize).min(pixels);
    let share =
        |index: usize| sensor_spot::share_between(index as f64 * pixel, (index + 1) as f64 * pixel, from_edge, sigma);
    (first, (first..end).map(share).collect())
}
