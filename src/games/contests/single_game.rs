//! Plays one game between any entrants. A program that fails to give a legal move forfeits the game.
//!
//! A program scores only in a game in which it has shown a legal move. If the game ends before the program was asked
//! for one, through a forfeit or a random opening, the program gets a trial question and forfeits too if it fails that.

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::games::players::{Entrant, Question};
use crate::games::rules::Move;
use crate::games::runtime_game::schedule::{GameSeeds, Schedule};
use crate::games::runtime_game::{Position, PositionEvaluator, Record};
use crate::games::search::search_result::SearchedMove;
use crate::games::search::{AgentError, Control};
use crate::message::{Text, text};

pub struct Duel<'a> {
    /// For each seat, the index of its player among the contest's entrants.
    pub seating: Vec<usize>,
    entrants: &'a [Entrant],
    judges: &'a [Option<PositionEvaluator<'a>>],
    seeds: GameSeeds,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DuelResult {
    /// The game's moves, including the outcomes of chance events.
    pub moves: Vec<Move>,
    /// The winner's seat, where seat 0 moved first. `None` for a draw or a void game.
    pub winner: Option<usize>,
    /// Why the game was forfeited, if it was. A forfeited game with no winner is void: it is not a draw.
    pub forfeit: Option<Text>,
    /// If both of two seats forfeited, `forfeit` is the first seat's reason and this is the second seat's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second_forfeit: Option<Text>,
}

impl DuelResult {
    pub fn is_void(&self) -> bool {
        self.winner.is_none() && self.forfeit.is_some()
    }

    /// The reason why `seat` forfeited this two-player game, if it did.
    pub fn forfeit_of(&self, seat: usize) -> Option<&Text> {
        let second = self.second_forfeit.as_ref().filter(|_| seat == 1);
        second.or(self.forfeit.as_ref()).filter(|_| self.winner != Some(seat))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DuelReport {
    pub result: DuelResult,
    /// Each seat that forfeited, in the order of the seats, with its reason.
    pub forfeits: Vec<(usize, Text)>,
    /// For each move, the seat that made it (`None` for a chance event) and the result of the search that chose it.
    pub choices: Vec<(Option<usize>, SearchedMove)>,
}

/// Returns an error unless the number of players equals the game's number of seats.
pub fn check_seats(players: usize, game: &dyn Position) -> Result<(), AgentError> {
    if players == game.seats() {
        return Ok(());
    }
    let hint = if game.name() == "pig" {
        text!("player.pig_hint")
    } else {
        Text::default()
    };
    let (name, seats) = (game.name(), game.seats());
    Err(AgentError::Name(text!(
        "player.wrong_count",
        name,
        seats,
        players,
        hint
    )))
}

/// The seat that wins when `forfeiter` forfeits: the other seat in a two-player game, and `None` in a game with more
/// seats.
pub fn winner_by_forfeit(forfeiter: usize, seats: usize) -> Option<usize> {
    (seats == 2).then(|| 1 - forfeiter)
}

/// A trial question for a program that was never asked for a move in a game. It is about the first turn of `seat`, in a
/// game in which every earlier mover takes its first legal move. `None` if the seat gets no turn in that game.
pub fn trial_question(start: &dyn Position, seat: usize, seed: u64) -> Option<Question> {
    let mut record = Record::new(start.copy());
    while !record.now().is_over() {
        if record.now().awaits(seat) {
            return Some(Question::new(&record, seat, seed));
        }
        let mover = record.now().next_mover();
        record.play(mover, record.now().random_move(mover, 0));
    }
    None
}

impl<'a> Duel<'a> {
    /// Sets up game `number` of a contest. `judges` may hold a custom evaluator for each entrant, by index, which its
    /// searcher uses in place of the game's own. It may be shorter than `entrants`.
    pub fn new(
        entrants: &'a [Entrant],
        judges: &'a [Option<PositionEvaluator<'a>>],
        schedule: &Schedule,
        number: u64,
    ) -> Self {
        Self {
            seating: schedule.seating(number, entrants.len()),
            entrants,
            judges,
            seeds: schedule.seeds(number, entrants.len()),
        }
    }

    /// Plays the game from `start` and returns its report, or `None` if `control` stopped it.
    pub fn play(&self, start: &dyn Position, control: Control<'_>) -> Result<Option<DuelReport>, AgentError> {
        let sessions = self
            .seating
            .iter()
            .map(|player| self.entrants[*player].new_session(start));
        let mut sessions = sessions.collect::<Result<Vec<_>, _>>()?;
        let mut opening_moves_left = self.seeds.opening;
        let mut opening_rng = self.seeds.opening_rng();
        let mut chance_rng = self.seeds.chance_rng();
        let mut shared_rng = self.seeds.shared_rng();
        let mut own_rngs: Vec<_> = (0..sessions.len()).map(|seat| self.seeds.seat_rng(seat)).collect();
        let mut record = Record::new(start.copy());
        let mut report = DuelReport::default();
        let mut was_asked = vec![false; sessions.len()];
        while !record.now().is_over() {
            let position = record.now();
            let mover = position.next_mover();
            let choice = match mover {
                None => Ok(SearchedMove::unsearched(
                    position.random_move(None, chance_rng.next_u32()),
                )),
                Some(_) if opening_moves_left > 0 => {
                    opening_moves_left -= 1;
                    Ok(SearchedMove::unsearched(
                        position.random_move(mover, opening_rng.next_u32()),
                    ))
                }
                Some(seat) => {
                    let rng = if start.has_secrets() {
                        &mut own_rngs[seat]
                    } else {
                        &mut shared_rng
                    };
                    let player = self.seating[seat];
                    if let Some(program) = &mut sessions[seat] {
                        was_asked[seat] = true;
                        let question = Question::new(&record, seat, rng.next_u64());
                        question.put_to(&mut **program).map(SearchedMove::unsearched)
                    } else {
                        let plan = self.entrants[player]
                            .player
                            .plan()
                            .expect("contests take only searchers and programs");
                        let judge = self.judges.get(player).copied().flatten();
                        Ok(position.think(plan, seat, rng, control, judge)?)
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
                    report.forfeits.extend(mover.map(|seat| (seat, reason)));
                    break;
                }
            }
        }
        for (seat, session) in sessions.iter_mut().enumerate() {
            if let Some(program) = session
                && !was_asked[seat]
                && let Some(question) = trial_question(start, seat, own_rngs[seat].next_u64())
                && let Err(reason) = question.put_to(&mut **program)
            {
                report.forfeits.push((seat, reason));
            }
        }
        report.conclude(record.now());
        Ok((!control.is_stopped()).then_some(report))
    }
}

impl DuelReport {
    /// Fills in the result from the forfeits and the game's last position.
    fn conclude(&mut self, end: &dyn Position) {
        self.forfeits.sort_by_key(|(seat, _)| *seat);
        self.result.winner = match self.forfeits[..] {
            [] => end.winner(),
            [(seat, _)] => winner_by_forfeit(seat, end.seats()),
            _ => None,
        };
        let mut reasons = self.forfeits.iter().map(|(_, reason)| reason.clone());
        self.result.forfeit = reasons.next();
        self.result.second_forfeit = reasons.next();
    }
}
