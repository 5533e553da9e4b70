//! What never moves in a world: its floor, its walls and its cylinders.

use std::f64::consts::{PI, TAU};

use kurbo::{BezPath, Point, Rect, Vec2};

use super::convex::{self, Side};
use super::floor::Floor;

/// The least thickness and length of a wall, because even a wall of zero thickness needs four distinct corners.
const THINNEST_MM: f64 = 0.01;
/// The largest gap allowed between a cylinder's true circle and the inscribed polygon that approximates it.
const ROUNDNESS_MM: f64 = 0.2;
const FEWEST_SIDES: f64 = 12.0;
const FENCE_MM: f64 = 20.0;

#[derive(Clone, Debug, Default)]
pub struct Scenery {
    /// The world's floor. `None` means that the robots stand on Morpion's printed sheet on a desk.
    pub floor: Option<Floor>,
    pub obstacles: Vec<Obstacle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObstacleKind {
    Wall,
    Cylinder,
    /// One of the four walls round the floor.
    Fence,
}

#[derive(Clone, Debug)]
pub struct Obstacle {
    pub kind: ObstacleKind,
    pub outline: Vec<Side>,
    /// Whether the obstacle is lower than the robots' sensors. It then stops a robot, but infrared passes over it.
    pub is_low: bool,
}

impl Obstacle {
    fn new(kind: ObstacleKind, corners: &[Point]) -> Self {
        Self {
            kind,
            outline: convex::sides_of(corners),
            is_low: false,
        }
    }

    /// Creates a rectangular wall around `centre`. `angle` is the direction of the wall's length, in radians.
    pub fn wall(centre: Point, length: f64, thickness: f64, angle: f64) -> Self {
        let direction = Vec2::from_angle(angle);
        let along = direction * length.max(THINNEST_MM) / 2.0;
        let across = direction.turn_90() * thickness.max(THINNEST_MM) / 2.0;
        let corners = [-along - across, along - across, along + across, across - along];
        Self::new(ObstacleKind::Wall, &corners.map(|corner| centre + corner))
    }

    pub fn cylinder(centre: Point, radius: f64) -> Self {
        let radius = radius.max(ROUNDNESS_MM);
        let sides = (PI / (1.0 - ROUNDNESS_MM / radius).acos()).ceil().max(FEWEST_SIDES);
        let corner = |number| centre + Vec2::from_angle(TAU * f64::from(number) / sides) * radius;
        Self::new(
            ObstacleKind::Cylinder,
            &(0..sides as u32).map(corner).collect::<Vec<_>>(),
        )
    }

    /// Creates four walls that enclose the rectangle `floor`, just outside its edges.
    pub fn fence(floor: Rect) -> [Self; 4] {
        let outer = floor.inflate(FENCE_MM, FENCE_MM);
        let walls = [
            Rect { x1: floor.x0, ..outer },
            Rect { x0: floor.x1, ..outer },
            Rect { y1: floor.y0, ..outer },
            Rect { y0: floor.y1, ..outer },
        ];
        walls.map(|wall| Self {
            kind: ObstacleKind::Fence,
            ..Self::wall(wall.center(), wall.width(), wall.height(), 0.0)
        })
    }

    /// Returns the outline as SVG path data, with y negated because SVG's y axis points down.
    pub fn svg_path(&self) -> String {
        let round = |mm: f64| (mm * 10.0).round() / 10.0;
        let mut corners = self
            .outline
            .iter()
            .map(|side| (round(side.corner.x), round(-side.corner.y)));
        let mut path = BezPath::new();
        path.move_to(corners.next().unwrap_or_default());
        for corner in corners {
            path.line_to(corner);
        }
        path.close_path();
        path.to_svg()
    }
}

impl Scenery {
    pub fn count(&self, kind: ObstacleKind) -> usize {
        self.obstacles.iter().filter(|obstacle| obstacle.kind == kind).count()
    }

    /// Whether an obstacle blocks infrared on the straight line between two points.
    pub fn hides(&self, from: Point, to: Point) -> bool {
        let way = to - from;
        let mut high = self.obstacles.iter().filter(|obstacle| !obstacle.is_low);
        high.any(|obstacle| convex::ray_length(&obstacle.outline, from, way.normalize(), way.length()).is_some())
    }

    /// Returns the smallest rectangle that contains the floor, all obstacles and the rectangle `least`, for framing a
    /// picture of the world.
    pub fn extent(&self, least: Rect) -> Rect {
        let floor = self.floor.as_ref().and_then(|floor| floor.bounds);
        let corners = self.obstacles.iter().flat_map(|obstacle| &obstacle.outline);
        let with_floor = floor.map_or(least, |floor| floor.union(least));
        corners.fold(with_floor, |extent, side| extent.union_pt(side.corner))
    }
}
