//! A test harness that runs a program on a VM with no simulated robot. Tests fire the program's events directly.

use crate::aseba::aesl::ProgramFile;
use crate::aseba::bytecode::{INIT_EVENT, local_event};
use crate::aseba::compiler::Compiled;
use crate::aseba::description::Description;
use crate::aseba::firmware::Firmware;
use crate::aseba::message::Fault;
use crate::aseba::vm::{Call, Hardware, Pause, Standard, Vm, assertion_fault};

#[derive(Clone)]
pub struct TestVm {
    pub vm: Vm,
    pub compiled: std::sync::Arc<Compiled>,
    pub outputs: Outputs,
    /// The largest number of instructions that any one run of a handler has taken.
    pub longest_handler: u32,
}

/// Mock hardware for tests. It runs the standard native functions, and logs other native calls and emitted events in
/// the format of the test driver for Aseba's reference VM.
#[derive(Clone)]
pub struct Outputs {
    node: std::sync::Arc<Description>,
    standard: Vec<Option<Standard>>,
    random: u16,
    pub log: Vec<String>,
}

impl Hardware for Outputs {
    fn call(&mut self, id: u16, call: &mut Call<'_>) -> Result<(), Fault> {
        if let Some(standard) = self.standard.get(usize::from(id)).ok_or_else(assertion_fault)? {
            return standard.run(call, &mut self.random).map(drop);
        }
        let native = &self.node.natives[usize::from(id)];
        let mut line = format!("call {}", native.name);
        for _ in &native.parameters {
            line += &format!(" {}", call.values::<1>()?[0]);
        }
        for _ in 0..native
            .parameters
            .iter()
            .map(|parameter| -parameter.size)
            .max()
            .unwrap_or(0)
        {
            line += &format!(" size {}", call.take::<1>()?[0]);
        }
        self.log.push(line);
        Ok(())
    }

    fn emit(&mut self, id: u16, arguments: &[i16]) -> Result<(), Fault> {
        self.log.push(
            arguments
                .iter()
                .fold(format!("emit {id}"), |line, value| format!("{line} {value}")),
        );
        Ok(())
    }
}

impl Outputs {
    pub fn new(node: std::sync::Arc<Description>) -> Self {
        let standard = node
            .natives
            .iter()
            .map(|native| Standard::named(&native.name))
            .collect();
        Self {
            node,
            standard,
            random: 0,
            log: Vec::new(),
        }
    }
}

impl TestVm {
    pub fn load(file: &ProgramFile) -> Self {
        let node = Firmware::LATEST.description();
        let compiled = file.compile(&node).unwrap_or_else(|error| panic!("{error}"));
        let mut vm = Vm::new(&node);
        vm.bytecode_mut()[..compiled.bytecode.len()].copy_from_slice(&compiled.bytecode);
        Self {
            vm,
            compiled: compiled.into(),
            outputs: Outputs::new(node.into()),
            longest_handler: 0,
        }
    }

    pub fn of_source(source: &str) -> Self {
        Self::load(&ProgramFile::parse("test", source, None).unwrap())
    }

    /// Runs the handler of the event with this id. Returns the number of instructions run, and why execution stopped.
    pub fn fire_id(&mut self, event: u16) -> (u32, Pause) {
        if !self.vm.begin(event) {
            return (0, Pause::Finished);
        }
        let (steps, pause) = self.vm.run(1_000_000, &mut self.outputs);
        self.longest_handler = self.longest_handler.max(steps);
        (steps, pause)
    }

    pub fn start(&mut self) -> Pause {
        self.fire_id(INIT_EVENT).1
    }

    pub fn fire(&mut self, event: &str) -> u32 {
        let position = self
            .outputs
            .node
            .events
            .iter()
            .position(|known| known == event)
            .unwrap();
        let (steps, pause) = self.fire_id(local_event(position));
        assert_eq!(pause, Pause::Finished, "in {event}");
        steps
    }

    pub fn array(&self, name: &str) -> &[i16] {
        &self.vm.memory[self.compiled.variables[name].range()]
    }

    pub fn get(&self, name: &str) -> i16 {
        self.array(name)[0]
    }

    pub fn set(&mut self, name: &str, values: &[i16]) {
        self.vm.memory[self.compiled.variables[name].range()].copy_from_slice(values);
    }
}
