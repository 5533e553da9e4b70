//! The catalogue: a command that was typed wrongly, in a way that its parser cannot see.

use std::path::PathBuf;

use super::CatalogueEntry;
use crate::message::{Text, text};
use crate::robots::transport::target::Endpoint;

#[derive(Debug)]
pub enum UsageProblem {
    NoSuchProfile(String),
    /// An option for simulated robots, with real ones.
    NotSimulated,
    OnePlaceForBoth(Endpoint),
    OneFileForTwoOutputs(PathBuf),
    PaperIsNotSvg(PathBuf),
    UnknownSheetFormat(PathBuf),
    EmptySweep,
    /// `flash` may not drive the drawer to measure it, and has no figures for it.
    FlashNeedsFigures,
    PersonInTheArena,
    TournamentSize,
    TournamentOfPairs,
    /// A written player or a team's mark, with `--standalone`.
    NeedsAHost,
    WorldWithoutRobots,
    NoProgramToRun,
    NoSuchColumn(Text),
    BadPosition(Text),
    /// This and the next hold the game's own error message, which lists the valid names.
    NoSuchGame(String),
    IllegalMove {
        number: usize,
        words: String,
    },
}

pub fn entry(problem: &UsageProblem) -> CatalogueEntry {
    let (cause, cure) = match problem {
        UsageProblem::NoSuchProfile(name) => (
            text!(en: "there is no profile `{name}`", fr: "il n’y a pas de profil `{name}`", de: "es gibt kein Profil `{name}`"),
            text!(
                en: "Choose ideal, nominal, typical, worst, or a TOML file.",
                fr: "Choisissez ideal, nominal, typical, worst, ou un fichier TOML.",
                de: "Wählen Sie ideal, nominal, typical, worst oder eine TOML-Datei.",
            ),
        ),
        UsageProblem::WorldWithoutRobots => (
            text!(en: "this world has no Thymio", fr: "ce monde n’a pas de Thymio", de: "diese Welt hat keinen Thymio"),
            text!(
                en: "Name it as the `base` of a TOML file, and add a [[robot]] there.",
                fr: "Donnez-le comme `base` à un fichier TOML, et ajoutez-y un [[robot]].",
                de: "Nennen Sie sie als `base` einer TOML-Datei und ergänzen Sie dort einen [[robot]].",
            ),
        ),
        UsageProblem::NoProgramToRun => (
            text!(
                en: "the world's first robot has no program",
                fr: "le premier robot du monde n’a pas de programme",
                de: "der erste Roboter der Welt hat kein Programm",
            ),
            text!(en: "Name a program's file too.", fr: "Nommez aussi le fichier d’un programme.", de: "Nennen Sie auch eine Programmdatei."),
        ),
        UsageProblem::NoSuchColumn(cause) => (
            cause.clone(),
            text!(
                en: "Give --columns the names of the robot's variables, or of a program's.",
                fr: "Donnez à --columns des noms de variables du robot, ou d’un programme.",
                de: "Geben Sie bei --columns Variablen des Roboters oder eines Programms an.",
            ),
        ),
        UsageProblem::TournamentOfPairs => (
            text!(
                en: "a tournament needs a game for two",
                fr: "un tournoi demande un jeu à deux",
                de: "ein Turnier braucht ein Spiel für zwei",
            ),
            text!(
                en: "`morpion arena` seats more players in one game.",
                fr: "`morpion arena` réunit plus de joueurs dans une partie.",
                de: "`morpion arena` setzt mehr Spieler an eine Partie.",
            ),
        ),
        UsageProblem::TournamentSize => (
            text!(
                en: "a tournament has 2 to 200 players, and at most a million games in all",
                fr: "un tournoi a de 2 à 200 joueurs, et au plus un million de parties en tout",
                de: "ein Turnier hat 2 bis 200 Spieler und insgesamt höchstens eine Million Partien",
            ),
            text!(
                en: "Give other players, or fewer --games.",
                fr: "Donnez d’autres joueurs, ou moins de --games.",
                de: "Nennen Sie andere Spieler oder weniger --games.",
            ),
        ),
        UsageProblem::NeedsAHost => (
            text!(
                en: "written players and teams' marks need the host",
                fr: "les joueurs écrits et les marques des équipes ont besoin de l’ordinateur",
                de: "geschriebene Spieler und die Zeichen der Teams brauchen den Computer",
            ),
            text!(en: "Leave out --standalone.", fr: "Omettez --standalone.", de: "Lassen Sie --standalone weg."),
        ),
        UsageProblem::NotSimulated => (
            text!(
                en: "the options under \"Simulated robots\" in --help are not for real ones",
                fr: "les options sous « Simulated robots » dans --help ne valent pas pour de vrais robots",
                de: "die Optionen unter „Simulated robots“ in --help gelten nicht für echte Roboter",
            ),
            text!(
                en: "Add --sim, or leave them out.",
                fr: "Ajoutez --sim, ou omettez-les.",
                de: "Fügen Sie --sim hinzu, oder lassen Sie sie weg.",
            ),
        ),
        UsageProblem::OnePlaceForBoth(endpoint) => (
            text!(
                en: "the master and the drawer are both at {endpoint}",
                fr: "le maître et le dessinateur sont tous deux sur {endpoint}",
                de: "Spielleiter und Zeichner sind beide an {endpoint}",
            ),
            text!(
                en: "Give each its own port or, on a shared link, end each target with its node's #ID.",
                fr: "Donnez à chacun son port ou, sur une liaison partagée, terminez chaque cible par son #ID.",
                de: "Geben Sie jedem einen eigenen Anschluss, oder hängen Sie bei einer gemeinsamen Verbindung an jedes Ziel seine #ID an.",
            ),
        ),
        UsageProblem::OneFileForTwoOutputs(path) => {
            let path = path.display();
            (
                text!(
                    en: "{path} is named for two outputs",
                    fr: "{path} est donné pour deux sorties",
                    de: "{path} ist für zwei Ausgaben angegeben",
                ),
                text!(
                    en: "Give each a file of its own.",
                    fr: "Donnez à chacune son propre fichier.",
                    de: "Geben Sie jeder eine eigene Datei.",
                ),
            )
        }
        UsageProblem::PaperIsNotSvg(path) => {
            let path = path.display();
            (
                text!(en: "--paper writes SVG", fr: "--paper écrit du SVG", de: "--paper schreibt SVG"),
                text!(en: "End {path} with .svg.", fr: "Terminez {path} par .svg.", de: "Lassen Sie {path} auf .svg enden."),
            )
        }
        UsageProblem::UnknownSheetFormat(path) => {
            let path = path.display();
            (
                text!(
                    en: "cannot tell the format of {path}",
                    fr: "le format de {path} est inconnu",
                    de: "das Format von {path} ist unbekannt",
                ),
                text!(
                    en: "End its name with .pdf or .svg.",
                    fr: "Terminez son nom par .pdf ou .svg.",
                    de: "Lassen Sie den Namen auf .pdf oder .svg enden.",
                ),
            )
        }
        UsageProblem::EmptySweep => (
            text!(
                en: "this sweep has no such act, or has ended by that moment",
                fr: "ce balayage n’a pas cet acte, ou se termine avant ce moment",
                de: "dieser Durchlauf kennt diese Handlung nicht oder endet vor diesem Zeitpunkt",
            ),
            text!(
                en: "Give an earlier --at, or an --act that `morpion campaign --help` lists for this sweep.",
                fr: "Donnez un --at plus tôt, ou un --act que `morpion campaign --help` cite pour ce balayage.",
                de: "Geben Sie ein früheres --at an, oder ein --act, das `morpion campaign --help` dafür nennt.",
            ),
        ),
        UsageProblem::FlashNeedsFigures => (
            text!(
                en: "a flashed drawer needs its own figures, and with --yes or --export Morpion does not drive a robot to measure them",
                fr: "un dessinateur autonome a besoin de ses propres mesures, et avec --yes ou --export Morpion ne fait pas rouler de robot pour les prendre",
                de: "ein eigenständiger Zeichner braucht seine eigenen Messwerte, und mit --yes oder --export fährt Morpion keinen Roboter, um sie zu messen",
            ),
            text!(
                en: "Run `morpion calibrate` and add --calibration NAME, or add --uncalibrated for the figures of an average robot.",
                fr: "Lancez `morpion calibrate` et ajoutez --calibration NOM, ou ajoutez --uncalibrated pour les mesures d’un robot moyen.",
                de: "Führen Sie `morpion calibrate` aus und ergänzen Sie --calibration NAME, oder --uncalibrated für die Werte eines durchschnittlichen Roboters.",
            ),
        ),
        UsageProblem::PersonInTheArena => (
            text!(
                en: "the arena is for agents alone",
                fr: "l’arène est réservée aux agents",
                de: "die Arena ist nur für Agenten",
            ),
            text!(
                en: "People and outside programs play in `morpion lab`.",
                fr: "Les personnes et les programmes externes jouent dans `morpion lab`.",
                de: "Menschen und externe Programme spielen in `morpion lab`.",
            ),
        ),
        UsageProblem::NoSuchGame(words) => (
            text!(en: "unknown game", fr: "jeu inconnu", de: "unbekanntes Spiel").colon(&Text::verbatim(words)),
            choose_one_of_those(),
        ),
        UsageProblem::BadPosition(cause) => (
            text!(en: "a position cannot be read", fr: "une position est illisible", de: "eine Stellung ist nicht lesbar")
                .colon(cause),
            text!(
                en: "Give its moves, as in 4455 or f5d6, or for Othello its 64 cells and the side to move.",
                fr: "Donnez ses coups, comme 4455 ou f5d6, ou pour Othello ses 64 cases et le camp qui joue.",
                de: "Nennen Sie ihre Züge, wie 4455 oder f5d6, oder für Othello ihre 64 Felder und die Seite am Zug.",
            ),
        ),
        UsageProblem::IllegalMove { number, words } => (
            text!(en: "move {number}", fr: "coup {number}", de: "Zug {number}").colon(&Text::verbatim(words)),
            text!(en: "Correct --moves.", fr: "Corrigez --moves.", de: "Berichtigen Sie --moves."),
        ),
    };
    CatalogueEntry::new("usage", cause, cure)
}

fn choose_one_of_those() -> Text {
    text!(
        en: "Give one of those to --game.",
        fr: "Donnez l’un de ces noms à --game.",
        de: "Geben Sie --game einen dieser Namen.",
    )
}
