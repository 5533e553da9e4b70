//! Reports a wrong value of an option in the user's language. The argument parser itself speaks only English.

use std::error::Error;
use std::process::ExitCode;

use clap::ValueEnum;
use clap::error::{ContextKind, ErrorKind};

use super::language::{language, set_language, translate};
use super::output_streams::{printable, tell};
use crate::games::search::AgentError;
use crate::message::{Language, Text, text};

pub fn report(error: &clap::Error) -> ExitCode {
    set_language(language_on_the_command_line());
    let is_about_a_value = matches!(error.kind(), ErrorKind::InvalidValue | ErrorKind::ValueValidation);
    let context = (error.get(ContextKind::InvalidValue), error.get(ContextKind::InvalidArg));
    let (Some(value), Some(option)) = context else {
        error.exit()
    };
    if !is_about_a_value || language() == Language::ENGLISH {
        error.exit();
    }
    let reason = match (error.get(ContextKind::ValidValue), error.source()) {
        (Some(choices), _) => text!("usage.invalid_value.choices", choices),
        (_, Some(cause)) => match cause.downcast_ref() {
            Some(AgentError::Name(reason)) => reason.clone(),
            _ => Text::verbatim(cause),
        },
        (None, None) => error.exit(),
    };
    tell(printable(&translate!(
        "usage.invalid_value.cause",
        value,
        option,
        reason
    )));
    ExitCode::from(error.exit_code() as u8)
}

/// The value of `--lang`. It is looked for here because parsing has failed, perhaps before it reached that option.
fn language_on_the_command_line() -> Option<Language> {
    let words: Vec<_> = std::env::args_os()
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let mut parts = words.iter().flat_map(|word| word.split('='));
    parts.find(|part| *part == "--lang")?;
    Language::from_str(parts.next()?, true).ok()
}
