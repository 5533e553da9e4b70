//! A player that is ready to take a seat, with its program and its mark if it has them.

use std::sync::Arc;

use super::player::Player;
use super::program::{Program, ProgramSession};
use super::team_mark::TeamMark;
use crate::games::runtime_game::Position;
use crate::games::search::AgentError;
use crate::message::text;

/// A participant that plays one side at the robots' table, in the lab or in a contest: a person, a searcher or a
/// program.
#[derive(Clone, Debug)]
pub struct Entrant {
    pub player: Player,
    /// The name for tables of results: a searcher as it was typed, or the name of a program.
    pub name: String,
    /// The program of a [`Player::Program`]. It is `None` if a resumed journal names the program but does not hold it.
    pub program: Option<Arc<dyn Program>>,
    pub mark: Option<TeamMark>,
    /// Whether the program was submitted in the workshop, by the team called `name`.
    pub is_team: bool,
}

impl Entrant {
    pub fn of(player: Player) -> Self {
        Self {
            name: player.to_string(),
            player,
            program: None,
            mark: None,
            is_team: false,
        }
    }

    pub fn of_program(program: Arc<dyn Program>, mark: Option<TeamMark>) -> Self {
        Self {
            player: Player::Program(program.label().into()),
            name: program.name().to_owned(),
            program: Some(program),
            mark,
            is_team: false,
        }
    }

    /// Like [`Self::for_the_lab`], but accepts only searchers.
    #[cfg(feature = "python")]
    pub fn searcher(typed: &str, game: &dyn Position) -> Result<Self, AgentError> {
        Self::parse(typed, game, &[])
    }

    /// Parses `human`, `remote` or a searcher's name. If this game replaces the searcher with another, the entrant is
    /// named after the replacement.
    pub fn for_the_lab(typed: &str, game: &dyn Position) -> Result<Self, AgentError> {
        Self::parse(typed, game, &[Player::Human, Player::Remote])
    }

    fn parse(typed: &str, game: &dyn Position, others: &[Player]) -> Result<Self, AgentError> {
        let substitute = game.supported_searchers().substitute_for(typed);
        Ok(Self {
            name: substitute.unwrap_or_else(|| typed.to_owned()),
            ..Self::of(Player::parse(typed, game.supported_searchers(), others)?)
        })
    }

    /// The name under which the lab shows and stores this entrant.
    pub fn label(&self) -> String {
        match &self.player {
            Player::Program(label) => label.to_string(),
            _ => self.name.trim().to_lowercase(),
        }
    }

    /// Whether this entrant is a [`Player::Program`] whose program is missing, as can happen after resuming a journal.
    pub fn lacks_its_program(&self) -> bool {
        matches!(self.player, Player::Program(_)) && self.program.is_none()
    }

    /// Fails if the entrant is a program that cannot play `game`.
    pub fn check(&self, game: &dyn Position) -> Result<(), AgentError> {
        if self.program.as_ref().is_some_and(|program| !program.plays(game.kind())) {
            return Err(AgentError::Name(text!(
                "player.other_game",
                player = self.player,
                game = game.name()
            )));
        }
        Ok(())
    }

    /// Starts the entrant's program for one game of `game`. `None` if the entrant is not a program.
    pub fn new_session(&self, game: &dyn Position) -> Result<Option<Box<dyn ProgramSession>>, AgentError> {
        self.check(game)?;
        Ok(self.program.clone().map(Program::new_session))
    }
}
