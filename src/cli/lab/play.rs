//! `morpion lab`

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};

use serde_json::json;

use super::{GameOption, PLAYERS};
use crate::classroom::{Action, Classroom, MatchOptions, Output};
use crate::cli::failure::tell_error;
use crate::cli::language::translated;
use crate::cli::players::PlayerOptions;
use crate::cli::view::typed_lines;
use crate::cli::{Common, Failure, options, page, print, tell};
use crate::lab::lab_game::{LabGame, LabView, Turn};
use crate::platform::{self, ThisComputer, interrupt};
use crate::problem::LabProblem;
use crate::storage::DataFolders;
use crate::storage::memory::MemoryStorage;
use crate::web::Address;

const SYMBOLS: [char; 2] = ['X', 'O'];

#[derive(clap::Args)]
#[command(after_help = format!("{PLAYERS}\n\nA seat can also be human, or remote: a program on the WebSocket."))]
pub struct Arguments {
    #[command(flatten)]
    game: GameOption,
    /// The player who begins, with X
    #[arg(default_value = "human")]
    first: String,
    /// The other, with O
    #[arg(default_value = "negamax")]
    second: String,
    /// For a repeatable game
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Show the game on the classroom page too, and go on serving it until Ctrl-C
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "")]
    web: Option<Address>,
    #[command(flatten)]
    options: PlayerOptions,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let players = [
        arguments.options.entrant(&arguments.first)?,
        arguments.options.entrant(&arguments.second)?,
    ];
    let game = arguments
        .game
        .position(&[], common)?
        .lab_game(&players, options::seed(arguments.seed))?;
    let has_remote = game.view().players.iter().any(|player| player == "remote");
    let address = arguments.web.clone().or_else(|| has_remote.then(Address::default));
    interrupt::catch()?;
    // The lab stores nothing, so only a page needs the data folder.
    let mut folders = DataFolders::new(Arc::new(MemoryStorage::default()), "".into());
    let mut page = None;
    if let Some(address) = &address {
        folders = common.folders()?;
        page = Some(page::open(address, &folders, common)?);
    }
    let options = MatchOptions {
        seed: arguments.seed,
        ..MatchOptions::default()
    };
    let mut classroom = Classroom::new(Box::new(ThisComputer), folders, options, common.game_list.clone());
    classroom.open_lab(game, page.is_some());
    let mut terminal = Terminal {
        is_json: common.json,
        typed: typed_lines(),
        shown: None,
    };
    let ends_with_the_game = arguments.web.is_none();

    while !interrupt::is_raised() {
        while let Some(output) = classroom.poll_output() {
            match output {
                Output::Failed(problem) if ends_with_the_game => return Err(problem.into()),
                Output::Failed(problem) => tell_error(&problem),
                _ => {}
            }
        }
        if let Some(game) = classroom.lab_game() {
            terminal.show(game)?;
        }
        let is_over = classroom.lab_game().is_none_or(LabGame::is_over);
        if let Some(page) = &mut page {
            page.serve(&mut classroom, true);
        }
        if is_over && ends_with_the_game {
            break;
        }
        // A move from the page is shown before a typed one can follow it.
        if let Some(game) = classroom.lab_game() {
            terminal.show(game)?;
        }
        let has_moved = terminal.listen(&mut classroom, page.is_none())?;
        if page.is_none() && !has_moved {
            std::thread::sleep(classroom.rest());
        }
        classroom.step(platform::clock());
    }
    Ok(())
}

struct Terminal {
    is_json: bool,
    typed: Receiver<String>,
    shown: Option<LabView>,
}

impl Terminal {
    /// Shows what is new.
    fn show(&mut self, game: &dyn LabGame) -> Result<(), Failure> {
        let now = game.view();
        if self.shown.as_ref() == Some(&now) {
            return Ok(());
        }
        if self.is_json {
            as_json(&now)?;
        } else {
            as_text(&now)?;
        }
        if let Some(seat) = game.awaited() {
            let example = &now.legal[now.legal.len() / 2];
            tell(match now.players[seat].as_str() {
                "human" => format!("Your move as {}, such as {example}:", SYMBOLS[seat]),
                _ => format!("Waiting for {}'s move on the WebSocket.", SYMBOLS[seat]),
            });
        }
        self.shown = Some(now);
        Ok(())
    }

    /// Whether a typed move was made.
    fn listen(&mut self, classroom: &mut Classroom, is_the_only_way: bool) -> Result<bool, Failure> {
        let seat = classroom.lab_game().and_then(LabGame::awaited);
        let awaits_person = seat
            .zip(self.shown.as_ref())
            .is_some_and(|(seat, shown)| shown.players[seat] == "human");
        if !awaits_person {
            return Ok(false);
        }
        match self.typed.try_recv() {
            Ok(line) if ["q", "quit"].contains(&line.as_str()) => interrupt::raise(),
            Ok(name) if !name.is_empty() => match classroom.handle(Action::LabPlay { name, seat }) {
                Ok(_) => return Ok(true),
                Err(refusal) => tell(refusal.text),
            },
            Err(TryRecvError::Disconnected) if is_the_only_way => return Err(LabProblem::InputEnded.into()),
            _ => {}
        }
        Ok(false)
    }
}

fn as_json(now: &LabView) -> Result<(), Failure> {
    if let Some(Turn {
        seat,
        name,
        nodes,
        depth,
    }) = now.turns.last().filter(|_| now.forfeit.is_none())
    {
        print(json!({ "event": "move", "seat": seat, "move": name, "nodes": nodes, "depth": depth }))?;
    }
    print(match now.to_move {
        Some(seat) => json!({ "event": "turn", "seat": seat, "legal": now.legal, "picture": now.picture }),
        None => {
            json!({ "event": "game_over", "winner": now.winner, "picture": now.picture, "forfeit": now.forfeit.as_ref().map(|reason| &reason.en) })
        }
    })
}

fn as_text(now: &LabView) -> Result<(), Failure> {
    if let Some((reason, winner)) = now.forfeit.as_ref().zip(now.winner) {
        let side = |seat: usize| format!("{} ({})", SYMBOLS[seat], now.players[seat]);
        return print(format_args!(
            "{} forfeits: {}.\n{} wins.",
            side(1 - winner),
            translated(reason),
            side(winner)
        ));
    }
    if let Some(Turn { seat, name, nodes, .. }) = now.turns.last() {
        let effort = if *nodes > 0 {
            format!(", after looking at {nodes} positions")
        } else {
            String::new()
        };
        print(format_args!(
            "\n{} ({}) plays {name}{effort}.",
            SYMBOLS[*seat], now.players[*seat]
        ))?;
    }
    let spaced = |row: &str| row.chars().flat_map(|cell| [' ', cell]).collect::<String>();
    if !now.columns.is_empty() {
        print(format_args!("  {}", spaced(now.columns)))?;
    }
    for (number, row) in (1..).zip(&now.picture) {
        let label = if now.has_row_numbers {
            format!("{number:>2}")
        } else {
            "  ".to_owned()
        };
        print(format_args!("{label}{}", spaced(row)))?;
    }
    match (now.to_move, now.winner) {
        (Some(_), _) => Ok(()),
        (None, Some(seat)) => print(format_args!("{} ({}) wins.", SYMBOLS[seat], now.players[seat])),
        (None, None) => print("It is a draw."),
    }
}
