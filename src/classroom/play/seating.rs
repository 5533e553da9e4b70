//! Players that people have written, at the robots' table: who is seated, and asking them for their moves.

use std::sync::Arc;

use crate::aseba::aesl::ProgramFile;
use crate::classroom::Refusal;
use crate::classroom::problem::WorkshopProblem;
use crate::classroom::storage::DataFolder;
use crate::classroom::storage::journal::{StoredMatch, StoredProgram, TeamName};
use crate::classroom::storage::workshop::{StoredTeam, WorkshopFiles};
use crate::games::players::script::{MAX_FILE_BYTES, Script};
use crate::games::players::team_mark::TeamMark;
use crate::games::players::{Program, Question, Seat};
use crate::games::rules::{Cell, Mark};
use crate::games::search::Player;
use crate::message::Text;
use crate::robots::table::{Input, Table};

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
    stored: StoredProgram,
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

    /// For a match that is carried on. The seating has no program if the journal only names one, such as a command.
    pub fn of_stored(stored: &StoredMatch, side: Mark) -> Self {
        let player = stored.state.players[side as usize].clone();
        let compile = |source| {
            let label = player.to_string();
            let name = label.strip_suffix(".aseba")?;
            let script = Script::compile(name, ProgramFile::parse(&label, source, None).ok()?).ok()?;
            Some(Arc::new(script) as Arc<dyn Program>)
        };
        Self {
            program: stored.source_of(side).and_then(compile),
            mark: stored.state.marks.of(side).cloned(),
            ..Self::of(player)
        }
    }

    /// Whether this is a written player whose program Morpion does not have.
    pub fn lacks_its_program(&self) -> bool {
        matches!(self.player, Player::Program(_)) && self.program.is_none()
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

    /// What the journal keeps of each side's program.
    pub fn stored(&self) -> [Option<&StoredProgram>; 2] {
        self.sides
            .each_ref()
            .map(|seated| seated.as_ref().map(|seated| &seated.stored))
    }

    /// The sides whose written player is only a name. Each waits until the teacher says who plays it.
    pub fn unseated_sides(&self, players: &[Player; 2]) -> Vec<Mark> {
        let is_unseated =
            |side: &Mark| matches!(players[*side as usize], Player::Program(_)) && !self.has_program(*side);
        Mark::BOTH.into_iter().filter(is_unseated).collect()
    }

    pub fn seat(&mut self, side: Mark, seating: Seating) {
        self.sides[side as usize] = seating.program.clone().map(|program| SeatedProgram {
            stored: StoredProgram {
                player: seating.player.clone(),
                // An `.aesl` file may hold much more than the player, and a journal's lines have a limit.
                source: program
                    .file_text()
                    .filter(|text| text.len() <= 2 * MAX_FILE_BYTES)
                    .map(Arc::from),
            },
            program,
            seating,
            seat: None,
            asked: None,
        });
    }

    /// Gives the table the move of the program whose turn it is, once it has one.
    pub fn step(&mut self, table: &mut Table) {
        let Some(side) = table.awaits_program() else { return };
        let Some(seated) = &mut self.sides[side as usize] else {
            return;
        };
        match seated.poll(table, self.waits_for_answers) {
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
