//! Lists the Go files and documents of the repositories that enclose the PATHs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder, WalkState};

use super::scope::{DocumentInput, Scope, go_skips};
use crate::diagnostic::Gap;
use crate::go_syntax::builds_by_name;
use crate::source::{Position, Unreadable};

#[derive(Debug, Default)]
pub(crate) struct Listing {
    /// Go files that are not tests, by directory, anywhere in the enclosing repositories.
    pub go_files: BTreeMap<PathBuf, Vec<PathBuf>>,
    /// The directories that hold a go.mod.
    pub modules: BTreeSet<PathBuf>,
    /// JSON and YAML files under the PATHs, and the named documents.
    pub documents: Vec<DocumentInput>,
    /// What under the PATHs could not be listed.
    pub gaps: Vec<Gap>,
    searched: BTreeSet<PathBuf>,
}

impl Listing {
    pub fn new(scope: &Scope) -> Self {
        let mut listing = Self::default();
        let named = scope.documents.iter().map(|path| DocumentInput { path: path.clone(), named: true });
        listing.documents.extend(named);
        for anchor in scope.anchors() {
            let module = enclosing(anchor, "go.mod");
            let widest = enclosing(anchor, ".git").or_else(|| enclosing(anchor, "go.work")).or(module);
            // The wide search passes over a PATH that is ignored, or lies in `testdata`.
            let asked_for = scope.has_package(anchor).then_some(anchor);
            for root in [widest, module, asked_for].into_iter().flatten() {
                if !listing.searched.contains(root) {
                    listing.search(root, scope);
                }
            }
        }
        for files in listing.go_files.values_mut() {
            files.sort();
            files.dedup();
        }
        listing.documents.sort_by(|a, b| a.path.cmp(&b.path).then(b.named.cmp(&a.named)));
        listing.documents.dedup_by(|later, first| later.path == first.path);
        listing
    }

    fn search(&mut self, root: &Path, scope: &Scope) {
        let (sender, found) = mpsc::channel();
        WalkBuilder::new(root)
            .hidden(false)
            .require_git(false)
            .threads(rayon::current_num_threads())
            .filter_entry(|entry| !go_skips(entry.file_name().as_encoded_bytes()))
            .build_parallel()
            .run(|| Box::new(|entry| if sender.send(entry).is_ok() { WalkState::Continue } else { WalkState::Quit }));
        drop(sender);
        for entry in found {
            match entry {
                Ok(entry) => self.add(entry, scope),
                Err(error) => self.add_error(root, error, scope),
            }
        }
    }

    fn add(&mut self, entry: DirEntry, scope: &Scope) {
        let Some(kind) = entry.file_type() else { return };
        if kind.is_dir() {
            if scope.anchors().any(|anchor| anchor.starts_with(entry.path())) {
                self.searched.insert(entry.into_path());
            }
            return;
        }
        // Opening a pipe or a device would wait for ever. A broken link is kept, so that it gets named.
        if !kind.is_file() && entry.path().metadata().is_ok_and(|target| !target.is_file()) {
            return;
        }
        let path = entry.into_path();
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        if name.ends_with(b".go") && !name.ends_with(b"_test.go") {
            self.go_files.entry(path.parent().unwrap_or(&path).to_owned()).or_default().push(path);
        } else if name == b"go.mod" {
            self.modules.extend(path.parent().map(Path::to_owned));
        } else if is_document(&path) && scope.has_file(&path) {
            self.documents.push(DocumentInput { path, named: false });
        }
    }

    fn add_error(&mut self, path: &Path, error: ignore::Error, scope: &Scope) {
        match error {
            ignore::Error::WithPath { path, err } => self.add_error(&path, *err, scope),
            ignore::Error::WithDepth { err, .. } => self.add_error(path, *err, scope),
            ignore::Error::Io(cause) if scope.has_package(path) => {
                self.gaps.push(Gap::file(path, Unreadable::new(Position::START, format!("cannot be listed: {cause}"))));
            }
            // What is left is outside the PATHs, or a bad line in an ignore file, which git also passes over.
            _ => {}
        }
    }
}

fn is_document(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ["json", "yaml", "yml"].iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// The nearest directory at or above `dir` that holds `name`.
pub(super) fn enclosing<'a>(dir: &'a Path, name: &str) -> Option<&'a Path> {
    dir.ancestors().find(|ancestor| ancestor.join(name).exists())
}

/// The Go files that `DIR/...` builds from, whatever ignore files say.
pub(crate) fn go_files_below(dir: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut walk = WalkBuilder::new(dir);
    walk.standard_filters(false).filter_entry(|entry| !go_skips(entry.file_name().as_encoded_bytes()));
    let files = walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files.filter(|entry| builds_by_name(&entry.file_name().to_string_lossy())).map(DirEntry::into_path)
}
