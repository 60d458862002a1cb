//! Line by line edits of a Go file, which leave it as gofmt would.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::repair::{Edit, Plan};
use crate::source::{LineIndex, Position, Text, newline_of, splice};

/// Lines count from 1, and always refer to the text as it was.
pub(super) struct Lines {
    path: PathBuf,
    text: Text,
    index: LineIndex,
    edits: Vec<(Range<usize>, String)>,
    summaries: Vec<String>,
}

impl Lines {
    pub fn open(path: &Path, plan: &Plan) -> Result<Self, String> {
        let text = plan.text(path)?;
        Ok(Self {
            path: path.to_owned(),
            index: LineIndex::new(&text.body),
            text,
            edits: Vec::new(),
            summaries: Vec::new(),
        })
    }

    pub fn body(&self) -> &str {
        &self.text.body
    }

    pub fn offset(&self, position: Position) -> usize {
        self.start(position.line) + position.column as usize - 1
    }

    pub fn start(&self, line: u32) -> usize {
        self.index.start(line).unwrap_or(self.text.body.len())
    }

    /// Without its line ending; empty outside the file.
    pub fn line(&self, line: u32) -> &str {
        if line == 0 {
            ""
        } else {
            self.text.body[self.start(line)..self.start(line + 1)].trim_end_matches(['\r', '\n'])
        }
    }

    /// The first line of the comment that ends just above `line`, or `line` itself.
    pub fn comment_start(&self, mut line: u32) -> u32 {
        loop {
            let above = self.line(line - 1).trim();
            line = if above.starts_with("//") {
                line - 1
            } else if let Some(opening) =
                above.ends_with("*/").then(|| (1..line).rfind(|&at| self.line(at).contains("/*"))).flatten()
                && self.line(opening).trim_start().starts_with("/*")
            {
                opening
            } else {
                return line;
            };
        }
    }

    /// `text` ends its lines with `\n`, which becomes whatever the file uses.
    pub fn replace(&mut self, range: Range<usize>, text: &str) {
        self.edits.push((range, text.replace('\n', newline_of(&self.text.body))));
    }

    /// Puts whole lines above `line`, indented as that is.
    pub fn insert_above(&mut self, line: u32, text: &str) {
        let below = self.line(line);
        let indent = &below[..below.len() - below.trim_start().len()];
        let indented = |each: &str| if each == "\n" { each.to_owned() } else { format!("{indent}{each}") };
        let text: String = text.split_inclusive('\n').map(indented).collect();
        self.replace(self.start(line)..self.start(line), &text);
    }

    pub fn append(&mut self, text: &str) {
        let end = self.text.body.len();
        let is_open = end > 0 && !self.text.body.ends_with('\n');
        self.replace(end..end, &format!("{}{text}", if is_open { "\n" } else { "" }));
    }

    pub fn say(&mut self, summary: String) {
        self.summaries.push(summary);
    }

    pub fn finish(self) -> Result<Edit, String> {
        let body = splice(&self.text.body, self.edits).ok_or("two repairs touch one line; make them by hand")?;
        Ok(Edit { path: self.path, old: self.text, body, summaries: self.summaries })
    }
}
