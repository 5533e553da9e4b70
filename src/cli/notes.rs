//! What the classroom wants people to know, in a terminal's words.

use super::failure::{tell_warning, warning};
use super::language::{translate, translated};
use super::output_streams::tell;
use crate::classroom::Note;
use crate::classroom::problem::Problem;
use crate::message::text;

pub fn tell_note(note: &Note) {
    match note {
        Note::LightsGoOut => tell(translate!("note.lights_go_out")),
        Note::PortFailed(problem) | Note::Waiting(problem) => tell_warning(problem),
        Note::MatchIsNotKept(problem) => {
            let not_kept = text!("note.match_not_kept");
            tell(translated(&warning().colon(&not_kept).colon(&problem.line())));
        }
        Note::NewMatchInstead(problem) => {
            let nothing = problem.line();
            tell(translate!("note.new_match", nothing));
        }
        Note::Programs(in_use) => tell(translated(&text!("note.label").colon(in_use))),
        Note::SearchIsUnused => tell(translate!("note.unused_strategy")),
        Note::NoOwnMarks => tell_warning(&Problem::NoOwnMarks),
        Note::OneLevel(agent) => tell(translated(&warning().colon(&text!("note.one_level", agent)))),
    }
}
