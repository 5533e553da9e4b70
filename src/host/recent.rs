//! The recent traffic, which is always kept in the data folder, so that a report can be made after the trouble.
//!
//! A recording is stored in parts, each of which begins with its header. The oldest parts make way for new ones.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use super::store::{Store, StoreError, failed_to};

pub const FOLDER: &str = "traffic";
const EXTENSION: &str = "jsonl";
const MAX_PARTS: usize = 200;
/// What is kept is trimmed only when a part begins, so room is left for that whole part.
const LIMITS: Limits = Limits { part_bytes: 4 << 20, total_bytes: 64 << 20 };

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
        Some(Self { recording: recording.parse().ok()?, number: number.parse().ok()?, path })
    }

    fn new(folder: &Path, recording: u64, number: u64) -> Self {
        Self { recording, number, path: folder.join(format!("{recording:04}-part-{number}.{EXTENSION}")) }
    }
}

/// The recording that is being kept.
pub struct Recent {
    store: Store,
    header: String,
    limits: Limits,
    part: Part,
    file: File,
    /// Of this part.
    length: u64,
}

impl Recent {
    pub fn begin(store: &Store, header: &str) -> Result<Self, StoreError> {
        Self::begin_within(LIMITS, store, header)
    }

    fn begin_within(limits: Limits, store: &Store, header: &str) -> Result<Self, StoreError> {
        let folder = store.make(FOLDER)?;
        let mut recording = parts(store)?.last().map_or(0, |part| part.recording);
        // Simulated matches may run side by side, and race for a number.
        let (part, file) = loop {
            recording = recording.wrapping_add(1);
            let part = Part::new(&folder, recording, 1);
            match File::create_new(&part.path) {
                Ok(file) => break (part, file),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(error) => return Err(failed_to("create", &part.path)(error)),
            }
        };
        let mut recent = Self { store: store.clone(), header: header.to_owned(), limits, part, file, length: 0 };
        recent.make_room()?;
        recent.write(header)?;
        Ok(recent)
    }

    pub fn append(&mut self, line: &str) -> Result<(), StoreError> {
        if self.length + line.len() as u64 > self.limits.part_bytes {
            self.part = Part::new(&self.store.make(FOLDER)?, self.part.recording, self.part.number + 1);
            self.file = File::create_new(&self.part.path).map_err(failed_to("create", &self.part.path))?;
            self.length = 0;
            self.make_room()?;
            self.write(&self.header.clone())?;
        }
        self.write(line)
    }

    /// Unbuffered, since the last moments of a host that is killed are the ones that matter.
    fn write(&mut self, line: &str) -> Result<(), StoreError> {
        self.length += line.len() as u64;
        self.file.write_all(line.as_bytes()).map_err(failed_to("write", &self.part.path))
    }

    fn make_room(&self) -> Result<(), StoreError> {
        let mut total = self.limits.part_bytes;
        let others = parts(&self.store)?.into_iter().filter(|part| *part != self.part);
        for (newer, part) in (1..).zip(others.rev()) {
            total += part.path.metadata().map_or(0, |file| file.len());
            if total > self.limits.total_bytes || newer >= MAX_PARTS {
                // Another host may have been quicker, and the next part tries again.
                let _ = fs::remove_file(&part.path);
            }
        }
        Ok(())
    }
}

/// Every part that is kept, oldest first.
pub fn parts(store: &Store) -> Result<Vec<Part>, StoreError> {
    let mut parts: Vec<Part> = store.list(FOLDER, EXTENSION)?.into_iter().filter_map(Part::at).collect();
    parts.sort();
    Ok(parts)
}

/// Writes the parts of one recording as one file, with one header.
pub fn join(parts: &[Part], output: &mut impl Write) -> io::Result<()> {
    for (index, part) in parts.iter().enumerate() {
        let mut input = BufReader::new(File::open(&part.path)?);
        if index > 0 {
            input.skip_until(b'\n')?;
        }
        io::copy(&mut input, output)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: Limits = Limits { part_bytes: 100, total_bytes: 500 };

    fn joined(store: &Store) -> String {
        let mut text = Vec::new();
        join(&parts(store).unwrap(), &mut text).unwrap();
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn the_latest_lines_are_kept_within_the_limit_and_other_files_are_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(Some(folder.path()), false).unwrap();
        let notes = store.make(FOLDER).unwrap().join("0001.jsonl");
        fs::write(&notes, "mine").unwrap();
        let mut recent = Recent::begin_within(SMALL, &store, "header\n").unwrap();
        let mut all = String::new();
        for number in 0..1000 {
            let line = format!("{number}\n");
            recent.append(&line).unwrap();
            all += &line;
            let size: u64 = parts(&store).unwrap().iter().map(|part| part.path.metadata().unwrap().len()).sum();
            assert!(size <= SMALL.total_bytes);
            if number == 100 {
                assert_eq!(joined(&store), format!("header\n{all}"));
            }
        }
        let kept = joined(&store);
        assert!(kept.len() > 300 && all.ends_with(kept.strip_prefix("header\n").unwrap()), "{kept}");
        assert!(notes.exists());
    }

    #[test]
    fn many_short_recordings_do_not_pile_up() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(Some(folder.path()), false).unwrap();
        for _ in 0..MAX_PARTS + 5 {
            Recent::begin(&store, "header\n").unwrap();
        }
        let parts = parts(&store).unwrap();
        assert_eq!((parts.len(), parts[0].recording), (MAX_PARTS, 6));
    }
}
