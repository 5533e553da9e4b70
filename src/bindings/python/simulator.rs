//! Python bindings for the simulator.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::{PyErr, PyResult, Python, pyclass, pymethods};

use crate::simulator::{self, Button, Error, Pose, Robot};

pyo3::import_exception!(morpion._errors, SetupError);
pyo3::import_exception!(morpion._errors, ProgramError);
pyo3::import_exception!(morpion._errors, UnknownName);
pyo3::import_exception!(morpion._errors, Fault);

/// How much simulated time `advance` runs between two checks for Ctrl-C.
const SLICE: Duration = Duration::from_secs(10);

fn to_python(error: Error) -> PyErr {
    let words = error.to_string();
    match error {
        Error::Setup(_) | Error::World(_) => SetupError::new_err(words),
        Error::Program(error) => ProgramError::new_err((words, error.position().map(|(line, _)| line))),
        Error::Name(_) => UnknownName::new_err(words),
        Error::Fault { robot, .. } => Fault::new_err((words, robot)),
    }
}

pub fn duration(seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| PyValueError::new_err(format!("{seconds} is not a length of time")))
}

/// The simulator as a Python object. Python threads may share one simulator, and the mutex serialises their calls.
#[pyclass(frozen, module = "morpion._native")]
pub struct Simulator(Mutex<simulator::Simulator>);

impl Simulator {
    /// Locks the simulator and runs `act` on it. The interpreter lock (GIL) is released first, so that waiting for the
    /// mutex does not block other Python threads.
    fn with<T: Send>(&self, python: Python<'_>, act: impl FnOnce(&mut simulator::Simulator) -> T + Send) -> T {
        python.detach(|| act(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    fn with_robot<T: Send>(
        &self,
        python: Python<'_>,
        number: usize,
        act: impl FnOnce(&mut Robot<'_>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let outcome = self.with(python, |simulator| {
            (number < simulator.robot_count()).then(|| act(&mut simulator.robot(number)))
        });
        outcome
            .ok_or_else(|| PyIndexError::new_err(format!("there is no robot {number}")))?
            .map_err(to_python)
    }
}

#[pymethods]
impl Simulator {
    #[new]
    fn new(
        python: Python<'_>,
        seed: u64,
        world: Option<PathBuf>,
        profile: Option<String>,
        firmware: Option<u8>,
        robots: Vec<[f64; 3]>,
    ) -> PyResult<Self> {
        if !robots.as_flattened().iter().all(|figure| figure.is_finite()) {
            return Err(PyValueError::new_err("a robot's place must be three finite numbers"));
        }
        let mut builder = simulator::Simulator::builder().seed(seed);
        if let Some(path) = world {
            builder = builder.world(path);
        }
        if let Some(profile) = profile {
            builder = builder.profile(&profile);
        }
        if let Some(firmware) = firmware {
            builder = builder.firmware(firmware);
        }
        for [x, y, degrees] in robots {
            builder = builder.robot(Pose { x, y, degrees });
        }
        Ok(Self(Mutex::new(python.detach(|| builder.build()).map_err(to_python)?)))
    }

    fn now(&self, python: Python<'_>) -> f64 {
        self.with(python, |simulator| simulator.now().as_secs_f64())
    }

    fn advance(&self, python: Python<'_>, seconds: f64) -> PyResult<()> {
        let mut left = duration(seconds)?;
        while !left.is_zero() {
            let slice = left.min(SLICE);
            left -= slice;
            self.with(python, |simulator| simulator.advance(slice))
                .map_err(to_python)?;
            python.check_signals()?;
        }
        Ok(())
    }

    fn robot_count(&self, python: Python<'_>) -> usize {
        self.with(python, |simulator| simulator.robot_count())
    }

    fn robot_number(&self, python: Python<'_>, name: &str) -> Option<usize> {
        self.with(python, |simulator| simulator.robot_number(name))
    }

    fn world_warnings(&self, python: Python<'_>) -> Vec<String> {
        self.with(python, |simulator| simulator.warnings().to_vec())
    }

    fn load(&self, python: Python<'_>, robot: usize, program: &str) -> PyResult<()> {
        self.with_robot(python, robot, |robot| robot.load(program))
    }

    fn load_file(&self, python: Python<'_>, robot: usize, path: PathBuf) -> PyResult<()> {
        self.with_robot(python, robot, |robot| robot.load_file(path))
    }

    fn press(&self, python: Python<'_>, robot: usize, button: &str, seconds: f64) -> PyResult<()> {
        let unknown = || {
            UnknownName::new_err(format!(
                "there is no button `{button}`, only {}",
                Button::NAMES.join(", ")
            ))
        };
        let button = Button::named(button).ok_or_else(unknown)?;
        let length = duration(seconds)?;
        self.with_robot(python, robot, |robot| {
            robot.press(button, length);
            Ok(())
        })
    }

    fn variable(&self, python: Python<'_>, robot: usize, name: &str) -> PyResult<Vec<i16>> {
        self.with_robot(python, robot, |robot| robot.variable(name))
    }

    fn set_variable(&self, python: Python<'_>, robot: usize, name: &str, values: Vec<i16>) -> PyResult<()> {
        self.with_robot(python, robot, |robot| robot.set_variable(name, &values))
    }

    fn send(&self, python: Python<'_>, robot: usize, event: &str, args: Vec<i16>) -> PyResult<()> {
        self.with_robot(python, robot, |robot| robot.send(event, &args))
    }

    fn take_events(&self, python: Python<'_>, robot: usize) -> PyResult<Vec<(String, Vec<i16>, f64)>> {
        let events = self.with_robot(python, robot, |robot| Ok(robot.take_events()))?;
        Ok(events
            .into_iter()
            .map(|event| (event.name, event.args, event.time.as_secs_f64()))
            .collect())
    }

    fn pose(&self, python: Python<'_>, robot: usize) -> PyResult<(f64, f64, f64)> {
        let Pose { x, y, degrees } = self.with_robot(python, robot, |robot| Ok(robot.pose()))?;
        Ok((x, y, degrees))
    }

    fn collisions(&self, python: Python<'_>, robot: usize) -> PyResult<u32> {
        self.with_robot(python, robot, |robot| Ok(robot.collisions()))
    }

    fn left_floor(&self, python: Python<'_>, robot: usize) -> PyResult<Option<f64>> {
        self.with_robot(python, robot, |robot| {
            Ok(robot.left_floor().map(|time| time.as_secs_f64()))
        })
    }

    fn warnings(&self, python: Python<'_>, robot: usize) -> PyResult<Vec<String>> {
        self.with_robot(python, robot, |robot| Ok(robot.warnings()))
    }
}
