//! Cuts Go text into declarations, without parsing them.

use std::ops::Range;

use super::lexer::{Kind, Lexer, Parsed, RawComment, SyntaxError, Token};

/// Keywords that cannot end a declaration, so a line break after one ends nothing.
const OPEN_ENDED: [&str; 9] = ["package", "import", "type", "const", "var", "func", "struct", "interface", "chan"];

/// A declaration, or one entry of a parenthesised group.
pub(super) struct Piece {
    pub span: Range<usize>,
    /// The first word, which for an entry of a group is the group's keyword.
    pub keyword: Range<usize>,
}

#[derive(Default)]
pub(super) struct Split {
    /// For `import`, `type` and `const`, each piece is one specification, without the keyword.
    pub pieces: Vec<Piece>,
    /// The comments between the pieces, in order.
    pub comments: Vec<RawComment>,
}

pub(super) fn split(text: &str) -> Parsed<Split> {
    let mut lexer = Lexer::new(text, 0..text.len());
    let mut pieces = Vec::new();
    let mut token = lexer.next()?;
    while token.kind != Kind::End {
        let keyword = token.start..token.end;
        let mut push = |span| pieces.push(Piece { span, keyword: keyword.clone() });
        token = match lexer.text_of(token) {
            ";" => lexer.next()?,
            "package" | "var" | "func" => take(&mut lexer, token, &mut push)?,
            "import" | "type" | "const" => match lexer.next()? {
                open if open.is(b'(') => take_group(&mut lexer, open, &mut push)?,
                first => take(&mut lexer, first, &mut push)?,
            },
            _ => return Err(SyntaxError::new(token.start, "has text that starts no Go declaration")),
        };
        if token.is(b')') {
            return Err(SyntaxError::new(token.start, "has a `)` that closes nothing"));
        }
    }
    Ok(Split { pieces, comments: lexer.comments })
}

fn take_group(lexer: &mut Lexer, open: Token, push: &mut impl FnMut(Range<usize>)) -> Parsed<Token> {
    let mut token = lexer.next()?;
    loop {
        token = match token.kind {
            Kind::Punct(b')') => return lexer.next(),
            Kind::Punct(b';') => lexer.next()?,
            Kind::End => {
                return Err(SyntaxError::new(open.start, "has a `(` that is never closed; is the file cut off?"));
            }
            _ => take(lexer, token, push)?,
        };
    }
}

/// Takes the piece that starts with `first`, by Go's rule for semicolons, and returns the token after it.
fn take(lexer: &mut Lexer, first: Token, push: &mut impl FnMut(Range<usize>)) -> Parsed<Token> {
    let (mut token, mut end, mut complete) = (first, first.start, false);
    loop {
        if matches!(token.kind, Kind::End | Kind::Punct(b';' | b')')) || (complete && token.starts_line) {
            if !complete {
                return Err(SyntaxError::new(first.start, "has an unfinished declaration; is the file cut off?"));
            }
            push(first.start..end);
            return Ok(token);
        }
        (end, complete) = match token.kind {
            Kind::Punct(b'(' | b'[' | b'{' | b']' | b'}') => (lexer.skip_brackets(token)?, true),
            Kind::Punct(_) => (token.end, false),
            Kind::Name => (token.end, !OPEN_ENDED.contains(&lexer.text_of(token))),
            _ => (token.end, true),
        };
        token = lexer.next()?;
    }
}
