//! Who sees which of the lab's secrets, and which of its seats have a program connected.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::ws::Utf8Bytes;

use crate::classroom::{Classroom, State};
use crate::games::lab::view::LabViewer;

/// The state for each viewer that may see more than an onlooker, after the onlookers' own.
#[derive(Clone, Default, PartialEq)]
pub struct States<T>(Vec<(LabViewer, T)>);

#[derive(Clone, Default)]
pub struct ConnectedSeats(Arc<Mutex<BTreeSet<usize>>>);

/// The seat is free again once it is dropped.
pub struct SeatClaim(ConnectedSeats, usize);

impl States<State> {
    pub fn of(classroom: &Classroom) -> Self {
        let mut viewers = vec![LabViewer::Onlooker];
        if let Some(game) = classroom.lab_game().filter(|game| game.position().has_secrets()) {
            viewers.push(LabViewer::People);
            viewers.extend((0..game.players().len()).map(LabViewer::Remote));
        }
        Self(
            viewers
                .into_iter()
                .map(|viewer| (viewer, classroom.state_for(viewer)))
                .collect(),
        )
    }

    pub fn to_json(&self) -> States<Utf8Bytes> {
        States(
            self.0
                .iter()
                .map(|(viewer, state)| (*viewer, super::to_json(state)))
                .collect(),
        )
    }
}

impl States<Utf8Bytes> {
    /// `None` before the first.
    pub fn seen_by(&self, viewer: LabViewer) -> Option<Utf8Bytes> {
        let own = self.0.iter().find(|(known, _)| *known == viewer);
        own.or(self.0.first()).map(|(_, state)| state.clone())
    }
}

impl ConnectedSeats {
    fn seats(&self) -> MutexGuard<'_, BTreeSet<usize>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn list(&self) -> Vec<usize> {
        self.seats().iter().copied().collect()
    }

    /// `None` while another program has it, so that none can look at its opponent's secrets.
    pub fn claim(&self, seat: usize) -> Option<SeatClaim> {
        let was_free = self.seats().insert(seat);
        was_free.then(|| SeatClaim(self.clone(), seat))
    }
}

impl Drop for SeatClaim {
    fn drop(&mut self) {
        self.0.seats().remove(&self.1);
    }
}
