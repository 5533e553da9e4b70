//! A team's own simulated robots, for one game against its player.

use std::time::Duration;

use serde::Serialize;

use super::grading::ExplainedMove;
use crate::classroom::play::match_driver::{MatchDriver, MoveQueue};
use crate::classroom::play::scene::{Scene, SceneTracker};
use crate::classroom::{GameView, Refusal};
use crate::games::players::Player;
use crate::games::players::grade::GradedPosition;
use crate::games::players::team_mark::{TeamMark, TeamMarks};
use crate::games::rules::{Cell, Mark};
use crate::robots::table::{Input, Programs, Role, Settings};
use crate::simulator::profile::Profile;
use crate::simulator::simulated_table::{SimulatedTable, TableSetup};

/// Times real time. A team wants to try its next idea.
const SPEED: u32 = 3;
/// In one step. A busy host lets a table run slow, rather than catch up at everybody's cost.
const LONGEST_STRIDE: Duration = Duration::from_millis(200);
/// Shorter ones would cost more than they simulate.
const SHORTEST_STRIDE: Duration = Duration::from_millis(40);

pub struct Practice {
    driver: MatchDriver,
    scene: SceneTracker,
    players_side: Mark,
    last_choice: Option<ExplainedMove>,
    last_step: Duration,
    /// How far the table's clock should have come.
    due: Duration,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PracticeView {
    #[serde(flatten)]
    game: GameView,
    players_side: Mark,
    awaits_move: bool,
    has_stopped: bool,
    choice: Option<ExplainedMove>,
}

impl Practice {
    pub fn new(player_begins: bool, mark: Option<TeamMark>, now: Duration) -> Self {
        let players_side = if player_begins { Mark::Cross } else { Mark::Square };
        let mut players = Player::PEOPLE;
        players[players_side as usize] = Player::Program("team.aseba".into());
        let mut marks = TeamMarks::default();
        marks.set(players_side, mark);
        let settings = Settings {
            games: Some(1),
            marks,
            ..Settings::new(players, now.as_millis() as u64)
        };
        // These need no calibration, and the lesson is about the player.
        let ideal = Profile::named("ideal").expect("it is built in");
        let mut simulation = SimulatedTable::new(&TableSetup::new(settings.seed, ideal));
        simulation.change_sheet();
        let connection = simulation.connect(&Role::BOTH);
        let driver = MatchDriver::new(connection, settings, &Programs::built_in(), MoveQueue::default(), true)
            .without_button_presses();
        Self {
            scene: SceneTracker::new(now.as_millis() as u32, &driver),
            driver,
            players_side,
            last_choice: None,
            last_step: now,
            due: Duration::ZERO,
        }
    }

    pub fn step(&mut self, now: Duration) {
        let stride = now.saturating_sub(self.last_step);
        if stride < SHORTEST_STRIDE {
            return;
        }
        self.last_step = now;
        self.due += stride.min(LONGEST_STRIDE) * SPEED;
        while self.driver.connection.now < self.due && !self.driver.is_finished() {
            let events = self.driver.step().expect("simulated links never fail to open");
            self.scene.follow(&events, &self.driver);
        }
    }

    /// Where the team's player is to move, if it is.
    pub fn awaited_position(&self) -> Option<GradedPosition> {
        self.driver.table.awaits_program()?;
        let moves: Vec<Cell> = self.driver.table.state().moves.iter().map(|(_, cell)| *cell).collect();
        GradedPosition::of(&moves)
    }

    pub fn take_choice(&mut self, choice: ExplainedMove) {
        self.driver.table.input(match choice.xy {
            Some(cell) => Input::Play(cell),
            None => Input::Forfeit(self.players_side, choice.failure.clone()),
        });
        self.last_choice = Some(choice);
    }

    pub fn play(&mut self, cell: Cell) -> Result<(), Refusal> {
        if !self.driver.awaits_move() || self.driver.table.state().board().at(cell).is_some() {
            return Err(Refusal::not_now());
        }
        self.driver.script.moves.push_back(cell);
        Ok(())
    }

    pub fn view(&self) -> PracticeView {
        PracticeView {
            game: GameView::of(self.driver.table.state()),
            players_side: self.players_side,
            awaits_move: self.driver.awaits_move(),
            has_stopped: self.driver.table.stop().is_some(),
            choice: self.last_choice.clone(),
        }
    }

    pub fn scene(&self) -> Scene {
        self.scene.scene(&self.driver)
    }
}
