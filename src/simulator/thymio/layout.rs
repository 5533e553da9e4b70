//! The addresses of a Thymio's own variables, and the numbers of its local events.

use crate::aseba::description::Description;

/// The index of each local event in the robot's description, which is the same in every firmware. Indices 0 to 4 are
/// the events of the five individual buttons.
#[derive(Clone, Copy)]
pub(super) enum LocalEvent {
    Buttons = 5,
    Prox = 6,
    ProxComm = 7,
    Acceleration = 9,
    SoundFinished = 11,
    Temperature = 12,
    Motor = 14,
    Timer0 = 15,
    Timer1 = 16,
}

/// The addresses of the variables that the firmware itself reads and writes.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub version: usize,
    pub targets: usize,
    pub timers: usize,
    /// The address of `prox.comm.rx`. `prox.comm.tx` is the next word.
    pub infrared: usize,
    pub lights: Option<usize>,
    pub(super) buttons: usize,
    pub(super) ground: usize,
    pub(super) speeds: usize,
    pub(super) battery: usize,
    pub(super) horizontal: usize,
    pub(super) acceleration: usize,
    pub(super) temperature: usize,
}

impl Layout {
    pub fn of(description: &Description) -> Self {
        let address = |name| {
            description
                .place(name)
                .expect("every firmware has this variable")
                .address
        };
        Self {
            version: address("_fwversion"),
            targets: address("motor.left.target"),
            timers: address("timer.period"),
            infrared: address("prox.comm.rx"),
            lights: description.lights().map(|place| place.address),
            buttons: address("button.backward"),
            ground: address("prox.ground.ambiant"),
            speeds: address("motor.left.speed"),
            battery: address("_vbat"),
            horizontal: address("prox.horizontal"),
            acceleration: address("acc"),
            temperature: address("temperature"),
        }
    }
}
