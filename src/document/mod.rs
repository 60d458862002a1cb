//! JSON and YAML, read into one tree that keeps positions, key order and repeated keys, and written back out.

mod json;
mod layout;
pub(crate) mod pointer;
mod rewrite;
mod scalar;
mod signs;
#[cfg(test)]
mod tests;
mod tree;
mod yaml;

use std::path::Path;
use std::sync::{Arc, OnceLock};

pub(crate) use scalar::go_number;
pub(crate) use signs::{may_be_ours, may_be_spec};
pub(crate) use tree::{Member, Node, Span, Value};

use crate::source::{LineIndex, Location, MAX_DEPTH, Position, Unreadable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Json,
    Yaml,
}

/// A parsed file. It borrows the text, since most strings need no copy.
pub(crate) struct Document<'a> {
    pub path: Arc<Path>,
    pub text: &'a str,
    pub format: Format,
    /// One for each document in the file. Empty ones are left out.
    pub roots: Vec<Node<'a>>,
    lines: OnceLock<LineIndex>,
}

impl<'a> Document<'a> {
    /// Reads `text` as JSON if it opens like JSON, and otherwise as YAML.
    pub fn parse(path: &Path, text: &'a str) -> Result<Self, Unreadable> {
        let as_yaml = || yaml::parse(text).map(|roots| (Format::Yaml, roots));
        let parsed = if text.trim_start().starts_with(['{', '[']) {
            // YAML's flow style opens the same way, but is no excuse for a file that is named as JSON.
            let named_json = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
            json::parse(text)
                .map(|roots| (Format::Json, roots))
                .or_else(|fault| if named_json { Err(fault) } else { as_yaml().map_err(|_| fault) })
        } else {
            as_yaml()
        };
        let (format, roots) = parsed.map_err(|fault| fault.explain(text))?;
        Ok(Self { path: path.into(), text, format, roots, lines: OnceLock::new() })
    }

    /// Where `span` starts.
    pub fn location(&self, span: Span) -> Location {
        let lines = self.lines.get_or_init(|| LineIndex::new(self.text));
        Location::new(&self.path, lines.position(span.start as usize))
    }
}

/// Why parsing stopped, and at which byte.
struct Fault {
    offset: usize,
    cause: String,
}

impl Fault {
    fn new(offset: usize, cause: impl Into<String>) -> Self {
        Self { offset, cause: cause.into() }
    }

    fn too_deep(offset: usize) -> Self {
        Self::new(offset, format!("is nested over the limit of {MAX_DEPTH} levels"))
    }

    /// A parser stumbles some way from a conflict marker, and does not know it for one.
    fn explain(self, text: &str) -> Unreadable {
        let bytes = text.as_bytes();
        let marker = memchr::memmem::find_iter(bytes, "<<<<<<< ").find(|&at| at == 0 || bytes[at - 1] == b'\n');
        let fault = marker.map_or(self, |at| Self::new(at, "holds a merge conflict marker; resolve the conflict"));
        Unreadable::new(Position::START.after(&bytes[..fault.offset.min(bytes.len())]), fault.cause)
    }
}

/// `value` as the text of a file. Strings that a YAML 1.1 reader would take for another type are quoted.
pub(crate) fn render(value: &serde_json::Value, format: Format) -> String {
    match format {
        Format::Json => format!("{value:#}\n"),
        Format::Yaml => serde_saphyr::to_string(value).expect("YAML can hold every JSON value"),
    }
}
