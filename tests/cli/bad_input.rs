//! Tests that bad input ends a command with a message that gives the cause and the next step.

use std::net::TcpListener;

use super::*;

/// Starts a local TCP server that sends `greeting` to its client over and over, whatever the client sends. Returns the
/// server's address as a `tcp:` target.
fn listener(greeting: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let target = format!("tcp:{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            while client.write_all(&greeting).is_ok() {
                std::thread::sleep(std::time::Duration::from_millis(100));
            }
        }
    });
    target
}

#[test]
fn wrong_usage() {
    let folder = Folder::new();
    folder.fails("play --master udp:x:1 --drawer COM3", 2, &["`udp:`", "tcp:HOST:PORT"]);
    folder.fails("play --sim --moves 22,44", 2, &["no cell `44`", "from 1 to 3"]);
    folder.fails("play --sim --cross wizard", 2, &["no player `wizard`", "negamax"]);
    folder.fails("play --sim --firmware 8", 2, &["9 to 14"]);
    folder.fails("play --master COM3 --drawer COM3", 2, &["both at", "#ID"]);
    folder.fails("sheet -o board.png", 2, &[".pdf or .svg"]);
}

#[test]
fn a_refused_connection_and_a_missing_port() {
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let folder = Folder::new();
    let silent = listener(Vec::new());
    folder.fails(
        &format!("play --master tcp:{closed} --drawer {silent}"),
        1,
        &["refused", "Check the host"],
    );
    folder.fails(
        "play --master ser:./nothing --drawer ser:./neither",
        1,
        &["cannot open", "morpion doctor"],
    );
}

#[test]
fn a_robot_that_never_answers() {
    let line = format!(
        "play --master {} --drawer {}",
        listener(Vec::new()),
        listener(b"HTTP/1.1 400\r\n".to_vec())
    );
    Folder::new().fails(&line, 1, &["nothing answers", "robot is on"]);
}

#[test]
fn a_node_that_is_not_a_thymio() {
    let present = b"\x02\0\x01\0\x0C\x90\x05\0".as_slice();
    let head = b"\x13\0\x01\0\0\x90\x04lamp\x05\0\0\x02\x20\0\x20\0\0\0\0\0\0\0".as_slice();
    let [master, drawer] = [(); 2].map(|()| listener([present, head].concat()));
    Folder::new().fails(
        &format!("play --master {master} --drawer {drawer}"),
        1,
        &["`lamp`, not a Thymio", "Give the"],
    );
}

#[test]
fn a_program_that_does_not_compile_or_fit_or_lacks_what_the_host_reads() {
    let folder = Folder::new();
    let master = include_str!("../../aseba/master.aesl");
    for (program, words) in [
        (master.replace("games++", "gmaes++"), "did you mean `games`"),
        (master.replace("games++", &"games++\n".repeat(200)), "1534"),
        (master.replace("refusals", "oops"), "var refusals"),
    ] {
        folder.write("ours/master.aesl", program);
        folder.fails(
            "play --sim --programs ours",
            1,
            &["master.aesl", words, "leave out --programs"],
        );
    }
    folder.fails("play --sim --programs ours/master.aesl", 1, &["no such folder"]);
    folder.fails("play --sim --paper ink.pdf", 2, &["SVG"]);
}

#[test]
fn the_help_lists_every_command_that_a_shell_completes() {
    let folder = Folder::new();
    let (help, script) = (folder.run("--help").out, folder.run("completions fish").out);
    let commands = script.lines().filter(|line| line.contains("needs_command\" -f -a"));
    let names: Vec<&str> = commands
        .filter_map(|line| line.split(" -a \"").nth(1)?.split('"').next())
        .collect();
    assert!(names.len() > 20);
    for name in names.iter().filter(|name| !["help", "handouts"].contains(name)) {
        assert!(help.contains(&format!("\n  {name} ")), "{name}");
    }
}
