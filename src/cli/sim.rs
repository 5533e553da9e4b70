//! `morpion sim`

use serde_json::json;

use super::ink::InkOptions;
use super::options::{self, SimulationOptions, Speed};
use super::view::typed_lines;
use super::{Common, Failure, print, tell};
use crate::platform::interrupt;
use crate::platform::pace::PacedTable;
use crate::platform::simulator_server::SimulatorServer;
use crate::problem::CommandProblem;
use crate::simulator::thymio::Button;
use crate::table::Role;
use crate::transport::injected_fault::InjectedFault;
use crate::transport::simulated_table::{PRESS, SimulatedTable};

const VERBS: &str = "press [drawer] left|right|center|forward|backward [SECONDS], sheet, lift, place, off|on|fault|block|unblock ROBOT, battery ROBOT VOLTS, id ROBOT N (ROBOT is master or drawer)";

#[derive(clap::Args)]
#[command(after_help = format!("It obeys these lines on its standard input: {VERBS}"))]
pub struct Arguments {
    /// The master's TCP port on this computer; 0 takes any that is free
    #[arg(long, value_name = "P", default_value_t = 33333)]
    master_port: u16,
    /// The drawer's
    #[arg(long, value_name = "P", default_value_t = 33334)]
    drawer_port: u16,
    /// Serve them on pseudo-terminals instead, as if by cable
    #[arg(long, conflicts_with_all = ["master_port", "drawer_port"])]
    pty: bool,
    /// For the same robots on every run
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The simulator's pace
    #[arg(long, value_name = "FACTOR|max", default_value = "1")]
    speed: Speed,
    /// They are served uncalibrated in any case
    #[arg(long, hide = true)]
    uncalibrated: bool,
    #[command(flatten)]
    simulation: SimulationOptions,
    #[command(flatten)]
    ink: InkOptions,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let seed = options::seed(arguments.seed);
    let mut simulation = SimulatedTable::new(&arguments.simulation.table(seed)?);
    arguments.ink.check()?;
    let mut server = SimulatorServer::new(simulation.world.ports.len())?;
    let mut targets: Vec<String> = Vec::new();
    for (robot, tcp_port) in [arguments.master_port, arguments.drawer_port].into_iter().enumerate() {
        let port = simulation.world.port_of(robot);
        let place = match targets.get(port) {
            Some(shared) if arguments.pty => shared.split('#').next().unwrap_or_default().to_owned(),
            _ if arguments.pty => format!("ser:{}", server.open_pty(port)?),
            _ => match server.listen(port, tcp_port) {
                Ok(address) => format!("tcp:{address}"),
                Err(error) => return Err(CommandProblem::CannotListen { port: tcp_port, error }.into()),
            },
        };
        let shares_a_radio = simulation.world.ports.len() == 1;
        targets.push(if shares_a_radio {
            format!("{place}#{}", simulation.world.robots[robot].thymio.id())
        } else {
            place
        });
    }
    interrupt::catch()?;
    if common.json {
        print(json!({ "master": targets[0], "drawer": targets[1], "seed": seed }))?;
    } else {
        print(format_args!(
            "morpion play --master {} --drawer {}",
            targets[0], targets[1]
        ))?;
        tell(format_args!(
            "Serving two simulated robots (seed {seed}) until Ctrl-C. You can type: {VERBS}"
        ));
    }

    let lines = typed_lines();
    simulation.change_sheet();
    let mut paced = PacedTable::new(simulation, arguments.speed.0);
    while !interrupt::is_raised() {
        server.step(&mut paced.table);
        paced.wait();
        if let Ok(line) = lines.try_recv()
            && obey(&line.to_lowercase(), &mut paced.table).is_none()
        {
            tell(format_args!("Not understood: {line}. You can type: {VERBS}"));
        }
    }
    arguments.ink.save(&paced.table.world.paper, 0.0)
}

fn obey(line: &str, simulation: &mut SimulatedTable) -> Option<()> {
    let mut words: Vec<&str> = line.split_whitespace().collect();
    let role = Role::BOTH
        .into_iter()
        .find(|role| words.get(1) == Some(&role.to_string().as_str()));
    if role.is_some() {
        words.remove(1);
    }
    match words[..] {
        [] => {}
        ["press", button, ref length @ ..] => {
            let button = match button {
                "left" => Button::Left,
                "right" => Button::Right,
                "center" | "centre" => Button::Center,
                "forward" => Button::Forward,
                "backward" => Button::Backward,
                _ => return None,
            };
            let seconds = length
                .first()
                .map_or(Some(PRESS.as_secs_f64()), |seconds| seconds.parse().ok())
                .filter(|seconds| (0.0..=3600.0).contains(seconds))?;
            simulation.press(
                role.unwrap_or(Role::Master),
                button,
                std::time::Duration::from_secs_f64(seconds),
            );
        }
        ["sheet"] => simulation.change_sheet(),
        ["lift"] => simulation.world.robots[Role::Drawer as usize].body.lifted = true,
        ["place"] => simulation.rescue_drawer(),
        ["on"] => simulation.switch_on(role?),
        ["off"] => InjectedFault::Power(role?, false).inject(&mut simulation.world),
        ["fault"] => InjectedFault::ProgramFault(role?).inject(&mut simulation.world),
        [verb @ ("block" | "unblock")] => {
            InjectedFault::BlockInfrared(role?, verb == "block").inject(&mut simulation.world);
        }
        ["battery", volts] => simulation.world.robots[role? as usize].thymio.battery_volts = volts.parse().ok()?,
        ["id", id] => simulation.world.robots[role? as usize].thymio.set_id(id.parse().ok()?),
        _ => return None,
    }
    Some(())
}
