//! Which entries of a map the server looks up, and which it reaches from there. It prunes the rest.

use std::collections::{HashMap, HashSet, VecDeque};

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

pub(super) fn stored_types<'a>(packages: &[Package<'a>]) -> HashSet<TypeName<'a>> {
    packages.iter().flat_map(|&package| listed(package, |uses| &uses.stored)).collect()
}

/// Fills in which of the map's entries are kinds, and which are reached from one.
pub(super) fn mark<'a>(map: &mut Map<'a>, stored: &HashSet<TypeName<'a>>) {
    let evidence = evidence(map, stored);
    let is_own = |entry: &Entry| entry.named().is_some_and(|named| named.package().is_own);
    let has = |wanted: &dyn Fn(&Entry, KindEvidence) -> bool| {
        map.entries.iter().zip(&evidence).any(|(entry, kind)| kind.is_some_and(|kind| wanted(entry, kind)))
    };
    let has_stored = has(&|_, kind| kind == KindEvidence::Stored);
    let has_own = has(&|entry, kind| kind != KindEvidence::Route && is_own(entry));
    // Maps hold whole packages of other people's kinds, such as all of core/v1, for the sake of a few fields.
    for (entry, kind) in map.entries.iter_mut().zip(evidence) {
        let is_bystander = (has_own || has_stored) && !is_own(entry);
        entry.kind = kind.filter(|kind| matches!(kind, KindEvidence::Stored | KindEvidence::Route) || !is_bystander);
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
    let is_shown = |entry: &Entry| match entry.kind {
        Some(KindEvidence::Stored) => true,
        Some(KindEvidence::Registered | KindEvidence::EmbedsTypeMeta) => !has_stored && is_own(entry),
        _ => false,
    };
    if map.server().is_some() {
        for (at, parent) in reach(map, is_shown) {
            map.entries[at].published_by = Some(parent);
        }
    }
}

fn evidence<'a>(map: &Map<'a>, stored: &HashSet<TypeName<'a>>) -> Vec<Option<KindEvidence>> {
    let declaring = map.entries.iter().filter_map(|entry| entry.named().map(Named::package));
    let packages: HashMap<_, _> = declaring
        .chain(map.servers.iter().map(|server| server.file.package))
        .map(|package| (package.import_path, package))
        .collect();
    let registered: HashSet<_> =
        packages.into_values().flat_map(|package| listed(package, |uses| &uses.registered)).collect();
    let registering: HashSet<_> = registered.iter().map(|name| name.import_path).collect();
    let judge = |entry: &Entry<'a>| {
        let name = entry.key.go_type?;
        let is_version = name == TypeName { import_path: "k8s.io/apimachinery/pkg/version", name: "Info" };
        if is_version || name.import_path.starts_with("k8s.io/apimachinery/") {
            return (is_version || (name.import_path == META_V1 && ROUTE_TYPES.contains(&name.name)))
                .then_some(KindEvidence::Route);
        }
        // A storage makes the internal type, which lies in the directory above its versions.
        let homes = [Some(name.import_path), name.import_path.rsplit_once('/').map(|(parent, _)| parent)];
        let is_stored =
            |kind| homes.iter().flatten().any(|&import_path| stored.contains(&TypeName { import_path, name: kind }));
        if is_stored(name.name) || name.name.strip_suffix("List").is_some_and(is_stored) {
            Some(KindEvidence::Stored)
        } else if registering.contains(name.import_path) {
            registered.contains(&name).then_some(KindEvidence::Registered)
        } else {
            embeds_type_meta(entry).then_some(KindEvidence::EmbedsTypeMeta)
        }
    };
    map.entries.iter().map(judge).collect()
}

fn embeds_type_meta(entry: &Entry) -> bool {
    let Some(named) = entry.named() else {
        let properties = entry.definition().and_then(|definition| definition.properties.as_deref()).unwrap_or_default();
        return ["kind", "apiVersion", "metadata"]
            .iter()
            .all(|name| properties.iter().any(|property| *property.name == **name));
    };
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
