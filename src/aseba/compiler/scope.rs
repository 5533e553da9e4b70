//! Resolves names and sizes: turns parsed expressions into vector values that refer to addresses in the node's memory.

use std::collections::{BTreeMap, HashMap};

use super::definitions::Definitions;
use super::scalar::{self, ArrayValue, ValueShape};
use super::syntax::{Expression, ExpressionKind, Name};
use super::{CompileError, Mistake, NameKind, Span};
use crate::aseba::bytecode::local_event;
use crate::aseba::description::{Description, Native, Place};

pub struct Scope<'a> {
    pub node: &'a Description,
    pub definitions: &'a Definitions,
    variables: HashMap<&'a str, Place>,
    constants: HashMap<&'a str, i32>,
    /// The number of memory words allocated to variables so far, including the node's built-in variables.
    pub used: usize,
}

impl<'a> Scope<'a> {
    pub fn new(definitions: &'a Definitions, node: &'a Description) -> Self {
        Self {
            node,
            definitions,
            variables: node.places().collect(),
            constants: definitions
                .constants
                .iter()
                .map(|(name, value)| (name.as_str(), *value))
                .collect(),
            used: node.places().last().map_or(0, |(_, place)| place.end()),
        }
    }

    pub fn into_places(self) -> BTreeMap<String, Place> {
        self.variables
            .into_iter()
            .map(|(name, place)| (name.to_owned(), place))
            .collect()
    }

    pub fn define_constant(&mut self, name: Name<'a>, value: &Expression<'a>) -> Result<(), CompileError> {
        let value = self.evaluate(value)?;
        match self.constants.insert(name.text, value) {
            Some(_) => Err(Mistake::Redefined(name.text.to_owned()).at(name.span)),
            None => Ok(()),
        }
    }

    pub fn define_variable(&mut self, name: Name<'a>, size: usize) -> Result<Place, CompileError> {
        let place = Place {
            address: self.used,
            size,
        };
        if self.constants.contains_key(name.text) || self.variables.insert(name.text, place).is_some() {
            return Err(Mistake::Redefined(name.text.to_owned()).at(name.span));
        }
        self.used = place.end();
        self.check_room(0).map_err(|problem| problem.at(name.span))?;
        Ok(place)
    }

    pub fn check_room(&self, temporaries: usize) -> Result<(), Mistake> {
        let needed = self.used + temporaries;
        let available = self.node.variables_size.into();
        if needed > available {
            Err(Mistake::TooManyVariables { needed, available })
        } else {
            Ok(())
        }
    }

    pub fn event(&self, name: Name<'_>) -> Result<u16, CompileError> {
        let local = self.node.events.iter().map(String::as_str);
        let shared = self.definitions.events.iter().map(|(known, _)| known.as_str());
        let id = local.clone().rposition(|known| known == name.text).map(local_event);
        id.or_else(|| shared.clone().rposition(|known| known == name.text).map(|id| id as u16))
            .ok_or_else(|| Mistake::unknown(NameKind::Event, name.text, local.chain(shared)).at(name.span))
    }

    pub fn native(&self, name: Name<'_>) -> Result<(u16, &'a Native), CompileError> {
        let natives = &self.node.natives;
        match natives.iter().rposition(|native| native.name == name.text) {
            Some(id) => Ok((id as u16, &natives[id])),
            None => Err(
                Mistake::unknown(NameKind::Function, name.text, natives.iter().map(|n| n.name.as_str())).at(name.span),
            ),
        }
    }

    pub fn evaluate(&self, expression: &Expression<'a>) -> Result<i32, CompileError> {
        scalar::constant(&self.first_of(expression)?)?.ok_or_else(|| Mistake::NotConstant.at(expression.span))
    }

    pub fn resolve(&self, expression: &Expression<'a>) -> Result<ArrayValue, CompileError> {
        let span = expression.span;
        let (size, shape) = match &expression.kind {
            ExpressionKind::Number(value) => (1, ValueShape::Number(*value)),
            ExpressionKind::Name(name) => match self.constants.get(name.text) {
                Some(&value) if i16::try_from(value).is_ok() => (1, ValueShape::Number(value)),
                Some(value) => return Err(Mistake::NumberTooLarge(format!("{} = {value}", name.text)).at(span)),
                None => {
                    let array = self.variable(*name)?;
                    (
                        array.size,
                        ValueShape::Memory {
                            array,
                            address: array.address,
                        },
                    )
                }
            },
            ExpressionKind::Element(name, index) => (1, self.element(*name, index)?),
            ExpressionKind::Slice(name, ends) => self.slice(*name, ends)?,
            ExpressionKind::List(items) => {
                let mut parts = Vec::with_capacity(items.len());
                let mut size = 0;
                for item in items {
                    let part = self.resolve(item)?;
                    size += part.size;
                    parts.push((size - part.size, part));
                }
                (size, ValueShape::List(parts))
            }
            ExpressionKind::Unary(operator, inner) => {
                let inner = self.resolve(inner)?;
                (inner.size, ValueShape::Unary(*operator, Box::new(inner)))
            }
            ExpressionKind::Binary(operator, sides) => {
                return ArrayValue::binary(*operator, self.resolve(&sides[0])?, self.resolve(&sides[1])?);
            }
        };
        Ok(ArrayValue { span, size, shape })
    }

    /// Resolves an array index or a constant expression to a single value. In those places Aseba uses only the first
    /// element of each operand, and does not require the operands' sizes to match.
    fn first_of(&self, expression: &Expression<'a>) -> Result<ArrayValue, CompileError> {
        let shape = match &expression.kind {
            ExpressionKind::Unary(operator, inner) => ValueShape::Unary(*operator, Box::new(self.first_of(inner)?)),
            ExpressionKind::Binary(operator, sides) => ValueShape::Binary(
                *operator,
                Box::new([self.first_of(&sides[0])?, self.first_of(&sides[1])?]),
            ),
            _ => self.resolve(expression)?.shape,
        };
        Ok(ArrayValue {
            span: expression.span,
            size: 1,
            shape,
        })
    }

    fn variable(&self, name: Name<'_>) -> Result<Place, CompileError> {
        self.variables.get(name.text).copied().ok_or_else(|| {
            let known = self.variables.keys().chain(self.constants.keys()).copied();
            Mistake::unknown(NameKind::Variable, name.text, known).at(name.span)
        })
    }

    fn element(&self, name: Name<'a>, index: &Expression<'a>) -> Result<ValueShape, CompileError> {
        let array = self.variable(name)?;
        let index = self.first_of(index)?;
        match scalar::constant(&index)? {
            Some(fixed) => Ok(ValueShape::Memory {
                array,
                address: address_of(name, array, fixed, index.span)?,
            }),
            None if matches!(index.shape, ValueShape::List(_)) => Err(Mistake::ListAsIndex.at(index.span)),
            None => Ok(ValueShape::Indexed {
                array,
                index: Box::new(index),
            }),
        }
    }

    fn slice(&self, name: Name<'a>, [from, to]: &[Expression<'a>; 2]) -> Result<(usize, ValueShape), CompileError> {
        let array = self.variable(name)?;
        let first = address_of(name, array, self.evaluate(from)?, from.span)?;
        let last = address_of(name, array, self.evaluate(to)?, to.span)?;
        let extent = last
            .checked_sub(first)
            .ok_or_else(|| Mistake::BackwardSlice.at(from.span.to(to.span)))?;
        Ok((extent + 1, ValueShape::Memory { array, address: first }))
    }
}

fn address_of(name: Name<'_>, array: Place, index: i32, span: Span) -> Result<usize, CompileError> {
    match usize::try_from(index) {
        Ok(offset) if offset < array.size => Ok(array.address + offset),
        _ => Err(Mistake::OutOfBounds {
            array: name.text.to_owned(),
            index,
            size: array.size,
        }
        .at(span)),
    }
}
