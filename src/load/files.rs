//! The user's files as a command sees them: what is on disk, under the edits that are not yet written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::source::{Text, Unreadable, read_bytes};

#[derive(Clone, Debug, Default)]
pub(crate) struct Files {
    /// The whole new content of each file, by its real path.
    pub edited: BTreeMap<PathBuf, String>,
}

impl Files {
    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>, Unreadable> {
        let edited = if self.edited.is_empty() { None } else { self.edited.get(&real_path(path)) };
        edited.map_or_else(|| read_bytes(path), |text| Ok(text.clone().into_bytes()))
    }

    pub fn text(&self, path: &Path) -> Result<Text, Unreadable> {
        Text::decode(self.bytes(path)?)
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.edited.contains_key(path) || path.symlink_metadata().is_ok()
    }

    pub fn set(&mut self, path: &Path, content: String) {
        self.edited.insert(real_path(path), content);
    }

    pub(super) fn edited_in(&self, dir: &Path) -> impl Iterator<Item = &Path> {
        self.edited.keys().map(PathBuf::as_path).filter(move |path| path.parent() == Some(dir))
    }
}

/// Where a link leads. A file that is yet to be made has no other name.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}
