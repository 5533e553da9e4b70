//! A team's submission as one file: plain Aseba source, with the team's name, rule cards and mark in header comments.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::rule_cards::{Card, CardProgram};
use super::team_mark::{BadMark, TeamMark};
use crate::message::Language;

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
    /// Whether the two hand-ins have the same program and the same mark.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.has_the_program_of(other) && self.mark == other.mark
    }

    /// Rule cards are compared in place of their code, since the code's comments change with the page's language.
    pub fn has_the_program_of(&self, other: &Self) -> bool {
        self.cards == other.cards && (self.cards.is_some() || self.source == other.source)
    }

    /// The language in which the rule cards generate this source. `None` if there are no cards, or if they do not
    /// generate it.
    pub fn language_of_cards(&self) -> Option<Language> {
        let cards = self.cards.as_ref()?;
        Language::all().find(|language| CardProgram::new(cards, *language).source == self.source)
    }

    /// Whether the source is what the rule cards generate, apart from its comments.
    fn has_the_code_of_its_cards(&self) -> bool {
        let is_code = |line: &&str| !line.starts_with('#') && !line.trim().is_empty();
        self.cards.as_ref().is_some_and(|cards| {
            let generated = CardProgram::new(cards, Language::ENGLISH).source;
            generated
                .lines()
                .filter(is_code)
                .eq(self.source.lines().filter(is_code))
        })
    }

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
    ///
    /// The rule cards are dropped if the file's code has been edited. A file with cards and no code, which the page
    /// saves while it cannot reach the host, gets the code of its cards.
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
        hand_in.source = code_of_bare_cards(text).unwrap_or_else(|| lines.flat_map(|line| [line, "\n"]).collect());
        if !hand_in.has_the_code_of_its_cards() {
            hand_in.cards = None;
        }
        (hand_in, team)
    }
}

/// The code of the rule cards in a file that has cards and no code. `None` for any other file.
pub fn code_of_bare_cards(source: &str) -> Option<String> {
    let mut fields = source.lines().filter(|line| !line.trim().is_empty()).map(field);
    let has_only_a_header = fields.all(|field| field.is_some_and(|(key, _)| [TEAM, CARDS, MARK].contains(&&*key)));
    let (_, cards) = source
        .lines()
        .filter_map(field)
        .find(|(key, _)| key == CARDS && has_only_a_header)?;
    let cards: Vec<Card> = serde_json::from_str(cards).ok()?;
    Some(CardProgram::new(&cards, Language::ENGLISH).source)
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
