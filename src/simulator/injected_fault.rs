//! The faults that can happen in a classroom, as actions that can be injected into a simulated world.

use super::cable_and_dongle::{Impairment, Way};
use super::world::World;
use crate::aseba::message::Fault;
use crate::robots::table::Role;

/// A fault to inject into a simulated world. A fault of a link names that link by the role of a robot on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InjectedFault {
    Impair(Role, Impairment),
    Garbage(Role, Way, usize),
    CutFrame(Role, Way),
    Plug(Role, bool),
    /// Both cables are plugged in again, swapped, so that each robot appears under the other's port name.
    SwapCables,
    Power(Role, bool),
    BlockInfrared(Role, bool),
    DegradeInfrared {
        from: Role,
        lost_percent: f64,
        burst_seconds: f64,
        wrong_percent: f64,
    },
    ProgramFault(Role),
}

impl InjectedFault {
    pub fn inject(self, world: &mut World) {
        let now = world.now();
        let ports = Role::BOTH.map(|role| world.port_of(role as usize));
        match self {
            Self::Impair(role, impairment) => world.ports[ports[role as usize]].impairment = impairment,
            Self::Garbage(role, way, length) => world.ports[ports[role as usize]].add_garbage(way, length, now),
            Self::CutFrame(role, way) => world.ports[ports[role as usize]].cut_next_frame(way),
            Self::Plug(role, plugged) => world.ports[ports[role as usize]].set_plugged(plugged),
            Self::SwapCables => world.swap_cables(),
            Self::Power(role, true) => world.robots[role as usize].thymio.switch_on(),
            Self::Power(role, false) => world.robots[role as usize].thymio.switch_off(),
            Self::BlockInfrared(role, blocked) => world.robots[role as usize].beam.blocked = blocked,
            Self::DegradeInfrared {
                from,
                lost_percent,
                burst_seconds,
                wrong_percent,
            } => {
                let beam = &mut world.robots[from as usize].beam;
                beam.lost_percent = [lost_percent; 2];
                beam.burst_seconds = burst_seconds;
                beam.wrong_percent = wrong_percent;
            }
            Self::ProgramFault(role) if world.robots[role as usize].thymio.is_running() => {
                world.robots[role as usize].thymio.fault(Fault::DivisionByZero);
            }
            Self::ProgramFault(_) => {}
        }
    }
}
