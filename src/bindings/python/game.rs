//! Python bindings for the lab's games.

use std::collections::BTreeMap;

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::{PyResult, pyclass, pyfunction, pymethods};

use crate::games::rules::{Move, Turn};
use crate::games::runtime_game::{GameList, Position, Record, notation};

pyo3::import_exception!(morpion._errors, UnknownName);
pyo3::import_exception!(morpion._errors, IllegalMove);

#[pyclass(module = "morpion._native")]
pub struct Game(pub Record);

#[pyfunction]
pub fn games() -> Vec<&'static str> {
    GameList::default().names()
}

impl Game {
    pub fn position(&self) -> &dyn Position {
        self.0.now()
    }

    fn checked(&self, seat: Option<usize>) -> PyResult<Option<usize>> {
        match seat {
            Some(seat) if seat >= self.position().seats() => {
                Err(PyIndexError::new_err(format!("there is no seat {seat}")))
            }
            _ => Ok(seat),
        }
    }

    /// Validates `seat` and returns it. If `seat` is `None`, returns the seat that moves next, if there is one.
    fn mover(&self, seat: Option<usize>) -> PyResult<Option<usize>> {
        Ok(self.checked(seat)?.or(self.position().next_mover()))
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        let start = GameList::default().start(Some(name));
        Ok(Self(Record::new(
            start.map_err(|error| UnknownName::new_err(error.english()))?,
        )))
    }

    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    /// The game's name, its number of seats, its number of possible moves, and whether it has hidden information.
    fn description(&self) -> (&str, usize, Move, bool) {
        let position = self.position();
        (
            position.name(),
            position.seats(),
            position.move_count(),
            position.has_secrets(),
        )
    }

    fn is_over(&self) -> bool {
        self.position().is_over()
    }

    fn is_chance(&self) -> bool {
        self.position().turn() == Turn::Chance
    }

    fn awaited(&self) -> Vec<usize> {
        self.position().awaited().collect()
    }

    fn legal_moves(&self, seat: Option<usize>) -> PyResult<Vec<Move>> {
        Ok(self.position().legal_moves(self.mover(seat)?))
    }

    fn chances(&self) -> Vec<(Move, f64)> {
        self.position().chances()
    }

    fn move_name(&self, chosen: i64) -> PyResult<String> {
        let mover = (!self.is_chance()).then_some(0);
        let is_known = |chosen: &Move| match mover {
            Some(_) => *chosen < self.position().move_count(),
            None => self.position().legal_moves(None).contains(chosen),
        };
        let known = Move::try_from(chosen).ok().filter(is_known);
        let known = known.ok_or_else(|| IllegalMove::new_err(format!("there is no move {chosen}")))?;
        Ok(self.position().move_name(mover, known))
    }

    fn play(&mut self, chosen: i64, seat: Option<usize>) -> PyResult<()> {
        let mover = self.mover(seat)?;
        let legal = self.position().legal_moves(mover);
        let Some(chosen) = legal.iter().find(|legal| i64::from(**legal) == chosen) else {
            return Err(IllegalMove::new_err(match (self.is_over(), legal.is_empty()) {
                (true, _) => "the game is over".to_owned(),
                (false, true) => "it is not that seat's turn".to_owned(),
                (false, false) => format!("{chosen} is not a legal move here: choose from {legal:?}"),
            }));
        };
        self.0.play(mover, *chosen);
        Ok(())
    }

    fn read_move(&self, name: &str, seat: Option<usize>) -> PyResult<Move> {
        notation::read_move(self.position(), self.mover(seat)?, name)
            .map_err(|error| IllegalMove::new_err(error.english()))
    }

    fn undo(&mut self) -> PyResult<()> {
        let steps = self.0.steps().len().checked_sub(1);
        self.0 = self
            .0
            .after(steps.ok_or_else(|| IllegalMove::new_err("there is no move to undo"))?);
        Ok(())
    }

    fn history(&self, viewer: Option<usize>) -> PyResult<Vec<(Option<usize>, Move)>> {
        let seen = self.0.steps_seen_by(self.checked(viewer)?);
        Ok(seen.map(|(_, step)| (step.mover, step.chosen)).collect())
    }

    /// Every move that has been made, hidden ones included.
    fn steps(&self) -> Vec<(Option<usize>, Move)> {
        self.0.steps().iter().map(|step| (step.mover, step.chosen)).collect()
    }

    fn picture(&self, viewer: Option<usize>) -> PyResult<Vec<String>> {
        Ok(self.position().picture(self.checked(viewer)?))
    }

    fn facts(&self, viewer: Option<usize>) -> PyResult<BTreeMap<&'static str, Vec<i32>>> {
        Ok(self.position().facts(self.checked(viewer)?).into_iter().collect())
    }

    fn observation(&self, seat: Option<usize>) -> PyResult<Vec<f32>> {
        Ok(self.position().observation(self.mover(seat)?.unwrap_or(0)))
    }

    fn returns(&self) -> Vec<f64> {
        if self.is_over() {
            self.position().returns()
        } else {
            vec![0.0; self.position().seats()]
        }
    }

    fn winner(&self) -> Option<usize> {
        self.position().winner().filter(|_| self.is_over())
    }
}
