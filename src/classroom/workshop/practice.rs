//! A practice game, in which a team plays against its own player on its own simulated robots.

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

/// How many times faster than real time a practice game runs, so that a team can soon try its next idea.
const SPEED: u32 = 3;
/// The most real time that one step accounts for. On a busy host the simulation runs slowly, rather than catching up
/// and delaying everybody else.
const MAX_STEP_TIME: Duration = Duration::from_millis(200);
/// The minimum real time between two steps of the simulation. With shorter steps, the overhead would outweigh the
/// simulation.
const MIN_STEP_TIME: Duration = Duration::from_millis(40);

pub struct Practice {
    driver: MatchDriver,
    scene: SceneTracker,
    players_side: Mark,
    last_choice: Option<ExplainedMove>,
    last_step: Duration,
    /// The simulated time that the table's clock should have reached.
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
        // Use ideal robots, since they need no calibration and the lesson is about the player.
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
        if stride < MIN_STEP_TIME {
            return;
        }
        self.last_step = now;
        self.due += stride.min(MAX_STEP_TIME) * SPEED;
        while self.driver.connection.now < self.due && !self.driver.is_finished() {
            let events = self.driver.step().expect("simulated links never fail to open");
            self.scene.follow(&events, &self.driver);
        }
    }

    /// The position in which the team's player has to move. `None` if it is not that player's turn.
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
