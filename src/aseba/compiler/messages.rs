//! The translated message for each compiler error, written so that a pupil can act on it.

use super::MAX_EMITTED;
use super::error::{Expected, Mistake, NameKind, SizeOf};
use super::syntax::MAX_NESTING;
use crate::message::{Text, text};

impl Mistake {
    pub fn text(&self) -> Text {
        match self {
            Self::Habit(advice) => advice.text(),
            Self::StrayCharacter(character) => {
                text!("compiler.unknown_character", character = format!("{character:?}"))
            }
            Self::SpecialSpace(space) => text!("compiler.special_space", space = format!("{space:?}")),
            Self::NotUtf8 => text!("compiler.wrong_encoding"),
            Self::EventTooLarge(size) => text!("compiler.event_too_large", size, max_emitted = MAX_EMITTED),
            Self::OpenComment => text!("compiler.unclosed_comment"),
            Self::BadNumber(typed) => text!("compiler.not_a_number", typed),
            Self::NumberTooLarge(typed) => text!("compiler.number_too_large", typed),
            Self::Unexpected { expected, found } => unexpected(*expected, found.as_deref()),
            Self::OpenBlock(opening) => text!("compiler.unclosed_block", opening),
            Self::LateDeclaration => text!("compiler.late_declaration"),
            Self::TooDeep => text!("compiler.too_deep", max_nesting = MAX_NESTING),
            Self::Unknown { kind, name, suggestion } => unknown(*kind, name, suggestion.as_deref()),
            Self::Redefined(name) => text!("compiler.already_defined", name),
            Self::NotConstant => text!("compiler.not_constant"),
            Self::NoSize => text!("compiler.empty_array"),
            Self::NotAssignable => text!("compiler.not_assignable"),
            Self::SizesDiffer { left, right } => text!("compiler.sizes_differ", left, right),
            Self::WrongSize { what, expected, found } => wrong_size(what, *expected, *found),
            Self::WrongArgumentCount {
                function,
                expected,
                found,
            } => {
                let arguments = Text::plural(
                    *expected,
                    text!("compiler.argument.one"),
                    text!("compiler.argument.many"),
                );
                text!("compiler.argument_count", function, expected, arguments, found)
            }
            Self::OutOfBounds { array, index, size } => {
                let last = size - 1;
                text!("compiler.index_outside_array", index, array, last)
            }
            Self::BackwardSlice => text!("compiler.reversed_slice"),
            Self::ListAsIndex => text!("compiler.list_as_index"),
            Self::ExpectedCondition => text!("compiler.expected_condition"),
            Self::ExpectedNumber => text!("compiler.expected_number"),
            Self::DivisionByZero => text!("compiler.division_by_zero"),
            Self::NoAbsoluteValue => text!("compiler.no_absolute_value"),
            Self::EndlessLoop => text!("compiler.endless_loop"),
            Self::BackwardLoop => text!("compiler.wrong_step"),
            Self::TooManyVariables { needed, available } => text!("compiler.too_many_variables", needed, available),
            Self::TooLong {
                needed,
                available,
                largest,
            } => too_long(*needed, *available, largest),
            Self::FarTooLong(available) => text!("compiler.far_too_long", available),
            Self::StackOverflow(size) => text!("compiler.stack_too_small", size),
        }
    }
}

/// The message for a syntax error. `found` is the unexpected token's text, or `None` at the end of the program.
fn unexpected(expected: Expected, found: Option<&str>) -> Text {
    let expected = match expected {
        Expected::Word(word) => Text::verbatim(format_args!("`{word}`")),
        Expected::Either(one, other) => {
            text!("compiler.expected.either", one, other)
        }
        Expected::Name => text!("compiler.expected.name"),
        Expected::Statement => text!("compiler.expected.statement"),
        Expected::Value => text!("compiler.expected.value"),
        Expected::Constant => {
            text!("compiler.expected.constant")
        }
        Expected::Comparison => text!("compiler.expected.comparison"),
        Expected::AssignmentOrCall => text!("compiler.expected.assignment"),
    };
    let found = match found {
        Some(word) => Text::verbatim(format_args!("`{word}`")),
        None => text!("compiler.end_of_program"),
    };
    text!("compiler.unexpected", expected, found)
}

fn unknown(kind: NameKind, name: &str, suggestion: Option<&str>) -> Text {
    let none = match kind {
        NameKind::Variable => text!("compiler.undefined.variable"),
        NameKind::Function => text!("compiler.undefined.function"),
        NameKind::Sub => text!("compiler.undefined.subroutine"),
        NameKind::Event => text!("compiler.undefined.event"),
        NameKind::UserEvent => text!("compiler.undefined.user_event"),
    };
    let hint = match suggestion {
        Some(other) => text!("compiler.suggestion", other),
        None => Text::default(),
    };
    text!("compiler.undefined", none, name, hint)
}

fn wrong_size(what: &SizeOf, expected: usize, found: usize) -> Text {
    let what = match what {
        SizeOf::Name(name) => Text::verbatim(format_args!("`{name}`")),
        SizeOf::Condition => text!("compiler.size_of.condition"),
        SizeOf::Event(name) => text!("compiler.size_of.event", name),
        SizeOf::Argument { name, function } => text!("compiler.size_of.argument", name, function),
    };
    let values = Text::plural(expected, text!("compiler.value.one"), text!("compiler.value.many"));
    text!("compiler.wrong_size", what, expected, values, found)
}

fn too_long(needed: usize, available: usize, largest: &[(Option<String>, usize)]) -> Text {
    let excess = needed - available;
    let list = |start: &str| {
        let part = |(name, words): &(Option<String>, usize)| match name {
            Some(name) => format!("`{name}` ({words})"),
            None => format!("{start} ({words})"),
        };
        largest.iter().map(part).collect::<Vec<_>>().join(", ")
    };
    let parts = text!("compiler.start_of_program").map(list);
    text!("compiler.too_long", needed, available, excess, parts)
}
