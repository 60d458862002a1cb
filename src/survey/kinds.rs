//! Which entries of a map the server looks up, and which it reaches from there. It prunes the rest.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::map::{Entry, Map};
use crate::go_syntax::{TypePath, Uses};
use crate::go_types::{FileScope, META_V1, Named, TypeName};
use crate::load::Package;

/// Types that every server's own routes take or return.
const ROUTE_TYPES: [&str; 7] =
    ["Status", "Patch", "DeleteOptions", "WatchEvent", "APIResourceList", "APIGroup", "APIGroupList"];

/// Why an entry counts as a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KindEvidence {
    /// A REST storage of the repository makes it.
    Stored,
    /// It is added to a scheme.
    Registered,
    /// It embeds `TypeMeta`, in a package that registers nothing.
    EmbedsTypeMeta,
    /// The server's own routes use it.
    Route,
    /// The map shows no kind at all, and nothing refers to this type.
    Unreferenced,
}

fn listed<'a>(package: Package<'a>, list: fn(&Uses) -> &[TypePath]) -> impl Iterator<Item = TypeName<'a>> {
    FileScope::all(package).flat_map(move |scope| {
        list(&scope.file.uses)
            .iter()
            .filter_map(move |path| scope.type_name(path.qualifier.as_deref(), &path.name).ok())
    })
}

/// Whether a type's own package shows it to be a kind: it registers the type or, if it registers none, the type embeds `TypeMeta`.
pub(crate) fn is_kind(named: &Named) -> bool {
    let package = named.package();
    let mut own =
        listed(package, |uses| &uses.registered).filter(|name| name.import_path == package.import_path).peekable();
    if own.peek().is_some() { own.any(|name| name == named.name()) } else { embeds_type_meta(named) }
}

pub(super) fn stored_types<'a>(packages: &[Package<'a>]) -> HashSet<TypeName<'a>> {
    packages.iter().flat_map(|&package| listed(package, |uses| &uses.stored)).collect()
}

/// What the code around a map says of kinds.
#[derive(Default)]
pub(super) struct Kinds<'a> {
    stored: HashSet<TypeName<'a>>,
    registered: HashSet<TypeName<'a>>,
    /// The import paths of the registered types.
    registering: HashSet<&'a str>,
    /// A storage makes one of the map's types, so those that none makes are not shown to be served.
    has_storage: bool,
}

impl<'a> Kinds<'a> {
    fn new(map: &Map<'a>, stored: &HashSet<TypeName<'a>>) -> Self {
        let declaring = map.entries.iter().filter_map(|entry| entry.named().map(Named::package));
        let serving = map.servers.iter().map(|server| server.file.package);
        let packages: HashMap<_, _> = declaring.chain(serving).map(|package| (package.import_path, package)).collect();
        let registered: HashSet<_> =
            packages.into_values().flat_map(|package| listed(package, |uses| &uses.registered)).collect();
        let registering = registered.iter().map(|name| name.import_path).collect();
        let kinds = Self { stored: stored.clone(), registered, registering, has_storage: false };
        let mut types = map.entries.iter().filter_map(|entry| entry.key.go_type);
        Self { has_storage: types.any(|name| kinds.evidence(name, || false) == Some(KindEvidence::Stored)), ..kinds }
    }

    pub fn evidence(&self, name: TypeName<'a>, embeds_type_meta: impl Fn() -> bool) -> Option<KindEvidence> {
        if let Some(below) = name.import_path.strip_prefix("k8s.io/apimachinery/") {
            let is_route = (name.import_path == META_V1 && ROUTE_TYPES.contains(&name.name)) || below == "pkg/version";
            return is_route.then_some(KindEvidence::Route);
        }
        // A storage makes the internal type, which lies in the directory above its versions.
        let homes = [Some(name.import_path), name.import_path.rsplit_once('/').map(|(parent, _)| parent)];
        let is_stored =
            |name| homes.iter().flatten().any(|&import_path| self.stored.contains(&TypeName { import_path, name }));
        if is_stored(name.name) || name.name.strip_suffix("List").is_some_and(is_stored) {
            Some(KindEvidence::Stored)
        } else if self.registering.contains(name.import_path) {
            self.registered.contains(&name).then_some(KindEvidence::Registered)
        } else {
            embeds_type_meta().then_some(KindEvidence::EmbedsTypeMeta)
        }
    }

    pub fn is_shown(&self, evidence: Option<KindEvidence>, is_own: bool) -> bool {
        match evidence {
            Some(KindEvidence::Stored) => true,
            Some(KindEvidence::Registered | KindEvidence::EmbedsTypeMeta) => !self.has_storage && is_own,
            _ => false,
        }
    }
}

/// Fills in which of the map's entries are kinds, and which are reached from one.
pub(super) fn mark<'a>(map: &mut Map<'a>, stored: &HashSet<TypeName<'a>>) {
    map.kinds = Kinds::new(map, stored);
    let is_own = |entry: &Entry| entry.named().is_some_and(|named| named.package().is_own);
    for entry in &mut map.entries {
        let is_object = || entry.named().map_or_else(|| has_object_properties(entry), embeds_type_meta);
        entry.kind = entry.key.go_type.and_then(|name| map.kinds.evidence(name, is_object));
    }
    // Maps hold whole packages of other people's kinds, such as all of core/v1, for the sake of a few fields.
    if map.kinds.has_storage
        || map.entries.iter().any(|entry| entry.kind.is_some_and(|kind| kind != KindEvidence::Route) && is_own(entry))
    {
        for entry in map.entries.iter_mut().filter(|entry| !is_own(entry)) {
            entry.kind = entry.kind.filter(|kind| matches!(kind, KindEvidence::Stored | KindEvidence::Route));
        }
    }
    if map.entries.iter().all(|entry| matches!(entry.kind, None | Some(KindEvidence::Route))) {
        let referenced: HashSet<_> = (0..map.entries.len()).flat_map(|at| targets(map, at)).collect();
        for (at, entry) in map.entries.iter_mut().enumerate() {
            if is_own(entry) && !referenced.contains(&at) {
                entry.kind = Some(KindEvidence::Unreferenced);
            }
        }
    }

    for at in reach(map, |entry| entry.kind.is_some()).into_keys() {
        map.entries[at].may_be_published = true;
    }
    if map.server().is_some() {
        for (at, parent) in reach(map, |entry| map.kinds.is_shown(entry.kind, is_own(entry))) {
            map.entries[at].published_by = Some(parent);
        }
    }
}

fn has_object_properties(entry: &Entry) -> bool {
    let properties = entry.definition().and_then(|definition| definition.properties.as_deref()).unwrap_or_default();
    ["kind", "apiVersion", "metadata"].iter().all(|name| properties.iter().any(|property| *property.name == **name))
}

pub(super) fn embeds_type_meta(named: &Named) -> bool {
    // The text is tested first, to spare parsing most of a dependency.
    named.decl.source.text.contains("TypeMeta")
        && named
            .fields()
            .into_iter()
            .flatten()
            .flatten()
            .any(|field| field.decl.embedded && &*field.decl.name == "TypeMeta")
}

fn targets<'m>(map: &'m Map, at: usize) -> impl Iterator<Item = usize> + 'm {
    map.entries[at]
        .definition()
        .into_iter()
        .flat_map(|definition| definition.name_uses())
        .filter_map(|used| map.index_of_target(used))
}

/// The entries that the roots lead to, each with the entry that it is first reached from.
fn reach(map: &Map, is_root: impl Fn(&Entry) -> bool) -> HashMap<usize, Option<usize>> {
    let mut queue: VecDeque<_> = (0..map.entries.len()).filter(|&at| is_root(&map.entries[at])).collect();
    let mut reached: HashMap<_, _> = queue.iter().map(|&at| (at, None)).collect();
    while let Some(at) = queue.pop_front() {
        for target in targets(map, at) {
            reached.entry(target).or_insert_with(|| {
                queue.push_back(target);
                Some(at)
            });
        }
    }
    reached
}
