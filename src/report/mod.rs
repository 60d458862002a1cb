//! Renders results as text. Nothing here prints.

pub(crate) mod github;
pub(crate) mod json;
pub(crate) mod names;
pub(crate) mod repairs;
pub(crate) mod sarif;
pub(crate) mod story;
pub(crate) mod text;

use std::path::{Path, PathBuf};

use crate::diagnostic::Gap;
use crate::source::{Location, STDIN};

/// Spells paths as users see them: from the working directory, with `/`.
pub(crate) struct Paths {
    pub working_dir: PathBuf,
}

impl Paths {
    pub fn show(&self, path: &Path) -> String {
        let path = path.strip_prefix(&self.working_dir).unwrap_or(path);
        let relative = path.is_absolute().then(|| pathdiff::diff_paths(path, &self.working_dir)).flatten();
        match relative.as_deref().unwrap_or(path).to_string_lossy() {
            text if text.is_empty() => ".".to_owned(),
            text => text.replace(std::path::MAIN_SEPARATOR, "/"),
        }
    }

    /// A file that the user named, as locations hold it.
    pub fn absolute(&self, given: &Path) -> PathBuf {
        if given == Path::new(STDIN) { given.to_owned() } else { self.working_dir.join(given) }
    }

    /// `path:line:column`, safe for a terminal.
    pub fn place(&self, location: &Location) -> String {
        format!("{}:{}:{}", inert(&self.show(&location.path)), location.position.line, location.position.column)
    }

    pub fn gap_subject(&self, gap: &Gap) -> String {
        if gap.subject.is_empty() { self.show(&gap.location.path) } else { gap.subject.clone() }
    }
}

/// `text` with every character that could act on a terminal, or reorder a line, spelled out.
pub(crate) fn inert(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}
