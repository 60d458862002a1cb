//! The modules of one build: a `go.work`, or a `go.mod` outside any.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::environment::Environment;
use super::walk::enclosing;
use crate::diagnostic::{Fact, Gap};
use crate::go_syntax::{GoMod, Replace, Target};
use crate::source::{Location, Position, Text, Unreadable};

#[derive(Debug)]
pub(crate) struct Module {
    pub path: String,
    /// As required; a main module has none.
    pub version: Option<String>,
    pub replacement: Option<Target>,
    /// The line that requires it, or a main module's own go.mod.
    pub location: Location,
    /// Where its source should be, `vendor` aside.
    pub dir: Option<PathBuf>,
    /// The user's own source, not a dependency's.
    pub is_own: bool,
}

impl Module {
    /// `path@version` of what is built, after `replace`.
    pub fn label(&self) -> String {
        match (&self.replacement, &self.version) {
            (Some(Target::Module { path, version }), _) => format!("{path}@{version}"),
            (None, Some(version)) => format!("{}@{version}", self.path),
            _ => self.path.clone(),
        }
    }

    pub fn is_main(&self) -> bool {
        self.version.is_none()
    }

    /// What follows the module's path in `import_path`, if it lies in the module.
    pub(super) fn subdirectory<'a>(&self, import_path: &'a str) -> Option<&'a str> {
        let rest = import_path.strip_prefix(&self.path)?;
        if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
    }
}

pub(super) fn read_go_mod(path: &Path) -> Fact<GoMod> {
    Text::read(path).and_then(|text| GoMod::parse(&text.body)).map_err(|why| Gap::file(path, why))
}

/// Orders Go's versions; one that is malformed comes first.
fn version_order(a: &str, b: &str) -> Ordering {
    let parse = |version: &str| semver::Version::parse(version.trim_start_matches('v')).ok();
    parse(a).cmp(&parse(b))
}

/// The `go.work` that the module in `dir` is a member of, else its `go.mod`.
pub(super) fn build_file(dir: &Path, environment: &Environment) -> Fact<PathBuf> {
    let workspace = match environment.workspace.as_deref() {
        Some("off") => None,
        Some(path) => dunce::canonicalize(path).ok(),
        None => enclosing(dir, "go.work").map(|root| root.join("go.work")),
    };
    match workspace {
        Some(file) if read_go_mod(&file)?.uses.iter().any(|member| beside(&file, member) == dir) => Ok(file),
        _ => Ok(dir.join("go.mod")),
    }
}

/// A directory that `file` names.
fn beside(file: &Path, dir: &str) -> PathBuf {
    let dir = file.with_file_name("").join(dir);
    dunce::canonicalize(&dir).unwrap_or(dir)
}

#[derive(Debug)]
pub(super) struct BuildList {
    /// The `go.work` or `go.mod`.
    pub file: PathBuf,
    pub vendor: Option<PathBuf>,
    pub modules: BTreeMap<String, Module>,
    /// With the file that each is in; the first that fits wins.
    replaces: Vec<(PathBuf, Replace)>,
    indirect: OnceLock<BTreeMap<String, Module>>,
}

impl BuildList {
    pub fn read(file: &Path, environment: &Environment) -> Fact<Self> {
        let top = read_go_mod(file)?;
        let mut members = Vec::new();
        for member in &top.uses {
            let path = beside(file, member).join("go.mod");
            members.push((read_go_mod(&path)?, path));
        }
        let is_workspace = !members.is_empty();
        members.insert(0, (top, file.to_owned()));

        let vendor = file.with_file_name("vendor");
        let mut list = Self {
            file: file.to_owned(),
            vendor: (!environment.ignores_vendor && vendor.join("modules.txt").is_file()).then_some(vendor),
            modules: BTreeMap::new(),
            replaces: Vec::new(),
            indirect: OnceLock::new(),
        };
        for (member, path) in &mut members {
            // In one file, a line for the exact version beats one for all versions.
            member.replaces.sort_by_key(|replace| replace.version.is_none());
            list.replaces.extend(member.replaces.drain(..).map(|replace| (path.clone(), replace)));
        }
        let mut modules = BTreeMap::new();
        for (member, path) in &members {
            for require in &member.requires {
                let location =
                    Location { path: path.as_path().into(), position: Position { line: require.line, column: 1 } };
                list.require(&mut modules, &require.path, &require.version, location, environment);
            }
        }
        for (member, path) in members.into_iter().skip(usize::from(is_workspace)) {
            let unnamed = || Gap::file(&path, Unreadable::new(Position::START, "has no `module` line"));
            let name = member.module.ok_or_else(unnamed)?;
            let (location, dir) = (Location::start_of(&path), path.parent().map(Path::to_owned));
            modules.insert(
                name.clone(),
                Module { path: name, version: None, replacement: None, location, dir, is_own: true },
            );
        }
        list.modules = modules;
        Ok(list)
    }

    /// Adds a requirement, unless a higher version is there.
    fn require(
        &self,
        modules: &mut BTreeMap<String, Module>,
        path: &str,
        version: &str,
        location: Location,
        environment: &Environment,
    ) {
        let known = modules.get(path).and_then(|module| module.version.as_deref());
        if known.is_some_and(|known| version_order(known, version).is_ge()) {
            return;
        }
        let fits =
            |replace: &Replace| replace.path == path && replace.version.as_deref().is_none_or(|only| only == version);
        let replace = self.replaces.iter().find(|(_, replace)| fits(replace));
        let (dir, is_own) = match replace {
            Some((file, Replace { target: Target::Directory(dir), .. })) => {
                let dir = beside(file, dir);
                let in_repository = enclosing(file, ".git").is_none_or(|root| dir.starts_with(root));
                let in_cache = environment.module_cache.as_ref().is_some_and(|cache| dir.starts_with(cache));
                (Some(dir), in_repository && !in_cache)
            }
            Some((_, Replace { target: Target::Module { path, version }, .. })) => {
                (environment.cached(path, version), false)
            }
            None => (environment.cached(path, version), false),
        };
        let replacement = replace.map(|(_, replace)| replace.target.clone());
        let module =
            Module { path: path.to_owned(), version: Some(version.to_owned()), replacement, location, dir, is_own };
        modules.insert(path.to_owned(), module);
    }

    /// The modules that could hold a package, longest path first.
    pub fn providers(&self, import_path: &str, environment: &Environment) -> Vec<&Module> {
        let direct = providers_among(&self.modules, import_path);
        if direct.is_empty() { providers_among(self.indirect(environment), import_path) } else { direct }
    }

    /// What the required modules require. A go.mod from before Go 1.17, or one not yet tidied, leaves these out.
    fn indirect(&self, environment: &Environment) -> &BTreeMap<String, Module> {
        self.indirect.get_or_init(|| {
            let mut indirect = BTreeMap::new();
            for module in self.modules.values().filter(|module| !module.is_main()) {
                let file = module.dir.as_ref().and_then(|dir| read_go_mod(&dir.join("go.mod")).ok());
                for require in file.into_iter().flat_map(|file| file.requires) {
                    self.require(&mut indirect, &require.path, &require.version, module.location.clone(), environment);
                }
            }
            indirect
        })
    }
}

fn providers_among<'a>(modules: &'a BTreeMap<String, Module>, import_path: &str) -> Vec<&'a Module> {
    let prefixes = std::iter::successors(Some(import_path), |path| Some(path.rsplit_once('/')?.0));
    prefixes.filter_map(|prefix| modules.get(prefix)).collect()
}
