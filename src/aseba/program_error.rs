//! The error for a program file that cannot be read or compiled, with a report that underlines the faulty source.

use std::ops::Range;

use codespan_reporting::diagnostic::{Diagnostic, Label};
use codespan_reporting::files::SimpleFile;
use codespan_reporting::term;

use crate::message::{Language, Text, text};

/// A report of this many bytes or more is replaced by one that does not quote the source. Tools can write a whole
/// program on one very long line, which is not worth showing.
const MAX_REPORT_BYTES: usize = 4000;

/// Why a program cannot be read or compiled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .report.english())]
pub struct ProgramError {
    message: Box<Text>,
    position: Option<(usize, usize)>,
    report: Box<Text>,
}

impl ProgramError {
    /// The error message alone, in English. The error's `Display` output adds the file name and the underlined source.
    pub fn message(&self) -> &str {
        self.message.get(Language::ENGLISH)
    }

    /// The error's line and column in the file, both counted from 1, or `None` if the error has no position.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.position
    }

    /// The error message, prefixed with the line number if the error has a position.
    pub(crate) fn cause(&self) -> Text {
        match self.position {
            Some((line, _)) => at_line(line, &self.message),
            None => (*self.message).clone(),
        }
    }

    /// The full report: the error message, the file name and the underlined source.
    pub(crate) fn report(&self) -> &Text {
        &self.report
    }

    pub(crate) fn about_file(name: &str, message: Text) -> Self {
        Self {
            report: Box::new(Text::verbatim(name).colon(&message)),
            message: Box::new(message),
            position: None,
        }
    }

    /// Adds a further paragraph to the report.
    pub(crate) fn followed_by(self, next: &Text) -> Self {
        Self {
            report: Box::new(text!("file.paragraphs", first = &*self.report, next)),
            ..self
        }
    }

    pub(super) fn at(self, position: (usize, usize)) -> Self {
        Self {
            position: Some(position),
            ..self
        }
    }

    pub(crate) fn in_text(name: &str, text: &str, range: &Range<usize>, message: Text) -> Self {
        let (line, column) = position(text, range.start);
        let file = SimpleFile::new(name, text);
        let report = message.map(|message| {
            let diagnostic = Diagnostic::error()
                .with_message(message)
                .with_label(Label::primary((), range.clone()));
            match term::emit_into_string(&term::Config::default(), &file, &diagnostic) {
                Ok(report) if report.len() < MAX_REPORT_BYTES => {
                    report.trim_start_matches("error: ").trim_end().to_owned()
                }
                _ => format!("{name}:{line}:{column}: {message}"),
            }
        });
        Self {
            message: Box::new(message),
            position: Some((line, column)),
            report: Box::new(report),
        }
    }
}

pub(crate) fn at_line(line: usize, words: &Text) -> Text {
    text!("file.line", line).colon(words)
}

/// The line and the column of `offset`, both counted from 1.
pub(crate) fn position(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..offset];
    let line = before.split('\n').count();
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    (line, column)
}
