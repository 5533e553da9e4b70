//! Turning what has changed on the master into events.

use super::computer_player::Computer;
use super::infrared_relay::Relay;
use super::protocol::{Order, phase, result, sign};
use super::stall_watchdog::Watchdog;
use super::table_state::TableState;
use super::{Cause, Event, GameStage, Role, Ruling, Score, Stop, Via};
use crate::games::players::Player;
use crate::games::rules::{Cell, Mark};
use crate::games::search::Plan;
use crate::message::text;

/// What was last read of the things that the match state does not keep.
#[derive(Clone, Debug, Default)]
pub struct Follower {
    refusals: Option<i16>,
}

impl Follower {
    pub fn step(&mut self, table: &mut TableState, computer: &mut Computer, relay: &Relay, watchdog: &mut Watchdog) {
        Self::follow_players(table, computer);
        let games = u32::from(table.master_state.games as u16);
        if games != table.state.games & 0xFFFF {
            Self::account_for_unseen_end(table, games);
            table.close_game();
            table.drop_queued_moves();
            let score = Self::score_before_this_game(table);
            Self::follow_score(table, score);
            table.emit(Event::NewGame {
                game: table.state.games + (games.wrapping_sub(table.state.games) & 0xFFFF),
            });
        }
        if Self::follow_moves(table, relay).is_none() {
            let moves = table.master_state.history;
            if let Some(xy) = Self::played_non_cell(table) {
                let detail = text!("robot_program.no_such_cell", xy);
                return table.halt(Stop::new(Cause::ProgramFault, Role::Master).with_detail(detail), true);
            }
            let detail = text!("robot_program.other_moves", moves = format!("{moves:?}"));
            return table.halt(Stop::new(Cause::LostTrack, Role::Master).with_detail(detail), true);
        }
        let ruling = ruling_of(table.master_state.result);
        Self::follow_ruling(table, ruling);
        let refusals = table.master_state.refusals;
        if self.refusals.replace(refusals).is_some_and(|known| known < refusals)
            && let Ok(xy) = Cell::try_from(table.master_state.refused)
        {
            table.announce_turn();
            table.emit(Event::Refused { xy });
            watchdog.count_refusal(table, xy);
        }
        match table.master_state.phase {
            phase::COLUMN..=phase::COMPUTER => table.announce_turn(),
            phase::BETWEEN_GAMES => {
                table.close_game();
                if table.state.stage == GameStage::Ended && !table.master_state.is_waiting {
                    table.emit(Event::Parked);
                }
            }
            _ => {}
        }
        // The master counts a win when it accepts the move, and the match state once the mark is drawn.
        let score = if table.state.stage == GameStage::Playing {
            Self::score_before_this_game(table)
        } else {
            Self::score(table)
        };
        Self::follow_score(table, score);
    }

    /// The master has gone on to game number `games`. If the score shows that the match state's game was played to its end
    /// meanwhile, this finds the missing moves, or says that it cannot.
    fn account_for_unseen_end(table: &mut TableState, games: u32) {
        if table.state.stage != GameStage::Playing {
            return;
        }
        let is_seen = table.state.finish().is_some();
        if !is_seen && Self::score_before_this_game(table) == table.state.score {
            return;
        }
        let is_next_game = games == (table.state.games + 1) & 0xFFFF;
        let Some(moves) = (if is_seen {
            Some(Vec::new())
        } else {
            Self::leftover_moves(table).filter(|_| is_next_game)
        }) else {
            let stop = Stop::new(Cause::MissedMoves, Role::Master);
            return table.halt(stop, false);
        };
        // The master ends a game only once its last mark is drawn.
        for next in moves.into_iter().map(Some).chain([None]) {
            if let Some((_, xy)) = table.state.undrawn() {
                table.emit(Event::Drawn { xy, via: Via::Infrared });
            }
            if let Some(cell) = next {
                table.accept(table.state.board().to_move(), cell);
            }
        }
    }

    /// The last game's final moves, which stay in `history` until the new game overwrites them.
    fn leftover_moves(table: &TableState) -> Option<Vec<Cell>> {
        let mut board = table.state.board();
        let known = table.state.moves.len();
        if table.master_state.moves > known as i16 {
            return None;
        }
        let mut moves = Vec::new();
        for xy in &table.master_state.history[known..] {
            let cell = Cell::try_from(*xy).ok().filter(|cell| board.at(*cell).is_none())?;
            board = board.after(cell);
            moves.push(cell);
            if let Some(finish) = board.finish() {
                return (table.state.score.after(finish.winner()) == Self::score_before_this_game(table))
                    .then_some(moves);
            }
        }
        None
    }

    fn played_non_cell(table: &TableState) -> Option<i16> {
        let played = table
            .master_state
            .history
            .iter()
            .take(table.master_state.moves as usize);
        played.copied().find(|xy| *xy != 0 && Cell::try_from(*xy).is_err())
    }

    /// `None` if the master's moves are not the match state's, or break the rules.
    fn follow_moves(table: &mut TableState, relay: &Relay) -> Option<()> {
        let count = usize::try_from(table.master_state.moves).ok()?;
        let (known, new) = table
            .master_state
            .history
            .get(..count)?
            .split_at_checked(table.state.moves.len())?;
        let is_the_same_game = known
            .iter()
            .zip(&table.state.moves)
            .all(|(xy, (_, cell))| *xy == i16::from(*cell));
        if !is_the_same_game || new.iter().any(|xy| Cell::try_from(*xy).is_err()) {
            return None;
        }
        for index in table.state.drawn..count {
            let cell = Cell::try_from(table.master_state.history[index]).ok()?;
            if index == table.state.moves.len() {
                // Whatever the usual rules say of the move before, the master has gone on.
                Self::follow_ruling(table, Ruling::PlayOn);
                table.accept(table.state.board().to_move(), cell)?;
            }
            if index == table.state.drawn && (index as i16) < table.master_state.drawn {
                table.emit(Event::Drawn {
                    xy: cell,
                    via: Self::way_to_the_drawer(table, relay, cell),
                });
            }
        }
        Some(())
    }

    fn follow_ruling(table: &mut TableState, result: Ruling) {
        let has_a_move_to_judge = table.state.stage == GameStage::Playing && !table.state.moves.is_empty();
        if has_a_move_to_judge && result.finish() != table.state.finish() {
            table.emit(Event::Ruling { result });
        }
    }

    fn way_to_the_drawer(table: &TableState, relay: &Relay, cell: Cell) -> Via {
        let is_this_mark = |order| matches!(Order::from_number(order), Some(Order::Mark(_, marked)) if marked == cell);
        let by_host = if table.drawer.is_readable() && is_this_mark(table.drawer_state.order) {
            table.drawer_state.is_order_by_host
        } else {
            relay.last_relayed().is_some_and(is_this_mark)
        };
        if by_host { Via::Host } else { Via::Infrared }
    }

    fn score(table: &TableState) -> Score {
        let score = table.master_state.score;
        let [cross, square, draws] = [score[0], score[1], score[2]].map(|count| u32::from(count as u16));
        Score { cross, square, draws }
    }

    fn score_before_this_game(table: &TableState) -> Score {
        let Score { cross, square, draws } = Self::score(table);
        let result = table.master_state.result;
        let without = |count: u32, counted: i16| count.saturating_sub((result == counted).into());
        Score {
            cross: without(cross, sign(Mark::Cross)),
            square: without(square, sign(Mark::Square)),
            draws: without(draws, result::DRAW),
        }
    }

    fn follow_score(table: &mut TableState, score: Score) {
        if score != table.state.score {
            table.emit(Event::Score { score });
        }
    }

    fn follow_players(table: &mut TableState, computer: &mut Computer) {
        if table.settings.is_watching {
            computer.agents = [Plan::of_master_level(table.master_state.level); 2];
        }
        let is_computers = table.master_state.computer;
        let [cross, square] = [0, 1].map(|side| {
            if is_computers[side] {
                computer.player(side)
            } else {
                Player::Human
            }
        });
        for (side, player) in [&cross, &square].into_iter().enumerate() {
            if player.is_person() && !table.state.players[side].is_person() {
                computer.dismiss_stand_in(side);
            }
        }
        if [&cross, &square] != table.state.players.each_ref() {
            table.emit(Event::Players { cross, square });
        }
    }
}

fn ruling_of(result: i16) -> Ruling {
    match result {
        _ if result == sign(Mark::Cross) => Ruling::Cross,
        _ if result == sign(Mark::Square) => Ruling::Square,
        result::DRAW => Ruling::Draw,
        _ => Ruling::PlayOn,
    }
}
