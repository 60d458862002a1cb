//! `inherited-model-name`.

use super::findings::{Findings, dependency_of, served_by};
use crate::diagnostic::{Finding, Message, Rule, Severity, Subject};
use crate::go_types::{Named, Promoted, Selection};
use crate::model_name::Naming;
use crate::survey::{Entry, Map, Server, Survey};

const RULE: Rule = Rule::InheritedModelName;

pub(super) fn check(survey: &Survey, out: &mut Findings) {
    for api in survey.reported() {
        for model in &api.models {
            if let Ok(naming @ Naming { selection: Selection::Promoted(promoted), .. }) = &model.naming {
                let entries: Vec<_> = survey.entries_for(model).collect();
                out.add(api.package.location(), finding(&model.named, naming, promoted, &entries, None));
            }
        }
    }
    // Elsewhere it is reported for the map's sake: when the map calls the method, or the server looks the type up.
    for map in survey.own_maps() {
        for entry in
            map.entries.iter().filter(|entry| entry.is_call() || (entry.kind.is_some() && map.server().is_some()))
        {
            let is_reported = |named: &&Named| survey.api_package(named.package()).is_some_and(|api| api.is_reported);
            let Some(named) = entry.named().filter(|named| !is_reported(named)) else { continue };
            let naming = out.known(Naming::of(named, &survey.evidence), survey.concerns(map, entry));
            if let Some(naming @ Naming { selection: Selection::Promoted(promoted), .. }) = &naming {
                let dependency = dependency_of(map, named.name());
                out.add(named.package().location(), finding(named, naming, promoted, &[(map, entry)], dependency));
            }
        }
    }
}

/// A called key collides under any server. A string key matters once the server asks the type for its name.
fn breaking_server<'m, 'a>(map: &'m Map<'a>, entry: &Entry) -> Option<&'m Server<'a>> {
    map.server().filter(|server| {
        entry.is_call()
            || (server.pins.looks_up_methods() && (entry.kind.is_some() || server.pins.publishes_verbatim()))
    })
}

fn finding(
    named: &Named,
    naming: &Naming,
    promoted: &Promoted,
    entries: &[(&Map, &Entry)],
    dependency: Option<String>,
) -> Finding {
    let server = entries.iter().find_map(|(map, entry)| breaking_server(map, entry));
    let severity = Severity::error_if(server.is_some());
    let rest = if promoted.through_nil {
        "OpenAPIModelName through an embedded pointer or interface: asking for the name panics with `nil pointer dereference`"
    } else {
        "the model name of an embedded struct: both share one schema, and server-side apply fails with `field not declared in schema`"
    };
    let is_too_early = entries.iter().flat_map(|(map, _)| &map.servers).any(|server| !server.pins.publishes_verbatim());
    let help = match &dependency {
        Some(module) => format!("upgrade {module} to a release in which the type has its own OpenAPIModelName"),
        None if is_too_early => "upgrade k8s.io/apiserver to 0.35, and give the type its own method: `goapi-names stubs --apiserver v0.35.0`".to_owned(),
        None => format!("run {} to give the type its own method", RULE.fix_command(severity)),
    };
    let source = match naming.name.text() {
        Some(name) => format!("{} is embedded here, so the name is \"{name}\"", promoted.field.decl.name),
        None => format!("the name comes from {}, embedded here", promoted.owner),
    };
    let subject = Subject::new(named.name().to_string()).related(promoted.field.location(), source);
    let subject =
        entries.iter().fold(subject, |subject, (_, entry)| subject.related(entry.location.clone(), "keyed here"));
    let location = entries
        .first()
        .filter(|_| dependency.is_some())
        .map_or_else(|| named.location(), |(_, entry)| entry.location.clone());
    let finding = Finding::new(RULE, severity, location, Message::counted("type inherits", "types inherit", rest));
    served_by(finding.help(help).subjects([subject]).fixable(dependency.is_none() && !is_too_early), server)
}
