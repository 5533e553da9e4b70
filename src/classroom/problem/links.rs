//! The causes and cures of ports and sockets that are missing or cannot be opened.

use std::io;

use super::entry::{CatalogueEntry, Cure};
use crate::message::{Text, text};
use crate::robots::transport::{LinkError, OpenError, PortConflict};

pub fn no_robot() -> CatalogueEntry {
    let cause = text!("problem.no_robot.cause");
    let plug_in = text!("problem.no_robot.cure");
    let simulate = text!("problem.no_robot.simulator_hint");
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
    let cause = text!("problem.no_room.cause");
    let cure = text!("problem.no_room.cure");
    CatalogueEntry::new("no_room", cause, cure).with_detail(Text::of_system_error(error))
}

pub fn unopened(LinkError { endpoint, cause }: &LinkError) -> CatalogueEntry {
    let kind = if matches!(cause, OpenError::NoPermission(_)) {
        "no_permission"
    } else {
        "cannot_open"
    };
    let clause = text!("problem.port.cannot_open", endpoint);
    let mut cure = cure_for(cause);
    // A browser does not say why it could not open a port, so the cure also mentions group permissions.
    if endpoint.is_of_a_browser() && matches!(cause, OpenError::Refused(_)) {
        cure.on_page = cure.on_page.then(&text!("problem.port.ask_about_group"));
    }
    CatalogueEntry::new(kind, clause, cure).with_detail(detail_of(cause))
}

fn detail_of(cause: &OpenError) -> Text {
    match cause {
        OpenError::Socket(words)
        | OpenError::NoPermission(words)
        | OpenError::Refused(words)
        | OpenError::Missing(words) => Text::verbatim(words),
        OpenError::NoThymio => text!("problem.port.no_thymio"),
        OpenError::SeveralThymios(ports) => {
            let ports = ports.join(", ");
            text!("problem.port.several_thymios", ports)
        }
    }
}

fn cure_for(cause: &OpenError) -> Cure {
    match cause {
        OpenError::Socket(_) => Cure::from(text!("problem.port.tcp.cure")),
        OpenError::NoPermission(_) => Cure {
            in_terminal: text!("problem.port.forbidden.cure_in_terminal"),
            on_page: text!("problem.port.forbidden.cure_on_page"),
        },
        OpenError::Refused(_) => Cure::from(text!("problem.port.busy.cure")),
        OpenError::Missing(_) | OpenError::NoThymio => {
            let plug_in = text!("problem.port.plug_in");
            let doctor = text!("problem.port.doctor_hint");
            Cure {
                in_terminal: plug_in.then(&doctor),
                on_page: plug_in,
            }
        }
        OpenError::SeveralThymios(_) => Cure {
            in_terminal: text!("problem.port.several_thymios.cure_in_terminal"),
            on_page: text!("problem.port.several_thymios.cure_on_page"),
        },
    }
}

pub fn conflict(conflict: PortConflict) -> CatalogueEntry {
    match conflict {
        PortConflict::ThymioSuite => CatalogueEntry::new(
            "thymio_suite",
            text!("problem.thymio_suite.cause"),
            text!("problem.thymio_suite.cure"),
        ),
        PortConflict::ModemManager => CatalogueEntry::new(
            "modem_manager",
            text!("problem.modem_manager.cause"),
            Cure {
                in_terminal: text!("problem.modem_manager.cure_in_terminal"),
                on_page: text!("problem.modem_manager.cure_on_page"),
            },
        ),
    }
}
