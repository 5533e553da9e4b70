//! Draws the same game with a team's drawer and with Morpion's, each on the same ten imperfect robots.

use std::sync::OnceLock;
use std::time::Duration;

use serde::Serialize;

use super::bench::Bench;
use super::drawer_checks::{GAMES, give_order, moves_of, order_for};
use super::{end_slice, shapes};
use crate::aseba::aesl::ProgramFile;
use crate::classroom::play::match_driver::{MatchDriver, MoveQueue};
use crate::games::players::Player;
use crate::games::rules::Cell;
use crate::robots::sheet::PenPoint;
use crate::robots::sheet::legibility::judge;
use crate::robots::table::{Programs, Role, Settings};
use crate::simulator::profile::Profile;
use crate::simulator::simulated_table::{SimulatedTable, TableSetup};

const ROBOTS: u64 = 10;
const PROFILE: &str = "typical";
/// A match of Morpion's takes about three minutes. One that has stopped is given up after this long.
const GAME_TIME: Duration = Duration::from_secs(400);
/// The most corners of one sheet's ink that are sent to the page.
const MAX_CORNERS: usize = 1500;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Comparison {
    pub team: Vec<InkedSheet>,
    pub morpion: Vec<InkedSheet>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct InkedSheet {
    ink: Vec<[f64; 2]>,
    /// The greatest distance from a mark's true outline to the ink, in millimetres.
    pub gap_mm: f64,
}

impl InkedSheet {
    fn of(path: &[PenPoint]) -> Self {
        let corners = shapes::corners(path, 0.5).into_iter().take(MAX_CORNERS);
        Self {
            ink: corners
                .map(|at| [at.x, at.y].map(|mm| (mm * 10.0).round() / 10.0))
                .collect(),
            gap_mm: judge(path, &moves_of(GAMES[0])).gap_mm.round(),
        }
    }
}

pub async fn compare(drawer: ProgramFile) -> Comparison {
    let mut team = Vec::new();
    let mut bench = Bench::new(Role::Drawer, drawer);
    for seed in 1..=ROBOTS {
        if bench.begin(PROFILE, seed).await.is_err() {
            break;
        }
        for made in moves_of(GAMES[0]) {
            // A drawer that has lost its way leaves the rest of its sheet empty.
            if give_order(&mut bench, order_for(made)).await.is_err() {
                break;
            }
        }
        team.push(InkedSheet::of(bench.table().world().paper.path()));
    }
    Comparison {
        team,
        morpion: morpions_sheets().await,
    }
}

/// Morpion's own sheets are the same for every team, so they are only drawn once.
async fn morpions_sheets() -> Vec<InkedSheet> {
    static SHEETS: OnceLock<Vec<InkedSheet>> = OnceLock::new();
    let mut sheets = Vec::new();
    while SHEETS.get().is_none() && (sheets.len() as u64) < ROBOTS {
        sheets.push(morpions_sheet(sheets.len() as u64 + 1).await);
    }
    SHEETS.get_or_init(|| sheets).clone()
}

async fn morpions_sheet(seed: u64) -> InkedSheet {
    let profile = Profile::named(PROFILE).expect("it is built in");
    let mut simulation = SimulatedTable::new(&TableSetup::new(seed, profile));
    simulation.change_sheet();
    let cells: Vec<Cell> = moves_of(GAMES[0]).into_iter().map(|(_, cell)| cell).collect();
    let settings = Settings {
        games: Some(1),
        ..Settings::new(Player::PEOPLE, seed)
    };
    let connection = simulation.connect(&Role::BOTH);
    let moves = MoveQueue::of(Some(&cells));
    let mut driver =
        MatchDriver::new(connection, settings, &Programs::built_in(), moves, true).without_button_presses();
    for step in 1u32.. {
        if driver.is_finished() || driver.connection.now > GAME_TIME || driver.step().is_err() {
            break;
        }
        if step.is_multiple_of(200) {
            end_slice().await;
        }
    }
    InkedSheet::of(
        driver
            .connection
            .simulation()
            .map_or(&[], |simulation| simulation.world.paper.path()),
    )
}
