//! "Why this move?": the search tree of a position. It needs no classroom, so a server can answer it on any thread.

use super::reply::WhyQuestion;
use super::{Refusal, Reply};
use crate::games::rules::Board;
use crate::games::search::why_tree;

pub fn answer(question: WhyQuestion) -> Result<Reply, Refusal> {
    let branches = why_tree::follow(Board::new(question.first), &question.moves)
        .and_then(|board| why_tree::branches(board, &question.path))
        .ok_or_else(|| Refusal::bad_message("those moves break the rules"))?;
    Ok(Reply::Why { question, branches })
}
