//! Runs the classroom in a browser's web worker. The scripts in `web/site/` call the functions that this module
//! exports, and supply the functions that it imports.
//!
//! Messages between Rust and JavaScript are the same JSON text that the WebSocket carries.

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

use crate::classroom::last_sent::LastSent;
use crate::classroom::play::scene::{self, InkSent, Scene};
use crate::classroom::setup::diagnosis::examine_computer;
use crate::classroom::workshop::{VisitorId, Workshop, is_class_file};
use crate::classroom::{Action, Classroom, Hello, Output, Refusal, State, problem_report};
use crate::games::lab::view::LabViewer;
use crate::games::runtime_game::GameList;

/// How long the classroom or the workshop may keep stepping before it yields, so that the web worker can handle its
/// serial ports and messages.
const TIME_SLICE: Duration = Duration::from_millis(10);

/// The id of the workshop's only visitor. On the static site, one page acts as both the teacher and a team.
const VISITOR: VisitorId = 0;

#[wasm_bindgen]
pub struct BrowserClassroom {
    classroom: Classroom,
    workshop: Workshop,
    /// The queue of actions from the page. Actions wait here while the classroom is between two stages.
    actions: VecDeque<Action>,
    messages: Vec<String>,
    shown_state: LastSent<State>,
    shown_scene: LastSent<Scene>,
    ink_sent: InkSent,
    next_frame: Duration,
    /// The findings of the latest diagnosis (the checks of `morpion doctor`), kept for the problem report.
    findings: Value,
}

#[wasm_bindgen]
impl BrowserClassroom {
    /// Creates the classroom. `settings` holds the query parameters of the page's URL, as a JSON object.
    #[wasm_bindgen(constructor)]
    pub fn new(files: &Files, settings: &str) -> Self {
        let folders = files.folders();
        let diagnosis = examine_computer(&[], &folders.real, &BrowserComputer);
        let (options, refusals) = settings::match_options(settings);
        let plays_at_once = options.robots.are_simulated();
        let mut workshop = Workshop::new(&folders.real, computer::secret);
        workshop.arrive(VISITOR, true, String::new());
        let mut browser = Self {
            workshop,
            classroom: Classroom::new(Box::new(BrowserComputer), folders, options, GameList::default()),
            actions: VecDeque::new(),
            messages: Vec::new(),
            shown_state: LastSent::default(),
            shown_scene: LastSent::default(),
            ink_sent: InkSent::default(),
            next_frame: Duration::ZERO,
            findings: problem_report::findings(&diagnosis, false, computer::date()),
        };
        browser.queue_message(&Hello::new(true));
        for refusal in refusals {
            browser.queue_message(&refusal);
        }
        if plays_at_once && let Err(problem) = browser.classroom.play() {
            browser.queue_message(&Refusal::failed(problem));
        }
        browser
    }

    pub fn ask(&mut self, action: &str) {
        match serde_json::from_str(action) {
            Ok(action) => self.actions.push_back(action),
            Err(error) => self.queue_message(&Refusal::bad_message(error)),
        }
    }

    #[wasm_bindgen(js_name = askWorkshop)]
    pub fn ask_workshop(&mut self, action: &str) {
        self.workshop.handle(VISITOR, action, clock());
    }

    #[wasm_bindgen(js_name = everyonesCode)]
    pub fn export_class_zip(&self) -> Option<Vec<u8>> {
        self.workshop.export_class_zip()?.ok()
    }

    /// Imports a saved match, calibration or class, and returns the reply or the refusal as JSON.
    pub fn load(&mut self, name: String, bytes: Vec<u8>) -> String {
        if is_class_file(&bytes) {
            return self.workshop.load_class(&name, &bytes, Some(VISITOR));
        }
        let answer = self.classroom.handle(Action::Load { name, bytes });
        answer
            .map_or_else(|refusal| json!(refusal), |reply| json!(reply))
            .to_string()
    }

    /// Steps the classroom and the workshop, and returns the number of milliseconds until the next call is due.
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
        let end = clock() + TIME_SLICE;
        let mut has_news = false;
        loop {
            has_news |= self.take_action();
            let wait = self.classroom.step(clock());
            has_news |= self.take_outputs();
            if !wait.is_zero() || clock() >= end {
                // Always publish before a long wait, even if no frame is due, because this scene will stay on the
                // screen.
                if has_news || wait >= scene::FRAME / 2 || clock() >= self.next_frame {
                    self.publish();
                }
                return wait;
            }
        }
    }

    fn run_workshop(&mut self) -> Duration {
        let end = clock() + TIME_SLICE;
        let mut wait = Duration::ZERO;
        while wait.is_zero() && clock() < end {
            wait = self.workshop.step(clock());
        }
        while let Some((_, message)) = self.workshop.poll_message() {
            self.messages.push(message);
        }
        wait
    }

    fn queue_message(&mut self, message: &impl Serialize) {
        self.messages.push(json!(message).to_string());
    }

    /// Handles the next queued action unless the classroom is busy, and returns whether it handled one. As with the
    /// WebSocket, actions are handled one at a time, so that the table takes a step between any two.
    fn take_action(&mut self) -> bool {
        let is_free = !self.classroom.is_busy();
        let Some(action) = self.actions.pop_front_if(|_| is_free) else {
            return false;
        };
        match self.classroom.handle(action) {
            Ok(None) => {}
            Ok(Some(reply)) => self.queue_message(&reply),
            Err(refusal) => self.queue_message(&refusal),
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
        if self.shown_state.update(&state) {
            self.queue_message(&state);
        }
        if let Some(scene) = self.classroom.scene()
            && self.shown_scene.update(&scene)
        {
            let update = scene.update_for(&mut self.ink_sent);
            self.queue_message(&update);
        }
    }
}
