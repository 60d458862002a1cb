//! Comment groups, formed and read as `go/parser` and `go/ast` do.

use std::ops::Range;

use super::lexer::{Cursor, Lexer, Parsed, RawComment, Token};
use crate::source::Position;

/// What both markers start with.
pub(super) const MARKER_STEM: &str = "k8s:openapi-";

/// A group of adjacent comments, as written.
#[derive(Clone, Debug)]
pub(crate) struct Comment {
    pub raw: Box<str>,
    pub position: Position,
}

impl Comment {
    /// Each line without its comment signs, and where it starts in the file.
    pub fn placed_lines(&self) -> Vec<(Position, &str)> {
        let mut lines = Vec::new();
        let mut cursor = Cursor::new(&self.raw, self.position);
        let mut at = 0;
        while let Some(start) = self.raw[at..].find('/').map(|gap| at + gap) {
            let rest = self.raw.get(start + 2..).unwrap_or_default();
            if self.raw[start..].starts_with("//") {
                let line = rest.split('\n').next().unwrap_or_default();
                if !is_directive(line) {
                    lines.push((cursor.at(start), line.strip_prefix(' ').unwrap_or(line)));
                }
                at = start + 2 + line.len();
            } else {
                let block = rest.split("*/").next().unwrap_or_default();
                let mut line_start = start + 2;
                for (index, line) in block.split('\n').enumerate() {
                    lines.push((cursor.at(if index == 0 { start } else { line_start }), line));
                    line_start += line.len() + 1;
                }
                at = start + block.len() + 4;
            }
        }
        lines.into_iter().map(|(position, line)| (position, line.trim_end_matches([' ', '\t', '\r']))).collect()
    }

    /// The lines as generators get them: no blank line at either end, and never two in a row.
    pub fn lines(&self) -> Vec<&str> {
        let mut lines: Vec<_> =
            self.placed_lines().into_iter().map(|(_, line)| line).skip_while(|line| line.is_empty()).collect();
        lines.dedup_by(|line, before| line.is_empty() && before.is_empty());
        lines.pop_if(|line| line.is_empty());
        lines
    }

    pub fn may_hold_marker(&self) -> bool {
        self.raw.contains(MARKER_STEM)
    }
}

/// `//go:build` and its kin, which `go/ast` leaves out of a comment's text.
fn is_directive(line: &str) -> bool {
    let plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    let word = line.bytes().take_while(|&byte| plain(byte)).count();
    let tool = word > 0 && matches!(line.as_bytes()[word..], [b':', next, ..] if plain(next));
    tool || ["line ", "extern ", "export "].iter().any(|start| line.starts_with(start))
}

struct Group {
    span: Range<usize>,
    position: Position,
    end_line: u32,
    trailing: bool,
    after_token: usize,
}

/// The comment groups of some text.
pub(super) struct Comments<'a> {
    text: &'a str,
    groups: Vec<Group>,
}

impl<'a> Comments<'a> {
    pub fn new(text: &'a str, start: Position, comments: &[RawComment]) -> Self {
        let mut cursor = Cursor::new(text, start);
        let mut groups: Vec<Group> = Vec::new();
        for comment in comments {
            let position = cursor.at(comment.span.start);
            let is_block = text.as_bytes()[comment.span.start + 1] == b'*';
            let end_line = if is_block { cursor.at(comment.span.end).line } else { position.line };
            match groups.last_mut() {
                // A group that trails code does not go on to the next line.
                Some(group)
                    if group.after_token == comment.after_token
                        && position.line <= group.end_line + u32::from(!group.trailing) =>
                {
                    (group.span.end, group.end_line) = (comment.span.end, end_line);
                }
                _ => {
                    let RawComment { span, trailing, after_token } = comment;
                    groups.push(Group {
                        span: span.clone(),
                        position,
                        end_line,
                        trailing: *trailing,
                        after_token: *after_token,
                    });
                }
            }
        }
        Self { text, groups }
    }

    /// The generator's idea of a doc comment: whichever group ends on the line above, even one that trails code.
    pub fn above(&self, line: u32) -> Option<Comment> {
        let earlier = &self.groups[..self.groups.partition_point(|group| group.end_line < line)];
        earlier.last().filter(|group| group.end_line + 1 == line).map(|group| self.comment(group))
    }

    fn comment(&self, group: &Group) -> Comment {
        Comment { raw: self.text[group.span.clone()].into(), position: group.position }
    }
}

/// A comment that mentions a marker, anywhere in a file.
#[derive(Debug)]
pub(crate) struct MarkerComment {
    pub comment: Comment,
    pub end_line: u32,
    /// Code precedes it on its line.
    pub trailing: bool,
    /// The line of the next code, if there is any.
    pub next_code_line: Option<u32>,
    /// The next code is `type (`.
    pub before_type_group: bool,
    pub before_import: bool,
    /// It is in no bracket.
    pub is_top_level: bool,
}

pub(super) fn marker_comments(text: &str) -> Parsed<Vec<MarkerComment>> {
    let mut lexer = Lexer::new(text, 0..text.len());
    let tokens = lexer.tokens()?;
    let comments = Comments::new(text, Position::START, &lexer.comments);
    let mut cursor = Cursor::new(text, Position::START);
    let marked = comments.groups.iter().filter(|group| text[group.span.clone()].contains(MARKER_STEM));
    let (mut next, mut depth) = (&tokens[..], 0);
    let describe = |group: &Group| {
        let passed;
        (passed, next) = next.split_at(next.partition_point(|token| token.start < group.span.end));
        depth += passed.iter().map(Token::nesting).sum::<isize>();
        MarkerComment {
            comment: comments.comment(group),
            end_line: group.end_line,
            trailing: group.trailing,
            next_code_line: next.first().map(|token| cursor.at(token.start).line),
            before_import: next.first().is_some_and(|token| lexer.text_of(*token) == "import"),
            is_top_level: depth == 0,
            before_type_group: matches!(next, [first, second, ..] if lexer.text_of(*first) == "type" && second.is(b'(')),
        }
    };
    Ok(marked.map(describe).collect())
}
