//! The `allOf`, `anyOf`, `oneOf` and `not` that are left after merging. A CRD keeps those that only check values.

use serde_json::Value as Json;

use super::bounds;
use super::merge;
use super::schema::{ANNOTATIONS, BOTH_TYPES, JUNCTORS, Part, Schema, Word};
use crate::crd::keyword::PRESERVE;

/// Keeps each check that a CRD can express, and makes room for the fields that the others name.
pub(super) fn settle(schema: &mut Schema) {
    let mut checks = Vec::new();
    for key in JUNCTORS {
        let Some((index, _, word)) = schema.words.shift_remove_full(key) else { continue };
        match word.part {
            Part::Many(apart) if key == "allOf" => checks.extend(apart.into_iter().map(|check| (index, check))),
            part => checks.push((index, Schema::with(word.at, key, part))),
        }
    }
    // Backwards, so that each goes back to where it was.
    for (index, mut check) in checks.into_iter().rev() {
        if only_checks(&check, schema, false) {
            strip(&mut check);
            restore(schema, index, check);
        } else if let Some(key) = check.words.keys().next() {
            schema.edits.push((
                check.at,
                format!("dropped `{key}`, which a CRD cannot express: values are kept, but not checked against it"),
            ));
            schema.maybe.push(check);
        }
    }
    for unenforced in std::mem::take(&mut schema.maybe) {
        make_room(schema, unenforced);
    }
}

fn restore(schema: &mut Schema, index: usize, check: Schema) {
    for (key, word) in check.words {
        if !schema.has(key) {
            schema.words.shift_insert(index.min(schema.words.len()), key, word);
            continue;
        }
        merge::keep_apart(schema, key, word);
    }
}

/// Whether `branch` means the same without all that a CRD forbids in it, given that `outer` holds.
fn only_checks(branch: &Schema, outer: &Schema, in_field: bool) -> bool {
    let fits = |inner: &Schema, outer: Option<&Schema>| outer.is_some_and(|outer| only_checks(inner, outer, true));
    // A null skips the junctors beside it, but not those of an enclosing object.
    let meets_null = in_field && outer.is("nullable");
    let word_checks = |(key, word): (&&str, &Word)| match (*key, &word.part) {
        ("type", _) => {
            let implied = outer.types().zip(branch.types()).is_some_and(|(outer, own)| outer.within(&own));
            implied && (!meets_null || branch.is("nullable"))
        }
        ("enum", _) => !(meets_null && branch.list(key).contains(&Json::Null)),
        ("required", _) => true,
        ("format", _) => outer.types().is_some_and(|types| types.single().is_some()),
        ("uniqueItems", _) => !branch.is(key),
        ("items", Part::One(inner)) => fits(inner, outer.one(key)),
        ("properties", Part::Named(inner)) => {
            inner.iter().all(|(name, inner)| name != "metadata" && fits(inner, outer.property(name)))
        }
        (_, part) if JUNCTORS.contains(key) => part.schemas().into_iter().all(|inner| only_checks(inner, outer, false)),
        (_, part) => matches!(part, Part::Data(_)) && !key.starts_with("x-") && *key != BOTH_TYPES,
    };
    branch.edits.is_empty() && bounds::are_plain(branch) && branch.words.iter().all(word_checks)
}

fn strip(branch: &mut Schema) {
    branch.words.retain(|key, _| !ANNOTATIONS.contains(key) && !matches!(*key, "type" | "nullable"));
    branch.words.values_mut().flat_map(|word| word.part.schemas_mut()).for_each(strip);
}

/// Sees that no field is pruned that `unenforced` knows and `schema` does not.
fn make_room(schema: &mut Schema, unenforced: Schema) {
    for inner in unenforced.maybe {
        make_room(schema, inner);
    }
    for (key, word) in unenforced.words {
        match (key, word.part) {
            ("properties", Part::Named(properties)) => {
                for (name, inner) in properties {
                    match schema.properties_mut().and_then(|own| own.get_mut(&name)) {
                        Some(own) => own.maybe.push(inner),
                        None => other_fields(schema, inner),
                    }
                }
            }
            ("additionalProperties", Part::One(inner)) if !inner.is_nothing() => other_fields(schema, *inner),
            (PRESERVE, _) => other_fields(schema, Schema::with(word.at, PRESERVE, Part::Data(true.into()))),
            ("items", Part::One(inner)) => {
                schema.one_mut(key).into_iter().zip([*inner]).for_each(|(own, inner)| own.maybe.push(inner))
            }
            ("allOf" | "anyOf" | "oneOf", part) => {
                part.into_schemas().into_iter().for_each(|inner| make_room(schema, inner))
            }
            _ => {}
        }
    }
}

fn other_fields(schema: &mut Schema, inner: Schema) {
    let may_be_object = schema.types().is_none_or(|types| types.allows("object"));
    match schema.one_mut("additionalProperties") {
        Some(values) if values.is_nothing() => {}
        Some(values) => values.maybe.push(inner),
        None if may_be_object => schema.set(PRESERVE, true),
        None => {}
    }
}

/// The fields that `schema` or its checks require.
pub(super) fn required(schema: &Schema) -> Vec<&str> {
    let words = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|key| schema.words.get(key));
    let in_checks = words.flat_map(|word| word.part.schemas()).flat_map(required);
    schema.list("required").iter().filter_map(Json::as_str).chain(in_checks).collect()
}
