//! `morpion compile`

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::{Common, Failure, advice, print, tell};
use crate::aseba::aesl::{ProgramError, ProgramFile};
use crate::aseba::compiler::Compiled;
use crate::aseba::description::Description;
use crate::aseba::firmware::Firmware;
use crate::host::target::Target;
use crate::host::{Connection, wires};
use crate::node::{Bus, Job};
use crate::table::is_ours;

/// For a robot that falls silent after it has described itself.
const PATIENCE: Duration = Duration::from_secs(6);
/// For one that goes on answering, and is never seen to stop.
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

/// Lets the sessions do their own work.
pub struct Idle;

impl Job for Idle {
    fn step(&mut self, _: &mut Bus, _: Duration) {}

    fn is_finished(&self) -> bool {
        false
    }
}

/// Waits for the description of the connection's first node, and stops any foreign program on it.
pub fn describe(connection: &mut Connection, place: &str) -> Result<Description, Failure> {
    let mut vetting_since = None;
    loop {
        connection.step(&mut Idle)?;
        let session = &mut connection.bus.sessions[0];
        session.vet(is_ours);
        if session.is_vetting() {
            let waited = connection.now - *vetting_since.get_or_insert(connection.now);
            if session.silence(connection.now) > PATIENCE || waited > LONGEST_VETTING {
                return Err(Failure::new(format!("{place}: {}", advice::about_running_motors("robot"))));
            }
        } else if let Some(node) = session.description() {
            return Ok(node.clone());
        } else if let Some(error) = session.failure(&connection.bus.links[session.link], connection.now) {
            return Err(Failure::new(format!("{place}: {error}")).then(advice::for_robot(&error.into())));
        }
    }
}

/// The same, for a command that loads no program at once, and so leaves the robot looking switched off.
pub fn meet(connection: &mut Connection, target: &Target) -> Result<Description, Failure> {
    let node = describe(connection, &target.to_string())?;
    if connection.bus.sessions[0].has_stopped_foreign_program() {
        tell(advice::LIGHTS_GO_OUT);
    }
    Ok(node)
}

pub fn refuse(error: ProgramError, common: &Common) -> Failure {
    let (line, column) = error.position().unzip();
    let printed =
        if common.json { print(json!({ "error": error.message(), "line": line, "column": column })) } else { Ok(()) };
    printed.err().unwrap_or_else(|| error.into())
}

/// Compiles a user's program, and tells of what will not work on this node.
pub fn compile_for(node: &Description, file: &ProgramFile, common: &Common) -> Result<Compiled, Failure> {
    let compiled = file.compile(node).map_err(|error| refuse(error, common))?;
    for warning in &compiled.warnings {
        tell(format_args!("warning: {}", file.locate(warning)));
    }
    Ok(compiled)
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let file = ProgramFile::read(&arguments.file, arguments.node.as_deref()).map_err(|error| refuse(error, common))?;
    let node = match &arguments.target {
        Some(target) => meet(&mut wires::connect(std::slice::from_ref(target))?, target)?,
        None => arguments.firmware.description(),
    };
    let compiled = compile_for(&node, &file, common)?;
    if common.json {
        let variables =
            compiled.variables.iter().map(|(name, place)| (name.clone(), json!([place.address, place.size])));
        return print(
            json!({ "bytecode": compiled.bytecode, "variables": variables.collect::<serde_json::Map<_, _>>() }),
        );
    }
    let own = node.own_words();
    let used = compiled.variables.values().map(|place| place.end()).max().unwrap_or(own);
    print(format_args!(
        "{}: {} of {} words of bytecode, {} of {} words of variables",
        file.name(),
        compiled.bytecode.len(),
        node.bytecode_size,
        used - own,
        usize::from(node.variables_size).saturating_sub(own)
    ))
}
