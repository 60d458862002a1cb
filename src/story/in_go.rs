//! A Go type's way from its declaration, through markers and maps, to a server.

use std::collections::{BTreeSet, VecDeque};

use foldhash::HashMap;

use super::Chapter;
use crate::diagnostic::{Fact, Gap};
use crate::document::pointer;
use crate::generator::Pins;
use crate::generator::markers::{Choice, GENERATE, MODEL_PACKAGE, Markers, PackageMarkers, is_candidate};
use crate::go_types::{Field, Named, Selection, TypeName, Wire};
use crate::model_name::{ModelName, Naming, Published, canonical, friendly};
use crate::survey::{Entry, KindEvidence, Map, Survey, is_kind};

/// The entries whose key is this name, or whose type has this name.
pub(super) fn keyed<'s, 'a>(survey: &'s Survey<'a>, name: &str) -> Vec<(&'s Map<'a>, &'s Entry<'a>)> {
    let name = pointer::unescape(name);
    let is_it = |entry: &Entry| {
        let spells = |go_type: TypeName| {
            go_type.name == name
                || [go_type.to_string(), friendly(&go_type.to_string())].iter().any(|each| *each == name)
        };
        entry.key.value.as_ref().and_then(ModelName::text) == Some(&name) || entry.key.go_type.is_some_and(spells)
    };
    survey
        .maps
        .iter()
        .flat_map(|map| map.entries.iter().map(move |entry| (map, entry)))
        .filter(|(_, entry)| is_it(entry))
        .collect()
}

/// For a type whose source is not at hand, and that a map holds.
pub(super) fn unread_chapter<'a>(
    name: &str,
    keyed: &[(&Map<'a>, &Entry<'a>)],
    survey: &Survey,
    gap: Option<&Gap>,
) -> Option<Chapter> {
    let (_, first) = keyed.first()?;
    let mut chapter = Chapter::new(first.key.go_type.map_or_else(|| name.to_owned(), |go_type| go_type.to_string()));
    match first.key.declaration.as_ref().err().or(gap).or(survey.gaps.first()) {
        Some(gap) => chapter.unknown(gap),
        None => chapter.say("declared", None, "nowhere: no Go type has this name"),
    }
    keyed.iter().for_each(|(map, entry)| in_map(&mut chapter, map, entry));
    Some(chapter)
}

/// `names` gathers every spelling of the type.
pub(super) fn chapter<'a>(named: &Named<'a>, survey: &Survey<'a>, names: &mut BTreeSet<String>) -> Chapter {
    let mut chapter = Chapter::new(named.name().to_string());
    let package = named.package();
    let module = package.program.module_of(package.import_path).filter(|module| !module.is_own);
    chapter.say(
        "declared",
        named.location(),
        module.map_or_else(|| "in this repository".to_owned(), |module| format!("in {}", module.label())),
    );

    let choice = PackageMarkers::new(package).choose(named);
    let entries: Vec<_> = survey.maps.iter().filter_map(|map| Some((map, map.entry_for(named.name())?))).collect();
    let server = entries.iter().find_map(|(map, _)| map.server());
    let pins = server.map_or_else(|| Pins::of(package.program, survey.preview.as_ref()), |server| server.pins.clone());
    names.extend([named.name().to_string(), canonical(named, choice.model_package.as_ref())]);
    let told =
        markers(&mut chapter, named, &choice).and_then(|()| naming(&mut chapter, named, &choice, &pins, survey, names));
    told.unwrap_or_else(|gap| chapter.unknown(&gap));

    for (map, entry) in &entries {
        names.extend(entry.key.value.as_ref().map(ToString::to_string));
        in_map(&mut chapter, map, entry);
    }
    if entries.is_empty() {
        chapter.say("map", None, "no generated map here holds it");
        reach_by_fields(&mut chapter, named, survey, choice.generated);
    }
    chapter
}

fn markers(chapter: &mut Chapter, named: &Named, choice: &Choice) -> Fact<()> {
    if !is_candidate(named)? {
        chapter.say(
            "marker",
            None,
            "no marker applies: openapi-gen defines only exported structs, and writes other types out in place",
        );
        return Ok(());
    }
    let opted_out = || Markers::of_type(named).generate(false).or(Markers::of_package(named.package()).generate(false));
    match (choice.generated, choice.decided_by.clone().or_else(opted_out)) {
        (true, Some(marker)) => {
            chapter.say("marker", marker.location, format!("`{GENERATE}=true` gives it a definition"))
        }
        (_, Some(marker)) => chapter.say(
            "marker",
            marker.location,
            format!(
                "`{GENERATE}=false` keeps it out of every map; `goapi-names openapi {}` writes a spec all the same",
                named.name()
            ),
        ),
        (_, None) => chapter.say(
            "marker",
            named.package().location(),
            format!("neither doc.go nor the type has `{GENERATE}=true`, so it gets no definition"),
        ),
    }
    match &choice.model_package {
        Some(marker) => chapter.say(
            "marker",
            marker.location.clone(),
            format!("`{MODEL_PACKAGE}={}` asks for an OpenAPIModelName method", marker.value),
        ),
        None => chapter.say("marker", None, format!("no `{MODEL_PACKAGE}` applies, so no method is generated")),
    }
    Ok(())
}

fn naming<'a>(
    chapter: &mut Chapter,
    named: &Named<'a>,
    choice: &Choice,
    pins: &Pins,
    survey: &Survey<'a>,
    names: &mut BTreeSet<String>,
) -> Fact<()> {
    let published = Published::of(named, choice.model_package.as_ref(), pins, &survey.evidence)?;
    let how = if published.key == named.name().to_string() {
        "its import path, since the generator sees no method or marker"
    } else {
        "a call of its method"
    };
    chapter.say("key", None, format!("{}: {how}", published.key));

    let naming = Naming::of(named, &survey.evidence)?;
    let looked_up = naming.looked_up(named, pins)?;
    let (place, how) = match &naming.selection {
        _ if !pins.looks_up_methods() => {
            (None, "its import path, since this kube-openapi asks for no method".to_owned())
        }
        Selection::Declared(method) => (Some(method.location()), "what its OpenAPIModelName returns".to_owned()),
        Selection::Promoted(promoted) => {
            (Some(promoted.field.location()), format!("inherited from the embedded {}", promoted.owner.name))
        }
        Selection::Ambiguous => {
            (None, "its import path, since the methods of its embedded types cancel out".to_owned())
        }
        Selection::Absent => (None, "its import path, since it has no OpenAPIModelName".to_owned()),
    };
    chapter.say("run-time name", place, format!("{looked_up}: {how}"));

    let how = if pins.publishes_verbatim() { "publishes a key as it is" } else { "reverses and dots each key" };
    let spelled = if pins.escapes_keys() { pointer::escape(&published.name) } else { published.name.clone() };
    chapter.say("published as", pins.location.clone(), format!("{spelled}: k8s.io/apiserver {} {how}", pins.apiserver));
    names.extend([published.key, published.name, spelled]);
    Ok(())
}

fn in_map<'a>(chapter: &mut Chapter, map: &Map<'a>, entry: &Entry<'a>) {
    let key = entry.key.value.as_ref().map_or_else(|| "an expression".to_owned(), ToString::to_string);
    chapter.say(
        "map",
        entry.location.clone(),
        format!("keyed by {} {key}", if entry.is_call() { "a call, for" } else { "the string" }),
    );
    let Some(server) = map.server() else {
        return chapter.say("served", None, "by no API server here; at most a script reads this map");
    };
    chapter.say("served", server.location.clone(), format!("by k8s.io/apiserver {}", server.pins.apiserver));
    if entry.published_by.is_none() {
        let verdict = if entry.may_be_published {
            "only by a kind that the server is not shown to serve; unless it does,"
        } else {
            "by no kind, so"
        };
        return chapter.say("reached", None, format!("{verdict} the server prunes it"));
    }
    let mut chain: Vec<_> =
        std::iter::successors(Some(entry), |each| each.published_by?.map(|at| &map.entries[at])).collect();
    chain.reverse();
    let short = |entry: &Entry<'a>| entry.key.go_type.map_or("?", |go_type| go_type.name);
    let evidence = match chain[0].kind {
        Some(KindEvidence::Stored) => "a REST storage makes it",
        Some(KindEvidence::Registered) => "it is added to a scheme",
        _ => "it embeds TypeMeta",
    };
    chapter.say("reached", chain[0].location.clone(), format!("{} is a served kind: {evidence}", short(chain[0])));
    for pair in chain.windows(2) {
        let leads_on = |used| map.index_of_target(used).is_some_and(|at| std::ptr::eq(&map.entries[at], pair[1]));
        let mut properties =
            pair[0].definition().into_iter().flat_map(|definition| definition.properties.iter().flatten());
        let Some(property) = properties.find(|property| property.reference.as_ref().is_some_and(leads_on)) else {
            continue;
        };
        let field =
            pair[0].named().and_then(|named| wire_fields(named).into_iter().find(|(name, _)| **name == *property.name));
        let place = field.map_or_else(|| map.file.location(property.position), |(_, field)| field.location());
        chapter.say("reached", place, format!("{}.{} refers to {}", short(pair[0]), property.name, short(pair[1])));
    }
}

fn wire_fields<'a>(named: &Named<'a>) -> Vec<(String, Field<'a>)> {
    let wire = named.fields().ok().flatten().and_then(|fields| Wire::of(Some(named.name()), fields).ok());
    wire.into_iter().flat_map(|wire| wire.fields).map(|each| (each.name, each.field)).collect()
}

/// With no map to go by, follows the fields of the user's kinds, and of those beside the type.
fn reach_by_fields<'a>(chapter: &mut Chapter, target: &Named<'a>, survey: &Survey<'a>, is_generated: bool) {
    if is_kind(target) {
        let fate = match &*target.decl.name {
            _ if !is_generated => "it is a kind, but a server cannot publish what no map holds",
            name if name.ends_with("Options") => {
                "a server turns a kind of options into query parameters, as for a `connect` operation; unless it is also some body or response, nothing refers to it, and it is pruned"
            }
            _ => "it is a kind: a server publishes it if an operation takes or returns it, and else prunes it",
        };
        return chapter.say("reached", None, fate);
    }
    let own = survey.packages.iter().flat_map(|api| &api.models).map(|model| model.named.clone());
    let mut queue: VecDeque<_> = own.chain(Named::all(target.package())).filter(is_kind).collect();
    let mut reached: HashMap<_, Option<(TypeName, String, Field)>> =
        queue.iter().map(|kind| (kind.name(), None)).collect();
    while let Some(named) = queue.pop_front().filter(|_| !reached.contains_key(&target.name())) {
        for (name, field) in wire_fields(&named) {
            if let Some(inner) =
                field.type_ref.element().ok().flatten().filter(|inner| !reached.contains_key(&inner.name()))
            {
                reached.insert(inner.name(), Some((named.name(), name, field)));
                queue.push_back(inner);
            }
        }
    }
    let link = |to: TypeName<'a>| Some((reached.get(&to)?.as_ref()?, to));
    let chain: Vec<_> = std::iter::successors(link(target.name()), |((from, ..), _)| link(*from)).collect();
    for ((from, name, field), to) in chain.iter().rev() {
        chapter.say("reached", field.location(), format!("{}.{name} refers to {}", from.name, to.name));
    }
    if chain.is_empty() {
        chapter.say(
            "reached",
            None,
            "by no field of a kind in its package or in this repository, so a server of those kinds prunes it",
        );
    }
}
