//! The commands of the game lab, which work with any of its games and use no robots.

pub mod arena;
pub mod grade;
pub mod perft;
pub mod play;
mod position_file;
mod solution;
pub mod solve;
mod terminal;
pub mod tournament;

use super::Failure;
use super::common_options::Common;
use super::language::translate;
use super::output_streams::tell;
use crate::classroom::problem::UsageProblem;
use crate::games::contests::tournament::are_mostly_repeats;
use crate::games::runtime_game::{Position, notation};
use crate::games::search::Control;
use crate::native::{self, interrupt};

const PLAYERS: &str = "A player is random, or a searcher: minimax, alphabeta, negamax, expectimax or mcts. After a colon comes a depth \
(negamax:4), playouts (mcts:1000) or a time (negamax:500ms), and then perhaps an evaluator (alphabeta:4:discs). \
level:1 to level:6 suit any game. In one with secrets, only mcts searches.\n\n\
A player can also be FILE.aseba, for tictactoe, or exec:COMMAND: a program that answers each line of JSON with one such as {\"move\": \"22\"}.";

#[derive(clap::Args)]
struct GameOption {
    /// tictactoe, last-coin, connect-four, othello, gomoku, pig, dots-and-boxes, phantom-tictactoe or goofspiel.
    /// Options follow a colon: pig:3, dots-and-boxes:3x3, goofspiel:5 [default: tictactoe]
    #[arg(long)]
    game: Option<String>,
}

impl GameOption {
    /// Starts the chosen game, plays `moves`, and returns the resulting position.
    fn position(&self, moves: &[String], common: &Common) -> Result<Box<dyn Position>, Failure> {
        let mut position = common
            .game_list
            .start(self.game.as_deref())
            .map_err(UsageProblem::NoSuchGame)?;
        play_moves(&mut *position, moves)?;
        Ok(position)
    }
}

fn play_moves(position: &mut dyn Position, moves: &[String]) -> Result<(), UsageProblem> {
    notation::play_all(position, &moves.join(","))
        .map_err(|(number, words)| UsageProblem::IllegalMove { number, words })
}

/// Returns the given seed, or else a random one of 53 bits, the most that a JSON number holds exactly. With a short
/// seed, a player could try every value and so predict the dice and the other players' random choices.
fn seed(given: Option<u64>) -> u64 {
    given.unwrap_or_else(|| getrandom::u64().expect("every system that Morpion runs on has a source of chance") >> 11)
}

/// Returns a search control that stops the search at Ctrl-C.
fn until_interrupted() -> Control<'static> {
    Control {
        stop: interrupt::flag(),
        clock: native::clock,
    }
}

fn refuse_people(players: &[String]) -> Result<(), Failure> {
    let is_person = |player: &String| ["human", "remote"].contains(&player.to_lowercase().as_str());
    if players.iter().any(is_person) {
        return Err(UsageProblem::PersonInTheArena.into());
    }
    Ok(())
}

fn note_repeats(different: usize, games: usize) {
    if are_mostly_repeats(different, games) {
        tell(translate!("note.repeats", different, games));
    }
}
