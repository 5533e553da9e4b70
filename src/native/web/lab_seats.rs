//! The classroom's state as each viewer of the lab may see it, and the set of lab seats to which a program is
//! connected.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::ws::Utf8Bytes;

use crate::classroom::{Classroom, State};
use crate::games::lab::view::LabViewer;

/// The classroom's state for each viewer. The onlookers' state comes first, followed by one for each viewer that may
/// see hidden information in the lab.
#[derive(Clone, Default, PartialEq)]
pub struct States<T>(Vec<(LabViewer, T)>);

#[derive(Clone, Default)]
pub struct ConnectedSeats(Arc<Mutex<BTreeSet<usize>>>);

/// A connected program's exclusive claim on a seat in the lab. Dropping the claim frees the seat.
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
    /// The state's JSON for `viewer`, or the onlookers' if that viewer has none of its own. `None` until the first
    /// state is published.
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

    /// Claims `seat` for a connecting program. Returns `None` while another program holds the seat, so that no program
    /// can see its opponent's hidden information.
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
