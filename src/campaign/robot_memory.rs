//! Reads the ground truth of a lesson directly from the simulated robots' memory, without going through the host.

use crate::aseba::firmware::Firmware;
use crate::games::rules::{Cell, Mark};
use crate::robots::bus::loaded_program::stamp;
use crate::robots::table::protocol::{drawer_state, phase};
use crate::robots::table::{Programs, Role};
use crate::simulator::world::World;

/// A snapshot of the master's game variables. It stands for what a person can tell from the master's lights and sounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Master {
    pub phase: i16,
    pub games: i16,
    pub moves: usize,
    pub drawn: usize,
    pub history: [i16; 9],
    /// For each side (crosses, then squares), whether the computer plays it.
    pub computer: [bool; 2],
    pub column: i16,
    pub row: i16,
    /// Whether the master is still waiting for the drawer to finish the last order.
    pub is_waiting: bool,
}

impl Master {
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.history
            .iter()
            .take(self.moves)
            .filter_map(|xy| Cell::try_from(*xy).ok())
    }

    /// Returns the mark that is played by move number `index` (from 0) of the current game. Crosses begin the first
    /// game, and after that the sides take turns to begin.
    pub fn mark_of(&self, index: usize) -> Mark {
        Mark::BOTH[(self.games as usize + index + 1) % 2]
    }

    pub fn is_between_games(&self) -> bool {
        self.phase == phase::BETWEEN_GAMES
    }
}

/// The addresses at which the two robots' programs keep the variables of interest. It also holds each program's stamp
/// and that stamp's address, to tell whether a robot is running the program.
#[derive(Clone, Copy, Debug)]
pub struct RobotMemory {
    stamps: [(usize, i16); 2],
    master: [usize; 8],
    drawer_state: usize,
}

impl RobotMemory {
    pub fn new(programs: &Programs, firmware: [Firmware; 2]) -> Self {
        let [(master_stamp, master), (drawer_stamp, drawer)] = Role::BOTH.map(|role| {
            let mut file = programs.file(role).clone();
            let stamp = stamp(&mut file);
            let compiled = file.compile(&firmware[role as usize].description());
            (stamp, compiled.map(|compiled| compiled.variables).unwrap_or_default())
        });
        // Address 0 is a harmless fallback: a program that does not compile is never loaded, so its stamp is never
        // found.
        let in_master = |name: &str| master.get(name).map_or(0, |place| place.address);
        let in_drawer = |name: &str| drawer.get(name).map_or(0, |place| place.address);
        Self {
            stamps: [(in_master("stamp"), master_stamp), (in_drawer("stamp"), drawer_stamp)],
            master: [
                "phase", "games", "moves", "drawn", "history", "computer", "choice", "waiting",
            ]
            .map(in_master),
            drawer_state: in_drawer("state"),
        }
    }

    /// Returns the memory of the robot with this role, or `None` if the robot is not running its program.
    fn of<'a>(&self, world: &'a World, role: Role) -> Option<&'a [i16]> {
        let thymio = &world.robots[role as usize].thymio;
        let (address, stamp) = self.stamps[role as usize];
        (thymio.is_running() && thymio.memory()[address] == stamp).then(|| thymio.memory())
    }

    /// Returns the master's state. Returns `None` if the master is not running its program, or is frozen while it waits
    /// for a host to restore the match.
    pub fn master(&self, world: &World) -> Option<Master> {
        let memory = self.of(world, Role::Master)?;
        let [phase, games, moves, drawn, history, computer, choice, waiting] =
            self.master.map(|address| &memory[address..]);
        (phase[0] != phase::FROZEN).then(|| Master {
            phase: phase[0],
            games: games[0],
            moves: moves[0].clamp(0, 9) as usize,
            drawn: drawn[0].clamp(0, 9) as usize,
            history: std::array::from_fn(|index| history[index]),
            computer: [computer[0] != 0, computer[1] != 0],
            column: choice[1],
            row: choice[2],
            is_waiting: waiting[0] != 0,
        })
    }

    /// Returns the drawer's `state` variable, or `None` if the drawer is not running its program.
    pub fn drawer_state(&self, world: &World) -> Option<i16> {
        self.of(world, Role::Drawer).map(|memory| memory[self.drawer_state])
    }

    pub fn is_drawer_running(&self, world: &World) -> bool {
        self.drawer_state(world).is_some()
    }

    pub fn does_drawer_run_masters_program(&self, world: &World) -> bool {
        let thymio = &world.robots[Role::Drawer as usize].thymio;
        let (address, stamp) = self.stamps[Role::Master as usize];
        thymio.is_running() && thymio.memory()[address] == stamp
    }

    /// Whether the drawer has stopped with a red light, which asks people to put it back on its start mark.
    pub fn is_drawer_stuck(&self, world: &World) -> bool {
        self.drawer_state(world)
            .is_some_and(|state| state >= drawer_state::UNPLACED)
    }
}
