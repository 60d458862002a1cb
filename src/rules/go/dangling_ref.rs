//! `dangling-ref`, in maps. A map that only a script reads is often left open on purpose.

use foldhash::HashSet;

use super::findings::{Findings, REGENERATE, served_by};
use crate::diagnostic::{Finding, Message, Rule, Severity, Subject};
use crate::go_syntax::NameUse;
use crate::model_name::ModelName;
use crate::survey::{Entry, Map, Survey};

pub(super) fn check(survey: &Survey, out: &mut Findings) {
    for map in survey.own_maps().filter(|map| map.server().is_some()) {
        let together: Vec<_> = survey.served_with(map).collect();
        let keys = || together.iter().flat_map(|each| &each.entries);
        // A key that could not be tied to a type may be any reference's target.
        let has_stranger = keys().any(|entry| entry.key.value.is_none());
        let loose_endings: HashSet<_> = keys()
            .filter_map(|entry| match (&entry.key.value, entry.key.go_type) {
                (Some(ModelName::Of(owner)), _) => Some((owner.name, false)),
                (Some(ModelName::Text(text)), None) => Some((text.rsplit('.').next()?, true)),
                _ => None,
            })
            .collect();
        let pulled_in: HashSet<_> = map
            .entries
            .iter()
            .filter(|entry| entry.may_be_published)
            .flat_map(|entry| {
                let listed = entry.definition().into_iter().flat_map(|definition| &definition.dependencies);
                listed
                    .map(|used| map.spelling(used))
                    .chain(entry.kind.map(|_| &*entry.key))
                    .filter_map(|spelling| spelling.value.as_ref())
            })
            .collect();

        for entry in &map.entries {
            for used in entry.definition().into_iter().flat_map(|definition| definition.name_uses()) {
                let spelling = map.spelling(used);
                let Some(value) = &spelling.value else { continue };
                if together.iter().any(|each| each.index_of_key(value).is_some()) {
                    if entry.may_be_published && !pulled_in.contains(value) {
                        let rest = "missing from `Dependencies`, so the server leaves the definition out: kubectl fails with `unknown model in reference`";
                        report(map, entry, used, rest, REGENERATE.to_owned(), out);
                    }
                    continue;
                }
                // Keyed another way, it is the concern of key-mismatch.
                let is_keyed = spelling
                    .go_type
                    .is_some_and(|go_type| together.iter().any(|each| each.entry_for(go_type).is_some()));
                let may_match = match value {
                    ModelName::Of(owner) => loose_endings.contains(&(owner.name, true)),
                    ModelName::Text(text) => {
                        !text.contains('/')
                            && text.rsplit('.').next().is_some_and(|ending| loose_endings.contains(&(ending, false)))
                    }
                };
                if is_keyed || may_match || has_stranger {
                    continue;
                }
                if let Some(gap) = map.servers.iter().find_map(|server| server.open.clone()) {
                    out.gaps.extend(survey.concerns(map, entry).then_some(gap));
                    continue;
                }
                let help = match (spelling.go_type, &spelling.declaration) {
                    (None, _) => "give the field a named struct type; openapi-gen defines no other".to_owned(),
                    (Some(_), Ok(Some(named))) if !named.is_exported() => format!("export the type, then {REGENERATE}"),
                    (Some(go_type), _) => format!(
                        "make sure that {} is an input and marks the type `+k8s:openapi-gen=true`, then {REGENERATE}",
                        go_type.import_path
                    ),
                };
                let rest = "in no map that the server has: when a kind leads there, it stops at start with `cannot find model definition for`";
                report(map, entry, used, rest, help, out);
            }
        }
    }
}

fn report(map: &Map, entry: &Entry, used: &NameUse, rest: &str, help: String, out: &mut Findings) {
    let name = map.spelling(used).value.as_ref().map(ToString::to_string).unwrap_or_default();
    let subject = Subject::new(name).related(map.location_of(used), "referred to here");
    let subject = entry
        .named()
        .into_iter()
        .fold(subject, |subject, named| subject.related(named.location(), "the type that refers to it"));
    let severity = Severity::error_if(entry.published_by.is_some());
    let finding = Finding::new(
        Rule::DanglingRef,
        severity,
        map.location_of(used),
        Message::counted("referenced type is", "referenced types are", rest),
    );
    out.add(map.location(), served_by(finding.help(help).subjects([subject]), map.server()));
}
