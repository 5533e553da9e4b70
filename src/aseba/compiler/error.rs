//! What can be wrong with a program, in words that a pupil can act on.

use super::{MAX_EMITTED, MAX_NESTING, Span};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}")]
pub struct CompileError {
    pub span: Span,
    pub problem: Box<Problem>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("the character {0:?} has no meaning in Aseba")]
    StrayCharacter(char),
    #[error("this is a non-breaking space, or another special one ({0:?}): type an ordinary space in its place")]
    SpecialSpace(char),
    #[error("the file has another encoding than UTF-8, such as ISO-8859-1 or Windows-1252: save it as UTF-8")]
    NotUtf8,
    #[error("this event has {0} values, but a Thymio emits at most {MAX_EMITTED}: the program may be stopped here")]
    EventTooLarge(usize),
    #[error("this comment is never closed with `*#`")]
    OpenComment,
    #[error("`{0}` is not a number: Aseba has whole numbers only, written like 42, 0x2A or 0b101010")]
    BadNumber(String),
    #[error("`{0}` does not fit in 16 bits: numbers go from -32768 to 32767")]
    NumberTooLarge(String),
    #[error("expected {expected}, but found {found}")]
    Unexpected { expected: &'static str, found: String },
    #[error("this `{0}` is never closed with `end`")]
    OpenBlock(String),
    #[error("declarations belong at the top: first every `const`, then every `var`, then the rest")]
    LateDeclaration,
    #[error("this is nested more than {MAX_NESTING} deep")]
    TooDeep,
    #[error("there is no {kind} named `{name}`{}", .suggestion.as_ref().map(|name| format!("; did you mean `{name}`?")).unwrap_or_default())]
    Unknown { kind: &'static str, name: String, suggestion: Option<String> },
    #[error("`{0}` is already defined")]
    Redefined(String),
    #[error("this must be a constant: it cannot depend on a variable")]
    NotConstant,
    #[error("an array needs a size of at least 1, or values to take its size from")]
    NoSize,
    #[error("only a variable can be given a value")]
    NotAssignable,
    #[error("the sizes differ: {left} on the left and {right} on the right")]
    SizesDiffer { left: usize, right: usize },
    #[error("{what} takes {expected} value(s), but this has {found}")]
    WrongSize { what: String, expected: usize, found: usize },
    #[error("`{function}` takes {expected} argument(s), not {found}")]
    WrongArgumentCount { function: String, expected: usize, found: usize },
    #[error("index {index} is outside `{array}`, whose indices go from 0 to {}", .size - 1)]
    OutOfBounds { array: String, index: i32, size: usize },
    #[error("a slice must end at or after its start")]
    BackwardSlice,
    #[error("a list of variables cannot be an index")]
    ListAsIndex,
    #[error("expected a condition such as `x == 1`, but found a number")]
    ExpectedCondition,
    #[error("expected a number, but found a condition")]
    ExpectedNumber,
    #[error("division by zero")]
    DivisionByZero,
    #[error("-32768 has no absolute value in 16 bits")]
    NoAbsoluteValue,
    #[error("this loop never ends")]
    EndlessLoop,
    #[error("this loop's step leads away from its end")]
    BackwardLoop,
    #[error("the variables need {needed} words of memory, but the robot has {available}")]
    TooManyVariables { needed: usize, available: usize },
    #[error("the program needs {needed} words of bytecode, but the robot has {available}; shorten it")]
    TooLong { needed: usize, available: usize },
    #[error("the program is many times too long for the robot's {0} words of bytecode")]
    FarTooLong(usize),
    #[error(
        "this needs more than the robot's stack of {0} words: split long formulas, and do not let a `sub` call itself"
    )]
    StackOverflow(u16),
}

impl Problem {
    pub(super) fn at(self, span: Span) -> CompileError {
        CompileError { span, problem: Box::new(self) }
    }

    /// For a character that begins no token. Some cannot be seen, so naming them would not help.
    pub(super) fn stray(character: char) -> Self {
        match character {
            char::REPLACEMENT_CHARACTER => Self::NotUtf8,
            _ if character.is_whitespace() => Self::SpecialSpace(character),
            _ => Self::StrayCharacter(character),
        }
    }

    pub fn unknown<'a>(kind: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let typed = name.to_lowercase();
        let suggestion = known
            .into_iter()
            .filter(|candidate| candidate.len().abs_diff(name.len()) <= 3 && name.len() <= 64)
            .map(|candidate| (strsim::osa_distance(&typed, &candidate.to_lowercase()), candidate))
            .min()
            .filter(|(distance, _)| *distance <= name.len().div_ceil(3).min(3))
            .map(|(_, candidate)| candidate.to_owned());
        Self::Unknown { kind, name: name.to_owned(), suggestion }
    }
}
