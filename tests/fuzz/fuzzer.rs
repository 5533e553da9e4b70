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
    // Remove the fuzzer's panic hook, which aborts at any panic. Then only a panic that Morpion does not catch ends the
    // run.
    drop(std::panic::take_hook());
    // Generate the seed corpus for the Device Manager. Its messages are binary, so the repository has no example files.
    if std::env::var("PART").as_deref() == Ok("manager") {
        for (number, message) in fuzz::manager_examples().iter().enumerate() {
            std::fs::write(format!("target/fuzz/corpus/manager/{number}"), message).expect("`run` has made the folder");
        }
    }
}

libfuzzer_sys::fuzz_target!(init: set_up(), |data: &[u8]| PART(data));
