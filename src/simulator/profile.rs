//! How imperfect the simulated robots are. `docs/reference/simulator.md` describes the model, and `profiles/` has the figures.

use serde::Deserialize;
use toml::{Table, Value};

use crate::message::non_breaking_space;

const BUILT_IN: [(&str, &str); 4] = [
    ("ideal", include_str!("profiles/ideal.toml")),
    ("nominal", include_str!("profiles/nominal.toml")),
    ("typical", include_str!("profiles/typical.toml")),
    ("worst", include_str!("profiles/worst.toml")),
];

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Profile {
    pub wheel_base_mm: [f64; 2],
    pub mm_per_s_per_unit: [f64; 2],
    pub speed_offset_mm_per_s: [f64; 2],
    pub top_speed: f64,
    pub forward_mismatch_percent: f64,
    pub reverse_mismatch_percent: f64,
    pub spin_asymmetry_percent: f64,
    pub distance_sd_percent: f64,
    pub heading_sd_degrees_per_m: f64,
    pub turn_sd_percent: f64,
    pub pivot_wander_mm: f64,
    pub speed_reading_sd: f64,
    pub speed_ripple_sd_percent: f64,
    pub speed_reading_at_rest: [f64; 2],
    pub motor_time_constant_ms: [f64; 2],
    pub dead_band: f64,
    pub backlash_mm: f64,
    pub acceleration_slip_mm_per_s: f64,
    pub drift_per_game_percent: f64,
    pub pen_offset_and_play_mm: f64,
    pub blot_radius_mm: f64,
    pub cable_slip_percent: f64,
    pub instruction_us: f64,
    pub placing_mm: f64,
    pub placing_degrees: f64,
    pub white: [f64; 2],
    pub black: [f64; 2],
    pub sensor_gain_ratio: f64,
    pub ground_ceiling: f64,
    pub daylight: [f64; 2],
    pub room_light: f64,
    pub ground_reading_sd: f64,
    pub spot_sigma_mm: [f64; 2],
    pub sensor_position_mm: f64,
    pub spot_wander_mm: f64,
    pub ground_jitter_ms: f64,
    pub ink_absorbs_percent: f64,
    pub print_scale_percent: f64,
    pub infrared_range_cm: f64,
    pub infrared_lost_still_percent: f64,
    pub infrared_lost_moving_percent: f64,
    pub infrared_burst_s: f64,
    pub infrared_wrong_percent: f64,
}

#[derive(Debug, thiserror::Error)]
pub enum ProfileError {
    #[error("{0}")]
    Syntax(#[from] toml::de::Error),
    #[error("{0}")]
    NonBreakingSpace(String),
    #[error("`base` must be \"ideal\", \"nominal\", \"typical\" or \"worst\"")]
    UnknownBase,
    #[error("there is no figure named `{name}`; did you mean `{nearest}`?")]
    UnknownFigure { name: String, nearest: String },
    #[error("`{name}` must be {shape} from {low} to {high}")]
    BadFigure {
        name: String,
        shape: &'static str,
        low: f64,
        high: f64,
    },
}

fn built_in(name: &str) -> Option<Table> {
    let (_, text) = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    Some(text.parse().expect("the built-in profiles are valid"))
}

/// Returns the lowest and highest allowed value of the named figure. The range is wide enough for any experiment, and
/// narrow enough to keep the model's arithmetic finite.
fn limits(name: &str) -> (f64, f64) {
    match name {
        "wheel_base_mm" => (40.0, 200.0),
        "mm_per_s_per_unit" => (0.05, 2.0),
        "spot_sigma_mm" | "sensor_gain_ratio" => (1.0, 10.0),
        "speed_reading_at_rest" | "speed_offset_mm_per_s" => (-100.0, 100.0),
        "print_scale_percent" => (0.0, 50.0),
        "top_speed" | "ground_ceiling" => (100.0, 1023.0),
        "white" | "black" | "daylight" | "room_light" | "motor_time_constant_ms" | "instruction_us" => (0.0, 1023.0),
        _ => (0.0, 100.0),
    }
}

impl Profile {
    pub fn named(name: &str) -> Option<Self> {
        built_in(name).map(|table| table.try_into().expect("the built-in profiles are complete"))
    }

    pub fn typical() -> Self {
        Self::named("typical").expect("it is built in")
    }

    /// Parses a profile from TOML. The text lists only the figures that differ from the built-in profile named by its
    /// `base` key, which defaults to `typical`.
    pub fn from_toml(text: &str) -> Result<Self, ProfileError> {
        let mut changes: Table = text.parse().map_err(|error| match non_breaking_space(text, &error) {
            Some(cause) => ProfileError::NonBreakingSpace(cause.english()),
            None => ProfileError::Syntax(error),
        })?;
        let base = changes.remove("base").unwrap_or_else(|| "typical".into());
        let mut figures = base.as_str().and_then(built_in).ok_or(ProfileError::UnknownBase)?;
        for (name, value) in changes {
            let Some(figure) = figures.get_mut(&name) else {
                let nearest = figures
                    .keys()
                    .min_by_key(|known| strsim::levenshtein(known, &name))
                    .cloned()
                    .unwrap_or_default();
                return Err(ProfileError::UnknownFigure { name, nearest });
            };
            let (low, high) = limits(&name);
            let fits = |value: &Value| {
                value
                    .clone()
                    .try_into()
                    .is_ok_and(|number: f64| (low..=high).contains(&number))
            };
            *figure = match (&value, figure.is_array()) {
                (Value::Array(ends), true) if ends.len() == 2 && ends.iter().all(fits) => value,
                // For this figure, a single number `x` means the range from `-x` to `x`, as it does for a robot's other
                // errors.
                (_, true) if fits(&value) && name == "speed_offset_mm_per_s" => {
                    let bound: f64 = value.try_into()?;
                    Value::Array(vec![(-bound).into(), bound.into()])
                }
                (_, true) if fits(&value) => Value::Array(vec![value.clone(), value]),
                (_, false) if fits(&value) => value,
                (_, is_span) => {
                    let shape = if is_span {
                        "a number or a pair like [1, 2],"
                    } else {
                        "a number"
                    };
                    return Err(ProfileError::BadFigure { name, shape, low, high });
                }
            };
        }
        Ok(figures.try_into()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_changes_only_what_it_names() {
        let profile =
            Profile::from_toml("\u{feff}base = 'worst'\r\nprint_scale_percent = 0\r\nspot_sigma_mm = 3").unwrap();
        let worst = Profile::named("worst").unwrap();
        assert_eq!(
            profile,
            Profile {
                print_scale_percent: 0.0,
                spot_sigma_mm: [3.0, 3.0],
                ..worst
            }
        );
    }

    #[test]
    fn mistakes_are_named() {
        for (text, words) in [
            ("backlash = 1", "did you mean `backlash_mm`"),
            ("dead_band = nan", "from 0 to 100"),
            ("wheel_base_mm = [0, 94]", "from 40 to 200"),
            ("dead_band\u{a0}= 1", "non-breaking space"),
            ("base = 'best'", "`base` must be"),
        ] {
            assert!(
                Profile::from_toml(text).unwrap_err().to_string().contains(words),
                "{text}"
            );
        }
    }
}
