//! A team's custom mark: a single pen stroke through points of a small lattice. It is drawn with the same orientation
//! in every cell.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::games::rules::Mark;

/// The most points in a mark: twelve, and one more to close the figure.
pub const MAX_POINTS: usize = 13;
/// The largest magnitude of a point's coordinates. Both x and y range from `-REACH` to `REACH`.
const REACH: i8 = 3;

const NAMED: [(&str, &str); 2] = [
    ("star", "0,3 2,-3 -3,1 3,1 -2,-3 0,3"),
    ("f", "-2,-3 -2,3 2,3 -2,3 -2,0 1,0"),
];

/// A team's custom mark, as the `[x, y]` points of one pen stroke. Seen from the master, x is to the right and y is up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<[i8; 2]>")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeamMark(Vec<[i8; 2]>);

/// The custom mark, if any, that each side draws in place of its cross or its square.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TeamMarks {
    pub cross: Option<TeamMark>,
    pub square: Option<TeamMark>,
}

#[derive(Debug, thiserror::Error)]
#[error("a mark is `star`, `f`, or 2 to {MAX_POINTS} points from -{REACH} to {REACH}, as in \"-3,-3 0,3 3,-3\"")]
pub struct BadMark;

impl TeamMark {
    pub fn points(&self) -> &[[i8; 2]] {
        &self.0
    }

    /// The points of a closed path that covers the whole stroke and returns to its start. The first point is not
    /// repeated at the end.
    ///
    /// The drawer's pen never lifts. On a closed path it can enter and leave at whichever point is nearest to the grid.
    pub fn round_trip(&self) -> Vec<[i8; 2]> {
        let (_, outward) = self.0.split_last().expect("a mark has two points");
        let mut way_back = self.shortest_way_back();
        way_back.pop();
        outward.iter().chain(&way_back).copied().collect()
    }

    /// A path from the stroke's last point back to its first, both included, that only retraces the stroke.
    fn shortest_way_back(&self) -> Vec<[i8; 2]> {
        let mut way: Vec<[i8; 2]> = Vec::new();
        for point in self.0.iter().rev() {
            // Coming to a point again closes a loop, which can be left out.
            if let Some(earlier) = way.iter().position(|known| known == point) {
                way.truncate(earlier);
            }
            way.push(*point);
        }
        way
    }
}

impl TeamMarks {
    pub fn of(&self, side: Mark) -> Option<&TeamMark> {
        match side {
            Mark::Cross => self.cross.as_ref(),
            Mark::Square => self.square.as_ref(),
        }
    }

    pub fn set(&mut self, side: Mark, mark: Option<TeamMark>) {
        match side {
            Mark::Cross => self.cross = mark,
            Mark::Square => self.square = mark,
        }
    }

    pub fn are_usual(&self) -> bool {
        self.cross.is_none() && self.square.is_none()
    }
}

impl TryFrom<Vec<[i8; 2]>> for TeamMark {
    type Error = BadMark;

    fn try_from(mut points: Vec<[i8; 2]>) -> Result<Self, BadMark> {
        points.dedup();
        let is_on_the_lattice = points.iter().flatten().all(|number| (-REACH..=REACH).contains(number));
        if is_on_the_lattice && (2..=MAX_POINTS).contains(&points.len()) {
            Ok(Self(points))
        } else {
            Err(BadMark)
        }
    }
}

impl FromStr for TeamMark {
    type Err = BadMark;

    fn from_str(text: &str) -> Result<Self, BadMark> {
        let named = NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        let text = named.map_or(text, |(_, points)| points);
        let words = text.split(|letter: char| letter.is_whitespace() || [',', ';'].contains(&letter));
        let numbers = words.filter(|word| !word.is_empty()).map(str::parse);
        let numbers: Vec<i8> = numbers.collect::<Result<_, _>>().map_err(|_| BadMark)?;
        let (points, []) = numbers.as_chunks() else {
            return Err(BadMark);
        };
        points.to_vec().try_into()
    }
}

impl fmt::Display for TeamMark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let points: Vec<String> = self.0.iter().map(|[x, y]| format!("{x},{y}")).collect();
        out.write_str(&points.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trip(text: &str) -> Vec<[i8; 2]> {
        text.parse::<TeamMark>().unwrap().round_trip()
    }

    #[test]
    fn a_closed_stroke_is_walked_once_and_an_open_one_comes_back_on_its_own_ink() {
        assert_eq!(trip("star").len(), 5);
        assert_eq!(trip("0,0 1,0 1,1"), [[0, 0], [1, 0], [1, 1], [1, 0]]);
        // The return path skips the top bar of the F.
        assert_eq!(trip("f")[5..], [[1, 0], [-2, 0], [-2, 3]]);
    }

    #[test]
    fn what_is_no_mark_is_refused() {
        let too_many = "0,0 1,1 ".repeat(7);
        for text in ["", "0,0", "0,0 0,0", "0,0 4,0", "0,0 1", "0,0 1.5,1", "moon", &too_many] {
            assert!(text.parse::<TeamMark>().is_err(), "{text}");
        }
    }
}
