//! A team's submission as one file: plain Aseba source, with the team's name, rule cards and mark in header comments.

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
    /// The rule cards from which the source was generated, if it was.
    pub cards: Option<Vec<Card>>,
    pub mark: Option<TeamMark>,
}

impl HandIn {
    pub fn to_file(&self, team: &str) -> String {
        // The name is written as a JSON string, so that a line break in it cannot end the comment and inject code.
        let mut head = format!("# {TEAM}: {}\n", json!(team));
        if let Some(cards) = &self.cards {
            head += &format!("# {CARDS}: {}\n", json!(cards));
        }
        if let Some(mark) = &self.mark {
            head += &format!("# {MARK}: {mark}\n");
        }
        head + &self.source
    }

    /// Parses the text of a submission's file. Also returns the team's name, if the header has one.
    pub fn from_file(text: &str) -> (Self, Option<String>) {
        let mut hand_in = Self::default();
        let mut team = None;
        let mut lines = text.lines().peekable();
        // Header fields are accepted only once each, in the order in which `to_file` writes them. Any later comment
        // belongs to the team's source.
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

/// Parses the team's mark from the first `# mark:` comment anywhere in the source. `None` if there is no such comment.
pub fn mark_in(source: &str) -> Option<Result<TeamMark, BadMark>> {
    let (_, value) = source.lines().filter_map(field).find(|(key, _)| key == MARK)?;
    Some(value.parse())
}

fn field(line: &str) -> Option<(String, &str)> {
    let (key, value) = line.trim().strip_prefix('#')?.split_once(':')?;
    Some((key.trim().to_lowercase(), value.trim()))
}
