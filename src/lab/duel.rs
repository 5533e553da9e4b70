//! One game between any entrants. A program that fails forfeits it.

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::any_game::series::Luck;
use crate::any_game::{Judge, Position, Record};
use crate::game::Move;
use crate::language::Text;
use crate::player::{Entrant, Question, Seat};
use crate::search::think::Choice;
use crate::search::{AgentError, Control, Plan};

pub struct Duel<'a> {
    /// For each seat.
    pub entrants: Vec<&'a Entrant>,
    /// For each of the first seats, what its searcher asks in place of the game's evaluator.
    pub judges: Vec<Option<Judge<'a>>>,
    pub luck: Luck,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DuelResult {
    /// With what chance did.
    pub moves: Vec<Move>,
    /// A seat: 0 began.
    pub winner: Option<usize>,
    /// Why the game was forfeited, if it was.
    pub forfeit: Option<Text>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DuelReport {
    pub result: DuelResult,
    pub forfeiter: Option<usize>,
    /// For each move, its mover and what the search found.
    pub choices: Vec<(Option<usize>, Choice)>,
}

pub enum Side {
    Agent(Plan),
    Program(Box<dyn Seat>),
}

impl Side {
    /// Refuses an entrant that cannot play this game.
    pub fn new(entrant: &Entrant, game: &dyn Position) -> Result<Self, AgentError> {
        check(entrant, game)?;
        Ok(match entrant {
            Entrant::Named(name) => Self::Agent(game.repertoire().read(name)?),
            Entrant::Program(program) => Self::Program(program.clone().sit_down()),
        })
    }
}

pub fn check(entrant: &Entrant, game: &dyn Position) -> Result<(), AgentError> {
    match entrant {
        Entrant::Named(name) => game.repertoire().read(name).map(drop),
        Entrant::Program(program) if program.plays(game.kind()) => Ok(()),
        Entrant::Program(program) => Err(AgentError::Name(format!(
            "{} is a player for tictactoe, and cannot play {}",
            program.label(),
            game.name()
        ))),
    }
}

/// Refuses too few players, or too many.
pub fn check_seats(players: usize, game: &dyn Position) -> Result<(), AgentError> {
    if players == game.seats() {
        return Ok(());
    }
    let hint = if game.name() == "pig" {
        ". Pig for three is pig:3"
    } else {
        ""
    };
    let (name, seats) = (game.name(), game.seats());
    Err(AgentError::Name(format!(
        "{name} is for {seats} players, not {players}{hint}"
    )))
}

/// Of two, the other wins. Of more, nobody does.
pub fn winner_by_forfeit(forfeiter: usize, seats: usize) -> Option<usize> {
    (seats == 2).then(|| 1 - forfeiter)
}

impl Duel<'_> {
    /// `None` if it was stopped.
    pub fn play(&self, start: &dyn Position, control: Control<'_>) -> Result<Option<DuelReport>, AgentError> {
        let sides = self.entrants.iter().map(|entrant| Side::new(entrant, start));
        let mut sides = sides.collect::<Result<Vec<_>, _>>()?;
        let mut opening_moves_left = self.luck.opening;
        let mut opening_rng = self.luck.of_the_opening();
        let mut chance_rng = self.luck.of_chance();
        let mut shared_rng = self.luck.of_the_seats();
        let mut own_rngs: Vec<_> = (0..sides.len()).map(|seat| self.luck.of_seat(seat)).collect();
        let mut record = Record::new(start.copy());
        let mut report = DuelReport::default();
        while !record.now().is_over() {
            let position = record.now();
            let mover = position.next_mover();
            let choice = match mover {
                None => Ok(Choice::unsearched(position.random_move(None, chance_rng.next_u32()))),
                Some(_) if opening_moves_left > 0 => {
                    opening_moves_left -= 1;
                    Ok(Choice::unsearched(position.random_move(mover, opening_rng.next_u32())))
                }
                Some(seat) => {
                    let rng = if start.has_secrets() {
                        &mut own_rngs[seat]
                    } else {
                        &mut shared_rng
                    };
                    match &mut sides[seat] {
                        Side::Agent(plan) => {
                            let judge = self.judges.get(seat).copied().flatten();
                            Ok(position.think(*plan, seat, rng, control, judge)?)
                        }
                        Side::Program(program) => {
                            let question = Question::new(&record, seat, rng.next_u64());
                            question.put_to(&mut **program).map(Choice::unsearched)
                        }
                    }
                }
            };
            match choice {
                _ if control.is_stopped() => return Ok(None),
                Ok(choice) => {
                    record.play(mover, choice.found.best);
                    report.result.moves.push(choice.found.best);
                    report.choices.push((mover, choice));
                }
                Err(reason) => {
                    report.forfeiter = mover;
                    report.result.winner = mover.and_then(|seat| winner_by_forfeit(seat, sides.len()));
                    report.result.forfeit = Some(reason);
                    return Ok(Some(report));
                }
            }
        }
        report.result.winner = record.now().winner();
        Ok(Some(report))
    }
}
