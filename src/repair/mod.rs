//! Works out edits. Nothing here writes: a step's edits are laid over the files, and the next step reads those.

pub(crate) mod documents;
pub(crate) mod go;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::load::{Files, Repository};
use crate::source::{Location, Text};

#[derive(Default)]
pub(crate) struct Plan {
    pub files: Files,
    /// What was done to which file, in order.
    pub changes: Vec<(PathBuf, String)>,
    /// What was left alone, and why.
    pub declined: BTreeSet<(Location, String)>,
    /// What the user should know of a change.
    pub cautions: BTreeSet<(Location, String)>,
}

/// A file's new text, and what that does.
struct Edit {
    path: PathBuf,
    old: Text,
    body: String,
    summaries: Vec<String>,
}

impl Plan {
    /// The text of a file so far; empty for one that is yet to be made.
    fn text(&self, path: &Path) -> Result<Text, String> {
        if !self.files.exists(path) {
            return Ok(Text::default());
        }
        self.files.text(path).map_err(|why| format!("{} {}", path.file_name().unwrap_or_default().display(), why.cause))
    }

    /// Takes all of the edits, or says why it takes none.
    fn take(&mut self, repository: &Repository, edits: Vec<Edit>) -> Result<(), String> {
        if edits.iter().any(|edit| repository.is_borrowed(&edit.path)) {
            return Err("it lies in vendor/ or the module cache; repair it where it is maintained".to_owned());
        }
        for Edit { path, old, body, summaries } in edits.into_iter().filter(|edit| edit.body != edit.old.body) {
            self.files.set(&path, old.saved_with(&body));
            self.changes.extend(summaries.into_iter().map(|summary| (path.clone(), summary)));
        }
        Ok(())
    }

    /// Runs one repair. If it cannot be made, notes why.
    fn attempt(&mut self, place: Location, subject: &str, repair: impl FnOnce(&mut Self) -> Result<(), String>) {
        if let Err(why) = repair(self) {
            self.declined.insert((place, format!("{subject}: {why}")));
        }
    }
}
