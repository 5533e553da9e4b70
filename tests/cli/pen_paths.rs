//! Tests of `judge` on CSV files of pen paths, in the various formats in which people and spreadsheets save them.

use super::*;

const PLAIN: &str = "0.611,-30.23,-28.56,-89.13\n2.669,-30.07,-28.23,-132.30\n2.680,9.86,-8.00,-132.55\n";

fn verdict(contents: impl AsRef<[u8]>) -> Value {
    let folder = Folder::new();
    folder.write("pen.csv", contents);
    folder.json("judge pen.csv --moves 22").remove(0)
}

#[test]
fn a_path_reads_the_same_however_it_was_saved() {
    let swapped = "y;x;seconds;degrees\n-28,56;-30,23;0,611;0\n-28,23;-30,07;2,669;0\n-8;9,86;2,68;0\n";
    for saved in [
        format!("seconds,x,y,degrees\n{PLAIN}"),
        format!(
            "\u{feff}Pen path, Tuesday\r\n\r\nTime (s),X (mm),Y (mm),Angle\r\n{}",
            PLAIN.replace('\n', "\r\n")
        ),
        PLAIN.replace(',', ";").replace('.', ","),
        PLAIN.replace(',', "\t"),
        PLAIN.replace('\n', "\n,,,\n"),
        PLAIN.replace('\n', ",,\n"),
        swapped.to_owned(),
    ] {
        assert_eq!(verdict(&saved), verdict(PLAIN), "{saved}");
    }
}

#[test]
fn a_bad_row_is_refused_with_its_line_and_cause() {
    let folder = Folder::new();
    for (contents, words) in [
        ("0;-30,5;15\n1;12,5;15\n", "pen.csv:1: this row has 3 column"),
        ("0,0,0,0\r\n\r\n1,one,1,0\r\n", "pen.csv:3: x is `one`"),
        ("0,0,0,0\n1,,1,0\n", "pen.csv:2: x is"),
        ("0,0,0,0\n1,30000,1,0\n", "pen.csv:2: this point is more than 1000 mm"),
        ("seconds,x,y,degrees\n", "holds no path"),
    ] {
        folder.write("pen.csv", contents);
        folder.fails("judge pen.csv --moves 22", 1, &[words]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_endless_zigzag_is_judged_in_little_memory() {
    let folder = Folder::new();
    folder.write("pen.csv", "0,-999,-999,0\n0,999,999,0\n".repeat(10_000));
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        "ulimit -v 400000; exec \"$0\" judge pen.csv --moves 22 --json",
        env!("CARGO_BIN_EXE_morpion"),
    ]);
    let output = shell.current_dir(folder.path("")).output().unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("\"legible\":false"),
        "{output:?}"
    );
}
