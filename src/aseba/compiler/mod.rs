//! The compiler, which turns Aseba source into bytecode for one node.
//!
//! The passes are `lexer`, `parser`, `scope` (name and size resolution), `scalar`, `statement` and `call` (code
//! generation), and `link`. The bytecode is identical to that of Aseba 1.6.99, quirks included, so that a program
//! behaves the same whether Morpion or Aseba Studio loaded it.

mod advice;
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

pub use advice::Advice;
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
    /// The address and size of every variable by name, both the node's built-in variables and the program's.
    pub variables: BTreeMap<String, Place>,
    /// For each word of the bytecode, the source offset of the statement that produced it.
    pub origins: Vec<usize>,
    /// Warnings about code that compiles, as it does in Aseba, but will not work on this node.
    pub warnings: Vec<CompileError>,
}

pub fn compile(source: &str, definitions: &Definitions, node: &Description) -> Result<Compiled, CompileError> {
    run_passes(source, definitions, node).map_err(|error| advice::improve(error, source, definitions, node))
}

fn run_passes(source: &str, definitions: &Definitions, node: &Description) -> Result<Compiled, CompileError> {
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
