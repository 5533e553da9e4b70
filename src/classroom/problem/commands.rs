//! The catalogue: what ends a command in a terminal, and never reaches the page.

use std::io;
use std::path::{Path, PathBuf};

use super::CatalogueEntry;
use crate::aseba::aesl::ProgramError;
use crate::classroom::storage::StorageError;
use crate::classroom::storage::playback::PlaybackError;
use crate::message::{Text, text};

#[derive(Debug)]
pub enum CommandProblem {
    NobodyPressedEnter,
    CannotPrint(io::Error),
    NoRobotsChosen,
    CalibrationInterrupted,
    StopUnconfirmed,
    /// A signal ended the command before its work was complete.
    Interrupted,
    /// Where an output should go, there is a file that Morpion does not know as its own and unchanged.
    WouldOverwrite(PathBuf),
    OutputIsAnInput(PathBuf),
    /// An output's digest could not be stored.
    OutputNotRemembered(StorageError),
    CannotServePage {
        address: String,
        error: io::Error,
    },
    CannotListen {
        port: u16,
        error: io::Error,
    },
    CannotServeManager {
        port: u16,
        error: io::Error,
    },
    CannotReplay {
        path: PathBuf,
        error: PlaybackError,
    },
    /// `line` is where, if it is in one row.
    PenPath {
        path: PathBuf,
        line: Option<usize>,
        cause: Text,
    },
    NoSuchProgram(PathBuf),
    /// In a program or a world that a command was given.
    Mistake(ProgramError),
    /// What `run` ran has ended on this.
    ProgramFault(Text),
    MatchesWentWrong(usize),
}

pub fn entry(problem: &CommandProblem) -> CatalogueEntry {
    let (cause, cure) = match problem {
        CommandProblem::NobodyPressedEnter => (
            text!(en: "nobody pressed Enter", fr: "personne n’a appuyé sur Entrée", de: "niemand hat Enter gedrückt"),
            text!(
                en: "Add --yes to begin at once.",
                fr: "Ajoutez --yes pour commencer aussitôt.",
                de: "Fügen Sie --yes hinzu, um sofort zu beginnen.",
            ),
        ),
        CommandProblem::CannotPrint(error) => (
            text!(
                en: "cannot write the output: {error}",
                fr: "impossible d’écrire la sortie : {error}",
                de: "kann die Ausgabe nicht schreiben: {error}",
            ),
            text!(
                en: "Check where it is sent.",
                fr: "Vérifiez où elle est envoyée.",
                de: "Prüfen Sie, wohin sie geleitet wird.",
            ),
        ),
        CommandProblem::NoRobotsChosen => (
            text!(en: "no robots were chosen", fr: "aucun robot n’a été choisi", de: "es wurde kein Roboter gewählt"),
            text!(
                en: "`morpion doctor` says which robots answer.",
                fr: "`morpion doctor` dit quels robots répondent.",
                de: "`morpion doctor` sagt, welche Roboter antworten.",
            ),
        ),
        CommandProblem::CalibrationInterrupted => (
            text!(
                en: "calibration was interrupted, and nothing was stored",
                fr: "la calibration a été interrompue, et rien n’est enregistré",
                de: "die Kalibrierung wurde abgebrochen, und nichts wurde gespeichert",
            ),
            text!(
                en: "Put the drawer back on its start mark, and calibrate again.",
                fr: "Reposez le dessinateur sur son repère de départ, et recalibrez.",
                de: "Stellen Sie den Zeichner auf die Startmarkierung und kalibrieren Sie erneut.",
            ),
        ),
        CommandProblem::StopUnconfirmed => (
            text!(
                en: "the robots' stop was not confirmed",
                fr: "l’arrêt des robots n’a pas été confirmé",
                de: "der Halt der Roboter wurde nicht bestätigt",
            ),
            text!(
                en: "Check that neither of them is moving.",
                fr: "Vérifiez qu’aucun des deux ne roule.",
                de: "Prüfen Sie, dass keiner von beiden fährt.",
            ),
        ),
        CommandProblem::WouldOverwrite(path) => would_overwrite(path),
        CommandProblem::OutputIsAnInput(path) => {
            let path = path.display();
            (
                text!(
                    en: "{path} is there already, and is an input of this command",
                    fr: "{path} existe déjà, et cette commande le lit",
                    de: "{path} gibt es schon, und dieser Befehl liest die Datei",
                ),
                text!(
                    en: "It is left as it is, even with --force. Choose another name.",
                    fr: "Il reste tel quel, même avec --force. Choisissez un autre nom.",
                    de: "Die Datei bleibt unverändert, auch mit --force. Wählen Sie einen anderen Namen.",
                ),
            )
        }
        CommandProblem::OutputNotRemembered(error) => output_not_remembered(error),
        CommandProblem::Interrupted => (
            text!(
                en: "the command was interrupted before its work was complete",
                fr: "la commande a été interrompue avant la fin de son travail",
                de: "der Befehl wurde abgebrochen, bevor seine Arbeit fertig war",
            ),
            text!(
                en: "No output file was changed. Run it again for the whole result.",
                fr: "Aucun fichier de sortie n’a été modifié. Relancez-la pour avoir tout le résultat.",
                de: "Keine Ausgabedatei wurde geändert. Führen Sie ihn für das ganze Ergebnis erneut aus.",
            ),
        ),
        CommandProblem::CannotServePage { address, error } => (
            text!(
                en: "cannot serve the page on {address}: {error}",
                fr: "impossible de servir la page sur {address} : {error}",
                de: "kann die Seite nicht auf {address} anbieten: {error}",
            ),
            text!(
                en: "Choose another place, as in --web 8080.",
                fr: "Choisissez un autre endroit, comme --web 8080.",
                de: "Wählen Sie einen anderen Ort, etwa --web 8080.",
            ),
        ),
        CommandProblem::CannotListen { port, error } => (
            text!(
                en: "cannot listen on port {port}: {error}",
                fr: "impossible d’écouter sur le port {port} : {error}",
                de: "kann nicht auf Port {port} hören: {error}",
            ),
            text!(
                en: "Choose others with --master-port and --drawer-port.",
                fr: "Choisissez-en d’autres avec --master-port et --drawer-port.",
                de: "Wählen Sie andere mit --master-port und --drawer-port.",
            ),
        ),
        CommandProblem::CannotServeManager { port, error } => (
            text!(
                en: "cannot serve the Device Manager on port {port}: {error}",
                fr: "impossible de servir le Device Manager sur le port {port} : {error}",
                de: "kann den Device Manager nicht auf Port {port} anbieten: {error}",
            ),
            text!(
                en: "Quit Thymio Suite if it is running, or give --tdm and --tdm-ws other ports.",
                fr: "Quittez Thymio Suite s’il est ouvert, ou donnez d’autres ports à --tdm et --tdm-ws.",
                de: "Beenden Sie Thymio Suite, falls es läuft, oder geben Sie --tdm und --tdm-ws andere Ports.",
            ),
        ),
        CommandProblem::CannotReplay { path, error } => cannot_replay(path, error),
        CommandProblem::PenPath { path, line, cause } => {
            let place = match line {
                Some(line) => format!("{}:{line}", path.display()),
                None => path.display().to_string(),
            };
            (
                Text::verbatim(place).colon(cause),
                text!(
                    en: "Write a row of seconds,x,y,degrees for each point, with x and y in millimetres. Commas, semicolons or tabs go between.",
                    fr: "Écrivez une ligne secondes,x,y,degrés par point, x et y en millimètres, séparés par des virgules, des points-virgules ou des tabulations.",
                    de: "Schreiben Sie je Punkt eine Zeile Sekunden,x,y,Grad, mit x und y in Millimetern, getrennt durch Kommas, Semikolons oder Tabulatoren.",
                ),
            )
        }
        CommandProblem::NoSuchProgram(path) => {
            let path = path.display();
            (
                text!(
                    en: "{path}: cannot read it: there is no such file",
                    fr: "{path} : ce fichier n’existe pas",
                    de: "{path}: diese Datei gibt es nicht",
                ),
                text!(
                    en: "Check its name, and the folder that you are in.",
                    fr: "Vérifiez son nom, et le dossier où vous êtes.",
                    de: "Prüfen Sie den Namen und den Ordner, in dem Sie sind.",
                ),
            )
        }
        CommandProblem::Mistake(error) => (error.report().clone(), correct_it()),
        CommandProblem::ProgramFault(fault) => (fault.clone(), correct_it()),
        CommandProblem::MatchesWentWrong(count) => (
            Text::plural(
                *count,
                text!(en: "one match went wrong", fr: "un match s’est mal passé", de: "ein Match ging schief"),
                text!(
                    en: "{count} of the matches went wrong",
                    fr: "{count} des matchs se sont mal passés",
                    de: "{count} der Matches gingen schief",
                ),
            ),
            text!(
                en: "Run one alone with MORPION_LOG=info to see what happens.",
                fr: "Relancez-en un seul avec MORPION_LOG=info pour voir ce qui se passe.",
                de: "Führen Sie eines allein mit MORPION_LOG=info aus, um den Ablauf zu sehen.",
            ),
        ),
    };
    CatalogueEntry::new("command", cause, cure)
}

fn correct_it() -> Text {
    text!(
        en: "Correct that, and try again.",
        fr: "Corrigez cela, puis réessayez.",
        de: "Berichtigen Sie das und versuchen Sie es erneut.",
    )
}

fn would_overwrite(path: &Path) -> (Text, Text) {
    let path = path.display();
    (
        text!(
            en: "{path} is there already, and Morpion does not know it as an unchanged output of this kind",
            fr: "{path} existe déjà, et Morpion n’y reconnaît pas une de ses sorties de ce genre, restée intacte",
            de: "{path} gibt es schon, und Morpion erkennt darin keine eigene, unveränderte Ausgabe dieser Art",
        ),
        text!(
            en: "It is left as it is. Choose another name, or add --force to replace it.",
            fr: "Il reste tel quel. Choisissez un autre nom, ou ajoutez --force pour le remplacer.",
            de: "Die Datei bleibt unverändert. Wählen Sie einen anderen Namen, oder ersetzen Sie sie mit --force.",
        ),
    )
}

fn output_not_remembered(error: &StorageError) -> (Text, Text) {
    let cause = text!(
        en: "Morpion cannot note in the user's cache folder that it wrote this output",
        fr: "Morpion ne peut pas noter dans le dossier de cache de l’utilisateur qu’il a écrit cette sortie",
        de: "Morpion kann im Cache-Ordner des Benutzers nicht vermerken, dass es diese Ausgabe geschrieben hat",
    );
    (
        match error {
            StorageError::Io { path, error, .. } => {
                cause.colon(&Text::verbatim(format!("{}: {error}", path.display())))
            }
            _ => cause,
        },
        text!(
            en: "The output is written all the same. Replacing it later will need --force.",
            fr: "La sortie est écrite malgré tout. Il faudra --force pour la remplacer.",
            de: "Die Ausgabe wird trotzdem geschrieben. Zum Ersetzen braucht es später --force.",
        ),
    )
}

fn cannot_replay(path: &Path, error: &PlaybackError) -> (Text, Text) {
    let detail = match error {
        PlaybackError::Io(error) => Text::verbatim(error),
        PlaybackError::Line(line, error) => {
            text!(en: "line {line}: {error}", fr: "ligne {line} : {error}", de: "Zeile {line}: {error}")
        }
        PlaybackError::Newer => text!(
            en: "it is in a format that only a newer Morpion can read",
            fr: "seul un Morpion plus récent sait lire son format",
            de: "nur ein neueres Morpion kann dieses Format lesen",
        ),
        PlaybackError::NoMatch => text!(
            en: "it does not record a match between two robots",
            fr: "il ne contient pas de match entre deux robots",
            de: "die Datei enthält kein Match zwischen zwei Robotern",
        ),
        PlaybackError::NoBeginning => text!(
            en: "the match was too long for its beginning to be kept",
            fr: "le match était trop long pour que son début soit gardé",
            de: "das Match war zu lang, um seinen Anfang aufzubewahren",
        ),
        PlaybackError::Program(error) => error.report().clone(),
        PlaybackError::Diverges { seconds, version } => text!(
            en: "from {seconds:.3} s on, this Morpion sends other bytes than the one that recorded it, version {version}",
            fr: "dès {seconds:.3} s, ce Morpion envoie d’autres octets que celui qui l’a enregistré, en version {version}",
            de: "ab {seconds:.3} s sendet dieses Morpion andere Bytes als das aufzeichnende, Version {version}",
        ),
    };
    let path = path.display();
    (
        text!(en: "cannot replay {path}", fr: "impossible de rejouer {path}", de: "kann {path} nicht abspielen")
            .colon(&detail),
        text!(
            en: "Replay the match's journal instead, which holds its events. `morpion replay` lists them.",
            fr: "Rejouez plutôt le journal du match, qui contient ses événements. `morpion replay` en donne la liste.",
            de: "Spielen Sie stattdessen das Journal des Matches ab. `morpion replay` listet die Journale auf.",
        ),
    )
}
