//! Everything that can be known of the Go code around the PATHs. Nothing is read before it is asked for.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use elsa::sync::FrozenMap;
use foldhash::HashSet;
use rayon::prelude::*;
use regex::bytes::Regex;

use super::environment::Environment;
use super::files::{Files, real_path};
use super::modules::build_file;
use super::program::{Package, Program};
use super::scope::Scope;
use super::sources::SourceCache;
use super::walk::{Listing, enclosing};
use crate::diagnostic::{Fact, Gap};
use crate::source::Location;

/// A package with none of these words has no marker, method, map, server or storage, and is read only if imported.
static OF_INTEREST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"k8s:openapi-|OpenAPIModelName|GetOpenAPIDefinitions|apiserver/pkg/registry").expect("a fixed pattern")
});

static WITH_JSON: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"json:\\?"|k8s:openapi-|OpenAPIModelName"#).expect("a fixed pattern"));

pub(crate) struct Repository {
    pub scope: Scope,
    pub listing: Listing,
    environment: Arc<Environment>,
    cache: Arc<SourceCache>,
    /// The build file of each module directory.
    build_files: FrozenMap<PathBuf, Box<Fact<PathBuf>>>,
    programs: FrozenMap<PathBuf, Box<OnceLock<Fact<Program>>>>,
    surveyed: OnceLock<Vec<PathBuf>>,
}

impl Repository {
    pub fn open(scope: Scope) -> Self {
        Self::with_edits(scope, Files::default())
    }

    /// As it will be once the edits in `files` are written.
    pub fn with_edits(scope: Scope, files: Files) -> Self {
        Self {
            listing: Listing::new(&scope),
            scope,
            environment: Arc::new(Environment::read()),
            cache: Arc::new(SourceCache::new(files)),
            build_files: FrozenMap::new(),
            programs: FrozenMap::new(),
            surveyed: OnceLock::new(),
        }
    }

    pub fn files(&self) -> &Files {
        &self.cache.files
    }

    /// Whether a file is a copy of other people's source, which an edit would only corrupt.
    pub fn is_borrowed(&self, path: &Path) -> bool {
        let path = real_path(path);
        let is_vendor = |dir: &Path| {
            dir.ends_with("vendor") && ["go.mod", "go.work"].iter().any(|name| dir.with_file_name(name).exists())
        };
        path.ancestors().any(is_vendor)
            || self.environment.module_cache.as_ref().is_some_and(|cache| path.starts_with(cache))
    }

    /// Every program that can be read: first those around the PATHs, then the rest of the repository's.
    pub fn programs(&self) -> Vec<&Program> {
        let dirs = self.scope.anchors().chain(self.listing.modules.iter().map(PathBuf::as_path));
        let mut seen = HashSet::default();
        dirs.filter_map(|dir| self.program(dir).ok()).filter(|program| seen.insert(program.file())).collect()
    }

    /// The directories whose types may be written as JSON. Reads Go files, on the caller's thread.
    pub fn dirs_with_json(&self) -> impl Iterator<Item = &PathBuf> {
        let matches = |file: &PathBuf| self.files().bytes(file).is_ok_and(|bytes| WITH_JSON.is_match(&bytes));
        self.listing.go_files.iter().filter(move |(_, files)| files.iter().any(matches)).map(|(dir, _)| dir)
    }

    pub fn has_go_under_paths(&self) -> bool {
        self.listing.go_files.keys().any(|dir| self.scope.has_package(dir))
    }

    /// The program that builds the code in `dir`.
    pub fn program(&self, dir: &Path) -> Fact<&Program> {
        // A go.mod below `vendor` means nothing.
        let vendoring =
            dir.ancestors().filter(|dir| dir.ends_with("vendor") && dir.join("modules.txt").exists()).last();
        let Some(module_dir) = enclosing(vendoring.unwrap_or(dir), "go.mod") else {
            let root = enclosing(dir, ".git").unwrap_or(dir);
            let reason = "has Go files outside any module, whose import paths are unknown; run `go mod init`";
            return Err(Gap::new(Location::start_of(root), "", reason));
        };
        let file = self.build_files.get(module_dir).unwrap_or_else(|| {
            self.build_files.insert(module_dir.to_owned(), Box::new(build_file(module_dir, &self.environment)))
        });
        let file = file.as_ref().map_err(Gap::clone)?;
        let cell = self.programs.get(file).unwrap_or_else(|| self.programs.insert(file.clone(), Box::default()));
        cell.get_or_init(|| Program::new(file, self.environment.clone(), self.cache.clone()))
            .as_ref()
            .map_err(Gap::clone)
    }

    /// The package in a directory of the user's.
    pub fn package_in(&self, dir: &Path) -> Fact<Package<'_>> {
        let program = self.program(dir)?;
        let unplaced = || Gap::new(Location::start_of(dir), "", "lies in no module of its workspace");
        program.package(&program.import_path_of(dir).ok_or_else(unplaced)?)
    }

    /// The directories, anywhere in the repository, that may hold a marker, a method, a map, a server or a storage.
    ///
    /// The first call reads every Go file, in parallel.
    pub fn dirs_of_interest(&self) -> &[PathBuf] {
        if let Some(dirs) = self.surveyed.get() {
            return dirs;
        }
        // Not inside `get_or_init`: a caller on rayon's pool could take up another caller's task, and wait for itself.
        let of_interest = |(dir, files): (&PathBuf, &Vec<PathBuf>)| {
            // A file that cannot be read may hold anything. doc.go goes first, as it most often settles the matter.
            let (doc, others): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.ends_with("doc.go"));
            let matches =
                |file: &PathBuf| self.files().bytes(file).ok().is_none_or(|bytes| OF_INTEREST.is_match(&bytes));
            let found = self.files().edited_in(dir).next().is_some() || doc.into_iter().chain(others).any(matches);
            (found && !self.cache.get(dir).is_empty()).then(|| dir.clone())
        };
        // One directory to a task: a few are far larger than the rest.
        let dirs =
            Vec::from_iter(&self.listing.go_files).into_par_iter().with_max_len(1).filter_map(of_interest).collect();
        self.surveyed.get_or_init(|| dirs)
    }
}
