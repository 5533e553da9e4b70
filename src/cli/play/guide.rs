//! Setting up from the page, step by step: the simulator, or real robots found, chosen and calibrated.

use std::ops::ControlFlow;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Arguments, sit};
use crate::agent::{Agent, Player};
use crate::calibrate::{CalibrationError, Implausible};
use crate::cli::{Common, Failure, calibrate, doctor, find, options, report, tell};
use crate::host::store::{RobotName, Store};
use crate::host::target::Target;
use crate::host::{interrupt, usb, wires};
use crate::table::Role;
use crate::web::{Action, Classroom, Refusal};

const MOMENT: Duration = Duration::from_millis(20);

struct Guide<'a> {
    classroom: &'a mut Classroom,
    arguments: &'a Arguments,
    common: &'a Common,
    store: Store,
    /// What the doctor found last.
    problems: Value,
}

enum Step {
    Welcome,
    Find,
    Ready([Target; 2]),
}

/// Runs until Ctrl-C. What fails is shown on the page, which goes back a step.
pub fn run(classroom: &mut Classroom, arguments: &Arguments, common: &Common) -> Result<(), Failure> {
    let store = Store::new(common.data_dir.as_deref(), false)?;
    let (mut guide, mut step) = (Guide { classroom, arguments, common, store, problems: json!([]) }, Step::Welcome);
    while !interrupt::is_raised() {
        let (next, fallback) = match step {
            Step::Welcome => (guide.welcome(), Step::Welcome),
            Step::Find => (guide.find(), Step::Welcome),
            Step::Ready(targets) => (guide.ready(&targets), Step::Ready(targets)),
        };
        step = next.unwrap_or_else(|Failure { cause, next_step, .. }| {
            let text = [Some(cause), next_step].into_iter().flatten().collect::<Vec<_>>().join("\n");
            tell(format_args!("error: {text}"));
            guide.classroom.show_trouble(Some(("failure", text)));
            fallback
        });
    }
    Ok(())
}

impl Guide<'_> {
    /// The teacher's next action, if it is one of those that `is_expected`.
    fn action(&mut self, patience: Duration, is_expected: impl Fn(&Action) -> bool) -> Option<Action> {
        let request = self.classroom.next_request(patience)?;
        if !is_expected(&request.action) {
            request.refuse(Refusal::not_now());
            return None;
        }
        self.classroom.show_trouble(None);
        Some(request.action)
    }

    fn play(&mut self, arguments: Arguments) -> Result<Step, Failure> {
        self.classroom.show_setup("loading", Value::Null);
        let is_one_named = arguments.cross.or(arguments.square).is_some() || arguments.resume;
        let square = if is_one_named { arguments.square } else { Some(Player::Computer(Agent::PERFECT)) };
        sit(&Arguments { square, ..arguments }, self.common, Some(self.classroom)).map(|_| Step::Welcome)
    }

    fn welcome(&mut self) -> Result<Step, Failure> {
        self.classroom.show_setup("welcome", Value::Null);
        match self.action(MOMENT, |action| matches!(action, Action::Simulate | Action::Find)) {
            Some(Action::Find) => Ok(Step::Find),
            Some(_) => self.play(Arguments { sim: true, resume: false, calibration: None, ..self.arguments.clone() }),
            None => Ok(Step::Welcome),
        }
    }

    fn find(&mut self) -> Result<Step, Failure> {
        self.classroom.show_setup("checking", Value::Null);
        let given: Vec<Target> = self.arguments.master.iter().chain(&self.arguments.drawer).cloned().collect();
        let ports = if given.is_empty() { usb::thymio_ports().len() } else { 0 };
        let diagnosis = doctor::diagnose(&given, &self.store);
        self.classroom.note_findings(report::findings(diagnosis.as_ref(), true));
        self.problems = json!(diagnosis?.problems);
        if let Ok(targets) = given.try_into() {
            return Ok(Step::Ready(targets));
        }
        let mut instead = Step::Welcome;
        let programs = options::programs(self.arguments.programs.as_ref())?;
        let chosen = find::choose(find::seating(&programs, &self.store), |seating, ports_now, _| {
            let has_master = seating.chosen(Role::Master).is_some();
            self.classroom.show_setup(
                "finding",
                json!({ "robots": seating.robots(), "has_master": has_master, "problems": self.problems }),
            );
            match self.action(Duration::ZERO, |action| matches!(action, Action::Find | Action::Leave)) {
                None if ports_now <= ports => return ControlFlow::Continue(()),
                Some(Action::Leave) => {}
                _ => instead = Step::Find,
            }
            ControlFlow::Break(())
        })?;
        Ok(chosen.and_then(|targets| targets.try_into().ok()).map_or(instead, Step::Ready))
    }

    fn ready(&mut self, targets: &[Target; 2]) -> Result<Step, Failure> {
        let mut stored: Vec<_> = self.store.calibrations().unwrap_or_default().into_iter().flatten().collect();
        stored.sort_by_key(|stored| std::cmp::Reverse(stored.serial));
        let names: Vec<&str> = stored.iter().map(|stored| stored.name.as_str()).collect();
        self.classroom.show_setup("ready", json!({ "calibrations": names, "problems": self.problems }));
        let is_expected = |action: &Action| {
            matches!(action, Action::Calibrate { .. } | Action::Start { .. } | Action::Find | Action::Leave)
        };
        let name = |typed: &str| typed.parse::<RobotName>().map_err(Failure::new);
        while !interrupt::is_raised() {
            match self.action(MOMENT, is_expected) {
                None => {}
                Some(Action::Find) => return Ok(Step::Find),
                Some(Action::Calibrate { name: typed }) => {
                    return self.calibrate(&targets[1], &name(&typed)?).map(|()| Step::Ready(targets.clone()));
                }
                Some(Action::Start { calibration, resume }) => {
                    let [master, drawer] = targets.clone().map(Some);
                    let (uncalibrated, calibration) =
                        (calibration.is_none(), calibration.as_deref().map(name).transpose()?);
                    let real = Arguments { sim: false, standalone: false, master, drawer, ..self.arguments.clone() };
                    return self.play(Arguments { uncalibrated, calibration, resume, ..real });
                }
                Some(_) => break,
            }
        }
        Ok(Step::Welcome)
    }

    fn calibrate(&mut self, drawer: &Target, name: &RobotName) -> Result<(), Failure> {
        self.store.calibration_path(name)?;
        let (mut connection, store) = (wires::connect(std::slice::from_ref(drawer))?, self.store.clone());
        let result = calibrate::measure(&mut connection, &store, |progress| {
            self.classroom.show_setup("calibrating", json!({ "progress": progress }));
            self.action(Duration::ZERO, |action| matches!(action, Action::Leave))
                .map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
        })?;
        match result {
            Some(Ok(figures)) => drop(self.store.save_calibration(name, figures)?),
            Some(Err(error)) => self.classroom.show_trouble(Some((kind_of(&error), error.to_string()))),
            None => {}
        }
        Ok(())
    }
}

fn kind_of(error: &CalibrationError) -> &'static str {
    match error {
        CalibrationError::Robot(_) | CalibrationError::Interrupted => "no_answer",
        CalibrationError::Implausible(Implausible::NoPaper) => "no_paper",
        CalibrationError::Implausible(Implausible::InvisibleInk { .. }) => "invisible_ink",
        CalibrationError::Implausible(Implausible::ScaledPrint(_)) => "scaled_print",
        CalibrationError::Implausible(Implausible::OffItsMark) => "off_its_mark",
    }
}
