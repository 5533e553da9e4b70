//! The compiler's error types. `messages.rs` turns them into text for the user.

use super::Advice;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileError {
    pub span: Span,
    pub mistake: Box<Mistake>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// A habit from another language, which caused one of the other errors.
    Habit(Advice),
    StrayCharacter(char),
    SpecialSpace(char),
    NotUtf8,
    EventTooLarge(usize),
    OpenComment,
    BadNumber(String),
    NumberTooLarge(String),
    /// A syntax error: the parser expected something else here. `found` is `None` at the end of the program.
    Unexpected {
        expected: Expected,
        found: Option<String>,
    },
    OpenBlock(String),
    LateDeclaration,
    TooDeep,
    Unknown {
        kind: NameKind,
        name: String,
        suggestion: Option<String>,
    },
    Redefined(String),
    NotConstant,
    NoSize,
    NotAssignable,
    SizesDiffer {
        left: usize,
        right: usize,
    },
    WrongSize {
        what: SizeOf,
        expected: usize,
        found: usize,
    },
    WrongArgumentCount {
        function: String,
        expected: usize,
        found: usize,
    },
    OutOfBounds {
        array: String,
        index: i32,
        size: usize,
    },
    BackwardSlice,
    ListAsIndex,
    ExpectedCondition,
    ExpectedNumber,
    DivisionByZero,
    NoAbsoluteValue,
    EndlessLoop,
    BackwardLoop,
    TooManyVariables {
        needed: usize,
        available: usize,
    },
    TooLong {
        needed: usize,
        available: usize,
        /// The name and the size in words of the largest routines. The name is `None` for the start-up code.
        largest: Vec<(Option<String>, usize)>,
    },
    FarTooLong(usize),
    StackOverflow(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Word(&'static str),
    Either(&'static str, &'static str),
    Name,
    Statement,
    Value,
    Constant,
    /// The parser expected the comparison `==`, and found the assignment `=`.
    Comparison,
    AssignmentOrCall,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Variable,
    Function,
    Sub,
    Event,
    UserEvent,
}

/// The construct that was given too many or too few values, in a [`Mistake::WrongSize`] error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SizeOf {
    Name(String),
    Condition,
    Event(String),
    Argument { name: String, function: String },
}

/// Suggests a correction for a misspelt name: the entry of `known` that is closest to `name` by edit distance, or
/// `None` if no entry is close enough.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = name.to_lowercase();
    known
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= 3 && name.len() <= 64)
        .map(|candidate| (strsim::osa_distance(&typed, &candidate.to_lowercase()), candidate))
        .min()
        .filter(|(distance, _)| *distance <= name.len().div_ceil(3).min(3))
        .map(|(_, candidate)| candidate)
}

impl Mistake {
    pub(super) fn at(self, span: Span) -> CompileError {
        CompileError {
            span,
            mistake: Box::new(self),
        }
    }

    pub fn unknown<'a>(kind: NameKind, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let suggestion = nearest(name, known).map(str::to_owned);
        Self::Unknown {
            kind,
            name: name.to_owned(),
            suggestion,
        }
    }
}

/// A range of bytes in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Self) -> Self {
        Self {
            start: self.start,
            end: last.end,
        }
    }

    pub fn of(self, source: &str) -> &str {
        &source[self.start..self.end]
    }
}
