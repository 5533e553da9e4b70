//! `morpion compile`: compiles an Aseba program for a Thymio. Other commands share its helpers.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::json;

use super::Failure;
use super::common_options::Common;
use super::console::print;
use super::failure::warning;
use super::language::{translate, translated};
use super::notices::tell_note;
use super::output_streams::tell;
use crate::aseba::aesl::{ProgramError, ProgramFile};
use crate::aseba::compiler::Compiled;
use crate::aseba::description::Description;
use crate::aseba::firmware::Firmware;
use crate::classroom::Notice;
use crate::classroom::problem::{CommandProblem, Problem, RobotProblem};
use crate::native;
use crate::native::input_files;
use crate::robots::bus::Idle;
use crate::robots::bus::loaded_program::RobotError;
use crate::robots::table::is_ours;
use crate::robots::transport::Connection;
use crate::robots::transport::target::Target;

/// The timeout for checking and stopping a robot's current program. It applies to a robot that keeps answering but
/// whose program is never seen to stop.
const LONGEST_VETTING: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Arguments {
    /// An .aesl file, or plain Aseba source
    file: PathBuf,
    /// The name or id of the node to compile [default: the first]
    #[arg(long)]
    node: Option<String>,
    /// Compile for this firmware, 9 to 14
    #[arg(long, value_name = "N", default_value = "14", conflicts_with = "target")]
    firmware: Firmware,
    /// Compile for the node that answers here
    #[arg(long)]
    target: Option<Target>,
}

/// Waits for the description of the connection's first node, and stops any program on it that is not Morpion's.
pub fn describe(connection: &mut Connection, place: &str) -> Result<Description, Failure> {
    let mut vetting_since = None;
    loop {
        connection.step(&mut Idle)?;
        let session = &mut connection.bus.sessions[0];
        session.vet(is_ours);
        if session.is_vetting() {
            let waited = connection.now - *vetting_since.get_or_insert(connection.now);
            if connection.bus.is_lost(0, connection.now) || waited > LONGEST_VETTING {
                return Err(Problem::at(place, RobotProblem::MotorsMayRun).into());
            }
        } else if let Some(node) = session.description() {
            return Ok(node.clone());
        } else if let Some(error) = session.failure(&connection.bus.links[session.link], connection.now) {
            return Err(Problem::at(place, RobotProblem::Unusable(RobotError::Node(error))).into());
        }
    }
}

/// Like [`describe`], but if a program was stopped, also tells the user why the robot's lights went out. It is for
/// commands that do not load a program straight away, and so leave the robot looking switched off.
pub fn describe_with_notice(connection: &mut Connection, target: &Target) -> Result<Description, Failure> {
    let node = describe(connection, &target.to_string())?;
    if connection.bus.sessions[0].has_stopped_foreign_program() {
        tell_note(&Notice::LightsGoOut);
    }
    Ok(node)
}

pub fn read_program(path: &Path, node: Option<&str>, common: &Common) -> Result<ProgramFile, Failure> {
    ProgramFile::read(path, input_files::open(path), node).map_err(|error| match refuse(error, common) {
        Failure::Problem(_) if !path.exists() => CommandProblem::NoSuchProgram(path.to_owned()).into(),
        failure => failure,
    })
}

fn refuse(error: ProgramError, common: &Common) -> Failure {
    let (line, column) = error.position().unzip();
    if common.json
        && let Err(failure) = print(json!({ "error": error.message(), "line": line, "column": column }))
    {
        return failure;
    }
    CommandProblem::Mistake(error).into()
}

/// Compiles a user's program for `node`, and prints the compiler's warnings.
pub fn compile_for(node: &Description, file: &ProgramFile, common: &Common) -> Result<Compiled, Failure> {
    let compiled = file.compile(node).map_err(|error| refuse(error, common))?;
    for compiler_warning in &compiled.warnings {
        tell(translated(&warning().colon(file.locate(compiler_warning).report())));
    }
    Ok(compiled)
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let file = read_program(&arguments.file, arguments.node.as_deref(), common)?;
    let node = match &arguments.target {
        Some(target) => describe_with_notice(&mut native::connect(std::slice::from_ref(target))?, target)?,
        None => arguments.firmware.description(),
    };
    let compiled = compile_for(&node, &file, common)?;
    if common.json {
        let variables = compiled
            .variables
            .iter()
            .map(|(name, place)| (name.clone(), json!([place.address, place.size])));
        return print(
            json!({ "bytecode": compiled.bytecode, "variables": variables.collect::<serde_json::Map<_, _>>() }),
        );
    }
    let own = node.builtin_variable_words();
    let used = compiled
        .variables
        .values()
        .map(|place| place.end())
        .max()
        .unwrap_or(own);
    print(translate!(
        "terminal.program_size",
        file = file.name(),
        bytecode = compiled.bytecode.len(),
        bytecode_limit = node.bytecode_size,
        variables = used - own,
        variables_limit = usize::from(node.variables_size).saturating_sub(own)
    ))
}
