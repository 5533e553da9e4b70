//! A visitor, which is one connection to the workshop: its rights, its team, and what it has been sent.

use super::message::{ClassView, TeamView, WorkshopMessage, to_json};
use super::team::Team;
use crate::classroom::last_sent::LastSent;
use crate::classroom::play::scene::{InkSent, Scene, SceneUpdate};
use crate::classroom::storage::workshop::TeamId;
use crate::classroom::studio::{LiveTable, LiveTableView};

pub struct Visitor {
    pub is_teacher: bool,
    pub team: Option<TeamId>,
    /// The network address that the connection comes from.
    pub device: String,
    /// How many teams this connection has created.
    pub joins: u32,
    /// Whether the visitor has yet to read its earlier messages. Updates are held back meanwhile, so that only the
    /// latest state is ever queued.
    pub is_backlogged: bool,
    /// Whether another device of the same team has saved the work since this visitor was last sent it.
    pub has_stale_work: bool,
    /// The number of the team's latest edit that this visitor did not make. The visitor's saves must include that edit.
    pub foreign_edit: u64,
    /// The number of the visitor's last edit that was accepted.
    pub accepted_edit: Option<u64>,
    shown_class: LastSent<ClassView>,
    shown_team: LastSent<Option<TeamView>>,
    shown_studio_table: LastSent<Option<LiveTableView>>,
    practice_scene: SentScene,
    studio_scene: SentScene,
}

/// What a visitor has been sent of one simulated table.
struct SentScene {
    scene: LastSent<Option<Scene>>,
    ink: InkSent,
}

impl SentScene {
    fn new() -> Self {
        Self {
            scene: LastSent::assuming(None),
            ink: InkSent::default(),
        }
    }

    /// The update for a scene that has changed. `None` if it has not changed, or if there is no table.
    fn update<'a>(&mut self, scene: &'a Option<Scene>) -> Option<SceneUpdate<'a>> {
        let has_changed = self.scene.update(scene);
        if scene.is_none() {
            self.ink = InkSent::default();
        }
        Some(scene.as_ref().filter(|_| has_changed)?.update_for(&mut self.ink))
    }
}

impl Visitor {
    pub fn new(is_teacher: bool, device: String) -> Self {
        Self {
            is_teacher,
            team: None,
            device,
            joins: 0,
            is_backlogged: false,
            has_stale_work: false,
            foreign_edit: 0,
            accepted_edit: None,
            shown_class: LastSent::default(),
            shown_team: LastSent::assuming(None),
            shown_studio_table: LastSent::assuming(None),
            practice_scene: SentScene::new(),
            studio_scene: SentScene::new(),
        }
    }

    /// Puts the visitor into a team whose latest edit is `edit`, or into no team.
    pub fn enter(&mut self, team: Option<TeamId>, edit: u64) {
        self.team = team;
        self.has_stale_work = false;
        self.foreign_edit = edit;
        self.accepted_edit = None;
    }

    /// Returns the messages for whatever has changed since the visitor's last update, and records those changes as
    /// sent.
    pub fn take_updates(&mut self, class: &ClassView, team: Option<&Team>) -> Vec<String> {
        let mut messages = Vec::new();
        if std::mem::take(&mut self.has_stale_work) {
            messages.extend(team.map(|team| to_json(&team.work_message(false, self.accepted_edit))));
        }
        if self.shown_class.update(class) {
            messages.push(to_json(&WorkshopMessage::Class(class)));
        }
        let view = self.team.zip(team).map(|(id, team)| team.view(id));
        if self.shown_team.update(&view) {
            messages.push(to_json(&WorkshopMessage::Team { team: view.as_ref() }));
        }
        let scene = team.and_then(|team| Some(team.practice.as_ref()?.scene()));
        let update = self.practice_scene.update(&scene);
        messages.extend(update.map(|scene| to_json(&WorkshopMessage::PracticeScene { scene })));
        let studio_table = team.and_then(|team| team.studio.table.as_ref());
        let table = studio_table.map(LiveTable::view);
        if self.shown_studio_table.update(&table.cloned()) {
            messages.push(to_json(&WorkshopMessage::StudioTable { table }));
        }
        let scene = studio_table.map(LiveTable::scene);
        let update = self.studio_scene.update(&scene);
        messages.extend(update.map(|scene| to_json(&WorkshopMessage::StudioScene { scene })));
        messages
    }
}
