//! Players that people have written, at the robots' table: who is seated, and asking them for their moves.

use std::sync::Arc;

use super::Refusal;
use crate::game::{Cell, Mark};
use crate::language::{Text, text};
use crate::player::script::Script;
use crate::player::{Program, Question, Seat};
use crate::problem::WorkshopProblem;
use crate::search::Player;
use crate::sheet::team_mark::TeamMark;
use crate::storage::DataFolder;
use crate::storage::journal::TeamName;
use crate::storage::workshop::{StoredTeam, WorkshopFiles};
use crate::table::{Input, Table};

/// Who takes a side, with all that they bring.
#[derive(Clone, Debug)]
pub struct Seating {
    pub player: Player,
    pub program: Option<Arc<dyn Program>>,
    pub mark: Option<TeamMark>,
    /// That of the workshop's team.
    pub team: Option<TeamName>,
}

/// The programs of one match.
#[derive(Default)]
pub struct SeatedPrograms {
    sides: [Option<SeatedProgram>; 2],
    /// Simulated time may stand still for a program, if it is not held to the clock on the wall.
    pub waits_for_answers: bool,
}

struct SeatedProgram {
    program: Arc<dyn Program>,
    seating: Seating,
    /// With the number of its game.
    seat: Option<(u32, Box<dyn Seat>)>,
    asked: Option<Question>,
}

impl Seating {
    pub fn of(player: Player) -> Self {
        Self {
            player,
            program: None,
            mark: None,
            team: None,
        }
    }

    pub fn of_program(program: Arc<dyn Program>, mark: Option<TeamMark>) -> Self {
        Self {
            player: Player::Program(program.label().into()),
            program: Some(program),
            mark,
            team: None,
        }
    }

    /// As a page names it: a built-in player, or `team:ID`. A page can name no file and no command.
    pub fn from_page(typed: &str, folder: &DataFolder) -> Result<Self, Refusal> {
        let Some(id) = typed.strip_prefix("team:") else {
            return typed.parse().map(Self::of).map_err(Refusal::bad_message);
        };
        let id = id.parse().map_err(Refusal::bad_message)?;
        let team = WorkshopFiles(folder.clone()).team(id).ok();
        team.and_then(Self::of_team)
            .ok_or_else(|| Refusal::failed(WorkshopProblem::NothingHandedIn))
    }

    /// For a match that is carried on. A journal is never reason enough to run a file or a command.
    pub fn of_stored(player: Player, folder: &DataFolder) -> Self {
        if !matches!(player, Player::Program(_)) {
            return Self::of(player);
        }
        let files = WorkshopFiles(folder.clone());
        let ids = files.team_ids().unwrap_or_default().into_iter();
        let mut seatings = ids.filter_map(|id| Self::of_team(files.team(id).ok()?));
        seatings
            .find(|seating| seating.player == player)
            .unwrap_or(Self::of(player))
    }

    fn of_team(team: StoredTeam) -> Option<Self> {
        let hand_in = team.hand_in?;
        Some(Self {
            team: team.name.parse().ok(),
            ..Self::of_program(Script::or_broken(&team.name, &hand_in.source), hand_in.mark)
        })
    }
}

impl SeatedPrograms {
    /// All that came with `player`, if that is still the program on this side.
    pub fn seating(&self, side: Mark, player: &Player) -> Seating {
        let seated = self.sides[side as usize].as_ref().map(|seated| &seated.seating);
        seated
            .filter(|seating| seating.player == *player)
            .cloned()
            .unwrap_or_else(|| Seating::of(player.clone()))
    }

    pub fn has_program(&self, side: Mark) -> bool {
        self.sides[side as usize].is_some()
    }

    pub fn seat(&mut self, side: Mark, seating: Seating) {
        self.sides[side as usize] = seating.program.clone().map(|program| SeatedProgram {
            program,
            seating,
            seat: None,
            asked: None,
        });
    }

    /// Gives the table the move of the program whose turn it is, once it has one.
    pub fn step(&mut self, table: &mut Table) {
        let Some(side) = table.awaits_program() else { return };
        let answer = match &mut self.sides[side as usize] {
            Some(seated) => seated.poll(table, self.waits_for_answers),
            None => Some(Err(text!(
                en: "its program is not stored with the match, and must be seated again",
                fr: "son programme n’est pas gardé avec le match : il faut le réinstaller à la table",
                de: "sein Programm wird nicht mit dem Match gespeichert und muss neu an den Tisch gesetzt werden",
            ))),
        };
        match answer {
            Some(Ok(cell)) => table.input(Input::Play(cell)),
            Some(Err(reason)) => table.input(Input::Forfeit(side, Some(reason))),
            None => {}
        }
    }
}

impl SeatedProgram {
    fn poll(&mut self, table: &Table, waits: bool) -> Option<Result<Cell, Text>> {
        let state = table.state();
        // A person may have moved for it, or begun another game, while it was thinking.
        let is_stale = self
            .asked
            .as_ref()
            .is_some_and(|asked| asked.moves.len() != state.moves.len());
        if self
            .seat
            .take_if(|(game, _)| is_stale || *game != state.games)
            .is_some()
        {
            self.asked = None;
        }
        let (_, seat) = self
            .seat
            .get_or_insert_with(|| (state.games, self.program.clone().sit_down()));
        if self.asked.is_none() {
            let moves: Vec<_> = state.moves.iter().map(|(_, cell)| cell.as_move()).collect();
            seat.ask(self.asked.insert(Question::in_tictactoe(&moves, table.seed_of_turn())));
        }
        let answer = seat.answer(waits)?;
        Some(self.asked.take()?.accept(answer).map(Cell::of_move))
    }
}
