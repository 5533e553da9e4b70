//! `morpion play`

mod guide;
mod prepare;

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::path::PathBuf;

use prepare::Prepared;

use super::ink::InkOptions;
use super::options::{self, Moves, SceneOptions, Speed};
use super::view::{Lines, Screen, View};
use super::{Common, Failure, advice, page, tell};
use crate::agent::Player;
use crate::host::interrupt;
use crate::host::store::RobotName;
use crate::host::target::Target;
use crate::table::{Ending, Event, Timed};
use crate::web::{Address, Classroom, Projector};

#[derive(clap::Args, Clone)]
pub struct Arguments {
    /// Play with simulated robots
    #[arg(long, conflicts_with_all = ["master", "drawer"])]
    sim: bool,
    /// Where the master is: tcp:HOST:PORT, ser:PATH or a port's name, then #ID on a shared link [default: find it]
    #[arg(long, value_name = "TARGET", requires = "drawer")]
    master: Option<Target>,
    /// Where the drawer is
    #[arg(long, value_name = "TARGET", requires = "master")]
    drawer: Option<Target>,
    /// Who plays the crosses: human, random, negamax, negamax:DEPTH, or another of the lab's searchers [default: human]
    #[arg(long, value_name = "PLAYER")]
    cross: Option<Player>,
    /// Who plays the squares [default: human]
    #[arg(long, value_name = "PLAYER")]
    square: Option<Player>,
    /// End after this many games
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// The people's moves still to come; the match ends when they have run out
    #[arg(long, value_name = "22,11,...")]
    moves: Option<Moves>,
    /// Begin each game without waiting for the centre button, and give up if the table has to stop
    #[arg(long)]
    yes: bool,
    /// Carry on the last match
    #[arg(long)]
    resume: bool,
    /// The drawer's calibration [default: the one stored last]
    #[arg(long, value_name = "NAME")]
    calibration: Option<RobotName>,
    /// Play without a calibration
    #[arg(long, conflicts_with = "calibration")]
    uncalibrated: bool,
    /// Use the master.aesl and drawer.aesl in this folder
    #[arg(long, value_name = "DIR")]
    programs: Option<PathBuf>,
    /// For a repeatable run
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Serve the classroom page. 0.0.0.0 opens it to the room [default: 127.0.0.1:8642]
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "")]
    web: Option<Address>,
    /// Also save all traffic with the robots here. `morpion report` has the recent traffic without it
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    scene: SceneOptions,
    /// Flash the robots, and then only watch: the host sends them nothing
    #[arg(long, requires = "sim", conflicts_with = "resume")]
    standalone: bool,
    /// The simulator's pace [default: 1]
    #[arg(long, value_name = "FACTOR|max")]
    speed: Option<Speed>,
    #[command(flatten)]
    ink: InkOptions,
}

pub fn run(arguments: Arguments, common: &Common) -> Result<(), Failure> {
    let needs_simulator = arguments.scene.is_any_given() || arguments.ink.is_any_given() || arguments.speed.is_some();
    // On the page, the simulator may still be chosen.
    options::check_simulated(
        arguments.sim || (arguments.web.is_some() && arguments.master.is_none()),
        needs_simulator,
    )?;
    interrupt::catch()?;
    let Some(address) = &arguments.web else { return sit(&arguments, common, None).map(drop) };
    let mut classroom = page::open(address, arguments.seed, common)?;
    let knows_its_robots = arguments.sim || arguments.master.is_some() || arguments.resume;
    if !knows_its_robots || sit(&arguments, common, Some(&mut classroom))?.is_break() {
        guide::run(&mut classroom, &arguments, common)?;
    }
    if classroom.may_robots_move { Err(unconfirmed_stop()) } else { Ok(()) }
}

fn unconfirmed_stop() -> Failure {
    Failure::new("the robots' stop was not confirmed").then("Check that neither of them is moving.")
}

/// Plays one match. It breaks if people have left it before its end.
fn sit(
    arguments: &Arguments,
    common: &Common,
    mut classroom: Option<&mut Classroom>,
) -> Result<ControlFlow<()>, Failure> {
    let mut prepared = prepare::prepare(arguments, common)?;
    let record = prepared.sitting.table.record().clone();
    let has_terminal = !common.json && std::io::stdout().is_terminal() && std::io::stdin().is_terminal();
    let mut view: Box<dyn View> = if let Some(classroom) = classroom.as_deref_mut() {
        tell(&prepared.title);
        if arguments.sim {
            prepared.sitting.begin_game();
        }
        // Selecting text in a Windows console, as to copy the link, blocks whoever prints to it.
        let lines = (!has_terminal).then(|| Lines::new(common.json, record).without_prompts());
        Box::new((lines, Projector::new(classroom)))
    } else if has_terminal {
        Box::new(Screen::open(record, prepared.title.clone())?)
    } else {
        tell(&prepared.title);
        let mut lines = Lines::new(common.json, record);
        if !prepared.is_attended {
            lines = lines.without_prompts();
        }
        if prepared.is_attended || prepared.needs_moves {
            lines = lines.with_typing();
        }
        Box::new(lines)
    };

    let played = play(&mut prepared, view.as_mut());
    let Prepared { mut sitting, places, epoch, .. } = prepared;
    let unconfirmed = sitting.brake();
    view.close();
    for warning in unconfirmed.iter().map(advice::about_running_motors) {
        tell(format_args!("warning: {warning}"));
        if let Some(classroom) = &mut classroom {
            classroom.show_trouble(Some(("motors", warning)));
        }
    }
    let has_stopped = unconfirmed.is_empty();
    if let Some(classroom) = &mut classroom
        && !arguments.sim
    {
        classroom.may_robots_move = !has_stopped;
    }
    let saved = sitting.connection.rig().map_or(Ok(()), |rig| arguments.ink.save(&rig.world.paper, epoch));
    let left = played?;
    match sitting.table.ending() {
        // The page stays open to show its warning, so there the command fails only when it ends.
        None | Some(Ending::Done) if !has_stopped && classroom.is_none() => saved.and(Err(unconfirmed_stop())),
        None | Some(Ending::Done) => saved.map(|()| left),
        Some(Ending::Stopped(stop)) => {
            let failure = Failure::new(advice::about_stop(stop));
            Err(if arguments.sim {
                failure
            } else {
                failure
                    .then(format!("Run the same command with --resume, and without --yes. {}", advice::for_stop(stop)))
            })
        }
        Some(Ending::Failed(role, error)) => {
            Err(Failure::new(format!("the {role} at {}: {error}", places[*role as usize]))
                .then(advice::for_robot(error)))
        }
    }
}

fn play(prepared: &mut Prepared, view: &mut dyn View) -> Result<ControlFlow<()>, Failure> {
    let sitting = &mut prepared.sitting;
    while !sitting.is_finished() && !interrupt::is_raised() {
        let mut events: Vec<Timed> = sitting.step()?;
        if prepared.must_place_drawer {
            // Simulated robots do not outlive their host, so a resumed match finds a new drawer.
            if events.iter().any(|timed| matches!(timed.event, Event::Stopped(_))) {
                sitting.connection.rig().into_iter().for_each(|rig| rig.rescue_drawer());
            } else if events.iter().any(|timed| timed.event == Event::Resumed) {
                prepared.must_place_drawer = false;
                sitting.table.set_attended(prepared.is_attended);
            }
            events.retain(|timed| !matches!(timed.event, Event::Stopped(_) | Event::Resumed));
        }
        prepared.journal.iter_mut().try_for_each(|journal| journal.append(&events))?;
        if view.update(&events, sitting)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}
