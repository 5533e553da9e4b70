//! A command-line driver for Morpion's compiler and VM. `oracle.py` documents its commands, and `oracle.cpp` implements
//! the same commands with Aseba's own libraries.

// The library's modules are included by path, so that the library need not make them public.
#![allow(dead_code, unused_imports)]

#[path = "../../src/aseba/mod.rs"]
mod aseba;
#[path = "../../src/message/mod.rs"]
mod message;
#[path = "../../src/aseba/vm/test_vm.rs"]
mod test_vm;

use std::hint::black_box;
use std::io::{BufRead, Write};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Instant;

use aseba::codec::Codec;
use aseba::compiler::{Definitions, compile};
use aseba::description::{Description, Native, Parameter, Variable};
use aseba::firmware::Firmware;
use aseba::message::{Frame, Message, Report};
use aseba::vm::{Pause, Vm};
use test_vm::Outputs;

struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    fn word(&mut self) -> &'a str {
        let rest = self.0.trim_start();
        let word;
        (word, self.0) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        word
    }

    fn next<T: FromStr>(&mut self) -> T {
        self.word().parse().ok().expect("a number or a name")
    }

    fn text(&mut self) -> &'a str {
        let (length, text);
        length = self.next();
        (text, self.0) = self.0.split_at(length);
        text
    }

    fn seconds(&mut self, mut work: impl FnMut()) -> String {
        let (times, began): (u32, _) = (self.next(), Instant::now());
        (0..times).for_each(|_| work());
        (began.elapsed().as_secs_f64() / f64::from(times)).to_string()
    }
}

fn describe(mut words: Words<'_>) -> Description {
    let (bytecode_size, variables_size, stack_size) = (words.next(), words.next(), words.next());
    let (mut variables, mut events, mut natives) = (Vec::new(), Vec::new(), Vec::new());
    loop {
        match words.word() {
            "var" => variables.push(Variable {
                name: words.next(),
                size: words.next(),
            }),
            "local" => events.push(words.next()),
            "native" => natives.push(Native {
                name: words.next(),
                parameters: (0..words.next())
                    .map(|_: u8| Parameter {
                        name: String::new(),
                        size: words.next(),
                    })
                    .collect(),
            }),
            _ => break,
        }
    }
    Description {
        bytecode_size,
        variables_size,
        stack_size,
        variables,
        events,
        natives,
        ..Firmware::LATEST.description()
    }
}

fn spaced(first: &str, values: &[impl ToString]) -> String {
    values
        .iter()
        .fold(first.to_owned(), |line, value| line + " " + &value.to_string())
}

/// Runs the handler of `event`, and returns whether it finished normally. A fault or an endless loop is logged.
fn fire(vm: &mut Vm, event: u16, outputs: &mut Outputs) -> bool {
    let line = match vm.begin(event).then(|| vm.run(1_000_000, outputs).1) {
        Some(Pause::Fault(fault)) => {
            let mut bytes = bytes::BytesMut::new();
            Codec::put_frame(
                &Frame {
                    source: 1,
                    message: Message::Report(Report::Fault { pc: 0, fault }),
                },
                &mut bytes,
            );
            format!("fault {}", u16::from_le_bytes([bytes[4], bytes[5]]))
        }
        Some(Pause::OutOfSteps) => "endless".to_owned(),
        _ => return true,
    };
    outputs.log.push(line);
    false
}

fn obey(mut words: Words<'_>, node: &Arc<Description>) -> Vec<String> {
    let (mut vm, mut outputs) = (Vm::new(node), Outputs::new(node.clone()));
    let (mut definitions, mut source) = (Definitions::default(), "");
    loop {
        match words.word() {
            "event" => definitions.events.push((words.next(), words.next())),
            "const" => definitions.constants.push((words.next(), words.next())),
            "source" => {
                source = words.text();
                match compile(source, &definitions, node) {
                    Ok(compiled) => {
                        let places = compiled.variables.iter();
                        outputs.log.push(spaced("code", &compiled.bytecode));
                        outputs
                            .log
                            .extend(places.map(|(name, place)| format!("var {name} {} {}", place.address, place.size)));
                    }
                    Err(error) => outputs.log.push(format!(
                        "error {} {}",
                        source[..error.span.start].split('\n').count(),
                        error.mistake.text().english()
                    )),
                }
            }
            "code" => {
                (0..words.next()).for_each(|at: usize| vm.bytecode_mut()[at] = words.next());
                // Force the translation, so that the comparison with Aseba covers the translated code. A separate test
                // checks that the plain interpreter agrees with the translation.
                vm.translate();
            }
            "set" => {
                let address: usize = words.next();
                vm.memory[address] = words.next();
            }
            "fire" if fire(&mut vm, words.next(), &mut outputs) => {}
            "show" => outputs
                .log
                .push(spaced(words.word(), &vm.memory[words.next()..][..words.next()])),
            "time-compile" => outputs
                .log
                .push(words.seconds(|| drop(black_box(compile(source, &definitions, node))))),
            "time-fire" => {
                let event = words.next();
                let seconds = words.seconds(|| assert!(fire(&mut vm, event, &mut outputs)));
                outputs.log.push(seconds);
            }
            _ => return outputs.log,
        }
    }
}

fn main() -> std::io::Result<()> {
    let mut cases = std::io::stdin()
        .lock()
        .split(0)
        .map(|case| String::from_utf8(case.unwrap()).unwrap());
    let node = Arc::new(describe(Words(&cases.next().unwrap())));
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    cases.try_for_each(|case| write!(out, "{}\0", obey(Words(&case), &node).join("\n")))
}
