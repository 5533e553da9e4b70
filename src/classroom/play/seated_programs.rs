//! The user-written player programs in a robot match: which side each one plays, and asking them for their moves.

use std::sync::Arc;

use crate::aseba::aesl::ProgramFile;
use crate::classroom::Refusal;
use crate::classroom::problem::WorkshopProblem;
use crate::classroom::storage::DataFolder;
use crate::classroom::storage::journal::{StoredMatch, StoredProgram, TeamName};
use crate::classroom::storage::workshop::{StoredTeam, WorkshopFiles};
use crate::games::players::aseba_script::{MAX_FILE_BYTES, Script};
use crate::games::players::{Entrant, Player, Program, ProgramSession, Question};
use crate::games::rules::{Cell, Mark};
use crate::message::Text;
use crate::robots::table::{Input, Table};

/// The player programs that are seated in one match, at most one for each side.
#[derive(Default)]
pub struct SeatedPrograms {
    sides: [Option<SeatedProgram>; 2],
    /// Whether to block until a program answers. This is set when the simulator is not tied to real time, so that
    /// simulated time can stand still meanwhile.
    pub waits_for_answers: bool,
}

struct SeatedProgram {
    program: Arc<dyn Program>,
    entrant: Entrant,
    stored: StoredProgram,
    /// The program's session, with the number of the game that it was started for.
    seat: Option<(u32, Box<dyn ProgramSession>)>,
    asked: Option<Question>,
}

/// Parses a player's name from the page: a built-in player, or `team:ID`. The page cannot name a file or a command.
pub fn entrant_from_page(typed: &str, folder: &DataFolder) -> Result<Entrant, Refusal> {
    let Some(id) = typed.strip_prefix("team:") else {
        return typed.parse().map(Entrant::of).map_err(Refusal::bad_message);
    };
    let id = id.parse().map_err(Refusal::bad_message)?;
    let team = WorkshopFiles::new(folder).current_team(id);
    team.and_then(entrant_of_team)
        .ok_or_else(|| Refusal::failed(WorkshopProblem::NothingHandedIn))
}

fn entrant_of_team(team: StoredTeam) -> Option<Entrant> {
    let hand_in = team.counting_hand_in()?.player.clone();
    Some(Entrant {
        is_team: true,
        ..Entrant::of_program(Script::or_broken(&team.name, &hand_in.source), hand_in.mark)
    })
}

/// The player of one side of a stored match. It has no program if the journal only names one, such as a command.
pub fn stored_entrant(stored: &StoredMatch, side: Mark) -> Entrant {
    let player = stored.state.players[side as usize].clone();
    let compile = |source| {
        let label = player.to_string();
        let name = label.strip_suffix(".aseba")?;
        let script = Script::compile(name, ProgramFile::parse(&label, source, None).ok()?).ok()?;
        Some(Arc::new(script) as Arc<dyn Program>)
    };
    Entrant {
        program: stored.source_of(side).and_then(compile),
        mark: stored.state.marks.of(side).cloned(),
        ..Entrant::of(player)
    }
}

/// The name that a side gets from its entrant. It is empty unless the entrant is a team of the workshop.
pub fn team_name(entrant: &Entrant) -> TeamName {
    entrant
        .name
        .parse()
        .ok()
        .filter(|_| entrant.is_team)
        .unwrap_or_default()
}

impl SeatedPrograms {
    /// The entrant that was seated on `side`, with its program and mark, if it is still `player`. Otherwise, a plain
    /// entrant for `player`.
    pub fn entrant(&self, side: Mark, player: &Player) -> Entrant {
        let seated = self.sides[side as usize].as_ref().map(|seated| &seated.entrant);
        seated
            .filter(|entrant| entrant.player == *player)
            .cloned()
            .unwrap_or_else(|| Entrant::of(player.clone()))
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

    /// The sides whose player is a program of which only the name is known. Each such side waits until the teacher says
    /// who plays it.
    pub fn unseated_sides(&self, players: &[Player; 2]) -> Vec<Mark> {
        let is_unseated =
            |side: &Mark| matches!(players[*side as usize], Player::Program(_)) && !self.has_program(*side);
        Mark::BOTH.into_iter().filter(is_unseated).collect()
    }

    pub fn seat(&mut self, side: Mark, entrant: Entrant) {
        self.sides[side as usize] = entrant.program.clone().map(|program| SeatedProgram {
            stored: StoredProgram {
                player: entrant.player.clone(),
                // Store the source only if it is short enough: an `.aesl` file may hold much more than the player, and
                // a journal's lines have a maximum length.
                source: program
                    .file_text()
                    .filter(|text| text.len() <= 2 * MAX_FILE_BYTES)
                    .map(Arc::from),
            },
            program,
            entrant,
            seat: None,
            asked: None,
        });
    }

    /// Polls the program whose turn it is, and passes its move or its forfeit to the table once it has answered.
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
        // While the program was thinking, a person may have moved for it or begun another game.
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
            .get_or_insert_with(|| (state.games, self.program.clone().new_session()));
        if self.asked.is_none() {
            let moves: Vec<_> = state.moves.iter().map(|(_, cell)| cell.as_move()).collect();
            seat.ask(self.asked.insert(Question::in_tictactoe(&moves, table.seed_of_turn())));
        }
        let answer = seat.answer(waits)?;
        Some(self.asked.take()?.accept(answer).map(Cell::of_move))
    }
}
