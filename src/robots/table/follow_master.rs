//! Turns changes in the master's variables into events.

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

/// Turns changes in the master's variables into events. It stores only the previous values that the match
/// state does not keep.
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
        // The master adds a win to its score when it accepts the move, but the match state adds it only once
        // the mark is drawn.
        let score = if table.state.stage == GameStage::Playing {
            Self::score_before_this_game(table)
        } else {
            Self::score(table)
        };
        Self::follow_score(table, score);
    }

    /// Handles a master that has moved on to game number `games` while the host's game is unfinished. If the score
    /// shows that the host's game was played to its end, this recovers the missing moves, or else stops the table.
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
        // Every move is reported as drawn, because the master ends a game only once its last mark is drawn.
        for next in moves.into_iter().map(Some).chain([None]) {
            if let Some((_, xy)) = table.state.undrawn() {
                table.emit(Event::Drawn { xy, via: Via::Infrared });
            }
            if let Some(cell) = next {
                table.accept(table.state.board().to_move(), cell);
            }
        }
    }

    /// Recovers the previous game's final moves from the master's `history`, where they stay until the new game
    /// overwrites them. Returns `None` if they are overwritten or do not explain the score.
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

    /// Emits events for the moves that the master has newly accepted or had drawn. Returns `None` if the master's moves
    /// differ from the match state's, or break the rules.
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
                // The master accepted another move, so the game went on, even if the standard rules had ended it.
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
