//! The hardware that an Aseba program controls through native functions: lights, sound, infrared, power and the link.

use std::sync::Arc;

use super::layout::Layout;
use super::sound::Sound;
use crate::aseba::description::Description;
use crate::aseba::message::{Fault, Frame, Message, Report};
use crate::aseba::vm::{self, Call, Hardware, Standard};

/// The cost, in VM instructions, of each array element in a native function that does a 32-bit division. The value is a
/// guess. In other native functions an element costs 1.
const SLOW_ELEMENT: u32 = 5;
const MAX_EVENT_ARGUMENTS: usize = 33;
const SETTINGS: usize = 92;
/// The total number of words in `leds.top`, the two bottom lights and `leds.circle`, which lie in memory in that order.
const LIGHT_WORDS: usize = 17;

/// The brightness of each of a robot's LEDs, from 0 to 32. The top and bottom lights each have red, green and blue
/// values. The circle's LEDs go clockwise from the robot's nose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lights([i16; LIGHT_WORDS]);

impl Lights {
    /// Builds the lights from the values of a robot's LED variables. Returns `None` if the number of words is wrong.
    pub(crate) fn from_words(words: &[i16]) -> Option<Self> {
        words.try_into().ok().map(Self)
    }

    pub fn top(&self) -> &[i16] {
        &self.0[0..3]
    }

    pub fn bottom_left(&self) -> &[i16] {
        &self.0[3..6]
    }

    pub fn bottom_right(&self) -> &[i16] {
        &self.0[6..9]
    }

    pub fn circle(&self) -> &[i16] {
        &self.0[9..]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Power {
    Off,
    Menu,
    Running,
    Rebooting,
    /// The robot has received the Reboot message, and restarts through its bootloader, which does not speak Aseba.
    Bootloader,
}

#[derive(Clone)]
pub(super) struct Devices {
    pub id: u16,
    pub power: Power,
    pub lights: Lights,
    pub last_sound: Option<Sound>,
    pub sounds_played: u32,
    pub has_new_sound: bool,
    pub warnings: Vec<String>,
    pub infrared_enabled: bool,
    pub outbox: Vec<Frame>,
    /// The time spent in native functions, as an equivalent number of VM instructions.
    pub native_cost: u32,
    description: Arc<Description>,
    standard: Vec<Option<Standard>>,
    layout: Layout,
    random: u16,
    settings: [i16; SETTINGS],
}

impl Devices {
    pub fn new(id: u16, description: &Arc<Description>, layout: Layout, random: u16) -> Self {
        Self {
            id,
            power: Power::Off,
            lights: Lights::default(),
            last_sound: None,
            infrared_enabled: false,
            outbox: Vec::new(),
            native_cost: 0,
            description: description.clone(),
            standard: description
                .natives
                .iter()
                .map(|native| Standard::named(&native.name))
                .collect(),
            layout,
            random,
            settings: [0; SETTINGS],
            sounds_played: 0,
            has_new_sound: false,
            warnings: Vec::new(),
        }
    }

    pub fn reset(&mut self) {
        self.lights = Lights::default();
        self.infrared_enabled = false;
    }

    pub fn report(&mut self, report: Report) {
        self.outbox.push(Frame {
            source: self.id,
            message: Message::Report(report),
        });
    }

    pub fn follow_light_variables(&mut self, memory: &[i16]) {
        if let Some(address) = self.layout.lights {
            self.lights.0.copy_from_slice(&memory[address..][..LIGHT_WORDS]);
        }
    }

    fn set_lights<const N: usize>(&mut self, first: usize, call: &mut Call<'_>) -> Result<(), Fault> {
        let levels = call.values::<N>()?;
        self.lights.0[first..][..N].copy_from_slice(&levels);
        if let Some(address) = self.layout.lights {
            call.array(address + first, N)?.copy_from_slice(&levels);
        }
        Ok(())
    }

    fn play(&mut self, sound: Sound) {
        self.last_sound = Some(sound);
        self.sounds_played = self.sounds_played.wrapping_add(1);
        self.has_new_sound = true;
    }

    /// Logs and stores a warning, unless the same warning was already given.
    pub fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            tracing::warn!("{warning}");
            self.warnings.push(warning);
        }
    }

    fn setting(&mut self, call: &mut Call<'_>) -> Result<&mut i16, Fault> {
        let [address] = call.values()?;
        self.settings
            .get_mut(address as u16 as usize)
            .ok_or_else(|| Fault::Specific("Address out of settings".to_owned()))
    }

    /// Handles a call to a native function that the simulator does not model: warns, and consumes the arguments. File
    /// functions behave as on a robot with no SD card, so no file opens and nothing is read or written.
    fn skip(&mut self, id: u16, call: &mut Call<'_>) -> Result<(), Fault> {
        let description = self.description.clone();
        let native = &description.natives[usize::from(id)];
        let needs_card =
            ["sd.", "sound."].iter().any(|prefix| native.name.starts_with(prefix)) && native.name != "sound.wave";
        let effect = if needs_card {
            "it acts as on a robot with no SD card"
        } else {
            "it has no effect"
        };
        self.warn(format!("the simulator does not model `{}`: {effect}", native.name));
        let mut first = None;
        for parameter in &native.parameters {
            let [address] = call.take()?;
            let is_cancelled = *first.get_or_insert(*call.word(address)?) == -1;
            match parameter.name.as_str() {
                _ if ["sound.play", "sound.replay"].contains(&native.name.as_str()) => {
                    self.play(Sound::System(if is_cancelled { -1 } else { i16::MAX }));
                }
                "status" if is_cancelled && native.name == "sd.open" => *call.word(address)? = 0,
                "status" => *call.word(address)? = -1,
                "written" | "read" | "duration" => *call.word(address)? = 0,
                _ => {}
            }
        }
        if native.parameters.iter().any(|parameter| parameter.size < 0) {
            call.take::<1>()?;
        }
        Ok(())
    }

    fn call_device(&mut self, id: u16, call: &mut Call<'_>) -> Result<(), Fault> {
        match self.description.natives[usize::from(id)].name.as_str() {
            "leds.top" => self.set_lights::<3>(0, call)?,
            "leds.bottom.left" => self.set_lights::<3>(3, call)?,
            "leds.bottom.right" => self.set_lights::<3>(6, call)?,
            "leds.circle" => self.set_lights::<8>(9, call)?,
            "sound.system" => self.play(Sound::System(call.values::<1>()?[0])),
            "sound.freq" => self.play(
                call.values()
                    .map(|[hertz, sixtieths]| Sound::Tone { hertz, sixtieths })?,
            ),
            "prox.comm.enable" => {
                self.infrared_enabled = call.values()? != [0];
                if !self.infrared_enabled {
                    call.array(self.layout.infrared, 2)?.fill(0);
                }
            }
            "_system.settings.read" => {
                let value = *self.setting(call)?;
                let [destination] = call.take()?;
                *call.word(destination)? = value;
            }
            "_system.settings.write" => {
                let setting = self.setting(call)?;
                *setting = call.values::<1>()?[0];
            }
            "_system.reboot" => self.power = Power::Rebooting,
            "_poweroff" => self.power = Power::Off,
            _ => self.skip(id, call)?,
        }
        Ok(())
    }
}

impl Hardware for Devices {
    #[inline(always)]
    fn call(&mut self, id: u16, call: &mut Call<'_>) -> Result<(), Fault> {
        let Some(standard) = self.standard.get(usize::from(id)).ok_or_else(vm::assertion_fault)? else {
            return self.call_device(id, call);
        };
        let elements = standard.run(call, &mut self.random)? as u32;
        self.native_cost += elements * if standard.is_slow { SLOW_ELEMENT } else { 1 };
        Ok(())
    }

    fn emit(&mut self, id: u16, arguments: &[i16]) -> Result<(), Fault> {
        if arguments.len() > MAX_EVENT_ARGUMENTS {
            return Err(Fault::Specific("Argument array size is too large (>32)".to_owned()));
        }
        self.outbox.push(Frame {
            source: self.id,
            message: Message::Event {
                id,
                args: arguments.to_vec(),
            },
        });
        Ok(())
    }
}
