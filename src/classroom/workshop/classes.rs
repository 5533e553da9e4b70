//! Making, choosing, renaming and erasing classes. Only the current class is in memory, so no visitor can reach a team of
//! another class.

use super::Workshop;
use super::roster::Roster;
use super::team_name::{tidy_name, visible_form};
use super::tournament::ClassTournament;
use crate::classroom::Refusal;
use crate::classroom::problem::WorkshopProblem;
use crate::classroom::storage::StorageError;
use crate::classroom::storage::workshop::{ClassEntry, ClassFiles, ClassId, ClassList, FIRST_CLASS, WholeClass};

impl Workshop {
    pub(super) fn current_class(&self) -> Option<&ClassEntry> {
        self.class_list.as_ref()?.current_class()
    }

    pub(super) fn class_files(&self) -> Result<ClassFiles, Refusal> {
        self.current_files().ok_or_else(Refusal::not_now)
    }

    pub(super) fn current_files(&self) -> Option<ClassFiles> {
        Some(self.files.class(self.current_class()?.id))
    }

    pub(super) fn class_named(&self, name: &str) -> Option<&ClassEntry> {
        let mut classes = self.class_list.iter().flat_map(|list| &list.classes);
        classes.find(|class| visible_form(&class.name) == visible_form(name))
    }

    /// Locks the workshop's folder, and loads the stored classes if there are any. A file that cannot be read is left
    /// untouched.
    pub(super) fn take_over_the_folder(&mut self) -> Result<(), StorageError> {
        if self.lock.is_none() {
            self.lock = Some(self.files.lock()?);
        }
        if self.class_list.is_none() && self.files.has_classes() {
            let list = self.files.class_list()?;
            if let Some(id) = list.current {
                self.files.class(id).team_ids()?;
            }
            self.class_list = Some(list);
            self.load_current_class();
        }
        Ok(())
    }

    /// Makes sure that there is a current class: the one that is current already, or else the newest, or else a first one.
    pub(super) fn open(&mut self) -> Result<(), Refusal> {
        self.take_over_the_folder().map_err(Refusal::failed)?;
        match self.class_list.as_ref().and_then(|list| list.classes.last()) {
            _ if self.current_class().is_some() => Ok(()),
            Some(newest) => self.make_current(newest.clone()),
            None => self.make_current(ClassEntry::new(FIRST_CLASS, ClassEntry::UNNAMED.to_owned())),
        }
    }

    pub(super) fn new_class(&mut self, typed: &str) -> Result<(), Refusal> {
        self.take_over_the_folder().map_err(Refusal::failed)?;
        let name = self.free_class_name(typed, None)?;
        self.add_class(name, true, &WholeClass::default())
    }

    /// Stores a new class with these contents, and makes it the current one. If that fails, nothing of it is kept.
    pub(super) fn add_class(
        &mut self,
        name: String,
        takes_hand_ins: bool,
        contents: &WholeClass,
    ) -> Result<(), Refusal> {
        let id = self.unused_class_id().map_err(Refusal::failed)?;
        let files = self.files.class(id);
        let entry = ClassEntry {
            id,
            name,
            takes_hand_ins,
        };
        let added = files
            .save_whole(contents)
            .map_err(Refusal::failed)
            .and_then(|()| self.make_current(entry));
        if added.is_err()
            && let Err(error) = files.erase()
        {
            tracing::warn!("cannot remove the files of a class that was not added: {error:?}");
        }
        added
    }

    pub(super) fn switch_class(&mut self, name: &str) -> Result<(), Refusal> {
        self.take_over_the_folder().map_err(Refusal::failed)?;
        let class = self
            .class_named(name)
            .ok_or_else(|| Refusal::failed(WorkshopProblem::NoSuchClass))?;
        if Some(class) == self.current_class() {
            return Ok(());
        }
        self.make_current(class.clone())
    }

    pub(super) fn rename_class(&mut self, typed: &str) -> Result<(), Refusal> {
        let name = self.free_class_name(typed, self.current_class().map(|class| class.id))?;
        self.change_current_class(|class| class.name = name)
    }

    /// Erases the current class. No other class becomes current, since the pupils who are in the room would then be
    /// offered its teams.
    pub(super) fn erase_class(&mut self) -> Result<(), Refusal> {
        // The class stays in the list until its files are gone, so that an interrupted erasure can be requested again.
        self.class_files()?.erase().map_err(Refusal::failed)?;
        let unlisted = self.change_class_list(|list| {
            let erased = list.current.take();
            list.classes.retain(|class| Some(class.id) != erased);
        });
        self.load_current_class();
        if self.class_list.take_if(|list| list.classes.is_empty()).is_some() {
            self.has_seen_a_class = false;
        }
        unlisted.map_err(Refusal::failed)
    }

    pub(super) fn change_current_class(&mut self, change: impl FnOnce(&mut ClassEntry)) -> Result<(), Refusal> {
        let changed = self.change_class_list(|list| {
            if let Some(class) = list.classes.iter_mut().find(|class| Some(class.id) == list.current) {
                change(class);
            }
        });
        changed.map_err(Refusal::failed)
    }

    /// Applies `change` to the list of classes, and stores the list. If the write fails, the list is left unchanged.
    pub(super) fn change_class_list(&mut self, change: impl FnOnce(&mut ClassList)) -> Result<(), StorageError> {
        let mut changed = self.class_list.clone().unwrap_or_else(|| ClassList {
            key: hex::encode((self.secrets)()),
            room: None,
            current: None,
            classes: Vec::new(),
        });
        changed.room = self.room.clone().or(changed.room);
        change(&mut changed);
        if Some(&changed) != self.class_list.as_ref() {
            self.files.save_class_list(&changed)?;
            self.class_list = Some(changed);
        }
        Ok(())
    }

    /// Stores the work of the class that is current now, and then replaces it with `class`, which may be a new one.
    fn make_current(&mut self, class: ClassEntry) -> Result<(), Refusal> {
        self.save_before_leaving_the_tournament()?;
        // The teams' files must be listed before the class is used, or a new team could overwrite one.
        self.files.class(class.id).team_ids().map_err(Refusal::failed)?;
        let switched = self.change_class_list(|list| {
            list.current = Some(class.id);
            if !list.classes.contains(&class) {
                list.classes.push(class);
            }
        });
        switched.map_err(Refusal::failed)?;
        self.load_current_class();
        Ok(())
    }

    /// Takes every visitor out of its team, and reads the current class's teams and its newest tournament.
    fn load_current_class(&mut self) {
        for visitor in self.visitors.values_mut() {
            visitor.enter(None, 0);
            visitor.joins = 0;
        }
        self.roster = Roster::default();
        self.contest = None;
        self.tournament_numbers.clear();
        self.tournament_save_due = None;
        self.trouble = None;
        self.write_trouble = None;
        if let Some(files) = self.current_files()
            && let Err(error) = self.read_class(&files)
        {
            self.note_trouble(error);
        }
    }

    fn read_class(&mut self, files: &ClassFiles) -> Result<(), StorageError> {
        for id in files.team_ids()? {
            if let Err(error) = self.roster.restore(id, files.team(id)) {
                self.note_trouble(error);
            }
        }
        self.tournament_numbers = files.tournament_numbers()?;
        for number in self.tournament_numbers.clone() {
            match files.tournament(number) {
                Ok(stored) => {
                    self.roster.reserve(&stored.teams);
                    if self.tournament_numbers.last() == Some(&number) {
                        self.contest = ClassTournament::restore(number, stored);
                    }
                }
                Err(error) => self.note_trouble(error),
            }
        }
        Ok(())
    }

    /// Validates a typed name. Fails if a class other than `owner` has it.
    fn free_class_name(&self, typed: &str, owner: Option<ClassId>) -> Result<String, Refusal> {
        let name = tidy_name(typed).map_err(Refusal::failed)?;
        match self.class_named(&name) {
            Some(other) if Some(other.id) != owner => Err(Refusal::failed(WorkshopProblem::ClassNameTaken)),
            _ => Ok(name),
        }
    }

    /// An id that no listed class has, and whose folder holds no files.
    fn unused_class_id(&self) -> Result<ClassId, StorageError> {
        let listed = self.class_list.iter().flat_map(|list| &list.classes);
        let mut id = listed.map(|class| class.id + 1).max().unwrap_or(FIRST_CLASS);
        while !self.files.class(id).is_empty()? {
            id += 1;
        }
        Ok(id)
    }
}
