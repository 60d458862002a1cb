//! What the server refuses in any part of a schema, structural or not.

use super::keyword::{EMBEDDED, MAP_TYPE, PRESERVE, RESOURCE_FIELDS, TYPES, VALIDATIONS};
use super::schema::Schema;
use super::{Faults, cel, lists, pattern};

/// What the root may hold when the status subresource is on.
const BESIDE_STATUS: &[&str] = &[
    "description",
    "example",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "externalDocs",
    "format",
    "items",
    "maxItems",
    "maxLength",
    "maximum",
    "minItems",
    "minLength",
    "minimum",
    "multipleOf",
    "pattern",
    "properties",
    "required",
    "title",
    "type",
    "uniqueItems",
    PRESERVE,
    VALIDATIONS,
];

#[derive(Clone, Copy, Default)]
struct Context {
    below_root: bool,
    /// Within `apiVersion`, `kind` or `metadata` of a resource.
    in_resource_field: bool,
    /// Why no default may stand here.
    no_default: Option<&'static str>,
}

pub(super) fn check(root: &Schema, status_subresource: bool, faults: &mut Faults) {
    faults.refuse(root.word("nullable"), "cannot be true at the root");
    walk(root, Context::default(), faults);
    if status_subresource {
        for word in root.words.iter().filter(|word| !BESIDE_STATUS.contains(&&*word.key)) {
            if !faults.0.iter().any(|fault| fault.at == word.key_span) {
                faults.refuse(Some(word), "cannot stand at the root when the status subresource is on");
            }
        }
    }
}

fn walk(schema: &Schema, context: Context, faults: &mut Faults) {
    keywords(schema, faults);
    lists::check(schema, faults);
    cel::check(schema, faults);
    if let Some(why) = context.no_default {
        faults.refuse(schema.word("default"), why);
    }
    if context.in_resource_field {
        faults.refuse(schema.word(EMBEDDED), "cannot stand within a resource's `apiVersion`, `kind` or `metadata`");
    }

    let below = Context { below_root: true, ..context };
    for (name, property) in &schema.properties {
        let mut inner = below;
        if RESOURCE_FIELDS.iter().any(|(field, _)| field == name) {
            inner.in_resource_field |= !context.below_root || schema.is(EMBEDDED, true);
            if !context.below_root {
                inner.no_default = Some("cannot be set within the root's `apiVersion`, `kind` or `metadata`");
            }
        }
        walk(property, inner, faults);
    }
    if let Some(additional) = &schema.additional {
        let in_map = context.in_resource_field.then_some("cannot be set for the values of a map in `metadata`");
        walk(additional, Context { no_default: context.no_default.or(in_map), ..below }, faults);
    }
    let branches = schema.branches().map(|(_, branch)| branch);
    for child in branches.chain(schema.items.as_deref()).chain(schema.definitions.values()).chain(&schema.strays) {
        walk(child, below, faults);
    }
}

fn keywords(schema: &Schema, faults: &mut Faults) {
    let never = ["$ref", "$schema", "id", "additionalItems", "dependencies"].map(|key| schema.word(key));
    for word in never.into_iter().chain(["definitions", "patternProperties"].map(|key| schema.filled(key))) {
        faults.refuse(word, "is not supported in a CRD");
    }
    faults.refuse(schema.word("uniqueItems"), "cannot be true; `x-kubernetes-list-type: set` does that job");
    match schema.kind() {
        "null" => faults.refuse(schema.word("type"), "cannot be null; a CRD says `nullable: true`"),
        kind if kind.is_empty() || TYPES.contains(&kind) => {}
        kind => faults.refuse(schema.word("type"), &format!("is {kind:?}, but must be one of {}", TYPES.join(", "))),
    }
    if !schema.list("items").is_empty() {
        faults.refuse(schema.word("items"), "must be one schema, not a list");
    }
    if !schema.properties.is_empty() && !schema.is("additionalProperties", true) {
        faults.refuse(schema.word("additionalProperties"), "can only be true beside `properties`");
    }
    if schema.is(PRESERVE, false) {
        faults.refuse(schema.word(PRESERVE), "must be true or absent");
    }
    if schema.is_not("object") {
        faults.refuse(schema.word(MAP_TYPE), "needs `type: object`");
    }
    if !matches!(schema.text(MAP_TYPE), Some("atomic" | "granular")) {
        faults.refuse(schema.word(MAP_TYPE), "must be atomic or granular");
    }
    if let Some(Err(why)) = schema.text("pattern").map(pattern::translate) {
        faults.refuse(schema.word("pattern"), &format!("is not a Go regular expression: it has {why}"));
    }
}
