//! The catalogue: what the workshop refuses.

use super::{CatalogueEntry, files};
use crate::classroom::storage::StorageError;
use crate::games::players::script;
use crate::message::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkshopProblem {
    NotOpen,
    /// It has so many teams.
    Full(usize),
    BadName,
    InvisibleName,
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
        WorkshopProblem::InvisibleName => (
            "bad_name",
            text!(en: "that name has invisible characters", fr: "ce nom contient des caractères invisibles", de: "dieser Name enthält unsichtbare Zeichen"),
            text!(en: "Type it on the keyboard.", fr: "Tapez-le au clavier.", de: "Bitte über die Tastatur eingeben."),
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

pub fn unsaved_work(error: &StorageError) -> CatalogueEntry {
    let cause = text!(
        en: "the workshop's latest work is not stored",
        fr: "le dernier travail de l’atelier n’est pas enregistré",
        de: "die neueste Arbeit der Werkstatt ist nicht gespeichert",
    );
    let cure = text!(
        en: "Make room on the disk, and start Morpion again. Each team's browser still has its changes, and sends them when it connects.",
        fr: "Libérez de la place sur le disque, puis relancez Morpion. Le navigateur de chaque équipe a encore ses modifications et les envoie en se reconnectant.",
        de: "Schaffen Sie Platz auf der Festplatte und starten Sie Morpion neu. Der Browser jedes Teams hat seine Änderungen noch und sendet sie beim Verbinden.",
    );
    CatalogueEntry::new("unsaved_work", cause, cure).with_detail(files::entry(error).cause)
}
