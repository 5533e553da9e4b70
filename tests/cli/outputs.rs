//! No command overwrites an input or a file of another kind, and each replaces its own earlier output.

use super::*;

const PLAY: &str = "play --sim --speed max --seed 1 --profile ideal --uncalibrated --moves 22";

/// Each command that ends with the name of a file to write, and that file.
fn writers() -> Vec<(String, &'static str)> {
    vec![
        ("sheet -o".to_owned(), "out.pdf"),
        ("sheet -o".to_owned(), "out.svg"),
        ("judge pen.csv --moves 22 --paper".to_owned(), "out.svg"),
        (format!("{PLAY} --paper"), "out.svg"),
        (format!("{PLAY} --trace"), "out.csv"),
        (format!("{PLAY} --record"), "out.jsonl"),
        ("report --target ser:./nothing -o".to_owned(), "out.zip"),
        ("run still.aseba --sim --for 1 --paper".to_owned(), "out.svg"),
        ("run still.aseba --sim --for 1 --trace".to_owned(), "out.csv"),
    ]
}

fn folder_with_inputs() -> Folder {
    let folder = Folder::new();
    folder.write("pen.csv", "0,0,0,0\n1,5,5,0\n");
    folder.write("still.aseba", "var x");
    folder
}

#[test]
fn somebody_elses_file_is_left_as_it_is() {
    let folder = folder_with_inputs();
    let theirs = [
        ("out.pdf", "%PDF-1.7 a thesis"),
        (
            "out.svg",
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 9 9\"/>",
        ),
        ("out.csv", "12,14,9,17\n"),
        ("out.jsonl", include_str!("../data/journal-1.jsonl")),
        ("out.zip", "PK holiday.jpg"),
        ("pictures/worst.svg", "a drawing"),
    ];
    for (name, contents) in theirs {
        folder.write(name, contents);
    }
    for (command, name) in writers() {
        folder.fails(
            &format!("{command} {name}"),
            1,
            &[name, "is there already", "another name"],
        );
    }
    folder.fails(
        "sim --master-port 0 --drawer-port 0 --trace out.csv",
        1,
        &["out.csv is there already"],
    );
    folder.fails(
        "trial --matches 1 --pictures pictures",
        1,
        &["worst.svg is there already"],
    );
    for (name, contents) in theirs {
        assert_eq!(folder.read(name), contents);
    }
}

#[test]
fn an_earlier_output_is_replaced() {
    for (command, name) in writers() {
        let folder = folder_with_inputs();
        folder.json(&format!("{command} {name}"));
        let mut marked = std::fs::read(folder.path(name)).unwrap();
        marked.extend(b"stale");
        folder.write(name, marked);
        folder.json(&format!("{command} {name}"));
        assert!(
            !std::fs::read(folder.path(name)).unwrap().ends_with(b"stale"),
            "{command}"
        );
    }
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = folder_with_inputs();
    folder.fails(
        "judge pen.csv --moves 22 --paper pen.csv",
        1,
        &["pen.csv is there already"],
    );
    folder.fails(
        "run still.aseba --sim --for 1 --trace ./still.aseba",
        1,
        &["still.aseba is there already"],
    );
    assert_eq!(
        [folder.read("pen.csv"), folder.read("still.aseba")],
        ["0,0,0,0\n1,5,5,0\n", "var x"]
    );
}

#[test]
fn two_outputs_cannot_share_a_file() {
    Folder::new().fails(&format!("{PLAY} --trace both --record ./both"), 2, &["two outputs"]);
}
