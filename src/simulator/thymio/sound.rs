//! The sounds of a Thymio that has no SD card.

use std::time::Duration;

/// The firmware's "sixtieth" of a second is one buffer of 128 samples.
const SIXTIETH: Duration = Duration::from_micros(16_384);
/// What it plays in place of a file that it cannot find.
const BEEP: &[(i16, i16)] = &[(440, 10)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sound {
    System(i16),
    Tone { hertz: i16, sixtieths: i16 },
}

impl Sound {
    /// `None` for silence, and for a tone that lasts until the next sound.
    pub fn length(self) -> Option<Duration> {
        let length: Duration = self.notes().into_iter().map(|(_, length)| length).sum();
        (!length.is_zero()).then_some(length)
    }

    /// Each in hertz, with its length.
    pub(crate) fn notes(self) -> Vec<(i16, Duration)> {
        let notes = match self {
            Self::System(number) => tune(number),
            Self::Tone { hertz, sixtieths } => &[(hertz, sixtieths)],
        };
        let timed = |(hertz, sixtieths): &(i16, i16)| (*hertz, SIXTIETH * *sixtieths.max(&0) as u32);
        notes.iter().map(timed).collect()
    }
}

/// The notes of `sound.system`, in hertz and sixtieths.
fn tune(number: i16) -> &'static [(i16, i16)] {
    match number {
        -1 => &[],
        0 => &[(340, 13), (440, 7), (510, 7), (640, 7), (780, 7)],
        1 => &[(780, 13), (640, 7), (510, 7), (440, 7), (340, 7)],
        2 => &[(110, 7), (220, 7)],
        3 => &[(330, 7), (440, 13), (660, 7)],
        // A warble of sixteen notes, which this only matches in length and range.
        4 => &[(1000, 6), (640, 6), (1300, 6), (1480, 6)],
        5 => &[(660, 5), (275, 4)],
        6 => &[(440, 7), (550, 7)],
        7 => &[(440, 7), (550, 7), (660, 7)],
        _ => BEEP,
    }
}
