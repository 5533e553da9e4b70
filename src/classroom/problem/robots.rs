//! The catalogue: what is wrong with one robot.

use super::{CatalogueEntry, Cure, RobotProblem, files, the};
use crate::message::{Text, text};
use crate::robots::bus::NodeError;
use crate::robots::bus::flasher::FlashError;
use crate::robots::bus::loaded_program::RobotError;
use crate::robots::table::Role;

pub fn entry(problem: &RobotProblem, role: Option<Role>) -> CatalogueEntry {
    let robot = role.map_or_else(|| text!(en: "the robot", fr: "le robot", de: "der Roboter"), the);
    match problem {
        RobotProblem::Unusable(error) => unusable(error),
        RobotProblem::SameNodeId => {
            let by_cable = text!(
                en: "Connect one of them by cable.",
                fr: "Branchez l’un des deux par câble.",
                de: "Schließen Sie einen davon per Kabel an.",
            );
            let renumber = text!(
                en: "Or give it another id: run `call _rf.nodeid(2)` on it in Aseba Studio, and restart it.",
                fr: "Ou changez son numéro : exécutez `call _rf.nodeid(2)` dessus dans Aseba Studio, et redémarrez-le.",
                de: "Oder geben Sie ihm eine andere Nummer: `call _rf.nodeid(2)` in Aseba Studio ausführen und ihn neu starten.",
            );
            let cause = text!(
                en: "two robots answer with this node id",
                fr: "deux robots répondent avec ce numéro",
                de: "zwei Roboter antworten mit dieser Nummer",
            );
            CatalogueEntry::new(
                "same_node_id",
                cause,
                Cure {
                    in_terminal: by_cable.then(&renumber),
                    on_page: by_cable,
                },
            )
        }
        RobotProblem::PoorLink { answered_percent } => CatalogueEntry::new(
            "poor_link",
            text!(
                en: "only {answered_percent} % of questions are answered",
                fr: "seules {answered_percent} % des questions reçoivent une réponse",
                de: "nur {answered_percent} % der Anfragen werden beantwortet",
            ),
            come_nearer(),
        ),
        RobotProblem::LowBattery { volts } => CatalogueEntry::new(
            "low_battery",
            with_decimal_comma(text!(
                en: "the robot's battery is low, at {volts} V",
                fr: "la batterie du robot est faible, à {volts} V",
                de: "der Akku des Roboters ist fast leer, bei {volts} V",
            )),
            text!(
                en: "Charge it by its USB cable before you play or flash.",
                fr: "Rechargez-le par son câble USB avant de jouer ou d’y enregistrer un programme.",
                de: "Laden Sie ihn vor dem Spielen oder Flashen über das USB-Kabel.",
            ),
        ),
        RobotProblem::ProgramMayRun => CatalogueEntry::new(
            "no_answer",
            text!(
                en: "the robot did not confirm that its program has stopped",
                fr: "le robot n’a pas confirmé l’arrêt de son programme",
                de: "der Roboter hat den Halt seines Programms nicht bestätigt",
            ),
            switch_off(),
        ),
        RobotProblem::MotorsMayRun => CatalogueEntry::new(
            "motors",
            text!(robot;
                en: "{robot} did not confirm that its motors have stopped",
                fr: "{robot} n’a pas confirmé l’arrêt de ses moteurs",
                de: "{robot} hat den Halt seiner Motoren nicht bestätigt",
            ),
            switch_off(),
        ),
        RobotProblem::Flash(error) => not_flashed(error),
    }
}

pub fn unusable(error: &RobotError) -> CatalogueEntry {
    match error {
        RobotError::Node(error) => not_found(error),
        RobotError::NotAThymio(name) => CatalogueEntry::new(
            "not_a_thymio",
            text!(
                en: "the node there is `{name}`, not a Thymio II",
                fr: "ce qui répond est `{name}`, et non un Thymio II",
                de: "dort antwortet `{name}`, kein Thymio II",
            ),
            Cure {
                in_terminal: text!(
                    en: "Give the target of a Thymio II, or of a simulator of one.",
                    fr: "Donnez la cible d’un Thymio II, ou d’un simulateur de Thymio II.",
                    de: "Geben Sie das Ziel eines Thymio II oder eines Simulators davon an.",
                ),
                on_page: text!(
                    en: "Unplug it, and use a Thymio II.",
                    fr: "Débranchez-le, et prenez un Thymio II.",
                    de: "Ziehen Sie das Gerät ab und nehmen Sie einen Thymio II.",
                ),
            },
        ),
        RobotError::FirmwareTooOld => CatalogueEntry::new(
            "old_firmware",
            text!(
                en: "the robot's firmware is older than version 9",
                fr: "le micrologiciel du robot est antérieur à la version 9",
                de: "die Firmware des Roboters ist älter als Version 9",
            ),
            text!(
                en: "Update it with the firmware upgrader of Aseba 1.6. Thymio Suite may not take so old a robot.",
                fr: "Mettez-le à jour avec l’outil de mise à jour d’Aseba 1.6. Thymio Suite peut refuser un robot si ancien.",
                de: "Aktualisieren Sie sie mit dem Firmware-Upgrader von Aseba 1.6. Thymio Suite nimmt so alte Roboter womöglich nicht an.",
            ),
        ),
        RobotError::Program(error) => files::program(error),
    }
}

fn not_found(error: &NodeError) -> CatalogueEntry {
    let listed = |ids: &[u16]| ids.iter().map(|id| format!("#{id}")).collect::<Vec<_>>().join(", ");
    let find_again = text!(
        en: "Switch both robots on, and examine the robots again.",
        fr: "Allumez les deux robots, puis réexaminez les robots.",
        de: "Schalten Sie beide Roboter ein und prüfen Sie die Roboter erneut.",
    );
    let (cause, cure) = match error {
        NodeError::NoAnswer => (
            text!(
                en: "nothing answers there in Aseba",
                fr: "aucun robot ne répond sur ce port",
                de: "dort antwortet nichts in Aseba",
            ),
            Cure::from(text!(
                en: "Check that the robot is on and that this is its port. Close Thymio Suite and Aseba Studio.",
                fr: "Vérifiez que le robot est allumé et que c’est bien son port. Fermez Thymio Suite et Aseba Studio.",
                de: "Prüfen Sie, ob der Roboter eingeschaltet und das sein Anschluss ist. Schließen Sie Thymio Suite und Aseba Studio.",
            )),
        ),
        NodeError::NoSuchNode { wanted, found } => {
            let found = listed(found);
            let in_terminal = text!(
                en: "Switch that robot on, or end the target with one of those ids.",
                fr: "Allumez ce robot, ou terminez la cible par l’un de ces numéros.",
                de: "Schalten Sie diesen Roboter ein, oder hängen Sie eine dieser Nummern an das Ziel an.",
            );
            let cause = text!(
                en: "node {wanted} does not answer there, only {found}",
                fr: "le robot {wanted} n’y répond pas, seulement {found}",
                de: "der Roboter {wanted} antwortet dort nicht, nur {found}",
            );
            (
                cause,
                Cure {
                    in_terminal,
                    on_page: find_again,
                },
            )
        }
        NodeError::SeveralNodes(found) => {
            let found = listed(found);
            let in_terminal = text!(
                en: "End the target with one of those ids, as in ser:COM3#1.",
                fr: "Terminez la cible par l’un de ces numéros, comme ser:COM3#1.",
                de: "Hängen Sie eine dieser Nummern an das Ziel an, wie in ser:COM3#1.",
            );
            let on_page = text!(
                en: "Switch off the robots that are not playing.",
                fr: "Éteignez les robots qui ne jouent pas.",
                de: "Schalten Sie die Roboter aus, die nicht mitspielen.",
            );
            let cause = text!(
                en: "several nodes answer there: {found}",
                fr: "plusieurs robots y répondent : {found}",
                de: "dort antworten mehrere Roboter: {found}",
            );
            (cause, Cure { in_terminal, on_page })
        }
        NodeError::NoDescription => (
            text!(
                en: "the node answers, but never describes itself completely",
                fr: "le robot répond, mais ne se décrit jamais en entier",
                de: "der Roboter antwortet, beschreibt sich aber nie vollständig",
            ),
            Cure::from(come_nearer().then(&text!(
                en: "Two robots with one node id do this too: switch one off.",
                fr: "Deux robots de même numéro font cela aussi : éteignez-en un.",
                de: "Zwei Roboter mit derselben Nummer tun das auch: Schalten Sie einen aus.",
            ))),
        ),
    };
    CatalogueEntry::new("no_answer", cause, cure)
}

fn not_flashed(error: &FlashError) -> CatalogueEntry {
    let cause = match error {
        FlashError::Robot(error) => return unusable(error),
        FlashError::Interrupted => text!(
            en: "it stopped answering, or was restarted",
            fr: "il a cessé de répondre, ou a redémarré",
            de: "er antwortet nicht mehr oder wurde neu gestartet",
        ),
        FlashError::Unconfirmed => text!(
            en: "it never confirmed that it had stored the program",
            fr: "il n’a jamais confirmé avoir enregistré le programme",
            de: "er hat das Speichern des Programms nie bestätigt",
        ),
        FlashError::Refused(fault) => text!(en: "it reports", fr: "il signale", de: "er meldet").colon(&fault.text()),
    };
    let cure = text!(
        en: "Charge its battery, connect it by cable, and flash again.",
        fr: "Rechargez sa batterie, branchez-le par câble, et recommencez.",
        de: "Laden Sie seinen Akku, schließen Sie ihn per Kabel an und flashen Sie erneut.",
    );
    CatalogueEntry::new("not_flashed", cause, cure)
}

fn with_decimal_comma(clause: Text) -> Text {
    Text {
        fr: clause.fr.replace('.', ","),
        de: clause.de.replace('.', ","),
        ..clause
    }
}

fn come_nearer() -> Text {
    text!(
        en: "Bring the robot nearer to the dongle, or use a cable.",
        fr: "Rapprochez le robot du dongle, ou prenez un câble.",
        de: "Stellen Sie den Roboter näher an den Dongle oder nehmen Sie ein Kabel.",
    )
}

fn switch_off() -> Text {
    text!(
        en: "If it moves, lift it and hold its centre button for three seconds.",
        fr: "S’il roule, soulevez-le et tenez son bouton central trois secondes.",
        de: "Falls er fährt, heben Sie ihn hoch und halten Sie seine mittlere Taste drei Sekunden gedrückt.",
    )
}
