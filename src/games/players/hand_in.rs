//! A team's work as one file: plain Aseba, with the team's name, cards and mark in comments at its top.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::rule_cards::Card;
use super::team_mark::{BadMark, TeamMark};

const TEAM: &str = "team";
const CARDS: &str = "cards";
const MARK: &str = "mark";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HandIn {
    pub source: String,
    /// The cards that made the source, if any did.
    pub cards: Option<Vec<Card>>,
    pub mark: Option<TeamMark>,
}

impl HandIn {
    pub fn to_file(&self, team: &str) -> String {
        // As JSON, so that no name can end its line and become code.
        let mut head = format!("# {TEAM}: {}\n", json!(team));
        if let Some(cards) = &self.cards {
            head += &format!("# {CARDS}: {}\n", json!(cards));
        }
        if let Some(mark) = &self.mark {
            head += &format!("# {MARK}: {mark}\n");
        }
        head + &self.source
    }

    /// Returns the team's name too, if the file has one.
    pub fn from_file(text: &str) -> (Self, Option<String>) {
        let mut hand_in = Self::default();
        let mut team = None;
        let mut lines = text.lines().peekable();
        // In the order in which they are written, and each once. What follows is the team's own comment.
        let mut keys = [TEAM, CARDS, MARK].into_iter();
        while let Some((key, value)) = lines.peek().and_then(|line| field(line)) {
            match keys.find(|expected| *expected == key).unwrap_or_default() {
                TEAM => team = Some(serde_json::from_str(value).unwrap_or_else(|_| value.to_owned())),
                CARDS => hand_in.cards = serde_json::from_str(value).ok(),
                MARK if value.parse::<TeamMark>().is_ok() => {}
                _ => break,
            }
            lines.next();
        }
        hand_in.mark = mark_in(text).and_then(Result::ok);
        hand_in.source = lines.flat_map(|line| [line, "\n"]).collect();
        (hand_in, team)
    }
}

/// The mark of a `# mark:` comment anywhere in the source.
pub fn mark_in(source: &str) -> Option<Result<TeamMark, BadMark>> {
    let (_, value) = source.lines().filter_map(field).find(|(key, _)| key == MARK)?;
    Some(value.parse())
}

fn field(line: &str) -> Option<(String, &str)> {
    let (key, value) = line.trim().strip_prefix('#')?.split_once(':')?;
    Some((key.trim().to_lowercase(), value.trim()))
}
