//! `names` against the compiled types and the generator's choice of types.

use super::record::{Case, bare};
use crate::support::Project;

/// Each name is the one that Go computes at run time.
pub fn compare(case: &Case, project: &Project) -> Vec<String> {
    let mut found = Vec::new();
    for (go_type, item) in project.names() {
        // Without a lookup, the package did not compile or the method panicked.
        let Some(upstream) = case.types.get(&go_type).filter(|upstream| upstream.lookup.is_some()) else { continue };
        let name = upstream.method.as_ref().or(upstream.lookup.as_ref());
        if item["name"].as_str() != name.map(String::as_str) {
            found.push(format!("{go_type} is named {}, and upstream says {name:?}", item["name"]));
        }
    }
    found
}

/// With nothing generated yet, the listed types are those that the generator goes on to choose, under its names.
pub fn compare_foreseen(case: &Case, project: &Project) -> Vec<String> {
    if case.no_methods || !case.skipped.is_empty() {
        return Vec::new();
    }
    let listed = project.names();
    // Only the generator of 0.34 takes unexported structs; they are listed once a map holds them.
    let is_due = |go_type| case.asks_for_names || bare(go_type).starts_with(char::is_uppercase);
    let generated = case.types.iter().filter(|(go_type, upstream)| upstream.generated && is_due(go_type));
    let unlisted = generated.filter(|(go_type, _)| !listed.contains_key(*go_type));
    let mut found: Vec<_> = unlisted.map(|(go_type, _)| format!("{go_type} is generated, and not listed")).collect();
    // The product reads this marker under any generator, to prepare the upgrade.
    let has_early_marker = !case.asks_for_names && case.files.values().any(|text| text.contains("model-package"));
    for (go_type, item) in &listed {
        let upstream = case.types.get(go_type);
        if !upstream.is_some_and(|upstream| upstream.generated) && item["source"] != "method" && !has_early_marker {
            found.push(format!("{go_type} is listed, and not generated"));
        }
        let name = bare(go_type);
        let is_written = case.files.values().any(|text| text.contains(&format!("(in {name}) OpenAPIModelName")));
        let method = upstream.and_then(|upstream| upstream.method.as_deref());
        if let Some(method) =
            method.filter(|method| is_written && !method.contains('/') && item["canonical"] != *method)
        {
            found.push(format!("{go_type} should be {}, and upstream says {method}", item["canonical"]));
        }
    }
    found
}
