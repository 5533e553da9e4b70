//! One game between any two entrants. A program that fails forfeits it.

use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::game::{Game, Move, Outcome};
use crate::language::Text;
use crate::player::{Entrant, Question, Seat};
use crate::search::{Agent, AgentError, Control, seeded_rng};

#[derive(Clone, Copy, Debug)]
pub struct Duel<'a> {
    /// The first begins.
    pub entrants: [&'a Entrant; 2],
    pub seed: u64,
    pub number: u64,
    pub opening: Opening,
}

/// So many random moves. Games with one number get the same ones.
#[derive(Clone, Copy, Debug)]
pub struct Opening {
    pub moves: u32,
    pub number: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DuelResult {
    pub moves: Vec<Move>,
    /// A seat: 0 began.
    pub winner: Option<usize>,
    /// Why the loser forfeited, if it did.
    pub forfeit: Option<Text>,
    #[serde(skip)]
    pub nodes: [u64; 2],
}

enum Side<G> {
    Agent(Agent<G>),
    Program(Box<dyn Seat>),
}

/// Refuses an entrant that cannot play `G`.
pub fn check<G: Game>(entrant: &Entrant) -> Result<(), AgentError> {
    match entrant {
        Entrant::Named(name) => name.parse::<Agent<G>>().map(drop),
        Entrant::Program(program) if program.plays(G::NAME) => Ok(()),
        Entrant::Program(program) => Err(AgentError::Name(format!(
            "{} is a player for tictactoe, and cannot play {}",
            program.label(),
            G::NAME
        ))),
    }
}

impl Duel<'_> {
    /// `None` if it was stopped.
    pub fn play<G: Game>(&self, control: &Control<'_>) -> Result<Option<DuelResult>, AgentError> {
        let side = |entrant: &Entrant| match entrant {
            Entrant::Named(name) => name.parse().map(Side::Agent),
            Entrant::Program(program) => Ok(Side::Program(program.clone().sit_down())),
        };
        let mut sides: [Side<G>; 2] = [side(self.entrants[0])?, side(self.entrants[1])?];
        let mut opening_rng = seeded_rng(!self.seed, self.opening.number);
        let mut rng = seeded_rng(self.seed, self.number);
        let mut game = G::default();
        let mut result = DuelResult::default();
        loop {
            let seat = result.moves.len() % 2;
            if let Some(outcome) = game.outcome() {
                result.winner = winner(outcome, seat);
                return Ok(Some(result));
            }
            let chosen = match &mut sides[seat] {
                _ if result.moves.len() < self.opening.moves as usize => Ok(game.random_move(opening_rng.next_u32())),
                Side::Agent(agent) => {
                    let found = agent.think(&game, &mut rng, control)?;
                    result.nodes[seat] += found.nodes;
                    Ok(found.best)
                }
                Side::Program(program) => Question::after::<G>(&result.moves, rng.next_u64()).put_to(&mut **program),
            };
            match chosen {
                _ if control.is_stopped() => return Ok(None),
                Ok(chosen) => {
                    game.play(chosen);
                    result.moves.push(chosen);
                }
                Err(reason) => {
                    result.winner = Some(1 - seat);
                    result.forfeit = Some(reason);
                    return Ok(Some(result));
                }
            }
        }
    }
}

/// `outcome` is that of `seat`.
pub fn winner(outcome: Outcome, seat: usize) -> Option<usize> {
    match outcome {
        Outcome::Win => Some(seat),
        Outcome::Loss => Some(1 - seat),
        Outcome::Draw => None,
    }
}
