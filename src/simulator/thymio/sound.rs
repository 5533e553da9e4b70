//! The sounds of a Thymio that has no SD card.

use std::time::Duration;

/// The firmware's unit of sound duration. It is nominally a sixtieth of a second, and really one buffer of 128 samples.
const SIXTIETH: Duration = Duration::from_micros(16_384);
/// The notes that the firmware plays when it cannot find a sound file, each as hertz and sixtieths of a second.
const BEEP: &[(i16, i16)] = &[(440, 10)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sound {
    System(i16),
    Tone { hertz: i16, sixtieths: i16 },
}

impl Sound {
    /// The sound's duration. It is `None` for silence, and for a tone that lasts until the next sound.
    pub fn length(self) -> Option<Duration> {
        let length: Duration = self.notes().into_iter().map(|(_, length)| length).sum();
        (!length.is_zero()).then_some(length)
    }

    /// Returns the sound's notes, each as a frequency in hertz and a duration.
    pub(crate) fn notes(self) -> Vec<(i16, Duration)> {
        let notes = match self {
            Self::System(number) => tune(number),
            Self::Tone { hertz, sixtieths } => &[(hertz, sixtieths)],
        };
        let timed = |(hertz, sixtieths): &(i16, i16)| (*hertz, SIXTIETH * *sixtieths.max(&0) as u32);
        notes.iter().map(timed).collect()
    }
}

/// Returns the notes that `sound.system` plays for this number, each as hertz and sixtieths of a second.
fn tune(number: i16) -> &'static [(i16, i16)] {
    match number {
        -1 => &[],
        0 => &[(340, 13), (440, 7), (510, 7), (640, 7), (780, 7)],
        1 => &[(780, 13), (640, 7), (510, 7), (440, 7), (340, 7)],
        2 => &[(110, 7), (220, 7)],
        3 => &[(330, 7), (440, 13), (660, 7)],
        // The real sound is a warble of sixteen notes. These four match only its duration and its range of pitch.
        4 => &[(1000, 6), (640, 6), (1300, 6), (1480, 6)],
        5 => &[(660, 5), (275, 4)],
        6 => &[(440, 7), (550, 7)],
        7 => &[(440, 7), (550, 7), (660, 7)],
        _ => BEEP,
    }
}
