//! The catalogue: why a table has stopped.

use super::{CatalogueEntry, Cure, files, the};
use crate::message::{Text, text};
use crate::robots::table::{Cause, Role, Stop};

/// While the table waits for somebody.
pub fn waiting(stop: &Stop, is_simulated: bool) -> CatalogueEntry {
    let (kind, cause) = cause_of(stop);
    let mut cure = cure_for(stop, is_simulated);
    if let Some(cell) = stop.unsure_of {
        let question = text!(
            en: "Is the mark at {cell} complete on the paper? If it is, answer y first.",
            fr: "La marque en {cell} est-elle complète sur le papier ? Si oui, tapez d’abord y.",
            de: "Ist das Zeichen auf {cell} vollständig? Wenn ja, tippen Sie zuerst y.",
        );
        let request = text!(
            en: "If the mark at {cell} is complete on the paper, say so first.",
            fr: "Si la marque en {cell} est complète sur le papier, dites-le d’abord.",
            de: "Falls das Zeichen auf {cell} vollständig ist, bestätigen Sie das zuerst.",
        );
        cure = Cure {
            in_terminal: question.then(&cure.in_terminal),
            on_page: request.then(&cure.on_page),
        };
    }
    CatalogueEntry {
        kind,
        cause,
        detail: stop.detail.clone(),
        cure,
    }
}

/// Once the match has ended on it.
pub fn ended(stop: &Stop, is_simulated: bool) -> CatalogueEntry {
    let (kind, cause) = cause_of(stop);
    let cure = match stop.cause {
        // Only a program that fails again and again ends a match where somebody is there to help.
        Cause::ProgramFault if is_simulated || stop.robot == Role::Master => files::correct_the_program(),
        Cause::Calibration | Cause::MoveRefused | Cause::Stalled => cure_for(stop, is_simulated),
        _ if is_simulated => Cure {
            in_terminal: text!(
                en: "Try another --seed or --profile.",
                fr: "Essayez un autre --seed ou --profile.",
                de: "Versuchen Sie einen anderen --seed oder ein anderes --profile.",
            ),
            on_page: play_again(),
        },
        _ => {
            let resume = text!(
                en: "Run the same command with --resume, and without --yes.",
                fr: "Relancez la même commande avec --resume, et sans --yes.",
                de: "Führen Sie denselben Befehl mit --resume und ohne --yes aus.",
            );
            let carry_on = text!(
                en: "Then carry on the last match.",
                fr: "Reprenez ensuite le dernier match.",
                de: "Setzen Sie dann das letzte Spiel fort.",
            );
            let cure = cure_for(stop, is_simulated);
            Cure {
                in_terminal: resume.then(&cure.in_terminal),
                on_page: cure.on_page.then(&carry_on),
            }
        }
    };
    CatalogueEntry {
        kind,
        cause,
        detail: stop.detail.clone(),
        cure,
    }
}

fn cause_of(stop: &Stop) -> (&'static str, Text) {
    let robot = the(stop.robot);
    match stop.cause {
        Cause::LostGrid => (
            "lost_grid",
            text!(
                en: "the drawer has lost the grid",
                fr: "le dessinateur a perdu la grille",
                de: "der Zeichner hat das Gitter verloren",
            ),
        ),
        Cause::Lifted => (
            "lifted",
            text!(en: "the drawer was lifted", fr: "le dessinateur a été soulevé", de: "der Zeichner wurde hochgehoben"),
        ),
        Cause::Blocked => (
            "blocked",
            text!(
                en: "the drawer's wheels are blocked",
                fr: "les roues du dessinateur sont bloquées",
                de: "die Räder des Zeichners sind blockiert",
            ),
        ),
        Cause::OffMark => (
            "off_mark",
            text!(
                en: "the drawer is not on its start mark",
                fr: "le dessinateur n’est pas sur son repère de départ",
                de: "der Zeichner steht nicht auf der Startmarkierung",
            ),
        ),
        Cause::ScaledPrint => (
            "scaled_print",
            text!(
                en: "the sheet is not printed at its true size",
                fr: "la feuille n’est pas imprimée à sa taille réelle",
                de: "das Blatt ist nicht in Originalgröße gedruckt",
            ),
        ),
        Cause::InvisiblePrint => (
            "invisible_print",
            text!(
                en: "infrared cannot see the sheet's lines, or the drawer is not on the grid",
                fr: "l’infrarouge ne voit pas les lignes de la feuille, ou le dessinateur n’est pas sur la grille",
                de: "Infrarot sieht die Linien des Blattes nicht, oder der Zeichner steht nicht auf dem Gitter",
            ),
        ),
        Cause::OldPrint => (
            "old_print",
            text!(
                en: "this sheet was printed by an older Morpion",
                fr: "cette feuille a été imprimée par un ancien Morpion",
                de: "dieses Blatt stammt von einem älteren Morpion",
            ),
        ),
        Cause::Restarted => (
            "restarted",
            text!(
                en: "the drawer was restarted, and no longer knows where it is",
                fr: "le dessinateur a redémarré et ne sait plus où il est",
                de: "der Zeichner wurde neu gestartet und weiß nicht mehr, wo er ist",
            ),
        ),
        Cause::ProgramFault => (
            "program_fault",
            text!(robot;
                en: "{robot}'s program failed",
                fr: "{robot} s’est arrêté sur une erreur de son programme",
                de: "{robot} hat wegen eines Programmfehlers angehalten",
            ),
        ),
        Cause::NoAnswer => (
            "no_answer",
            text!(robot; en: "{robot} does not answer", fr: "{robot} ne répond pas", de: "{robot} antwortet nicht"),
        ),
        Cause::LostTrack => (
            "lost_track",
            text!(
                en: "the master's game is not the one in the journal",
                fr: "la partie du maître n’est pas celle qui est enregistrée",
                de: "die Partie des Spielleiters ist nicht die gespeicherte",
            ),
        ),
        Cause::MissedMoves => (
            "missed_moves",
            text!(
                en: "moves were made that the host never saw, and the master has forgotten them",
                fr: "des coups ont été joués sans que Morpion les voie, et le maître les a oubliés",
                de: "es wurden Züge gespielt, die Morpion nie gesehen und der Spielleiter vergessen hat",
            ),
        ),
        Cause::MoveRefused => (
            "move_refused",
            text!(
                en: "the master keeps refusing the computer's move",
                fr: "le maître refuse sans cesse le coup de l’ordinateur",
                de: "der Spielleiter lehnt den Zug des Computers immer wieder ab",
            ),
        ),
        Cause::Stalled => (
            "stalled",
            text!(robot;
                en: "{robot}'s program is stuck",
                fr: "{robot} est coincé dans son programme",
                de: "{robot} steckt in seinem Programm fest",
            ),
        ),
        Cause::WhichMaster => (
            "which_master",
            text!(
                en: "both robots were restarted, and Morpion cannot tell which is the master",
                fr: "les deux robots ont redémarré, et Morpion ne sait pas lequel est le maître",
                de: "beide Roboter wurden neu gestartet, und Morpion weiß nicht, welcher der Spielleiter ist",
            ),
        ),
        Cause::Calibration => (
            "not_calibrated",
            text!(
                en: "the drawer cannot be calibrated",
                fr: "le dessinateur ne peut pas être calibré",
                de: "der Zeichner lässt sich nicht kalibrieren",
            ),
        ),
    }
}

fn cure_for(stop: &Stop, is_simulated: bool) -> Cure {
    match stop.cause {
        Cause::NoAnswer => Cure::from(text!(
            en: "Check its cable and its battery.",
            fr: "Vérifiez son câble et sa batterie.",
            de: "Prüfen Sie Kabel und Akku.",
        )),
        Cause::WhichMaster => Cure::from(text!(
            en: "Press the centre button of the master, for a second.",
            fr: "Appuyez une seconde sur le bouton central du maître.",
            de: "Drücken Sie eine Sekunde lang die mittlere Taste des Spielleiters.",
        )),
        Cause::LostTrack => Cure::from(text!(
            en: "Switch the master off and on, so that it takes the journal's game.",
            fr: "Éteignez et rallumez le maître, pour qu’il reprenne la partie enregistrée.",
            de: "Schalten Sie den Spielleiter aus und ein, damit er die gespeicherte Partie übernimmt.",
        )),
        Cause::MissedMoves => Cure::from(text!(
            en: "That game is closed without them. Play the next on a fresh sheet.",
            fr: "Cette partie est close sans eux. Jouez la suivante sur une feuille neuve.",
            de: "Diese Partie endet ohne sie. Spielen Sie die nächste auf einem neuen Blatt.",
        )),
        Cause::Calibration => Cure {
            in_terminal: text!(
                en: "Try another --seed, or --uncalibrated.",
                fr: "Essayez un autre --seed, ou --uncalibrated.",
                de: "Versuchen Sie einen anderen --seed oder --uncalibrated.",
            ),
            on_page: play_again(),
        },
        Cause::ProgramFault if stop.robot == Role::Master => files::correct_the_program(),
        Cause::Stalled => files::correct_the_program(),
        Cause::MoveRefused => Cure::from(text!(
            en: "Correct the master's program, or give this side to a player that knows its rules.",
            fr: "Corrigez le programme du maître, ou confiez ce camp à un joueur qui connaît ses règles.",
            de: "Berichtigen Sie das Programm des Spielleiters, oder geben Sie diese Seite einem Spieler, der seine Regeln kennt.",
        )),
        Cause::Lifted | Cause::Blocked => put_back(is_simulated, None),
        Cause::Restarted | Cause::ProgramFault => {
            let abandon = text!(
                en: "If the paper shows a mark that the board lacks, abandon the game.",
                fr: "Si le papier montre une marque qui manque à l’écran, abandonnez la partie.",
                de: "Zeigt das Papier ein Zeichen, das auf dem Bildschirm fehlt, brechen Sie die Partie ab.",
            );
            put_back(is_simulated, Some(abandon))
        }
        Cause::OffMark => {
            let print_again = text!(
                en: "It must stand in its outline. If the black block in the sheet's left margin does not reach down to the board's bottom line, print a new sheet.",
                fr: "Il doit être dans son contour. Si le bloc noir de la marge de gauche ne descend pas jusqu’à la ligne du bas du plateau, imprimez une nouvelle feuille.",
                de: "Er muss in seinem Umriss stehen. Reicht der schwarze Block am linken Rand nicht bis zur untersten Linie des Spielfelds, drucken Sie ein neues Blatt.",
            );
            put_back(is_simulated, Some(print_again))
        }
        Cause::ScaledPrint => {
            let print_again = text!(
                en: "First check that the sheet's bar is 100 mm long. If it is not, print at actual size, without \"fit to page\".",
                fr: "Vérifiez d’abord que la barre de la feuille mesure 100 mm. Sinon, imprimez en taille réelle, sans « ajuster à la page ».",
                de: "Prüfen Sie zuerst, ob der Balken auf dem Blatt 100 mm lang ist. Wenn nicht, drucken Sie in Originalgröße, ohne „An Seite anpassen“.",
            );
            put_back(is_simulated, Some(print_again))
        }
        Cause::InvisiblePrint => {
            let print_again = text!(
                en: "If it was there, print the sheet with a laser printer or a photocopier: infrared sees through many inkjet inks.",
                fr: "S’il y était, imprimez au laser ou à la photocopieuse : l’infrarouge traverse bien des encres d’imprimante à jet d’encre.",
                de: "Stand er schon dort, drucken Sie mit Laserdrucker oder Kopierer: Infrarot sieht durch viele Tinten hindurch.",
            );
            put_back(is_simulated, Some(print_again))
        }
        Cause::OldPrint => {
            let print_again = text!(
                en: "First print a new sheet, and stand the master with its nose on the curved line. On the old sheet, the master is in the drawer's way.",
                fr: "Imprimez d’abord une nouvelle feuille, et posez le maître le nez contre l’arc. Sur l’ancienne feuille, le maître gêne le dessinateur.",
                de: "Drucken Sie zuerst ein neues Blatt und stellen Sie den Spielleiter mit der Nase an den Bogen. Auf dem alten Blatt steht er dem Zeichner im Weg.",
            );
            put_back(is_simulated, Some(print_again))
        }
        Cause::LostGrid => {
            let check = text!(
                en: "If it happens again, check that the sheet lies flat and that no cable pulls on the drawer.",
                fr: "Si cela se répète, vérifiez que la feuille est bien à plat et qu’aucun câble ne tire sur le dessinateur.",
                de: "Passiert es wieder, prüfen Sie, ob das Blatt flach liegt und kein Kabel am Zeichner zieht.",
            );
            put_back(is_simulated, Some(check))
        }
    }
}

/// `advice` is for a real drawer alone.
fn put_back(is_simulated: bool, advice: Option<Text>) -> Cure {
    if is_simulated {
        return Cure {
            in_terminal: text!(
                en: "Type p to put it back on its start mark.",
                fr: "Tapez p pour le reposer sur son repère de départ.",
                de: "Tippen Sie p, um ihn auf die Startmarkierung zurückzustellen.",
            ),
            on_page: text!(
                en: "Put it back with the button below.",
                fr: "Replacez-le avec le bouton ci-dessous.",
                de: "Stellen Sie ihn mit der Schaltfläche unten zurück.",
            ),
        };
    }
    let put_back = text!(
        en: "Put the drawer on its start mark and press its centre button.",
        fr: "Posez le dessinateur sur son repère de départ et appuyez sur son bouton central.",
        de: "Stellen Sie den Zeichner auf die Startmarkierung und drücken Sie seine mittlere Taste.",
    );
    match advice {
        Some(advice) => Cure::from(put_back.then(&advice)),
        None => Cure::from(put_back),
    }
}

fn play_again() -> Text {
    text!(
        en: "Play again: other simulated robots may do better.",
        fr: "Rejouez : d’autres robots simulés feront peut-être mieux.",
        de: "Spielen Sie erneut: Andere simulierte Roboter schaffen es vielleicht.",
    )
}
