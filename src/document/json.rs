//! Strict JSON. Several values may follow one another, as kubectl allows.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::{Fault, Member, Node, Span, Value};
use crate::source::MAX_DEPTH;

const STRICT: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) fn parse(text: &str) -> Result<Vec<Node<'_>>, Fault> {
    let mut reader = Reader { scanner: Scanner::new(text, &STRICT), members: Vec::new(), items: Vec::new() };
    let mut roots = Vec::new();
    while let Some(token) = reader.scan()? {
        roots.push(reader.node(token, 0)?);
    }
    Ok(roots)
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    /// The children of every open collection, so that each is allocated once, at its final size.
    members: Vec<Member<'a>>,
    items: Vec<Node<'a>>,
}

impl<'a> Reader<'a> {
    fn scan(&mut self) -> Result<Option<Token<'a>>, Fault> {
        self.scanner.scan().map_err(|error| invalid(error.range().start, &error.kind().to_string().to_lowercase()))
    }

    fn next(&mut self) -> Result<Token<'a>, Fault> {
        self.scan()?.ok_or_else(|| invalid(self.scanner.token_end(), "the text ends too early; is the file cut off?"))
    }

    fn span(&self) -> Span {
        Span::new(self.scanner.token_start(), self.scanner.token_end())
    }

    fn expected(&self, what: &str, found: &Token) -> Fault {
        let cause = match found {
            Token::CommentLine(_) | Token::CommentBlock(_) => "comments are not allowed".to_owned(),
            _ => format!("expected {what}"),
        };
        invalid(self.scanner.token_start(), &cause)
    }

    fn node(&mut self, token: Token<'a>, depth: usize) -> Result<Node<'a>, Fault> {
        let start = self.scanner.token_start();
        let value = match token {
            Token::OpenBrace | Token::OpenBracket if depth == MAX_DEPTH => return Err(Fault::too_deep(start)),
            Token::OpenBrace => {
                let first = self.members.len();
                self.list(&Token::CloseBrace, |reader, token| reader.member(token, depth + 1))?;
                Value::Object(self.members.drain(first..).collect())
            }
            Token::OpenBracket => {
                let first = self.items.len();
                self.list(&Token::CloseBracket, |reader, token| {
                    reader.node(token, depth + 1).map(|item| reader.items.push(item))
                })?;
                Value::Array(self.items.drain(first..).collect())
            }
            Token::String(text) => Value::String(text),
            Token::Number(digits) => Value::Number(digits.parse().map_err(|_| invalid(start, "number out of range"))?),
            Token::Boolean(flag) => Value::Bool(flag),
            Token::Null => Value::Null,
            other => return Err(self.expected("a value", &other)),
        };
        Ok(Node { span: Span::new(start, self.scanner.token_end()), value })
    }

    fn member(&mut self, token: Token<'a>, depth: usize) -> Result<(), Fault> {
        let Token::String(key) = token else { return Err(self.expected("a key in double quotes", &token)) };
        let key_span = self.span();
        match self.next()? {
            Token::Colon => {}
            other => return Err(self.expected("`:`", &other)),
        }
        let token = self.next()?;
        let value = self.node(token, depth)?;
        self.members.push(Member { key, key_span, value });
        Ok(())
    }

    /// Reads entries with commas between them, up to `close`.
    fn list(&mut self, close: &Token, entry: impl Fn(&mut Self, Token<'a>) -> Result<(), Fault>) -> Result<(), Fault> {
        let mut token = self.next()?;
        while token != *close {
            entry(self, token)?;
            token = match self.next()? {
                Token::Comma => {
                    let comma = self.scanner.token_start();
                    Some(self.next()?).filter(|next| next != close).ok_or_else(|| invalid(comma, "trailing comma"))?
                }
                other if other == *close => other,
                other => return Err(self.expected(&format!("`,` or `{}`", close.as_str()), &other)),
            };
        }
        Ok(())
    }
}

fn invalid(offset: usize, cause: &str) -> Fault {
    Fault::new(offset, format!("is not valid JSON: {cause}"))
}
