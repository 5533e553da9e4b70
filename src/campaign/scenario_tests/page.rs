//! A test fixture that drives a real classroom on the virtual clock, through the same state and actions as the page.

use serde_json::{Value, json};

use super::*;
use crate::campaign::disturbance::Act;
use crate::campaign::setup_lesson::SetupLesson;
use crate::classroom::play::match_options::Robots;
use crate::classroom::play::scene::InkSent;
use crate::classroom::{Action, Classroom, StageName, State};

/// A classroom that a test drives as the page would. The simulated teacher keeps working through the setup until the
/// test removes her, which `led_to` does.
pub struct TestPage(pub SetupLesson);

impl TestPage {
    pub fn of(setup: &TableSetup, programs: &Programs) -> Self {
        Self(SetupLesson::new(setup, programs))
    }

    /// Returns a page that the simulated teacher has brought to `stage`. From there on, only the test acts.
    pub fn at(stage: StageName) -> Self {
        Self::of(&setup("nominal", 1), &Programs::built_in()).led_to(stage)
    }

    /// Returns a page at `stage` whose robots run the standalone programs. That drawer navigates by itself, so it needs
    /// a calibration, and keeps playing without a host.
    pub fn with_standalone_drawer(stage: StageName) -> Self {
        Self::of(&setup("nominal", 1), &Programs::flashed()).led_to(stage)
    }

    pub fn led_to(mut self, stage: StageName) -> Self {
        self.until(|state| state.stage == stage);
        self.0.teacher = None;
        self
    }

    pub fn classroom(&mut self) -> &mut Classroom {
        self.0.classroom.as_mut().unwrap()
    }

    pub fn click(&mut self, action: Action) {
        self.classroom().handle(action).unwrap();
    }

    pub fn act(&mut self, act: Act) {
        act.perform_on(&mut self.0.computer.hardware().table);
    }

    pub fn until(&mut self, is_awaited: impl Fn(&State) -> bool) -> State {
        let deadline = self.0.computer.now() + TIMEOUT;
        loop {
            let state = self.classroom().state();
            if is_awaited(&state) {
                return state;
            }
            assert!(self.0.computer.now() < deadline, "it never came, after {state:?}");
            self.0.step();
        }
    }

    pub fn wait(&mut self, seconds: u64) {
        let end = self.0.computer.now() + Duration::from_secs(seconds);
        while self.0.computer.now() < end {
            self.0.step();
        }
    }

    /// Returns a page with two human players, on which a game has just begun. With `is_simulated` the classroom uses
    /// its own simulator, and otherwise the virtual computer's robots, which it treats as real.
    pub fn in_a_game(is_simulated: bool) -> Self {
        Self::at(StageName::Welcome).with_a_game_begun(is_simulated)
    }

    pub fn with_a_game_begun(self, is_simulated: bool) -> Self {
        let mut page = self;
        if is_simulated {
            page.send(json!({ "action": "simulate" }));
        } else {
            page.start_at_once();
            page.begin();
        }
        page.until_match(|table| table["awaits_move"] == true);
        page
    }

    /// Kills the host and starts a new one that goes straight to a match, as `play --web --master usb0 --drawer usb1`
    /// does.
    pub fn start_at_once(&mut self) {
        self.0.options.robots = Robots::Real {
            targets: Some(["ser:usb0", "ser:usb1"].map(|target| target.parse().unwrap())),
        };
        self.0.start_host();
        self.classroom().play().unwrap();
    }

    /// Sends a JSON action to the classroom, and returns the reply, or null if there is none. Panics if it is refused.
    pub fn send(&mut self, action: Value) -> Value {
        json!(
            self.classroom()
                .handle(serde_json::from_value(action).unwrap())
                .unwrap()
        )
    }

    pub fn press(&mut self, button: &str) {
        self.send(json!({ "action": "press", "button": button }));
        self.wait(2);
    }

    pub fn state(&mut self) -> Value {
        json!(self.classroom().state())
    }

    pub fn scene(&mut self) -> Value {
        json!(self.classroom().scene().unwrap().update_for(&mut InkSent::default()))
    }

    pub fn past_matches(&mut self) -> Value {
        self.send(json!({ "action": "matches" }))["matches"].take()
    }

    pub fn until_match(&mut self, is_awaited: impl Fn(&Value) -> bool) -> Value {
        json!(self.until(|state| is_awaited(&json!(state.table))).table)
    }

    pub fn begin(&mut self) {
        self.until_match(|table| table["awaits_game"] == true);
        self.act(Act::ChangeSheet);
        self.send(json!({ "action": "begin" }));
        self.until_match(|table| table["turn"].is_string());
    }

    /// Clicks each cell in turn, and waits until its mark is drawn.
    pub fn play(&mut self, cells: &[i16]) {
        for xy in cells {
            let drawn = self.until_match(|table| table["awaits_move"] == true)["drawn"].as_u64();
            self.send(json!({ "action": "play", "xy": xy }));
            self.until_match(|table| table["drawn"].as_u64() > drawn);
        }
    }

    /// Returns the cells in which the page's scene shows a mark, judged by ink at all four of the mark's corners.
    pub fn inked_cells(&mut self) -> Vec<i16> {
        let ink: Vec<Option<(f64, f64)>> = serde_json::from_value(self.scene()["ink"].take()).unwrap();
        let has_ink = |corner: kurbo::Point| ink.iter().flatten().any(|at| corner.distance((*at).into()) < 6.0);
        let is_inked = |cell: &Cell| {
            let sides = crate::robots::sheet::strokes(Mark::Square, *cell);
            sides.iter().all(|side| has_ink(side.p0))
        };
        Cell::all().filter(is_inked).map(Cell::xy).collect()
    }
}
