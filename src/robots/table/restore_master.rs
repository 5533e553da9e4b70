//! Giving a master the state of the match: when it begins, and whenever the master has lost it.
//!
//! The state is written with the master frozen, and a ticketed command then sets it going. So a repeated
//! write can never undo a move.

use std::time::Duration;

use super::protocol::{self, Command, HOST_NEAR, Order, drawer_state, phase, result, sign};
use super::{Cause, Event, GameStage, Role, Stop, Table, Via};
use crate::games::rules::{Cell, Finish, Mark};
use crate::robots::bus::{Bus, Repeat};

const RESEND: Duration = Duration::from_millis(300);

#[derive(Clone, Debug, Default)]
pub struct Restoration {
    /// The master has been playing on its own, so its state is the one to keep.
    pub is_adopting: bool,
    /// Whether the drawer has been read since the master was found empty.
    has_asked_drawer: bool,
    /// The drawer's `order` and `inked` when the master was last followed.
    drawer_then: Option<(i16, i16)>,
    resend: Repeat,
}

impl Table {
    /// Whether the master holds this match and is running it.
    pub(super) fn restore_master(&mut self, bus: &mut Bus, now: Duration) -> bool {
        let holds_match = self.master_state.match_id == self.settings.match_id;
        if holds_match && !self.is_frozen() {
            let drawer_now = self
                .drawer
                .is_readable()
                .then_some((self.drawer_state.order, self.drawer_state.inked));
            let drawer_then = drawer_now.or(self.restoration.drawer_then);
            self.restoration = Restoration {
                drawer_then,
                ..Restoration::default()
            };
            self.announce_ready();
            return self.is_ready;
        }
        let has_lost_both = self.supervision[Role::Drawer as usize].is_reload_untold;
        if holds_match && has_lost_both && self.state.stage == GameStage::Playing {
            // The paper may show moves that neither robot remembers. People must hear so before anyone moves again.
            if self.drawer.is_readable() {
                self.announce_ready();
                self.watch_drawer(bus);
            }
            return false;
        }
        if holds_match {
            if self.commands.is_empty() {
                self.commands.push_back(Command::SetPhase(self.restored_phase()));
            }
            self.send_commands(bus, now);
            return false;
        }
        self.commands.clear();
        self.ticket = None;
        if !std::mem::replace(&mut self.restoration.has_asked_drawer, true) {
            self.drawer.refresh(bus);
        } else if self.drawer.is_readable() && self.restoration.resend.is_due(now, RESEND) {
            if self.restoration.is_adopting {
                self.master.put(bus, "match", &[self.settings.match_id]);
            } else {
                self.write_state(bus);
            }
        }
        false
    }

    fn announce_ready(&mut self) {
        if !self.is_ready && self.drawer.is_readable() {
            self.is_ready = true;
            self.emit(Event::Ready);
            self.seat_players();
        }
    }

    /// A master that was left running has its own idea of who plays. The command line adds to it.
    fn seat_players(&mut self) {
        let on_master = [0, 1].map(|side| self.master_state.computer[side]);
        let wanted = [0, 1].map(|side| on_master[side] || !self.settings.players[side].is_person());
        if wanted != on_master {
            self.commands.push_back(Command::SetComputer(wanted));
        }
    }

    fn restored_phase(&self) -> i16 {
        let is_ordered = |(mark, cell)| Order::from_number(self.master_state.order) == Some(Order::Mark(mark, cell));
        match self.state.stage {
            GameStage::Ended | GameStage::Parked => phase::BETWEEN_GAMES,
            _ if self.state.undrawn().is_some_and(|mark| !is_ordered(mark)) => phase::ACCEPTED,
            // With nothing left to draw, this leads straight on to the next turn or to the game's end.
            _ => phase::DRAWING,
        }
    }

    fn drawers_mark(&self) -> Option<(Mark, Cell)> {
        if let Some(Order::Mark(mark, cell)) = self.drawer_state.last_order() {
            Some((mark, cell))
        } else {
            None
        }
    }

    fn is_inked(&self, cell: Cell) -> bool {
        protocol::is_inked(self.drawer_state.inked, cell)
    }

    /// Whether a game has begun, and the drawer has yet to hear of it. What it has inked is then of the last game.
    fn is_drawer_still_home(&self) -> bool {
        self.state.stage == GameStage::Playing
            && self.state.drawn == 0
            && self.drawer_state.last_order() == Some(Order::GoHome)
    }

    /// The master may have accepted a move, and the drawer begun it, in the moment before the master was lost.
    fn learn_from_the_drawer(&mut self) {
        // Before this game's first mark, the drawer may also still be at one of the last game.
        let board = self.state.board();
        let follows_the_record = |(mark, cell): &(Mark, Cell)| {
            let is_first_mark_in_doubt = self.state.drawn == 0
                && Cell::all().any(|other| other != *cell && self.is_inked(other) != board.at(other).is_some());
            self.state.allows(*mark, *cell) && !is_first_mark_in_doubt
        };
        if let Some((mark, cell)) = self.drawers_mark().filter(follows_the_record) {
            if let Some((_, xy)) = self.state.undrawn() {
                self.emit(Event::Drawn { xy, via: Via::Infrared });
            }
            self.accept(mark, cell);
        }
        // A drawer that was sent home in this game had finished every mark that it began.
        let was_sent_home = self.state.drawn > 0 && self.drawer_state.last_order() == Some(Order::GoHome);
        if let Some((_, xy)) = self
            .state
            .undrawn()
            .filter(|(_, cell)| was_sent_home && self.is_inked(*cell))
        {
            self.emit(Event::Drawn { xy, via: Via::Infrared });
        }
    }

    /// Whether the drawer has drawn what the match state lacks.
    fn has_missed_moves(&self) -> bool {
        if self.is_drawer_still_home() {
            // Unless it has not stirred since, it may as well have been through all of this game.
            let order = self.drawer_state.order;
            let inked = self.drawer_state.inked;
            return inked != 0 && self.restoration.drawer_then != Some((order, inked));
        }
        // Within this game it can only be at the last mark that was drawn, or at the one after it.
        let mut latest_moves = self.state.moves.iter().skip(self.state.drawn.saturating_sub(1));
        let is_at_another_mark = self
            .drawers_mark()
            .is_some_and(|mark| self.state.stage == GameStage::Parked || !latest_moves.any(|latest| *latest == mark));
        let last_drawn = self.state.moves.iter().take(self.state.drawn).next_back();
        let is_in_another_game = self.state.stage == GameStage::Playing
            && last_drawn.is_some_and(|(_, cell)| match self.drawer_state.last_order() {
                Some(Order::NewGame) => true,
                // Only a new game makes it forget a mark.
                Some(Order::GoHome) => !self.is_inked(*cell),
                _ => false,
            });
        is_at_another_mark || is_in_another_game || self.state.board().free_cells().any(|cell| self.is_inked(cell))
    }

    fn write_state(&mut self, bus: &mut Bus) {
        self.learn_from_the_drawer();
        if self.has_missed_moves() {
            self.halt(Stop::new(Cause::MissedMoves, Role::Master), false);
            self.close_game();
        }
        let record = &self.state;
        let taken = self.drawer_state.order;
        // Until the next move is accepted, a moving drawer may be drawing the last mark again.
        let is_moving = self.drawer_state.state == drawer_state::MOVING;
        let is_mark_under_way = self
            .drawers_mark()
            .is_some_and(|mark| record.undrawn().map_or(is_moving, |undrawn| undrawn == mark));
        let (order, waiting) = match record.stage {
            GameStage::Playing if record.moves.is_empty() || self.is_drawer_still_home() => {
                (Order::NewGame.number_after(taken), true)
            }
            GameStage::Ended => (Order::GoHome.number_after(taken), true),
            _ => (taken, is_mark_under_way),
        };
        let board = record.board();
        let result = match record.finish() {
            Some(Finish::Win(mark)) => sign(mark),
            Some(Finish::Draw) => result::DRAW,
            None if record.was_abandoned => result::ABANDONED,
            None => result::UNDECIDED,
        };
        let score = record.decided_score();
        let players = if self.is_ready {
            &record.players
        } else {
            &self.settings.players
        };
        self.master.put_together(
            bus,
            &[
                ("phase", &[phase::FROZEN]),
                (
                    "board",
                    &Cell::all()
                        .map(|cell| board.at(cell).map_or(0, sign))
                        .collect::<Vec<_>>(),
                ),
                (
                    "player",
                    &[sign(record.moves.last().map_or(board.to_move(), |(mark, _)| *mark))],
                ),
                ("result", &[result]),
                ("games", &[record.games as i16]),
                ("moves", &[record.moves.len() as i16]),
                (
                    "history",
                    &record.moves.iter().map(|(_, cell)| cell.xy()).collect::<Vec<_>>(),
                ),
                ("drawn", &[record.drawn as i16]),
                (
                    "score",
                    &[score.cross, score.square, score.draws].map(|count| count as i16),
                ),
                (
                    "computer",
                    &players.each_ref().map(|player| (!player.is_person()).into()),
                ),
                ("level", &[self.level()]),
                ("order", &[order]),
                ("waiting", &[waiting.into()]),
                ("match", &[self.settings.match_id]),
                ("host_near", &[HOST_NEAR]),
            ],
        );
    }
}
