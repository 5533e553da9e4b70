//! The causes and cures of problems that stop a game or a search in the lab.

use std::path::PathBuf;

use super::entry::{CatalogueEntry, Cure};
use crate::aseba::aesl::ProgramError;
use crate::games::search::AgentError;
use crate::message::{Text, text};

#[derive(Debug)]
pub enum LabProblem {
    Agent(AgentError),
    /// `perft` would have too many positions to count. The value is their estimated number.
    TooManyPositions(f64),
    /// `solve` has reached its default time limit. The value is that limit in seconds.
    OutOfTime(u64),
    /// The game cannot be solved, for the reason that the text gives.
    Unsolvable(Text),
    InputEnded,
    /// A player's file does not compile.
    Script(ProgramError),
    NoPlayersIn(PathBuf),
}

pub fn entry(problem: &LabProblem) -> CatalogueEntry {
    match problem {
        LabProblem::Agent(error) => agent(error),
        LabProblem::TooManyPositions(estimate) => CatalogueEntry::new(
            "lab",
            text!("problem.count_too_large.cause", estimate = format!("{estimate:.0e}")),
            text!("problem.count_too_large.cure"),
        ),
        LabProblem::OutOfTime(seconds) => CatalogueEntry::new(
            "lab",
            text!("problem.out_of_time.cause", seconds),
            text!("problem.out_of_time.cure"),
        ),
        LabProblem::Unsolvable(words) => CatalogueEntry::new(
            "lab",
            text!("problem.unsolvable.cause").colon(words),
            text!("problem.unsolvable.cure"),
        ),
        LabProblem::Script(error) => CatalogueEntry::new(
            "player",
            text!("problem.unusable_player.cause"),
            text!("problem.unusable_player.cure"),
        )
        .with_detail(error.report().clone()),
        LabProblem::NoPlayersIn(folder) => CatalogueEntry::new(
            "player",
            text!("problem.no_hand_ins.cause"),
            text!("problem.no_hand_ins.cure"),
        )
        .with_detail(Text::verbatim(folder.display())),
        LabProblem::InputEnded => CatalogueEntry::new(
            "lab",
            text!("problem.input_ended.cause"),
            text!("problem.input_ended.cure"),
        ),
    }
}

pub fn forfeit(reason: &Text) -> CatalogueEntry {
    CatalogueEntry::new("forfeit", text!("problem.forfeit.cause"), text!("problem.forfeit.cure"))
        .with_detail(reason.clone())
}

fn agent(error: &AgentError) -> CatalogueEntry {
    match error {
        AgentError::Name(words) => CatalogueEntry::new(
            "lab",
            text!("problem.wrong_players.cause"),
            text!("problem.wrong_players.cure"),
        )
        .with_detail(words.clone()),
        AgentError::GameOver => {
            CatalogueEntry::new("lab", text!("problem.game_over.cause"), text!("problem.game_over.cure"))
        }
        AgentError::TooDeep(name) => CatalogueEntry::new(
            "lab",
            text!("problem.search_too_large.cause", name),
            Cure {
                in_terminal: text!("problem.search_too_large.cure_in_terminal"),
                on_page: text!("problem.search_too_large.cure_on_page"),
            },
        ),
    }
}
