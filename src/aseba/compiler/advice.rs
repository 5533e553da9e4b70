//! Recognises what beginners type from habit, such as Python's `elif` or the French `si`, and says how Aseba writes it.
//!
//! Advice only ever replaces an error. It never changes which programs compile.

use super::lexer::{self, Token};
use super::{CompileError, Definitions, Expected, Mistake, NameKind, Span};
use crate::aseba::description::Description;
use crate::message::{Text, text};

/// Aseba's keywords, each with the words that mean the same in French, in German or in another programming language.
const WORDS: [(&str, &[&str]); 15] = [
    ("if", &["si", "wenn", "falls"]),
    ("then", &["alors", "dann"]),
    ("else", &["sinon", "sonst"]),
    ("elseif", &["elif", "elsif", "sinonsi"]),
    (
        "end",
        &["fin", "finsi", "finpour", "ende", "endif", "endfor", "endwhile"],
    ),
    ("and", &["et", "und"]),
    ("or", &["ou", "oder"]),
    ("not", &["non", "pas", "nicht"]),
    ("for", &["pour", "für"]),
    ("in", &["dans"]),
    ("do", &["faire", "mache"]),
    ("while", &["tantque", "tant", "solange"]),
    ("return", &["retourner", "renvoyer"]),
    ("sub", &["def", "function", "fonction"]),
    ("var", &["let", "int"]),
];
/// The symbols of other languages, each with Aseba's spelling.
const SYMBOLS: [(&str, &str); 15] = [
    ("//", "#"),
    ("/*", "#* … *#"),
    ("&&", "and"),
    ("||", "or"),
    ("===", "=="),
    ("<>", "!="),
    ("=<", "<="),
    ("=>", ">="),
    (":=", "="),
    ("–", "-"),
    ("−", "-"),
    ("×", "*"),
    ("≠", "!="),
    ("≤", "<="),
    ("≥", ">="),
];
/// How many tokens before a syntax error are searched for its cause, at most.
const LOOK_BACK: usize = 40;
const RANDOM_FUNCTIONS: [&str; 8] = [
    "random",
    "randint",
    "randrange",
    "rand",
    "hasard",
    "aleatoire",
    "aléatoire",
    "zufall",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Advice {
    Respell {
        typed: String,
        wanted: String,
    },
    /// `else if` opens a second block, which needs an `end` of its own.
    ElseIf,
    /// An `elseif` comes after its `if` has had its `else` or its `end`.
    LateElseIf,
    /// A gap in an example has not been filled in.
    Blank,
    /// A number has a decimal point, or a comma between its digits.
    WholeNumber,
    Semicolon,
    Braces,
    Declare(String),
    ReturnWithValue {
        variable: &'static str,
        value: String,
    },
    Random {
        variable: String,
        lowest: i32,
        highest: i32,
    },
    Range,
}

impl Advice {
    pub(super) fn text(&self) -> Text {
        match self {
            Self::Respell { typed, wanted } => text!("compiler.advice.respell", typed, wanted),
            Self::ElseIf => text!("compiler.advice.else_if"),
            Self::LateElseIf => text!("compiler.advice.late_elseif"),
            Self::Blank => text!("compiler.advice.blank"),
            Self::WholeNumber => text!("compiler.advice.whole_number"),
            Self::Semicolon => text!("compiler.advice.semicolon"),
            Self::Braces => text!("compiler.advice.braces"),
            Self::Declare(name) => text!("compiler.advice.declare", name),
            Self::ReturnWithValue { variable, value } => text!("compiler.advice.return", variable, value),
            Self::Random {
                variable,
                lowest,
                highest,
            } => {
                let offset = if *lowest == 0 {
                    String::new()
                } else {
                    format!("{lowest} + ")
                };
                let formula = format!("{variable} = {offset}abs ({variable} % {})", highest - lowest + 1);
                text!("compiler.advice.random", lowest, highest, variable, formula)
            }
            Self::Range => text!("compiler.advice.range"),
        }
    }
}

/// The tokens of a program that does not compile.
struct Review<'a> {
    source: &'a str,
    /// All the tokens, or those before the first character that is no token. The last is [`Token::EndOfSource`], whose
    /// span is that character's if there is one.
    tokens: Vec<(Token, Span)>,
    definitions: &'a Definitions,
    node: &'a Description,
}

/// Replaces `error` with advice, if a known habit has caused it.
pub(super) fn improve(
    error: CompileError,
    source: &str,
    definitions: &Definitions,
    node: &Description,
) -> CompileError {
    let tokens = lexer::tokenize(source).or_else(|stray| {
        let mut before = lexer::tokenize(&source[..stray.span.start])?;
        before.pop();
        before.push((Token::EndOfSource, stray.span));
        Ok::<_, CompileError>(before)
    });
    let Ok(tokens) = tokens else { return error };
    let review = Review {
        source,
        tokens,
        definitions,
        node,
    };
    match review.advice_on(&error) {
        Some((advice, span)) => Mistake::Habit(advice).at(span),
        None => error,
    }
}

impl Review<'_> {
    fn advice_on(&self, error: &CompileError) -> Option<(Advice, Span)> {
        let at = self
            .tokens
            .iter()
            .position(|(_, span)| span.start >= error.span.start)?;
        match &*error.mistake {
            Mistake::OpenBlock(_) => self.else_if(at),
            Mistake::Unknown {
                kind: NameKind::Variable,
                name,
                suggestion,
            } => {
                let is_counter = self.token(at.wrapping_sub(1)) == Token::For;
                let is_assigned = self.token(at + 1) == Token::Assign && suggestion.is_none();
                let declare = (is_counter || is_assigned).then(|| Advice::Declare(name.clone()));
                Some((declare.or_else(|| self.number_as_a_word(at))?, error.span))
            }
            Mistake::Unknown {
                kind: NameKind::Function,
                suggestion: None,
                ..
            } => self.random(at),
            Mistake::Unexpected {
                expected: Expected::Comparison,
                ..
            } => self.symbol(at),
            Mistake::StrayCharacter(_) if self.source[error.span.start..].starts_with('…') => {
                Some((Advice::Blank, error.span))
            }
            Mistake::Unexpected { .. } | Mistake::BadNumber(_) if self.is_a_decimal(at) => {
                Some((Advice::WholeNumber, error.span))
            }
            Mistake::Unexpected { .. } if self.token(at) == Token::ElseIf && self.follows_a_closed_if(at) => {
                Some((Advice::LateElseIf, error.span))
            }
            Mistake::Unexpected { .. } | Mistake::StrayCharacter(_) | Mistake::BadNumber(_) => {
                // A foreign word is parsed as a name, so the parser may only fail at the first token of the next line.
                let previous = at.saturating_sub(1);
                let first = (0..previous)
                    .rfind(|index| !self.are_on_one_line(*index, index + 1))
                    .map_or(0, |index| index + 1);
                (first.max(at.saturating_sub(LOOK_BACK))..=at).find_map(|index| self.habit_at(index))
            }
            _ => None,
        }
    }

    /// Whether the token at `at` is a number such as `1.5`, or the comma of one such as `1,5`.
    fn is_a_decimal(&self, at: usize) -> bool {
        let from = match self.token(at) {
            Token::Comma => at.saturating_sub(1),
            _ => at,
        };
        let typed = &self.source[self.tokens[from].1.start..];
        let rest = typed.trim_start_matches(|character: char| character.is_ascii_digit());
        rest.len() < typed.len() && matches!(rest.as_bytes(), [b'.' | b',', b'0'..=b'9', ..])
    }

    fn follows_a_closed_if(&self, at: usize) -> bool {
        let mut earlier = (0..at).rev().map(|index| self.token(index));
        let keyword = earlier.find(|token| matches!(token, Token::Then | Token::Do | Token::Else | Token::End));
        matches!(keyword, Some(Token::Else | Token::End))
    }

    fn habit_at(&self, at: usize) -> Option<(Advice, Span)> {
        let advice = match self.text(at) {
            ";" => Some(Advice::Semicolon),
            "{" | "}" => Some(Advice::Braces),
            "!" => Some(respell("!", "not")),
            "(" if self
                .node
                .place(self.text(at.saturating_sub(1)))
                .is_some_and(|place| place.size > 1) =>
            {
                Some(respell("( )", "[ ]"))
            }
            "range" if self.token(at + 1) == Token::OpenParen => Some(Advice::Range),
            _ => None,
        };
        let of_one_token = advice.map(|advice| (advice, self.tokens[at].1));
        of_one_token
            .or_else(|| self.symbol(at))
            .or_else(|| self.random(at))
            .or_else(|| self.return_with_value(at))
            .or_else(|| self.foreign_words(at))
    }

    fn symbol(&self, at: usize) -> Option<(Advice, Span)> {
        let start = self.tokens[at].1.start;
        let (typed, wanted) = SYMBOLS
            .iter()
            .find(|(typed, _)| self.source[start..].starts_with(typed))?;
        Some((
            respell(typed, wanted),
            Span {
                start,
                end: start + typed.len(),
            },
        ))
    }

    /// Advice on the foreign word at `at`, together with the others on its line, as in `si … alors`.
    fn foreign_words(&self, at: usize) -> Option<(Advice, Span)> {
        self.keyword_for(at)?;
        let words = self
            .rest_of_line(at)
            .take(LOOK_BACK)
            .filter_map(|index| Some((self.text(index), self.keyword_for(index)?)));
        let (typed, wanted): (Vec<_>, Vec<_>) = words.take(4).unzip();
        Some((respell(&typed.join(" … "), &wanted.join(" … ")), self.tokens[at].1))
    }

    /// The keyword that the name at `at` stands for. `None` if the program has declared that name.
    fn keyword_for(&self, at: usize) -> Option<String> {
        let typed = self.text(at).to_lowercase();
        let keyword = match WORDS.iter().find(|(_, others)| others.contains(&typed.as_str())) {
            Some((keyword, _)) => (*keyword).to_owned(),
            None => typed,
        };
        let is_foreign = self.token(at) == Token::Name && lexer::keyword(&keyword) != Token::Name;
        (is_foreign && !self.is_declared(self.text(at))).then_some(keyword)
    }

    fn number_as_a_word(&self, at: usize) -> Option<Advice> {
        match self.text(at).to_lowercase().as_str() {
            "true" | "vrai" | "wahr" => Some(respell(self.text(at), "1")),
            "o" => Some(respell(self.text(at), "0")),
            "false" | "faux" | "falsch" => Some(respell(self.text(at), "0")),
            _ => None,
        }
    }

    fn else_if(&self, open_block: usize) -> Option<(Advice, Span)> {
        let is_else_if = |at: &usize| {
            (self.token(*at), self.token(at + 1)) == (Token::Else, Token::If) && self.are_on_one_line(*at, at + 1)
        };
        let at = (open_block.saturating_sub(1)..self.tokens.len()).find(is_else_if)?;
        Some((Advice::ElseIf, self.tokens[at].1.to(self.tokens[at + 1].1)))
    }

    fn return_with_value(&self, at: usize) -> Option<(Advice, Span)> {
        let begins_a_value = matches!(
            self.token(at + 1),
            Token::Number(_) | Token::Name | Token::OpenParen | Token::Operator(_)
        );
        if self.token(at) != Token::Return || !begins_a_value || !self.are_on_one_line(at, at + 1) {
            return None;
        }
        let is_in_the_value = |index: &usize| !matches!(self.token(*index), Token::End | Token::Else | Token::ElseIf);
        let last = self.rest_of_line(at).take_while(is_in_the_value).last()?;
        let value = self.tokens[at + 1].1.to(self.tokens[last].1);
        // A player's script gives its answer in `cell`.
        let is_a_player = self.node.variables.iter().any(|variable| variable.name == "cell");
        let advice = Advice::ReturnWithValue {
            variable: if is_a_player { "cell" } else { "result" },
            value: value.of(self.source).to_owned(),
        };
        Some((advice, self.tokens[at].1.to(value)))
    }

    fn random(&self, at: usize) -> Option<(Advice, Span)> {
        let function = self.text(at).rsplit('.').next()?.to_lowercase();
        let is_called_properly = self.text(at) == "math.rand" && self.token(at.wrapping_sub(1)) == Token::Call;
        if !RANDOM_FUNCTIONS.contains(&function.as_str())
            || self.token(at + 1) != Token::OpenParen
            || is_called_properly
        {
            return None;
        }
        let (lowest, highest) = match [2, 3, 4].map(|distance| self.token(at + distance)) {
            [Token::Number(lowest), Token::Comma, Token::Number(highest)] if lowest <= highest => (lowest, highest),
            [Token::Number(count @ 1..), Token::CloseParen, _] => (0, count - 1),
            _ => (0, 8),
        };
        let is_assigned = [1, 2].map(|back| self.token(at.wrapping_sub(back))) == [Token::Assign, Token::Name];
        let variable = if is_assigned { self.text(at - 2) } else { "n" }.to_owned();
        Some((
            Advice::Random {
                variable,
                lowest,
                highest,
            },
            self.tokens[at].1,
        ))
    }

    fn is_declared(&self, name: &str) -> bool {
        let declares =
            |at: usize| matches!(self.token(at), Token::Var | Token::Const | Token::Sub) && self.text(at + 1) == name;
        (0..self.tokens.len() - 1).any(declares)
            || self.definitions.constants.iter().any(|(known, _)| known == name)
            || self.definitions.events.iter().any(|(known, _)| known == name)
    }

    /// The indexes of the token at `at` and of the tokens after it on its line.
    fn rest_of_line(&self, at: usize) -> impl Iterator<Item = usize> {
        (at..self.tokens.len() - 1).take_while(move |index| *index == at || self.are_on_one_line(index - 1, *index))
    }

    fn are_on_one_line(&self, first: usize, second: usize) -> bool {
        let [start, end] = [first, second].map(|index| self.tokens[index].1.start);
        !self.source[start..end].contains('\n')
    }

    fn token(&self, at: usize) -> Token {
        self.tokens.get(at).map_or(Token::EndOfSource, |(token, _)| *token)
    }

    fn text(&self, at: usize) -> &str {
        self.tokens[at].1.of(self.source)
    }
}

fn respell(typed: &str, wanted: &str) -> Advice {
    Advice::Respell {
        typed: typed.to_owned(),
        wanted: wanted.to_owned(),
    }
}
