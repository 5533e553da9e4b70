//! The catalogue: why a game or a search in the lab cannot go on.

use std::path::PathBuf;

use super::{CatalogueEntry, Cure};
use crate::aseba::aesl::ProgramError;
use crate::games::search::AgentError;
use crate::message::{Text, text};

#[derive(Debug)]
pub enum LabProblem {
    Agent(AgentError),
    /// `perft` would have about so many positions to count.
    TooManyPositions(f64),
    /// `solve` has used up the seconds that it gets when none are given.
    OutOfTime(u64),
    /// With why not.
    Unsolvable(&'static str),
    InputEnded,
    /// A player's file does not compile.
    Script(ProgramError),
    NoPlayersIn(PathBuf),
}

pub fn entry(problem: &LabProblem) -> CatalogueEntry {
    match problem {
        LabProblem::Agent(error) => agent(error),
        LabProblem::TooManyPositions(estimate) => CatalogueEntry::new(
            "lab",
            text!(
                en: "this cannot finish: it has about {estimate:.0e} positions to count",
                fr: "cela ne peut pas aboutir : il y a environ {estimate:.0e} positions à compter",
                de: "das wird nicht fertig: Es sind etwa {estimate:.0e} Stellungen zu zählen",
            ),
            text!(en: "Give a smaller depth.", fr: "Donnez une profondeur moindre.", de: "Geben Sie eine geringere Tiefe an."),
        ),
        LabProblem::OutOfTime(seconds) => CatalogueEntry::new(
            "lab",
            text!(
                en: "the search cannot finish in {seconds} seconds",
                fr: "la recherche ne peut pas aboutir en {seconds} secondes",
                de: "die Suche wird in {seconds} Sekunden nicht fertig",
            ),
            text!(
                en: "Give it more --time, a --depth to stop at, or --moves that lead nearer to the end.",
                fr: "Donnez-lui plus de --time, une --depth où s’arrêter, ou des --moves plus proches de la fin.",
                de: "Geben Sie ihr mehr --time, eine --depth als Grenze oder --moves, die näher ans Ende führen.",
            ),
        ),
        LabProblem::Unsolvable(words) => CatalogueEntry::new(
            "lab",
            text!(en: "this cannot be solved", fr: "cela ne peut pas être résolu", de: "das lässt sich nicht lösen")
                .colon(&Text::verbatim(words)),
            text!(
                en: "`morpion arena` compares players in any game.",
                fr: "`morpion arena` compare des joueurs à n’importe quel jeu.",
                de: "`morpion arena` vergleicht Spieler in jedem Spiel.",
            ),
        ),
        LabProblem::Script(error) => CatalogueEntry::new(
            "player",
            text!(en: "a player cannot be used", fr: "un joueur est inutilisable", de: "ein Spieler ist nicht verwendbar"),
            text!(
                en: "Correct its file. A player reads board[0] to board[8], and sets cell.",
                fr: "Corrigez son fichier. Un joueur lit board[0] à board[8], et donne une valeur à cell.",
                de: "Berichtigen Sie seine Datei. Ein Spieler liest board[0] bis board[8] und setzt cell.",
            ),
        )
        .with_detail(error.report().clone()),
        LabProblem::NoPlayersIn(folder) => CatalogueEntry::new(
            "player",
            text!(en: "a folder holds no player or program", fr: "un dossier ne contient ni joueur ni programme", de: "ein Ordner enthält weder Spieler noch Programm"),
            text!(
                en: "Give the folder that holds the .aseba or .aesl files.",
                fr: "Donnez le dossier qui contient les fichiers .aseba ou .aesl.",
                de: "Nennen Sie den Ordner mit den .aseba- oder .aesl-Dateien.",
            ),
        )
        .with_detail(Text::verbatim(folder.display())),
        LabProblem::InputEnded => CatalogueEntry::new(
            "lab",
            text!(
                en: "the input ended before the game did",
                fr: "l’entrée s’est terminée avant la fin de la partie",
                de: "die Eingabe endete vor dem Ende der Partie",
            ),
            text!(
                en: "Give a line for each of a person's moves.",
                fr: "Donnez une ligne pour chaque coup d’une personne.",
                de: "Geben Sie für jeden Zug einer Person eine Zeile ein.",
            ),
        ),
    }
}

pub fn forfeit(reason: &Text) -> CatalogueEntry {
    CatalogueEntry::new(
        "forfeit",
        text!(
            en: "a player's program has failed",
            fr: "le programme d’un joueur a échoué",
            de: "das Programm eines Spielers ist gescheitert",
        ),
        text!(
            en: "A person plays that side now.",
            fr: "Une personne joue ce camp désormais.",
            de: "Diese Seite spielt jetzt ein Mensch.",
        ),
    )
    .with_detail(reason.clone())
}

fn agent(error: &AgentError) -> CatalogueEntry {
    match error {
        AgentError::Name(words) => CatalogueEntry::new(
            "lab",
            text!(en: "wrong choice of players", fr: "mauvais choix de joueurs", de: "falsche Wahl der Spieler"),
            text!(
                en: "Choose one of the players that --help describes.",
                fr: "Choisissez l’un des joueurs que décrit --help.",
                de: "Wählen Sie einen der Spieler, die --help beschreibt.",
            ),
        )
        .with_detail(Text::verbatim(words)),
        AgentError::GameOver => CatalogueEntry::new(
            "lab",
            text!(en: "the game is over", fr: "la partie est finie", de: "die Partie ist zu Ende"),
            text!(en: "Give fewer moves.", fr: "Donnez moins de coups.", de: "Geben Sie weniger Züge an."),
        ),
        AgentError::TooDeep(name) => CatalogueEntry::new(
            "lab",
            text!(
                en: "the search `{name}` cannot finish: it needs more than 500 million positions for one move",
                fr: "la recherche `{name}` ne peut pas aboutir : un coup lui demande plus de 500 millions de positions",
                de: "die Suche `{name}` wird nicht fertig: Ein Zug braucht mehr als 500 Millionen Stellungen",
            ),
            Cure {
                in_terminal: text!(
                    en: "Give it less depth, or a time as in negamax:2s.",
                    fr: "Donnez-lui moins de profondeur, ou un temps, comme negamax:2s.",
                    de: "Geben Sie ihr weniger Tiefe oder eine Zeit wie negamax:2s.",
                ),
                on_page: text!(
                    en: "Choose a lower level for this game.",
                    fr: "Choisissez un niveau plus bas pour ce jeu.",
                    de: "Wählen Sie für dieses Spiel eine niedrigere Stufe.",
                ),
            },
        ),
    }
}
