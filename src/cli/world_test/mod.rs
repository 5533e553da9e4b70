//! `morpion test`: runs programs in a simulated world, and reports which of them pass the world's checks.

mod path_picture;
mod run_csv;
mod verdicts;

use std::path::{Path, PathBuf};
use std::time::Duration;

use path_picture::Backdrop;
use rayon::prelude::*;
use run_csv::Columns;
use verdicts::RunVerdict;

use super::common_options::Common;
use super::console::{fail_if_interrupted, progress_bar, thread_pool};
use super::hand_ins::HandInEntry;
use super::options::RobotOptions;
use super::output_files::{Draft, OutputFile, OutputKind};
use super::world_reporting::tell_warning;
use super::{Failure, hand_ins, options, output_files};
use crate::aseba::aesl::{ProgramError, ProgramFile};
use crate::classroom::problem::{CommandProblem, UsageProblem};
use crate::classroom::storage::csv_export::numbered;
use crate::message::text;
use crate::native::input_files;
use crate::simulator::world_file::test_run::{POLL_INTERVAL, WorldTest};
use crate::simulator::world_file::{MAX_SECONDS, WorldFile, WorldPrograms};

const USUAL_LENGTH: Duration = Duration::from_secs(20);
/// The approximate number of runs in a batch. Verdicts are printed after each batch, and a batch is large enough to
/// keep every core busy.
const RUNS_AT_A_TIME: u64 = 200;

#[derive(clap::Args)]
#[command(after_help = "Example: morpion test examples/worlds/track.toml class/ --seeds 20 --pictures results")]
pub struct Arguments {
    /// A world, in TOML or from Aseba Playground
    world: PathBuf,
    /// Programs, or folders of them, to run in turn on the world's first robot [default: its own]
    #[arg(value_name = "PROGRAM")]
    programs: Vec<String>,
    /// How many runs of each program, each with other robots and other noise
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=10_000))]
    seeds: u64,
    /// The first run's seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How long each run lasts [default: the world's `seconds`, or 20]
    #[arg(long = "for", value_name = "SECONDS", value_parser = length)]
    length: Option<Duration>,
    /// Save a picture of each run's whole path in this folder
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
    /// Save each run's true poses and the variables in --columns as CSV in this folder
    #[arg(long, value_name = "DIR")]
    csv: Option<PathBuf>,
    /// The sensors and variables for --csv
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',', requires = "csv", default_value = run_csv::USUAL_COLUMNS)]
    columns: Vec<String>,
    /// The time between two rows
    #[arg(long, value_name = "SECONDS", requires = "csv", default_value = "0.1", value_parser = length)]
    every: Duration,
    /// How many runs at a time [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    robots: RobotOptions,
}

fn length(text: &str) -> Result<Duration, &'static str> {
    let allowed = POLL_INTERVAL..=Duration::from_secs_f64(MAX_SECONDS);
    let length = options::seconds(text).ok().filter(|length| allowed.contains(length));
    length.ok_or("give from 0.01 to 3600 seconds")
}

/// One program under test, which runs on the world's first robot.
struct Candidate<'a> {
    /// The path of the program's file. It is `None` if no program was given and the world's first robot has none.
    program: Option<String>,
    /// The common beginning of the names of the picture and CSV files for this program's runs.
    stem: String,
    /// The prepared test, or the reason why the program cannot run. Such a program fails on its own, so that it does
    /// not cancel the marking of a whole class.
    test: Result<WorldTest<'a>, ProgramError>,
}

/// The options and the world that all runs of the command share.
struct TestContext<'a> {
    arguments: &'a Arguments,
    common: &'a Common,
    file: &'a WorldFile,
    backdrop: Option<Backdrop>,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let mut file = arguments.robots.world(&arguments.world)?;
    let length = arguments.length.or(file.seconds).unwrap_or(USUAL_LENGTH);
    let candidates = {
        let entries = hand_ins::find(&arguments.programs)?;
        if let Some(missing) = entries
            .iter()
            .map(|entry| Path::new(&entry.typed))
            .find(|path| !path.exists())
        {
            return Err(CommandProblem::NoSuchProgram(missing.to_owned()).into());
        }
        if !entries.is_empty() {
            file.robots.first_mut().ok_or(UsageProblem::WorldWithoutRobots)?.program = None;
        }
        candidates(&file, &entries, length)?
    };
    let context = TestContext {
        arguments,
        common,
        file: &file,
        backdrop: arguments.pictures.as_ref().map(|_| Backdrop::new(&file.scenery)),
    };
    context.prepare_files(&candidates)?;
    if file.checks.is_empty() {
        tell_warning(&text!("world_test.no_checks"));
    }
    if let Some(warning) = file.warning_of_a_late_press(length) {
        tell_warning(&warning);
    }

    let bar = progress_bar(candidates.len() as u64 * arguments.seeds);
    let run_one = |(candidate, seed): &(&Candidate<'_>, u64)| {
        // Logging is switched off during the run. The verdict includes the robots' warnings, which would otherwise be
        // logged again for each run.
        let verdict = tracing::subscriber::with_default(tracing::subscriber::NoSubscriber::new(), || {
            context.run(candidate, *seed)
        });
        bar.inc(1);
        verdict
    };
    let threads = thread_pool(arguments.threads)?;
    let mut have_all_passed = true;
    let mut drafts = Vec::new();
    for batch in candidates.chunks(RUNS_AT_A_TIME.div_ceil(arguments.seeds) as usize) {
        let runs: Vec<_> = batch
            .iter()
            .flat_map(|candidate| context.seeds().map(move |seed| (candidate, seed)))
            .collect();
        let (verdicts, files): (Vec<RunVerdict>, Vec<Vec<Draft>>) =
            threads.install(|| runs.par_iter().map(run_one).collect::<Result<_, _>>())?;
        drafts.extend(files.into_iter().flatten());
        bar.suspend(|| verdicts::show(&verdicts, arguments.seeds as usize, common.json))?;
        have_all_passed &= verdicts.iter().all(RunVerdict::has_passed);
    }
    bar.finish_and_clear();
    fail_if_interrupted()?;
    output_files::commit(drafts)?;
    if have_all_passed { Ok(()) } else { Err(Failure::Silent) }
}

/// Prepares a test for each entry or, if there are none, for the world's own program. Fails if the error is in the
/// world itself: in another robot's program, or in a check that cannot be evaluated for any of the programs.
fn candidates<'a>(
    file: &'a WorldFile,
    entries: &[HandInEntry],
    length: Duration,
) -> Result<Vec<Candidate<'a>>, CommandProblem> {
    let programs = file.compile_programs().map_err(CommandProblem::Mistake)?;
    if entries.is_empty() {
        let own = programs.first().and_then(Option::as_ref);
        let program = own.map(|(program, _)| program.name().to_owned());
        return Ok(vec![Candidate {
            stem: hand_ins::name_of(Path::new(program.as_ref().unwrap_or(&file.name))),
            program,
            test: Ok(WorldTest::new(file, programs, length).map_err(CommandProblem::Mistake)?),
        }]);
    }
    let mut candidates: Vec<Candidate<'a>> = Vec::new();
    let mut mistake_in_a_check = None;
    for HandInEntry { typed: path, name, .. } in entries {
        let test = with_first(path, &programs, file).and_then(|programs| {
            WorldTest::new(file, programs, length).inspect_err(|error| mistake_in_a_check = Some(error.clone()))
        });
        // Names are compared without case, because some file systems are case-insensitive.
        let is_taken = |stem: &str| {
            candidates
                .iter()
                .any(|other| other.stem.to_lowercase() == stem.to_lowercase())
        };
        let stem = numbered(&name.replace(['/', '\\', ':'], "-"), is_taken);
        candidates.push(Candidate {
            program: Some(path.clone()),
            stem,
            test,
        });
    }
    match mistake_in_a_check {
        Some(error) if candidates.iter().all(|candidate| candidate.test.is_err()) => {
            Err(CommandProblem::Mistake(error))
        }
        _ => Ok(candidates),
    }
}

fn with_first(path: &str, programs: &WorldPrograms, file: &WorldFile) -> Result<WorldPrograms, ProgramError> {
    let program = ProgramFile::read(Path::new(path), input_files::open(Path::new(path)), None)?;
    let compiled = program.compile(&file.firmware.description())?;
    let mut programs = programs.clone();
    programs[0] = Some((program, compiled));
    Ok(programs)
}

impl TestContext<'_> {
    fn seeds(&self) -> impl Iterator<Item = u64> + use<> {
        let first = self.arguments.seed;
        (0..self.arguments.seeds).map(move |index| first.wrapping_add(index))
    }

    /// Returns the output files for a run's picture and for its CSV. Each is `None` unless it was asked for.
    fn files_of(&self, candidate: &Candidate<'_>, seed: u64) -> [Option<OutputFile>; 2] {
        let Arguments { pictures, csv, .. } = self.arguments;
        [
            (pictures, "svg", OutputKind::RunPicture),
            (csv, "csv", OutputKind::RunCsv),
        ]
        .map(|(folder, ending, kind)| {
            let path = folder
                .as_ref()?
                .join(format!("{}-seed-{seed}.{ending}", candidate.stem));
            Some(self.common.output(&path, kind).creating_folders())
        })
    }

    /// Checks that the CSV columns exist and that the output files can be written, so that the command fails before the
    /// runs rather than after them.
    fn prepare_files(&self, candidates: &[Candidate<'_>]) -> Result<(), Failure> {
        let tests: Vec<_> = candidates
            .iter()
            .filter_map(|candidate| candidate.test.as_ref().ok())
            .collect();
        if self.arguments.csv.is_some() {
            let programs: Vec<_> = tests.iter().flat_map(|test| &test.programs).collect();
            run_csv::check_names(&self.arguments.columns, &programs, self.file).map_err(UsageProblem::NoSuchColumn)?;
        }
        for candidate in candidates.iter().filter(|candidate| candidate.test.is_ok()) {
            for file in self.seeds().flat_map(|seed| self.files_of(candidate, seed)).flatten() {
                file.check()?;
            }
        }
        Ok(())
    }

    fn run(&self, candidate: &Candidate<'_>, seed: u64) -> Result<(RunVerdict, Vec<Draft>), Failure> {
        fail_if_interrupted()?;
        let program = candidate.program.clone();
        let test = match &candidate.test {
            Ok(test) => test,
            Err(error) => return Ok((RunVerdict::not_run(program, seed, self.file, error), Vec::new())),
        };
        let [picture_file, csv_file] = self.files_of(candidate, seed);
        let mut paths = picture_file.as_ref().map(|_| path_picture::Paths::default());
        let mut columns = csv_file
            .as_ref()
            .map(|_| Columns::new(&self.arguments.columns, self.arguments.every, &test.programs, self.file));
        let (world, failures) = test.run(seed, |world| {
            if let Some(paths) = &mut paths {
                paths.follow(world);
            }
            if let Some(columns) = &mut columns {
                columns.follow(world);
            }
        });
        let mut drafts = Vec::new();
        if let (Some(file), Some(paths), Some(backdrop)) = (picture_file, paths, &self.backdrop) {
            drafts.push(file.draft(paths.render(backdrop, self.file, &world))?);
        }
        if let (Some(file), Some(columns)) = (csv_file, columns) {
            drafts.push(file.draft(columns.finish())?);
        }
        Ok((RunVerdict::new(program, seed, self.file, &world, &failures), drafts))
    }
}
