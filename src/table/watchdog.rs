//! Noticing a class's own program that runs, and gets nowhere.
//!
//! Everything is counted in reads of the robot, of which there are ten a second. So a robot that is away, or a host
//! that was suspended, costs no patience.

use std::time::Duration;

use super::protocol::{HOST_NEAR, phase};
use super::{Cause, Role, Stop, Table};
use crate::game::Cell;
use crate::language::{Text, text};
use crate::node::{Bus, Repeat};

const HEARTBEAT: Duration = Duration::from_millis(400);
/// The master's clock counts `host_near` down. After so many equal reads the host leaves it alone, to see if it does.
const SUSPECT_CLOCK: u32 = 20;
const STOPPED_CLOCK: u32 = 60;
/// For a step that the master takes at its next tick.
const STUCK_PHASE: u32 = 200;
/// For one search or one mark: several times the longest of the built-in programs.
const LONGEST_TASK: u32 = 1200;
/// A strategy may find a free cell by trial and error, but not by trying the same one.
const MAX_SAME_REFUSALS: u32 = 6;

#[derive(Clone, Debug, Default)]
pub struct Watchdog {
    heartbeat: Repeat,
    reads: [u32; 2],
    clock: Streak<i16>,
    phase: Streak<usize>,
    thinking: Streak<(u32, usize)>,
    drawing: Streak<i16>,
    refusals: Streak<(u32, usize, Cell)>,
}

/// How many times in a row the same thing has been seen.
#[derive(Clone, Debug)]
struct Streak<T> {
    seen: Option<T>,
    length: u32,
}

impl<T> Default for Streak<T> {
    fn default() -> Self {
        Self { seen: None, length: 0 }
    }
}

impl<T: PartialEq> Streak<T> {
    /// `None` is nothing to worry about. Returns the length.
    fn see(&mut self, seen: Option<T>) -> u32 {
        let is_the_same = seen.is_some() && seen == self.seen;
        self.length = if is_the_same { self.length + 1 } else { 1 };
        self.seen = seen;
        self.length
    }
}

impl Table {
    /// Keeps the master from playing the computer's moves, unless they are its own.
    pub(super) fn send_heartbeat(&mut self, bus: &mut Bus, now: Duration) {
        // One tick, and not none, so that its clock can still be seen to run.
        let ticks = if self.is_masters_own_turn() { 1 } else { HOST_NEAR };
        if self.watchdog.clock.length < SUSPECT_CLOCK && self.watchdog.heartbeat.is_due(now, HEARTBEAT) {
            self.master.put(bus, "host_near", &[ticks]);
        }
    }

    /// The master must be readable.
    pub(super) fn watch_for_stalls(&mut self, bus: &Bus) {
        for role in Role::BOTH {
            let reads = bus.sessions[self.session_of(role)].reads.1;
            if std::mem::replace(&mut self.watchdog.reads[role as usize], reads) == reads {
                continue;
            }
            let detail = match role {
                Role::Master => self.masters_stall(bus),
                Role::Drawer => self.drawers_stall(),
            };
            if let Some(detail) = detail.filter(|_| self.ending.is_none()) {
                self.halt(Stop::new(Cause::Stalled, role).with_detail(detail), true);
            }
        }
    }

    fn masters_stall(&mut self, bus: &Bus) -> Option<Text> {
        let session = &bus.sessions[self.master.session];
        let is_running = !session.is_halted;
        let ticks = Some(self.master.get("host_near")).filter(|ticks| *ticks != 0 && is_running);
        let has_news_for_the_drawer =
            [phase::ACCEPTED, phase::DRAWING].contains(&self.master.get("phase")) && self.master.get("waiting") == 0;
        let step = (has_news_for_the_drawer && is_running).then_some(self.state.moves.len());
        let turn = (self.is_masters_own_turn() && is_running).then(|| self.turn());
        if self.watchdog.clock.see(ticks) > STOPPED_CLOCK || self.watchdog.phase.see(step) > STUCK_PHASE {
            return Some(self.master.place_in_source(session).colon(&text!(
                en: "it never leaves this place; look for a loop that does not end",
                fr: "il ne sort jamais d’ici ; cherchez une boucle sans fin",
                de: "er kommt hier nie heraus; suchen Sie eine Schleife, die nicht endet",
            )));
        }
        (self.watchdog.thinking.see(turn) > LONGEST_TASK).then(|| {
            text!(
                en: "its search has played no move in two minutes",
                fr: "sa recherche n’a joué aucun coup en deux minutes",
                de: "seine Suche hat in zwei Minuten keinen Zug gespielt",
            )
        })
    }

    fn drawers_stall(&mut self) -> Option<Text> {
        // With no host to relay it, an order may rightly wait for as long as something blocks the infrared.
        let should_be_at_work = self.master.get("waiting") != 0
            && self.stop.is_none()
            && self.is_everyone_there()
            && !self.settings.is_watching;
        let order = should_be_at_work.then(|| self.master.get("order"));
        (self.watchdog.drawing.see(order) > LONGEST_TASK).then(|| {
            text!(
                en: "it has not carried an order out in two minutes",
                fr: "il n’a pas exécuté un ordre en deux minutes",
                de: "er hat einen Auftrag in zwei Minuten nicht ausgeführt",
            )
        })
    }

    /// A person would try another cell. The computer would ask for this one for ever.
    pub(super) fn count_refusal(&mut self, xy: Cell) {
        let (game, moves) = self.turn();
        let player = self.state.player_to_move().clone();
        let refusal = (!player.is_person()).then_some((game, moves, xy));
        if self.watchdog.refusals.see(refusal) < MAX_SAME_REFUSALS {
            return;
        }
        let detail = if self.state.board().at(xy).is_some() {
            text!(
                en: "`{player}` chooses {xy} again and again, which is taken",
                fr: "`{player}` choisit sans cesse {xy}, qui est prise",
                de: "`{player}` wählt immer wieder {xy}, das besetzt ist",
            )
        } else {
            text!(
                en: "`{player}` chooses {xy}, which is free, but the master's rules forbid it",
                fr: "`{player}` choisit {xy}, qui est libre, mais les règles du maître l’interdisent",
                de: "`{player}` wählt das freie Feld {xy}, doch die Regeln des Spielleiters verbieten es",
            )
        };
        self.halt(Stop::new(Cause::MoveRefused, Role::Master).with_detail(detail), true);
    }
}
