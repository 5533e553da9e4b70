//! Generates code for `call` and `emit` statements, which both pass their arguments by address.

use super::link::Code;
use super::scalar::{self, ArrayValue, ValueShape};
use super::statement::{Generated, Generator};
use super::syntax::{Expression, Name};
use super::{MAX_EMITTED, Mistake, SizeOf};
use crate::aseba::bytecode::{self as op, Binary};

impl<'a> Generator<'a> {
    pub(super) fn emit(
        &mut self,
        event: usize,
        arguments: Option<&Expression<'a>>,
        may_be_fewer: bool,
        code: &mut Code,
    ) -> Generated {
        let mut address = 0;
        let mut size = 0;
        if let Some(arguments) = arguments {
            let arguments = self.scope.resolve(arguments)?;
            let (name, expected) = &self.scope.definitions.events[event];
            size = arguments.size;
            if size > *expected || (size < *expected && !may_be_fewer) {
                let what = SizeOf::Event(name.to_string());
                return Err(Mistake::WrongSize {
                    what,
                    expected: *expected,
                    found: size,
                }
                .at(arguments.span));
            }
            if size > MAX_EMITTED && self.scope.node.is_thymio() {
                self.warnings.push(Mistake::EventTooLarge(size).at(arguments.span));
            }
            address = self.in_memory(&arguments, code)?;
        }
        code.words
            .extend([op::EMIT | event as u16, address as u16, size as u16]);
        Ok(())
    }

    pub(super) fn call(&mut self, function: Name<'a>, arguments: &[Expression<'a>], code: &mut Code) -> Generated {
        let (id, native) = self.scope.native(function)?;
        let expected = native.parameters.len();
        let found = arguments.len();
        if expected != found {
            return Err(Mistake::WrongArgumentCount {
                function: native.name.clone(),
                expected,
                found,
            }
            .at(function.span));
        }
        // Some parameters accept arrays of any length, and those in one group must have equal lengths. This holds each
        // group's number and the length that this call gives it.
        let mut sizes: Vec<(u16, usize)> = Vec::new();
        let mut addresses = Vec::with_capacity(found);
        for (parameter, argument) in native.parameters.iter().zip(arguments) {
            let argument = self.scope.resolve(argument)?;
            let group = parameter.size.unsigned_abs();
            let expected = match sizes.iter().find(|(known, _)| parameter.size < 0 && *known == group) {
                Some((_, size)) => *size,
                None if parameter.size > 0 => group.into(),
                None => {
                    sizes.push((group, argument.size));
                    argument.size
                }
            };
            if argument.size != expected {
                let what = SizeOf::Argument {
                    name: parameter.name.clone(),
                    function: native.name.clone(),
                };
                return Err(Mistake::WrongSize {
                    what,
                    expected,
                    found: argument.size,
                }
                .at(argument.span));
            }
            addresses.push(self.address(&argument)?);
        }
        sizes.sort_by_key(|(group, _)| *group);
        for (_, size) in sizes.iter().rev() {
            scalar::push_number(*size as i32, &mut code.words);
        }
        for (position, mut address) in addresses.into_iter().enumerate().rev() {
            address.depth += sizes.len() + position;
            code.append(address);
        }
        code.words.push(op::CALL_NATIVE | id);
        Ok(())
    }

    /// Returns the address of `value`. If the value is not already in a variable, this first appends code that stores
    /// it in temporary memory.
    fn in_memory(&mut self, value: &ArrayValue, code: &mut Code) -> Generated<usize> {
        if let ValueShape::Memory { address, .. } = value.shape {
            return Ok(address);
        }
        let place = self.argument_place(value.size, value.span)?;
        self.store(place.address, value, code)?;
        Ok(place.address)
    }

    /// Generates code that pushes the address of `argument` on the stack.
    fn address(&mut self, argument: &ArrayValue) -> Generated<Code> {
        let mut code = Code {
            depth: 1,
            ..Code::default()
        };
        if let ValueShape::Indexed { array, index } = &argument.shape {
            // The code reads the array element and discards it, so that the VM checks the index against the bounds.
            let spare = self.argument_place(1, argument.span)?.address as u16;
            code.depth = 2;
            code.push_element(index, 0)?;
            code.words
                .extend([op::STORE | spare, op::LOAD | spare, op::LOAD | spare]);
            code.words.extend([
                op::LOAD_INDEXED | array.address as u16,
                array.size as u16,
                op::STORE | spare,
            ]);
            scalar::push_number(array.address as i32, &mut code.words);
            code.words.push(op::BINARY | Binary::Add as u16);
        } else {
            let address = self.in_memory(argument, &mut code)?;
            scalar::push_number(address as i32, &mut code.words);
        }
        Ok(code)
    }
}
