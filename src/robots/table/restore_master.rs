//! Writes the state of the match to the master, at the start of the match and whenever the master has lost that state.
//!
//! The state is written while the master is frozen, and a command with a ticket then unfreezes the master. So a
//! repeated write can never undo a move.

use std::time::Duration;

use super::computer_player::Computer;
use super::drawer_stops::DrawerStops;
use super::protocol::{self, HOST_NEAR, MasterCommand, Order, drawer_state, phase, result, sign};
use super::table_state::TableState;
use super::{Cause, Event, GameStage, Role, Stop, Via};
use crate::games::rules::{Cell, Finish, Mark};
use crate::robots::bus::{Bus, Repeat};

const RESEND: Duration = Duration::from_millis(300);

#[derive(Clone, Debug, Default)]
pub struct Restoration {
    /// Whether the host adopts the master's state instead of overwriting it, because the master was
    /// playing without a host.
    pub is_adopting: bool,
    /// Whether a fresh read of the drawer has been requested since the master was found to lack the match's state.
    has_asked_drawer: bool,
    /// The drawer's variables `order` and `inked` at the last step in which the master was running the match.
    drawer_then: Option<(i16, i16)>,
    /// The last order whose completion the master was seen to have accepted.
    completed_order: Option<i16>,
    resend: Repeat,
}

impl Restoration {
    /// Runs one step of restoring the master's state, if that is needed. Returns true if the master holds this match
    /// and is running it.
    pub fn step(
        &mut self,
        table: &mut TableState,
        computer: &Computer,
        drawer_stops: &mut DrawerStops,
        bus: &mut Bus,
        now: Duration,
    ) -> bool {
        let holds_match = table.master_state.match_id == table.settings.match_id;
        if holds_match && !table.is_frozen() {
            let drawer_now = table
                .drawer
                .is_readable()
                .then_some((table.drawer_state.order, table.drawer_state.inked));
            let drawer_then = drawer_now.or(self.drawer_then);
            *self = Self {
                drawer_then,
                completed_order: (!table.master_state.is_waiting).then_some(table.master_state.order),
                ..Self::default()
            };
            Self::announce_ready(table);
            return table.is_ready;
        }
        let has_lost_both = table.supervision[Role::Drawer as usize].is_reload_unreported;
        if holds_match && has_lost_both && table.state.stage == GameStage::Playing {
            // Both robots were reloaded, so the paper may show moves that neither remembers. Keep the master frozen
            // until people have been told.
            cov_mark::hit!(both_robots_were_lost_in_a_game);
            if table.drawer.is_readable() {
                Self::announce_ready(table);
                drawer_stops.step(table, bus);
            }
            return false;
        }
        if holds_match {
            if table.commands.is_empty() {
                table
                    .commands
                    .push_back(MasterCommand::SetPhase(Self::restored_phase(table)));
            }
            table.send_commands(bus, now);
            return false;
        }
        table.commands.clear();
        table.ticket = None;
        if !std::mem::replace(&mut self.has_asked_drawer, true) {
            table.drawer.refresh(bus);
        } else if table.drawer.is_readable() && self.resend.is_due(now, RESEND) {
            if self.is_adopting {
                table.master.put(bus, "match", &[table.settings.match_id]);
            } else {
                self.write_state(table, computer, bus);
            }
        }
        false
    }

    fn announce_ready(table: &mut TableState) {
        if !table.is_ready && table.drawer.is_readable() {
            table.is_ready = true;
            table.emit(Event::Ready);
            Self::seat_players(table);
        }
    }

    /// Tells the master which sides the computer plays. These are the sides that a running master had already given to
    /// the computer, plus those that the settings give to it.
    fn seat_players(table: &mut TableState) {
        let on_master = [0, 1].map(|side| table.master_state.computer[side]);
        let wanted = [0, 1].map(|side| on_master[side] || !table.settings.players[side].is_person());
        if wanted != on_master {
            table.commands.push_back(MasterCommand::SetComputer(wanted));
        }
    }

    fn restored_phase(table: &TableState) -> i16 {
        let is_ordered = |(mark, cell)| Order::from_number(table.master_state.order) == Some(Order::Mark(mark, cell));
        match table.state.stage {
            GameStage::Ended | GameStage::Parked => phase::BETWEEN_GAMES,
            _ if table.state.undrawn().is_some_and(|mark| !is_ordered(mark)) => phase::ACCEPTED,
            // With no mark left to order, the drawing phase leads straight to the next turn or to the end of the game.
            _ => phase::DRAWING,
        }
    }

    fn drawers_mark(table: &TableState) -> Option<(Mark, Cell)> {
        if let Some(Order::Mark(mark, cell)) = table.drawer_state.last_order() {
            Some((mark, cell))
        } else {
            None
        }
    }

    fn is_inked(table: &TableState, cell: Cell) -> bool {
        protocol::is_inked(table.drawer_state.inked, cell)
    }

    /// Whether a game has begun but the drawer has not yet received the "new game" order. The drawer's `inked` then
    /// still describes the previous game.
    fn is_drawer_still_home(table: &TableState) -> bool {
        table.state.stage == GameStage::Playing
            && table.state.drawn == 0
            && table.drawer_state.last_order() == Some(Order::GoHome)
    }

    /// Updates the match state from the drawer's last order. Just before the master lost its state, it may have
    /// accepted a move that the drawer began and the host never saw.
    fn learn_from_the_drawer(table: &mut TableState) {
        // Until this game's first mark is drawn, the drawer's last order may be a mark from the previous game.
        let board = table.state.board();
        let follows_the_record = |(mark, cell): &(Mark, Cell)| {
            let is_first_mark_in_doubt = table.state.drawn == 0
                && Cell::all().any(|other| other != *cell && Self::is_inked(table, other) != board.at(other).is_some());
            if table.state.allows(*mark, *cell) && is_first_mark_in_doubt {
                cov_mark::hit!(first_mark_may_be_of_another_game);
            }
            table.state.allows(*mark, *cell) && !is_first_mark_in_doubt
        };
        if let Some((mark, cell)) = Self::drawers_mark(table).filter(follows_the_record) {
            if let Some((_, xy)) = table.state.undrawn() {
                table.emit(Event::Drawn { xy, via: Via::Infrared });
            }
            table.accept(mark, cell);
        }
        // If the drawer was sent home during this game, it had finished every mark that it began.
        let was_sent_home = table.state.drawn > 0 && table.drawer_state.last_order() == Some(Order::GoHome);
        if let Some((_, xy)) = table
            .state
            .undrawn()
            .filter(|(_, cell)| was_sent_home && Self::is_inked(table, *cell))
        {
            table.emit(Event::Drawn { xy, via: Via::Infrared });
        }
    }

    /// Whether the drawer has drawn marks that are missing from the match state.
    fn has_missed_moves(&self, table: &TableState) -> bool {
        if Self::is_drawer_still_home(table) {
            // A drawer at home may also have played this whole game unseen, unless its variables are unchanged since
            // the master was last running.
            let order = table.drawer_state.order;
            let inked = table.drawer_state.inked;
            let has_changed = inked != 0 && self.drawer_then != Some((order, inked));
            if has_changed {
                cov_mark::hit!(whole_game_was_played_unseen);
            }
            return has_changed;
        }
        // Within this game, the drawer's last order can only be the last mark that was drawn, or the next one.
        let mut latest_moves = table.state.moves.iter().skip(table.state.drawn.saturating_sub(1));
        let is_at_another_mark = Self::drawers_mark(table)
            .is_some_and(|mark| table.state.stage == GameStage::Parked || !latest_moves.any(|latest| *latest == mark));
        let last_drawn = table.state.moves.iter().take(table.state.drawn).next_back();
        let is_in_another_game = table.state.stage == GameStage::Playing
            && last_drawn.is_some_and(|(_, cell)| match table.drawer_state.last_order() {
                Some(Order::NewGame) => true,
                // A drawn mark that is missing from `inked` means that another game began, since only
                // that clears `inked`.
                Some(Order::GoHome) => !Self::is_inked(table, *cell),
                _ => false,
            });
        if is_in_another_game {
            cov_mark::hit!(drawer_has_been_in_another_game);
        }
        if is_at_another_mark {
            cov_mark::hit!(drawer_is_at_another_mark);
        }
        is_at_another_mark
            || is_in_another_game
            || table.state.board().free_cells().any(|cell| Self::is_inked(table, cell))
    }

    fn write_state(&mut self, table: &mut TableState, computer: &Computer, bus: &mut Bus) {
        Self::learn_from_the_drawer(table);
        if self.has_missed_moves(table) {
            table.halt(Stop::new(Cause::MissedMoves, Role::Master), false);
            table.close_game();
        }
        let record = &table.state;
        let taken = table.drawer_state.order;
        // Until the next move is accepted, a moving drawer may be drawing the last mark again. If its order is already
        // complete, it is only warming up or clearing the board.
        let is_redrawing = table.drawer_state.state == drawer_state::MOVING && self.completed_order != Some(taken);
        let is_mark_under_way = Self::drawers_mark(table)
            .is_some_and(|mark| record.undrawn().map_or(is_redrawing, |undrawn| undrawn == mark));
        if is_mark_under_way && record.undrawn().is_none() {
            cov_mark::hit!(master_is_restored_during_a_redraw);
        }
        let (order, waiting) = match record.stage {
            GameStage::Playing if record.moves.is_empty() || Self::is_drawer_still_home(table) => {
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
        let players = if table.is_ready {
            &record.players
        } else {
            &table.settings.players
        };
        table.master.put_together(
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
                ("level", &[computer.level(table)]),
                ("order", &[order]),
                ("waiting", &[waiting.into()]),
                ("match", &[table.settings.match_id]),
                ("host_near", &[HOST_NEAR]),
            ],
        );
    }
}
