//! The public API through which a user's test controls and inspects one simulated robot.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use super::{Button, Error, Event, Pose, Simulator};
use crate::aseba::aesl::ProgramFile;
use crate::aseba::compiler::{Compiled, Mistake, NameKind, SizeOf};
use crate::aseba::description::Place;
use crate::aseba::message::{Frame, HOST, Message, Request};
use crate::robots::sheet;

/// One robot of a [`Simulator`].
pub struct Robot<'a> {
    pub(super) simulator: &'a mut Simulator,
    pub(super) number: usize,
}

impl Robot<'_> {
    /// Compiles and loads a program, given as plain Aseba source or as the text of an `.aesl` file, whose first node is
    /// used. The program starts to run at the next [`Simulator::advance`].
    pub fn load(&mut self, program: &str) -> Result<(), Error> {
        self.start(ProgramFile::parse("program", program, None)?)
    }

    /// Like [`Self::load`], but reads the program from a file.
    pub fn load_file(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.start(ProgramFile::read(path.as_ref(), File::open(&path), None)?)
    }

    fn start(&mut self, file: ProgramFile) -> Result<(), Error> {
        let compiled = file.compile(&self.simulator.node)?;
        self.simulator.world.ports[self.number].empty_queues();
        self.simulator.world.robots[self.number]
            .thymio
            .start(&compiled.bytecode);
        self.simulator.slots[self.number].program = Some((file, compiled));
        Ok(())
    }

    /// Presses a button now, and releases it after `length`. The firmware needs 80 ms to register a press.
    pub fn press(&mut self, button: Button, length: Duration) {
        self.simulator.world.press(self.number, button, Duration::ZERO, length);
    }

    /// Returns the values of a variable, which may be one of the firmware's or one that the program declares.
    pub fn variable(&self, name: &str) -> Result<Vec<i16>, Error> {
        Ok(self.simulator.world.robots[self.number].thymio.memory()[self.place(name)?.range()].to_vec())
    }

    /// Sets a variable. `values` must have exactly as many elements as the variable.
    pub fn set_variable(&mut self, name: &str, values: &[i16]) -> Result<(), Error> {
        let place = self.place(name)?;
        check_size(name, place.size, values.len())?;
        self.ask(Request::SetVariables {
            start: place.address as u16,
            values: values.to_vec(),
        });
        Ok(())
    }

    /// Sends the robot a user event, which must be defined in the loaded program's file.
    pub fn send(&mut self, event: &str, args: &[i16]) -> Result<(), Error> {
        let known = self.program().map_or(&[][..], |(file, _)| file.events());
        let unknown = || Mistake::unknown(NameKind::UserEvent, event, known.iter().map(|(name, _)| name.as_str()));
        let id = known
            .iter()
            .rposition(|(name, _)| name == event)
            .ok_or_else(|| Error::Name(unknown().text().english()))?;
        check_size(event, known[id].1, args.len())?;
        let frame = Frame {
            source: HOST,
            message: Message::Event {
                id: id as u16,
                args: args.to_vec(),
            },
        };
        self.simulator.world.send_to(self.number, frame);
        Ok(())
    }

    /// Returns the user events that the robot has emitted since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.simulator.slots[self.number].events)
    }

    /// The robot's true position and heading.
    pub fn pose(&self) -> Pose {
        let sheet::Pose { position, heading } = self.simulator.world.pose_of(self.number);
        Pose {
            x: position.x,
            y: position.y,
            degrees: heading.to_degrees(),
        }
    }

    /// The number of collisions that the robot has had with walls, cylinders and other robots, including those in which
    /// another robot ran into it.
    pub fn collisions(&self) -> u32 {
        self.simulator.world.robots[self.number].mishaps.collisions
    }

    /// The time at which the robot crossed the floor's edge, or `None` if it has not.
    pub fn left_floor(&self) -> Option<Duration> {
        self.simulator.world.robots[self.number].mishaps.left_floor
    }

    /// Returns one warning for each feature that this robot's programs have used and that the simulator does not model.
    pub fn warnings(&self) -> Vec<String> {
        self.simulator.world.robots[self.number].thymio.warnings().to_vec()
    }

    fn program(&self) -> Option<&(ProgramFile, Compiled)> {
        self.simulator.slots[self.number].program.as_ref()
    }

    fn place(&self, name: &str) -> Result<Place, Error> {
        let own = self.program().into_iter().flat_map(|(_, compiled)| &compiled.variables);
        let all = || {
            own.clone()
                .map(|(name, place)| (name.as_str(), *place))
                .chain(self.simulator.node.places())
        };
        let unknown = || {
            Error::Name(
                Mistake::unknown(NameKind::Variable, name, all().map(|(known, _)| known))
                    .text()
                    .english(),
            )
        };
        all()
            .find(|(known, _)| *known == name)
            .map(|(_, place)| place)
            .ok_or_else(unknown)
    }

    fn ask(&mut self, request: Request) {
        self.simulator.world.robots[self.number]
            .thymio
            .handle_request_now(request);
    }
}

fn check_size(name: &str, expected: usize, found: usize) -> Result<(), Error> {
    let wrong = || {
        Error::Name(
            Mistake::WrongSize {
                what: SizeOf::Name(name.to_owned()),
                expected,
                found,
            }
            .text()
            .english(),
        )
    };
    if expected == found { Ok(()) } else { Err(wrong()) }
}
