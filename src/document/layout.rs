//! Writes new text in the manner of the text around it.

use std::ops::Range;

use serde::Serialize;
use serde_json::Value as Json;
use serde_json::ser::{PrettyFormatter, Serializer};

use super::{Document, Format, Member, Node, Span, Value, render};
use crate::source::newline_of;

/// A member of an object or, without a key, an item of an array.
pub(super) struct Entry<'v> {
    pub key: Option<&'v str>,
    pub value: &'v Json,
}

type Edit = (Span, String);

pub(super) struct Layout<'a> {
    pub text: &'a str,
    pub format: Format,
    newline: &'static str,
    /// One step of indentation.
    step: &'a str,
    /// Whether `{"a": 1, "b": 2}` has its spaces.
    is_spaced: bool,
}

impl<'a> Layout<'a> {
    pub fn of(document: &Document<'a>) -> Self {
        let Document { text, format, .. } = *document;
        let indents = text.lines().filter(|line| !line.trim_start().starts_with('#') && !line.trim().is_empty());
        let step = indents.map(|line| &line[..line.len() - line.trim_start().len()]).find(|indent| !indent.is_empty());
        let first = document.roots.first().and_then(|root| root.members().first());
        let is_spaced =
            format == Format::Yaml || first.is_none_or(|first| first.value.span.start > first.key_span.end + 1);
        Self { text, format, newline: newline_of(text), step: step.unwrap_or("  "), is_spaced }
    }

    /// Replaces a scalar with a string, in the same quotes.
    pub fn requote(&self, span: Span, wanted: &str) -> Option<Edit> {
        let old = self.text.get(span.range()).filter(|old| !old.is_empty())?;
        let is_tame = !wanted.contains(char::is_control);
        let new = match old.as_bytes()[0] {
            b'\'' if is_tame => format!("'{}'", wanted.replace('\'', "''")),
            b'"' => Json::from(wanted).to_string(),
            // The one line of a block scalar, which is how YAML writers fold a long reference.
            _ if is_tame
                && self.text[..span.start as usize].trim_end().ends_with(['>', '|', '-'])
                && old.ends_with('\n') =>
            {
                return Some((span, old.replacen(old.trim(), wanted, 1)));
            }
            _ if self.format == Format::Yaml && is_plain(wanted) => wanted.to_owned(),
            _ => Json::from(wanted).to_string(),
        };
        Some((span, new))
    }

    /// From a member's key to the end of its value, or of the alias that stands for it.
    pub fn member_span(&self, member: &Member) -> Option<Span> {
        let (start, key_end) = (member.key_span.start as usize, member.key_span.end as usize);
        let end = if member.value.span.start >= member.key_span.end {
            self.text.get(..member.value.span.end as usize)?.trim_end().len()
        } else {
            let star = key_end + self.text.get(key_end..)?.find('*')?;
            star + self.text[star..].find([' ', '\t', '\r', '\n', ',', '}']).unwrap_or(self.text.len() - star)
        };
        Some(Span::new(start, end.max(key_end)))
    }

    /// An item, with its dash if it has one.
    pub fn item_span(&self, array: &Node, item: &Node) -> Option<Span> {
        if self.is_flow(array) {
            return Some(item.span);
        }
        let dash = self.text.get(..item.span.start as usize)?.trim_end().strip_suffix('-')?.len();
        Some(Span::new(dash, item.span.end as usize))
    }

    /// Puts `new` in the place of some of a collection's entries, which are written at `spans`.
    pub fn splice(&self, parent: &Node, spans: &[Span], gone: Range<usize>, new: &[Entry]) -> Option<Edit> {
        let is_flow = self.is_flow(parent);
        let Some(first) = spans.first() else {
            let written = new.iter().map(|entry| self.entry(entry, true, None)).collect::<Option<Vec<_>>>()?;
            let inside = parent.span.start as usize + 1;
            return Some((Span::new(inside, inside), written.join(self.comma())));
        };
        let indent = self.indent(*first, is_flow);
        let separator = match (is_flow, &indent) {
            (true, None) => self.comma().to_owned(),
            (_, indent) => format!("{}{}{}", if is_flow { "," } else { "" }, self.newline, indent.as_ref()?),
        };
        let written =
            new.iter().map(|entry| self.entry(entry, is_flow, indent.as_deref())).collect::<Option<Vec<_>>>()?;
        let written = written.join(&separator);
        let before = gone.start.checked_sub(1).map(|at| spans[at]);
        if gone.is_empty() {
            return Some(match before {
                // A comment at the end of a line stays with that line.
                Some(before) if !is_flow => (self.line_end(before.end as usize)?, separator + &written),
                Some(before) => (Span { start: before.end, ..before }, separator + &written),
                None => (Span { end: first.start, ..*first }, written + &separator),
            });
        }
        let span = Span { start: spans[gone.start].start, end: spans[gone.end - 1].end };
        if !new.is_empty() {
            return Some((span, written));
        }
        Some(match (before, spans.get(gone.end)) {
            (None, None) if !is_flow => {
                (span, if matches!(parent.value, Value::Array(_)) { "[]" } else { "{}" }.to_owned())
            }
            (None, None) => (Span { start: parent.span.start + 1, end: parent.span.end - 1 }, String::new()),
            (Some(_), _) if !is_flow => {
                let previous_line =
                    self.text.get(..span.start as usize)?.trim_end_matches(' ').strip_suffix(self.newline)?;
                (Span::new(previous_line.len(), self.line_end(span.end as usize)?.end as usize), String::new())
            }
            (None, Some(_)) if !is_flow => {
                let rest = self.text[self.line_end(span.end as usize)?.end as usize..].trim_start();
                (Span::new(span.start as usize, self.text.len() - rest.len()), String::new())
            }
            (_, Some(after)) => (Span { end: after.start, ..span }, String::new()),
            (Some(before), None) => (Span { start: before.end, ..span }, String::new()),
        })
    }

    /// Whether `value` is a one-line `{…}` in a YAML block, and would gain a collection that belongs on lines of its own.
    pub fn outgrows_its_line(&self, parent: &Node, value: &Node, new: &Json) -> bool {
        let is_new_collection =
            |(key, inner): (&String, &Json)| value.get(key).is_none() && (inner.is_object() || inner.is_array());
        !self.is_flow(parent)
            && self.is_flow(value)
            && new.as_object().is_some_and(|fields| fields.iter().any(is_new_collection))
            && !self.text[value.span.range()].contains('\n')
    }

    fn is_flow(&self, collection: &Node) -> bool {
        self.text.get(collection.span.range()).is_some_and(|written| written.starts_with(['{', '[']))
    }

    fn comma(&self) -> &'static str {
        if self.is_spaced { ", " } else { "," }
    }

    /// The indentation of a collection's entries. `None` if they share the line of its bracket.
    fn indent(&self, first: Span, is_flow: bool) -> Option<String> {
        let before = self.text.get(..first.start as usize)?;
        let margin: &[char] = if is_flow { &[' ', '\t'] } else { &[' ', '-'] };
        let earlier = before.trim_end_matches(margin);
        (earlier.is_empty() || earlier.ends_with('\n')).then(|| before[earlier.len()..].replace('-', " "))
    }

    /// The empty span at the end of the line that holds `offset`.
    fn line_end(&self, offset: usize) -> Option<Span> {
        let rest = self.text.get(offset..)?;
        let end = offset + rest.find(['\r', '\n']).unwrap_or(rest.len());
        Some(Span::new(end, end))
    }

    /// One entry, whose later lines start with `indent`. Without that, it takes one line.
    fn entry(&self, entry: &Entry, is_flow: bool, indent: Option<&str>) -> Option<String> {
        let written = if is_flow {
            let colon = if self.is_spaced { ": " } else { ":" };
            let is_bare = |text: &str| self.format == Format::Yaml && is_plain(text);
            let spell = |key: &str| if is_bare(key) { key.to_owned() } else { Json::from(key).to_string() };
            let key = entry.key.map(|key| spell(key) + colon).unwrap_or_default();
            let plain = entry.value.as_str().filter(|text| is_bare(text));
            key + &if let Some(text) = plain {
                text.to_owned()
            } else if indent.is_some() {
                self.pretty(entry.value)?
            } else {
                entry.value.to_string()
            }
        } else {
            let value = entry.value.clone();
            let alone =
                entry.key.map_or_else(|| Json::from([entry.value.clone()]), |key| Json::from_iter([(key, value)]));
            render(&alone, Format::Yaml)
        };
        let indented = |(index, line): (usize, &str)| {
            format!("{}{line}", if index == 0 || line.is_empty() { "" } else { indent.unwrap_or_default() })
        };
        Some(written.split_terminator('\n').enumerate().map(indented).collect::<Vec<_>>().join(self.newline))
    }

    fn pretty(&self, value: &Json) -> Option<String> {
        let mut bytes = Vec::new();
        value
            .serialize(&mut Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(self.step.as_bytes())))
            .ok()?;
        String::from_utf8(bytes).ok()
    }
}

/// Whether `text` needs no quotes, in a block or between brackets.
fn is_plain(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || matches!(c, '.' | '-' | '_'))
        && super::scalar::resolve(text).is_none()
}
