//! From a name, in any spelling, to the Go types that it may stand for.

mod loose;

use std::sync::OnceLock;

use foldhash::HashMap;

use crate::diagnostic::{Fact, Gap};
use crate::document::pointer;
use crate::generator::markers::PackageMarkers;
use crate::go_types::{Named, TypeName};
use crate::load::{Program, Repository};
use crate::model_name::{canonical, friendly};

/// Nothing is read until the first question.
pub(crate) struct Lookup<'a> {
    pub repository: &'a Repository,
    /// Each module's path, by the ways in which a dotted name spells it.
    modules: OnceLock<HashMap<String, Vec<(&'a Program, &'a str)>>>,
    own_types: OnceLock<HashMap<&'a str, Vec<Named<'a>>>>,
    foreign: OnceLock<loose::Foreign<'a>>,
}

impl<'a> Lookup<'a> {
    pub fn new(repository: &'a Repository) -> Self {
        Self { repository, modules: OnceLock::new(), own_types: OnceLock::new(), foreign: OnceLock::new() }
    }

    /// The type that a name spells out in full: by its import path, with slashes or dots, or as its model name.
    pub fn exact(&self, name: &str) -> Fact<Option<Named<'a>>> {
        let name = pointer::unescape(name);
        let Some(TypeName { import_path: qualifier, name: type_name }) = TypeName::parse(&name) else {
            return Ok(None);
        };
        let mut absent = Ok(None);
        for (program, import_path) in self.packages_spelled(qualifier) {
            match declared(program, &import_path, type_name) {
                Ok(Some(named)) => return Ok(Some(named)),
                Ok(None) => {}
                Err(gap) => absent = absent.and(Err(gap)),
            }
        }
        absent.map(|_: Option<Named>| self.own(type_name).iter().find(|named| goes_by(named, &name)).cloned())
    }

    /// The user's types of this name, in packages that have JSON tags or markers.
    pub fn own(&self, type_name: &str) -> &[Named<'a>] {
        self.own_types().get(type_name).map_or(&[], Vec::as_slice)
    }

    fn own_types(&self) -> &HashMap<&'a str, Vec<Named<'a>>> {
        self.own_types.get_or_init(|| {
            let mut types = HashMap::<_, Vec<_>>::default();
            let packages = self.repository.dirs_with_json().filter_map(|dir| self.repository.package_in(dir).ok());
            for named in packages.flat_map(Named::all) {
                types.entry(named.name().name).or_default().push(named);
            }
            types
        })
    }

    /// The import paths that `qualifier` may be, each with a program that has its module.
    fn packages_spelled(&self, qualifier: &str) -> Vec<(&'a Program, String)> {
        if qualifier.contains('/') {
            let programs = self.repository.programs().into_iter();
            let providing = programs.filter(|program| program.module_of(qualifier).is_some());
            return providing.map(|program| (program, qualifier.to_owned())).collect();
        }
        let modules = self.modules.get_or_init(|| {
            let mut modules = HashMap::<_, Vec<_>>::default();
            for program in self.repository.programs() {
                for path in program.modules().map(|module| &*module.path) {
                    for spelled in [friendly(path), path.replace('/', ".")] {
                        modules.entry(spelled).or_default().push((program, path));
                    }
                }
            }
            modules
        });
        let prefixes = std::iter::successors(Some(qualifier), |prefix| Some(prefix.rsplit_once('.')?.0));
        let homes = prefixes.flat_map(|prefix| {
            let below = qualifier[prefix.len()..].replace('.', "/");
            modules.get(prefix).into_iter().flatten().map(move |&(program, path)| (program, format!("{path}{below}")))
        });
        homes.collect()
    }
}

fn declared<'a>(program: &'a Program, import_path: &str, name: &str) -> Fact<Option<Named<'a>>> {
    let package = match program.package(import_path) {
        // The module is there, and has no such package.
        Err(gap) if gap.subject == import_path => return Ok(None),
        other => other?,
    };
    Named::find(package, name)?.map_or(Ok(None), |named| named.unaliased().map_err(Gap::from))
}

/// Whether `name` is the type's dotted name: the one that it has or should have, or its import path with dots.
fn goes_by(named: &Named, name: &str) -> bool {
    let go_name = named.name().to_string();
    let marker = PackageMarkers::new(named.package()).choose(named).model_package;
    [canonical(named, marker.as_ref()), friendly(&go_name), go_name.replace('/', ".")].iter().any(|each| each == name)
}
