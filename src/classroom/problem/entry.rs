//! One problem's kind, cause and cure.

use crate::message::Text;

pub(super) struct CatalogueEntry {
    /// A word for programs, which stays the same.
    pub(super) kind: &'static str,
    /// A clause, with no capital and no full stop.
    pub(super) cause: Text,
    /// What follows it after a colon, such as a line of a program.
    pub(super) detail: Option<Text>,
    pub(super) cure: Cure,
}

/// Whole sentences. A teacher on the page is never told to type a command or a flag.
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
    /// The same in a terminal and on the page.
    fn from(text: Text) -> Self {
        Self {
            in_terminal: text.clone(),
            on_page: text,
        }
    }
}
