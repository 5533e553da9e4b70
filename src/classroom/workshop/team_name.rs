//! Validating and comparing the names of teams and classes. Two names that look the same count as the same name, and a name must be
//! visible.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::classroom::problem::WorkshopProblem;
use crate::classroom::storage::csv_export::numbered;
use crate::classroom::storage::journal::TeamName;

/// The length to which a name from a file may be cut. It leaves room for a number within the limit of 40 characters.
const LONGEST_STEM: usize = 35;

/// Turns a name from a loaded file into a valid name that is not taken, by cutting it and adding a number if necessary.
pub fn numbered_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> Result<String, WorkshopProblem> {
    if let Some(name) = tidy_name(wanted).ok().filter(|name| !is_taken(name)) {
        return Ok(name);
    }
    let stem: String = wanted.chars().take(LONGEST_STEM).collect();
    Ok(numbered(&tidy_name(&stem)?, is_taken))
}

/// Validates a typed name, and normalises it to the stored form: one line, with single spaces.
pub fn tidy_name(typed: &str) -> Result<String, WorkshopProblem> {
    // Remove zero-width spaces, byte order marks and direction controls. Pasted text often has them, and a direction
    // control could reverse the text around the name.
    let is_stray = |letter: &char| matches!(letter, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}');
    let letters: String = typed.nfc().filter(|letter| !is_stray(letter)).collect();
    let words = letters.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    if name.is_empty() || name.parse::<TeamName>().is_err() {
        return Err(WorkshopProblem::BadName);
    }
    // Emoji and some scripts need invisible joiners. After a Latin letter or a space, an invisible character can only
    // disguise the name, so it is refused.
    let before = std::iter::once(' ').chain(name.chars());
    let hides =
        |(before, letter): (char, char)| is_invisible(letter) && (before.is_ascii_alphabetic() || before == ' ');
    if before.zip(name.chars()).any(hides) || visible_form(&name).chars().all(is_combining_mark) {
        return Err(WorkshopProblem::InvisibleName);
    }
    Ok(name)
}

/// The form in which names are compared. It ignores case, invisible characters, and Unicode's compatibility variants of
/// a letter.
pub fn visible_form(name: &str) -> String {
    let visible: String = name.chars().filter(|letter| !is_invisible(*letter)).nfkc().collect();
    visible.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `letter` is invisible: one of Unicode's `Default_Ignorable_Code_Point` characters, or the empty Braille
/// pattern.
fn is_invisible(letter: char) -> bool {
    matches!(
        u32::from(letter),
        0xad | 0x34f | 0x61c | 0x115f..=0x1160 | 0x17b4..=0x17b5 | 0x180b..=0x180f | 0x200b..=0x200f | 0x202a..=0x202e
            | 0x2060..=0x206f | 0x2800 | 0x3164 | 0xfe00..=0xfe0f | 0xfeff | 0xffa0 | 0xfff0..=0xfff8 | 0x1bca0..=0x1bca3
            | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff
    )
}
