//! The checks of the master's six steps. They press the master's buttons and answer as a drawer would, and look only at
//! the master's lights, its sounds and what it sends.

use std::collections::HashSet;
use std::time::Duration;

use super::bench::{Bench, Checked};
use super::drawer_checks::{GAMES, moves_of, order_for};
use super::{DONE, NEW_GAME};
use crate::message::{Text, text};
use crate::robots::table::Role;
use crate::simulator::program_table::ProgramTable;
use crate::simulator::simulated_table::PRESS;
use crate::simulator::thymio::{Button, Sound};

const SEEDS: [u64; 3] = [1, 2, 3];
const ONE_SECOND: Duration = Duration::from_secs(1);
/// Games that end with a win in each of the eight lines, by crosses and by squares in turn, and one that is won by the
/// move that fills the board.
const WON_GAMES: [&[i16]; 9] = [
    &[11, 12, 21, 22, 31],
    &[11, 12, 21, 22, 13, 32],
    &[13, 11, 23, 21, 33],
    &[21, 11, 22, 12, 33, 13],
    &[21, 11, 22, 12, 23],
    &[11, 31, 22, 32, 12, 33],
    &[11, 21, 22, 31, 33],
    &[11, 31, 21, 22, 12, 13],
    &[11, 21, 31, 12, 22, 32, 23, 13, 33],
];

/// Everything that the master has shown and played during some time.
#[derive(Default, PartialEq)]
struct Signals {
    /// The colours of the top light.
    tops: HashSet<Vec<i16>>,
    /// The states of the top and bottom lights together.
    lights: HashSet<Vec<i16>>,
    sounds: HashSet<Sound>,
}

impl Signals {
    /// Returns a function that adds what the master shows at each sample, and the sounds that it begins from now on.
    fn collector(&mut self, table: &ProgramTable) -> impl FnMut(&ProgramTable) + use<'_> {
        let mut sounds_played = table.thymio(Role::Master).sounds_played();
        move |table| {
            let master = table.thymio(Role::Master);
            let lights = master.lights();
            self.tops.insert(lights.top().to_vec());
            self.lights
                .insert([lights.top(), lights.bottom_left(), lights.bottom_right()].concat());
            let is_new = std::mem::replace(&mut sounds_played, master.sounds_played()) != sounds_played;
            self.sounds
                .extend(master.last_sound().filter(|sound| is_new && !sound.notes().is_empty()));
        }
    }
}

/// Starts the master on imperfect robots, whose infrared loses messages.
async fn begin(bench: &mut Bench, seed: u64) -> Checked {
    bench.begin("typical", seed).await?;
    bench.wait(ONE_SECOND).await?;
    answer(bench, |_| {}).await
}

fn shown_choice(bench: &Bench) -> i16 {
    let lights = bench.table().thymio(Role::Master).lights();
    lights.circle().iter().filter(|level| **level > 0).count() as i16
}

fn sent(bench: &Bench) -> i16 {
    bench.table().infrared(Role::Master)[1]
}

/// Answers whatever the master sends, as a drawer that has finished would.
async fn answer(bench: &mut Bench, observe: impl FnMut(&ProgramTable)) -> Checked {
    let order = sent(bench);
    if order > 0 {
        bench
            .table_mut()
            .send_infrared(Role::Drawer, order.saturating_add(DONE));
    }
    bench.watch(ONE_SECOND, observe).await
}

async fn watch_the_lights(bench: &mut Bench) -> Checked<Signals> {
    let mut signals = Signals::default();
    let collector = signals.collector(bench.table());
    bench.watch(2 * ONE_SECOND, collector).await?;
    signals.sounds.clear();
    Ok(signals)
}

/// Presses a button and answers the master, and returns what the master has shown and played meanwhile.
async fn press_and_answer(bench: &mut Bench, button: Button) -> Checked<Signals> {
    let mut signals = Signals::default();
    let mut collector = signals.collector(bench.table());
    bench.hold(button, PRESS, &mut collector).await?;
    answer(bench, collector).await?;
    Ok(signals)
}

/// Presses left or right until the circle shows `wanted`, and returns whether it does.
async fn try_to_choose(bench: &mut Bench, wanted: i16) -> Checked<bool> {
    for _ in 0..3 {
        if shown_choice(bench) != wanted {
            bench
                .press(if shown_choice(bench) < wanted {
                    Button::Right
                } else {
                    Button::Left
                })
                .await?;
        }
    }
    Ok(shown_choice(bench) == wanted)
}

/// Chooses the column, confirms it, and chooses the row. The caller confirms the row.
async fn prepare(bench: &mut Bench, xy: i16) -> Checked {
    for (wanted, is_the_column) in [(xy / 10, true), (xy % 10, false)] {
        if !try_to_choose(bench, wanted).await? {
            return Err(text!("studio.choice.stuck", xy, wanted, shown = shown_choice(bench)));
        }
        if is_the_column {
            bench.press(Button::Center).await?;
        }
    }
    Ok(())
}

/// Enters a move that the master must accept and send as `order`, and answers it.
async fn play(bench: &mut Bench, order: i16) -> Checked<Signals> {
    prepare(bench, order % 100).await?;
    let signals = press_and_answer(bench, Button::Center).await?;
    let is_enabled = sent(bench) >= 0;
    match bench.table().infrared(Role::Drawer)[0] {
        heard if heard == order || sent(bench) == order => Ok(signals),
        _ if !is_enabled => Err(text!("studio.send.silent", order)),
        _ if sent(bench) == NEW_GAME => Err(text!("studio.end.too_early")),
        _ => Err(text!("studio.send.wrong", xy = order % 100, order, sent = sent(bench))),
    }
}

/// Plays a game from its beginning, and returns the signals of its last move.
async fn play_game(bench: &mut Bench, cells: &[i16]) -> Checked<Signals> {
    let mut game = [0; 9];
    game[..cells.len()].copy_from_slice(cells);
    let mut signals = Signals::default();
    for made in moves_of(game) {
        signals = play(bench, order_for(made)).await?;
    }
    Ok(signals)
}

/// Presses the centre button after a game's last move, which must begin a new game.
async fn begin_next_game(bench: &mut Bench, cells: &[i16]) -> Checked {
    press_and_answer(bench, Button::Center).await?;
    if bench.table().infrared(Role::Drawer)[0] == NEW_GAME || sent(bench) == NEW_GAME {
        return Ok(());
    }
    let moves = cells.iter().map(i16::to_string).collect::<Vec<_>>().join(" ");
    Err(if cells == GAMES[0] {
        text!("studio.end.missed_draw", moves)
    } else {
        text!("studio.end.missed_win", moves)
    })
}

pub async fn choice(bench: &mut Bench) -> Checked {
    let presses = [
        (Button::Right, 2),
        (Button::Right, 3),
        (Button::Left, 2),
        (Button::Left, 1),
    ];
    for (seed, length) in SEEDS.into_iter().zip([PRESS, 2 * ONE_SECOND, ONE_SECOND / 2]) {
        begin(bench, seed).await?;
        if shown_choice(bench) != 1 {
            return Err(text!("studio.choice.start", shown = shown_choice(bench)));
        }
        for (button, wanted) in presses {
            let before = shown_choice(bench);
            bench.hold(button, length, |_| {}).await?;
            let (shown, button) = (shown_choice(bench), Button::NAMES[button as usize]);
            let seconds = Text::decimal(length.as_secs_f64(), 2);
            match shown {
                _ if shown == wanted => {}
                _ if shown == before => return Err(text!("studio.choice.unchanged", button, shown)),
                _ => return Err(text!("studio.choice.jumps", button, seconds, before, shown)),
            }
        }
    }
    Ok(())
}

pub async fn column_and_row(bench: &mut Bench) -> Checked {
    // The places in memory that have held each cell's number so far. The program may call its variable anything.
    let mut candidates: Option<Vec<usize>> = None;
    for (seed, cells) in SEEDS.into_iter().zip([[23, 31], [12, 33], [32, 21]]) {
        begin(bench, seed).await?;
        for xy in cells {
            prepare(bench, xy).await?;
            press_and_answer(bench, Button::Center).await?;
            let variables = bench.table().variables(Role::Master);
            let own = variables
                .iter()
                .filter(|variable| variable.is_declared || variable.name == "prox.comm.tx");
            let words: Vec<i16> = own.flat_map(|variable| variable.values).copied().collect();
            let places = candidates.get_or_insert_with(|| (0..words.len()).collect());
            places.retain(|place| words[*place] % 100 == xy);
            if places.is_empty() {
                let is_swapped = xy / 10 != xy % 10 && words.contains(&(xy % 10 * 10 + xy / 10));
                let (column, row) = (xy / 10, xy % 10);
                return Err(if is_swapped {
                    text!("studio.xy.swapped", xy)
                } else {
                    text!("studio.xy.missing", column, row, xy)
                });
            }
        }
    }
    Ok(())
}

pub async fn taken_cell(bench: &mut Bench) -> Checked {
    for (seed, game) in SEEDS.into_iter().zip(GAMES) {
        begin(bench, seed).await?;
        let mut turn = watch_the_lights(bench).await?.tops;
        for (made, xy) in game.into_iter().enumerate().take(7) {
            // Each free cell is followed by a taken one, which is the same cell or an earlier one.
            for (xy, is_free) in [(xy, true), (game[made / 2 * (made % 2 + 1)], false)] {
                prepare(bench, xy).await?;
                press_and_answer(bench, Button::Center).await?;
                bench.wait(ONE_SECOND).await?;
                let earlier = std::mem::replace(&mut turn, watch_the_lights(bench).await?.tops);
                match (is_free, turn == earlier) {
                    (true, true) => return Err(text!("studio.taken.free_refused", xy)),
                    (false, false) => return Err(text!("studio.taken.accepted", xy)),
                    _ => {}
                }
            }
        }
    }
    Ok(())
}

pub async fn send_and_wait(bench: &mut Bench) -> Checked {
    for (seed, game) in SEEDS.into_iter().zip(GAMES) {
        begin(bench, seed).await?;
        let orders: Vec<i16> = moves_of(game).into_iter().map(order_for).collect();
        play_game(bench, &game[..2]).await?;
        prepare(bench, game[0]).await?;
        press_and_answer(bench, Button::Center).await?;
        if sent(bench) % 100 == game[0] {
            return Err(text!("studio.send.taken", xy = game[0]));
        }
        prepare(bench, game[2]).await?;
        bench.press(Button::Center).await?;
        // The drawer is still sending its answer to the order before, which must not end the wait.
        for button in [
            Button::Center,
            Button::Right,
            Button::Center,
            Button::Right,
            Button::Center,
            Button::Center,
        ] {
            if sent(bench) != orders[2] {
                return Err(text!(
                    "studio.send.impatient",
                    order = orders[2],
                    answer = orders[2] + DONE,
                    sent = sent(bench)
                ));
            }
            bench.press(button).await?;
        }
        answer(bench, |_| {}).await?;
        play(bench, orders[3]).await?;
    }
    Ok(())
}

pub async fn win_and_draw(bench: &mut Bench) -> Checked {
    for (seed, games) in SEEDS.into_iter().zip(WON_GAMES.chunks(3)) {
        begin(bench, seed).await?;
        play_game(bench, &GAMES[0]).await?;
        let of_a_draw = watch_the_lights(bench).await?.tops;
        begin_next_game(bench, &GAMES[0]).await?;
        for cells in games {
            play_game(bench, cells).await?;
            let of_a_win = watch_the_lights(bench).await?.tops;
            begin_next_game(bench, cells).await?;
            if of_a_win == of_a_draw {
                return Err(if cells.len() == 9 {
                    text!("studio.end.last_move")
                } else {
                    text!("studio.end.same_light")
                });
            }
        }
    }
    Ok(())
}

pub async fn light_and_sound(bench: &mut Bench) -> Checked {
    for (seed, won_game) in SEEDS.into_iter().zip(WON_GAMES) {
        begin(bench, seed).await?;
        let heard = |signals: Signals, occasion: Text| {
            if signals.sounds.is_empty() {
                Err(text!("studio.signal.silent", occasion))
            } else {
                Ok(signals)
            }
        };
        heard(
            press_and_answer(bench, Button::Right).await?,
            text!("studio.occasion.choice"),
        )?;
        let of_the_column = watch_the_lights(bench).await?;
        heard(
            press_and_answer(bench, Button::Center).await?,
            text!("studio.occasion.column"),
        )?;
        if watch_the_lights(bench).await?.lights == of_the_column.lights {
            return Err(text!("studio.signal.row_light"));
        }
        try_to_choose(bench, 2).await?;
        let accepted = heard(
            press_and_answer(bench, Button::Center).await?,
            text!("studio.occasion.move"),
        )?;
        let mut usual = watch_the_lights(bench).await?.lights;
        prepare(bench, 22).await?;
        usual.extend(watch_the_lights(bench).await?.lights);
        let refused = heard(
            press_and_answer(bench, Button::Center).await?,
            text!("studio.occasion.refusal"),
        )?;
        if refused.lights.is_subset(&usual) {
            return Err(text!("studio.signal.refusal_light"));
        }
        begin(bench, seed).await?;
        let won = heard(play_game(bench, won_game).await?, text!("studio.occasion.win"))?;
        begin_next_game(bench, won_game).await?;
        let drawn = heard(play_game(bench, &GAMES[0]).await?, text!("studio.occasion.draw"))?;
        let occasions = [
            (accepted, text!("studio.occasion.move")),
            (refused, text!("studio.occasion.refusal")),
            (won, text!("studio.occasion.win")),
            (drawn, text!("studio.occasion.draw")),
        ];
        for (index, (signals, one)) in occasions.iter().enumerate() {
            if let Some((_, other)) = occasions[..index]
                .iter()
                .find(|(earlier, _)| earlier.sounds == signals.sounds)
            {
                return Err(text!("studio.signal.same_sound", one, other));
            }
        }
    }
    Ok(())
}
