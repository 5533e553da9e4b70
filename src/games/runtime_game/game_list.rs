//! The list of available games, in which a game is looked up by name.

use super::Position;
use super::typed_position::Searches;
use crate::games::rules::{
    Alternating, Board, ConnectFourThreats, DotsAndBoxes, Game, GeneralGame, Gomoku, Goofspiel, LastCoin, OpenBoxes,
    Othello, PhantomTicTacToe, Pig, Solvable,
};
use crate::games::search::solve::SolveError;
use crate::message::{Text, text};

#[derive(Clone, Copy, Debug)]
pub struct GameEntry {
    name: &'static str,
    start: fn(&str) -> Result<Box<dyn Position>, String>,
}

/// The games that can be chosen by name. The first game is the default.
#[derive(Clone, Debug)]
pub struct GameList(Vec<GameEntry>);

fn solved_exactly<S: Solvable<Game: Game>>() -> Searches<Alternating<S::Game>> {
    Searches::in_turns(|solving, game| solving.in_turns::<S>(game))
}

impl GameEntry {
    pub fn game<G: Game>() -> Self {
        Self {
            name: G::NAME,
            start: |options| Searches::in_turns(|solving, game| solving.by_depth::<G>(game)).start(options),
        }
    }

    pub fn solvable<S: Solvable<Game: Game>>() -> Self {
        Self {
            name: <S::Game as Game>::NAME,
            start: |options| solved_exactly::<S>().start(options),
        }
    }

    pub fn general<G: GeneralGame>() -> Self {
        Self {
            name: G::NAME,
            start: |options| {
                Searches::<G>::in_general(|_, _| Err(SolveError::Unsolvable(text!("solver.none")))).start(options)
            },
        }
    }
}

impl Default for GameList {
    fn default() -> Self {
        let pig = GameEntry {
            name: Pig::NAME,
            start: |options| Searches::in_general(|solving, game| solving.pig(game)).start(options),
        };
        let dots_and_boxes = GameEntry {
            name: DotsAndBoxes::NAME,
            start: |options| {
                Searches::in_general(|solving, game| solving.in_general::<OpenBoxes>(game, DotsAndBoxes::lead))
                    .start(options)
            },
        };
        Self(vec![
            GameEntry::game::<Board>(),
            GameEntry::game::<LastCoin>(),
            GameEntry::solvable::<ConnectFourThreats>(),
            GameEntry::solvable::<Othello>(),
            GameEntry::game::<Gomoku>(),
            pig,
            dots_and_boxes,
            GameEntry::general::<PhantomTicTacToe>(),
            GameEntry::general::<Goofspiel>(),
        ])
    }
}

impl GameList {
    pub fn with_default(game: GameEntry) -> Self {
        let mut game_list = Self::default();
        game_list.0.insert(0, game);
        game_list
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|entry| entry.name).collect()
    }

    /// The starting position of the game given as `NAME` or `NAME:OPTIONS`, or of the default game if `typed` is
    /// `None`. Case, hyphens, underscores and spaces in the name are ignored.
    pub fn start(&self, typed: Option<&str>) -> Result<Box<dyn Position>, Text> {
        let typed = typed.unwrap_or(self.0[0].name);
        let (name, options) = typed.split_once(':').unwrap_or((typed, ""));
        let plain = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
        let found = self.0.iter().find(|entry| plain(name) == plain(entry.name));
        let entry = found.ok_or_else(|| text!("game_list.no_such_game", typed, known = self.names().join(", ")))?;
        (entry.start)(&options.trim().to_lowercase())
            .map_err(|advice| text!("game_list.no_such_option", game = entry.name, typed = options, advice))
    }

    pub fn tictactoe() -> Box<dyn Position> {
        (GameEntry::game::<Board>().start)("").expect("it needs no options")
    }

    /// Parses an Othello position, in the format of [`Othello::from_text`].
    pub fn othello_at(board: &str) -> Result<Box<dyn Position>, String> {
        let game = Othello::from_text(board)?;
        let seat = game.seat();
        Ok(solved_exactly::<Othello>().at(Alternating { game, seat }, ""))
    }
}
