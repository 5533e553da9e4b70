//! The causes and cures of a table's stops.

use super::entry::{CatalogueEntry, Cure};
use super::files;
use super::robots::robot_name;
use crate::message::{Text, text};
use crate::robots::table::{Cause, Role, Stop};

/// The catalogue entry for a stop while the table waits for somebody to fix the cause.
pub fn waiting(stop: &Stop, is_simulated: bool) -> CatalogueEntry {
    let (kind, cause) = cause_of(stop);
    let mut cure = cure_for(stop, is_simulated);
    if let Some(cell) = stop.unsure_of {
        let question = text!("stop.ask_about_mark.in_terminal", cell);
        let request = text!("stop.ask_about_mark.on_page", cell);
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

/// The catalogue entry for a stop that has ended the match.
pub fn ended(stop: &Stop, is_simulated: bool) -> CatalogueEntry {
    let (kind, cause) = cause_of(stop);
    let cure = match stop.cause {
        // A program fault ends an attended match only if it keeps recurring, so the program needs correcting.
        Cause::ProgramFault if is_simulated || stop.robot == Role::Master => files::correct_the_program(),
        Cause::Calibration | Cause::MoveRefused | Cause::Stalled => cure_for(stop, is_simulated),
        _ if is_simulated => Cure {
            in_terminal: text!("stop.other_seed"),
            on_page: play_again(),
        },
        _ => {
            let resume = text!("stop.resume.in_terminal");
            let carry_on = text!("stop.resume.on_page");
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
    let robot = robot_name(stop.robot);
    match stop.cause {
        Cause::LostGrid => ("lost_grid", text!("stop.cause.lost_grid")),
        Cause::Lifted => ("lifted", text!("stop.cause.lifted")),
        Cause::Blocked => ("blocked", text!("stop.cause.blocked")),
        Cause::OffMark => ("off_mark", text!("stop.cause.off_mark")),
        Cause::ScaledPrint => ("scaled_print", text!("stop.cause.scaled_print")),
        Cause::InvisiblePrint => ("invisible_print", text!("stop.cause.invisible_print")),
        Cause::OldPrint => ("old_print", text!("stop.cause.old_print")),
        Cause::Restarted => ("restarted", text!("stop.cause.restarted")),
        Cause::ProgramFault => ("program_fault", text!("stop.cause.program_failed", robot)),
        Cause::NoAnswer => ("no_answer", text!("stop.cause.no_answer", robot)),
        Cause::LostTrack => ("lost_track", text!("stop.cause.other_game")),
        Cause::MissedMoves => ("missed_moves", text!("stop.cause.moves_lost")),
        Cause::MoveRefused => ("move_refused", text!("stop.cause.move_refused")),
        Cause::Stalled => ("stalled", text!("stop.cause.stuck", robot)),
        Cause::WhichMaster => ("which_master", text!("stop.cause.roles_unknown")),
        Cause::Calibration => ("not_calibrated", text!("stop.cause.not_calibrated")),
    }
}

fn cure_for(stop: &Stop, is_simulated: bool) -> Cure {
    match stop.cause {
        Cause::NoAnswer => Cure::from(text!("stop.cure.no_answer")),
        Cause::WhichMaster => Cure::from(text!("stop.cure.roles_unknown")),
        Cause::LostTrack => Cure::from(text!("stop.cure.other_game")),
        Cause::MissedMoves => Cure::from(text!("stop.cure.moves_lost")),
        Cause::Calibration => Cure {
            in_terminal: text!("stop.cure.not_calibrated"),
            on_page: play_again(),
        },
        Cause::ProgramFault if stop.robot == Role::Master => files::correct_the_program(),
        Cause::Stalled => files::correct_the_program(),
        Cause::MoveRefused => Cure::from(text!("stop.cure.move_refused")),
        Cause::Lifted | Cause::Blocked => put_back(is_simulated, None),
        Cause::Restarted | Cause::ProgramFault => {
            let abandon = text!("stop.cure.unknown_mark");
            put_back(is_simulated, Some(abandon))
        }
        Cause::OffMark => {
            let print_again = text!("stop.cure.off_mark");
            put_back(is_simulated, Some(print_again))
        }
        Cause::ScaledPrint => {
            let print_again = text!("stop.cure.scaled_print");
            put_back(is_simulated, Some(print_again))
        }
        Cause::InvisiblePrint => {
            let print_again = text!("stop.cure.invisible_print");
            put_back(is_simulated, Some(print_again))
        }
        Cause::OldPrint => {
            let print_again = text!("stop.cure.old_print");
            put_back(is_simulated, Some(print_again))
        }
        Cause::LostGrid => {
            let check = text!("stop.cure.lost_grid");
            put_back(is_simulated, Some(check))
        }
    }
}

/// The cure that asks for the drawer to be put back on its start mark. `advice` is appended only for a real drawer.
fn put_back(is_simulated: bool, advice: Option<Text>) -> Cure {
    if is_simulated {
        return Cure {
            in_terminal: text!("stop.put_back.simulated_in_terminal"),
            on_page: text!("stop.put_back.simulated_on_page"),
        };
    }
    let put_back = text!("stop.put_back.real");
    match advice {
        Some(advice) => Cure::from(put_back.then(&advice)),
        None => Cure::from(put_back),
    }
}

fn play_again() -> Text {
    text!("stop.play_again")
}
