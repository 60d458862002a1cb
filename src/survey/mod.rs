//! The repository's API packages, generated maps and servers, resolved and tied together. Rules and commands all
//! read this one view, so they cannot disagree.

mod kinds;
mod map;
mod model;
mod server;

use foldhash::HashSet;
use rayon::prelude::*;

pub(crate) use kinds::{KindEvidence, is_kind};
pub(crate) use map::{Entry, Map};
pub(crate) use model::{ApiPackage, Model};
pub(crate) use server::Server;

use crate::diagnostic::Gap;
use crate::generator::Release;
use crate::go_syntax::{GeneratedMap, NameExpr};
use crate::go_types::{FileScope, TypeName};
use crate::load::{Package, Repository, Scope};
use crate::model_name::Evidence;

pub(crate) struct Survey<'a> {
    pub scope: &'a Scope,
    /// The user's packages that have a marker, a method or a type in a map, sorted by directory.
    pub packages: Vec<ApiPackage<'a>>,
    /// The user's maps, and any of a dependency that is served with them.
    pub maps: Vec<Map<'a>>,
    pub evidence: Evidence<'a>,
    /// The k8s.io/apiserver that is taken as pinned.
    pub preview: Option<Release>,
    /// What could not be read, under the PATHs or where a map or a server may be.
    pub gaps: Vec<Gap>,
}

impl<'a> Survey<'a> {
    /// `preview` acts as if that k8s.io/apiserver were pinned.
    pub fn new(repository: &'a Repository, preview: Option<&Release>) -> Self {
        let scope = &repository.scope;
        let mut gaps = Vec::new();
        let mut found = Vec::new();
        for dir in repository.dirs_of_interest() {
            match repository.package_in(dir) {
                Ok(package) => found.push(package),
                Err(gap) if scope.has_package(dir) => gaps.push(gap),
                Err(_) => {}
            }
        }
        gaps.extend(found.iter().flat_map(|package| &package.sources.gaps).cloned());

        let servers = server::find(repository, &found, preview);
        let mut files: Vec<_> = found.iter().flat_map(|&package| FileScope::all(package)).collect();
        files.extend(servers.iter().flat_map(|server| &server.maps).filter(|map| !map.package.is_own));
        let mut seen = HashSet::default();
        files.retain(|file| file.file.visibility.compiler && seen.insert(&file.file.path));
        let read: Vec<_> = files.par_iter().map(|file| file.file.map()).collect();
        let mut literals = Vec::new();
        for (file, read) in files.into_iter().zip(read) {
            match read {
                Ok(literal) => literals.extend(literal.map(|literal| (file, literal))),
                Err(why) => gaps.push(Gap::file(&file.file.path, why)),
            }
        }

        let called = literals.iter().flat_map(|&(file, literal)| called_types(file, literal)).collect();
        let evidence = Evidence { called, upgrading: preview.is_some_and(|release| release.minor >= 35) };
        let mut maps: Vec<_> = literals
            .into_par_iter()
            .map(|(file, literal)| Map::new(file, literal, &servers, &found, &evidence, preview))
            .collect();
        let stored = kinds::stored_types(&found);
        for map in &mut maps {
            kinds::mark(map, &stored);
        }
        let packages = model::api_packages(repository, found, &maps, &evidence, preview);
        Self { scope, packages, maps, evidence, preview: preview.cloned(), gaps }
    }

    /// The API packages under the PATHs.
    pub fn reported(&self) -> impl Iterator<Item = &ApiPackage<'a>> {
        self.packages.iter().filter(|api| api.is_reported)
    }

    /// The types under the PATHs that get a definition or a method, sorted by `IMPORT_PATH.Type`.
    pub fn reported_models(&self) -> Vec<&Model<'a>> {
        let mut models: Vec<_> = self.reported().flat_map(|api| &api.models).collect();
        models.sort_by_cached_key(|model| model.named.name().to_string());
        models
    }

    pub fn own_maps(&self) -> impl Iterator<Item = &Map<'a>> {
        self.maps.iter().filter(|map| map.is_own)
    }

    pub fn api_package(&self, package: Package) -> Option<&ApiPackage<'a>> {
        let found = self.packages.binary_search_by(|api| api.package.sources.dir.cmp(&package.sources.dir));
        found.ok().map(|at| &self.packages[at])
    }

    /// Every entry for a model, in any map.
    pub fn entries_for(&self, model: &Model<'a>) -> impl Iterator<Item = (&Map<'a>, &Entry<'a>)> + Clone {
        model.entries.iter().map(|&(map, entry)| (&self.maps[map], &self.maps[map].entries[entry]))
    }

    /// Whether what is found, or left unchecked, about an entry is reported.
    pub fn concerns(&self, map: &Map, entry: &Entry) -> bool {
        self.scope.has_file(&map.file.file.path)
            || entry.named().is_some_and(|named| self.scope.has_package(&named.package().sources.dir))
    }

    /// The map itself, and those that a server merges with it.
    pub fn served_with<'s>(&'s self, map: &'s Map<'a>) -> impl Iterator<Item = &'s Map<'a>> {
        self.maps
            .iter()
            .filter(|other| std::ptr::eq(*other, map) || map.servers.iter().any(|server| server.serves(other.file)))
    }
}

/// A call that compiles shows that the type has the method, even when the type is not on disk.
fn called_types<'a>(file: FileScope<'a>, literal: &'a GeneratedMap) -> impl Iterator<Item = TypeName<'a>> {
    let distinct: HashSet<_> = literal.name_uses().map(|used| &used.name).collect();
    distinct.into_iter().filter_map(move |name| match name {
        NameExpr::Method(path) => file.type_name(path.qualifier.as_deref(), &path.name).ok(),
        _ => None,
    })
}
