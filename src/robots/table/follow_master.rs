//! Turning what has changed on the master into events.

use super::protocol::{Order, phase, result, sign};
use super::{Cause, Event, GameStage, Role, Ruling, Score, Stop, Table, Via};
use crate::games::players::Player;
use crate::games::rules::{Cell, Finish, Mark};
use crate::games::search::Plan;
use crate::message::text;

/// What was last read of the things that the match state does not keep.
#[derive(Clone, Debug, Default)]
pub struct Follower {
    refusals: Option<i16>,
    /// The game and the number of moves for which the turn was last announced.
    turn: Option<(u32, usize)>,
}

impl Table {
    pub(super) fn follow_master(&mut self) {
        self.follow_players();
        let games = u32::from(self.master_state.games as u16);
        if games != self.state.games & 0xFFFF {
            self.account_for_unseen_end(games);
            self.close_game();
            self.drop_queued_moves();
            self.follow_score(self.score_before_this_game());
            self.emit(Event::NewGame {
                game: self.state.games + (games.wrapping_sub(self.state.games) & 0xFFFF),
            });
        }
        if self.follow_moves().is_none() {
            let moves = self.master_state.history;
            if let Some(xy) = self.played_non_cell() {
                let detail = text!("robot_program.no_such_cell", xy);
                return self.halt(Stop::new(Cause::ProgramFault, Role::Master).with_detail(detail), true);
            }
            let detail = text!("robot_program.other_moves", moves = format!("{moves:?}"));
            return self.halt(Stop::new(Cause::LostTrack, Role::Master).with_detail(detail), true);
        }
        self.follow_ruling(ruling_of(self.master_state.result));
        let refusals = self.master_state.refusals;
        if self
            .follower
            .refusals
            .replace(refusals)
            .is_some_and(|known| known < refusals)
            && let Ok(xy) = Cell::try_from(self.master_state.refused)
        {
            self.announce_turn();
            self.emit(Event::Refused { xy });
            self.count_refusal(xy);
        }
        match self.master_state.phase {
            phase::COLUMN..=phase::COMPUTER => self.announce_turn(),
            phase::BETWEEN_GAMES => {
                self.close_game();
                if self.state.stage == GameStage::Ended && !self.master_state.is_waiting {
                    self.emit(Event::Parked);
                }
            }
            _ => {}
        }
        // The master counts a win when it accepts the move, and the match state once the mark is drawn.
        self.follow_score(if self.state.stage == GameStage::Playing {
            self.score_before_this_game()
        } else {
            self.score()
        });
    }

    /// The master has gone on to game number `games`. If the score shows that the match state's game was played to its end
    /// meanwhile, this finds the missing moves, or says that it cannot.
    fn account_for_unseen_end(&mut self, games: u32) {
        if self.state.stage != GameStage::Playing {
            return;
        }
        let is_seen = self.state.finish().is_some();
        if !is_seen && self.score_before_this_game() == self.state.score {
            return;
        }
        let is_next_game = games == (self.state.games + 1) & 0xFFFF;
        let Some(moves) = (if is_seen {
            Some(Vec::new())
        } else {
            self.leftover_moves().filter(|_| is_next_game)
        }) else {
            let stop = Stop::new(Cause::MissedMoves, Role::Master);
            return self.halt(stop, false);
        };
        // The master ends a game only once its last mark is drawn.
        for next in moves.into_iter().map(Some).chain([None]) {
            if let Some((_, xy)) = self.state.undrawn() {
                self.emit(Event::Drawn { xy, via: Via::Infrared });
            }
            if let Some(cell) = next {
                self.accept(self.state.board().to_move(), cell);
            }
        }
    }

    /// The last game's final moves, which stay in `history` until the new game overwrites them.
    fn leftover_moves(&self) -> Option<Vec<Cell>> {
        let mut board = self.state.board();
        let known = self.state.moves.len();
        if self.master_state.moves > known as i16 {
            return None;
        }
        let mut moves = Vec::new();
        for xy in &self.master_state.history[known..] {
            let cell = Cell::try_from(*xy).ok().filter(|cell| board.at(*cell).is_none())?;
            board = board.after(cell);
            moves.push(cell);
            if let Some(finish) = board.finish() {
                return (self.state.score.after(winner_of(finish)) == self.score_before_this_game()).then_some(moves);
            }
        }
        None
    }

    fn played_non_cell(&self) -> Option<i16> {
        let played = self.master_state.history.iter().take(self.master_state.moves as usize);
        played.copied().find(|xy| *xy != 0 && Cell::try_from(*xy).is_err())
    }

    /// `None` if the master's moves are not the match state's, or break the rules.
    fn follow_moves(&mut self) -> Option<()> {
        let count = usize::try_from(self.master_state.moves).ok()?;
        let (known, new) = self
            .master_state
            .history
            .get(..count)?
            .split_at_checked(self.state.moves.len())?;
        let is_the_same_game = known
            .iter()
            .zip(&self.state.moves)
            .all(|(xy, (_, cell))| *xy == i16::from(*cell));
        if !is_the_same_game || new.iter().any(|xy| Cell::try_from(*xy).is_err()) {
            return None;
        }
        for index in self.state.drawn..count {
            let cell = Cell::try_from(self.master_state.history[index]).ok()?;
            if index == self.state.moves.len() {
                // Whatever the usual rules say of the move before, the master has gone on.
                self.follow_ruling(Ruling::PlayOn);
                self.accept(self.state.board().to_move(), cell)?;
            }
            if index == self.state.drawn && (index as i16) < self.master_state.drawn {
                self.emit(Event::Drawn {
                    xy: cell,
                    via: self.way_to_the_drawer(cell),
                });
            }
        }
        Some(())
    }

    fn follow_ruling(&mut self, result: Ruling) {
        let has_a_move_to_judge = self.state.stage == GameStage::Playing && !self.state.moves.is_empty();
        if has_a_move_to_judge && result.finish() != self.state.finish() {
            self.emit(Event::Ruling { result });
        }
    }

    pub(super) fn accept(&mut self, mark: Mark, xy: Cell) -> Option<()> {
        self.state.allows(mark, xy).then(|| {
            self.announce_turn();
            for supervision in &mut self.supervision {
                supervision.failures = 0;
            }
            self.emit(Event::Move { mark, xy });
        })
    }

    fn way_to_the_drawer(&self, cell: Cell) -> Via {
        let is_this_mark = |order| matches!(Order::from_number(order), Some(Order::Mark(_, marked)) if marked == cell);
        let by_host = if self.drawer.is_readable() && is_this_mark(self.drawer_state.order) {
            self.drawer_state.is_order_by_host
        } else {
            self.relay.last_relayed().is_some_and(is_this_mark)
        };
        if by_host { Via::Host } else { Via::Infrared }
    }

    fn announce_turn(&mut self) {
        let turn = Some((self.state.games, self.state.moves.len()));
        if std::mem::replace(&mut self.follower.turn, turn) != turn {
            self.emit(Event::Turn {
                mark: self.state.board().to_move(),
            });
        }
    }

    /// Ends a game that is still on. One that is decided keeps its result.
    pub(super) fn close_game(&mut self) {
        if self.state.stage == GameStage::Playing {
            self.emit(match self.state.finish() {
                Some(outcome) => {
                    let winner = winner_of(outcome);
                    Event::GameOver {
                        winner,
                        score: self.state.score.after(winner),
                    }
                }
                None => Event::Abandoned,
            });
        }
    }

    fn score(&self) -> Score {
        let score = self.master_state.score;
        let [cross, square, draws] = [score[0], score[1], score[2]].map(|count| u32::from(count as u16));
        Score { cross, square, draws }
    }

    fn score_before_this_game(&self) -> Score {
        let Score { cross, square, draws } = self.score();
        let result = self.master_state.result;
        let without = |count: u32, counted: i16| count.saturating_sub((result == counted).into());
        Score {
            cross: without(cross, sign(Mark::Cross)),
            square: without(square, sign(Mark::Square)),
            draws: without(draws, result::DRAW),
        }
    }

    fn follow_score(&mut self, score: Score) {
        if score != self.state.score {
            self.emit(Event::Score { score });
        }
    }

    fn follow_players(&mut self) {
        if self.settings.is_watching {
            self.computer.agents = [Plan::of_master_level(self.master_state.level); 2];
        }
        let computer = self.master_state.computer;
        let [cross, square] = [0, 1].map(|side| {
            if computer[side] {
                self.computer.player(side)
            } else {
                Player::Human
            }
        });
        for (side, player) in [&cross, &square].into_iter().enumerate() {
            if player.is_person() && !self.state.players[side].is_person() {
                self.computer.dismiss_stand_in(side);
            }
        }
        if [&cross, &square] != self.state.players.each_ref() {
            self.emit(Event::Players { cross, square });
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

fn winner_of(finish: Finish) -> Option<Mark> {
    if let Finish::Win(mark) = finish {
        Some(mark)
    } else {
        None
    }
}
