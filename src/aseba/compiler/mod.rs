//! From Aseba source to bytecode for one node.
//!
//! The passes are `lexer`, `parser`, `scope` (names and sizes), `scalar`, `statement` and `call` (code) and
//! `link`. The output is word for word that of Aseba 1.6.99, oddities included, so that a program
//! behaves the same whether Morpion or Aseba Studio loaded it.

mod call;
mod definitions;
mod error;
mod lexer;
mod link;
mod messages;
mod parser;
mod scalar;
mod scope;
mod statement;
mod syntax;

use std::collections::BTreeMap;

pub use definitions::Definitions;
pub use error::{CompileError, Expected, Mistake, NameKind, SizeOf, Span, nearest};
use statement::Generator;
pub use syntax::MAX_NESTING;

use super::description::{Description, Place};

/// The most values that a Thymio's firmware promises to send with an event.
const MAX_EMITTED: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Compiled {
    pub bytecode: Vec<u16>,
    /// The node's own variables and the program's.
    pub variables: BTreeMap<String, Place>,
    /// For each word, the offset in the source of the statement that it came from.
    pub origins: Vec<usize>,
    /// What Aseba accepts too, but will not work on this node.
    pub warnings: Vec<CompileError>,
}

pub fn compile(source: &str, definitions: &Definitions, node: &Description) -> Result<Compiled, CompileError> {
    let tokens = lexer::tokenize(source)?;
    let program = parser::parse(source, &tokens, definitions)?;
    let (routines, Generator { scope, warnings, .. }) = statement::generate(&program, definitions, node)?;
    let (bytecode, origins) = link::link(routines, source, node)?;
    Ok(Compiled {
        bytecode,
        variables: scope.into_places(),
        origins,
        warnings,
    })
}

#[cfg(test)]
mod tests;
