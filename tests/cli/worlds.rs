//! Tests of the `test` command, and of the `run` command in a simulated world.

use serde_json::json;

use super::*;

const WORLD: &str = r#"seconds = 8
[floor]
size_mm = [1200, 800]
[[wall]]
from = [400, -300]
to = [400, 300]
[[robot]]
name = "=rover"
at = [-100, 0, 0]
program = "avoid.aseba"
[[press]]
time = 1.0
button = "forward"
[[check]]
collisions = 0
[[check]]
reaches = [200, 0, 50]
"#;
const AVOID: &str = "var stops = 0
onevent button.forward
    motor.left.target = 300
    motor.right.target = 300
onevent prox
    when prox.horizontal[2] > 2500 do
        motor.left.target = 0
        motor.right.target = 0
        stops++
    end";

fn course() -> Folder {
    let folder = Folder::new();
    folder.write("course/world.toml", WORLD);
    folder.write("course/avoid.aseba", AVOID);
    folder.write("class/good.aseba", AVOID);
    folder.write("class/late.aesl", AVOID.replace("2500", "5000"));
    folder.write(
        "class/late.aseba",
        "motor.left.target = -500\nmotor.right.target = -500",
    );
    folder.write("class/typo.aseba", "motor.left.targt = 1");
    folder.write("class/notes.docx", "");
    folder
}

#[test]
fn a_class_is_marked_alike_on_any_number_of_threads_and_a_broken_program_fails_alone() {
    let folder = course();
    let [one, many] = [1, 4].map(|threads| {
        folder.run(&format!(
            "test course/world.toml class --seeds 3 --json --threads {threads}"
        ))
    });
    assert_eq!((one.status, &one.out), (1, &many.out));
    assert!(one.errors.contains("notes.docx"));
    let lines = one.lines();
    let passed: Vec<bool> = lines.iter().map(|line| line["passed"] == true).collect();
    assert_eq!(passed, [[true; 3], [false; 3], [false; 3], [false; 3]].concat());
    assert_eq!(
        (&lines[4]["program"], &lines[4]["seed"]),
        (&json!("class/late.aesl"), &json!(2))
    );
    assert_eq!(lines[4]["robots"]["=rover"]["collisions"], 1);
    assert_eq!(lines[4]["failures"][0]["check"], "collisions = 0");
    assert_ne!(lines[0]["robots"], lines[1]["robots"]);
    assert!(lines[6]["robots"]["=rover"]["left_floor"].is_f64());
    assert_eq!(
        folder.json("test course/world.toml --seed 3")[0]["robots"],
        lines[2]["robots"]
    );

    let words = [
        "good.aseba: 2 of 2 passed",
        "seed 2: at 5.",
        "fails `collisions = 0` (course/world.toml:15)",
        "left the floor",
        "targt",
    ];
    folder.fails("test course/world.toml class --seeds 2", 1, &words);
    folder.fails(
        "test course/world.toml class/late.aesl --lang fr",
        1,
        &["graine 1", "échoue à"],
    );
}

#[test]
fn each_run_saves_its_picture_and_its_rows_and_spares_other_files() {
    let folder = course();
    let command = "test course/world.toml class --pictures out --csv out --columns stops,prox.ground.delta --every 2";
    for _ in 0..2 {
        folder.fails(command, 1, &["1 of 1 passed"]);
    }
    let csv = folder.read("out/good-seed-1.csv");
    let rows: Vec<Vec<&str>> = csv.lines().map(|row| row.split(',').collect()).collect();
    assert_eq!(
        rows[0].join(" "),
        "seconds robot x_mm y_mm degrees collisions stops prox.ground.delta[0] prox.ground.delta[1]"
    );
    assert_eq!(
        (rows.len(), rows[5][0], rows[5][1], rows[1][6], rows[5][6]),
        (6, "8.00", "'=rover", "0", "1")
    );
    assert!(
        folder
            .read("out/late.aseba-seed-1.csv")
            .lines()
            .last()
            .unwrap()
            .contains(",0,,")
    );
    assert!(
        folder.read("out/late.aesl-seed-1.svg").contains("#c40000")
            && !folder.read("out/good-seed-1.svg").contains("#c40000")
    );

    folder.write("out/good-seed-1.csv", "my own marks");
    folder.fails(command, 1, &["is there already"]);
    assert_eq!(folder.read("out/good-seed-1.csv"), "my own marks");
    folder.fails("test course/world.toml --csv out --columns stop", 2, &["`stops`"]);
}

#[test]
fn pupils_folders_are_marked_under_their_names_without_the_teachers_solution() {
    let folder = course();
    std::fs::remove_file(folder.path("course/avoid.aseba")).unwrap();
    for pupil in ["one", "two/work"] {
        folder.write(&format!("hand-ins/{pupil}/robot.aseba"), AVOID);
    }
    assert_eq!(folder.json("test course/world.toml hand-ins --csv out").len(), 2);
    assert!(
        ["one", "two-work"]
            .iter()
            .all(|pupil| folder.path(format!("out/{pupil}-robot-seed-1.csv")).exists())
    );
    folder.fails("test course/world.toml", 1, &["world.toml:10", "cannot read"]);
    folder.fails(
        "test course/world.toml hand-ins --for 0.5",
        1,
        &["world.toml:12: this press comes after"],
    );
}

#[test]
fn a_check_on_a_variable_that_no_program_has_is_an_error_before_any_run() {
    let folder = course();
    folder.write(
        "course/world.toml",
        format!("{WORLD}[[check]]\nvariable = 'stop'\nequals = 1"),
    );
    for programs in ["", "class"] {
        let outcome = folder.run(&format!("test course/world.toml {programs} --json"));
        assert!(
            outcome.status == 1 && outcome.out.is_empty() && outcome.errors.contains("world.toml:19"),
            "{}",
            outcome.errors
        );
    }
    folder.write(
        "course/world.toml",
        format!("{WORLD}[[check]]\nvariable = 'stops'\nequals = 1"),
    );
    folder.fails(
        "test course/world.toml class",
        1,
        &["good.aseba: 1 of 1", "late.aseba: 0 of 1"],
    );
    folder.fails("test course/world.toml gone.aesl", 1, &["no such file"]);
}

#[test]
fn run_takes_a_worlds_robots_presses_and_length_and_says_what_befalls_them() {
    let folder = course();
    let end = folder.json("run --world course/world.toml --seed 3").pop().unwrap();
    assert_eq!(
        (&end["variables"]["stops"], &end["collisions"]),
        (&json!([1]), &json!(0))
    );
    assert!(
        (230.0..280.0).contains(&end["pose"][0].as_f64().unwrap()),
        "{}",
        end["pose"]
    );
    folder.fails(
        "run class/late.aesl --world course/world.toml",
        0,
        &["first collision", "Collisions: 1"],
    );
    folder.fails("run class/late.aseba --world course/world.toml", 0, &["left the floor"]);
    folder.fails("run class/late.aseba --sim --for 20", 0, &["`drawer` left the floor"]);
    folder.fails("run --world course/world.toml --loss 5", 2, &["--loss"]);
}
