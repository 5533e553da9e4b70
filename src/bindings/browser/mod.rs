//! The classroom in a browser's worker. The scripts in `web/site/` call these functions, and supply the imported ones.
//!
//! Messages cross as the same JSON text that the WebSocket carries.

mod computer;
mod files;
mod helper;
pub mod page_clock;
mod serial_ports;
mod settings;

use std::collections::VecDeque;
use std::time::Duration;

use computer::BrowserComputer;
use files::Files;
use page_clock::clock;
use serde::Serialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::classroom::play::scene::{self, InkSent, Scene};
use crate::classroom::setup::diagnosis::examine_computer;
use crate::classroom::workshop::{VisitorId, Workshop};
use crate::classroom::{Action, Classroom, Hello, Output, Refusal, State, problem_report};
use crate::games::lab::view::LabViewer;
use crate::games::runtime_game::GameList;

/// After this long at work, it lets the worker see to its ports and its messages.
const SLICE: Duration = Duration::from_millis(10);

/// The page is the teacher's and a team's at once.
const VISITOR: VisitorId = 0;

#[wasm_bindgen]
pub struct BrowserClassroom {
    classroom: Classroom,
    workshop: Workshop,
    /// They wait while the classroom is between two stages.
    actions: VecDeque<Action>,
    messages: Vec<String>,
    shown_state: Option<State>,
    shown_scene: Option<Scene>,
    ink_sent: InkSent,
    next_frame: Duration,
    /// The doctor's latest, for a report.
    findings: Value,
}

#[wasm_bindgen]
impl BrowserClassroom {
    /// `settings` are the parameters of the page's address, as a JSON object.
    #[wasm_bindgen(constructor)]
    pub fn new(files: &Files, settings: &str) -> Self {
        let folders = files.folders();
        let diagnosis = examine_computer(&[], &folders.real, &BrowserComputer);
        let (options, refusals) = settings::match_options(settings);
        let plays_at_once = options.robots.are_simulated();
        let mut workshop = Workshop::new(folders.real.clone(), computer::secret);
        workshop.arrive(VISITOR, true, String::new());
        let mut browser = Self {
            workshop,
            classroom: Classroom::new(Box::new(BrowserComputer), folders, options, GameList::default()),
            actions: VecDeque::new(),
            messages: Vec::new(),
            shown_state: None,
            shown_scene: None,
            ink_sent: InkSent::default(),
            next_frame: Duration::ZERO,
            findings: problem_report::findings(&diagnosis, false, computer::date()),
        };
        browser.tell(&Hello::new(true));
        for refusal in refusals {
            browser.tell(&refusal);
        }
        if plays_at_once && let Err(problem) = browser.classroom.play() {
            browser.tell(&Refusal::failed(problem));
        }
        browser
    }

    pub fn ask(&mut self, action: &str) {
        match serde_json::from_str(action) {
            Ok(action) => self.actions.push_back(action),
            Err(error) => self.tell(&Refusal::bad_message(error)),
        }
    }

    #[wasm_bindgen(js_name = askWorkshop)]
    pub fn ask_workshop(&mut self, action: &str) {
        self.workshop.handle(VISITOR, action, clock());
    }

    #[wasm_bindgen(js_name = everyonesCode)]
    pub fn everyones_code(&self) -> Option<Vec<u8>> {
        self.workshop.everyones_code()?.ok()
    }

    pub fn load(&mut self, name: String, bytes: Vec<u8>) {
        self.actions.push_back(Action::Load { name, bytes });
    }

    /// Does what is due, and returns the milliseconds until more will be.
    pub fn run(&mut self) -> f64 {
        let wait = self.run_classroom().min(self.run_workshop());
        wait.as_secs_f64() * 1000.0
    }

    #[wasm_bindgen(js_name = takeMessages)]
    pub fn take_messages(&mut self) -> Vec<String> {
        std::mem::take(&mut self.messages)
    }

    pub fn findings(&self) -> String {
        self.findings.to_string()
    }
}

impl BrowserClassroom {
    fn run_classroom(&mut self) -> Duration {
        let end = clock() + SLICE;
        let mut has_news = false;
        loop {
            has_news |= self.take_action();
            let wait = self.classroom.step(clock());
            has_news |= self.take_outputs();
            if !wait.is_zero() || clock() >= end {
                // The last step before a long wait has the scene that will stay on the screen.
                if has_news || wait >= scene::FRAME / 2 || clock() >= self.next_frame {
                    self.publish();
                }
                return wait;
            }
        }
    }

    fn run_workshop(&mut self) -> Duration {
        let end = clock() + SLICE;
        let mut wait = Duration::ZERO;
        while wait.is_zero() && clock() < end {
            wait = self.workshop.step(clock());
        }
        while let Some((_, message)) = self.workshop.poll_message() {
            self.messages.push(message);
        }
        wait
    }

    fn tell(&mut self, message: &impl Serialize) {
        self.messages.push(json!(message).to_string());
    }

    /// One at a time, as from the WebSocket, so that the table takes a step between two.
    fn take_action(&mut self) -> bool {
        let is_free = !self.classroom.is_busy();
        let Some(action) = self.actions.pop_front_if(|_| is_free) else {
            return false;
        };
        match self.classroom.handle(action) {
            Ok(None) => {}
            Ok(Some(reply)) => self.tell(&reply),
            Err(refusal) => self.tell(&refusal),
        }
        true
    }

    fn take_outputs(&mut self) -> bool {
        let mut has_news = false;
        while let Some(output) = self.classroom.poll_output() {
            has_news = true;
            if let Output::Examined(diagnosis) = output {
                self.findings = problem_report::findings(&diagnosis, true, computer::date());
            }
        }
        has_news
    }

    fn publish(&mut self) {
        self.next_frame = clock() + scene::FRAME;
        let state = self.classroom.state_for(LabViewer::People);
        if self.shown_state.as_ref() != Some(&state) {
            self.tell(&state);
            self.shown_state = Some(state);
        }
        if let Some(scene) = self.classroom.scene()
            && self.shown_scene.as_ref() != Some(&scene)
        {
            let update = scene.update_for(&mut self.ink_sent);
            self.tell(&update);
            self.shown_scene = Some(scene);
        }
    }
}
