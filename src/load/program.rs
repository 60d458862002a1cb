//! The packages of one build, found as the `go` command would find them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;

use super::environment::Environment;
use super::modules::{BuildList, Module, read_go_mod};
use super::sources::{SourceCache, Sources};
use super::standard;
use crate::diagnostic::{Fact, Gap};
use crate::go_syntax::{GoMod, Target};
use crate::source::Location;

/// One `go.work`, or one `go.mod` outside any: two modules of a repository may pin different versions.
pub(crate) struct Program {
    build: BuildList,
    environment: Arc<Environment>,
    cache: Arc<SourceCache>,
    packages: FrozenMap<String, Box<OnceLock<Fact<Loaded>>>>,
}

struct Loaded {
    import_path: String,
    sources: Arc<Sources>,
    is_own: bool,
}

/// A package as one program sees it.
#[derive(Clone, Copy)]
pub(crate) struct Package<'a> {
    pub program: &'a Program,
    pub import_path: &'a str,
    pub sources: &'a Sources,
    /// The user's own source: not in `vendor`, the module cache or the standard library.
    pub is_own: bool,
}

impl Package<'_> {
    /// Whether every file was read, so that what is not found is known to be absent.
    pub fn complete(&self) -> Fact<()> {
        self.sources.gaps.first().cloned().map_or(Ok(()), Err)
    }

    /// The package clause of doc.go, or else of the first file.
    pub fn location(&self) -> Location {
        match self.sources.doc_go().or(self.sources.files.first()) {
            Some(file) => file.location(file.package_position),
            None => Location::start_of(&self.sources.dir),
        }
    }
}

impl PartialEq for Package<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.sources, other.sources)
    }
}

impl Program {
    pub(super) fn new(file: &Path, environment: Arc<Environment>, cache: Arc<SourceCache>) -> Fact<Self> {
        Ok(Self { build: BuildList::read(file, &environment)?, environment, cache, packages: FrozenMap::new() })
    }

    /// The `go.work` or `go.mod`.
    pub fn file(&self) -> &Path {
        &self.build.file
    }

    /// The main modules and all that they require, sorted by path.
    pub fn modules(&self) -> impl Iterator<Item = &Module> {
        self.build.modules.values()
    }

    pub fn module(&self, path: &str) -> Option<&Module> {
        self.build.modules.get(path)
    }

    /// The module that an import path belongs to, on disk or not.
    pub fn module_of(&self, import_path: &str) -> Option<&Module> {
        self.build.providers(import_path, &self.environment).first().copied()
    }

    /// Reads the package when first asked.
    pub fn package(&self, import_path: &str) -> Fact<Package<'_>> {
        let cell = self
            .packages
            .get(import_path)
            .unwrap_or_else(|| self.packages.insert(import_path.to_owned(), Box::default()));
        let loaded = cell.get_or_init(|| self.load(import_path)).as_ref().map_err(Gap::clone)?;
        Ok(Package { program: self, import_path: &loaded.import_path, sources: &loaded.sources, is_own: loaded.is_own })
    }

    /// The import path of a directory in a main module or in `vendor`.
    pub(super) fn import_path_of(&self, dir: &Path) -> Option<String> {
        let join = |prefix: Option<&str>, below: &Path| {
            let names = prefix.map(Into::into).into_iter().chain(below.iter().map(|name| name.to_string_lossy()));
            names.collect::<Vec<_>>().join("/")
        };
        if let Some(below) = self.build.vendor.as_ref().and_then(|vendor| dir.strip_prefix(vendor).ok()) {
            return Some(join(None, below));
        }
        let mains = self.modules().filter(|module| module.is_main());
        let homes = mains.filter_map(|module| Some((module, dir.strip_prefix(module.dir.as_ref()?).ok()?)));
        homes.min_by_key(|(_, below)| below.as_os_str().len()).map(|(module, below)| join(Some(&module.path), below))
    }

    /// The directory where a package of the user's is edited, even when the build takes a copy from `vendor`.
    pub fn own_dir(&self, import_path: &str) -> Option<PathBuf> {
        let module = self.module_of(import_path).filter(|module| module.is_own)?;
        Some(module.dir.as_ref()?.join(module.subdirectory(import_path)?))
    }

    /// Where the source at and below an import path is, if it is on disk.
    pub fn dir_of(&self, import_path: &str) -> Option<PathBuf> {
        let module = self.module_of(import_path)?;
        let dir = match &self.build.vendor {
            Some(vendor) if !module.is_main() => vendor.join(import_path),
            _ => module.dir.as_ref()?.join(module.subdirectory(import_path)?),
        };
        dir.is_dir().then_some(dir)
    }

    /// The required modules on disk that may hold API types: Kubernetes' own, and those that build on it.
    pub fn api_dependencies(&self) -> impl Iterator<Item = (&Module, PathBuf)> {
        let direct = self.modules().filter(|module| !module.is_main());
        let on_disk = direct.filter_map(|module| Some((module, self.dir_of(&module.path)?)));
        on_disk.filter(|(module, dir)| {
            let builds_on_it = |file: GoMod| file.requires.iter().any(|each| each.path == "k8s.io/apimachinery");
            // `vendor` keeps no go.mod, but holds only what is imported.
            module.path.starts_with("k8s.io/") || read_go_mod(&dir.join("go.mod")).map_or(true, builds_on_it)
        })
    }

    /// Whether the import path lies in a module of the user's, and no Go file is there any more.
    pub fn is_gone(&self, import_path: &str) -> bool {
        let is_plain = !import_path.split('/').any(|name| name == "..");
        let module_is_there =
            self.module_of(import_path).is_some_and(|module| module.dir.as_ref().is_some_and(|dir| dir.is_dir()));
        is_plain
            && module_is_there
            && self.own_dir(import_path).is_some_and(|dir| !dir.is_dir() || self.cache.get(&dir).is_empty())
    }

    fn load(&self, import_path: &str) -> Fact<Loaded> {
        let loaded = |sources, is_own| Ok(Loaded { import_path: import_path.to_owned(), sources, is_own });
        let nowhere = |reason: &str| Gap::new(Location::start_of(self.file()), import_path, reason);
        if import_path.split('/').any(|name| matches!(name, "" | "." | "..") || name.contains(['\\', ':'])) {
            return Err(nowhere("is not an import path"));
        }
        let is_listed = self.modules().any(|module| module.subdirectory(import_path).is_some());
        if !is_listed && standard::is_standard(import_path) {
            return loaded(Arc::new(standard::sources(import_path, self.file())), false);
        }
        let mut first_gap = None;
        for module in self.build.providers(import_path, &self.environment) {
            match self.sources_in(module, import_path) {
                Ok(sources) => {
                    return loaded(sources, module.is_main() || (module.is_own && self.build.vendor.is_none()));
                }
                Err(gap) => drop(first_gap.get_or_insert(gap)),
            }
        }
        Err(first_gap.unwrap_or_else(|| nowhere("no required module provides this package; run `go mod tidy`")))
    }

    fn sources_in(&self, module: &Module, import_path: &str) -> Fact<Arc<Sources>> {
        let gap = |subject: String, reason: &str| Gap::new(module.location.clone(), subject, reason);
        let absent = || gap(import_path.to_owned(), &format!("is not a package of {}", module.label()));
        let dir = match (&self.build.vendor, module.dir.as_ref().filter(|dir| dir.is_dir())) {
            (Some(vendor), _) if !module.is_main() => Some(vendor.join(import_path))
                .filter(|dir| dir.is_dir())
                .ok_or_else(|| gap(module.label(), "a package of it is not in vendor/; run `go mod vendor`"))?,
            (_, Some(root)) => {
                let below = module.subdirectory(import_path).unwrap_or_default().split_terminator('/');
                let dir = below.fold(root.clone(), |dir, name| dir.join(name));
                let in_nested_module = module.is_own
                    && dir.ancestors().take_while(|dir| dir != root).any(|dir| dir.join("go.mod").exists());
                Some(dir).filter(|dir| dir.is_dir() && !in_nested_module).ok_or_else(absent)?
            }
            (_, None) => {
                return Err(match &module.replacement {
                    Some(Target::Directory(dir)) => {
                        gap(module.label(), &format!("is replaced by {dir}, which does not exist"))
                    }
                    _ => gap(module.label(), "not in the module cache; run `go mod download`"),
                });
            }
        };
        Some(self.cache.get(&dir)).filter(|sources| !sources.is_empty()).ok_or_else(absent)
    }
}
