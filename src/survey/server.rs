//! Which maps an API server publishes. A map that only a script reads can hold any name without harm.

use crate::diagnostic::{Fact, Gap};
use crate::generator::{Pins, Release};
use crate::go_types::FileScope;
use crate::load::{Package, Repository};
use crate::source::Location;

/// Declares the function type of the same name.
const COMMON: &str = "k8s.io/kube-openapi/pkg/common";

/// A file that mentions `GetOpenAPIDefinitions` and also sets up an API server.
#[derive(Clone)]
pub(crate) struct Server<'a> {
    pub file: FileScope<'a>,
    /// Its first mention of a map.
    pub location: Location,
    /// Of the file's own module.
    pub pins: Pins,
    pub maps: Vec<FileScope<'a>>,
    /// It also takes definitions from somewhere that cannot be read.
    pub open: Option<Gap>,
}

impl Server<'_> {
    pub fn serves(&self, map: FileScope) -> bool {
        self.maps.iter().any(|served| served.file.path == map.file.path)
    }
}

pub(super) fn find<'a>(
    repository: &'a Repository,
    packages: &[Package<'a>],
    preview: Option<&Release>,
) -> Vec<Server<'a>> {
    let files = packages.iter().flat_map(|&package| FileScope::all(package));
    let serving = files.filter(|file| file.file.visibility.compiler && file.file.uses.configures_server);
    serving.filter_map(|file| server(repository, file, preview)).collect()
}

fn server<'a>(repository: &'a Repository, file: FileScope<'a>, preview: Option<&Release>) -> Option<Server<'a>> {
    let (mut maps, mut location, mut open) = (Vec::new(), None, None);
    let hand_written =
        |at| Gap::new(at, "", "adds definitions by code, so a reference that no map answers is not judged");
    for (qualifier, position) in &file.file.uses.maps {
        match mentioned(repository, file, qualifier.as_deref()) {
            Ok(Some(map)) => {
                location.get_or_insert(file.location(*position));
                maps.push(map);
            }
            Ok(None)
                if qualifier
                    .as_ref()
                    .is_none_or(|name| !matches!(file.import_path(name), Ok(path) if path != COMMON)) => {}
            Ok(None) => open = open.or(Some(hand_written(file.location(*position)))),
            Err(gap) => open = open.or(Some(gap)),
        }
    }
    let location = location?;
    let open = open.or_else(|| file.file.uses.writes_definitions.then(|| hand_written(location.clone())));
    Some(Server { file, location, pins: Pins::of(file.package.program, preview), maps, open })
}

/// The file of the generated map that `qualifier.GetOpenAPIDefinitions` names.
fn mentioned<'a>(
    repository: &'a Repository,
    file: FileScope<'a>,
    qualifier: Option<&str>,
) -> Fact<Option<FileScope<'a>>> {
    let program = file.package.program;
    let dotted =
        file.file.imports.iter().filter(|import| import.alias.as_deref() == Some(".")).map(|import| &*import.path);
    let paths: Vec<_> = match qualifier {
        // A qualifier that is no import is a variable, as in `config.GetOpenAPIDefinitions`.
        Some(qualifier) => file.import_path(qualifier).into_iter().collect(),
        None => std::iter::once(file.package.import_path).chain(dotted).collect(),
    };
    for path in paths.into_iter().filter(|path| *path != COMMON) {
        let package = match program.own_dir(path).filter(|dir| dir.is_dir()) {
            Some(dir) => repository.package_in(&dir)?,
            None => program.package(path)?,
        };
        for candidate in FileScope::all(package).filter(|candidate| candidate.file.visibility.compiler) {
            if candidate.file.map().map_err(|why| Gap::file(&candidate.file.path, why))?.is_some() {
                return Ok(Some(candidate));
            }
        }
        package.complete()?;
    }
    Ok(None)
}
