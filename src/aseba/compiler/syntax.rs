//! The syntax tree of a program, before any name is resolved.

use super::error::Span;
use crate::aseba::bytecode::{Binary, Unary};

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Program<'a> {
    pub constants: Vec<(Name<'a>, Expression<'a>)>,
    pub variables: Vec<Declaration<'a>>,
    /// The start-up statements, which run once after the variables have been initialised.
    pub start: Vec<Statement<'a>>,
    pub sections: Vec<Section<'a>>,
}

#[derive(Debug)]
pub struct Declaration<'a> {
    pub name: Name<'a>,
    pub size: Size<'a>,
    pub value: Option<Expression<'a>>,
}

#[derive(Debug)]
pub enum Size<'a> {
    One,
    Given(Expression<'a>),
    OfValue,
}

/// An `onevent` handler or a `sub`. Its body extends to the next `onevent` or `sub`, or to the end of the program.
#[derive(Debug)]
pub struct Section<'a> {
    pub is_sub: bool,
    pub name: Name<'a>,
    pub body: Vec<Statement<'a>>,
}

#[derive(Debug)]
pub struct Statement<'a> {
    /// The location of the statement's first token.
    pub span: Span,
    pub kind: StatementKind<'a>,
}

#[derive(Debug)]
pub enum StatementKind<'a> {
    /// An assignment: `target = value`, or a compound assignment such as `target += value` if `operator` is set.
    Assign {
        target: Expression<'a>,
        operator: Option<Binary>,
        value: Expression<'a>,
    },
    IncrementOrDecrement {
        target: Expression<'a>,
        operator: Binary,
    },
    /// An `if` statement with its `elseif` and `else` branches, or a `when` statement if `on_edge` is true.
    If {
        on_edge: bool,
        branches: Vec<Guarded<'a>>,
        otherwise: Option<Vec<Statement<'a>>>,
    },
    While(Guarded<'a>),
    For(Box<ForLoop<'a>>),
    Emit {
        event: usize,
        arguments: Option<Expression<'a>>,
        may_be_fewer: bool,
    },
    Call {
        function: Name<'a>,
        arguments: Vec<Expression<'a>>,
    },
    CallSub(Name<'a>),
    Return,
}

#[derive(Debug)]
pub struct Guarded<'a> {
    pub condition: Expression<'a>,
    pub body: Vec<Statement<'a>>,
}

#[derive(Debug)]
pub struct ForLoop<'a> {
    pub counter: Expression<'a>,
    pub first: Expression<'a>,
    pub last: Expression<'a>,
    pub step: Option<Expression<'a>>,
    pub body: Vec<Statement<'a>>,
}

#[derive(Debug)]
pub struct Expression<'a> {
    pub span: Span,
    /// The height of this expression's tree: the number of levels of operators and brackets below this node.
    pub height: usize,
    pub kind: ExpressionKind<'a>,
}

#[derive(Debug)]
pub enum ExpressionKind<'a> {
    Number(i32),
    Name(Name<'a>),
    Element(Name<'a>, Box<Expression<'a>>),
    Slice(Name<'a>, Box<[Expression<'a>; 2]>),
    List(Vec<Expression<'a>>),
    Unary(Unary, Box<Expression<'a>>),
    Binary(Binary, Box<[Expression<'a>; 2]>),
}

/// How deep blocks and expressions may nest, so that no source can exhaust the compiler's stack.
pub const MAX_NESTING: usize = 200;
