//! What a user's test can do to one simulated robot, and learn from it.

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
    /// Compiles plain Aseba source, or the first node of an `.aesl` file's text. It runs from the next
    /// [`Simulator::advance`] on.
    pub fn load(&mut self, program: &str) -> Result<(), Error> {
        self.start(ProgramFile::parse("program", program, None)?)
    }

    /// Like [`Self::load`], from a file.
    pub fn load_file(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.start(ProgramFile::read(path.as_ref(), File::open(&path), None)?)
    }

    fn start(&mut self, file: ProgramFile) -> Result<(), Error> {
        let compiled = file.compile(&self.simulator.node)?;
        self.simulator.world.ports[self.number].empty_queues();
        self.simulator.world.robots[self.number]
            .thymio
            .start(&compiled.bytecode);
        self.simulator.seats[self.number].program = Some((file, compiled));
        Ok(())
    }

    /// Puts a finger on a button now, and lifts it after `length`. The firmware takes 80 ms to notice one.
    pub fn press(&mut self, button: Button, length: Duration) {
        self.simulator.world.press(self.number, button, Duration::ZERO, length);
    }

    /// The values of one of the robot's variables or of its program's.
    pub fn variable(&self, name: &str) -> Result<Vec<i16>, Error> {
        Ok(self.simulator.world.robots[self.number].thymio.memory()[self.place(name)?.range()].to_vec())
    }

    /// Gives a variable new values, as many as it holds.
    pub fn set_variable(&mut self, name: &str, values: &[i16]) -> Result<(), Error> {
        let place = self.place(name)?;
        check_size(name, place.size, values.len())?;
        self.ask(Request::SetVariables {
            start: place.address as u16,
            values: values.to_vec(),
        });
        Ok(())
    }

    /// Sends the program one of the user events that its file defines.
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

    /// The user events that it has emitted since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.simulator.seats[self.number].events)
    }

    /// Where it truly is.
    pub fn pose(&self) -> Pose {
        let sheet::Pose { position, heading } = self.simulator.world.pose_of(self.number);
        Pose {
            x: position.x,
            y: position.y,
            degrees: heading.to_degrees(),
        }
    }

    /// How often it has run into a wall, a cylinder or a robot, or been run into.
    pub fn collisions(&self) -> u32 {
        self.simulator.world.robots[self.number].mishaps.collisions
    }

    /// When it passed the floor's edge, if it has.
    pub fn left_floor(&self) -> Option<Duration> {
        self.simulator.world.robots[self.number].mishaps.left_floor
    }

    /// A sentence for each thing that its programs have used and the simulator does not model.
    pub fn warnings(&self) -> Vec<String> {
        self.simulator.world.robots[self.number].thymio.warnings().to_vec()
    }

    fn program(&self) -> Option<&(ProgramFile, Compiled)> {
        self.simulator.seats[self.number].program.as_ref()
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
        self.simulator.world.robots[self.number].thymio.obey_at_once(request);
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
