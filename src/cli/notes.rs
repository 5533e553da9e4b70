//! What the classroom wants people to know, in a terminal's words.

use super::failure::{tell_warning, warning};
use super::language::translated;
use super::tell;
use crate::classroom::Note;
use crate::classroom::problem::Problem;
use crate::message::text;

pub fn tell_note(note: &Note) {
    match note {
        Note::LightsGoOut => tell(translated(&text!(
            en: "A robot's lights go out when Morpion finds it, though it is still on. Any program but Morpion's is stopped, so that it does not drive off the desk; what is stored in the robot is kept.",
            fr: "Les lumières d’un robot s’éteignent quand Morpion le trouve, mais il reste allumé. Tout autre programme est arrêté, pour qu’il ne tombe pas de la table ; ce qui est enregistré dans le robot est gardé.",
            de: "Die Lichter eines Roboters gehen aus, wenn Morpion ihn findet, obwohl er eingeschaltet bleibt. Jedes fremde Programm wird angehalten, damit er nicht vom Tisch fährt; Gespeichertes bleibt erhalten.",
        ))),
        Note::PortFailed(problem) | Note::Waiting(problem) => tell_warning(problem),
        Note::MatchIsNotKept(problem) => {
            let not_kept = text!(en: "this match is not kept", fr: "ce match n’est pas gardé", de: "dieses Match wird nicht gespeichert");
            tell(translated(&warning().colon(&not_kept).colon(&problem.line())));
        }
        Note::NewMatchInstead(problem) => {
            let nothing = problem.line();
            tell(translated(&text!(nothing;
                en: "note: {nothing}, so a new one begins",
                fr: "note : {nothing}, donc un nouveau commence",
                de: "Hinweis: {nothing}, also beginnt ein neues",
            )));
        }
        Note::Programs(in_use) => tell(translated(&text!(en: "note", fr: "note", de: "Hinweis").colon(in_use))),
        Note::SearchIsUnused => tell(translated(&text!(
            en: "note: this master has a strategy of its own, which is not in use. It plays with --cross master or --square master",
            fr: "note : ce maître a sa propre stratégie, qui n’est pas utilisée. Elle joue avec --cross master ou --square master",
            de: "Hinweis: Dieser Spielleiter hat eine eigene Strategie, die nicht verwendet wird. Sie spielt mit --cross master oder --square master",
        ))),
        Note::NoOwnMarks => tell_warning(&Problem::NoOwnMarks),
        Note::OneLevel(agent) => tell(translated(&warning().colon(&text!(
            en: "the master has one search and one level for both sides, so it plays as {agent}",
            fr: "le maître n’a qu’une recherche et un niveau pour les deux camps, il joue donc comme {agent}",
            de: "der Spielleiter hat eine Suche und eine Stufe für beide Seiten, spielt also als {agent}",
        )))),
    }
}
