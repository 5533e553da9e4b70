//! The sheet as the filter knows it: the grid alone. Hairlines and the pen's own ink count as noise.

use kurbo::{Point, Rect, Vec2};

use crate::robots::sheet::sensor_spot::share_between;
use crate::robots::sheet::{GridLines, LANDMARK, MARGIN};

/// Beyond this there are words, the page's edge and the black block. The block checks where the filter has led the
/// drawer, so it must not pull the filter towards itself.
const KNOWN: Rect = Rect::new(-123.0, -158.0, 131.0, 96.0);
/// For the slopes, in millimetres.
const NUDGE: f64 = 0.01;

/// What a sensor's spot sees.
pub struct Seen {
    /// From 0 for paper to 1 for toner.
    pub darkness: f64,
    /// How the darkness changes with the spot's place, and with its width, along each axis.
    pub gradient: Vec2,
    pub widening: Vec2,
    /// The spot's share on the strip that is white if the sheet is two pages taped together.
    pub on_seam: f64,
}

pub fn covers(spot: Point) -> bool {
    KNOWN.contains(spot)
}

/// The darkness of a spot, for which the black block counts too.
pub fn darkness_with_block(spot: Point, sigma: f64) -> f64 {
    if LANDMARK.inflate(sigma, sigma).contains(spot) {
        return 1.0;
    }
    look(spot, Vec2::splat(sigma)).darkness
}

/// `blur` is the spot's standard deviation along each axis.
pub fn look(spot: Point, blur: Vec2) -> Seen {
    let (across, down) = (GridLines::upright(spot.x, blur.x), GridLines::level(spot.y, blur.y));
    let darkness = across.crossed_with(down);
    let slopes = |place: f64, width: f64| {
        let along_x = GridLines::upright(spot.x + place, blur.x + width).crossed_with(down);
        let along_y = across.crossed_with(GridLines::level(spot.y + place, blur.y + width));
        Vec2::new(along_x - darkness, along_y - darkness) / NUDGE
    };
    Seen {
        darkness,
        gradient: slopes(NUDGE, 0.0),
        widening: slopes(0.0, NUDGE),
        on_seam: share_between(-MARGIN, MARGIN, spot.y, blur.y),
    }
}
