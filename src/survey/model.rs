//! The user's types that get a definition or a method.

use std::path::Path;

use foldhash::HashMap;
use rayon::prelude::*;

use super::map::Map;
use crate::diagnostic::{Fact, Gap};
use crate::generator::markers::{Choice, PackageMarkers, is_candidate};
use crate::generator::{Pins, Release};
use crate::go_syntax::MethodName;
use crate::go_types::Named;
use crate::load::{Package, Repository};
use crate::model_name::{Evidence, Naming};

pub(crate) struct ApiPackage<'a> {
    pub package: Package<'a>,
    pub markers: PackageMarkers<'a>,
    /// Of its own module.
    pub pins: Pins,
    /// It is under a PATH.
    pub is_reported: bool,
    /// In the order of the source.
    pub models: Vec<Model<'a>>,
    /// The indexes of the maps that hold any of its types.
    pub maps: Vec<usize>,
    /// Types that may be models, and could not be read.
    gaps: Vec<Gap>,
}

pub(crate) struct Model<'a> {
    pub named: Named<'a>,
    /// What the generator would do; for a type that it passes over, nothing.
    pub choice: Choice<'a>,
    pub naming: Fact<Naming<'a>>,
    /// The index of each map that holds it, and of its entry there.
    pub entries: Vec<(usize, usize)>,
}

/// The entries for each type of a directory, by the type's name.
type Entries<'a> = HashMap<&'a str, Vec<(usize, usize)>>;

pub(super) fn api_packages<'a>(
    repository: &'a Repository,
    mut packages: Vec<Package<'a>>,
    maps: &[Map<'a>],
    evidence: &Evidence<'a>,
    preview: Option<&Release>,
) -> Vec<ApiPackage<'a>> {
    let mut entries: HashMap<&Path, Entries> = HashMap::default();
    for (map_index, map) in maps.iter().enumerate() {
        for (index, entry) in map.entries.iter().enumerate() {
            if let Some(named) = entry.named().filter(|named| named.package().is_own) {
                let of_package = entries.entry(&named.package().sources.dir).or_default();
                of_package.entry(&named.decl.name).or_default().push((map_index, index));
            }
        }
    }
    packages.extend(entries.keys().filter_map(|dir| repository.package_in(dir).ok()));
    packages.sort_by_key(|package| &package.sources.dir);
    packages.dedup();
    let none = Entries::default();
    let api = |package: Package<'a>| {
        let entries = entries.get(&*package.sources.dir).unwrap_or(&none);
        let files = &package.sources.files;
        let has_method = files.iter().flat_map(|file| &file.methods).any(|method| method.name == MethodName::ModelName);
        let is_api = has_method || !entries.is_empty() || files.iter().any(|file| !file.marker_comments.is_empty());
        let is_reported = repository.scope.has_package(&package.sources.dir);
        is_api.then(|| ApiPackage::new(package, entries, evidence, Pins::of(package.program, preview), is_reported))
    };
    packages.into_par_iter().with_max_len(1).filter_map(api).collect()
}

impl<'a> ApiPackage<'a> {
    /// Why any of its models, or any of their names, is not known.
    pub fn name_gaps(&self) -> impl Iterator<Item = Gap> {
        let of_models = self.models.iter().filter_map(|model| match &model.naming {
            Ok(naming) => naming.gap.as_ref(),
            Err(gap) => Some(gap),
        });
        self.package.sources.gaps.iter().chain(&self.gaps).chain(of_models).cloned()
    }

    fn new(
        package: Package<'a>,
        entries: &Entries<'a>,
        evidence: &Evidence<'a>,
        pins: Pins,
        is_reported: bool,
    ) -> Self {
        let markers = PackageMarkers::new(package);
        let model = |named: Named<'a>| {
            let mut choice = markers.choose(&named);
            if (choice.generated || choice.model_package.is_some()) && !is_candidate(&named)? {
                choice = Choice { generated: false, decided_by: None, model_package: None };
            }
            let entries = entries.get(&*named.decl.name).cloned().unwrap_or_default();
            let is_model = choice.generated
                || choice.model_package.is_some()
                || !entries.is_empty()
                || named.declarations_of(MethodName::ModelName).next().is_some();
            Fact::Ok(is_model.then(|| Model { naming: Naming::of(&named, evidence), named, choice, entries }))
        };
        let judged: Vec<_> = Named::all(package).collect::<Vec<_>>().into_par_iter().map(model).collect();
        let gaps = judged.iter().filter_map(|model| model.as_ref().err().cloned()).collect();
        let mut maps: Vec<_> = entries.values().flatten().map(|&(map, _)| map).collect();
        maps.sort();
        maps.dedup();
        Self {
            package,
            markers,
            pins,
            is_reported,
            models: judged.into_iter().flatten().flatten().collect(),
            maps,
            gaps,
        }
    }
}
