//! A program as it is written, before any name is looked up.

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
    /// What runs once, after the variables have their first values.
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

/// An `onevent` or a `sub`, which lasts until the next one.
#[derive(Debug)]
pub struct Section<'a> {
    pub is_sub: bool,
    pub name: Name<'a>,
    pub body: Vec<Statement<'a>>,
}

#[derive(Debug)]
pub struct Statement<'a> {
    /// Its first token.
    pub span: Span,
    pub kind: StatementKind<'a>,
}

#[derive(Debug)]
pub enum StatementKind<'a> {
    /// With an operator, `target += value` or its kin.
    Assign {
        target: Expression<'a>,
        operator: Option<Binary>,
        value: Expression<'a>,
    },
    Nudge {
        target: Expression<'a>,
        operator: Binary,
    },
    /// An `if` and its `elseif`s, or with `on_edge` a `when`.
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
    /// Levels of operators and brackets below this one.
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
