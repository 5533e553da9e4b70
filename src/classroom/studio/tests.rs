use super::*;
use crate::message::Language;

const STEPS: [StudioStep; 12] = {
    use StudioStep as Step;
    [
        Step::Drive,
        Step::Turn,
        Step::Figures,
        Step::GoToCell,
        Step::NineMarks,
        Step::StopOnLine,
        Step::Choice,
        Step::ColumnAndRow,
        Step::TakenCell,
        Step::SendAndWait,
        Step::WinAndDraw,
        Step::LightAndSound,
    ]
};

fn finish<T>(work: impl Future<Output = T> + Send + 'static) -> T {
    let mut job = Job::new(work);
    std::iter::repeat_with(|| job.advance()).flatten().next().unwrap()
}

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
        .replace("\r\n", "\n")
}

fn solution(index: usize) -> String {
    read(&format!("aseba/lesson/{}-{}.aseba", STEPS[index].role(), index % 6 + 1))
}

fn failure(step: StudioStep, source: &str) -> Option<String> {
    finish(check(step, ProgramFile::plain("program", source)))
        .failure
        .map(|failure| failure.english())
}

#[test]
fn each_worked_solution_passes_its_step_and_the_earlier_ones_and_fails_the_next() {
    for (index, step) in STEPS.into_iter().enumerate() {
        for earlier in &STEPS[index - index % 6..=index] {
            assert_eq!(
                failure(*earlier, &solution(index)),
                None,
                "{earlier:?} with the solution of {step:?}"
            );
        }
        let before = match index % 6 {
            0 => Example::Starter.source(step.role(), Language::ENGLISH),
            _ => solution(index - 1),
        };
        assert!(
            failure(step, &before).is_some() && failure(step, "").is_some(),
            "{step:?}"
        );
    }
}

#[test]
fn programs_that_are_written_differently_pass_too() {
    for step in STEPS {
        let source = read(&format!("tests/data/studio/other-{}.aseba", step.role()));
        assert_eq!(failure(step, &source), None, "{step:?}");
    }
}

#[test]
fn a_typical_mistake_gets_a_message_that_points_at_its_cause() {
    let mistakes: Vec<(String, String, String, String)> =
        serde_json::from_str(&read("tests/data/studio/mistakes.json")).unwrap();
    let mut failures = Vec::new();
    for (step, right, wrong, words) in &mistakes {
        let index = STEPS
            .iter()
            .position(|known| serde_json::json!(known) == *step)
            .unwrap();
        assert!(solution(index).contains(right), "{right}");
        let message = failure(STEPS[index], &solution(index).replacen(right, wrong, 1)).unwrap_or_default();
        if !message.contains(words) {
            failures.push(format!("{step}, {wrong}: {message}"));
        }
    }
    assert_eq!(failures, [""; 0]);
}

#[test]
fn every_example_compiles_in_every_language_and_fits_the_editor() {
    for (language, role) in Language::all().flat_map(|language| Role::BOTH.map(|role| (language, role))) {
        for example in [Example::Starter, Example::Morpion] {
            let source = example.source(role, language);
            let compiled =
                ProgramFile::plain("example", &source).compile(&crate::aseba::firmware::Firmware::LATEST.description());
            assert!(compiled.is_ok() && source.len() <= MAX_PROGRAM_BYTES, "{source}");
        }
    }
}

#[test]
fn the_lines_make_the_worked_drawer_much_better_on_imperfect_robots_and_morpions_is_better_still() {
    let median_gaps = |index: usize| {
        let comparison = finish(compare(ProgramFile::plain("drawer", &solution(index))));
        [comparison.team, comparison.morpion].map(|mut sheets| {
            sheets.sort_by(|one, other| one.gap_mm.total_cmp(&other.gap_mm));
            sheets[5].gap_mm
        })
    };
    let ([by_wheels, of_morpion], [by_lines, _]) = (median_gaps(4), median_gaps(5));
    assert!(
        3.0 * by_lines < by_wheels && of_morpion < by_lines,
        "{by_wheels} {by_lines} {of_morpion}"
    );
}
