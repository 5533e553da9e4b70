//! Writes the output files that are named on the command line, atomically and under one rule for overwriting.
//!
//! An existing file is replaced only if it is empty, if it is an unchanged output of the same kind, if it already holds
//! the new contents, or with `--force`. One of the command's own inputs is never replaced.
//!
//! An output is first written to a [`Draft`], which is a temporary file. [`commit`] renames the drafts into place, and
//! a draft that is dropped leaves nothing behind. A pipe or a device is written directly.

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

/// The kind of contents that an output file has. An output overwrites only an earlier output of the same kind, so that
/// a mistyped file name cannot destroy a recording, for example.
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
    /// The kind's name, which is hashed into the remembered digests. If a name is changed, overwriting earlier outputs
    /// of that kind needs `--force`.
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

/// An output that has been started but not committed. For a regular file, the contents go to a temporary file until
/// [`commit`] renames it.
pub struct Draft {
    output: OutputFile,
    /// The temporary file, and the path that it is to be renamed to. `None` for a pipe or a device.
    rename: Option<(AtomicFile, PathBuf)>,
}

/// The kind of file that an output's path refers to.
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

    /// Makes the commit create any missing parent folders of the file.
    pub fn creating_folders(self) -> Self {
        Self {
            creates_folders: true,
            ..self
        }
    }

    /// Checks that the file may be written, without changing anything, so that a command can fail before its long work
    /// rather than after it.
    pub fn check(self) -> Result<Self, Failure> {
        if let Destination::File(target) = self.destination() {
            self.refuse_replacing(&target, None)?;
            tempfile::tempfile_in(self.folder_for_drafts(&target)).map_err(self.failed_to_write())?;
        }
        Ok(self)
    }

    /// Writes `contents` to a draft, and commits the draft at once.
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

    /// Creates an empty draft, for an output that is written incrementally. If that makes a temporary file, Ctrl-C from
    /// then on only sets the interrupt flag, so that the temporary file is always removed.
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
        // When standard output is redirected, /dev/stdout resolves to a regular file. The shell has that file open, so
        // it must not be replaced by a rename.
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

    /// Returns the folder for the temporary file: the target's folder or, if that is still to be created, its nearest
    /// existing ancestor. The file must be on the target's file system, or it could not be renamed.
    fn folder_for_drafts<'a>(&self, target: &'a Path) -> &'a Path {
        if !self.creates_folders {
            return folder_of(target);
        }
        let existing = target.ancestors().skip(1).find(|folder| folder.exists());
        existing.unwrap_or(Path::new("."))
    }

    /// Fails if the existing file `target` must not be overwritten, under the rule in this module's documentation.
    /// `new_digest` is the digest of the new contents, if they are known yet.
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
        // Check that the file can be opened for writing, because a rename would bypass its write protection.
        let opened = File::options().append(true).open(target);
        Ok(opened.map(drop).map_err(self.failed_to_write())?)
    }
}

impl Draft {
    /// The path to write the contents to: the temporary file, or the output's own path for a pipe or a device.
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

/// Renames the drafts to their final paths. If the rule for overwriting refuses any of them, no file is changed.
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
    // Store the digests first, so that an output is recognised later even if this process is killed just after the
    // rename.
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
        // An error is ignored, because file systems such as FAT have no permissions to set.
        let _ = fs::set_permissions(temporary.path(), earlier.permissions());
    }
    fs::create_dir_all(folder_of(target))?;
    temporary.commit(target)
}

/// Fails if two of a command's outputs refer to the same file.
pub fn check_distinct<'a>(outputs: impl IntoIterator<Item = &'a OutputFile>) -> Result<(), Failure> {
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
