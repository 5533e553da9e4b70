//! The catalogue: what the workshop refuses.

use super::CatalogueEntry;
use crate::language::text;
use crate::player::script;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkshopProblem {
    NotOpen,
    /// It has so many teams.
    Full(usize),
    BadName,
    NameTaken,
    WrongCode,
    HandInClosed,
    TooLarge,
    DoesNotCompile,
    NothingHandedIn,
    TooFewHandIns,
}

pub fn entry(problem: WorkshopProblem) -> CatalogueEntry {
    let ask_the_teacher =
        text!(en: "Ask your teacher.", fr: "Demandez à votre enseignant·e.", de: "Fragt eure Lehrperson.");
    let (kind, cause, cure) = match problem {
        WorkshopProblem::NotOpen => (
            "not_open",
            text!(en: "the workshop takes no new teams", fr: "l’atelier n’accepte pas de nouvelle équipe", de: "die Werkstatt nimmt keine neuen Teams auf"),
            ask_the_teacher,
        ),
        WorkshopProblem::Full(teams) => (
            "full",
            text!(en: "the workshop is full, with {teams} teams", fr: "l’atelier est complet, avec {teams} équipes", de: "die Werkstatt ist mit {teams} Teams voll"),
            text!(
                en: "The teacher can remove those that are not needed.",
                fr: "L’enseignant·e peut retirer celles qui sont de trop.",
                de: "Die Lehrperson kann überzählige entfernen.",
            ),
        ),
        WorkshopProblem::BadName => (
            "bad_name",
            text!(en: "a team's name has 1 to 40 characters", fr: "un nom d’équipe a de 1 à 40 caractères", de: "ein Teamname hat 1 bis 40 Zeichen"),
            text!(en: "Choose another.", fr: "Choisissez-en un autre.", de: "Bitte einen anderen wählen."),
        ),
        WorkshopProblem::NameTaken => (
            "name_taken",
            text!(en: "a team has that name already", fr: "une équipe porte déjà ce nom", de: "ein Team heißt schon so"),
            text!(
                en: "Choose another. If it is your own team, ask your teacher for its code.",
                fr: "Choisissez-en un autre. Si c’est votre équipe, demandez son code à votre enseignant·e.",
                de: "Wählt einen anderen. Ist es euer Team, fragt die Lehrperson nach seinem Code.",
            ),
        ),
        WorkshopProblem::WrongCode => (
            "wrong_code",
            text!(
                en: "that code is wrong, used or more than ten minutes old",
                fr: "ce code est faux, déjà utilisé ou vieux de plus de dix minutes",
                de: "dieser Code ist falsch, schon benutzt oder älter als zehn Minuten",
            ),
            ask_the_teacher,
        ),
        WorkshopProblem::HandInClosed => (
            "hand_in_closed",
            text!(en: "the hand-in is closed", fr: "la remise est close", de: "die Abgabe ist geschlossen"),
            ask_the_teacher,
        ),
        WorkshopProblem::TooLarge => (
            "too_large",
            script::too_large(),
            text!(en: "Shorten the program.", fr: "Raccourcissez le programme.", de: "Bitte das Programm kürzen."),
        ),
        WorkshopProblem::DoesNotCompile => (
            "does_not_compile",
            text!(en: "the program has a mistake", fr: "le programme contient une erreur", de: "das Programm enthält einen Fehler"),
            text!(en: "Correct what is underlined first.", fr: "Corrigez d’abord ce qui est souligné.", de: "Berichtigt zuerst, was unterstrichen ist."),
        ),
        WorkshopProblem::NothingHandedIn => (
            "nothing_handed_in",
            text!(en: "that team has handed nothing in", fr: "cette équipe n’a rien rendu", de: "dieses Team hat nichts abgegeben"),
            text!(en: "Choose another player.", fr: "Choisissez un autre joueur.", de: "Wählen Sie einen anderen Spieler."),
        ),
        WorkshopProblem::TooFewHandIns => (
            "too_few_hand_ins",
            text!(en: "a tournament needs two players", fr: "un tournoi demande deux joueurs", de: "ein Turnier braucht zwei Spieler"),
            text!(
                en: "Wait until two teams have handed in.",
                fr: "Attendez que deux équipes aient rendu leur travail.",
                de: "Warten Sie, bis zwei Teams abgegeben haben.",
            ),
        ),
    };
    CatalogueEntry::new(kind, cause, cure)
}
