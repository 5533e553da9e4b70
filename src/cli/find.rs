//! Finding the master and the drawer among the Thymios that are plugged in.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::{Failure, advice, tell};
use crate::host::store::Store;
use crate::host::target::{Endpoint, Target};
use crate::host::{Medium, interrupt, journal, usb, wires};
use crate::node::{Job, Repeat, Session};
use crate::table::{Programs, Role, Seating};

const RESCAN: Duration = Duration::from_secs(1);

/// A seating that knows a master which still holds the latest match in `store`.
pub fn seating(programs: &Programs, store: &Store) -> Seating {
    let latest = journal::list(store).unwrap_or_default().pop();
    let latest = latest.and_then(|(_, path)| journal::read(&path, drop).ok());
    Seating::of_two(programs, latest.map(|found| found.header.match_id))
}

pub fn master_and_drawer(programs: &Programs, store: &Store) -> Result<[Target; 2], Failure> {
    Ok(ask(seating(programs, store), prompt)?.try_into().expect("both were chosen"))
}

pub fn one_robot(role: Role) -> Result<Target, Failure> {
    let name = role.to_string().to_uppercase();
    let prompt =
        |_: &Seating, _| format!("Plug the {name} in, switch it on, and press its centre button for a second.");
    Ok(ask(Seating::of_one(), prompt)?.remove(0))
}

fn ask(seating: Seating, prompt: impl Fn(&Seating, bool) -> String) -> Result<Vec<Target>, Failure> {
    tell(advice::LIGHTS_GO_OUT);
    let mut said = String::new();
    let chosen = choose(seating, |seating, ports, now| {
        let prompt = prompt(seating, ports > 0);
        if prompt != said && (ports == 0 || now > 2 * RESCAN) {
            tell(&prompt);
            said = prompt;
        }
        ControlFlow::Continue(())
    });
    chosen?.ok_or_else(|| Failure::new("no robots were chosen"))
}

/// `show` is told how many ports there are, and the time. `None` if it, or Ctrl-C, ends the search.
pub fn choose(
    mut seating: Seating,
    mut show: impl FnMut(&Seating, usize, Duration) -> ControlFlow<()>,
) -> Result<Option<Vec<Target>>, Failure> {
    let mut connection = wires::connect(&[])?;
    let (mut rescan, began) = (Repeat::default(), Instant::now());
    while !seating.is_finished() {
        let Medium::Real(wires) = &mut connection.medium else { unreachable!("the connection was made of wires") };
        if rescan.is_due(began.elapsed(), RESCAN) {
            for port in usb::thymio_ports() {
                let link = wires.open(&Endpoint::Serial(port.path));
                connection.bus.add_link(link);
                connection.bus.links[link].is_dongle = Some(port.is_dongle);
            }
        }
        if interrupt::is_raised() || show(&seating, wires.endpoints().len(), connection.now).is_break() {
            return Ok(None);
        }
        if let Err(error) = connection.step(&mut seating) {
            // Another port may do, and this one is tried again.
            let Failure { cause, next_step, .. } = error.into();
            tell(format_args!("warning: {cause}\n{}", next_step.unwrap_or_default()));
        }
    }
    let Medium::Real(wires) = &connection.medium else { unreachable!("the connection was made of wires") };
    let chosen = Role::BOTH.into_iter().filter_map(|role| connection.bus.sessions.get(seating.chosen(role)?));
    let target = |session: &Session| Target { endpoint: wires.endpoints()[session.link].clone(), node: session.id() };
    Ok(Some(chosen.map(target).collect()))
}

fn prompt(seating: &Seating, has_ports: bool) -> String {
    const SIMULATOR: &str = "To play without robots, press Ctrl-C and run: morpion play --sim";
    match (seating.robots(), seating.chosen(Role::Master)) {
        (0, _) if has_ports => format!("No robot answers yet. Switch the robots on; waiting for them.\n{SIMULATOR}"),
        (0, _) => format!(
            "No Thymio or dongle is plugged in. Waiting for one; if Thymio Suite is open, close it and plug the cable in again.\n{SIMULATOR}"
        ),
        (1, _) => "Found one robot. Waiting for the second: switch it on, or plug it in.".to_owned(),
        (robots, None) => format!("Found {robots} robots. Press the centre button on the MASTER, for a second."),
        (_, Some(_)) => "Now press the centre button on the DRAWER, for a second.".to_owned(),
    }
}
