//! The parser, which turns tokens into declarations and statements. The submodule `expression` parses expressions.

mod expression;

use super::definitions::Definitions;
use super::lexer::Token;
use super::syntax::{
    Declaration, ForLoop, Guarded, MAX_NESTING, Name, Program, Section, Size, Statement, StatementKind,
};
use super::{CompileError, Expected, Mistake, NameKind, Span};
use crate::aseba::bytecode::Binary;

type Parsed<T> = Result<T, CompileError>;

struct Parser<'a> {
    source: &'a str,
    /// The program's tokens. The last is always [`Token::EndOfSource`], which the parser never consumes.
    tokens: &'a [(Token, Span)],
    position: usize,
    nesting: usize,
    /// The network's events and constants. Line breaks are not significant in Aseba, so the parser needs an event's
    /// definition to know whether arguments follow `emit`.
    definitions: &'a Definitions,
}

pub fn parse<'a>(source: &'a str, tokens: &'a [(Token, Span)], definitions: &'a Definitions) -> Parsed<Program<'a>> {
    let mut parser = Parser {
        source,
        tokens,
        position: 0,
        nesting: 0,
        definitions,
    };
    let mut program = Program::default();
    while parser.accept(Token::Const) {
        let name = parser.name()?;
        parser.expect(Token::Assign, Expected::Word("="))?;
        program.constants.push((name, parser.value()?));
    }
    while parser.accept(Token::Var) {
        program.variables.push(parser.declaration()?);
    }
    program.start = parser.section_body()?;
    while parser.peek() != Token::EndOfSource {
        let is_sub = parser.take().0 == Token::Sub;
        program.sections.push(Section {
            is_sub,
            name: parser.name()?,
            body: parser.section_body()?,
        });
    }
    Ok(program)
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token {
        self.tokens[self.position].0
    }

    fn peek_ahead(&self, distance: usize) -> Token {
        self.tokens
            .get(self.position + distance)
            .map_or(Token::EndOfSource, |(token, _)| *token)
    }

    fn span(&self) -> Span {
        self.tokens[self.position].1
    }

    fn take(&mut self) -> (Token, Span) {
        let taken = self.tokens[self.position];
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        taken
    }

    fn accept(&mut self, token: Token) -> bool {
        let found = self.peek() == token;
        if found {
            self.take();
        }
        found
    }

    fn expect(&mut self, token: Token, expected: Expected) -> Parsed<Span> {
        if self.peek() == token {
            Ok(self.take().1)
        } else {
            Err(self.unexpected(expected))
        }
    }

    fn unexpected(&self, expected: Expected) -> CompileError {
        let found = match self.peek() {
            Token::EndOfSource => None,
            _ => Some(self.span().of(self.source).to_owned()),
        };
        Mistake::Unexpected { expected, found }.at(self.span())
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return Err(Mistake::TooDeep.at(self.span()));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    fn name(&mut self) -> Parsed<Name<'a>> {
        let span = self.expect(Token::Name, Expected::Name)?;
        Ok(Name {
            text: span.of(self.source),
            span,
        })
    }

    fn declaration(&mut self) -> Parsed<Declaration<'a>> {
        let name = self.name()?;
        let size = if !self.accept(Token::OpenBracket) {
            Size::One
        } else if self.accept(Token::CloseBracket) {
            Size::OfValue
        } else {
            let size = self.value()?;
            self.expect(Token::CloseBracket, Expected::Word("]"))?;
            Size::Given(size)
        };
        if !self.accept(Token::Assign) {
            return Ok(Declaration {
                name,
                size,
                value: None,
            });
        }
        // Older Aseba programs list an array's initial values without brackets, as in `var a[2] = 1, 2`.
        let sign = usize::from(self.peek() == Token::Operator(Binary::Subtract));
        let is_bare_list = self.peek_ahead(sign + 1) == Token::Comma;
        let value = if is_bare_list {
            self.list(self.span())?
        } else {
            self.value()?
        };
        Ok(Declaration {
            name,
            size,
            value: Some(value),
        })
    }

    fn section_body(&mut self) -> Parsed<Vec<Statement<'a>>> {
        let mut body = Vec::new();
        while !matches!(self.peek(), Token::OnEvent | Token::Sub | Token::EndOfSource) {
            body.push(self.statement()?);
        }
        Ok(body)
    }

    /// Parses the statements of a block, up to its `end`, `else` or `elseif`. `opening` is the keyword that began the
    /// block, which is reported if the block is never closed.
    fn block(&mut self, opening: Span) -> Parsed<Vec<Statement<'a>>> {
        let mut body = Vec::new();
        loop {
            match self.peek() {
                Token::End | Token::Else | Token::ElseIf => return Ok(body),
                Token::OnEvent | Token::Sub | Token::EndOfSource => {
                    return Err(Mistake::OpenBlock(opening.of(self.source).to_owned()).at(opening));
                }
                _ => body.push(self.nested(Self::statement)?),
            }
        }
    }

    fn statement(&mut self) -> Parsed<Statement<'a>> {
        let span = self.span();
        let parse: fn(&mut Self) -> Parsed<StatementKind<'a>> = match self.peek() {
            Token::Name => Self::assignment,
            Token::If | Token::When => Self::conditional,
            Token::While => Self::while_loop,
            Token::For => Self::for_loop,
            Token::Emit | Token::EmitFewer => Self::emit,
            Token::Call => Self::call,
            Token::CallSub => |parser| {
                parser.take();
                Ok(StatementKind::CallSub(parser.name()?))
            },
            Token::Return => |parser| {
                parser.take();
                Ok(StatementKind::Return)
            },
            Token::Var | Token::Const => return Err(Mistake::LateDeclaration.at(span)),
            _ => return Err(self.unexpected(Expected::Statement)),
        };
        Ok(Statement {
            span,
            kind: parse(self)?,
        })
    }

    fn assignment(&mut self) -> Parsed<StatementKind<'a>> {
        let target = self.value()?;
        let operator = match self.peek() {
            Token::Assign => None,
            Token::Update(operator) => Some(operator),
            Token::IncrementOrDecrement(operator) => {
                self.take();
                return Ok(StatementKind::IncrementOrDecrement { target, operator });
            }
            Token::OpenParen => return Err(self.unexpected(Expected::AssignmentOrCall)),
            _ => return Err(self.unexpected(Expected::Word("="))),
        };
        self.take();
        Ok(StatementKind::Assign {
            target,
            operator,
            value: self.value()?,
        })
    }

    fn guarded(&mut self, opening: Span, keyword: Token) -> Parsed<Guarded<'a>> {
        let condition = self.condition()?;
        let expected = match (self.peek(), keyword) {
            (Token::Assign, _) => Expected::Comparison,
            (_, Token::Then) => Expected::Word("then"),
            _ => Expected::Word("do"),
        };
        self.expect(keyword, expected)?;
        Ok(Guarded {
            condition,
            body: self.block(opening)?,
        })
    }

    fn conditional(&mut self) -> Parsed<StatementKind<'a>> {
        let (token, opening) = self.take();
        let on_edge = token == Token::When;
        let mut branches = vec![self.guarded(opening, if on_edge { Token::Do } else { Token::Then })?];
        while !on_edge && self.accept(Token::ElseIf) {
            branches.push(self.guarded(opening, Token::Then)?);
        }
        let otherwise = if !on_edge && self.accept(Token::Else) {
            Some(self.block(opening)?)
        } else {
            None
        };
        self.expect(Token::End, Expected::Word("end"))?;
        Ok(StatementKind::If {
            on_edge,
            branches,
            otherwise,
        })
    }

    fn while_loop(&mut self) -> Parsed<StatementKind<'a>> {
        let opening = self.take().1;
        let guarded = self.guarded(opening, Token::Do)?;
        self.expect(Token::End, Expected::Word("end"))?;
        Ok(StatementKind::While(guarded))
    }

    fn for_loop(&mut self) -> Parsed<StatementKind<'a>> {
        let opening = self.take().1;
        let counter = self.variable()?;
        self.expect(Token::In, Expected::Word("in"))?;
        let first = self.loop_bound()?;
        self.expect(Token::Colon, Expected::Word(":"))?;
        let last = self.loop_bound()?;
        let step = if self.accept(Token::Step) {
            Some(self.loop_bound()?)
        } else {
            None
        };
        self.expect(Token::Do, Expected::Word("do"))?;
        let body = self.block(opening)?;
        self.expect(Token::End, Expected::Word("end"))?;
        Ok(StatementKind::For(Box::new(ForLoop {
            counter,
            first,
            last,
            step,
            body,
        })))
    }

    fn emit(&mut self) -> Parsed<StatementKind<'a>> {
        let may_be_fewer = self.take().0 == Token::EmitFewer;
        let name = self.name()?;
        let events = &self.definitions.events;
        let event = events
            .iter()
            .rposition(|(known, _)| known == name.text)
            .ok_or_else(|| {
                Mistake::unknown(
                    NameKind::UserEvent,
                    name.text,
                    events.iter().map(|(known, _)| known.as_str()),
                )
                .at(name.span)
            })?;
        let arguments = if events[event].1 > 0 { Some(self.value()?) } else { None };
        Ok(StatementKind::Emit {
            event,
            arguments,
            may_be_fewer,
        })
    }

    fn call(&mut self) -> Parsed<StatementKind<'a>> {
        self.take();
        let function = self.name()?;
        self.expect(Token::OpenParen, Expected::Word("("))?;
        let arguments = if self.peek() == Token::CloseParen {
            Vec::new()
        } else {
            self.values()?
        };
        self.expect(Token::CloseParen, Expected::Either(",", ")"))?;
        Ok(StatementKind::Call { function, arguments })
    }
}
