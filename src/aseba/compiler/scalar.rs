//! Generates code for one element of a vector expression, with constant folding.
//!
//! The VM has no vector instructions, so `a = b + c` compiles to one addition for each element.

use super::{CompileError, Mistake, Span};
use crate::aseba::bytecode::{self as op, Binary, Unary};
use crate::aseba::description::Place;

#[derive(Clone, Debug)]
pub struct ArrayValue {
    pub span: Span,
    pub size: usize,
    pub shape: ValueShape,
}

#[derive(Clone, Debug)]
pub enum ValueShape {
    /// A constant that has the same value in every element.
    Number(i32),
    /// All of `array` or a slice of it, starting at the memory address `address`.
    Memory {
        array: Place,
        address: usize,
    },
    /// One element of `array`, whose index is computed at run time.
    Indexed {
        array: Place,
        index: Box<ArrayValue>,
    },
    /// A list in brackets. Each item is paired with the index in the list of the item's first element.
    List(Vec<(usize, ArrayValue)>),
    Unary(Unary, Box<ArrayValue>),
    Binary(Binary, Box<[ArrayValue; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// The value is a compile-time constant, so no code was written. Like Aseba, the compiler folds constants in 32
    /// bits and truncates only the final result to 16 bits.
    Known(i32),
    /// Code was written to compute the value at run time. `depth` is the stack depth that the code needs, by Aseba's
    /// conservative estimate.
    Computed { depth: usize },
}

impl ArrayValue {
    pub fn number(value: i32, size: usize, span: Span) -> Self {
        Self {
            span,
            size,
            shape: ValueShape::Number(value),
        }
    }

    pub fn memory(array: Place, span: Span) -> Self {
        Self {
            span,
            size: array.size,
            shape: ValueShape::Memory {
                array,
                address: array.address,
            },
        }
    }

    pub fn binary(operator: Binary, left: Self, right: Self) -> Result<Self, CompileError> {
        let span = left.span.to(right.span);
        if left.size != right.size {
            return Err(Mistake::SizesDiffer {
                left: left.size,
                right: right.size,
            }
            .at(span));
        }
        Ok(Self {
            span,
            size: left.size,
            shape: ValueShape::Binary(operator, Box::new([left, right])),
        })
    }

    pub fn reads(&self, variable: Place) -> bool {
        match &self.shape {
            ValueShape::Number(_) => false,
            ValueShape::Memory { array, .. } => *array == variable,
            ValueShape::Indexed { array, index } => *array == variable || index.reads(variable),
            ValueShape::List(parts) => parts.iter().any(|(_, part)| part.reads(variable)),
            ValueShape::Unary(_, inner) => inner.reads(variable),
            ValueShape::Binary(_, sides) => sides.iter().any(|side| side.reads(variable)),
        }
    }

    /// Checks that this expression is a condition if `truth` is true, and a number otherwise. As in Aseba, array
    /// indices are not checked.
    pub fn check_type(&self, truth: bool) -> Result<(), CompileError> {
        let (is_truth, operands, operands_are_truths): (_, &[Self], _) = match &self.shape {
            ValueShape::List(parts) => return parts.iter().try_for_each(|(_, part)| part.check_type(truth)),
            ValueShape::Unary(operator, inner) => (
                *operator == Unary::Not,
                std::slice::from_ref(inner),
                *operator == Unary::Not,
            ),
            ValueShape::Binary(operator, sides) => (operator.returns_boolean(), &sides[..], operator.takes_booleans()),
            _ => (false, &[], false),
        };
        for operand in operands {
            operand.check_type(operands_are_truths)?;
        }
        match (truth, is_truth) {
            (true, false) => Err(Mistake::ExpectedCondition.at(self.span)),
            (false, true) => Err(Mistake::ExpectedNumber.at(self.span)),
            _ => Ok(()),
        }
    }

    /// The largest number of operators and operands in any one element, which measures the work of compiling an
    /// element.
    pub fn compile_cost(&self) -> usize {
        1 + match &self.shape {
            ValueShape::Number(_) | ValueShape::Memory { .. } => 0,
            ValueShape::Indexed { index: inner, .. } | ValueShape::Unary(_, inner) => inner.compile_cost(),
            ValueShape::List(parts) => parts.iter().map(|(_, part)| part.compile_cost()).max().unwrap_or(0),
            ValueShape::Binary(_, sides) => sides[0].compile_cost() + sides[1].compile_cost(),
        }
    }
}

/// Evaluates the first element of `vector` at compile time. Returns `None` if its value depends on a variable.
pub fn constant(vector: &ArrayValue) -> Result<Option<i32>, CompileError> {
    Ok(match fold(vector, 0, false, &mut Vec::new())? {
        Scalar::Known(value) => Some(value),
        Scalar::Computed { .. } => None,
    })
}

/// Writes code that pushes the element of `vector` at index `element`, and returns the stack depth that the code needs.
pub fn push(vector: &ArrayValue, element: usize, code: &mut Vec<u16>) -> Result<usize, CompileError> {
    let scalar = fold(vector, element, false, code)?;
    Ok(materialize(scalar, code.len(), code))
}

pub fn push_number(value: i32, code: &mut Vec<u16>) {
    materialize(Scalar::Known(value), code.len(), code);
}

/// If `scalar` is a constant, inserts the instruction that pushes it at `position` in `code`. In either case, returns
/// the stack depth that `scalar` needs.
fn materialize(scalar: Scalar, position: usize, code: &mut Vec<u16>) -> usize {
    match scalar {
        Scalar::Computed { depth } => return depth,
        Scalar::Known(small @ -2047..=2047) => code.insert(position, op::SMALL_NUMBER | (small as u16 & op::OPERAND)),
        Scalar::Known(large) => drop(code.splice(position..position, [op::LARGE_NUMBER, large as u16])),
    }
    1
}

/// Compiles one element of `vector`, or its logical negation if `negated` is true. If the element folds to a constant,
/// returns the constant and writes no code.
pub fn fold(vector: &ArrayValue, element: usize, negated: bool, code: &mut Vec<u16>) -> Result<Scalar, CompileError> {
    let scalar = match &vector.shape {
        ValueShape::List(parts) => {
            let (first, part) = &parts[parts.partition_point(|(first, _)| *first <= element) - 1];
            return fold(part, element - first, negated, code);
        }
        ValueShape::Unary(Unary::Not, inner) if inner.check_type(true).is_ok() => {
            return fold(inner, element, !negated, code);
        }
        ValueShape::Binary(operator, sides) => {
            let operator = if negated { operator.opposite() } else { *operator };
            return fold_binary(operator, sides, element, negated && operator.takes_booleans(), code);
        }
        ValueShape::Number(value) => Scalar::Known(*value),
        ValueShape::Memory { address, .. } => {
            code.push(op::LOAD | (address + element) as u16);
            Scalar::Computed { depth: 1 }
        }
        ValueShape::Indexed { array, index } => {
            let depth = push(index, 0, code)?;
            code.extend([op::LOAD_INDEXED | array.address as u16, array.size as u16]);
            Scalar::Computed { depth }
        }
        ValueShape::Unary(operator, inner) => match (*operator, fold(inner, element, false, code)?) {
            (Unary::Abs, Scalar::Known(-32768)) => return Err(Mistake::NoAbsoluteValue.at(vector.span)),
            (Unary::Abs, Scalar::Known(value)) => Scalar::Known(value.wrapping_abs()),
            (Unary::Negate, Scalar::Known(value)) => Scalar::Known(value.wrapping_neg()),
            (Unary::Invert, Scalar::Known(value)) => Scalar::Known(!value),
            (Unary::Not, Scalar::Known(value)) => Scalar::Known((value == 0).into()),
            (Unary::Not, _) => return Err(Mistake::ExpectedCondition.at(inner.span)),
            (_, computed) => {
                code.push(op::UNARY | *operator as u16);
                computed
            }
        },
    };
    Ok(scalar)
}

fn fold_binary(
    mut operator: Binary,
    sides: &[ArrayValue; 2],
    element: usize,
    negated: bool,
    code: &mut Vec<u16>,
) -> Result<Scalar, CompileError> {
    use Binary::*;
    use Scalar::{Computed, Known};
    let by_zero = || Mistake::DivisionByZero.at(sides[0].span.to(sides[1].span));
    let start = code.len();
    let left = fold(&sides[0], element, negated, code)?;
    let mut right = fold(&sides[1], element, negated, code)?;
    let commutes = matches!(operator, Add | Multiply | BitOr | BitAnd | Or | And);
    let one_known = match (left, right) {
        (Known(left), Known(right)) => return operator.apply(left, right).map(Known).ok_or_else(by_zero),
        (other, Known(value)) => Some((value, other)),
        (Known(value), other) if commutes => Some((value, other)),
        _ => None,
    };
    if let Some((value, other)) = one_known {
        match (operator, value) {
            (Multiply | BitAnd | And, 0) | (BitOr, -1) | (Or, ..0 | 1..) => {
                code.truncate(start);
                return Ok(Known(if operator == Or { 1 } else { value }));
            }
            (Multiply | Divide, 1) | (Add | Subtract | BitOr | Or, 0) | (BitAnd, -1) | (And, _) => return Ok(other),
            (Divide, 0) => return Err(by_zero()),
            _ => {}
        }
    }
    // Multiplying or dividing by a power of two becomes a shift, as in Aseba. A right shift rounds down and not towards
    // zero, and programs written in Aseba Studio rely on that rounding.
    if let (Multiply | Divide, Known(factor @ 1..)) = (operator, right)
        && factor.count_ones() == 1
    {
        operator = if operator == Multiply { ShiftLeft } else { ShiftRight };
        right = Known(factor.trailing_zeros() as i32);
    }
    let depth = materialize(left, start, code) + materialize(right, code.len(), code);
    code.push(op::BINARY | operator as u16);
    Ok(Computed { depth })
}
