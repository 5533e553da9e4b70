//! The data folder, held in memory. `web/site/storage.js` loads it from the browser's storage, and saves each change
//! there.

use std::path::Path;
use std::sync::Arc;

use wasm_bindgen::prelude::*;

use crate::classroom::storage::in_memory::{FileChange, MemoryStorage};
use crate::classroom::storage::{DataFolders, recent_traffic};

#[wasm_bindgen]
#[derive(Default)]
pub struct Files(MemoryStorage);

/// A change to one file: the file's bytes from `offset` to its end. `bytes` is `None` if the file was removed.
#[wasm_bindgen(getter_with_clone)]
pub struct Change {
    pub path: String,
    pub offset: usize,
    pub bytes: Option<Vec<u8>>,
    pub modified: f64,
}

#[wasm_bindgen]
impl Files {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn restore(&self, path: String, offset: usize, bytes: Vec<u8>, modified: f64) {
        self.0.restore(FileChange {
            path: path.into(),
            offset,
            bytes: Some(bytes),
            modified: modified as u64,
        });
    }

    /// Removes and returns the pending file changes. If `of_traffic` is true, these are the changes to the recordings
    /// of recent robot traffic, which are neither urgent nor essential to save. Otherwise they are all the other
    /// changes.
    #[wasm_bindgen(js_name = takeChanges)]
    pub fn take_changes(&self, of_traffic: bool) -> Vec<Change> {
        let is_traffic = |path: &Path| {
            path.parent()
                .is_some_and(|folder| folder.ends_with(recent_traffic::FOLDER))
        };
        let changes = self.0.take_changes(|path| is_traffic(path) == of_traffic);
        changes.into_iter().map(Change::from).collect()
    }

    pub fn all(&self) -> Vec<Change> {
        self.0.all().into_iter().map(Change::from).collect()
    }
}

impl Files {
    pub fn folders(&self) -> DataFolders {
        DataFolders::new(Arc::new(self.0.clone()), "morpion".into())
    }
}

impl From<FileChange> for Change {
    fn from(change: FileChange) -> Self {
        Self {
            path: change.path.to_string_lossy().into_owned(),
            offset: change.offset,
            bytes: change.bytes,
            modified: change.modified as f64,
        }
    }
}
