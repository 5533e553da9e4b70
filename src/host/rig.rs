//! The simulator wired to the host, with the hands of the people at the table.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::{Connection, Medium};
use crate::aseba::codec::Codec;
use crate::aseba::firmware::Firmware;
use crate::calibrate::{Calibration, CalibrationError, Calibrator};
use crate::game::Cell;
use crate::node::flasher::{FlashError, Flasher};
use crate::node::{Bus, Job, Link, STEP};
use crate::sheet::{DRAWER_START, MASTER_PLACE, Page, Pose};
use crate::sim::paper::Desk;
use crate::sim::profile::Profile;
use crate::sim::thymio::Button;
use crate::sim::{Setup, World};
use crate::table::{Choice, Programs, Role};

pub const PRESS: Duration = Duration::from_millis(150);
pub const LONG_PRESS: Duration = Duration::from_millis(1300);
/// Between two presses: longer than the master takes a bounce to be.
const GAP: Duration = Duration::from_millis(300);
const WAKING: Duration = Duration::from_secs(3);
const MARKS: [Pose; 2] = [MASTER_PLACE, DRAWER_START];

/// The two simulated robots and what they stand on.
#[derive(Clone, Debug)]
pub struct Scene {
    pub seed: u64,
    pub profile: Profile,
    pub page: Page,
    pub desk: Desk,
    /// The master's, then the drawer's.
    pub firmware: [Firmware; 2],
    /// The share of frames lost by one radio for both, if there are no cables.
    pub radio_loss: Option<f64>,
    /// The bytes a second that this radio carries, if there is a limit.
    pub radio_rate: Option<u32>,
}

impl Scene {
    pub fn new(seed: u64, profile: Profile) -> Self {
        Self {
            seed,
            profile,
            page: Page::A3,
            desk: Desk::Light,
            firmware: [Firmware::LATEST; 2],
            radio_loss: None,
            radio_rate: None,
        }
    }
}

#[derive(Clone)]
pub struct Rig {
    pub world: World,
    /// The world's time when the host's clock began.
    epoch: Duration,
    /// How many times faster than real time to run, and from when. `None` is as fast as it can.
    pace: Option<(f64, Instant, Duration)>,
    /// When a finger comes down on a button, or leaves it.
    touches: VecDeque<(Duration, Role, Button, bool)>,
    fingers_free: Duration,
    /// The cables are out, and the host's questions are answered by a look into the robots.
    is_tapped: bool,
}

impl Rig {
    pub fn new(scene: &Scene) -> Self {
        Self::among(scene, &[])
    }

    /// With other people's robots too, at these places.
    pub fn among(scene: &Scene, others: &[Pose]) -> Self {
        let Scene { seed, profile, page, desk, firmware, radio_loss, radio_rate } = scene.clone();
        let robots =
            firmware.into_iter().zip(MARKS).chain(others.iter().map(|place| (Firmware::LATEST, *place))).collect();
        let mut world = World::new(&Setup { seed, profile, page, desk, robots, radio: radio_loss.is_some() });
        world.ports[0].impairment.lost_percent = radio_loss.unwrap_or(0.0);
        world.ports[0].rate = radio_rate;
        Self {
            world,
            epoch: Duration::ZERO,
            pace: None,
            touches: VecDeque::new(),
            fingers_free: Duration::ZERO,
            is_tapped: false,
        }
    }

    pub fn set_speed(&mut self, factor: Option<f64>) {
        self.pace = factor.map(|factor| (factor, Instant::now(), self.world.now()));
    }

    /// Connects a new host, whose clock begins now, with a session for each of `roles` in their order.
    pub fn connect(mut self, roles: &[Role]) -> Connection {
        self.epoch = self.world.now();
        self.world.ports.iter_mut().for_each(|port| port.empty_queues());
        let mut bus = Bus::default();
        for robot in roles.iter().map(|role| *role as usize) {
            bus.attach(self.world.port_of(robot), Some(self.world.robots[robot].thymio.id()));
        }
        Connection::new(Medium::Simulated(Box::new(self)), bus)
    }

    /// Takes the rig back from a host, as if that had been killed.
    pub fn unplug(connection: Connection) -> Option<Self> {
        if let Medium::Simulated(rig) = connection.medium { Some(*rig) } else { None }
    }

    /// Runs the real procedure on the drawer, as a teacher would before the lesson.
    pub fn calibrate(self) -> (Self, Result<Calibration, CalibrationError>) {
        let (mut connection, mut calibrator) = (self.connect(&[Role::Drawer]), Calibrator::new(0));
        while !calibrator.is_finished() && connection.step(&mut calibrator).is_ok() {}
        connection.brake(calibrator.brake_orders());
        let result = calibrator.result().cloned().expect("simulated links never fail to open");
        (Self::unplug(connection).expect("the connection was made from a rig"), result)
    }

    /// Stores both programs by the real procedure, pulls the cables, switches the robots off and on, and starts
    /// them by their centre buttons. From then on a host can only watch.
    pub fn go_standalone(self, programs: &Programs) -> Result<Self, FlashError> {
        let mut connection = self.connect(&Role::BOTH);
        for role in Role::BOTH {
            let mut flasher = Flasher::new(programs.resident(role, role as usize), false);
            while !flasher.is_finished() && connection.step(&mut flasher).is_ok() {}
            flasher.into_result()?;
        }
        let mut rig = Self::unplug(connection).expect("the connection was made from a rig");
        rig.world.ports.iter_mut().for_each(|port| port.set_plugged(false));
        Role::BOTH.into_iter().for_each(|role| rig.switch_on(role));
        Role::BOTH.into_iter().for_each(|role| rig.press(role, Button::Center, PRESS));
        Ok(Self { is_tapped: true, ..rig })
    }

    #[cfg(test)]
    pub fn plugged_in(mut self) -> Self {
        self.world.ports.iter_mut().for_each(|port| port.set_plugged(true));
        Self { is_tapped: false, ..self }
    }

    fn tap(&mut self, links: &mut [Link]) -> Duration {
        self.advance(STEP);
        for (index, link) in links.iter_mut().enumerate() {
            link.set_up(true);
            while let Some(question) = Codec::next_frame(&mut link.outgoing) {
                for robot in (0..self.world.robots.len()).filter(|robot| self.world.port_of(*robot) == index) {
                    let answers = self.world.robots[robot].thymio.would_answer(question.clone());
                    answers.iter().for_each(|answer| Codec::put_frame(answer, &mut link.incoming));
                }
            }
        }
        self.world.now() - self.epoch
    }

    pub fn exchange(&mut self, links: &mut [Link]) -> Duration {
        if self.is_tapped {
            return self.tap(links);
        }
        let now = self.world.now();
        for (index, link) in links.iter_mut().enumerate() {
            link.set_up(self.world.port_exists(index));
            let port = &mut self.world.ports[index];
            if std::mem::take(&mut link.wants_flush) {
                port.empty_queues();
            }
            port.write(&link.outgoing, now);
            link.outgoing.clear();
        }
        self.advance(STEP);
        let now = self.world.now();
        links.iter_mut().zip(&mut self.world.ports).for_each(|(link, port)| port.read(now, &mut link.incoming));
        now - self.epoch
    }

    /// Lets `moment` pass, at the pace that was set, or less if bytes reach the host.
    pub fn advance(&mut self, moment: Duration) {
        let step = self.pace.map_or(moment, |(factor, ..)| moment.mul_f64(factor.min(1.0)));
        let until = self.touches.front().map_or(Duration::MAX, |(due, ..)| *due).min(self.world.now() + step);
        self.world.advance(until);
        while let Some((_, role, button, down)) = self.touches.pop_front_if(|(due, ..)| *due <= self.world.now()) {
            self.world.robots[role as usize].thymio.touch(button, down);
        }
        if let Some((factor, wall, world)) = self.pace {
            let ahead = (self.world.now() - world).div_f64(factor).saturating_sub(wall.elapsed());
            // Very short sleeps cost more than they wait.
            if ahead > Duration::from_millis(2) {
                std::thread::sleep(ahead);
            }
        }
    }

    pub fn are_fingers_free(&self) -> bool {
        self.world.now() >= self.fingers_free
    }

    /// Whether another press would come soon enough to be worth making.
    pub fn has_a_finger_to_spare(&self) -> bool {
        self.fingers_free < self.world.now() + 8 * (PRESS + GAP)
    }

    /// Presses after this wait until the robot listens to its buttons.
    pub fn switch_on(&mut self, role: Role) {
        self.world.robots[role as usize].thymio.switch_on();
        self.fingers_free = self.fingers_free.max(self.world.now() + WAKING);
    }

    /// Presses a button once the presses before it are done.
    pub fn press(&mut self, role: Role, button: Button, length: Duration) {
        let start = self.fingers_free.max(self.world.now());
        self.touches.extend([(start, role, button, true), (start + length, role, button, false)]);
        self.fingers_free = start + length + GAP;
    }

    /// Column, confirm, row, confirm, from what is chosen already.
    pub fn enter(&mut self, cell: Cell, chosen: Choice) {
        if chosen.is_row {
            self.press(Role::Master, Button::Backward, PRESS);
        }
        for steps in [cell.column() - chosen.column, cell.row() - chosen.row] {
            let arrows =
                std::iter::repeat_n(if steps < 0 { Button::Left } else { Button::Right }, steps.unsigned_abs().into());
            arrows.chain([Button::Center]).for_each(|button| self.press(Role::Master, button, PRESS));
        }
    }

    /// Lifts both robots, lays a fresh sheet, puts them on their marks and puts the pen in.
    pub fn change_sheet(&mut self) {
        self.world.paper.replace();
        (0..2).for_each(|robot| self.world.place(robot, MARKS[robot]));
        self.world.robots[Role::Drawer as usize].body.has_pen = true;
    }

    /// Puts the drawer back on its start mark, with its pen, and presses its centre button.
    pub fn rescue_drawer(&mut self) {
        self.world.place(Role::Drawer as usize, DRAWER_START);
        self.world.robots[Role::Drawer as usize].body.has_pen = true;
        self.press(Role::Drawer, Button::Center, PRESS);
    }
}
