//! `slash-name`.

use foldhash::HashSet;

use super::findings::{Findings, REGENERATE, dependency_of, keyed_subject, served_by};
use crate::diagnostic::{Finding, Message, Rule, Severity, Subject};
use crate::generator::Pins;
use crate::generator::markers::{Markers, PackageMarkers};
use crate::go_syntax::MethodName;
use crate::go_types::{Named, Selection};
use crate::model_name::needs_escape;
use crate::survey::{ApiPackage, Entry, Map, Model, Survey};

const RULE: Rule = Rule::SlashName;

pub(super) fn check(survey: &Survey, out: &mut Findings) {
    for map in survey.own_maps() {
        let mut seen = HashSet::default();
        for entry in &map.entries {
            let name = entry.key.value.as_ref().and_then(|value| value.text());
            if let Some(name) = name.filter(|name| needs_escape(name) && seen.insert(*name)) {
                let subject = keyed_subject(name, entry);
                match map.server().filter(|server| server.pins.publishes_verbatim()) {
                    Some(server) => published(map, entry, &server.pins, subject, out),
                    None => out.add(map.location(), dormant(map).subjects([subject])),
                }
            }
        }
    }
    for api in survey.reported() {
        for model in &api.models {
            if let Some(name) = name_outside_maps(api, model).filter(|name| needs_escape(name)) {
                out.add(
                    api.package.location(),
                    unmapped(api).subjects([Subject::new(name).related(model.named.location(), "declared here")]),
                );
            }
        }
    }
}

fn published(map: &Map, entry: &Entry, pins: &Pins, subject: Subject, out: &mut Findings) {
    let breaks = if pins.escapes_keys() {
        "server-side apply fails with `no corresponding type`, and each `$ref` to such a name dangles for client generators"
    } else {
        "kubectl rejects the whole schema with `unknown model in reference`, and server-side apply fails"
    };
    let fix = RULE.fix_command(Severity::Error);
    let own = entry.named().filter(|named| named.package().is_own);
    let dependency = entry.key.go_type.and_then(|go_type| dependency_of(map, go_type));
    let has_method = entry.named().is_some_and(|named| named.declarations_of(MethodName::ModelName).next().is_some());
    let is_from_marker = entry.is_call() && own.is_some_and(has_slash_from_marker);
    let (location, help) = match (own, &dependency) {
        (Some(named), _) if is_from_marker => {
            (named.package().location(), format!("run {fix}: it gives the marker, and its methods, a dotted name"))
        }
        (Some(named), _) if entry.is_call() => (
            named.package().location(),
            "make the marker's value, and each method's result, a dotted name without `/` or `~`".to_owned(),
        ),
        (Some(named), _) => (
            named.package().location(),
            format!("run {fix}: it gives each type an OpenAPIModelName method, and re-keys the map"),
        ),
        (None, Some(module)) if has_method && !entry.is_call() => (
            map.location(),
            format!("{module} has the methods, so {REGENERATE} with these packages among its inputs, or run {fix}"),
        ),
        (None, Some(module)) => (
            map.location(),
            format!(
                "upgrade {module} to a release with dotted OpenAPIModelName methods, then {REGENERATE}; Go allows no methods on another module's types"
            ),
        ),
        (None, None) => (map.location(), REGENERATE.to_owned()),
    };
    let whose = dependency.map(|module| format!(" of {module}")).unwrap_or_default();
    let message = Message::counted(
        "model name",
        "model names",
        format!("{whose} would be published with a slash: {breaks}").trim_start(),
    );
    let fixable = is_from_marker || (!entry.is_call() && (own.is_some() || has_method));
    let finding =
        Finding::new(RULE, Severity::Error, location.clone(), message).help(help).subjects([subject]).fixable(fixable);
    out.add(location, served_by(finding, map.server()));
}

/// Its method was generated from a package marker that holds an import path.
fn has_slash_from_marker(named: &Named) -> bool {
    named.declarations_of(MethodName::ModelName).all(|method| method.scope.file.is_generated)
        && Markers::of_type(named).model_package().is_none()
        && PackageMarkers::new(named.package()).model_package.is_some_and(|marker| marker.value.contains('/'))
}

/// A map that no server of 0.35 or later publishes.
fn dormant(map: &Map) -> Finding {
    let fixable = map.server().is_none() && map.generator.generates_method_keys();
    let (harmless, help) = match map.server() {
        Some(server) => (
            format!(
                "k8s.io/apiserver {} converts such names, but from 0.35 on kubectl fails with `unknown model in reference`",
                server.pins.apiserver
            ),
            "add OpenAPIModelName methods with the upgrade, not before it: `goapi-names fix --apiserver v0.35.0`"
                .to_owned(),
        ),
        None => (
            "no API server here publishes this map, but one of 0.35 or later would break kubectl with it".to_owned(),
            format!(
                "if the map is ever served, {}run {}; a script that reads the map may rely on these keys",
                if fixable { "" } else { "upgrade kube-openapi to that of 0.35 and " },
                RULE.fix_command(Severity::Warning)
            ),
        ),
    };
    let message = Message::counted("key of this map holds", "keys of this map hold", format!("a slash: {harmless}"));
    let finding = Finding::new(RULE, Severity::Warning, map.location(), message).help(help).fixable(fixable);
    served_by(finding, map.server())
}

/// The name of a type that no map holds. One that is marked and has no method yet is missing-model-name's concern.
fn name_outside_maps(api: &ApiPackage, model: &Model) -> Option<String> {
    if !api.maps.is_empty() {
        return None;
    }
    match (&model.naming, &model.choice.model_package) {
        (Ok(naming), _) if matches!(naming.selection, Selection::Declared(_)) => naming.name.text().map(str::to_owned),
        _ if !model.choice.generated || api.package.complete().is_err() => None,
        (_, Some(marker)) if api.pins.generates_method_keys() => {
            Some(format!("{}.{}", marker.value, model.named.decl.name))
        }
        _ => Some(model.named.name().to_string()),
    }
}

fn unmapped(api: &ApiPackage) -> Finding {
    let rest = "be keyed with a slash: an API server of 0.35 or later that publishes such a name breaks kubectl with `unknown model in reference`";
    Finding::new(RULE, Severity::Warning, api.package.location(), Message::counted("type would", "types would", rest))
        .help("run `goapi-names stubs` to give each a dotted OpenAPIModelName; those who embed these types in a served API cannot")
        .fixable(true)
}
