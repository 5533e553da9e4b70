//! The catalogue: files that cannot be read or written, and programs with a mistake.

use std::io::{self, ErrorKind};
use std::path::Path;

use super::{CatalogueEntry, Cure};
use crate::aseba::aesl::ProgramError;
use crate::classroom::storage::calibrations::MAX_NAME;
use crate::classroom::storage::{FileAction, StorageError};
use crate::games::rules::Mark;
use crate::message::{Text, text};

pub fn entry(error: &StorageError) -> CatalogueEntry {
    match error {
        StorageError::Io { action, path, error } => refused(*action, path, error),
        StorageError::Unreadable { path, cause } => CatalogueEntry::new(
            "unreadable_file",
            cannot(FileAction::Read, path),
            text!(
                en: "The file is left as it is. Correct it or move it away.",
                fr: "Le fichier reste tel quel. Corrigez-le ou déplacez-le.",
                de: "Die Datei bleibt unverändert. Berichtigen oder verschieben Sie sie.",
            ),
        )
        .with_detail(cause.clone()),
        StorageError::Newer { path, found } => {
            let path = path.display();
            CatalogueEntry::new(
                "newer_file",
                text!(
                    en: "the file {path} is in format {found}, which only a newer Morpion can read",
                    fr: "le fichier {path} est au format {found}, que seul un Morpion plus récent sait lire",
                    de: "die Datei {path} hat das Format {found}, das nur ein neueres Morpion lesen kann",
                ),
                text!(
                    en: "Update Morpion. The file is left as it is.",
                    fr: "Mettez Morpion à jour. Le fichier reste tel quel.",
                    de: "Aktualisieren Sie Morpion. Die Datei bleibt unverändert.",
                ),
            )
        }
        StorageError::InUse(folder) => in_use(folder),
        StorageError::OtherKind(path) => {
            let path = path.display();
            CatalogueEntry::new(
                "other_kind_of_file",
                text!(
                    en: "the file {path} is neither a match nor a calibration",
                    fr: "le fichier {path} n’est ni un match ni une calibration",
                    de: "die Datei {path} ist weder ein Match noch eine Kalibrierung",
                ),
                text!(
                    en: "Choose a .jsonl or .toml file that Morpion has saved.",
                    fr: "Choisissez un fichier .jsonl ou .toml enregistré par Morpion.",
                    de: "Wählen Sie eine .jsonl- oder .toml-Datei, die Morpion gespeichert hat.",
                ),
            )
        }
        StorageError::NoFolder => CatalogueEntry::new(
            "no_data_folder",
            text!(
                en: "this system has no folder for a user's data",
                fr: "ce système n’a pas de dossier pour les données d’un utilisateur",
                de: "dieses System hat keinen Ordner für Benutzerdaten",
            ),
            Cure {
                in_terminal: text!(
                    en: "Choose one with --data-dir.",
                    fr: "Choisissez-en un avec --data-dir.",
                    de: "Wählen Sie einen mit --data-dir.",
                ),
                on_page: text!(
                    en: "Ask an administrator for an account with a home folder.",
                    fr: "Demandez à un administrateur un compte avec un dossier personnel.",
                    de: "Lassen Sie sich ein Konto mit persönlichem Ordner geben.",
                ),
            },
        ),
        StorageError::NoSuchCalibration { name, known } => no_such_calibration(name, &known.join(", ")),
        StorageError::BadName => CatalogueEntry::new(
            "bad_name",
            text!(
                en: "a name has 1 to {MAX_NAME} characters",
                fr: "un nom a de 1 à {MAX_NAME} caractères",
                de: "ein Name hat 1 bis {MAX_NAME} Zeichen",
            ),
            text!(
                en: "Type the name on the robot's sticker.",
                fr: "Tapez le nom écrit sur l’autocollant du robot.",
                de: "Geben Sie den Namen vom Aufkleber des Roboters ein.",
            ),
        ),
        StorageError::NothingToResume(folder) => nothing_to_resume(folder),
        StorageError::Superseded(path) => {
            let path = path.display();
            CatalogueEntry::new(
                "superseded",
                text!(
                    en: "the match in {path} ended when a new score began",
                    fr: "le match de {path} a pris fin quand un nouveau score a commencé",
                    de: "das Match in {path} endete, als ein neuer Spielstand begann",
                ),
                text!(
                    en: "Carry on the match after it, or begin a new one.",
                    fr: "Reprenez le match suivant, ou commencez-en un nouveau.",
                    de: "Setzen Sie das Match danach fort, oder beginnen Sie ein neues.",
                ),
            )
        }
        StorageError::NoSuchMatch(name) => CatalogueEntry::new(
            "no_such_match",
            text!(en: "there is no match {name}", fr: "il n’y a pas de match {name}", de: "es gibt kein Match {name}"),
            Cure {
                in_terminal: text!(
                    en: "`morpion replay` lists them.",
                    fr: "`morpion replay` en donne la liste.",
                    de: "`morpion replay` listet sie auf.",
                ),
                on_page: text!(
                    en: "Choose one from the list.",
                    fr: "Choisissez-en un dans la liste.",
                    de: "Wählen Sie eines aus der Liste.",
                ),
            },
        ),
    }
}

pub fn program(error: &ProgramError) -> CatalogueEntry {
    let cause = text!(
        en: "a robot's program cannot be used",
        fr: "le programme d’un robot est inutilisable",
        de: "das Programm eines Roboters ist nicht verwendbar",
    );
    CatalogueEntry::new("program", cause, correct_the_program()).with_detail(error.report().clone())
}

pub fn player_not_stored(side: Mark, player: &str) -> CatalogueEntry {
    let cause = text!(
        en: "the match was played by {player}, whose program is not stored with it",
        fr: "le match était joué par {player}, dont le programme n’est pas gardé avec lui",
        de: "das Match wurde von {player} gespielt, dessen Programm nicht mit ihm gespeichert ist",
    );
    let cure = text!(
        en: "Name the player again with --{side}.",
        fr: "Indiquez de nouveau le joueur avec --{side}.",
        de: "Geben Sie den Spieler mit --{side} erneut an.",
    );
    CatalogueEntry::new("player_not_stored", cause, cure)
}

pub fn no_own_marks() -> CatalogueEntry {
    CatalogueEntry::new(
        "program",
        text!(
            en: "this drawer's program draws only crosses and squares",
            fr: "le programme de ce dessinateur ne trace que des croix et des carrés",
            de: "das Programm dieses Zeichners zeichnet nur Kreuze und Quadrate",
        ),
        text!(
            en: "For the teams' own marks, begin from aseba/drawer.aesl, which Morpion guides.",
            fr: "Pour les marques des équipes, partez de aseba/drawer.aesl, que Morpion guide.",
            de: "Für die Zeichen der Teams gehen Sie von aseba/drawer.aesl aus, das Morpion führt.",
        ),
    )
}

pub fn correct_the_program() -> Cure {
    Cure {
        in_terminal: text!(
            en: "Correct the program, or leave out --programs to use the built-in one.",
            fr: "Corrigez le programme, ou omettez --programs pour prendre celui d’origine.",
            de: "Berichtigen Sie das Programm, oder lassen Sie --programs weg, um das eingebaute zu nehmen.",
        ),
        on_page: text!(
            en: "Correct the program, and play again.",
            fr: "Corrigez le programme, puis rejouez.",
            de: "Berichtigen Sie das Programm und spielen Sie erneut.",
        ),
    }
}

fn cannot(action: FileAction, path: &Path) -> Text {
    let path = path.display();
    match action {
        FileAction::Create => {
            text!(en: "cannot create {path}", fr: "impossible de créer {path}", de: "kann {path} nicht anlegen")
        }
        FileAction::Read => {
            text!(en: "cannot read {path}", fr: "impossible de lire {path}", de: "kann {path} nicht lesen")
        }
        FileAction::Write => {
            text!(en: "cannot write {path}", fr: "impossible d’écrire {path}", de: "kann {path} nicht schreiben")
        }
    }
}

fn refused(action: FileAction, path: &Path, error: &io::Error) -> CatalogueEntry {
    let is_full = matches!(
        error.kind(),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge
    );
    let entry = if is_full {
        let cure = Cure {
            in_terminal: text!(
                en: "Free some space. `morpion play --resume` carries a match on.",
                fr: "Libérez de la place. `morpion play --resume` reprend un match.",
                de: "Schaffen Sie Platz. `morpion play --resume` setzt ein Match fort.",
            ),
            on_page: text!(
                en: "Free some space, and then carry on the last match.",
                fr: "Libérez de la place, puis reprenez le dernier match.",
                de: "Schaffen Sie Platz und setzen Sie dann das letzte Spiel fort.",
            ),
        };
        CatalogueEntry::new("disk_full", cannot(action, path), cure)
    } else {
        let cure = text!(
            en: "Check the name, and that this account may use its folder.",
            fr: "Vérifiez le nom, et que ce compte a accès à son dossier.",
            de: "Prüfen Sie den Namen, und ob dieses Konto den Ordner benutzen darf.",
        );
        CatalogueEntry::new("file", cannot(action, path), cure)
    };
    entry.with_detail(Text::verbatim(error))
}

fn in_use(folder: &Path) -> CatalogueEntry {
    let folder = folder.display();
    let cause = text!(
        en: "another Morpion is playing with the data folder {folder}",
        fr: "un autre Morpion joue avec le dossier de données {folder}",
        de: "ein anderes Morpion spielt mit dem Datenordner {folder}",
    );
    let in_terminal = text!(
        en: "Close it, or give this table a folder of its own with --data-dir.",
        fr: "Fermez-le, ou donnez à cette table son propre dossier avec --data-dir.",
        de: "Schließen Sie es, oder geben Sie diesem Tisch mit --data-dir einen eigenen Ordner.",
    );
    let on_page = text!(
        en: "Close its window, and try again.",
        fr: "Fermez sa fenêtre, puis réessayez.",
        de: "Schließen Sie sein Fenster und versuchen Sie es erneut.",
    );
    CatalogueEntry::new("folder_in_use", cause, Cure { in_terminal, on_page })
}

fn no_such_calibration(name: &str, known: &str) -> CatalogueEntry {
    let others = match known {
        "" => Text::default(),
        _ => text!(en: ", only {known}", fr: ", seulement {known}", de: ", nur {known}"),
    };
    let cause = text!(others;
        en: "there is no calibration named `{name}`{others}",
        fr: "il n’y a pas de calibration nommée `{name}`{others}",
        de: "es gibt keine Kalibrierung namens `{name}`{others}",
    );
    let in_terminal = text!(
        en: "`morpion calibrate --calibration NAME` stores one.",
        fr: "`morpion calibrate --calibration NOM` en enregistre une.",
        de: "`morpion calibrate --calibration NAME` speichert eine.",
    );
    let on_page = text!(
        en: "Calibrate the drawer, or choose another calibration.",
        fr: "Calibrez le dessinateur, ou choisissez une autre calibration.",
        de: "Kalibrieren Sie den Zeichner oder wählen Sie eine andere Kalibrierung.",
    );
    CatalogueEntry::new("no_such_calibration", cause, Cure { in_terminal, on_page })
}

fn nothing_to_resume(folder: &Path) -> CatalogueEntry {
    let folder = folder.display();
    let cause = text!(
        en: "there is no interrupted match in {folder}",
        fr: "il n’y a pas de match interrompu dans {folder}",
        de: "in {folder} gibt es kein unterbrochenes Match",
    );
    let in_terminal = text!(
        en: "Leave out --resume to begin one. Simulated matches are kept apart, and resumed with --sim.",
        fr: "Omettez --resume pour en commencer un. Les matchs simulés sont à part, et se reprennent avec --sim.",
        de: "Lassen Sie --resume weg, um eines zu beginnen. Simulierte Matches liegen getrennt und werden mit --sim fortgesetzt.",
    );
    let on_page = text!(en: "Begin a new one.", fr: "Commencez-en un nouveau.", de: "Beginnen Sie ein neues.");
    CatalogueEntry::new("nothing_to_resume", cause, Cure { in_terminal, on_page })
}
