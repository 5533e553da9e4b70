#![no_main]

use std::sync::LazyLock;

use morpion::fuzz;

static PART: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("PART").as_deref() {
    Ok("decoder") => fuzz::decoder,
    Ok("journal") => fuzz::journal,
    Ok("aesl" | "compiler") => fuzz::program,
    Ok("vm") => fuzz::bytecode,
    Ok("world") => fuzz::world,
    Ok("manager") => fuzz::manager,
    _ => panic!("set PART to decoder, journal, aesl, compiler, vm, world or manager"),
});

fn set_up() {
    // The fuzzer's own hook ends the run at any panic. Without it, only one that Morpion does not catch does.
    drop(std::panic::take_hook());
    // The Manager's messages are not text, so no file in the tree holds any.
    if std::env::var("PART").as_deref() == Ok("manager") {
        for (number, message) in fuzz::manager_examples().iter().enumerate() {
            std::fs::write(format!("target/fuzz/corpus/manager/{number}"), message).expect("`run` has made the folder");
        }
    }
}

libfuzzer_sys::fuzz_target!(init: set_up(), |data: &[u8]| PART(data));
