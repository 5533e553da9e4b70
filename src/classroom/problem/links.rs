//! The catalogue: ports and sockets that are missing, or do not open.

use std::io;

use super::{CatalogueEntry, Cure};
use crate::message::{Text, text};
use crate::robots::transport::{LinkError, OpenError, PortConflict};

pub fn no_robot() -> CatalogueEntry {
    let cause = text!(
        en: "no Thymio or dongle is plugged in",
        fr: "aucun Thymio ni dongle n’est branché",
        de: "kein Thymio und kein Dongle ist angeschlossen",
    );
    let plug_in = text!(
        en: "Plug in a robot that is switched on, with a cable that carries data, or a dongle. If Thymio Suite or the Thymio 2 Device Manager was open, close it and plug the cable in again.",
        fr: "Branchez un robot allumé, avec un câble qui transmet les données, ou un dongle. Si Thymio Suite ou le Thymio 2 Device Manager était ouvert, fermez-le et rebranchez le câble.",
        de: "Schließen Sie einen eingeschalteten Roboter mit einem Datenkabel an, oder einen Dongle. Falls Thymio Suite oder der Thymio 2 Device Manager offen war: schließen und das Kabel neu einstecken.",
    );
    let simulate = text!(
        en: "To play without robots: morpion play --sim",
        fr: "Pour jouer sans robots : morpion play --sim",
        de: "Ohne Roboter spielen: morpion play --sim",
    );
    CatalogueEntry::new(
        "no_robot",
        cause,
        Cure {
            in_terminal: plug_in.then(&simulate),
            on_page: plug_in,
        },
    )
}

pub fn no_room(error: &io::Error) -> CatalogueEntry {
    let cause = text!(
        en: "the page cannot be opened to the room",
        fr: "la page ne peut pas être ouverte à la classe",
        de: "die Seite lässt sich nicht für den Raum öffnen",
    );
    let cure = text!(
        en: "Connect this computer to the room's network.",
        fr: "Connectez cet ordinateur au réseau de la salle.",
        de: "Verbinden Sie diesen Computer mit dem Netz des Raums.",
    );
    CatalogueEntry::new("no_room", cause, cure).with_detail(Text::verbatim(error))
}

pub fn unopened(LinkError { endpoint, cause }: &LinkError) -> CatalogueEntry {
    let kind = if matches!(cause, OpenError::NoPermission(_)) {
        "no_permission"
    } else {
        "cannot_open"
    };
    let clause = text!(
        en: "cannot open {endpoint}",
        fr: "impossible d’ouvrir {endpoint}",
        de: "der Anschluss {endpoint} lässt sich nicht öffnen",
    );
    let mut cure = cure_for(cause);
    // A browser does not say why it could not open a port.
    if endpoint.is_of_a_browser() && matches!(cause, OpenError::Refused(_)) {
        cure.on_page = cure.on_page.then(&text!(
            en: "On Linux, ask an administrator whether this account is in the group “dialout”.",
            fr: "Sous Linux, demandez à un administrateur si ce compte est dans le groupe « dialout ».",
            de: "Fragen Sie unter Linux die Administration, ob dieses Konto zur Gruppe „dialout“ gehört.",
        ));
    }
    CatalogueEntry::new(kind, clause, cure).with_detail(detail_of(cause))
}

fn detail_of(cause: &OpenError) -> Text {
    match cause {
        OpenError::Socket(words)
        | OpenError::NoPermission(words)
        | OpenError::Refused(words)
        | OpenError::Missing(words) => Text::verbatim(words),
        OpenError::NoThymio => text!(
            en: "no Thymio is plugged in",
            fr: "aucun Thymio n’est branché",
            de: "kein Thymio ist angeschlossen",
        ),
        OpenError::SeveralThymios(ports) => {
            let ports = ports.join(", ");
            text!(
                en: "several Thymios are plugged in: {ports}",
                fr: "plusieurs Thymio sont branchés : {ports}",
                de: "mehrere Thymios sind angeschlossen: {ports}",
            )
        }
    }
}

fn cure_for(cause: &OpenError) -> Cure {
    match cause {
        OpenError::Socket(_) => Cure::from(text!(
            en: "Check the host and the port, and that the simulator or Aseba switch there is running.",
            fr: "Vérifiez l’hôte et le port, et que le simulateur ou le switch Aseba y tourne.",
            de: "Prüfen Sie Host und Port, und ob dort der Simulator oder Aseba-Switch läuft.",
        )),
        OpenError::NoPermission(_) => Cure {
            in_terminal: text!(
                en: "Install hardware-notes/70-thymio.rules in /etc/udev/rules.d and plug the cable in again, or join the `dialout` group and log in again.",
                fr: "Installez hardware-notes/70-thymio.rules dans /etc/udev/rules.d et rebranchez le câble, ou rejoignez le groupe `dialout` et rouvrez votre session.",
                de: "Installieren Sie hardware-notes/70-thymio.rules in /etc/udev/rules.d und stecken Sie das Kabel neu ein, oder treten Sie der Gruppe `dialout` bei und melden Sie sich neu an.",
            ),
            on_page: text!(
                en: "This account may not use the port. Ask an administrator to add you to the group “dialout”, or to install 70-thymio.rules. Then log in again.",
                fr: "Ce compte n’a pas accès au port. Demandez à un administrateur de vous ajouter au groupe « dialout » ou d’installer 70-thymio.rules, puis rouvrez votre session.",
                de: "Dieses Konto darf den Anschluss nicht benutzen. Lassen Sie sich zur Gruppe „dialout“ hinzufügen oder 70-thymio.rules installieren. Melden Sie sich dann neu an.",
            ),
        },
        OpenError::Refused(_) => Cure::from(text!(
            en: "If that is a Thymio's port, another program may hold it. Close Thymio Suite, the Thymio 2 Device Manager (an icon near the clock), Aseba Studio and any other Morpion.",
            fr: "Si c’est le port d’un Thymio, un autre programme le retient peut-être. Fermez Thymio Suite, le Thymio 2 Device Manager (une icône près de l’horloge), Aseba Studio et tout autre Morpion.",
            de: "Gehört der Anschluss einem Thymio, belegt ihn wohl ein anderes Programm. Schließen Sie Thymio Suite, den Thymio 2 Device Manager (ein Symbol neben der Uhr), Aseba Studio und jedes andere Morpion.",
        )),
        OpenError::Missing(_) | OpenError::NoThymio => {
            let plug_in = text!(
                en: "Switch the robot on and plug it in.",
                fr: "Allumez le robot et branchez-le.",
                de: "Schalten Sie den Roboter ein und schließen Sie ihn an.",
            );
            let doctor = text!(
                en: "`morpion doctor` lists the ports, and what may be in the way.",
                fr: "`morpion doctor` liste les ports, et ce qui peut gêner.",
                de: "`morpion doctor` zeigt die Anschlüsse und was im Weg sein kann.",
            );
            Cure {
                in_terminal: plug_in.then(&doctor),
                on_page: plug_in,
            }
        }
        OpenError::SeveralThymios(_) => Cure {
            in_terminal: text!(
                en: "Name one of those ports.",
                fr: "Indiquez l’un de ces ports.",
                de: "Nennen Sie einen dieser Anschlüsse.",
            ),
            on_page: text!(
                en: "Unplug the robots that are not playing.",
                fr: "Débranchez les robots qui ne jouent pas.",
                de: "Ziehen Sie die Roboter ab, die nicht mitspielen.",
            ),
        },
    }
}

pub fn conflict(conflict: PortConflict) -> CatalogueEntry {
    match conflict {
        PortConflict::ThymioSuite => CatalogueEntry::new(
            "thymio_suite",
            text!(en: "Thymio Suite is running", fr: "Thymio Suite est ouvert", de: "Thymio Suite läuft"),
            text!(
                en: "Close Thymio Suite, the Thymio 2 Device Manager (an icon near the clock), Aseba Studio and any other Morpion, then unplug the cable and plug it in again.",
                fr: "Fermez Thymio Suite, le Thymio 2 Device Manager (une icône près de l’horloge), Aseba Studio et tout autre Morpion, puis débranchez et rebranchez le câble.",
                de: "Schließen Sie Thymio Suite, den Thymio 2 Device Manager (ein Symbol neben der Uhr), Aseba Studio und jedes andere Morpion, und stecken Sie das Kabel neu ein.",
            ),
        ),
        PortConflict::ModemManager => CatalogueEntry::new(
            "modem_manager",
            text!(
                en: "ModemManager may take a Thymio for a modem",
                fr: "ModemManager peut prendre un Thymio pour un modem",
                de: "ModemManager kann einen Thymio für ein Modem halten",
            ),
            Cure {
                in_terminal: text!(
                    en: "Install hardware-notes/70-thymio.rules in /etc/udev/rules.d and plug the cable in again.",
                    fr: "Installez hardware-notes/70-thymio.rules dans /etc/udev/rules.d et rebranchez le câble.",
                    de: "Installieren Sie hardware-notes/70-thymio.rules in /etc/udev/rules.d und stecken Sie das Kabel neu ein.",
                ),
                on_page: text!(
                    en: "If a robot does not answer, ask an administrator to install 70-thymio.rules in /etc/udev/rules.d.",
                    fr: "Si un robot ne répond pas, demandez à un administrateur d’installer 70-thymio.rules dans /etc/udev/rules.d.",
                    de: "Falls ein Roboter nicht antwortet, lassen Sie 70-thymio.rules in /etc/udev/rules.d installieren.",
                ),
            },
        ),
    }
}
