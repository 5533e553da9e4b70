//! The lexer, which splits source text into tokens.

use nom::bytes::complete::{tag, take_till, take_until, take_while};
use nom::character::complete::{char, multispace0, satisfy};
use nom::combinator::{not, recognize};
use nom::{IResult, Parser};

use super::error::Span;
use super::{CompileError, Mistake};
use crate::aseba::bytecode::Binary;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Name,
    /// A number literal. A decimal literal may be as large as 65535 at this stage, because only the parser knows
    /// whether a minus sign precedes it, and so the parser checks the signed range.
    Number(i32),
    Operator(Binary),
    /// A compound assignment operator, such as `+=` or `*=`.
    Update(Binary),
    /// The operator `++` or `--`.
    IncrementOrDecrement(Binary),
    Assign,
    Tilde,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    Colon,
    Comma,
    Abs,
    Call,
    CallSub,
    Const,
    Do,
    Else,
    ElseIf,
    Emit,
    /// The keyword `_emit`, which may send fewer arguments than the event declares.
    EmitFewer,
    End,
    For,
    If,
    In,
    Not,
    OnEvent,
    Return,
    Step,
    Sub,
    Then,
    Var,
    When,
    While,
    EndOfSource,
}

type Lexed<'a, T> = IResult<&'a str, T, ()>;

pub fn tokenize(source: &str) -> Result<Vec<(Token, Span)>, CompileError> {
    let mut tokens = Vec::with_capacity(source.len() / 4);
    let mut rest = source;
    loop {
        rest = skip_blanks(rest);
        let start = source.len() - rest.len();
        let span = |length| Span {
            start,
            end: start + length,
        };
        let Some(first) = rest.chars().next() else {
            let end = tokens.last().map_or(0, |(_, last): &(Token, Span)| last.end);
            tokens.push((Token::EndOfSource, Span { start: end, end }));
            return Ok(tokens);
        };
        let (token, length) = match word(rest) {
            Ok((_, text)) if first.is_ascii_digit() => (
                number(text).map_err(|problem| problem.at(span(text.len())))?,
                text.len(),
            ),
            Ok((_, text)) => (keyword(text), text.len()),
            Err(_) if first == '#' => return Err(Mistake::OpenComment.at(span(2))),
            Err(_) => symbol(rest).ok_or_else(|| stray(first).at(span(first.len_utf8())))?,
        };
        tokens.push((token, span(length)));
        rest = &rest[length..];
    }
}

fn skip_blanks(mut input: &str) -> &str {
    while let Ok((rest, _)) = multispace0::<_, ()>(input) {
        match comment(rest) {
            Ok((after, _)) => input = after,
            Err(_) => return rest,
        }
    }
    input
}

fn comment(input: &str) -> Lexed<'_, &str> {
    let block = recognize((tag("#*"), take_until("*#"), tag("*#")));
    let line = recognize((char('#'), not(char('*')), take_till(|c| c == '\n' || c == '\r')));
    block.or(line).parse(input)
}

fn word(input: &str) -> Lexed<'_, &str> {
    let begins = |c: char| c.is_alphanumeric() || c == '_';
    recognize((satisfy(begins), take_while(|c| begins(c) || c == '.'))).parse(input)
}

fn number(text: &str) -> Result<Token, Mistake> {
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0b", digits)) => (digits, 2),
        _ => (text, 10),
    };
    let mut value = 0u32;
    for digit in digits.chars() {
        let digit = digit
            .to_digit(radix)
            .ok_or_else(|| Mistake::BadNumber(text.to_owned()))?;
        value = value.saturating_mul(radix).saturating_add(digit);
    }
    let bits = u16::try_from(value).map_err(|_| Mistake::NumberTooLarge(text.to_owned()))?;
    Ok(Token::Number(if radix == 10 {
        bits.into()
    } else {
        (bits as i16).into()
    }))
}

pub fn keyword(text: &str) -> Token {
    match text {
        "abs" => Token::Abs,
        "and" => Token::Operator(Binary::And),
        "call" => Token::Call,
        "callsub" => Token::CallSub,
        "const" => Token::Const,
        "do" => Token::Do,
        "else" => Token::Else,
        "elseif" => Token::ElseIf,
        "emit" => Token::Emit,
        "_emit" => Token::EmitFewer,
        "end" => Token::End,
        "for" => Token::For,
        "if" => Token::If,
        "in" => Token::In,
        "not" => Token::Not,
        "onevent" => Token::OnEvent,
        "or" => Token::Operator(Binary::Or),
        "return" => Token::Return,
        "step" => Token::Step,
        "sub" => Token::Sub,
        "then" => Token::Then,
        "var" => Token::Var,
        "when" => Token::When,
        "while" => Token::While,
        _ => Token::Name,
    }
}

/// The error for a character that cannot begin a token. Unusual spaces and invalid UTF-8 have their own errors, because
/// quoting an invisible character would not help the user.
fn stray(character: char) -> Mistake {
    match character {
        char::REPLACEMENT_CHARACTER => Mistake::NotUtf8,
        _ if character.is_whitespace() => Mistake::SpecialSpace(character),
        _ => Mistake::StrayCharacter(character),
    }
}

/// Matches the longest operator or punctuation mark at the start of `input`. Returns its token and its length in bytes.
fn symbol(input: &str) -> Option<(Token, usize)> {
    let arithmetic = |operator, length: usize| match input.as_bytes().get(length) {
        Some(b'=') => (Token::Update(operator), length + 1),
        _ => (Token::Operator(operator), length),
    };
    Some(match input.as_bytes() {
        [b'+', b'+', ..] => (Token::IncrementOrDecrement(Binary::Add), 2),
        [b'-', b'-', ..] => (Token::IncrementOrDecrement(Binary::Subtract), 2),
        [b'<', b'<', ..] => arithmetic(Binary::ShiftLeft, 2),
        [b'>', b'>', ..] => arithmetic(Binary::ShiftRight, 2),
        [b'=', b'=', ..] => (Token::Operator(Binary::Equal), 2),
        [b'!', b'=', ..] => (Token::Operator(Binary::NotEqual), 2),
        [b'<', b'=', ..] => (Token::Operator(Binary::LessOrEqual), 2),
        [b'>', b'=', ..] => (Token::Operator(Binary::GreaterOrEqual), 2),
        [b'<', ..] => (Token::Operator(Binary::Less), 1),
        [b'>', ..] => (Token::Operator(Binary::Greater), 1),
        [b'+', ..] => arithmetic(Binary::Add, 1),
        [b'-', ..] => arithmetic(Binary::Subtract, 1),
        [b'*', ..] => arithmetic(Binary::Multiply, 1),
        [b'/', ..] => arithmetic(Binary::Divide, 1),
        [b'%', ..] => arithmetic(Binary::Remainder, 1),
        [b'|', ..] => arithmetic(Binary::BitOr, 1),
        [b'^', ..] => arithmetic(Binary::BitXor, 1),
        [b'&', ..] => arithmetic(Binary::BitAnd, 1),
        [b'=', ..] => (Token::Assign, 1),
        [b'~', ..] => (Token::Tilde, 1),
        [b'(', ..] => (Token::OpenParen, 1),
        [b')', ..] => (Token::CloseParen, 1),
        [b'[', ..] => (Token::OpenBracket, 1),
        [b']', ..] => (Token::CloseBracket, 1),
        [b':', ..] => (Token::Colon, 1),
        [b',', ..] => (Token::Comma, 1),
        _ => return None,
    })
}
