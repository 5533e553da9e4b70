//! A tic-tac-toe player that is written in plain Aseba. The script runs once for each move in Morpion's own VM, with no
//! access to devices or files.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::{Answer, Program, ProgramSession, Question};
use crate::aseba::aesl::{ProgramError, ProgramFile, at_line};
use crate::aseba::bytecode::{self as op, INIT_EVENT};
use crate::aseba::compiler::{self, Compiled, Mistake};
use crate::aseba::description::{Description, Variable};
use crate::aseba::firmware::Firmware;
use crate::aseba::message::Fault;
use crate::aseba::vm::{Call, Hardware, Pause, Standard, Vm, assertion_fault};
use crate::games::rules::Cell;
use crate::message::{Text, text};

pub const MAX_SOURCE_BYTES: usize = 64 * 1024;
/// The size limit of a player's file: the limit for its source, plus room for the header comments of a saved player.
pub const MAX_FILE_BYTES: usize = MAX_SOURCE_BYTES + 1024;
/// The size limit, in words, of a script's bytecode and also of its variables. An instruction cannot address more.
const MAX_WORDS: u16 = 4096;
const STACK_WORDS: u16 = 128;
/// The most instructions that a script may execute for one move. The master's perfect search needs a fortieth of this.
pub const MAX_INSTRUCTIONS: u32 = 10_000_000;
/// The cost, in instructions, that is charged for each array element that a native function processes.
const ELEMENT_COST: usize = 4;

/// The description of the Aseba node that scripts are compiled for. It has Aseba's standard functions and the variables
/// `board` and `cell`, but no devices or events.
static NODE: LazyLock<Description> = LazyLock::new(|| {
    let mut node = Firmware::LATEST.description();
    node.natives.retain(|native| Standard::named(&native.name).is_some());
    let variable = |name: &str, size| Variable {
        name: name.to_owned(),
        size,
    };
    Description {
        variables: vec![variable("board", 9), variable("cell", 1)],
        events: Vec::new(),
        bytecode_size: MAX_WORDS,
        variables_size: MAX_WORDS,
        stack_size: STACK_WORDS,
        ..node
    }
});
static NATIVES: LazyLock<Vec<Standard>> = LazyLock::new(|| {
    let names = NODE.natives.iter().map(|native| &native.name);
    names.filter_map(|name| Standard::named(name)).collect()
});

/// The board as a script sees it: 1 for its own cells, -1 for the opponent's, 0 for free ones.
pub type ScriptBoard = [i16; 9];

#[derive(Debug)]
pub struct Script {
    name: String,
    file: ProgramFile,
    compiled: Compiled,
    /// A cache of the script's answer for each board, used only if the script does not call `math.rand`. With it, an
    /// endless loop costs its time only once for each board.
    answers: Mutex<HashMap<ScriptBoard, Result<Cell, Text>>>,
}

#[derive(Debug)]
pub struct ScriptError {
    pub error: ProgramError,
    pub message: Box<Text>,
    /// The byte range of the source that the editor should underline.
    pub span: Range<usize>,
}

/// The result of running a script once, on one board.
#[derive(Clone, Debug)]
pub struct Decision {
    /// The free cell that the script chose, or the reason why it made no legal move.
    pub cell: Result<Cell, Text>,
    /// The source line at which the script failed. After [`Script::explain`], a run that did not fail has the line that
    /// last set `cell`.
    pub line: Option<usize>,
    pub instructions: u32,
}

/// The hardware behind a script's VM, which provides only Aseba's standard native functions.
struct Natives {
    random: u16,
    /// The cost, in instructions, that calls of native functions have run up beyond the one instruction for each call.
    extra_cost: u32,
}

impl Hardware for Natives {
    fn call(&mut self, id: u16, call: &mut Call<'_>) -> Result<(), Fault> {
        let native = NATIVES.get(usize::from(id)).ok_or_else(assertion_fault)?;
        let elements = native.run(call, &mut self.random)?;
        self.extra_cost = self.extra_cost.saturating_add((elements * ELEMENT_COST) as u32);
        Ok(())
    }

    fn emit(&mut self, _: u16, _: &[i16]) -> Result<(), Fault> {
        Ok(())
    }
}

impl Script {
    pub fn compile(name: &str, file: ProgramFile) -> Result<Self, ScriptError> {
        let about_file = |message: Text| ScriptError {
            error: ProgramError::about_file(file.name(), message.clone()),
            message: Box::new(message),
            span: 0..0,
        };
        if file.source().len() > MAX_FILE_BYTES {
            return Err(about_file(too_large()));
        }
        let mut node = NODE.clone();
        let compiled = loop {
            let error = match compiler::compile(file.source(), file.definitions(), &node) {
                Ok(compiled) => break compiled,
                Err(error) => error,
            };
            // `board` and `cell` need no declaring, but a program may declare them.
            let redefined = |variable: &Variable| *error.mistake == Mistake::Redefined(variable.name.clone());
            let Some(index) = node.variables.iter().position(redefined) else {
                return Err(ScriptError {
                    error: file.locate(&error),
                    message: Box::new(error.mistake.text()),
                    span: error.span.start..error.span.end,
                });
            };
            node.variables.remove(index);
        };
        let size = |name: &str| compiled.variables.get(name).map(|place| place.size);
        if size("board") != Some(9) || size("cell") != Some(1) {
            return Err(about_file(text!("player.redeclared")));
        }
        Ok(Self {
            name: name.to_owned(),
            file,
            compiled,
            answers: Mutex::default(),
        })
    }

    pub fn of_source(name: &str, source: &str) -> Result<Self, ScriptError> {
        Self::compile(name, ProgramFile::plain(name, source))
    }

    /// Compiles a team's submitted source. If that fails, returns a [`BrokenScript`], which still takes part and
    /// forfeits every game.
    pub fn or_broken(name: &str, source: &str) -> Arc<dyn Program> {
        match Self::of_source(name, source) {
            Ok(script) => Arc::new(script),
            Err(failure) => Arc::new(BrokenScript::new(name, failure.error.cause())),
        }
    }

    pub fn uses_chance(&self) -> bool {
        let random = NODE.natives.iter().position(|native| native.name == "math.rand");
        let call = op::CALL_NATIVE | random.expect("every node has it") as u16;
        op::instructions(&self.compiled.bytecode).any(|word| word == call)
    }

    pub fn decide(&self, board: &ScriptBoard, seed: u16) -> Decision {
        // The instructions between two checks of the budget. They are few enough that even the most expensive native
        // functions cannot exceed the budget by much.
        const SLICE: u32 = 500;
        let (mut vm, mut natives) = self.begin(board, seed);
        let mut instructions = 0;
        let mut pause = if vm.in_handler {
            Pause::OutOfSteps
        } else {
            Pause::Finished
        };
        while pause == Pause::OutOfSteps && instructions < MAX_INSTRUCTIONS {
            let steps;
            (steps, pause) = vm.run(SLICE, &mut natives);
            instructions += steps + std::mem::take(&mut natives.extra_cost);
        }
        let failure = match pause {
            Pause::Finished => {
                return Decision {
                    cell: free_cell(vm.memory[self.address_of_cell()], board),
                    line: None,
                    instructions,
                };
            }
            Pause::Fault(fault) => fault.text(),
            Pause::OutOfSteps | Pause::Breakpoint => text!("player.endless"),
        };
        Decision {
            cell: Err(failure),
            line: self.line_at(vm.pc()),
            instructions,
        }
    }

    /// Like [`Self::decide`], but also finds the source line that last set `cell`. That takes a second, slower run.
    pub fn explain(&self, board: &ScriptBoard, seed: u16) -> Decision {
        let decision = self.decide(board, seed);
        if decision.line.is_some() {
            return decision;
        }
        let cell = self.address_of_cell();
        let (mut vm, mut natives) = self.begin(board, seed);
        let mut chosen_at = None;
        while vm.in_handler {
            let pc = vm.pc();
            let before = vm.memory[cell];
            vm.step(1, &mut natives);
            if vm.bytecode()[usize::from(pc)] == op::STORE | cell as u16 || vm.memory[cell] != before {
                chosen_at = Some(pc);
            }
        }
        Decision {
            line: chosen_at.and_then(|pc| self.line_at(pc)),
            instructions: decision.instructions * 5,
            ..decision
        }
    }

    fn begin(&self, board: &ScriptBoard, seed: u16) -> (Vm, Natives) {
        let mut vm = Vm::new(&NODE);
        vm.bytecode_mut()[..self.compiled.bytecode.len()].copy_from_slice(&self.compiled.bytecode);
        vm.memory[self.compiled.variables["board"].range()].copy_from_slice(board);
        vm.begin(INIT_EVENT);
        let natives = Natives {
            random: seed,
            extra_cost: 0,
        };
        (vm, natives)
    }

    fn address_of_cell(&self) -> usize {
        self.compiled.variables["cell"].address
    }

    fn line_at(&self, pc: u16) -> Option<usize> {
        let origin = self.compiled.origins.get(usize::from(pc))?;
        Some(self.file.line(*origin))
    }
}

impl Decision {
    /// The chosen cell, or the reason for the failure with its line number added.
    pub fn into_result(self) -> Result<Cell, Text> {
        self.cell.map_err(|failure| match self.line {
            Some(line) => at_line(line, &failure),
            None => failure,
        })
    }
}

pub fn too_large() -> Text {
    text!("player.too_large")
}

fn free_cell(number: i16, board: &ScriptBoard) -> Result<Cell, Text> {
    match usize::try_from(number).ok().and_then(|index| board.get(index)) {
        Some(0) => Ok(Cell::of_move(number as u16)),
        Some(_) => Err(text!("player.cell_taken", number)),
        None => Err(text!("player.no_such_cell", number)),
    }
}

struct ScriptSession {
    script: Arc<Script>,
    uses_chance: bool,
    answer: Option<Answer>,
}

impl Program for Script {
    fn name(&self) -> &str {
        &self.name
    }

    fn file_text(&self) -> Option<String> {
        Some(self.file.text_with_current_constants())
    }

    fn new_session(self: Arc<Self>) -> Box<dyn ProgramSession> {
        Box::new(ScriptSession {
            uses_chance: self.uses_chance(),
            script: self,
            answer: None,
        })
    }
}

impl ProgramSession for ScriptSession {
    fn ask(&mut self, question: &Question) {
        let board: ScriptBoard = question.board[..].try_into().expect("it only plays tic-tac-toe");
        let answers = || self.script.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let known = answers().get(&board).cloned();
        let cell = known.unwrap_or_else(|| self.script.decide(&board, question.seed).into_result());
        if !self.uses_chance {
            answers().insert(board, cell.clone());
        }
        self.answer = Some(cell.map(|cell| cell.to_string()));
    }

    fn answer(&mut self, _: bool) -> Option<Answer> {
        self.answer.take()
    }
}

/// A submitted script that does not compile. It still takes part in a tournament, and forfeits each game.
#[derive(Debug)]
pub struct BrokenScript {
    name: String,
    reason: Text,
}

impl BrokenScript {
    pub fn new(name: &str, reason: Text) -> Self {
        let name = name.to_owned();
        Self { name, reason }
    }
}

impl Program for BrokenScript {
    fn name(&self) -> &str {
        &self.name
    }

    fn new_session(self: Arc<Self>) -> Box<dyn ProgramSession> {
        Box::new(self)
    }
}

impl ProgramSession for Arc<BrokenScript> {
    fn ask(&mut self, _: &Question) {}

    fn answer(&mut self, _: bool) -> Option<Answer> {
        Some(Err(self.reason.clone()))
    }
}
