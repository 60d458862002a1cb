//! Names as people type them: a directory, a kind, `v1.Type`, or a near miss.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::bytes::Regex;

use super::{Lookup, declared, goes_by};
use crate::diagnostic::{Fact, Gap};
use crate::document::pointer;
use crate::go_types::{Named, TypeName};
use crate::load::{Package, Program, go_files_below};
use crate::model_name::friendly;
use crate::source::{Location, read_bytes};

/// Far cheaper than loading every package. A name that it finds is then looked up properly.
static DECLARATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\n(type +[A-Z]\w*|\t[A-Z]\w* +struct)").expect("a fixed pattern"));

/// The import paths that declare each type name, in the dependencies that may hold API types.
pub(super) type Foreign<'a> = BTreeMap<String, Vec<(&'a Program, String)>>;

impl<'a> Lookup<'a> {
    /// The package at a directory or an import path.
    pub fn package(&self, given: &str) -> Fact<Package<'a>> {
        if let Some(dir) = self.directory(given) {
            return self.repository.package_in(&dir);
        }
        let programs = self.repository.programs();
        let program = programs.iter().find(|program| program.module_of(given).is_some()).or(programs.first());
        let nowhere =
            || Gap::new(Location::start_of(&self.repository.scope.working_dir), given, "is no directory here");
        program.filter(|_| !given.starts_with(['.', '/'])).ok_or_else(nowhere)?.package(given)
    }

    /// The packages at and below a directory or an import path.
    pub fn packages_below(&self, given: &str) -> Fact<Vec<Package<'a>>> {
        let (program, root) = match self.directory(given) {
            Some(dir) => (None, dir),
            None => {
                let programs = self.repository.programs();
                let found = programs.into_iter().find_map(|program| Some((Some(program), program.dir_of(given)?)));
                found.map_or_else(
                    || self.package(given).map(|package| (Some(package.program), package.sources.dir.clone())),
                    Ok,
                )?
            }
        };
        let dirs: BTreeSet<_> = go_files_below(&root).filter_map(|file| Some(file.parent()?.to_owned())).collect();
        let package = |dir: &PathBuf| match program {
            Some(program) => program.package(&below(given, &root, dir)),
            None => self.repository.package_in(dir),
        };
        // A directory whose files are all for other systems is no package.
        Ok(dirs.par_iter().filter_map(|dir| package(dir).ok()).collect())
    }

    fn directory(&self, given: &str) -> Option<PathBuf> {
        dunce::canonicalize(self.repository.scope.working_dir.join(given)).ok().filter(|dir| dir.is_dir())
    }

    /// Every type that a name may stand for. The user's own hide those of dependencies.
    pub fn any(&self, given: &str) -> Fact<Vec<Named<'a>>> {
        let name = pointer::unescape(given);
        let parsed = TypeName::parse(&name);
        if let Some(TypeName { import_path, name }) = parsed.filter(|name| self.directory(name.import_path).is_some()) {
            let found = Named::find(self.package(import_path)?, name)?.map(Named::unaliased).transpose()?.flatten();
            return Ok(found.into_iter().collect());
        }
        // The second spelling undoes a reversal.
        let exact =
            self.exact(&name).and_then(|found| if found.is_none() { self.exact(&friendly(&name)) } else { Ok(found) });
        if let Ok(Some(named)) = exact {
            return Ok(vec![named]);
        }
        let (qualifier, type_name) = parsed.map_or(("", &*name), |name| (name.import_path, name.name));
        let fits = |named: &Named| {
            let path = format!(".{}", named.package().import_path.replace('/', "."));
            qualifier.is_empty()
                || path.ends_with(&format!(".{}", qualifier.replace('/', ".")))
                || goes_by(named, &name)
        };
        let mut found: Vec<_> = self.own(type_name).iter().filter(|named| fits(named)).cloned().collect();
        if found.is_empty() {
            exact?;
            let homes = self.foreign().get(type_name).into_iter().flatten();
            found.extend(homes.filter_map(|(program, path)| declared(program, path, type_name).ok()?).filter(fits));
        }
        found.sort_by_key(Named::name);
        found.dedup_by_key(|named| named.name());
        if found.is_empty() && qualifier.contains('/') && qualifier.contains('.') {
            self.package(qualifier)?;
        }
        Ok(found)
    }

    /// `; did you mean …?`, or nothing. `more` are further type names to consider.
    pub fn suggestion<'m>(&self, given: &str, more: impl IntoIterator<Item = &'m str>) -> String {
        let (qualifier, wanted) = given.split_at(given.rfind('.').map_or(0, |dot| dot + 1));
        let mut known: BTreeSet<&str> = more.into_iter().map(|name| name as &str).collect();
        known.extend(self.own_types().keys());
        known.extend(self.foreign().keys().map(String::as_str));
        let distance = |name: &str| strsim::osa_distance(&name.to_lowercase(), &wanted.to_lowercase());
        let is_near = |(distance, _): &(usize, _)| *distance <= 1 + wanted.len() / 5;
        let mut near: Vec<_> = known
            .into_iter()
            .filter(|name| name.len().abs_diff(wanted.len()) < 8)
            .map(|name| (distance(name), name))
            .filter(is_near)
            .collect();
        near.sort();
        // When the type's name is right, it is what comes before that is wrong.
        let names: Vec<_> = near
            .iter()
            .take(3)
            .map(|(_, name)| if *name == wanted { wanted.to_owned() } else { format!("{qualifier}{name}") })
            .collect();
        if names.is_empty() { String::new() } else { format!("; did you mean {}?", names.join(" or ")) }
    }

    fn foreign(&self) -> &Foreign<'a> {
        if let Some(foreign) = self.foreign.get() {
            return foreign;
        }
        let mut files = Vec::new();
        for program in self.repository.programs() {
            for (module, root) in program.api_dependencies() {
                let each = go_files_below(&root)
                    .map(|file| (program, below(&module.path, &root, file.parent().unwrap_or(&root)), file));
                files.extend(each);
            }
        }
        let names_in = |path: &Path| {
            let bytes = read_bytes(path).unwrap_or_default();
            let name = |found: regex::bytes::Match| {
                String::from_utf8_lossy(found.as_bytes())
                    .split_whitespace()
                    .find(|word| *word != "type")
                    .map(str::to_owned)
            };
            DECLARATION.find_iter(&bytes).filter_map(name).collect::<Vec<_>>()
        };
        let mut foreign = Foreign::new();
        for ((program, import_path, _), names) in
            files.iter().zip(files.par_iter().map(|(.., path)| names_in(path)).collect::<Vec<_>>())
        {
            names.into_iter().for_each(|name| foreign.entry(name).or_default().push((program, import_path.clone())));
        }
        self.foreign.get_or_init(|| foreign)
    }
}

/// The import path of `dir`, given that of `root`.
fn below(import_path: &str, root: &Path, dir: &Path) -> String {
    let names = dir.strip_prefix(root).into_iter().flatten();
    names.fold(import_path.to_owned(), |path, name| format!("{path}/{}", name.display()))
}
