//! One problem's kind, cause and cure.

use crate::message::Text;

pub(super) struct CatalogueEntry {
    /// A stable identifier of the kind of problem, for programs that read the JSON output.
    pub(super) kind: &'static str,
    /// The problem's cause, written as a clause with no initial capital and no full stop.
    pub(super) cause: Text,
    /// Details that are printed after the cause and a colon, such as a line of a program.
    pub(super) detail: Option<Text>,
    pub(super) cure: Cure,
}

/// The advice on how to fix a problem, in whole sentences. The version for the page never tells the teacher to type a
/// command or a flag.
pub(super) struct Cure {
    pub(super) in_terminal: Text,
    pub(super) on_page: Text,
}

impl CatalogueEntry {
    pub(super) fn new(kind: &'static str, cause: Text, cure: impl Into<Cure>) -> Self {
        Self {
            kind,
            cause,
            detail: None,
            cure: cure.into(),
        }
    }

    pub(super) fn with_detail(self, detail: Text) -> Self {
        Self {
            detail: Some(detail),
            ..self
        }
    }
}

impl From<Text> for Cure {
    /// Makes a cure with the same text for the terminal and for the page.
    fn from(text: Text) -> Self {
        Self {
            in_terminal: text.clone(),
            on_page: text,
        }
    }
}
