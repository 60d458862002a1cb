//! `duplicate-name`.

use std::collections::{BTreeMap, BTreeSet};

use super::findings::{Findings, REGENERATE, served_by};
use crate::diagnostic::{Finding, Message, Rule, Severity, Subject};
use crate::go_syntax::{MethodName, NameExpr, NameUse};
use crate::go_types::{Selection, TypeName};
use crate::model_name::marked_name;
use crate::source::Location;
use crate::survey::{Entry, Map, Server, Survey};

const RULE: Rule = Rule::DuplicateName;

pub(super) fn check(survey: &Survey, out: &mut Findings) {
    let mut reported = BTreeSet::new();
    // Served maps go first, so that a clash is reported once, at its worst.
    let mut maps: Vec<_> = survey.own_maps().collect();
    maps.sort_by_key(|map| map.server().is_none());
    for map in maps {
        repeated_keys(map, out);
        let entries = survey.served_with(map).flat_map(|each| &each.entries).filter(|entry| !is_inherited(entry));
        let claims = entries.filter_map(|entry| {
            let place = method_location(entry).unwrap_or_else(|| entry.location.clone());
            Some((entry.key.value.as_ref()?.text()?.to_owned(), entry.key.go_type?, place))
        });
        for (name, claims) in
            clashes(claims.chain(unkeyed_claims(survey, map))).filter(|(name, _)| reported.insert(name.clone()))
        {
            out.add(
                map.location(),
                clash(&name, &claims, map.server()).related(map.location(), "both are in this map"),
            );
        }
    }

    // Copies of one API in separate modules never meet.
    let mut by_module: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for api in &survey.packages {
        let module = api.package.program.module_of(api.package.import_path).map(|module| &module.location);
        for model in &api.models {
            let claim = match model.named.declarations_of(MethodName::ModelName).next() {
                Some(method) => method.string_result().ok().map(|name| (name, method.location())),
                None => {
                    let marker = model.choice.model_package.as_ref().filter(|_| api.package.complete().is_ok());
                    marker
                        .and_then(|marker| marked_name(&model.named, marker))
                        .map(|name| (name, model.named.location()))
                }
            };
            by_module.entry(module).or_default().extend(claim.map(|(name, place)| (name, model.named.name(), place)));
            if let [first, second, ..] = model.named.declarations_of(MethodName::ModelName).collect::<Vec<_>>()[..] {
                let rest = "twice: the build fails with `method OpenAPIModelName already declared`";
                let name = first.string_result().unwrap_or_else(|_| model.named.name().to_string());
                let subject = Subject::new(name)
                    .related(first.location(), "declared here")
                    .related(second.location(), "and here");
                let finding = Finding::new(
                    RULE,
                    Severity::Error,
                    first.location(),
                    Message::counted("type declares its name", "types declare their name", rest),
                )
                .help(
                    "openapi-gen writes a method for every marked type, so delete the hand-written one, or the marker",
                );
                out.add(api.package.location(), finding.subjects([subject]));
            }
        }
    }
    for (name, claims) in by_module.into_values().flat_map(clashes).filter(|(name, _)| !reported.contains(name)) {
        let finding = clash(&name, &claims, None);
        out.add(finding.location.clone(), finding);
    }
}

/// Types that the map refers to and has no entry for. Under another's name, such a type gets that one's schema.
fn unkeyed_claims<'a>(survey: &Survey<'a>, map: &Map<'a>) -> Vec<(String, TypeName<'a>, Location)> {
    let reachable = map.entries.iter().filter(|entry| entry.may_be_published);
    let uses = reachable.flat_map(|entry| entry.definition()).flat_map(|definition| definition.name_uses());
    let claim = |used: &NameUse| {
        let spelling = map.spelling(used);
        let go_type = spelling
            .go_type
            .filter(|&go_type| survey.served_with(map).all(|each| each.entry_for(go_type).is_none()))?;
        Some((spelling.value.as_ref()?.text()?.to_owned(), go_type, map.location_of(used)))
    };
    uses.filter_map(claim).collect()
}

/// inherited-model-name reports these clashes.
fn is_inherited(entry: &Entry) -> bool {
    entry.key.naming.iter().flatten().any(|naming| matches!(naming.selection, Selection::Promoted(_)))
}

fn method_location(entry: &Entry) -> Option<Location> {
    let named = entry.named().filter(|named| entry.is_call() && named.package().is_own)?;
    named.declarations_of(MethodName::ModelName).next().map(|method| method.location())
}

/// The names that more than one type claims.
fn clashes<'a>(
    claims: impl IntoIterator<Item = (String, TypeName<'a>, Location)>,
) -> impl Iterator<Item = (String, BTreeMap<TypeName<'a>, Location>)> {
    let mut by_name: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for (name, go_type, place) in claims {
        by_name.entry(name).or_default().entry(go_type).or_insert(place);
    }
    by_name.into_iter().filter(|(_, claims)| claims.len() > 1)
}

fn clash(name: &str, claims: &BTreeMap<TypeName, Location>, server: Option<&Server>) -> Finding {
    // The type that the name does not end in is the likelier to be at fault.
    let suspect = claims.iter().max_by_key(|(go_type, _)| name.rsplit('.').next() != Some(go_type.name));
    let location = suspect.map(|(_, place)| place.clone()).expect("a clash has two claims");
    let message = format!(
        "{} types share the model name \"{name}\": one schema replaces the other, and server-side apply fails with `field not declared in schema`",
        claims.len()
    );
    let subject = claims.iter().fold(Subject::new(name), |subject, (go_type, place)| {
        subject.related(place.clone(), format!("the name of {go_type}"))
    });
    let finding = Finding::new(RULE, Severity::error_if(server.is_some()), location, message);
    served_by(
        finding.help("end each name in its own type's name, and give each package its own prefix").subjects([subject]),
        server,
    )
}

fn repeated_keys(map: &Map, out: &mut Findings) {
    let mut first = BTreeMap::new();
    for entry in &map.entries {
        let NameExpr::Literal(key) = &entry.literal.key.name else { continue };
        if let Some(earlier) = first.insert(key, entry.location.clone()) {
            let message = Message::counted(
                "key is",
                "keys are",
                "in the map twice: the build fails with `duplicate key in map literal`",
            );
            let subject =
                Subject::new(&**key).related(earlier, "keyed here").related(entry.location.clone(), "and here");
            let finding = Finding::new(RULE, Severity::Error, entry.location.clone(), message);
            out.add(map.location(), finding.help(REGENERATE).subjects([subject]));
        }
    }
}
