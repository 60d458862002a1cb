//! `key-mismatch`.

use super::findings::{Findings, REGENERATE, keyed_subject, served_by};
use crate::diagnostic::{Fact, Finding, Message, Rule, Severity, Subject};
use crate::generator::Pins;
use crate::go_syntax::{MethodName, NameExpr};
use crate::go_types::Selection;
use crate::model_name::{ModelName, Naming, friendly};
use crate::survey::{Entry, Map, Server, Survey};

const RULE: Rule = Rule::KeyMismatch;
const NOT_FOUND: &str = "the server stops at start with `cannot find model definition for`";

#[derive(Clone, Copy)]
enum Fault {
    /// The type has a method, and the key is something else.
    MethodNotUsed,
    /// The type has no method, and the key is not its import path.
    Edited,
    /// The key is the method's result, and the builder knows of no such method.
    LookedUpByPath,
    /// The builder finds the key, but a server before 0.35 then reverses it, and the definition loses its kind.
    Reversed,
}

pub(super) fn check(survey: &Survey, out: &mut Findings) {
    for map in survey.own_maps() {
        for entry in &map.entries {
            let unserved = map.servers.is_empty().then_some(None);
            let faults = map.servers.iter().map(Some).chain(unserved).map(|server| {
                let pins = server.map_or(&map.generator, |server| &server.pins);
                Ok(fault(survey, entry, pins, server.is_some())?.map(|fault| (fault, server)))
            });
            let first = faults.filter_map(Fact::transpose).next().transpose();
            if let Some((fault, server)) = out.known(first, survey.concerns(map, entry)).flatten() {
                report(map, entry, fault, server, out);
            }
        }
        mixed(survey, map, out);
    }
}

fn fault<'a>(survey: &Survey<'a>, entry: &Entry<'a>, pins: &Pins, is_served: bool) -> Fact<Option<Fault>> {
    let Some(key) = &entry.key.value else { return Ok(None) };
    let is_path = entry.key.go_type.is_some_and(|go_type| key.text() == Some(&go_type.to_string()));
    let is_looked_up = is_served && entry.kind.is_some();
    if is_served && !pins.publishes_verbatim() && entry.is_call() && !is_path {
        // A call that does not compile, or that is inherited, is another rule's concern.
        let is_sound =
            entry.key.naming.iter().flatten().all(|naming| matches!(naming.selection, Selection::Declared(_)));
        let keeps_kind = key
            .text()
            .zip(entry.key.go_type)
            .is_some_and(|(key, go_type)| friendly(key) == friendly(&go_type.to_string()));
        return Ok(match pins.looks_up_methods() {
            _ if !is_sound => None,
            false => Some(Fault::LookedUpByPath),
            true => (!keeps_kind).then_some(Fault::Reversed),
        });
    }
    let Some(named) = entry.named().filter(|_| !entry.is_call()) else { return Ok(None) };
    let has_method = named.declarations_of(MethodName::ModelName).next().is_some();
    if !(is_looked_up || (has_method && pins.looks_up_methods())) {
        return Ok(None);
    }
    let naming = Naming::of(named, &survey.evidence)?;
    if pins.looks_up_methods() && matches!(naming.selection, Selection::Promoted(_)) {
        return Ok(None);
    }
    Ok(match naming.looked_up(named, pins)? {
        ModelName::Of(_) => return naming.gap.map_or(Ok(None), Err),
        looked_up if looked_up == *key => {
            (!pins.publishes_verbatim() && is_looked_up && !is_path && has_method).then_some(Fault::Reversed)
        }
        _ if has_method && pins.looks_up_methods() => Some(Fault::MethodNotUsed),
        _ if has_method => Some(Fault::LookedUpByPath),
        _ => Some(Fault::Edited),
    })
}

fn report(map: &Map, entry: &Entry, fault: Fault, server: Option<&Server>, out: &mut Findings) {
    let Some(key) = &entry.key.value else { return };
    let is_verbatim = server.is_some_and(|server| server.pins.publishes_verbatim());
    // The server looks up only its kinds. From 0.35 on a key with a slash breaks it wherever the key is.
    let breaks =
        server.is_some() && (entry.kind.is_some() || (is_verbatim && key.text().is_some_and(|key| key.contains('/'))));
    let severity = Severity::error_if(breaks);
    let too_early =
        "upgrade k8s.io/apiserver to 0.35 or later, or take the methods and the marker out until then, and regenerate";
    let (rest, help) = match fault {
        Fault::MethodNotUsed if server.is_some() && !is_verbatim => (format!("not what OpenAPIModelName returns: for a kind, {NOT_FOUND}"), too_early.to_owned()),
        Fault::MethodNotUsed => (
            format!("not what OpenAPIModelName returns: for a kind, {NOT_FOUND}"),
            format!("the map is older than the methods; run {}, or {REGENERATE}", RULE.fix_command(severity)),
        ),
        Fault::Edited => (
            format!("not the Go name of a type that has no OpenAPIModelName: {NOT_FOUND}"),
            format!("editing a key renames nothing; give the type the method, then {REGENERATE}"),
        ),
        Fault::LookedUpByPath => (format!("dotted, but this server looks a kind up by its import path: for a kind, {NOT_FOUND}"), too_early.to_owned()),
        Fault::Reversed => (
            "dotted, and a server before 0.35 publishes that reversed: for a kind, server-side apply fails with `no corresponding type`".to_owned(),
            too_early.to_owned(),
        ),
    };
    let fixable = matches!(fault, Fault::MethodNotUsed) && (server.is_none() || is_verbatim);
    let finding = Finding::new(RULE, severity, entry.location.clone(), Message::counted("key is", "keys are", rest));
    out.add(
        map.location(),
        served_by(finding.help(help).subjects([keyed_subject(key.to_string(), entry)]).fixable(fixable), server),
    );
}

/// References that spell a type one way while the map keys it another.
fn mixed<'a>(survey: &Survey<'a>, map: &Map<'a>, out: &mut Findings) {
    let together: Vec<_> = survey.served_with(map).collect();
    for entry in &map.entries {
        for used in entry.definition().into_iter().flat_map(|definition| definition.name_uses()) {
            let spelling = map.spelling(used);
            let (Some(value), Some(go_type)) = (&spelling.value, spelling.go_type) else { continue };
            if together.iter().any(|each| each.index_of_key(value).is_some()) {
                continue;
            }
            let Some(keyed) = together.iter().find_map(|each| each.entry_for(go_type)) else { continue };
            // A result that is not known may be the dotted string; that it is the import path is far-fetched.
            let texts = [value.text(), keyed.key.value.as_ref().and_then(ModelName::text)];
            if texts.contains(&None) && !texts.iter().flatten().any(|text| text.contains('/')) {
                continue;
            }
            let severity = Severity::error_if(map.server().is_some() && entry.may_be_published);
            let rest = format!("another way than the map keys it: when a kind leads there, {NOT_FOUND}");
            let subject = Subject::new(value.to_string())
                .related(map.location_of(used), "referred to here")
                .related(keyed.location.clone(), "keyed here");
            let subject = entry
                .named()
                .into_iter()
                .fold(subject, |subject, named| subject.related(named.location(), "the type that refers to it"));
            let fixable = matches!(used.name, NameExpr::Literal(_)) && keyed.is_call();
            let finding = Finding::new(
                RULE,
                severity,
                map.location_of(used),
                Message::counted("reference spells a type", "references spell a type", rest),
            )
            .help(format!("{REGENERATE}, with the packages of these types among its inputs"))
            .subjects([subject])
            .fixable(fixable);
            out.add(map.location(), served_by(finding, map.server()));
        }
    }
}
