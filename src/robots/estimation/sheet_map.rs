//! The Kalman filter's map of the sheet, which contains only the grid. Hairlines and the pen's own ink count as noise.

use kurbo::{Point, Rect, Vec2};

use crate::robots::sheet::sensor_spot::share_between;
use crate::robots::sheet::{GridLines, LANDMARK, MARGIN};

/// The area of the sheet in which the filter uses sensor readings. Outside it lie text, the page's edge and the black
/// block. The block is excluded because it serves as an independent check of the filter's estimate.
const KNOWN: Rect = Rect::new(-123.0, -158.0, 131.0, 96.0);
/// The step of the finite differences that approximate the derivatives, in millimetres.
const DIFFERENCE_STEP: f64 = 0.01;

/// The map's prediction of what a ground sensor sees at one position, with its derivatives.
pub struct MapSample {
    /// The fraction of the sensor's spot that is on black lines, from 0 for plain paper to 1 for solid toner.
    pub darkness: f64,
    /// The derivative of the darkness with respect to the spot's position, along each axis.
    pub gradient: Vec2,
    /// The derivative of the darkness with respect to the spot's width, along each axis.
    pub widening: Vec2,
    /// The fraction of the sensor's spot that lies on the strip that stays white if the sheet is two
    /// pages taped together.
    pub on_seam: f64,
}

pub fn covers(spot: Point) -> bool {
    KNOWN.contains(spot)
}

/// The darkness, from 0 to 1, that a sensor sees at `spot`. Unlike [`look`], this includes the black
/// block in the margin.
pub fn darkness_with_block(spot: Point, sigma: f64) -> f64 {
    if LANDMARK.inflate(sigma, sigma).contains(spot) {
        return 1.0;
    }
    look(spot, Vec2::splat(sigma)).darkness
}

/// Predicts what a ground sensor sees at `spot`. `blur` is the standard deviation of the spot along each axis.
pub fn look(spot: Point, blur: Vec2) -> MapSample {
    let (across, down) = (GridLines::upright(spot.x, blur.x), GridLines::level(spot.y, blur.y));
    let darkness = across.crossed_with(down);
    let slopes = |place: f64, width: f64| {
        let along_x = GridLines::upright(spot.x + place, blur.x + width).crossed_with(down);
        let along_y = across.crossed_with(GridLines::level(spot.y + place, blur.y + width));
        Vec2::new(along_x - darkness, along_y - darkness) / DIFFERENCE_STEP
    };
    MapSample {
        darkness,
        gradient: slopes(DIFFERENCE_STEP, 0.0),
        widening: slopes(0.0, DIFFERENCE_STEP),
        on_seam: share_between(-MARGIN, MARGIN, spot.y, blur.y),
    }
}
