//! The checks of the drawer's six steps. They look only at what the robot does.

use std::time::Duration;

use kurbo::{Line, Vec2};

use super::bench::{Bench, Checked};
use super::{DONE, NEW_GAME, SQUARE, shapes};
use crate::games::rules::{Cell, Mark};
use crate::message::{Text, text};
use crate::robots::sheet::legibility::{LEGIBLE_GAP, judge, visits};
use crate::robots::sheet::{self, DRAWER_START, GROUND_SENSORS, LINE_WIDTH, LINES, PITCH, PenPoint, Pose};
use crate::robots::table::Role;
use crate::simulator::thymio::Button;

const SEEDS: [u64; 3] = [1, 2, 3];
/// A drawer that has stood still for this long has finished.
const STILL_TIME: Duration = Duration::from_secs(3);
/// How long a drawer may stand still before it answers, and how long it may take for one order.
const ANSWER_TIME: Duration = Duration::from_secs(6);
const ORDER_TIME: Duration = Duration::from_secs(120);
/// The most ink for a square and a cross, in millimetres. It is about twice what they need, and rules out scribbling.
const MAX_INK: f64 = 600.0;
/// Three drawn games, which fill the board in different orders.
pub const GAMES: [[i16; 9]; 3] = [
    [22, 11, 31, 13, 12, 32, 21, 23, 33],
    [11, 22, 21, 31, 13, 12, 32, 33, 23],
    [33, 22, 11, 21, 23, 13, 31, 32, 12],
];

fn drawer(bench: &Bench) -> Pose {
    bench.table().pose(Role::Drawer)
}

fn path(bench: &Bench) -> &[PenPoint] {
    bench.table().world().paper.path()
}

fn whole(number: f64) -> i32 {
    number.round() as i32
}

/// Whether a robot has moved or turned by more than the trembling of wheels that hold it in place.
fn has_moved(from: Pose, to: Pose) -> bool {
    from.position.distance(to.position) > 1.5 || (to.heading - from.heading).abs() > 2f64.to_radians()
}

/// Presses a button, and waits until the drawer has moved and has come to rest.
async fn press_and_let_it_finish(bench: &mut Bench, button: Button, seconds: u64) -> Checked {
    let start = drawer(bench);
    bench.wait(Duration::from_millis(300)).await?;
    bench.press(button).await?;
    let (mut resting_at, mut since, mut has_driven) = (start, bench.now(), false);
    while bench.now() < since + STILL_TIME {
        if has_moved(resting_at, drawer(bench)) {
            (resting_at, since, has_driven) = (drawer(bench), bench.now(), true);
        }
        if since > Duration::from_secs(seconds) {
            return Err(text!("studio.never_stops", seconds));
        }
        bench.sample().await?;
    }
    if has_driven {
        Ok(())
    } else {
        Err(text!("studio.never_moves", button = Button::NAMES[button as usize]))
    }
}

pub async fn drive(bench: &mut Bench) -> Checked {
    for seed in SEEDS {
        bench.begin("ideal", seed).await?;
        bench.wanted = vec![Line::new(DRAWER_START.position, DRAWER_START.of(Vec2::new(PITCH, 0.0)))];
        press_and_let_it_finish(bench, Button::Forward, 12).await?;
        let end = drawer(bench);
        let degrees = whole((end.heading - DRAWER_START.heading).to_degrees().abs());
        let mm = whole((end.position - DRAWER_START.position).dot(Vec2::from_angle(DRAWER_START.heading)));
        if degrees > 5 {
            return Err(text!("studio.drive.turns", degrees));
        }
        match mm {
            ..0 => return Err(text!("studio.drive.backwards")),
            57..=63 => {}
            _ => return Err(text!("studio.drive.distance", mm)),
        }
    }
    Ok(())
}

pub async fn turn(bench: &mut Bench) -> Checked {
    for seed in SEEDS {
        bench.begin("ideal", seed).await?;
        press_and_let_it_finish(bench, Button::Left, 12).await?;
        let end = drawer(bench);
        let degrees = whole((end.heading - DRAWER_START.heading).to_degrees().abs());
        let mm = whole(end.position.distance(DRAWER_START.position));
        if mm > 3 {
            return Err(text!("studio.turn.moves", mm));
        }
        if !(87..=93).contains(&degrees) {
            return Err(text!("studio.turn.angle", degrees));
        }
    }
    Ok(())
}

pub async fn figures(bench: &mut Bench) -> Checked {
    for seed in SEEDS {
        bench.begin("ideal", seed).await?;
        let ahead = Vec2::from_angle(DRAWER_START.heading);
        bench.wanted = shapes::square(DRAWER_START.position, ahead, ahead.turn_90());
        press_and_let_it_finish(bench, Button::Right, 120).await?;
        let strokes = shapes::strokes(path(bench));
        let mm = whole(strokes.iter().map(|stroke| stroke.length()).sum());
        if f64::from(mm) > MAX_INK {
            return Err(text!("studio.figures.too_much_ink", mm));
        }
        let Some((square, count)) = shapes::first_square(&strokes) else {
            return Err(why_no_square(&strokes));
        };
        bench.wanted = [shapes::cross_in(&square), square].concat();
        if !shapes::has_a_cross(&strokes[count..]) {
            return Err(why_no_cross(&strokes[count..]));
        }
    }
    Ok(())
}

fn why_no_cross(strokes: &[Line]) -> Text {
    match strokes.iter().map(|stroke| whole(stroke.length())).max() {
        None | Some(..=4) => text!("studio.figures.no_cross"),
        Some(mm @ ..38) => text!("studio.figures.short_stroke", mm),
        Some(_) => text!("studio.figures.strokes_apart"),
    }
}

fn why_no_square(strokes: &[Line]) -> Text {
    let sides: Vec<&Line> = strokes.iter().filter(|stroke| stroke.length() > 4.0).take(4).collect();
    let direction = |side: &Line| (side.p1 - side.p0).normalize();
    let corner = |pair: &[&Line]| {
        whole(
            direction(pair[0])
                .dot(direction(pair[1]))
                .clamp(-1.0, 1.0)
                .acos()
                .to_degrees(),
        )
    };
    if let Some(mm) = sides
        .iter()
        .map(|side| whole(side.length()))
        .find(|mm| !(28..=32).contains(mm))
    {
        text!("studio.figures.side", mm)
    } else if let Some(degrees) = sides
        .windows(2)
        .map(corner)
        .find(|degrees| !(88..=92).contains(degrees))
    {
        text!("studio.figures.corner", degrees)
    } else {
        text!("studio.figures.open", sides = sides.len())
    }
}

pub fn moves_of(game: [i16; 9]) -> Vec<(Mark, Cell)> {
    let cells = game.into_iter().filter_map(|xy| Cell::try_from(xy).ok());
    Mark::BOTH.into_iter().cycle().zip(cells).collect()
}

pub fn order_for((mark, cell): (Mark, Cell)) -> i16 {
    SQUARE * mark as i16 + cell.xy()
}

/// Sends an order as the master would, and waits until the master hears the answer.
pub async fn give_order(bench: &mut Bench, order: i16) -> Checked {
    let answer = order + DONE;
    bench.table_mut().send_infrared(Role::Master, order);
    let (start, began) = (drawer(bench), bench.now());
    let (mut resting_at, mut since) = (start, began);
    while bench.table().infrared(Role::Master)[0] != answer {
        if has_moved(resting_at, drawer(bench)) {
            (resting_at, since) = (drawer(bench), bench.now());
        }
        if bench.now() > began + ORDER_TIME {
            return Err(text!("studio.order.endless", order, answer));
        }
        if bench.now() > since + ANSWER_TIME {
            return Err(match bench.table().infrared(Role::Drawer) {
                [_, sent] if sent == answer => text!("studio.order.out_of_sight", answer),
                [heard, _] if heard != order && since == began => text!("studio.order.unheard", order),
                _ if since == began && order != NEW_GAME => text!("studio.order.ignored", order),
                [_, sent] => text!("studio.order.unanswered", order, answer, sent),
            });
        }
        bench.sample().await?;
    }
    Ok(())
}

pub async fn go_to_cell(bench: &mut Bench) -> Checked {
    for (seed, game) in SEEDS.into_iter().zip(GAMES) {
        bench.begin("ideal", seed).await?;
        for (mark, cell) in moves_of(game).into_iter().skip(3 * (seed as usize - 1)).take(3) {
            let (order, earlier_ink) = (order_for((mark, cell)), path(bench).len());
            bench.wanted = sheet::strokes(mark, cell);
            give_order(bench, order).await?;
            let visited = visits(&path(bench)[earlier_ink..]);
            match visited.last() {
                _ if visited.contains(&cell) => {}
                Some(other) => return Err(text!("studio.cell.other", order, cell, other)),
                None => return Err(text!("studio.cell.none", order, cell)),
            }
            // The master keeps sending its order, which the drawer must not carry out a second time.
            bench.wait(Duration::from_secs(1)).await?;
            let resting_at = drawer(bench);
            bench.wait(STILL_TIME).await?;
            if has_moved(resting_at, drawer(bench)) {
                return Err(text!("studio.cell.again", order));
            }
        }
    }
    Ok(())
}

pub async fn nine_marks(bench: &mut Bench) -> Checked {
    for (seed, game) in SEEDS.into_iter().zip(GAMES) {
        bench.begin("ideal", seed).await?;
        give_order(bench, NEW_GAME).await?;
        let moves = moves_of(game);
        for (number, (mark, cell)) in (1..).zip(moves.iter().copied()) {
            bench.wanted.extend(sheet::strokes(mark, cell));
            give_order(bench, order_for((mark, cell))).await?;
            let verdict = judge(path(bench), &moves[..number]);
            if verdict.gap_mm > LEGIBLE_GAP {
                let (order, mm) = (order_for((mark, cell)), whole(verdict.gap_mm.ceil()));
                return Err(text!("studio.marks.gap", number, order, mm));
            }
            if !verdict.legible {
                return Err(text!("studio.marks.stray", number, mm = whole(verdict.stray_mm.ceil())));
            }
        }
    }
    Ok(())
}

pub async fn stop_on_line(bench: &mut Bench) -> Checked {
    let (sensors_ahead, near_edge) = (GROUND_SENSORS[0].x, LINES[0] + LINE_WIDTH / 2.0);
    for (seed, distance) in (1..).zip([36.0, 10.0, 24.0, 38.0, 12.0]) {
        bench.begin("typical", seed).await?;
        bench
            .table_mut()
            .place_drawer(Pose::new(0.0, near_edge + distance + sensors_ahead, -90.0));
        press_and_let_it_finish(bench, Button::Center, 20).await?;
        // A robot that holds its sensors on the line's edge has found the line too.
        let beyond_the_middle = LINES[0] - drawer(bench).of(Vec2::new(sensors_ahead, 0.0)).y;
        let mm = whole(beyond_the_middle.abs() - LINE_WIDTH / 2.0);
        if mm > 4 {
            return Err(if beyond_the_middle > 0.0 {
                text!("studio.line.beyond", mm)
            } else {
                text!("studio.line.before", mm)
            });
        }
    }
    Ok(())
}
