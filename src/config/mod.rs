//! `.goapi-names.toml`: what a project leaves out, and what it allows.

mod accept;
mod apply;
mod globs;
mod parse;
mod unused;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use globs::PathGlobs;
use globset::{Glob, GlobSet};

use crate::diagnostic::{Failure, Rule};
use crate::source::{Position, Text};

const FILE_NAME: &str = ".goapi-names.toml";

pub(crate) struct Config {
    /// Where the file is, or where `--accept` would create it.
    pub path: PathBuf,
    text: Text,
    exclude: PathGlobs,
    allows: Vec<Allow>,
    /// One glob for each of `allows`, so that a long list costs one search for each subject.
    subjects: GlobSet,
    /// Set when the entries are written as `allow = [{…}]`, which no `[[allow]]` may follow.
    inline_list: Option<InlineList>,
}

struct Allow {
    position: Position,
    rule: Rule,
    subject: Option<Glob>,
    path: Option<Rc<PathGlobs>>,
}

/// Byte offsets at which an inline list can be extended.
struct InlineList {
    missing_comma: Option<usize>,
    closing_bracket: usize,
}

impl Config {
    /// Reads the nearest file at or above `working_dir`. Having none is the same as having an empty one there.
    pub fn find(working_dir: &Path) -> Result<Self, Failure> {
        // A broken link counts, so that it gets named.
        let nearest =
            working_dir.ancestors().map(|dir| dir.join(FILE_NAME)).find(|path| path.symlink_metadata().is_ok());
        let text = nearest.as_deref().map_or_else(|| Ok(Text::default()), Text::read);
        let path = nearest.unwrap_or_else(|| working_dir.join(FILE_NAME));
        text.and_then(|text| parse::config(&path, text)).map_err(|why| Failure::file(&path, why))
    }

    /// The directory that globs start from.
    fn root(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// `path` as the globs see it.
    fn relative(&self, path: &Path) -> PathBuf {
        pathdiff::diff_paths(path, self.root()).unwrap_or_else(|| path.to_owned())
    }
}

fn is_go(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "go")
}
