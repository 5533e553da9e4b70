//! Generates code for statements, and collects it into one routine for each event handler and each `sub`.

use std::collections::{HashMap, HashSet};

use super::definitions::Definitions;
use super::link::{Code, EntryPoint, Routine};
use super::scalar::{self, ArrayValue, Scalar, ValueShape};
use super::scope::Scope;
use super::syntax::{Declaration, Expression, ForLoop, Guarded, Name, Program, Size, Statement, StatementKind};
use super::{CompileError, Mistake, NameKind, SizeOf, Span};
use crate::aseba::bytecode::{self as op, Binary};
use crate::aseba::description::{Description, Place};

/// The compiler rejects a program as too long after generating this many operations. A vector statement repeats its
/// code for each element, so a short source could otherwise take very long to compile.
const MAX_WORK: usize = 200_000;

pub(super) type Generated<T = ()> = Result<T, CompileError>;

pub struct Generator<'a> {
    pub(super) scope: Scope<'a>,
    pub(super) warnings: Vec<CompileError>,
    subs: HashMap<&'a str, u16>,
    /// The number of words at the top of memory that hold temporary arguments for the current top-level statement.
    argument_words: usize,
    /// The number of words at the top of memory that are reserved for temporary copies, which array statements such as
    /// `a += b` need. These words are never reused.
    copy_words: usize,
    work: usize,
}

pub fn generate<'a>(
    program: &Program<'a>,
    definitions: &'a Definitions,
    node: &'a Description,
) -> Generated<(Vec<Routine>, Generator<'a>)> {
    let pass = |copy_words| {
        let scope = Scope::new(definitions, node);
        let mut generator = Generator {
            scope,
            warnings: Vec::new(),
            subs: HashMap::new(),
            argument_words: 0,
            copy_words,
            work: 0,
        };
        generator.program(program).map(|routines| (routines, generator))
    };
    let (mut routines, mut generator) = pass(0)?;
    // Aseba places the temporary copies below the arguments of the program's last statement. The size of those
    // arguments is known only after the first pass, so a second pass is needed.
    if generator.copy_words > 0 && generator.argument_words > 0 {
        (routines, generator) = pass(generator.argument_words)?;
    }
    Ok((routines, generator))
}

impl<'a> Generator<'a> {
    fn program(&mut self, program: &Program<'a>) -> Generated<Vec<Routine>> {
        for (name, value) in &program.constants {
            self.scope.define_constant(*name, value)?;
        }
        let mut start = Code::default();
        for declaration in &program.variables {
            self.declaration(declaration, &mut start)?;
        }
        for section in program.sections.iter().filter(|section| section.is_sub) {
            let id = u16::try_from(self.subs.len()).ok().filter(|id| *id <= op::OPERAND);
            let id = id.ok_or_else(|| self.far_too_long(section.name.span))?;
            if self.subs.insert(section.name.text, id).is_some() {
                return Err(Mistake::Redefined(section.name.text.to_owned()).at(section.name.span));
            }
        }
        self.top_level(&program.start, &mut start)?;
        let mut routines = vec![Routine {
            entry: EntryPoint::Event(op::INIT_EVENT),
            span: Span::default(),
            code: start,
        }];
        let mut handled = HashSet::new();
        for section in &program.sections {
            let name = section.name;
            let entry = if section.is_sub {
                EntryPoint::Sub(self.subs[name.text])
            } else {
                EntryPoint::Event(self.scope.event(name)?)
            };
            if !handled.insert(entry) {
                return Err(Mistake::Redefined(format!("onevent {}", name.text)).at(name.span));
            }
            let mut code = Code::default();
            self.top_level(&section.body, &mut code)?;
            routines.push(Routine {
                entry,
                span: name.span,
                code,
            });
        }
        Ok(routines)
    }

    fn far_too_long(&self, span: Span) -> CompileError {
        Mistake::FarTooLong(self.scope.node.bytecode_size.into()).at(span)
    }

    fn declaration(&mut self, declaration: &Declaration<'a>, code: &mut Code) -> Generated {
        let name = declaration.name;
        let value = declaration
            .value
            .as_ref()
            .map(|value| self.scope.resolve(value))
            .transpose()?;
        let size = match &declaration.size {
            Size::One => 1,
            Size::Given(size) => usize::try_from(self.scope.evaluate(size)?).unwrap_or(0),
            Size::OfValue => value.as_ref().map_or(0, |value| value.size),
        };
        if size == 0 {
            return Err(Mistake::NoSize.at(name.span));
        }
        let place = self.scope.define_variable(name, size)?;
        if let Some(value) = value {
            self.assign(&ArrayValue::memory(place, name.span), &value, code)?;
        }
        code.record_origin(name.span);
        Ok(())
    }

    fn top_level(&mut self, statements: &[Statement<'a>], code: &mut Code) -> Generated {
        self.argument_words = 0;
        for statement in statements {
            self.argument_words = 0;
            self.statement(statement, code)?;
        }
        Ok(())
    }

    fn block(&mut self, statements: &[Statement<'a>]) -> Generated<Code> {
        let mut code = Code::default();
        for statement in statements {
            self.statement(statement, &mut code)?;
        }
        Ok(code)
    }

    fn statement(&mut self, statement: &Statement<'a>, code: &mut Code) -> Generated {
        match &statement.kind {
            StatementKind::Assign {
                target,
                operator,
                value,
            } => self.update(target, *operator, Some(value), code)?,
            StatementKind::IncrementOrDecrement { target, operator } => {
                self.update(target, Some(*operator), None, code)?;
            }
            StatementKind::If {
                on_edge,
                branches,
                otherwise,
            } => self.conditional(*on_edge, branches, otherwise.as_deref(), code)?,
            StatementKind::While(Guarded { condition, body }) => {
                let condition = self.scope.resolve(condition)?;
                let body = self.block(body)?;
                repeat(&condition, body, code)?;
            }
            StatementKind::For(for_loop) => self.for_loop(for_loop, code)?,
            StatementKind::Emit {
                event,
                arguments,
                may_be_fewer,
            } => self.emit(*event, arguments.as_ref(), *may_be_fewer, code)?,
            StatementKind::Call { function, arguments } => self.call(*function, arguments, code)?,
            StatementKind::CallSub(name) => code.words.push(op::CALL_SUB | self.sub(*name)?),
            StatementKind::Return => code.words.push(op::STOP),
        }
        code.record_origin(statement.span);
        Ok(())
    }

    fn sub(&self, name: Name<'_>) -> Generated<u16> {
        let unknown = || Mistake::unknown(NameKind::Sub, name.text, self.subs.keys().copied()).at(name.span);
        self.subs.get(name.text).copied().ok_or_else(unknown)
    }

    /// Compiles `target = value`, or a compound assignment such as `target += value` if there is an operator. If
    /// `value` is `None`, the statement is `target++` or `target--`.
    fn update(
        &mut self,
        target: &Expression<'a>,
        operator: Option<Binary>,
        value: Option<&Expression<'a>>,
        code: &mut Code,
    ) -> Generated {
        let target = self.scope.resolve(target)?;
        let mut value = match value {
            Some(value) => self.scope.resolve(value)?,
            None => ArrayValue::number(1, target.size, target.span),
        };
        if let Some(operator) = operator {
            value = ArrayValue::binary(operator, target.clone(), value)?;
        }
        self.assign(&target, &value, code)
    }

    fn assign(&mut self, target: &ArrayValue, value: &ArrayValue, code: &mut Code) -> Generated {
        if target.size != value.size {
            return Err(Mistake::SizesDiffer {
                left: target.size,
                right: value.size,
            }
            .at(target.span.to(value.span)));
        }
        value.check_type(false)?;
        match &target.shape {
            ValueShape::Memory { array, address } if target.size > 1 && value.reads(*array) => {
                self.copy_words += value.size;
                let copy = self.temporary_place(self.copy_words, value.size, value.span)?;
                self.store(copy.address, value, code)?;
                self.store(*address, &ArrayValue::memory(copy, value.span), code)
            }
            ValueShape::Memory { address, .. } => self.store(*address, value, code),
            ValueShape::Indexed { array, index } => {
                code.push_element(value, 0)?;
                code.push_element(index, 0)?;
                code.words
                    .extend([op::STORE_INDEXED | array.address as u16, array.size as u16]);
                Ok(())
            }
            _ => Err(Mistake::NotAssignable.at(target.span)),
        }
    }

    pub(super) fn store(&mut self, address: usize, value: &ArrayValue, code: &mut Code) -> Generated {
        self.work += value.size * value.compile_cost();
        if self.work > MAX_WORK {
            return Err(self.far_too_long(value.span));
        }
        for element in 0..value.size {
            code.push_element(value, element)?;
            code.words.push(op::STORE | (address + element) as u16);
        }
        Ok(())
    }

    /// Allocates temporary memory for an argument that is not already stored in a variable.
    pub(super) fn argument_place(&mut self, size: usize, span: Span) -> Generated<Place> {
        self.argument_words += size;
        self.temporary_place(self.argument_words, size, span)
    }

    fn temporary_place(&self, words: usize, size: usize, span: Span) -> Generated<Place> {
        self.scope.check_room(words).map_err(|problem| problem.at(span))?;
        Ok(Place {
            address: usize::from(self.scope.node.variables_size) - words,
            size,
        })
    }

    fn conditional(
        &mut self,
        on_edge: bool,
        branches: &[Guarded<'a>],
        otherwise: Option<&[Statement<'a>]>,
        code: &mut Code,
    ) -> Generated {
        let mut tested = Vec::with_capacity(branches.len());
        for branch in branches {
            tested.push((
                test(&self.scope.resolve(&branch.condition)?)?,
                self.block(&branch.body)?,
            ));
        }
        // The code is built from the last branch to the first, because each branch ends with a jump over all the later
        // ones, and so needs their length.
        let mut rest: Option<Vec<Code>> = otherwise
            .map(|body| self.block(body))
            .transpose()?
            .map(|last| vec![last]);
        let mut rest_length: usize = rest.iter().flatten().map(|piece| piece.words.len()).sum();
        for (test, body) in tested.into_iter().rev() {
            match test {
                _ if body.words.is_empty() && rest_length == 0 => rest = None,
                Test::Known(false) => {}
                Test::Known(true) => {
                    rest_length = body.words.len();
                    rest = Some(vec![body]);
                }
                Test::Computed(mut piece, span) => {
                    let jump_length = if rest.is_some() {
                        Code::jump_length(rest_length)
                    } else {
                        0
                    };
                    piece.branch(on_edge, body.words.len() + jump_length, span);
                    piece.append(body);
                    if rest.is_some() {
                        piece.skip(rest_length, span);
                    }
                    rest_length += piece.words.len();
                    rest.get_or_insert_default().push(piece);
                }
            }
        }
        for piece in rest.into_iter().flatten().rev() {
            code.append(piece);
        }
        Ok(())
    }

    fn for_loop(&mut self, for_loop: &ForLoop<'a>, code: &mut Code) -> Generated {
        let counter = self.scope.resolve(&for_loop.counter)?;
        let number = |value| ArrayValue::number(value, 1, counter.span);
        let first = self.scope.evaluate(&for_loop.first)?;
        let last = self.scope.evaluate(&for_loop.last)?;
        let step = for_loop.step.as_ref().map_or(Ok(1), |step| self.scope.evaluate(step))?;
        let range = for_loop
            .first
            .span
            .to(for_loop.step.as_ref().unwrap_or(&for_loop.last).span);
        if step == 0 || last == i32::from(if step > 0 { i16::MAX } else { i16::MIN }) {
            return Err(Mistake::EndlessLoop.at(range));
        } else if (last - first).signum() == -step.signum() {
            return Err(Mistake::BackwardLoop.at(range));
        }
        self.assign(&counter, &number(first), code)?;
        code.record_origin(counter.span);
        let mut body = self.block(&for_loop.body)?;
        if first == last {
            code.append(body);
            return Ok(());
        }
        self.assign(
            &counter,
            &ArrayValue::binary(Binary::Add, counter.clone(), number(step))?,
            &mut body,
        )?;
        body.record_origin(counter.span);
        let comparison = if step > 0 {
            Binary::LessOrEqual
        } else {
            Binary::GreaterOrEqual
        };
        repeat(
            &ArrayValue::binary(comparison, counter.clone(), number(last))?,
            body,
            code,
        )
    }
}

enum Test {
    Known(bool),
    /// The condition is evaluated at run time by this code. The code ends with a comparison, which the caller turns
    /// into a branch.
    Computed(Code, Span),
}

fn test(condition: &ArrayValue) -> Generated<Test> {
    if condition.size != 1 {
        let what = SizeOf::Condition;
        return Err(Mistake::WrongSize {
            what,
            expected: 1,
            found: condition.size,
        }
        .at(condition.span));
    }
    condition.check_type(true)?;
    let mut code = Code::default();
    Ok(match scalar::fold(condition, 0, false, &mut code.words)? {
        Scalar::Known(value) => Test::Known(value != 0),
        Scalar::Computed { depth } => Test::Computed(Code { depth, ..code }, condition.span),
    })
}

fn repeat(condition: &ArrayValue, body: Code, code: &mut Code) -> Generated {
    match test(condition)? {
        Test::Known(true) => return Err(Mistake::EndlessLoop.at(condition.span)),
        Test::Computed(mut whole, span) if !body.words.is_empty() => {
            // The 1 allows for the extra word that the condition gains when its comparison becomes a branch.
            let jump_length = Code::jump_length(whole.words.len() + 1 + body.words.len());
            whole.branch(false, body.words.len() + jump_length, span);
            whole.append(body);
            whole.loop_back(span);
            code.append(whole);
        }
        _ => {}
    }
    Ok(())
}
