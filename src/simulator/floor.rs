//! A world's floor, as a ground sensor sees it.

use kurbo::{Point, Rect};

use crate::robots::sheet::sensor_spot;

#[derive(Clone, Debug)]
pub struct Floor {
    /// `None` has no end.
    pub bounds: Option<Rect>,
    pub surface: Surface,
}

#[derive(Clone, Debug)]
pub enum Surface {
    /// From 0 for black to 1 for white.
    Plain(f64),
    /// It is stretched over the floor.
    Picture(Picture),
}

#[derive(Clone, Debug)]
pub struct Picture {
    pub columns: usize,
    /// Row by row from the top, from 0 for black to 255 for white.
    pub greys: Vec<u8>,
    /// In colour and perhaps smaller, for people.
    pub png: Vec<u8>,
}

impl Floor {
    /// From 0 to 1. Beyond the edge, no light comes back.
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

/// Along one axis: the first pixel that the spot reaches, and the share of the spot on each from there on.
fn shares(from_edge: f64, length: f64, pixels: usize, sigma: f64) -> (usize, Vec<f64>) {
    let pixel = length / pixels as f64;
    let reach = sensor_spot::REACH * sigma;
    let first = (((from_edge - reach) / pixel) as usize).min(pixels);
    let end = (((from_edge + reach) / pixel + 1.0) as usize).min(pixels);
    let share =
        |index: usize| sensor_spot::share_between(index as f64 * pixel, (index + 1) as f64 * pixel, from_edge, sigma);
    (first, (first..end).map(share).collect())
}
