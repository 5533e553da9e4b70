//! `morpion sim`: serves simulated robots to Aseba clients and Device Manager clients.

mod stdin_commands;

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::Failure;
use super::common_options::Common;
use super::console::print;
use super::options::{self, SimulationOptions, Speed};
use super::output_streams::{printable, tell};
use super::paper_options::InkOptions;
use super::view::typed_lines;
use super::world_reporting::Reporter;
use crate::classroom::problem::CommandProblem;
use crate::message::{Text, text};
use crate::native::device_manager_server::{ManagerPorts, ManagerServer};
use crate::native::protocol_mixup::Protocol;
use crate::native::simulator_server::SimulatorServer;
use crate::native::web::ListenAddress;
use crate::native::web::world_page::{WorldPage, WorldRequest};
use crate::native::{self, interrupt};
use crate::robots::table::Role;
use crate::robots::transport::Transport;
use crate::simulator::device_manager::DeviceManager;
use crate::simulator::scenery::ObstacleKind;
use crate::simulator::simulated_table::{PRESS, SimulatedTable};
use crate::simulator::world::World;
use crate::simulator::world_file::RobotEntry;

const FIRST_PORT: u16 = 33333;

#[derive(clap::Args)]
#[command(after_help = format!("It obeys these lines on its standard input: {}\nIn a world: {}", stdin_commands::AT_THE_TABLE, stdin_commands::IN_A_WORLD))]
pub struct Arguments {
    /// Serve the robots of this world, in TOML or from Aseba Playground, in place of the master and the drawer
    #[arg(long, value_name = "FILE", conflicts_with_all = options::TABLE_ONLY_OPTIONS)]
    world: Option<PathBuf>,
    /// The master's TCP port on this computer, or that of a world's first robot; 0 takes any that is free [default:
    /// 33333]
    #[arg(long, value_name = "P")]
    master_port: Option<u16>,
    /// The drawer's TCP port, or that of a world's second robot [default: 33334]
    #[arg(long, value_name = "P")]
    drawer_port: Option<u16>,
    /// Serve the robots on pseudo-terminals instead of TCP, as if by cable
    #[arg(long, conflicts_with_all = ["master_port", "drawer_port"])]
    pty: bool,
    /// Also serve the Thymio Device Manager's protocol over TCP, as for tdmclient [default: 8596]
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "8596")]
    tdm: Option<u16>,
    /// Also serve the Device Manager's protocol over WebSocket, as for thymio-api [default: 8597]
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "8597")]
    tdm_ws: Option<u16>,
    /// The address on which --tdm and --tdm-ws listen. With 0.0.0.0, anybody on the network can program the robots
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    tdm_address: IpAddr,
    /// Show the robots live on a page [default: this computer, port 8642]
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "")]
    web: Option<ListenAddress>,
    /// For the same robots on every run
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The simulation's speed, as a multiple of real time
    #[arg(long, value_name = "FACTOR|max", default_value = "1")]
    speed: Speed,
    #[command(flatten)]
    simulation: SimulationOptions,
    #[command(flatten)]
    ink: InkOptions,
}

/// The servers through which clients reach the simulated robots: Aseba's protocol, the Device Manager and the page.
struct Servers {
    robots: SimulatorServer,
    /// Each robot's address, in the form that `--target` accepts.
    targets: Vec<String>,
    manager: Option<ManagerServer>,
    /// The Device Manager's TCP port and its WebSocket port, each if it is served.
    manager_ports: [Option<u16>; 2],
    page: Option<WorldPage>,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let seed = options::seed(arguments.seed);
    let (mut simulation, mut reporter, mut entries) = set_up(arguments, seed)?;
    let ink = arguments.ink.files(false, common)?;
    let mut servers = Servers::open(arguments, &simulation.world, &reporter.names, &entries)?;
    interrupt::catch()?;
    let verbs = if arguments.world.is_some() {
        stdin_commands::IN_A_WORLD
    } else {
        stdin_commands::AT_THE_TABLE
    };
    if common.json {
        print(servers.as_json(&simulation.world, &reporter.names, seed))?;
    } else {
        print(servers.as_text(arguments, &reporter.names))?;
        let which = if arguments.world.is_some() { "the" } else { "two" };
        tell(format_args!(
            "Serving {which} simulated robots (seed {seed}) until Ctrl-C. You can type: {verbs}"
        ));
    }

    let lines = typed_lines();
    while !interrupt::is_raised() {
        servers.step(&mut simulation);
        reporter.tell_news(&mut simulation.world);
        if let Some(page) = &mut servers.page {
            page.show(&simulation.world, &reporter.faults);
            match page.next_request() {
                Some(WorldRequest::Press(robot, button)) if simulation.can_queue_press() => {
                    simulation.press_on_robot(robot, button, PRESS);
                }
                Some(WorldRequest::Restart) => {
                    match set_up_again(arguments, seed, &simulation.world, &reporter.names) {
                        Ok(again) => {
                            (simulation, reporter, entries) = again;
                            page.begin_again(&simulation.world, &reporter.names);
                            if let Some(manager) = &mut servers.manager {
                                manager.forget_programs(&simulation.world);
                            }
                        }
                        Err(reason) => page.trouble = Some(reason),
                    }
                }
                _ => {}
            }
        }
        std::thread::sleep(simulation.time_to_wait(native::clock()));
        if let Ok(line) = lines.try_recv()
            && stdin_commands::obey(&line, &reporter.names, &entries, &mut simulation).is_none()
        {
            tell(format_args!("Not understood: {line}. You can type: {verbs}"));
        }
    }
    ink.save(&simulation.world.paper, 0.0)
}

/// The simulation, its reporter, and the world file's robot entries, which are empty without `--world`.
type Simulation = (SimulatedTable, Reporter, Vec<RobotEntry>);

/// Reads the world and its programs again. The robots must be the same as before, because clients are connected to them.
fn set_up_again(arguments: &Arguments, seed: u64, before: &World, names: &[String]) -> Result<Simulation, Text> {
    let (simulation, reporter, entries) = set_up(arguments, seed).map_err(|failure| match failure {
        Failure::Problem(problem) => problem.line(),
        Failure::Silent => Text::default(),
    })?;
    if reporter.names != names || simulation.world.ports.len() != before.ports.len() {
        return Err(text!("world.other_robots"));
    }
    Ok((simulation, reporter, entries))
}

fn set_up(arguments: &Arguments, seed: u64) -> Result<Simulation, Failure> {
    let Some(path) = &arguments.world else {
        let mut simulation = SimulatedTable::new(&arguments.simulation.table(seed)?);
        simulation.change_sheet();
        let names = Role::BOTH.map(|role| role.to_string());
        return Ok((
            simulation.at_speed(arguments.speed.0),
            Reporter::new(names.to_vec(), Vec::new()),
            Vec::new(),
        ));
    };
    let file = arguments.simulation.robots.world(path)?;
    let programs = file.compile_programs().map_err(CommandProblem::Mistake)?;
    let mut world = file.build(seed, &programs);
    file.schedule_presses(&mut world);
    Ok((
        SimulatedTable::in_world(world).at_speed(arguments.speed.0),
        Reporter::new(file.names(), programs),
        file.robots,
    ))
}

impl Servers {
    fn open(arguments: &Arguments, world: &World, names: &[String], entries: &[RobotEntry]) -> Result<Self, Failure> {
        let robots = SimulatorServer::new(world.ports.len())?;
        let open_page = |address: &ListenAddress| {
            WorldPage::open(address, world, names).map_err(|error| CommandProblem::CannotServePage {
                address: address.to_string(),
                error,
            })
        };
        let mut servers = Self {
            targets: serve_robots(&robots, arguments, world, entries)?,
            robots,
            manager: None,
            manager_ports: [None; 2],
            page: arguments.web.as_ref().map(open_page).transpose()?,
        };
        if arguments.tdm.or(arguments.tdm_ws).is_some() {
            let ports = ManagerPorts::new()?;
            let listen = |port: Option<u16>, protocol| {
                let listen = |port| {
                    let listening = ports.listen(SocketAddr::new(arguments.tdm_address, port), protocol);
                    listening.map_err(|error| CommandProblem::CannotServeManager { port, error })
                };
                port.map(listen).transpose()
            };
            let websocket_port = listen(arguments.tdm_ws, Protocol::ManagerOverWebSocket)?;
            servers.manager_ports = [listen(arguments.tdm, Protocol::ManagerOverTcp)?, websocket_port];
            servers.manager = Some(ports.serve(DeviceManager::new(names, world, websocket_port.unwrap_or(0))));
        }
        Ok(servers)
    }

    fn step(&mut self, simulation: &mut SimulatedTable) {
        let sent = self.robots.step(simulation);
        if let Some(manager) = &mut self.manager {
            for (port, bytes) in sent {
                manager.hear(port, &bytes, &simulation.world);
            }
            manager.step(&mut simulation.world);
        }
    }

    fn as_json(&self, world: &World, names: &[String], seed: u64) -> Value {
        let targets = names
            .iter()
            .cloned()
            .zip(self.targets.iter().map(|target| json!(target)));
        let mut line: Map<String, Value> = targets.collect();
        if world.scenery.floor.is_some() {
            let [walls, cylinders] = [ObstacleKind::Wall, ObstacleKind::Cylinder].map(|kind| world.scenery.count(kind));
            line = [
                ("robots", json!(line)),
                ("walls", json!(walls)),
                ("cylinders", json!(cylinders)),
            ]
            .into_iter()
            .map(|(key, value)| (key.to_owned(), value))
            .collect();
        }
        let [tcp, websocket] = self.manager_ports.map(|port| port.map(|port| json!(port)));
        let url = self.page.as_ref().map(|page| json!(page.url));
        for (key, value) in [
            ("seed", Some(json!(seed))),
            ("tdm", tcp),
            ("tdm_ws", websocket),
            ("url", url),
        ] {
            line.extend(value.map(|value| (key.to_owned(), value)));
        }
        Value::Object(line)
    }

    fn as_text(&self, arguments: &Arguments, names: &[String]) -> String {
        let mut lines = if arguments.world.is_some() {
            let line = |(name, target): (&String, &String)| format!("{} is at {target}", printable(name));
            names.iter().zip(&self.targets).map(line).collect()
        } else {
            vec![format!(
                "morpion play --master {} --drawer {}",
                self.targets[0], self.targets[1]
            )]
        };
        let [tcp, websocket] = self
            .manager_ports
            .map(|port| Some(SocketAddr::new(arguments.tdm_address, port?)));
        lines.extend(tcp.map(|address| format!("The Device Manager is at {address}")));
        lines.extend(websocket.map(|address| format!("The Device Manager is at ws://{address}")));
        lines.extend(self.page.as_ref().map(|page| format!("The page is at {}", page.url)));
        lines.join("\n")
    }
}

/// Serves each robot on a TCP port or a pseudo-terminal, and returns each robot's address in the form of `--target`.
fn serve_robots(
    server: &SimulatorServer,
    arguments: &Arguments,
    world: &World,
    entries: &[RobotEntry],
) -> Result<Vec<String>, Failure> {
    let chosen_ports = [arguments.master_port, arguments.drawer_port];
    let mut targets: Vec<String> = Vec::new();
    for robot in 0..world.robots.len() {
        let port = world.port_of(robot);
        let chosen = chosen_ports.get(robot).copied().flatten();
        let usual = entries
            .get(robot)
            .and_then(|entry| entry.port)
            .unwrap_or(FIRST_PORT + robot as u16);
        let tcp_port = chosen.unwrap_or(usual);
        let place = match targets.get(port) {
            Some(shared) if arguments.pty => shared.split('#').next().unwrap_or_default().to_owned(),
            _ if arguments.pty => format!("ser:{}", server.open_pty(port)?),
            _ => match server.listen(port, tcp_port) {
                Ok(address) => format!("tcp:{address}"),
                // As in Aseba Playground, a world's robot falls back to any free port if its own port is in use.
                Err(_) if arguments.world.is_some() && chosen.is_none() => format!("tcp:{}", server.listen(port, 0)?),
                Err(error) => return Err(CommandProblem::CannotListen { port: tcp_port, error }.into()),
            },
        };
        let shares_a_radio = world.ports.len() < world.robots.len();
        targets.push(if shares_a_radio {
            format!("{place}#{}", world.robots[robot].thymio.id())
        } else {
            place
        });
    }
    Ok(targets)
}
