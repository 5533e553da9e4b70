//! Parses expressions by precedence climbing.

use super::{Parsed, Parser};
use crate::aseba::bytecode::{Binary, Unary};
use crate::aseba::compiler::lexer::Token;
use crate::aseba::compiler::syntax::{Expression, ExpressionKind, MAX_NESTING};
use crate::aseba::compiler::{Expected, Mistake, Span};

const COMPARISON: u8 = 3;
const MINUS: Token = Token::Operator(Binary::Subtract);

fn precedence(operator: Binary) -> u8 {
    match operator {
        Binary::Or => 1,
        Binary::And => 2,
        Binary::BitOr => 4,
        Binary::BitXor => 5,
        Binary::BitAnd => 6,
        Binary::ShiftLeft | Binary::ShiftRight => 7,
        Binary::Add | Binary::Subtract => 8,
        Binary::Multiply | Binary::Divide | Binary::Remainder => 9,
        _ => COMPARISON,
    }
}

fn node(span: Span, kind: ExpressionKind<'_>) -> Parsed<Expression<'_>> {
    let children: &[Expression] = match &kind {
        ExpressionKind::Number(_) | ExpressionKind::Name(_) => &[],
        ExpressionKind::Element(_, child) | ExpressionKind::Unary(_, child) => std::slice::from_ref(child),
        ExpressionKind::Slice(_, pair) | ExpressionKind::Binary(_, pair) => &pair[..],
        ExpressionKind::List(items) => items,
    };
    let height = children.iter().map(|child| child.height + 1).max().unwrap_or(0);
    if height > MAX_NESTING {
        Err(Mistake::TooDeep.at(span))
    } else {
        Ok(Expression { span, height, kind })
    }
}

impl<'a> Parser<'a> {
    pub(super) fn condition(&mut self) -> Parsed<Expression<'a>> {
        self.binary_expression(0)
    }

    /// Parses an arithmetic expression. Comparisons and logical operators are accepted only inside parentheses.
    pub(super) fn value(&mut self) -> Parsed<Expression<'a>> {
        self.binary_expression(COMPARISON + 1)
    }

    pub(super) fn values(&mut self) -> Parsed<Vec<Expression<'a>>> {
        let mut values = vec![self.value()?];
        while self.accept(Token::Comma) {
            values.push(self.value()?);
        }
        Ok(values)
    }

    pub(super) fn list(&mut self, start: Span) -> Parsed<Expression<'a>> {
        let mut items = Vec::new();
        loop {
            // A nested list is a complete item of the outer list, so no operator may follow it.
            items.push(if self.peek() == Token::OpenBracket {
                self.nested(Self::operand)?
            } else {
                self.value()?
            });
            if !self.accept(Token::Comma) {
                return node(start.to(items[items.len() - 1].span), ExpressionKind::List(items));
            }
        }
    }

    pub(super) fn variable(&mut self) -> Parsed<Expression<'a>> {
        let name = self.name()?;
        if !self.accept(Token::OpenBracket) {
            return node(name.span, ExpressionKind::Name(name));
        }
        let first = self.value()?;
        let kind = if self.accept(Token::Colon) {
            ExpressionKind::Slice(name, Box::new([first, self.value()?]))
        } else {
            ExpressionKind::Element(name, Box::new(first))
        };
        node(
            name.span.to(self.expect(Token::CloseBracket, Expected::Word("]"))?),
            kind,
        )
    }

    pub(super) fn loop_bound(&mut self) -> Parsed<Expression<'a>> {
        match (self.peek(), self.peek_ahead(1)) {
            (Token::Number(_), _) | (MINUS, Token::Number(0..)) => self.number(),
            (Token::Name, _) => self.name().and_then(|name| node(name.span, ExpressionKind::Name(name))),
            _ => Err(self.unexpected(Expected::Constant)),
        }
    }

    fn binary_expression(&mut self, lowest: u8) -> Parsed<Expression<'a>> {
        let mut left = if lowest <= COMPARISON && self.peek() == Token::Not {
            self.negation()?
        } else {
            self.nested(Self::operand)?
        };
        while let Token::Operator(operator) = self.peek()
            && precedence(operator) >= lowest
        {
            self.take();
            let right = self.binary_expression(precedence(operator) + 1)?;
            left = node(
                left.span.to(right.span),
                ExpressionKind::Binary(operator, Box::new([left, right])),
            )?;
        }
        Ok(left)
    }

    fn negation(&mut self) -> Parsed<Expression<'a>> {
        let start = self.span();
        let mut negated = false;
        while self.accept(Token::Not) {
            negated = !negated;
        }
        let inner = self.binary_expression(COMPARISON)?;
        if negated {
            node(start.to(inner.span), ExpressionKind::Unary(Unary::Not, Box::new(inner)))
        } else {
            Ok(inner)
        }
    }

    fn operand(&mut self) -> Parsed<Expression<'a>> {
        let start = self.span();
        let operator = match (self.peek(), self.peek_ahead(1)) {
            (Token::Number(_), _) | (MINUS, Token::Number(_)) => return self.number(),
            (Token::Name, _) => return self.variable(),
            (Token::OpenParen, _) => {
                self.take();
                let inner = self.condition()?;
                return Ok(Expression {
                    span: start.to(self.expect(Token::CloseParen, Expected::Word(")"))?),
                    ..inner
                });
            }
            (Token::OpenBracket, _) => {
                self.take();
                let list = self.list(start)?;
                return Ok(Expression {
                    span: start.to(self.expect(Token::CloseBracket, Expected::Either(",", "]"))?),
                    ..list
                });
            }
            (MINUS, _) => Unary::Negate,
            (Token::Tilde, _) => Unary::Invert,
            (Token::Abs, _) => Unary::Abs,
            _ => return Err(self.unexpected(Expected::Value)),
        };
        self.take();
        let inner = self.nested(Self::operand)?;
        node(start.to(inner.span), ExpressionKind::Unary(operator, Box::new(inner)))
    }

    fn number(&mut self) -> Parsed<Expression<'a>> {
        let start = self.span();
        let sign = if self.accept(MINUS) { -1 } else { 1 };
        let (Token::Number(digits), end) = self.take() else {
            unreachable!("the caller saw a number")
        };
        let span = start.to(end);
        match i16::try_from(sign * digits) {
            Ok(value) => node(span, ExpressionKind::Number(value.into())),
            Err(_) => Err(Mistake::NumberTooLarge(span.of(self.source).to_owned()).at(span)),
        }
    }
}
