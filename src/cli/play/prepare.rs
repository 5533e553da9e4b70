//! From `play`'s options to a table that is ready to be stepped.

use std::fs::File;

use super::Arguments;
use crate::agent::{Agent, Player};
use crate::calibrate::Calibration;
use crate::cli::output::{self, Kind};
use crate::cli::view::Lines;
use crate::cli::{Common, Failure, advice, options, tell};
use crate::host::journal::{Header, Journal, Match};
use crate::host::recording::{Opening, Recorder};
use crate::host::rig::Rig;
use crate::host::sitting::{Script, Sitting};
use crate::host::store::{Store, StoreError};
use crate::host::target::Target;
use crate::host::{Connection, wires};
use crate::table::{Cause, Event, Programs, Record, Role, Settings, Stage, Stop, Timed};

pub struct Prepared {
    pub sitting: Sitting,
    pub journal: Option<Journal>,
    pub is_attended: bool,
    /// A person plays, whose moves were not given in advance.
    pub needs_moves: bool,
    pub must_place_drawer: bool,
    /// One line on which robots these are.
    pub title: String,
    /// Where the master and the drawer are, for messages.
    pub places: Vec<String>,
    /// The simulated world's time when the table's clock began.
    pub epoch: f64,
    _lock: Option<File>,
}

struct Robots {
    connection: Connection,
    calibration: Option<Calibration>,
    title: String,
    targets: Vec<String>,
}

pub fn prepare(arguments: &Arguments, common: &Common) -> Result<Prepared, Failure> {
    let programs = options::programs(arguments.programs.as_ref())?;
    check_outputs(arguments)?;
    let store = Store::new(common.data_dir.as_deref(), arguments.sim)?;
    // Simulated matches share nothing, so any number may run at once unless they are sent to one folder.
    let is_casual = arguments.sim && common.data_dir.is_none() && !arguments.resume;
    let lock = (!is_casual).then(|| store.lock()).transpose()?;
    let (resumed_journal, resumed) = resume(arguments, &store)?.unzip();
    let earlier = resumed.as_ref().map(|found| &found.header);
    let seed = options::seed(arguments.seed.or(earlier.map(|header| header.seed)));
    let games = arguments.games.or(earlier.and_then(|header| header.games));

    let Robots { mut connection, calibration, title, targets } = if arguments.sim {
        simulated(arguments, common, &store, seed, &programs)?
    } else {
        real(arguments, &store, earlier, &programs)?
    };
    let header = earlier.cloned().unwrap_or_else(|| Header::new(seed, games, targets.clone()));
    let match_id = header.match_id;
    let journal = match resumed_journal.map_or_else(|| Journal::new(&store, header, !arguments.sim), Ok) {
        Err(error) if is_casual => {
            tell(format_args!("warning: this match is not kept: {error}"));
            None
        }
        journal => Some(journal?),
    };

    let record = resumed.map(|found| found.record);
    let seated = record.as_ref().map_or([Player::Human; 2], |record| record.players);
    let players = [arguments.cross.unwrap_or(seated[0]), arguments.square.unwrap_or(seated[1])];
    if arguments.standalone {
        warn_of_other_players(players);
    }
    let is_attended =
        !(arguments.yes || arguments.moves.is_some() || (arguments.sim && !players.contains(&Player::Human)));
    let must_place_drawer = arguments.sim && record.as_ref().is_some_and(|record| record.stage != Stage::Parked);
    let settings = Settings {
        players,
        games,
        is_attended: is_attended || must_place_drawer,
        seed,
        match_id,
        is_watching: arguments.standalone,
        resumed: record,
    };
    let script = Script {
        moves: arguments.moves.iter().flat_map(|moves| moves.0.clone()).collect(),
        is_complete: arguments.moves.is_some(),
    };
    let own_programs = arguments.programs.is_some().then(|| programs.texts());
    let programs = programs.calibrated(calibration.as_ref());
    let opening = Opening { programs: own_programs, ..Opening::new(&settings, &connection.bus, calibration) };
    let recorder = connection.recorder.insert(Recorder::of_match(&store, &opening));
    if let Some(path) = &arguments.record {
        recorder.copy_to(path)?;
    }
    Ok(Prepared {
        epoch: connection.rig().map_or(0.0, |rig| rig.world.now().as_secs_f64()),
        sitting: Sitting::new(connection, settings, &programs, script, !is_attended),
        journal,
        is_attended,
        needs_moves: arguments.moves.is_none() && players.contains(&Player::Human),
        must_place_drawer,
        title,
        places: if arguments.sim { vec!["the simulator".to_owned(); 2] } else { targets },
        _lock: lock,
    })
}

fn check_outputs(arguments: &Arguments) -> Result<(), Failure> {
    arguments.ink.check()?;
    let Some(recording) = &arguments.record else { return Ok(()) };
    output::check(recording, Kind::Recording)?;
    let mut files = arguments.ink.files();
    files.push(recording);
    output::check_apart(&files)
}

fn warn_of_other_players(players: [Player; 2]) {
    if let Some(on_master) = Player::shared_level(players).map(Agent::of_level)
        && players.into_iter().filter_map(Player::agent).any(|agent| agent != on_master)
    {
        tell(format_args!(
            "warning: the master has one search and one level for both sides, so it plays as {on_master}"
        ));
    }
}

fn resume(arguments: &Arguments, store: &Store) -> Result<Option<(Journal, Match)>, StoreError> {
    match arguments.resume.then(|| Journal::resume(store, !arguments.sim)).transpose() {
        // A host that was killed before anything happened has left nothing, and has nothing to lose.
        Err(nothing @ StoreError::NothingToResume(_)) if arguments.master.is_some() => {
            tell(format_args!("note: {nothing}, so a new one begins"));
            Ok(None)
        }
        resumed => resumed,
    }
}

fn simulated(
    arguments: &Arguments,
    common: &Common,
    store: &Store,
    seed: u64,
    programs: &Programs,
) -> Result<Robots, Failure> {
    let mut rig = Rig::new(&arguments.scene.scene(seed)?);
    let calibration = match &arguments.calibration {
        Some(name) => store.calibration(Some(name))?.map(|stored| stored.figures),
        None if arguments.uncalibrated => None,
        None => {
            let result;
            (rig, result) = rig.calibrate();
            match result {
                Ok(figures) => Some(figures),
                Err(error) => {
                    let stop = Stop {
                        cause: Cause::Calibration,
                        robot: Role::Drawer,
                        unsure_of: None,
                        detail: Some(error.to_string()),
                    };
                    let failure = Failure::new(advice::about_stop(&stop)).then(advice::for_stop(&stop));
                    Lines::new(common.json, Record::default())
                        .without_prompts()
                        .show(&Timed { event: Event::Stopped(stop), time: 0.0 })?;
                    arguments.ink.save(&rig.world.paper, 0.0)?;
                    return Err(failure);
                }
            }
        }
    };
    if arguments.standalone {
        rig = rig.go_standalone(&programs.clone().calibrated(calibration.as_ref())).map_err(Failure::new)?;
    }
    rig.set_speed(arguments.speed.map_or(Some(1.0), |speed| speed.0));
    Ok(Robots {
        connection: rig.connect(&Role::BOTH),
        calibration,
        title: format!("Simulated robots, seed {seed}"),
        targets: Vec::new(),
    })
}

fn real(
    arguments: &Arguments,
    store: &Store,
    earlier: Option<&Header>,
    programs: &Programs,
) -> Result<Robots, Failure> {
    let stored = if arguments.uncalibrated { None } else { store.calibration(arguments.calibration.as_ref())? };
    let given: Vec<Target> = arguments.master.iter().chain(&arguments.drawer).cloned().collect();
    let remembered =
        || earlier.iter().flat_map(|header| &header.targets).filter_map(|target| target.parse().ok()).collect();
    let targets: Vec<Target> = if given.is_empty() { remembered() } else { given };
    let [master, drawer] = targets.try_into().or_else(|_| crate::cli::find::master_and_drawer(programs, store))?;
    options::check_apart(&master, &drawer)?;
    let calibrated = stored.as_ref().map_or_else(
        || "not calibrated (see `morpion calibrate`)".to_owned(),
        |stored| format!("calibrated as \"{}\"", stored.name),
    );
    Ok(Robots {
        title: format!("Master at {master}, drawer at {drawer}, {calibrated}"),
        targets: vec![master.to_string(), drawer.to_string()],
        connection: wires::connect(&[master, drawer])?,
        calibration: stored.map(|stored| stored.figures),
    })
}
