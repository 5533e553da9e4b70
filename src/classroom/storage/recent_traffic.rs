//! Recordings of the recent traffic with the robots. They are always kept in the data folder, so that a report can be
//! made after a problem.
//!
//! A recording is stored in several files, called parts, each of which begins with the recording's header. The oldest
//! parts are deleted to make room for new ones.

use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use super::{DataFolder, FileAction, FileWriter, Storage, StorageError, WriteMode, failed_to};

pub const FOLDER: &str = "traffic";
const EXTENSION: &str = "jsonl";
const MAX_PARTS: usize = 200;
/// The size limit of one part is the total limit divided by this number. Old parts are deleted only when a new part
/// begins, so room is left for that whole part.
const PARTS_IN_ALL: u64 = 16;

#[derive(Clone, Copy)]
struct Limits {
    part_bytes: u64,
    total_bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    pub recording: u64,
    number: u64,
    pub path: PathBuf,
}

impl Part {
    fn at(path: PathBuf) -> Option<Self> {
        let (recording, number) = path.file_stem()?.to_str()?.split_once("-part-")?;
        Some(Self {
            recording: recording.parse().ok()?,
            number: number.parse().ok()?,
            path,
        })
    }

    fn new(folder: &Path, recording: u64, number: u64) -> Self {
        Self {
            recording,
            number,
            path: folder.join(format!("{recording:04}-part-{number}.{EXTENSION}")),
        }
    }
}

/// The writer of the current recording in the data folder's recent traffic.
pub struct RecentTraffic {
    folder: DataFolder,
    header: String,
    limits: Limits,
    part: Part,
    file: Box<dyn FileWriter>,
    /// The number of bytes written to the current part.
    length: u64,
}

impl RecentTraffic {
    pub fn begin(folder: &DataFolder, header: &str) -> Result<Self, StorageError> {
        let total_bytes = folder.storage.room_for_traffic();
        let limits = Limits {
            part_bytes: total_bytes / PARTS_IN_ALL,
            total_bytes,
        };
        Self::begin_within(limits, folder, header)
    }

    fn begin_within(limits: Limits, folder: &DataFolder, header: &str) -> Result<Self, StorageError> {
        let traffic = folder.make(FOLDER)?;
        let mut recording = parts(folder)?.last().map_or(0, |part| part.recording);
        // Simulated matches may run side by side, and race for a number.
        let (part, file) = loop {
            recording = recording.wrapping_add(1);
            let part = Part::new(&traffic, recording, 1);
            match folder.storage.write(&part.path, WriteMode::CreateNew) {
                Ok(file) => break (part, file),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(error) => return Err(failed_to(FileAction::Create, &part.path)(error)),
            }
        };
        let mut recent = Self {
            folder: folder.clone(),
            header: header.to_owned(),
            limits,
            part,
            file,
            length: 0,
        };
        recent.make_room()?;
        recent.write(header)?;
        Ok(recent)
    }

    pub fn append(&mut self, line: &str) -> Result<(), StorageError> {
        if self.length + line.len() as u64 > self.limits.part_bytes {
            self.part = Part::new(&self.folder.make(FOLDER)?, self.part.recording, self.part.number + 1);
            self.file = self
                .folder
                .storage
                .write(&self.part.path, WriteMode::CreateNew)
                .map_err(failed_to(FileAction::Create, &self.part.path))?;
            self.length = 0;
            self.make_room()?;
            self.write(&self.header.clone())?;
        }
        self.write(line)
    }

    /// Writes a line to the current part without buffering, since the last moments before a host is killed matter most.
    fn write(&mut self, line: &str) -> Result<(), StorageError> {
        self.length += line.len() as u64;
        self.file
            .write_all(line.as_bytes())
            .map_err(failed_to(FileAction::Write, &self.part.path))
    }

    fn make_room(&self) -> Result<(), StorageError> {
        let mut total = self.limits.part_bytes;
        let others = parts(&self.folder)?.into_iter().filter(|part| *part != self.part);
        for (newer, part) in (1..).zip(others.rev()) {
            total += self.folder.storage.info(&part.path).map_or(0, |file| file.bytes);
            if total > self.limits.total_bytes || newer >= MAX_PARTS {
                // A failure is ignored: another host may have removed the file already, and the next part tries again.
                let _ = self.folder.storage.remove(&part.path);
            }
        }
        Ok(())
    }
}

/// Lists the stored parts of all recordings, oldest first.
pub fn parts(folder: &DataFolder) -> Result<Vec<Part>, StorageError> {
    let mut parts: Vec<Part> = folder
        .list(FOLDER, EXTENSION)?
        .into_iter()
        .filter_map(Part::at)
        .collect();
    parts.sort();
    Ok(parts)
}

/// Writes the parts of one recording as one file, with one header.
pub fn join(storage: &dyn Storage, parts: &[Part], output: &mut impl Write) -> io::Result<()> {
    for (index, part) in parts.iter().enumerate() {
        let mut input = BufReader::new(storage.read(&part.path)?);
        if index > 0 {
            input.skip_until(b'\n')?;
        }
        io::copy(&mut input, output)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::classroom::storage::in_memory::MemoryStorage;

    const SMALL: Limits = Limits {
        part_bytes: 100,
        total_bytes: 500,
    };

    fn joined(folder: &DataFolder) -> String {
        let mut text = Vec::new();
        join(&*folder.storage, &parts(folder).unwrap(), &mut text).unwrap();
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn the_latest_lines_are_kept_within_the_limit_and_other_files_are_left_alone() {
        let folder = DataFolder {
            storage: Arc::new(MemoryStorage::default()),
            path: "data".into(),
        };
        let notes = folder.make(FOLDER).unwrap().join("0001.jsonl");
        folder.storage.replace(&notes, b"mine").unwrap();
        let mut recent = RecentTraffic::begin_within(SMALL, &folder, "header\n").unwrap();
        let mut all = String::new();
        for number in 0..1000 {
            let line = format!("{number}\n");
            recent.append(&line).unwrap();
            all += &line;
            let size: u64 = parts(&folder)
                .unwrap()
                .iter()
                .map(|part| folder.storage.info(&part.path).unwrap().bytes)
                .sum();
            assert!(size <= SMALL.total_bytes);
            if number == 100 {
                assert_eq!(joined(&folder), format!("header\n{all}"));
            }
        }
        let kept = joined(&folder);
        assert!(
            kept.len() > 300 && all.ends_with(kept.strip_prefix("header\n").unwrap()),
            "{kept}"
        );
        assert!(folder.storage.info(&notes).is_ok());
    }

    #[test]
    fn many_short_recordings_do_not_pile_up() {
        let folder = DataFolder {
            storage: Arc::new(MemoryStorage::default()),
            path: "data".into(),
        };
        for _ in 0..MAX_PARTS + 5 {
            RecentTraffic::begin(&folder, "header\n").unwrap();
        }
        let parts = parts(&folder).unwrap();
        assert_eq!((parts.len(), parts[0].recording), (MAX_PARTS, 6));
    }
}
