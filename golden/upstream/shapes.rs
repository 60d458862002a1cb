//! The subjects of the field rules against what `encoding/json` wrote and what the map lists.

use std::collections::BTreeSet;

use serde_json::Value;

use super::record::{Case, Claim, bare, claims};

type Names<'a> = BTreeSet<&'a str>;

pub fn compare(case: &Case, report: &Value) -> Vec<String> {
    compare_types(case, report, |_| true)
}

/// Unexported structs are judged once a map holds them.
pub fn compare_foreseen(case: &Case, report: &Value) -> Vec<String> {
    let found = compare_types(case, report, |go_type| bare(go_type).starts_with(char::is_uppercase));
    found.into_iter().map(|fault| format!("without the map, {fault}")).collect()
}

fn compare_types(case: &Case, report: &Value, is_judged: fn(&str) -> bool) -> Vec<String> {
    let claims = claims(report);
    let mut found = Vec::new();
    for (go_type, upstream) in case.types.iter().filter(|(go_type, _)| is_judged(go_type)) {
        let said = Said::of(go_type, &claims);
        if said.is_stale && case.fresh {
            found.push(format!("{go_type} is called stale, though just generated"));
        }
        if upstream.chosen && !upstream.keyed && case.maps_package_of(go_type) && !said.is_stale {
            found.push(format!("{go_type} is new, and not called stale"));
        }
        let (Some(wire), Some(properties)) = (&upstream.wire, &upstream.properties) else { continue };
        let shape = Shape::new(case, wire, properties);
        if case.fresh {
            found.extend(shape.against(&said).into_iter().map(|fault| format!("{go_type}: {fault}")));
        } else if !(shape.missing.is_empty() && shape.surplus.is_empty()) && said.is_silent() {
            found.push(format!("{go_type}: no word of {:?} and {:?}", shape.missing, shape.surplus));
        }
    }
    found
}

/// What the product says of one type.
struct Said<'r> {
    nested: Names<'r>,
    flattened: Names<'r>,
    mismatched: Names<'r>,
    colliding: Names<'r>,
    is_stale: bool,
}

impl<'r> Said<'r> {
    fn of(go_type: &str, claims: &[Claim<'r>]) -> Self {
        let properties = |rule| {
            let of_rule = claims.iter().filter(|claim| claim.rule == rule);
            of_rule.filter_map(|claim| claim.subject.strip_prefix(go_type)?.strip_prefix('#')).collect()
        };
        Self {
            nested: properties("nested-embed"),
            flattened: properties("flattened-embed"),
            mismatched: properties("field-mismatch"),
            colliding: properties("field-collision"),
            is_stale: claims.iter().any(|claim| claim.rule == "stale-map" && claim.subject == go_type),
        }
    }

    fn is_silent(&self) -> bool {
        !self.is_stale
            && [&self.nested, &self.flattened, &self.mismatched, &self.colliding].iter().all(|all| all.is_empty())
    }
}

/// What upstream did with one type.
struct Shape<'c> {
    wire: Names<'c>,
    /// On the wire, and neither published nor opted out.
    missing: Names<'c>,
    /// Published, and not on the wire.
    surplus: Names<'c>,
    /// Written twice into the map.
    repeated: Names<'c>,
}

impl<'c> Shape<'c> {
    fn new(case: &Case, wire: &'c BTreeSet<String>, properties: &'c [String]) -> Self {
        let wire: Names = wire.iter().map(String::as_str).collect();
        let published: Names = properties.iter().map(String::as_str).collect();
        Self {
            missing: wire.difference(&published).copied().filter(|name| !case.opted_out.contains(*name)).collect(),
            surplus: published.difference(&wire).copied().collect(),
            repeated: properties.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| &*pair[0]).collect(),
            wire,
        }
    }

    fn against(&self, said: &Said) -> Vec<String> {
        let mut found = Vec::new();
        let mut require_none = |what: &str, names: Names| {
            found.extend((!names.is_empty()).then(|| format!("{what}: {names:?}")));
        };
        require_none("not nested", &said.nested - &self.surplus);
        require_none("not flattened", &said.flattened - &self.missing);
        require_none("no mismatch", &said.mismatched - &(&self.missing | &self.surplus));
        require_none("no collision", &(&said.colliding & &self.wire) - &self.repeated);
        require_none("collision missed", &self.repeated - &said.colliding);

        // One finding on an embed stands for all of its inner fields.
        let named = &said.mismatched | &said.colliding;
        if said.nested.is_empty() {
            require_none("missing from the schema, unreported", &(&self.missing - &named) - &said.flattened);
        }
        if said.flattened.is_empty() {
            require_none("missing from the wire, unreported", &(&self.surplus - &named) - &said.nested);
        }
        found
    }
}
