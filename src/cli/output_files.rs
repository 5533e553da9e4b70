//! Writes the files that people name, by one rule and atomically.
//!
//! An existing file is replaced only if it is empty, if it is an unchanged output of the same kind, if it already holds
//! the new contents, or with `--force`. One of the command's own inputs is never replaced.
//!
//! An output is first written to a [`Draft`], which is a temporary file. [`commit`] renames the drafts into place, and a
//! draft that is dropped leaves nothing behind. A pipe or a device is written directly.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Failure;
use super::failure::tell_warning;
use super::output_digests::{OutputDigests, digest_of};
use super::output_streams::Stream;
use crate::classroom::problem::{CommandProblem, UsageProblem};
use crate::classroom::storage::{FileAction, StorageError, failed_to};
use crate::native::atomic_file::AtomicFile;
use crate::native::{input_files, interrupt};

/// The length at which Linux gives up on a chain of symbolic links.
const MAX_LINKS: usize = 40;

/// An output replaces only an earlier output of its own kind, so that a mistyped name cannot cost a recording.
#[derive(Clone, Copy, Debug)]
pub enum OutputKind {
    Sheet,
    PenPath,
    Recording,
    Report,
    Standings,
    Games,
    RunPicture,
    RunCsv,
    RobotProgram,
    Handout,
}

impl OutputKind {
    /// The name goes into the remembered digests, so changing it makes earlier outputs need `--force`.
    fn name(self) -> &'static str {
        match self {
            Self::Sheet => "sheet",
            Self::PenPath => "pen path",
            Self::Recording => "recording",
            Self::Report => "report",
            Self::Standings => "standings",
            Self::Games => "games",
            Self::RunPicture => "run picture",
            Self::RunCsv => "run CSV",
            Self::RobotProgram => "robot program",
            Self::Handout => "handout",
        }
    }
}

/// A file that a command is to write.
#[derive(Clone, Debug)]
pub struct OutputFile {
    path: PathBuf,
    kind: OutputKind,
    is_forced: bool,
    creates_folders: bool,
}

/// An output that is not in place yet.
pub struct Draft {
    output: OutputFile,
    /// The temporary file, and the path that it is to be renamed to. `None` for a pipe or a device.
    rename: Option<(AtomicFile, PathBuf)>,
}

/// What an output's path leads to.
enum Destination {
    /// A regular file, which need not exist yet. Symbolic links have been followed.
    File(PathBuf),
    StandardOutput,
    /// A pipe, a device, or another open descriptor of this process.
    Stream,
}

impl OutputFile {
    pub fn new(path: &Path, kind: OutputKind, is_forced: bool) -> Self {
        Self {
            path: path.to_owned(),
            kind,
            is_forced,
            creates_folders: false,
        }
    }

    /// The folders above the file are made when it is committed.
    pub fn creating_folders(self) -> Self {
        Self {
            creates_folders: true,
            ..self
        }
    }

    /// Fails before long work, rather than after it, if the result could not be written. It changes nothing.
    pub fn check(self) -> Result<Self, Failure> {
        if let Destination::File(target) = self.destination() {
            self.refuse_replacing(&target, None)?;
            tempfile::tempfile_in(self.folder_for_drafts(&target)).map_err(self.failed_to_write())?;
        }
        Ok(self)
    }

    /// Drafts and commits the file.
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
        commit([self.draft(contents)?])
    }

    pub fn draft(&self, contents: impl AsRef<[u8]>) -> Result<Draft, Failure> {
        let draft = self.empty_draft()?;
        draft
            .open()?
            .write_all(contents.as_ref())
            .map_err(self.failed_to_write())?;
        Ok(draft)
    }

    /// A draft for an output that is written bit by bit. From now on Ctrl-C only raises the flag, so that the draft is
    /// always removed.
    pub fn empty_draft(&self) -> Result<Draft, Failure> {
        let output = self.clone();
        let Destination::File(target) = self.destination() else {
            return Ok(Draft { output, rename: None });
        };
        interrupt::catch()?;
        let temporary = AtomicFile::create_in(self.folder_for_drafts(&target)).map_err(self.failed_to_write())?;
        let rename = Some((temporary, target));
        Ok(Draft { output, rename })
    }

    pub fn failed_to_write(&self) -> impl FnOnce(io::Error) -> StorageError + use<> {
        failed_to(FileAction::Write, &self.path)
    }

    fn destination(&self) -> Destination {
        // With its output redirected, /dev/stdout leads to a regular file, which the shell has open and must keep.
        let descriptors = Path::new("/dev/fd").canonicalize().ok();
        let mut path = self.path.clone();
        for _ in 0..MAX_LINKS {
            if descriptors.is_some() && folder_of(&path).canonicalize().ok() == descriptors {
                return if path.ends_with("1") {
                    Destination::StandardOutput
                } else {
                    Destination::Stream
                };
            }
            let Ok(link) = path.read_link() else { break };
            path = folder_of(&path).join(link);
        }
        match path.metadata() {
            Ok(metadata) if !metadata.is_file() && !metadata.is_dir() => Destination::Stream,
            _ => Destination::File(path),
        }
    }

    /// A draft must be on its target's file system, or it could not be renamed.
    fn folder_for_drafts<'a>(&self, target: &'a Path) -> &'a Path {
        if !self.creates_folders {
            return folder_of(target);
        }
        let existing = target.ancestors().skip(1).find(|folder| folder.exists());
        existing.unwrap_or(Path::new("."))
    }

    /// The rule for every output. `new_digest` is known once the new contents are.
    fn refuse_replacing(&self, target: &Path, new_digest: Option<&str>) -> Result<(), Failure> {
        let metadata = match target.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            found => found.map_err(self.failed_to_write())?,
        };
        if input_files::contains(target) {
            return Err(CommandProblem::OutputIsAnInput(self.path.clone()).into());
        }
        if metadata.is_file() && metadata.len() > 0 && !self.is_forced {
            let digest = digest_of(target, self.kind.name()).map_err(failed_to(FileAction::Read, &self.path))?;
            let is_remembered = OutputDigests::of_this_user().is_ok_and(|store| store.contains(&digest));
            if !is_remembered && new_digest != Some(&digest) {
                return Err(CommandProblem::WouldOverwrite(self.path.clone()).into());
            }
        }
        // A rename would get round a file's write protection.
        let opened = File::options().append(true).open(target);
        Ok(opened.map(drop).map_err(self.failed_to_write())?)
    }
}

impl Draft {
    /// Where to write the contents.
    pub fn path(&self) -> &Path {
        self.rename
            .as_ref()
            .map_or(&self.output.path, |(temporary, _)| temporary.path())
    }

    pub fn open(&self) -> Result<Box<dyn Write>, Failure> {
        if matches!(self.output.destination(), Destination::StandardOutput) {
            return Ok(Box::new(Stream::Output));
        }
        let file = File::options().append(true).open(self.path());
        Ok(Box::new(file.map_err(self.output.failed_to_write())?))
    }

    /// Whether this is a temporary file to which nothing was written.
    pub fn is_empty(&self) -> bool {
        self.rename.is_some() && self.path().metadata().is_ok_and(|metadata| metadata.len() == 0)
    }
}

/// Puts the drafts in place. If the rule refuses one of them, no file is changed.
pub fn commit(drafts: impl IntoIterator<Item = Draft>) -> Result<(), Failure> {
    let mut renames = Vec::new();
    let mut digests = Vec::new();
    for Draft { output, rename } in drafts {
        let Some((temporary, target)) = rename else { continue };
        let digest = digest_of(temporary.path(), output.kind.name()).map_err(output.failed_to_write())?;
        output.refuse_replacing(&target, Some(&digest))?;
        digests.push(digest);
        renames.push((output, temporary, target));
    }
    if renames.is_empty() {
        return Ok(());
    }
    // The digests go first, so that an output is recognised even if this process is killed just after the rename.
    if let Err(error) = OutputDigests::of_this_user().and_then(|store| store.remember(&digests)) {
        tell_warning(&CommandProblem::OutputNotRemembered(error).into());
    }
    for (output, temporary, target) in renames {
        replace(temporary, &target).map_err(output.failed_to_write())?;
    }
    Ok(())
}

fn replace(temporary: AtomicFile, target: &Path) -> io::Result<()> {
    if let Ok(earlier) = target.metadata() {
        temporary.sync()?;
        // File systems such as FAT have no permissions to set.
        let _ = fs::set_permissions(temporary.path(), earlier.permissions());
    }
    fs::create_dir_all(folder_of(target))?;
    temporary.commit(target)
}

/// Fails if two of a command's outputs are one file.
pub fn check_apart<'a>(outputs: impl IntoIterator<Item = &'a OutputFile>) -> Result<(), Failure> {
    let mut seen = Vec::new();
    for output in outputs {
        let Destination::File(target) = output.destination() else {
            continue;
        };
        let folder = folder_of(&target).canonicalize().map_err(output.failed_to_write())?;
        let place = folder.join(target.file_name().unwrap_or_default());
        if seen.contains(&place) {
            return Err(UsageProblem::OneFileForTwoOutputs(output.path.clone()).into());
        }
        seen.push(place);
    }
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}
