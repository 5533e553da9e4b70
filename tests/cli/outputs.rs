//! Tests of overwriting files. A command may replace its own unchanged output, needs `--force` to replace any other
//! file, and never replaces one of its inputs.

use super::*;

const PLAY: &str = "play --sim --speed max --seed 1 --profile ideal --uncalibrated --moves 22";

/// Returns the commands that write an output file, each as the command line up to the file's name, and a name to use.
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
        ("tournament random negamax --csv".to_owned(), "out.csv"),
        ("arena random random --export".to_owned(), "out.jsonl"),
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
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"9mm\" height=\"9mm\" viewBox=\"-4 -4 9 9\"/>",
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
fn an_unchanged_output_is_replaced_and_a_changed_one_needs_force() {
    for (command, name) in writers() {
        let folder = folder_with_inputs();
        let command = format!("{command} {name}");
        let contents = || std::fs::read(folder.path(name)).unwrap();
        folder.write(name, "");
        folder.json(&command);
        // This second run may write different contents: the language changes a sheet, and a new seed changes a
        // tournament.
        folder.json(&format!("{command} --lang fr"));
        let marked = [&contents()[..], b"marks"].concat();
        folder.write(name, &marked);
        folder.fails(&command, 1, &[name, "--force"]);
        assert!(contents() == marked, "{command}");
        folder.json(&format!("{command} --force"));
        assert!(!contents().is_empty() && !contents().ends_with(b"marks"), "{command}");
        assert_eq!(folder.users_files().len(), 3, "{command}");
    }
}

#[test]
fn an_output_is_known_wherever_it_is_moved_but_only_as_its_own_kind() {
    let folder = Folder::new();
    folder.json("tournament random negamax --csv first.csv");
    std::fs::rename(folder.path("first.csv"), folder.path("moved.csv")).unwrap();
    folder.fails("arena random random --export moved.csv", 1, &["is there already"]);
    folder.json("tournament random minimax --csv moved.csv");
    assert!(folder.read("moved.csv").contains("minimax"));
}

#[test]
fn a_folder_of_outputs_is_replaced_whole_or_not_at_all() {
    let folder = Folder::new();
    folder.json("flash --uncalibrated --export out --firmware 12");
    folder.json("flash --uncalibrated --export out");
    folder.write("out/drawer.aesl", "a class's work");
    let before = folder.users_files();
    folder.fails(
        "flash --uncalibrated --export out --firmware 12",
        1,
        &["drawer.aesl is there already"],
    );
    assert!(folder.users_files() == before);
}

#[test]
fn a_failed_command_leaves_no_file() {
    let folder = folder_with_inputs();
    folder.write("typo.aseba", "x = 1");
    let before = folder.users_files();
    for command in [
        "run typo.aseba --sim --for 1 --paper new.svg --trace new.csv",
        "play --sim --programs nowhere --record new.jsonl --trace new.csv",
        "arena --game gomoku minimax:9 random --export new.jsonl",
        "tournament --game gomoku minimax:9 random --csv new.csv",
        "sheet -o nowhere/new.svg",
    ] {
        assert_eq!(folder.run(command).status, 1, "{command}");
        assert!(folder.users_files() == before, "{command}");
    }
}

#[test]
fn an_input_is_never_overwritten_even_by_force() {
    let folder = folder_with_inputs();
    folder.write("class/team/player.aseba", "cell = 4");
    folder.write("bot.sh", "exit");
    folder.write("ours/master.aesl", include_str!("../../aseba/master.aesl"));
    folder.write("profile.toml", include_str!("../../src/simulator/profiles/ideal.toml"));
    folder.write(
        "world.toml",
        "[floor]\nsize_mm = [900, 900]\npicture = 'still-seed-1.svg'",
    );
    folder.write("still-seed-1.svg", include_str!("../../examples/worlds/track.svg"));
    let before = folder.users_files();
    for command in [
        "judge pen.csv --moves 22 --paper pen.csv",
        "run still.aseba --sim --for 1 --trace ./still.aseba",
        "run still.aseba --sim --for 1 --profile profile.toml --trace profile.toml",
        "tournament class random --csv class/team/player.aseba",
        "arena exec:./bot.sh random --export bot.sh",
        "test world.toml still.aseba --pictures .",
        "flash --uncalibrated --programs ours --export ours",
        &format!("{PLAY} --programs ours --record ours/master.aesl"),
    ] {
        folder.fails(&format!("{command} --force"), 1, &["is an input of this command"]);
        assert!(folder.users_files() == before, "{command}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_cache_folder_an_output_is_written_and_an_equal_one_replaced() {
    let folder = Folder::new();
    folder.write("cache", "a file in the folder's place");
    for _ in 0..2 {
        folder.fails("sheet -o sheet.svg", 0, &["cache folder", "Wrote sheet.svg"]);
    }
    folder.fails("sheet -o sheet.svg --page a2", 1, &["--force"]);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept_and_pipes_and_devices_are_written_through() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    let tournament = "tournament random negamax --csv";
    let mode = |name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
    folder.write("elsewhere/usual", "");
    symlink("elsewhere/real.csv", folder.path("link.csv")).unwrap();
    folder.json(&format!("{tournament} link.csv"));
    assert_eq!(mode("elsewhere/real.csv"), mode("elsewhere/usual"));
    std::fs::set_permissions(folder.path("link.csv"), PermissionsExt::from_mode(0o640)).unwrap();
    folder.json("tournament random minimax --csv link.csv");
    assert!(folder.path("link.csv").is_symlink() && folder.read("elsewhere/real.csv").contains("minimax"));
    assert_eq!(mode("elsewhere/real.csv"), 0o640);

    folder.json(&format!("{tournament} /dev/null"));
    folder.fails(&format!("{tournament} /dev/stdout"), 0, &["name,rank", "games in"]);
    let redirected = std::fs::File::create(folder.path("log")).unwrap();
    let mut command = folder.command(&format!("{tournament} /dev/stdout"));
    assert!(command.stdout(redirected).status().unwrap().success());
    assert!(folder.read("log").starts_with("name,rank") && folder.read("log").contains("games in"));

    let fifo = folder.path("fifo");
    nix::unistd::mkfifo(&fifo, nix::sys::stat::Mode::S_IRWXU).unwrap();
    let reader = std::thread::spawn(move || std::fs::read_to_string(fifo).unwrap());
    folder.json(&format!("{tournament} fifo"));
    assert!(reader.join().unwrap().starts_with("name,rank"));
}

#[test]
fn two_outputs_cannot_share_a_file() {
    Folder::new().fails(&format!("{PLAY} --trace both --record ./both"), 2, &["two outputs"]);
}
