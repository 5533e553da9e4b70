//! How the firmware turns buttons and sensors into variables and local events.

use super::Thymio;
use super::devices::Power;
use super::layout::LocalEvent;

/// The number of consecutive samples, 20.48 ms apart, for which a button must be held to count as pressed.
const DEBOUNCE: u8 = 4;
/// The number of samples for which the centre button must be held to switch the robot off.
const POWER_OFF: u8 = DEBOUNCE + 110;
/// The number of button samples after power-on during which the firmware's menu ignores the buttons.
const MENU_STARTUP_SAMPLES: u8 = 100;
const BATTERY_UNITS_PER_VOLT: f64 = 198.9;
/// The accelerometer's reading on a level desk.
const GRAVITY: [i16; 3] = [0, 0, 23];
/// The temperature that the robot reports, in tenths of a degree Celsius.
const ROOM_TEMPERATURE: i16 = 220;

/// The five buttons on a Thymio's top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Button {
    /// The arrow that points to the robot's back.
    Backward,
    /// The left arrow.
    Left,
    /// The round button in the centre.
    Center,
    /// The arrow that points to the robot's nose.
    Forward,
    /// The right arrow.
    Right,
}

impl Button {
    pub(crate) const NAMES: [&str; 5] = ["backward", "left", "center", "forward", "right"];

    /// Parses a button's name. Upper and lower case are both accepted, and so are "center" and "centre".
    pub(crate) fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase().replace("centre", "center");
        let number = Self::NAMES.iter().position(|known| *known == name)?;
        Some([Self::Backward, Self::Left, Self::Center, Self::Forward, Self::Right][number])
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Buttons {
    touched: [bool; 5],
    samples_held: [u8; 5],
    pub samples_since_power_on: u8,
}

impl Thymio {
    /// Presses a button if `down` is true, and otherwise releases it.
    pub fn touch(&mut self, button: Button, down: bool) {
        self.buttons.touched[button as usize] = down;
    }

    pub(in crate::simulator) fn sense_buttons(&mut self) {
        self.buttons.samples_since_power_on = self.buttons.samples_since_power_on.saturating_add(1);
        let menu_listens = self.buttons.samples_since_power_on > MENU_STARTUP_SAMPLES;
        if self.buttons.touched == [false; 5] && self.buttons.samples_held == [0; 5] {
            self.vm.memory[self.layout.buttons..][..5].fill(0);
            return self.raise(LocalEvent::Buttons);
        }
        for button in 0..5 {
            let held = &mut self.buttons.samples_held[button];
            let was_pressed = *held >= DEBOUNCE;
            *held = if self.buttons.touched[button] {
                held.saturating_add(1)
            } else {
                0
            };
            let (held, is_pressed) = (*held, *held >= DEBOUNCE);
            self.vm.memory[self.layout.buttons + button] = is_pressed.into();
            self.pending |= u32::from(is_pressed != was_pressed) << button;
            if button == Button::Center as usize {
                if held == POWER_OFF {
                    self.switch_off();
                } else if is_pressed && menu_listens && !self.stored_bytecode.is_empty() {
                    self.leave_menu();
                }
            }
        }
        self.raise(LocalEvent::Buttons);
    }

    pub(in crate::simulator) fn sense_motors(&mut self, speeds: [i16; 2]) {
        self.vm.memory[self.layout.speeds..][..2].copy_from_slice(&speeds);
        self.vm.memory[self.layout.battery..][..2].fill((self.battery_volts * BATTERY_UNITS_PER_VOLT) as i16);
        self.raise(LocalEvent::Motor);
    }

    pub(in crate::simulator) fn sense_ground(&mut self, ambient: i16, reflected: [i16; 2]) {
        let delta = [0, 1].map(|side| {
            let light = reflected[side] - ambient;
            let brightest = &mut self.brightest_ground[side];
            *brightest = light.max(*brightest);
            let rescales = self.firmware.version() >= 11 && *brightest >= 500;
            if rescales {
                (i32::from(light) * 1024 / i32::from(*brightest)) as i16
            } else {
                light
            }
        });
        self.vm.memory[self.layout.ground..][..6].copy_from_slice([[ambient; 2], reflected, delta].as_flattened());
        self.raise(LocalEvent::Prox);
    }

    pub(in crate::simulator) fn sense_obstacles(&mut self, readings: [i16; 7]) {
        self.vm.memory[self.layout.horizontal..][..7].copy_from_slice(&readings);
    }

    pub(in crate::simulator) fn sense_gravity(&mut self) {
        self.vm.memory[self.layout.acceleration..][..3].copy_from_slice(&GRAVITY);
        self.raise(LocalEvent::Acceleration);
    }

    pub(in crate::simulator) fn sense_temperature(&mut self) {
        self.vm.memory[self.layout.temperature] = ROOM_TEMPERATURE;
        self.raise(LocalEvent::Temperature);
    }

    pub(in crate::simulator) fn infrared_to_send(&self) -> Option<i16> {
        Some(self.vm.memory[self.layout.infrared + 1]).filter(|value| self.devices.infrared_enabled && *value >= 0)
    }

    pub(in crate::simulator) fn hear_infrared(&mut self, value: i16) {
        if self.devices.infrared_enabled && self.devices.power == Power::Running {
            self.vm.memory[self.layout.infrared] = value;
            self.raise(LocalEvent::ProxComm);
        }
    }
}
