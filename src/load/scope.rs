//! The PATH arguments: what is reported, and which trees must be known for that.

use std::path::{Path, PathBuf};

use crate::diagnostic::Failure;
use crate::source::STDIN;

/// A file that may hold OpenAPI or CRDs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DocumentInput {
    pub path: PathBuf,
    /// Named on the command line, so a failure to read it ends the run.
    pub named: bool,
}

/// The PATHs, absolute and free of symbolic links.
#[derive(Debug, Default)]
pub(crate) struct Scope {
    /// Directories, with everything below them.
    pub trees: Vec<PathBuf>,
    /// Directories of named Go files.
    pub packages: Vec<PathBuf>,
    pub documents: Vec<PathBuf>,
    pub working_dir: PathBuf,
}

impl Scope {
    pub fn new(working_dir: &Path, paths: &[PathBuf]) -> Result<Self, Failure> {
        let mut scope = Self { working_dir: working_dir.to_owned(), ..Self::default() };
        if paths.is_empty() {
            scope.trees.push(working_dir.to_owned());
        }
        for given in paths {
            scope.add(given).map_err(|error| Failure::cannot_run(format!("{}: {error}", given.display())))?;
        }
        Ok(scope)
    }

    fn add(&mut self, given: &Path) -> std::io::Result<()> {
        if given == Path::new(STDIN) {
            self.documents.push(given.to_owned());
            return Ok(());
        }
        let path = self.working_dir.join(if given.ends_with("...") { given.parent().unwrap_or(given) } else { given });
        let kind = path.metadata()?.file_type();
        if kind.is_dir() {
            self.trees.push(dunce::canonicalize(path)?);
            return Ok(());
        }
        // A file keeps its own name: it may be a link, or a pipe from the shell's `<(…)`.
        let dir = dunce::canonicalize(path.parent().unwrap_or(&path))?;
        if path.extension().is_some_and(|ending| ending == "go") {
            self.packages.push(dir);
        } else {
            self.documents.push(dir.join(path.file_name().unwrap_or_default()));
        }
        Ok(())
    }

    /// Whether `dir`, with all that is below it, is under a PATH.
    pub fn has_tree(&self, dir: &Path) -> bool {
        self.trees.iter().any(|tree| reaches(tree, dir))
    }

    /// Whether the Go package in `dir` is under a PATH.
    pub fn has_package(&self, dir: &Path) -> bool {
        self.has_tree(dir) || self.packages.iter().any(|package| package == dir)
    }

    /// Whether a file is under a PATH.
    pub fn has_file(&self, path: &Path) -> bool {
        self.documents.iter().any(|document| document == path) || path.parent().is_some_and(|dir| self.has_package(dir))
    }

    /// The directories that the PATHs stand in.
    pub(super) fn anchors(&self) -> impl Iterator<Item = &Path> {
        let of_documents = self
            .documents
            .iter()
            .map(|path| path.parent().filter(|dir| dir.is_absolute()).unwrap_or(&self.working_dir));
        self.trees.iter().chain(&self.packages).map(PathBuf::as_path).chain(of_documents)
    }
}

/// Whether a search of `tree` enters `dir`.
fn reaches(tree: &Path, dir: &Path) -> bool {
    dir.strip_prefix(tree).is_ok_and(|below| !below.iter().any(|name| go_skips(name.as_encoded_bytes())))
}

/// Names that `./...` passes over.
pub(super) fn go_skips(name: &[u8]) -> bool {
    matches!(name, b"vendor" | b"testdata" | [b'.' | b'_', ..])
}
