//! `morpion lab`: plays one of the lab's games in the terminal, and optionally on the page.

use std::sync::Arc;
use std::time::Duration;

use super::terminal::Terminal;
use super::{GameOption, PLAYERS};
use crate::classroom::play::match_options::Operator;
use crate::classroom::problem::Problem;
use crate::classroom::storage::DataFolders;
use crate::classroom::storage::in_memory::MemoryStorage;
use crate::classroom::{Classroom, MatchOptions, Output};
use crate::cli::common_options::Common;
use crate::cli::console::fail_if_interrupted;
use crate::cli::failure::tell_error;
use crate::cli::players::PlayerOptions;
use crate::cli::{Failure, open_page};
use crate::games::lab::game::LabGame;
use crate::games::players::Player;
use crate::games::runtime_game::Record;
use crate::native::web::{ListenAddress, WebPage};
use crate::native::{self, ThisComputer, interrupt};

#[derive(clap::Args)]
#[command(after_help = format!("{PLAYERS}\n\nA seat can also be human, or remote: a program on the WebSocket."))]
pub struct Arguments {
    #[command(flatten)]
    game: GameOption,
    /// The player who begins, with X
    #[arg(default_value = "human")]
    first: String,
    /// The second player, with O, and any further players [default: the searcher that suits the game]
    #[arg(value_name = "SECOND")]
    others: Vec<String>,
    /// For a repeatable game
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Show the game on the classroom page too, and go on serving it until Ctrl-C
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "")]
    web: Option<ListenAddress>,
    #[command(flatten)]
    options: PlayerOptions,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let position = arguments.game.position(&[], common)?;
    let mut typed = vec![arguments.first.clone()];
    typed.extend_from_slice(&arguments.others);
    while typed.len() < position.seats() {
        typed.push(position.supported_searchers().usual_opponent().to_owned());
    }
    let players = arguments.options.entrants_for(&typed, &*position)?;
    let game = LabGame::new(Record::new(position), &players, super::seed(arguments.seed))?;
    let address = arguments
        .web
        .clone()
        .or_else(|| game.has_a(&Player::Remote).then(ListenAddress::default));
    interrupt::catch()?;
    // Only the page shows past games, so without a page, in-memory storage replaces the data folder.
    let mut folders = DataFolders::new(Arc::new(MemoryStorage::default()), "".into());
    let mut page = None;
    if let Some(address) = &address {
        folders = common.folders()?;
        page = Some(open_page::open(address, &folders, common)?);
    }
    let options = MatchOptions {
        seed: arguments.seed,
        // This command starts its own game, so the classroom must not offer to resume what an earlier run left.
        operator: Operator::Terminal,
        ..MatchOptions::default()
    };
    let mut classroom = Classroom::new(Box::new(ThisComputer), folders, options, common.game_list.clone());
    classroom.open_lab(game, page.is_some());
    let mut terminal = Terminal::new(common.json, page.as_ref().map(WebPage::url));
    let ends_with_the_game = arguments.web.is_none();
    let mut wait = Duration::ZERO;

    while !interrupt::is_raised() && !terminal.has_quit() {
        while let Some(output) = classroom.poll_output() {
            match output {
                Output::LabFailed(problem @ Problem::Lab(_)) if ends_with_the_game => return Err(problem.into()),
                Output::LabFailed(problem) => tell_error(&problem),
                _ => {}
            }
        }
        if let Some(game) = classroom.lab_game() {
            terminal.show(game)?;
        }
        let is_over = classroom.lab_game().is_none_or(LabGame::is_over);
        if let Some(page) = &mut page {
            page.serve(&mut classroom, true, wait);
            open_page::tell_news(page, common.json)?;
        }
        if is_over && ends_with_the_game {
            return Ok(page.map_or(Ok(()), WebPage::close)?);
        }
        // Print any move that was just made on the page before reading a move from the keyboard.
        if let Some(game) = classroom.lab_game() {
            terminal.show(game)?;
        }
        terminal.listen(&mut classroom, page.is_none(), wait)?;
        wait = classroom.step(native::clock());
    }
    page.map_or(Ok(()), WebPage::close)?;
    if ends_with_the_game {
        fail_if_interrupted()
    } else {
        Ok(())
    }
}
