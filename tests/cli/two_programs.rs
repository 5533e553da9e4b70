//! Tests of `run`, `flash` and `play` on a folder with any two programs.

use serde_json::json;

use super::*;

const MASTER: &str = "call prox.comm.enable(1)\nonevent button.center\nprox.comm.tx = 23";
const DRAWER: &str =
    "call prox.comm.enable(1)\nonevent prox.comm\nif prox.comm.rx > 0 then prox.comm.tx = prox.comm.rx + 50 end";

fn with_programs(master: &str, drawer: &str) -> Folder {
    let folder = Folder::new();
    folder.write("own/master.aesl", master);
    folder.write("own/drawer.aseba", drawer);
    folder
}

fn values(lines: &[Value], robot: &str, field: &str) -> Value {
    let of_the_robot = lines.iter().filter(|line| line["robot"] == robot);
    of_the_robot.filter_map(|line| line.get(field).cloned()).collect()
}

#[test]
fn any_two_programs_talk_on_every_firmware_and_on_a_dongle() {
    let folder = with_programs(MASTER, DRAWER);
    for options in ["--firmware 9", "--firmware 12,14", "--dongle"] {
        let lines = folder.json(&format!(
            "run own --sim --profile ideal --seed 1 --for 5 --press 1:center {options}"
        ));
        assert_eq!(values(&lines, "drawer", "hears"), json!([23]), "{options}");
        assert_eq!(values(&lines, "master", "hears"), json!([73]), "{options}");
    }
    folder.fails("run own --sim --press 1:middle", 2, &["left, right"]);
    folder.fails("run own/master.aesl --sim --press 1:left", 2, &["folder"]);
    folder.write("own/drawer.aesl", DRAWER);
    folder.fails("run own --sim --for 1", 1, &["both drawer.aesl and drawer.aseba"]);
}

#[test]
fn the_worked_solutions_stand_in_and_play_a_legible_game() {
    let folder = Folder::new();
    folder.write("own/master.aseba", include_str!("../../aseba/lesson/master-6.aseba"));
    let moves = [11, 12, 22, 13, 33];
    let presses = (0..).zip(moves).flat_map(|(number, xy)| {
        let buttons = [xy / 10, xy % 10]
            .into_iter()
            .flat_map(|line| [vec!["right"; line - 1], vec!["center"]].concat());
        (1..)
            .zip(buttons)
            .map(move |(second, button)| format!("{}:{button}", 70 * number + second))
    });
    let presses = presses.collect::<Vec<_>>().join(",");
    let lines = folder.json(&format!(
        "run own --sim --profile nominal --seed 1 --for 350 --press {presses} --trace pen.csv"
    ));
    assert_eq!(values(&lines, "master", "sends"), json!([11, 112, 22, 113, 33]));
    assert_eq!(folder.json("judge pen.csv --moves 11,12,22,13,33")[0]["legible"], true);
}

#[test]
fn a_fault_names_its_robot_and_line_and_ends_the_run() {
    let folder = with_programs(MASTER, "var a[2]\nvar i = 2\nonevent button.left\na[i] = 1");
    folder.fails("run own --sim --for 600 --press 1:drawer.left", 1, &["drawer.aseba:4"]);
}

#[test]
fn a_match_lists_all_that_both_programs_lack_in_one_message() {
    let folder = with_programs(MASTER, DRAWER);
    let words = [
        "master.aesl",
        "`var phase`",
        "`var command[3]`",
        "drawer.aseba",
        "`var pose[3]`",
        "morpion run own",
    ];
    folder.fails("play --sim --programs own", 1, &words);

    let drawer =
        include_str!("../../aseba/dead-reckoning/drawer.aesl").replace(r#"<constant name="STAMP" value="1"/>"#, "");
    folder.write(
        "stamp/drawer.aesl",
        drawer.replace("const PITCH", "const STAMP = 1\nconst PITCH"),
    );
    folder.fails("play --sim --programs stamp", 1, &["`STAMP` must be an XML constant"]);
}

#[test]
fn an_edited_square_stays_edited_when_the_other_side_has_its_own_mark() {
    let folder = Folder::new();
    let drawer = include_str!("../../aseba/drawer.aesl");
    let square = drawer.lines().find(|line| line.ends_with("# the square")).unwrap();
    let triangle = "TIP,TIP,  TIP,-TIP,  -TIP,0,  TIP,TIP,  TIP,TIP]";
    folder.write("own/drawer.aesl", drawer.replace(square, triangle));
    let gap_of_a_square = |programs: &str| {
        folder.json(&format!("play --sim --seed 1 --profile ideal --speed max --square human --moves 11,22 --cross-mark star --trace pen.csv {programs}"));
        folder
            .run("--json judge pen.csv --moves 11,22 --cross-mark star")
            .lines()[0]["gap_mm"]
            .as_f64()
            .unwrap()
    };
    assert!(gap_of_a_square("") < 4.0 && gap_of_a_square("--programs own") > 8.0);
}

#[test]
fn any_two_programs_are_stored_except_a_drawer_that_needs_its_host() {
    let folder = with_programs(MASTER, DRAWER);
    folder.json("flash --programs own --export cards");
    folder.json("compile cards/drawer.aesl");
    assert!(folder.read("cards/drawer.aesl").contains("prox.comm.rx &gt; 0"));
    folder.write("own/drawer.aseba", "var fix_note");
    folder.fails("flash --programs own --export cards", 1, &["stands still"]);
}

#[cfg(unix)]
#[test]
fn served_robots_run_and_store_any_two_programs() {
    let master = "call prox.comm.enable(1)\nprox.comm.tx = 23";
    let folder = with_programs(master, DRAWER);
    let robots = super::served::Served::start(&folder, "");
    let targets = robots.targets();
    let lines = folder.json(&format!("run own --for 2 {targets}"));
    assert_eq!(values(&lines, "master", "sends"), json!([23]));
    let flashed = folder.json(&format!("flash --yes --programs own {targets}"));
    assert_eq!(values(&flashed, "drawer", "done"), json!(["flashed"]));
}
