//! The state that every viewer gets, and the actions that make sense at every stage.

use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::{Value, json};

use super::{Action, Hub, Refusal, Request};
use crate::agent::bout::{Bout, Standing};
use crate::agent::catalogue::Catalogue;
use crate::host::journal;
use crate::host::store::StoreError;
use crate::table::{Event, Record};

const MAX_TEAM_NAME: usize = 40;
/// The latest of a list of matches, or of a match's games.
const MAX_LISTED: usize = 100;
/// Between two agents' moves, so that a class can follow them.
const PAUSE: Duration = Duration::from_millis(600);

#[derive(Default, Serialize)]
#[serde(tag = "type", rename = "state")]
struct State {
    stage: &'static str,
    /// What belongs to the stage.
    setup: Value,
    #[serde(rename = "match")]
    table: Value,
    /// Why the last step failed: a `kind` and a `text`.
    trouble: Value,
    teams: Teams,
    room: Option<String>,
    games: Vec<&'static str>,
    lab: Option<Standing>,
}

#[derive(Default, Serialize)]
struct Teams {
    cross: String,
    square: String,
}

pub struct Classroom {
    pub(super) hub: Hub,
    state: State,
    catalogue: Catalogue,
    bout: Option<Box<dyn Bout>>,
    paused_until: Instant,
    seed: u64,
    /// The last match on real robots ended with one that was not seen to stop.
    pub may_robots_move: bool,
}

impl Classroom {
    pub fn new(hub: Hub, catalogue: Catalogue, seed: u64) -> Self {
        let state = State { stage: "loading", room: hub.room(), games: catalogue.names(), ..State::default() };
        Self { hub, state, catalogue, bout: None, paused_until: Instant::now(), seed, may_robots_move: false }
    }

    pub fn show_setup(&mut self, stage: &'static str, setup: Value) {
        if (self.state.stage, &self.state.setup) != (stage, &setup) || self.hub.shared.state.borrow().is_empty() {
            (self.state.stage, self.state.setup, self.state.table) = (stage, setup, Value::Null);
            self.publish();
        }
    }

    pub(super) fn show_match(&mut self, table: Value) {
        if self.state.table != table {
            (self.state.stage, self.state.setup, self.state.table) = ("match", Value::Null, table);
            self.publish();
        }
    }

    pub fn show_trouble(&mut self, trouble: Option<(&str, String)>) {
        self.state.trouble = json!(trouble.map(|(kind, text)| json!({ "kind": kind, "text": text })));
        self.publish();
    }

    /// Keeps what the doctor has found, for the page's report.
    pub fn note_findings(&self, findings: Value) {
        self.hub.shared.findings.send_replace(findings);
    }

    pub fn trouble(&self) -> Option<&str> {
        self.state.trouble["text"].as_str()
    }

    pub fn bout(&mut self) -> Option<&mut Box<dyn Bout>> {
        self.bout.as_mut()
    }

    /// Call it after changing the bout, too.
    pub fn show_bout(&mut self, new: Option<Box<dyn Bout>>) {
        self.bout = new.or(self.bout.take());
        self.state.lab = self.bout.as_ref().map(|bout| bout.standing());
        self.publish();
    }

    fn publish(&self) {
        self.hub.shared.state.send_replace(serde_json::to_string(&self.state).expect("its keys are all text").into());
    }

    /// Lets the lab's agents move, and returns the next request that is for the present stage to judge.
    pub fn next_request(&mut self, patience: Duration) -> Option<Request> {
        let bout = self.bout.as_mut().filter(|_| Instant::now() >= self.paused_until);
        match bout.map(|bout| (bout.step(), bout.awaited())) {
            Some((Ok(true), awaited)) => {
                self.paused_until = Instant::now() + if awaited.is_none() { PAUSE } else { Duration::ZERO };
                self.show_bout(None);
            }
            Some((Err(error), _)) => {
                (self.bout, self.state.lab) = (None, None);
                self.show_trouble(Some(("lab", error.to_string())));
            }
            _ => {}
        }
        let request = self.hub.requests.recv_timeout(patience).ok()?;
        match self.obey(&request) {
            Ok(is_done) => (!is_done).then_some(request),
            Err(refusal) => {
                request.refuse(refusal);
                None
            }
        }
    }

    /// Whether the request was one of those for every stage.
    fn obey(&mut self, request: &Request) -> Result<bool, Refusal> {
        let failed = |error: StoreError| Refusal::new("failed", error);
        match &request.action {
            Action::Team { name, .. } if name.chars().count() > MAX_TEAM_NAME => {
                return Err(Refusal::bad_message(format!("a team's name has at most {MAX_TEAM_NAME} characters")));
            }
            Action::Team { mark, name } => {
                let Teams { cross, square } = &mut self.state.teams;
                name.trim().clone_into([cross, square][*mark as usize]);
            }
            Action::OpenRoom => {
                self.hub.open_to_the_room().map_err(|error| Refusal::new("failed", error))?;
                self.state.room = self.hub.room();
            }
            Action::Matches => request.reply(self.matches().map_err(failed)?),
            Action::Replay { name } => request.reply(self.replay(name).map_err(failed)?),
            Action::LabStart { game, players } => {
                let game = self.catalogue.start(Some(game)).map_err(Refusal::bad_message)?;
                self.seed = self.seed.wrapping_add(1);
                self.bout = Some(game.bout(players, self.seed).map_err(Refusal::bad_message)?);
                self.state.trouble = Value::Null;
            }
            Action::LabPlay { name, seat } => {
                let is_awaited = |bout: &&mut Box<dyn Bout>| {
                    bout.awaited().is_some_and(|awaited| seat.unwrap_or(awaited) == awaited)
                };
                let bout = self.bout.as_mut().filter(is_awaited).ok_or_else(Refusal::not_now)?;
                bout.play(name).map_err(|error| Refusal::new("illegal_move", error))?;
            }
            Action::LabClose => self.bout = None,
            _ => return Ok(false),
        }
        self.show_bout(None);
        Ok(true)
    }

    fn matches(&self) -> Result<Value, StoreError> {
        let mut journals = journal::named(&self.hub.shared.stores)?;
        journals
            .sort_by_cached_key(|(_, path)| std::cmp::Reverse(path.metadata().and_then(|file| file.modified()).ok()));
        let summaries: Vec<Value> =
            journals.iter().take(MAX_LISTED).map(|(name, path)| journal::summary(name, path)).collect();
        Ok(json!({ "type": "matches", "matches": summaries }))
    }

    fn replay(&self, name: &str) -> Result<Value, StoreError> {
        let found = journal::named(&self.hub.shared.stores)?.into_iter().find(|(known, _)| known == name);
        let (_, path) = found.ok_or_else(|| StoreError::NoSuchMatch(name.to_owned()))?;
        let (mut record, mut games) = (Record::default(), std::collections::VecDeque::new());
        journal::read(&path, |timed| {
            record.apply(&timed.event);
            if matches!(timed.event, Event::NewGame { .. }) {
                games.drain(..games.len().saturating_sub(MAX_LISTED - 1));
                games.push_back(Record::default());
            }
            games.back_mut().into_iter().for_each(|game| game.clone_from(&record));
        })?;
        Ok(
            json!({ "type": "replay", "match": name, "games": games.iter().map(super::projector::game).collect::<Vec<_>>() }),
        )
    }
}
