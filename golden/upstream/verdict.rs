//! `check` gives an error exactly when the real pipeline fails.

use serde_json::Value;

use super::record::{Case, Claim, Fault, claims};

const FIELD_RULES: [&str; 5] = ["nested-embed", "flattened-embed", "field-mismatch", "field-collision", "stale-map"];

pub fn compare(case: &Case, report: &Value) -> Vec<String> {
    let errors: Vec<_> = claims(report).into_iter().filter(|claim| claim.is_error).collect();
    // What a marshaller writes cannot be read from the source.
    let marshals_itself = |go_type| case.types.get(go_type).is_some_and(|t| t.wire.is_none() && t.properties.is_some());
    let is_opaque = |kind: &String| case.types[kind].reaches.iter().any(marshals_itself);
    if case.faults.is_empty() {
        let unfounded = errors.iter().filter(|error| !is_deliberate(case, error));
        return unfounded.map(|error| format!("upstream works, and check says {error:?}")).collect();
    }
    let is_foreseeable = |fault: &Fault| match &fault.kind {
        Some(kind) => !is_opaque(kind),
        None => fault.stage != "start" || !serves_unasked_kind(case),
    };
    if errors.is_empty() && case.faults.iter().any(is_foreseeable) {
        return vec![format!("no error, and upstream has {:?}", case.faults)];
    }
    // A wrong name spoils a whole document. Without one, each kind can be held to account alone.
    if case.faults.iter().any(|fault| fault.kind.is_none())
        || errors.iter().any(|error| !FIELD_RULES.contains(&error.rule))
    {
        return Vec::new();
    }
    let owners: Vec<_> = errors.iter().map(|error| error.subject.split('#').next().unwrap()).collect();
    let failing: Vec<_> = case.faults.iter().flat_map(|fault| &fault.kind).collect();
    let leads_to = |kind: &String, owner: &str| case.types[kind].reaches.iter().any(|reached| reached == owner);
    let unreported =
        failing.iter().filter(|kind| !is_opaque(kind) && !owners.iter().any(|owner| leads_to(kind, owner)));
    let harmless = owners.iter().filter(|owner| !failing.iter().any(|kind| leads_to(kind, owner)));
    let unreported = unreported.map(|kind| format!("{kind} fails upstream, and leads to no error"));
    unreported.chain(harmless.map(|owner| format!("no failing kind leads to the error in {owner}"))).collect()
}

/// The judge serves every registered kind. The source does not show that of one that was kept out of the map.
fn serves_unasked_kind(case: &Case) -> bool {
    let mut kinds = case.types.iter().filter(|(_, upstream)| !upstream.reaches.is_empty());
    kinds.any(|(kind, upstream)| !(upstream.keyed || (upstream.chosen && case.maps_package_of(kind))))
}

/// A faulty name in a served map is an error even where no kind leads to its type yet.
fn is_deliberate(case: &Case, error: &Claim) -> bool {
    let mut named_so = case.types.iter().filter(|(_, upstream)| upstream.method.as_deref() == Some(error.subject));
    let is_reached = |go_type: &str| case.types.values().any(|kind| kind.reaches.iter().any(|each| each == go_type));
    match error.rule {
        "slash-name" => {
            let is_kind = named_so.any(|(_, upstream)| !upstream.reaches.is_empty());
            case.asks_for_names && (!case.published.contains(error.subject) || is_kind)
        }
        "duplicate-name" => named_so.any(|(go_type, _)| !is_reached(go_type)),
        "wrong-model-name" => !is_reached(error.subject),
        _ => false,
    }
}
