//! `stale-map`.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::shape::{Fault, Generated};
use super::{Job, Mapped};
use crate::diagnostic::{Finding, Gap, Message, Rule, Severity, Subject};
use crate::generator::Outline;
use crate::go_syntax::{NameExpr, Property};
use crate::rules::go::findings::{Findings, REGENERATE, served_by, type_subject};
use crate::source::Location;
use crate::survey::{Map, Survey};

const RULE: Rule = Rule::StaleMap;

/// Types that were added or removed.
pub(super) fn types<'a>(survey: &Survey<'a>, map: &Map<'a>, out: &mut Findings) {
    let keys = map.entries.iter().map(|entry| (&entry.literal.key, entry.published_by.is_some()));
    let references =
        map.entries.iter().flat_map(|entry| entry.definition()).flat_map(|definition| definition.name_uses());
    for (used, is_published) in keys.chain(references.map(|used| (used, false))) {
        let (spelling, is_call) = (map.spelling(used), matches!(used.name, NameExpr::Method(_)));
        let (Some(go_type), Ok(None)) = (spelling.go_type, &spelling.declaration) else { continue };
        let entry = map.entry_for(go_type);
        // A key stands for its references; a string that leads to no key is the concern of dangling-ref.
        if entry.map_or(!is_call, |entry| !std::ptr::eq(&entry.literal.key, used)) {
            continue;
        }
        let rest = if is_call { "no longer declared: the build fails with `undefined`" } else { "no longer declared" };
        let mut subject = Subject::new(go_type.to_string()).related(map.location_of(used), "named here");
        if let Ok(package) = map.file.package.program.package(go_type.import_path) {
            subject = subject.related(package.location(), "not in this package");
        }
        let message = Message::counted("type in the map is", "types in the map are", rest);
        let finding = Finding::new(RULE, Severity::error_if(is_call || is_published), map.location_of(used), message);
        out.add(map.location(), finding.help(REGENERATE).subjects([subject]));
    }

    // The generator takes whole packages, so one type of a package in the map means that all should be.
    let together: Vec<_> = survey.served_with(map).collect();
    for api in survey.packages.iter().filter(|api| api.maps.iter().any(|&at| std::ptr::eq(&survey.maps[at], map))) {
        for model in api.models.iter().filter(|model| model.choice.generated) {
            let is_generic = model.named.parameters().is_ok_and(|parameters| !parameters.is_empty());
            if is_generic || together.iter().any(|each| each.entry_for(model.named.name()).is_some()) {
                continue;
            }
            // An edited key that could not be tied to a type may be this one's.
            if map.has_loose_key_for(&model.named.decl.name) {
                continue;
            }
            let server = map.server().filter(|_| map.would_serve(&model.named));
            let rest = "not in the map: for a kind, the server stops at start with `cannot find model definition for`";
            let finding = Finding::new(
                RULE,
                Severity::error_if(server.is_some()),
                model.named.location(),
                Message::counted("new type is", "new types are", rest),
            )
            .help(REGENERATE)
            .subjects([type_subject(&model.named)])
            .related(map.location(), "the map");
            out.add(api.package.location(), served_by(finding, server));
        }
    }
}

/// Fields that were added, removed, renamed or given another type.
pub(super) fn fields<'a>(
    job: &Job<'_, 'a>,
    mapped: Mapped<'_, 'a>,
    changes: &[&Fault],
    generated: &Generated<'a>,
    collided: &BTreeSet<String>,
    gaps: &mut Vec<Gap>,
) -> Option<(Location, Finding)> {
    let listed: HashMap<_, _> = mapped.properties.iter().map(|property| (&*property.name, property)).collect();
    let in_map = |property: &Property| mapped.map.file.location(property.position);
    let mut subject = Subject::new(job.named.name().to_string());
    for change in changes {
        let name = change.property();
        subject = match (change, listed.get(name)) {
            (Fault::Missing { path, .. }, _) => {
                subject.related(path.last()?.location(), format!("\"{name}\" is on the wire, and not in the map"))
            }
            (_, listed) => {
                subject.related(in_map(listed?), format!("\"{name}\" is in the map, and no longer on the wire"))
            }
        };
    }
    // Of two fields with one name, neither can be matched with the property.
    for (name, field) in generated.properties.written.iter().filter(|(name, _)| !collided.contains(name)) {
        let Some(property) = listed.get(name.as_str()) else { continue };
        match Outline::of(field) {
            Ok(outline) if has_changed(mapped.map, property, &outline) => {
                subject = subject
                    .related(field.location(), format!("\"{name}\" has changed its type"))
                    .related(in_map(property), "the property in the map");
            }
            Ok(_) => {}
            Err(gap) => gaps.push(gap),
        }
    }
    if subject.related.is_empty() {
        return None;
    }
    let subject =
        subject.related(job.named.location(), "declared here").related(mapped.entry.location.clone(), "keyed here");
    let rest = "changed since the map was generated: the schema has other fields than the wire, and server-side apply fails with `field not declared in schema`";
    let server = mapped.map.server().filter(|_| job.is_published());
    let is_own = job.named.package().is_own;
    let (cause, location) = if is_own {
        (job.named.package().location(), job.named.location())
    } else {
        (mapped.map.location(), mapped.entry.location.clone())
    };
    let finding = Finding::new(
        RULE,
        Severity::error_if(server.is_some()),
        location,
        Message::counted("type has", "types have", rest),
    );
    Some((cause, served_by(finding.help(REGENERATE).subjects([subject]), server)))
}

fn has_changed<'a>(map: &Map<'a>, property: &Property, now: &Outline<'a>) -> bool {
    let was_json_type = property.json_type.as_deref();
    let was_target = property.reference.as_ref().map(|used| map.spelling(used).go_type);
    match (was_target, now.target) {
        (Some(Some(was)), Some(target)) => was != target || was_json_type != now.json_type,
        // Old generators referred to interfaces, and a reference that is tied to no type proves nothing.
        (Some(Some(_)), None) => now.ends_in_scalar,
        (Some(None), _) => false,
        (None, Some(_)) => was_json_type.is_some(),
        (None, None) => was_json_type.zip(now.json_type).is_some_and(|(was, is)| was != is),
    }
}
