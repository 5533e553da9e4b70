//! `morpion sim`

use serde_json::json;

use super::ink::InkOptions;
use super::options::{self, SceneOptions, Speed};
use super::view::typed_lines;
use super::{Common, Failure, print, tell};
use crate::host::interrupt;
use crate::host::mischief::Mischief;
use crate::host::rig::{PRESS, Rig};
use crate::host::server::Server;
use crate::sim::thymio::Button;
use crate::table::Role;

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
    scene: SceneOptions,
    #[command(flatten)]
    ink: InkOptions,
}

pub fn run(arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let seed = options::seed(arguments.seed);
    let mut rig = Rig::new(&arguments.scene.scene(seed)?);
    arguments.ink.check()?;
    let mut server = Server::new(rig.world.ports.len())?;
    let mut targets: Vec<String> = Vec::new();
    for (robot, tcp_port) in [arguments.master_port, arguments.drawer_port].into_iter().enumerate() {
        let port = rig.world.port_of(robot);
        let place = match targets.get(port) {
            Some(shared) if arguments.pty => shared.split('#').next().unwrap_or_default().to_owned(),
            _ if arguments.pty => format!("ser:{}", server.open_pty(port)?),
            _ => match server.listen(port, tcp_port) {
                Ok(address) => format!("tcp:{address}"),
                Err(error) => {
                    return Err(Failure::new(format!("cannot listen on port {tcp_port}: {error}"))
                        .then("Choose others with --master-port and --drawer-port."));
                }
            },
        };
        let shares_a_radio = rig.world.ports.len() == 1;
        targets.push(if shares_a_radio { format!("{place}#{}", rig.world.robots[robot].thymio.id()) } else { place });
    }
    interrupt::catch()?;
    if common.json {
        print(json!({ "master": targets[0], "drawer": targets[1], "seed": seed }))?;
    } else {
        print(format_args!("morpion play --master {} --drawer {}", targets[0], targets[1]))?;
        tell(format_args!("Serving two simulated robots (seed {seed}) until Ctrl-C. You can type: {VERBS}"));
    }

    let lines = typed_lines();
    rig.change_sheet();
    rig.set_speed(arguments.speed.0);
    while !interrupt::is_raised() {
        server.step(&mut rig);
        if let Ok(line) = lines.try_recv()
            && obey(&line.to_lowercase(), &mut rig).is_none()
        {
            tell(format_args!("Not understood: {line}. You can type: {VERBS}"));
        }
    }
    arguments.ink.save(&rig.world.paper, 0.0)
}

fn obey(line: &str, rig: &mut Rig) -> Option<()> {
    let mut words: Vec<&str> = line.split_whitespace().collect();
    let role = Role::BOTH.into_iter().find(|role| words.get(1) == Some(&role.to_string().as_str()));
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
            rig.press(role.unwrap_or(Role::Master), button, std::time::Duration::from_secs_f64(seconds));
        }
        ["sheet"] => rig.change_sheet(),
        ["lift"] => rig.world.robots[Role::Drawer as usize].body.lifted = true,
        ["place"] => rig.rescue_drawer(),
        ["on"] => rig.switch_on(role?),
        ["off"] => Mischief::Power(role?, false).befall(&mut rig.world),
        ["fault"] => Mischief::ProgramFault(role?).befall(&mut rig.world),
        [verb @ ("block" | "unblock")] => Mischief::BlockInfrared(role?, verb == "block").befall(&mut rig.world),
        ["battery", volts] => rig.world.robots[role? as usize].thymio.battery_volts = volts.parse().ok()?,
        ["id", id] => rig.world.robots[role? as usize].thymio.set_id(id.parse().ok()?),
        _ => return None,
    }
    Some(())
}
