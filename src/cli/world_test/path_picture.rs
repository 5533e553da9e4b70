//! Draws a test run as an SVG: the floor, the obstacles, the checks' circles, and each robot's whole path.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use kurbo::{Circle, Point, Rect};

use crate::robots::sheet::NOSE;
use crate::simulator::floor::Surface;
use crate::simulator::scenery::Scenery;
use crate::simulator::world::World;
use crate::simulator::world_file::WorldFile;
use crate::simulator::world_file::check::Condition;

/// The distance that a robot must move from the last point of its drawn path before another point is added.
const STEP_MM: f64 = 3.0;
const WIDTH_PIXELS: f64 = 1000.0;
const COLOURS: [&str; 5] = ["#0b6fff", "#e66100", "#9a2fd6", "#009e73", "#d6008f"];

/// The SVG elements for the floor and the obstacles, which are the same in every run.
pub struct Backdrop(String);

#[derive(Default)]
pub struct Paths {
    /// The points of each robot's path so far.
    points: Vec<Vec<Point>>,
    collisions: Vec<u32>,
    places_of_collisions: Vec<Point>,
}

/// Formats a rectangle as SVG attributes, with y flipped because SVG's y axis points down.
fn rect_attributes(rect: Rect) -> String {
    format!(
        r#"x="{:.1}" y="{:.1}" width="{:.1}" height="{:.1}""#,
        rect.x0,
        -rect.y1,
        rect.width(),
        rect.height()
    )
}

fn circle(Circle { center, radius }: Circle, style: &str) -> String {
    format!(
        r#"<circle cx="{:.1}" cy="{:.1}" r="{radius:.1}" {style}/>"#,
        center.x, -center.y
    )
}

fn polyline(points: &[Point], style: &str) -> String {
    let points: Vec<String> = points
        .iter()
        .map(|point| format!("{:.1},{:.1}", point.x, -point.y))
        .collect();
    format!(r#"<polyline points="{}" {style}/>"#, points.join(" "))
}

impl Backdrop {
    pub fn new(scenery: &Scenery) -> Self {
        let mut elements = Vec::new();
        if let Some((floor, bounds)) = scenery.floor.as_ref().and_then(|floor| Some((floor, floor.bounds?))) {
            let place = rect_attributes(bounds);
            elements.push(match &floor.surface {
                Surface::Plain(grey) => format!(
                    r##"<rect {place} fill="#{0:02x}{0:02x}{0:02x}"/>"##,
                    (grey * 255.0) as u8
                ),
                Surface::Picture(picture) => format!(
                    r#"<image {place} preserveAspectRatio="none" href="data:image/png;base64,{}"/>"#,
                    BASE64_STANDARD.encode(&picture.png)
                ),
            });
        }
        let obstacles = scenery.obstacles.iter();
        elements.extend(obstacles.map(|obstacle| {
            format!(
                r##"<path d="{}" fill="#8b93a1" stroke="#515866"/>"##,
                obstacle.svg_path()
            )
        }));
        Self(elements.join("\n"))
    }
}

impl Paths {
    pub fn follow(&mut self, world: &World) {
        self.points.resize(world.robots.len(), Vec::new());
        self.collisions.resize(world.robots.len(), 0);
        for ((robot, points), known) in world.robots.iter().zip(&mut self.points).zip(&mut self.collisions) {
            let here = robot.body.pose.position;
            if points.last().is_none_or(|last| last.distance(here) >= STEP_MM) {
                points.push(here);
            }
            if std::mem::replace(known, robot.mishaps.collisions) < robot.mishaps.collisions {
                self.places_of_collisions.push(here);
            }
        }
    }

    /// Renders the run as an SVG document. `world` is the world's state at the end of the run.
    pub fn render(&self, backdrop: &Backdrop, file: &WorldFile, world: &World) -> String {
        let around = |point: &Point| Rect::from_center_size(*point, (2.0 * NOSE, 2.0 * NOSE));
        let travelled = self
            .points
            .iter()
            .flatten()
            .map(around)
            .reduce(|all, one| all.union(one));
        let extent = file.scenery.extent(travelled.unwrap_or_default());
        let pixel = extent.width().max(extent.height()) / WIDTH_PIXELS;
        let view = extent.inflate(10.0 * pixel, 10.0 * pixel);
        let has_an_edge = file.scenery.floor.as_ref().is_some_and(|floor| floor.bounds.is_some());
        let mut elements = vec![
            format!(
                r#"<svg class="morpion-run" xmlns="http://www.w3.org/2000/svg" width="{:.0}" height="{:.0}" viewBox="{:.1} {:.1} {:.1} {:.1}" stroke-width="{:.1}" stroke-linejoin="round">"#,
                view.width() / pixel,
                view.height() / pixel,
                view.x0,
                -view.y1,
                view.width(),
                view.height(),
                3.0 * pixel
            ),
            format!(
                r#"<rect {} fill="{}"/>"#,
                rect_attributes(view),
                if has_an_edge { "#d9d2c3" } else { "white" }
            ),
            backdrop.0.clone(),
        ];
        elements.extend(file.checks.iter().filter_map(|check| match check.condition {
            Condition::Inside(goal) => Some(circle(
                goal,
                r##"fill="none" stroke="#1c9a3c" stroke-dasharray="12 8""##,
            )),
            Condition::Outside(danger) => Some(circle(
                danger,
                r##"fill="none" stroke="#c40000" stroke-dasharray="12 8""##,
            )),
            _ => None,
        }));
        for (number, (points, colour)) in self.points.iter().zip(COLOURS.iter().cycle()).enumerate() {
            let name = file.robots[number]
                .name
                .replace('&', "&amp;")
                .replace('<', "&lt;")
                .replace('>', "&gt;");
            elements.extend([
                format!(
                    r#"<g stroke="{colour}"><title>{}</title>"#,
                    name.replace(char::is_control, " ")
                ),
                polyline(&world.pose_of(number).outline(), r#"fill="white" fill-opacity="0.6""#),
                polyline(points, r#"fill="none""#),
                circle(Circle::new(points[0], 5.0 * pixel), r#"fill="white""#),
                "</g>".to_owned(),
            ]);
        }
        let collision = |place: &Point| circle(Circle::new(*place, 7.0 * pixel), r##"fill="#c40000" stroke="white""##);
        elements.extend(self.places_of_collisions.iter().map(collision));
        elements.push("</svg>\n".to_owned());
        elements.join("\n")
    }
}
