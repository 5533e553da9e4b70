//! Prints the classroom's notices and warnings on standard error.

use super::failure::{tell_warning, warning};
use super::language::{translate, translated};
use super::output_streams::tell;
use crate::classroom::Notice;
use crate::classroom::problem::Problem;
use crate::message::text;

pub fn tell_note(note: &Notice) {
    match note {
        Notice::LightsGoOut => tell(translate!("note.lights_go_out")),
        Notice::PortFailed(problem) | Notice::Waiting(problem) => tell_warning(problem),
        Notice::MatchIsNotKept(problem) => {
            let not_kept = text!("note.match_not_kept");
            tell(translated(&warning().colon(&not_kept).colon(&problem.line())));
        }
        Notice::NewMatchInstead(problem) => {
            let nothing = problem.line();
            tell(translate!("note.new_match", nothing));
        }
        Notice::Programs(in_use) => tell(translated(&text!("note.label").colon(in_use))),
        Notice::SearchIsUnused => tell(translate!("note.unused_strategy")),
        Notice::NoOwnMarks => tell_warning(&Problem::NoOwnMarks),
        Notice::OneLevel(agent) => tell(translated(&warning().colon(&text!("note.one_level", agent)))),
    }
}
