//! The results of the runs of `morpion test`, and how they are printed as text or JSON.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::aseba::aesl::ProgramError;
use crate::cli::Failure;
use crate::cli::console::print;
use crate::cli::language::translated;
use crate::cli::output_streams::printable;
use crate::cli::world_reporting::{left_the_floor, robot_json, tell_warning};
use crate::message::{Text, text};
use crate::simulator::world::World;
use crate::simulator::world_file::{WorldFile, test_run};

/// The most lines of detail that the text output prints for one program. The JSON output has every failure.
const MAX_LINES: usize = 8;

/// The result of running one program with one seed.
pub struct RunVerdict {
    program: Option<String>,
    seed: u64,
    robots: Map<String, Value>,
    /// Each failure of the run, both as a message for people and as JSON.
    failures: Vec<(Text, Value)>,
    /// Whether the program could not be run at all, in which case the reason is the same for every seed.
    could_not_run: bool,
    left_floor: Vec<Text>,
    warnings: BTreeSet<String>,
}

impl RunVerdict {
    pub fn new(
        program: Option<String>,
        seed: u64,
        file: &WorldFile,
        world: &World,
        failures: &[test_run::CheckFailure<'_>],
    ) -> Self {
        let names = file.names();
        let robots = || names.iter().zip(&world.robots);
        let left_floor =
            robots().filter_map(|(name, robot)| Some(left_the_floor(name, robot.mishaps.left_floor?.as_secs_f64())));
        Self {
            program,
            seed,
            robots: (0..)
                .zip(&names)
                .map(|(number, name)| (name.clone(), robot_json(world, number)))
                .collect(),
            failures: failures
                .iter()
                .map(|failure| describe(failure, &names[failure.robot]))
                .collect(),
            could_not_run: false,
            left_floor: left_floor.collect(),
            warnings: robots()
                .flat_map(|(_, robot)| robot.thymio.warnings())
                .cloned()
                .collect(),
        }
    }

    /// Creates the failing verdict of a program that could not be run. The robots are reported at their starting poses.
    pub fn not_run(program: Option<String>, seed: u64, file: &WorldFile, error: &ProgramError) -> Self {
        let failure = json!({ "check": null, "line": null, "robot": file.robots[0].name, "time": 0.0, "message": error.cause().english() });
        Self {
            failures: vec![(error.report().clone(), failure)],
            could_not_run: true,
            ..Self::new(program, seed, file, &file.build(seed, &Vec::new()), &[])
        }
    }

    pub fn has_passed(&self) -> bool {
        self.failures.is_empty()
    }

    fn as_json(&self) -> Value {
        json!({
            "program": self.program,
            "seed": self.seed,
            "passed": self.has_passed(),
            "robots": self.robots,
            "failures": self.failures.iter().map(|(_, failure)| failure).collect::<Vec<_>>(),
        })
    }

    fn lines(&self) -> impl Iterator<Item = Text> {
        let seed = self.seed;
        let heading = text!("world_test.seed", seed);
        let failures = self.failures.iter().map(|(words, _)| words);
        failures.chain(&self.left_floor).map(move |words| heading.colon(words))
    }
}

fn describe(failure: &test_run::CheckFailure<'_>, robot: &str) -> (Text, Value) {
    let seconds = failure.time.as_secs_f64();
    let origin = failure.check.map(|check| &check.origin);
    let check = origin.map(|origin| origin.words().split_whitespace().collect::<Vec<_>>().join(" "));
    let what = match origin.zip(check.as_ref()) {
        Some((origin, check)) => {
            let place = origin.place();
            text!(
                "world_test.check_fails",
                seconds = format!("{seconds:.2}"),
                robot,
                check,
                place
            )
        }
        None => text!("world_test.program_halts", seconds = format!("{seconds:.2}"), robot),
    };
    let line = origin.map(|origin| origin.line());
    let as_json =
        json!({ "check": check, "line": line, "robot": robot, "time": seconds, "message": failure.found.english() });
    (what.colon(&failure.found), as_json)
}

/// Prints the verdicts, grouped by program. `verdicts` must hold `seeds` consecutive verdicts for each program.
pub fn show(verdicts: &[RunVerdict], seeds: usize, as_json: bool) -> Result<(), Failure> {
    for runs in verdicts.chunks(seeds) {
        let program = label(runs[0].program.as_deref());
        let warnings: BTreeSet<&String> = runs.iter().flat_map(|run| &run.warnings).collect();
        for warning in warnings {
            tell_warning(&program.colon(&Text::verbatim(warning)));
        }
        if as_json {
            runs.iter().try_for_each(|run| print(run.as_json()))?;
        } else {
            print(as_text(&program, runs))?;
        }
    }
    Ok(())
}

fn as_text(program: &Text, runs: &[RunVerdict]) -> String {
    let passed = runs.iter().filter(|run| run.has_passed()).count();
    let all = runs.len();
    let score = text!("world_test.passed", passed, all);
    let mut details: Vec<Text> = if runs[0].could_not_run {
        vec![runs[0].failures[0].0.clone()]
    } else {
        let (passing, failing): (Vec<_>, Vec<_>) = runs.iter().partition(|run| run.has_passed());
        failing.into_iter().chain(passing).flat_map(RunVerdict::lines).collect()
    };
    if details.len() > MAX_LINES {
        let more = details.split_off(MAX_LINES - 1).len();
        details.push(text!("world_test.more", more));
    }
    let details = details.iter().flat_map(|words| translated(words).lines());
    let mut lines = vec![printable(translated(&program.colon(&score)))];
    lines.extend(details.map(|line| format!("  {}", printable(line))));
    lines.join("\n")
}

/// Returns the name that heads a program's results: its path, or a label for the world itself if there is no program.
pub(super) fn label(program: Option<&str>) -> Text {
    program.map_or_else(|| text!("world_test.the_world"), Text::verbatim)
}
