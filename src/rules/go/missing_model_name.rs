//! `missing-model-name`.

use foldhash::HashSet;

use super::findings::{Findings, REGENERATE, dependency_of, served_by, type_subject};
use crate::diagnostic::{Finding, Message, Rule, Severity};
use crate::go_syntax::{MethodName, NameExpr};
use crate::survey::Survey;

const RULE: Rule = Rule::MissingModelName;

pub(super) fn check(survey: &Survey, out: &mut Findings) {
    let mut called = HashSet::default();
    for map in survey.own_maps() {
        for used in map.literal.name_uses() {
            let spelling = map.spelling(used);
            let (Ok(Some(named)), Some(naming)) = (&spelling.declaration, &spelling.naming) else { continue };
            let is_written_so = matches!(&used.name, NameExpr::Method(path) if path.qualifier.is_some() && path.name == named.decl.name);
            let is_hidden = is_written_so && !named.is_exported();
            let lacks = naming.as_ref().is_ok_and(|naming| !naming.has_method());
            if !(is_hidden || lacks) || !called.insert(named.name()) {
                continue;
            }
            let dependency = dependency_of(map, named.name());
            let (rest, help) = match &dependency {
                _ if is_hidden => (
                    "that is not exported: the build fails with `name not exported by package`",
                    format!("export the type, or mark the field `+k8s:openapi-gen=false`, then {REGENERATE}"),
                ),
                Some(module) => (
                    "without one: the build fails with `OpenAPIModelName undefined` or `ambiguous selector`",
                    format!("upgrade {module} to a release that has the methods"),
                ),
                None => (
                    "without one: the build fails with `OpenAPIModelName undefined` or `ambiguous selector`",
                    format!("run {}, or openapi-gen with --output-model-name-file", RULE.fix_command(Severity::Error)),
                ),
            };
            let (cause, location) = match dependency {
                Some(_) => (map.location(), map.location_of(used)),
                None => (named.package().location(), named.location()),
            };
            let message = Message::counted(
                "call of OpenAPIModelName in the map is on a type",
                "calls of OpenAPIModelName in the map are each on a type",
                rest,
            );
            let subject = type_subject(named).related(map.location_of(used), "called here");
            let finding = Finding::new(RULE, Severity::Error, location, message).help(help).subjects([subject]);
            out.add(cause, finding.fixable(named.package().is_own && !is_hidden));
        }
    }

    for api in survey.reported() {
        for model in api.models.iter().filter(|model| !called.contains(&model.named.name())) {
            let (Some(marker), Ok(naming)) = (&model.choice.model_package, &model.naming) else { continue };
            if naming.has_method() || model.named.declarations_of(MethodName::CanonicalTypeName).next().is_some() {
                continue;
            }
            let mut maps = survey.entries_for(model).map(|(map, _)| map);
            let server = maps.clone().find(|map| map.is_served_verbatim()).and_then(|map| map.server());
            let is_too_early = maps.any(|map| map.servers.iter().any(|server| !server.pins.publishes_verbatim()));
            let severity = Severity::error_if(server.is_some());
            let rest = "no OpenAPIModelName method, though a marker asks for one: a map generated now fails to compile with `OpenAPIModelName undefined`";
            let help = if is_too_early {
                "add the methods with the upgrade to 0.35, not before it: `goapi-names stubs --apiserver v0.35.0`"
                    .to_owned()
            } else {
                format!("run {}, or openapi-gen with --output-model-name-file", RULE.fix_command(severity))
            };
            let finding =
                Finding::new(RULE, severity, model.named.location(), Message::counted("type has", "types have", rest))
                    .help(help)
                    .subjects([type_subject(&model.named)])
                    .related(marker.location.clone(), "the marker")
                    .fixable(!is_too_early);
            out.add(api.package.location(), served_by(finding, server));
        }
    }
}
