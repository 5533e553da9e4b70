//! Parses moves, and lists of moves, as people type them.

use super::Position;
use crate::games::rules::Move;
use crate::message::{Text, text};

const PASS: &str = "pass";
/// How Othello's game records write a pass.
const SHORT_PASS: &str = "pa";

fn is_a_pass(name: &str) -> bool {
    [PASS, SHORT_PASS].iter().any(|pass| name.eq_ignore_ascii_case(pass))
}

/// The text after a leading move number such as `12.`, or `None` if there is no such number.
pub fn after_a_move_number(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    (rest.len() < text.len() && rest.starts_with('.')).then(|| rest.trim_start_matches('.'))
}

fn find(position: &dyn Position, mover: Option<usize>, name: &str) -> Option<Move> {
    let name = if is_a_pass(name) { PASS } else { name };
    let is_named = |chosen: &Move| position.move_name(mover, *chosen).eq_ignore_ascii_case(name);
    position.legal_moves(mover).into_iter().find(is_named)
}

pub fn read_move(position: &dyn Position, mover: Option<usize>, text: &str) -> Result<Move, Text> {
    const SHOWN: usize = 16;
    let typed = text.trim();
    find(position, mover, typed).ok_or_else(|| {
        let names = position.legal_names(mover);
        let choices = match names.len() {
            0 if position.is_over() => return text!("notation.game_over", typed),
            0 => return text!("notation.out_of_turn", typed),
            1..=SHOWN => Text::verbatim(names.join(", ")),
            count => text!(
                "notation.more_moves",
                moves = names[..SHOWN].join(", "),
                count = count - SHOWN
            ),
        };
        text!("notation.illegal", typed, choices)
    })
}

/// Plays a sequence of moves, written with separators (`4,4,5`) or without (`445`, `f5d6c3`). A forced pass may be left
/// out, and moves that are named by letters may be numbered (`1. f5 2. d6`). The error includes the number of the
/// bad move, counted from 1.
pub fn play_all(position: &mut dyn Position, text: &str) -> Result<(), (usize, Text)> {
    let words = text.split(|c: char| c == ',' || c == ';' || c.is_whitespace());
    let names = words.flat_map(|word| split_run(position, word)).collect::<Vec<_>>();
    for (number, name) in (1..).zip(names) {
        let must_pass = position.legal_names(position.next_mover()) == [PASS];
        let passes = (must_pass && !is_a_pass(name)).then_some(PASS);
        for name in passes.into_iter().chain([name]) {
            let mover = position.next_mover();
            let chosen = read_move(position, mover, name).map_err(|error| (number, error))?;
            position.play(mover, chosen);
        }
    }
    Ok(())
}

/// Splits a word of moves without separators into move names, taking the longest matching name each time. Text that
/// begins with no known name is left whole, so that the error message can quote it.
fn split_run<'a>(position: &dyn Position, word: &'a str) -> Vec<&'a str> {
    let mut known: Vec<String> = (0..position.move_count())
        .map(|chosen| position.move_name(Some(0), chosen))
        .collect();
    if known.iter().any(|name| name == PASS) {
        known.push(SHORT_PASS.to_owned());
    }
    // Where moves are digits, the `44` of `44.5` must not be dropped as a move number.
    let may_be_numbered = known.iter().all(|name| name.starts_with(char::is_alphabetic));
    let mut names = Vec::new();
    let mut rest = word;
    while !rest.is_empty() {
        if may_be_numbered && let Some(after) = after_a_move_number(rest) {
            rest = after;
            continue;
        }
        let begins_it = |name: &&String| {
            rest.get(..name.len())
                .is_some_and(|head| head.eq_ignore_ascii_case(name))
        };
        let length = known.iter().filter(begins_it).map(String::len).max();
        // Chance outcomes are not among the move names, so a run of digits is a name too, such as the 4 in `roll4`.
        let digits = rest.find(|c: char| !c.is_ascii_digit()).filter(|digits| *digits > 0);
        let (name, after) = rest.split_at(length.or(digits).unwrap_or(rest.len()));
        names.push(name);
        rest = after;
    }
    names
}
