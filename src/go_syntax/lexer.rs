//! Go's tokens, as far as the splitter and the expression reader need them.

use std::ops::Range;

use memchr::{memchr, memchr3, memmem};

use crate::source::{MAX_DEPTH, Position, Unreadable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// An identifier or a keyword.
    Name,
    Number,
    String,
    Rune,
    /// One byte of an operator or a bracket.
    Punct(u8),
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
    /// No other token precedes it on its line.
    pub starts_line: bool,
}

impl Token {
    pub fn is(&self, punct: u8) -> bool {
        self.kind == Kind::Punct(punct)
    }

    /// 1 for a bracket that opens, -1 for one that closes.
    pub fn nesting(&self) -> isize {
        match self.kind {
            Kind::Punct(b'(' | b'[' | b'{') => 1,
            Kind::Punct(b')' | b']' | b'}') => -1,
            _ => 0,
        }
    }
}

#[derive(Debug)]
pub(crate) struct SyntaxError {
    pub offset: usize,
    pub cause: String,
}

impl SyntaxError {
    pub fn new(offset: usize, cause: impl Into<String>) -> Self {
        Self { offset, cause: cause.into() }
    }

    pub fn too_deep(offset: usize) -> Self {
        Self::new(offset, format!("is nested deeper than the limit of {MAX_DEPTH} levels"))
    }

    /// Places the error, given the text that its offset counts in and where that text starts.
    pub fn within(self, text: &str, start: Position) -> Unreadable {
        Unreadable::new(start.after(&text.as_bytes()[..self.offset]), self.cause)
    }
}

pub(crate) type Parsed<T> = Result<T, SyntaxError>;

/// One `//` or `/* */` comment.
pub(super) struct RawComment {
    pub span: Range<usize>,
    /// Code precedes it on its line.
    pub trailing: bool,
    /// The end of the token before it, which tells whether code lies between two comments.
    pub after_token: usize,
}

pub(crate) struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// The comments passed so far, but for those in skipped brackets.
    pub(super) comments: Vec<RawComment>,
    fresh: bool,
}

/// Bytes that matter while brackets are skipped.
static STOPS: [bool; 256] = {
    let (mut table, mut index, stops) = ([false; 256], 0, b"()[]{}\"`'/<");
    while index < stops.len() {
        table[stops[index] as usize] = true;
        index += 1;
    }
    table
};

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80
}

impl<'a> Lexer<'a> {
    /// Reads `span` of `text`; offsets count from the start of `text`.
    pub fn new(text: &'a str, span: Range<usize>) -> Self {
        Self { text: &text[..span.end], at: span.start, comments: Vec::new(), fresh: span.start == 0 }
    }

    pub fn text_of(&self, token: Token) -> &'a str {
        &self.text[token.start..token.end]
    }

    pub fn next(&mut self) -> Parsed<Token> {
        let bytes = self.text.as_bytes();
        let after_token = self.at;
        let mut starts_line = std::mem::take(&mut self.fresh);
        loop {
            let start = self.at;
            let Some(&byte) = bytes.get(start) else {
                return Ok(Token { kind: Kind::End, start, end: start, starts_line });
            };
            let (kind, end) = match byte {
                b' ' | b'\t' | b'\r' | b'\n' => {
                    starts_line |= byte == b'\n';
                    self.at += 1 + bytes[start + 1..].iter().take_while(|&&byte| byte == b'\t').count();
                    continue;
                }
                b'/' if matches!(bytes.get(start + 1), Some(b'/' | b'*')) => {
                    self.at = self.comment_end(start)?;
                    self.comments.push(RawComment { span: start..self.at, trailing: !starts_line, after_token });
                    starts_line |= bytes[start + 1] == b'*' && bytes[start..self.at].contains(&b'\n');
                    continue;
                }
                b'"' | b'`' => (Kind::String, self.literal_end(start)?),
                b'\'' => (Kind::Rune, self.literal_end(start)?),
                b'0'..=b'9' => (Kind::Number, self.number_end(start)),
                _ if is_name_byte(byte) => {
                    (Kind::Name, start + bytes[start..].iter().take_while(|&&byte| is_name_byte(byte)).count())
                }
                _ => {
                    self.refuse_conflict(start)?;
                    (Kind::Punct(byte), start + 1)
                }
            };
            self.at = end;
            return Ok(Token { kind, start, end, starts_line });
        }
    }

    /// Every token that is left.
    pub fn tokens(&mut self) -> Parsed<Vec<Token>> {
        let mut tokens = Vec::new();
        loop {
            match self.next()? {
                Token { kind: Kind::End, .. } => return Ok(tokens),
                token => tokens.push(token),
            }
        }
    }

    /// Moves past the bracket that closes `open`, the token just read, and returns the new offset.
    pub fn skip_brackets(&mut self, open: Token) -> Parsed<usize> {
        let bytes = self.text.as_bytes();
        let mut opened = [0; MAX_DEPTH];
        let mut depth = 0;
        let mut at = open.start;
        while let Some(distance) = bytes[at..].iter().position(|&byte| STOPS[byte as usize]) {
            at += distance;
            match bytes[at] {
                b'(' | b'[' | b'{' => {
                    *opened.get_mut(depth).ok_or_else(|| SyntaxError::too_deep(at))? = bytes[at];
                    depth += 1;
                    at += 1;
                }
                close @ (b')' | b']' | b'}') => {
                    if depth == 0 || !matches!((opened[depth - 1], close), (b'(', b')') | (b'[', b']') | (b'{', b'}')) {
                        return Err(SyntaxError::new(at, format!("has a `{}` that closes nothing", close as char)));
                    }
                    depth -= 1;
                    at += 1;
                    if depth == 0 {
                        self.at = at;
                        return Ok(at);
                    }
                }
                b'/' if matches!(bytes.get(at + 1), Some(b'/' | b'*')) => at = self.comment_end(at)?,
                b'"' | b'`' | b'\'' => at = self.literal_end(at)?,
                _ => {
                    self.refuse_conflict(at)?;
                    at += 1;
                }
            }
        }
        let cause = format!("has a `{}` that is never closed; is the file cut off?", bytes[open.start] as char);
        Err(SyntaxError::new(open.start, cause))
    }

    fn refuse_conflict(&self, at: usize) -> Parsed<()> {
        let bytes = self.text.as_bytes();
        if bytes[at] == b'<' && bytes[at..].starts_with(b"<<<<<<<") {
            return Err(SyntaxError::new(at, "holds a merge conflict marker; resolve the conflict"));
        }
        Ok(())
    }

    fn comment_end(&self, start: usize) -> Parsed<usize> {
        let rest = &self.text.as_bytes()[start + 2..];
        if self.text.as_bytes()[start + 1] == b'/' {
            return Ok(start + 2 + memchr(b'\n', rest).unwrap_or(rest.len()));
        }
        let length = memmem::find(rest, b"*/");
        length
            .map(|length| start + length + 4)
            .ok_or_else(|| SyntaxError::new(start, "has a comment that is never closed"))
    }

    fn literal_end(&self, start: usize) -> Parsed<usize> {
        let bytes = self.text.as_bytes();
        let quote = bytes[start];
        let unclosed = || SyntaxError::new(start, "has a string or rune that is never closed");
        let mut at = start + 1;
        if quote == b'`' {
            return memchr(quote, &bytes[at..]).map(|length| at + length + 1).ok_or_else(unclosed);
        }
        loop {
            at += bytes.get(at..).and_then(|rest| memchr3(quote, b'\\', b'\n', rest)).ok_or_else(unclosed)?;
            match bytes[at] {
                b'\\' => at += 2,
                b'\n' => return Err(unclosed()),
                _ => return Ok(at + 1),
            }
        }
    }

    fn number_end(&self, start: usize) -> usize {
        let bytes = self.text.as_bytes();
        let exponent: &[u8] = if matches!(bytes.get(start + 1), Some(b'x' | b'X')) { b"pP" } else { b"eE" };
        let continues = |&at: &usize| match bytes[at] {
            b'+' | b'-' => exponent.contains(&bytes[at - 1]),
            byte => byte == b'.' || is_name_byte(byte),
        };
        start + 1 + (start + 1..bytes.len()).take_while(continues).count()
    }
}

/// Gives the positions of offsets that mostly rise, without counting lines twice.
pub(super) struct Cursor<'a> {
    text: &'a [u8],
    start: Position,
    offset: usize,
    position: Position,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, start: Position) -> Self {
        Self { text: text.as_bytes(), start, offset: 0, position: start }
    }

    pub fn at(&mut self, offset: usize) -> Position {
        if offset < self.offset {
            (self.offset, self.position) = (0, self.start);
        }
        self.position = self.position.after(&self.text[self.offset..offset]);
        self.offset = offset;
        self.position
    }
}
