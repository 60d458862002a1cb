//! Decides which types of a package get a method, and under which prefix.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::markers::MarkerEdits;
use super::{is_among, method_file};
use crate::diagnostic::{Failure, Gap};
use crate::generator::markers::{Markers, PackageMarkers, is_candidate, is_valid_prefix};
use crate::go_syntax::MethodName;
use crate::go_types::{DeclaredMethod, Named, TypeName};
use crate::load::{Package, Repository};
use crate::model_name::{friendly, needs_escape, prefixed};
use crate::repair::Plan;
use crate::survey::{Map, Survey};

pub(super) struct Request<'r, 'a> {
    pub package: Package<'a>,
    /// As the user gave it.
    pub prefix: Option<&'r str>,
    /// A marker whose value is an import path is turned into the dotted form, not refused.
    pub mends_slashes: bool,
    /// Types and names that must stay as they are.
    pub spared: &'r HashSet<String>,
}

/// The type that holds each model name, in each build.
pub(super) struct Claims<'a> {
    holders: HashMap<(&'a Path, String), TypeName<'a>>,
    /// Set when a prefix that the user gave would make two names collide.
    pub refusal: Option<Failure>,
}

impl<'a> Claims<'a> {
    pub fn new(survey: &Survey<'a>) -> Self {
        let declared = survey.packages.iter().flat_map(|api| &api.models).filter_map(|model| {
            let name = own_method(&model.named)?.string_result().ok()?;
            Some(((model.named.package().program.file(), name), model.named.name()))
        });
        let in_maps = survey.maps.iter().flat_map(|map| {
            map.entries.iter().filter_map(|entry| {
                let named = entry.named().filter(|named| own_method(named).is_some())?;
                Some(((map.file.package.program.file(), entry.key.value.as_ref()?.text()?.to_owned()), named.name()))
            })
        });
        Self { holders: in_maps.chain(declared).collect(), refusal: None }
    }

    fn claim(&mut self, named: &Named<'a>, name: &str) -> Result<(), String> {
        let holder = *self.holders.entry((named.package().program.file(), name.to_owned())).or_insert(named.name());
        if holder == named.name() {
            return Ok(());
        }
        Err(format!(
            "{} would share the name {name} with {holder}; choose another prefix with `stubs --prefix`",
            named.decl.name
        ))
    }
}

fn own_method<'a>(named: &Named<'a>) -> Option<DeclaredMethod<'a>> {
    named.declarations_of(MethodName::ModelName).min_by_key(|method| method.scope.file.is_generated)
}

pub(super) fn add<'a>(
    repository: &Repository,
    survey: &Survey<'a>,
    request: &Request<'_, 'a>,
    claims: &mut Claims<'a>,
    plan: &mut Plan,
) {
    let package = request.package;
    let maps: Vec<_> =
        survey.api_package(package).iter().flat_map(|api| &api.maps).map(|&at| &survey.maps[at]).collect();
    plan.attempt(package.location(), package.import_path, |plan| {
        package.complete().map_err(|gap| unread(&gap))?;
        let markers = PackageMarkers::new(package);
        let (spared, types): (Vec<_>, Vec<_>) =
            candidates(package, &markers, &maps)?.into_iter().partition(|named| is_among(named, request.spared));
        let unmarked: Vec<_> = types.iter().filter(|named| Markers::of_type(named).model_package().is_none()).collect();
        let prefix = prefix(request, &markers, &unmarked)?;
        let is_generated = |named: &Named| own_method(named).is_none_or(|method| method.scope.file.is_generated);

        // Hand-written methods need no marker, and types that have their own need none for the package.
        let is_model = |named: &Named<'a>| {
            markers.choose(named).generated || own_method(named).is_some() || maps.iter().any(|map| map.entry_for(named.name()).is_some())
        };
        let is_marked = markers.model_package.is_some();
        let is_wanted = request.prefix.is_some() || unmarked.iter().any(|named| is_model(named));
        let covers_package = is_marked || (is_wanted && unmarked.iter().any(|named| is_generated(named)));
        let mut edits = MarkerEdits::new(package);
        if covers_package && !is_marked && !spared.is_empty() {
            unmarked.iter().filter(|named| is_generated(named)).try_for_each(|named| edits.mark_type(named, &prefix, plan))?;
        } else if covers_package && markers.model_package.as_ref().is_none_or(|marker| marker.value != prefix) {
            edits.set_prefix(&prefix, plan)?;
        }

        let mut wanted = BTreeMap::new();
        for named in types.iter().filter(|named| is_generated(named)) {
            let own = Markers::of_type(named).model_package().map(|marker| marker.value);
            let Some(chosen) = own.or(covers_package.then_some(&prefix)) else { continue };
            let name = prefixed(named, valid(chosen)?);
            let is_outdated = |old: String| old != name && (request.prefix.is_some() || needs_escape(&old));
            if own_method(named).is_none_or(|method| method.string_result().is_ok_and(is_outdated)) {
                claims.claim(named, &name).inspect_err(|why| {
                    claims.refusal = request.prefix.map(|_| Failure::cannot_run(why).at(named.location())).or(claims.refusal.take());
                })?;
                wanted.insert(named.name().name, (named.clone(), name));
            }
        }

        let mut edits = edits.finish(plan)?;
        edits.push(method_file::edit(package, wanted, plan)?);
        if edits.iter().all(|edit| edit.body == edit.old.body) {
            return Ok(());
        }
        if let Some(old) = maps.iter().flat_map(|map| &map.servers).find(|server| !server.pins.publishes_verbatim()) {
            return Err(format!(
                "k8s.io/apiserver {} serves it, and the methods break a server before 0.35; if the upgrade is under way, say `--apiserver v0.35.0`",
                old.pins.apiserver
            ));
        }
        plan.take(repository, edits)?;
        if let Some(by_hand) = types.iter().filter(|named| covers_package && spared.is_empty() && !is_generated(named)).find_map(own_method) {
            let caution = "hand-written methods were kept; delete them before you run openapi-gen with --output-model-name-file, which writes one for every marked type";
            plan.cautions.insert((by_hand.location(), caution.to_owned()));
        }
        Ok(())
    });
}

fn unread(gap: &Gap) -> String {
    let file = gap.location.path.file_name().unwrap_or_default().display();
    let subject = if gap.subject.is_empty() {
        format!("{file}:{}", gap.location.position.line)
    } else {
        format!("{}:", gap.subject)
    };
    format!("it could not be read fully: {subject} {}", gap.reason)
}

/// The types that the generator would give a method.
fn candidates<'a>(
    package: Package<'a>,
    markers: &PackageMarkers<'a>,
    maps: &[&Map<'a>],
) -> Result<Vec<Named<'a>>, String> {
    let mut chosen = Vec::new();
    for named in Named::all(package).filter(|named| named.scope.file.visibility.compiler) {
        named.target().map_err(|gap| unread(&gap))?;
        // Of `type A other.B` with B not on disk, a map or a method still tells whether it is a struct.
        let is_struct = is_candidate(&named).or_else(|gap| {
            let is_shown = own_method(&named).is_some() || maps.iter().any(|map| map.entry_for(named.name()).is_some());
            if is_shown || (!maps.is_empty() && markers.choose(&named).generated) {
                Ok(is_shown)
            } else {
                Err(unread(&gap))
            }
        })?;
        if named.fields().into_iter().flatten().flatten().any(|field| &*field.decl.name == "OpenAPIModelName") {
            return Err(format!(
                "{} has a field named OpenAPIModelName, so it can have no such method",
                named.decl.name
            ));
        }
        chosen.extend(is_struct.then_some(named));
    }
    Ok(chosen)
}

fn prefix(request: &Request, markers: &PackageMarkers, types: &[&Named]) -> Result<String, String> {
    if let Some(given) = request.prefix {
        return Ok(given.to_owned());
    }
    if let Some(marker) = &markers.model_package {
        let is_path = request.mends_slashes && marker.value.contains('/');
        return valid(&if is_path { friendly(marker.value) } else { marker.value.to_owned() }).map(str::to_owned);
    }
    let names: Vec<_> = types.iter().filter_map(|named| own_method(named)?.string_result().ok()).collect();
    let shared: BTreeSet<_> =
        names.iter().filter_map(|name| Some(name.rsplit_once('.')?.0)).filter(|each| is_valid_prefix(each)).collect();
    Ok(match shared.first() {
        Some(only) if shared.len() == 1 => (*only).to_owned(),
        _ => friendly(request.package.import_path),
    })
}

fn valid(prefix: &str) -> Result<&str, String> {
    let refusal =
        || format!("`{prefix}` is no valid prefix, which is words joined by dots; choose one with `stubs --prefix`");
    is_valid_prefix(prefix).then_some(prefix).ok_or_else(refusal)
}
