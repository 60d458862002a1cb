//! A default must be a value that the server would store unchanged.

use std::sync::LazyLock;

use regex::Regex;

use super::keyword::{EMBEDDED, PRESERVE, RESOURCE_FIELDS, Takes};
use super::schema::Schema;
use super::{Faults, values};
use crate::document::Node;

pub(super) fn check(root: &Schema, faults: &mut Faults) {
    walk(root, true, None, faults);
}

/// `meta` is the path from the nearest resource, while within its `apiVersion`, `kind` or `metadata`.
fn walk(schema: &Schema, is_resource: bool, meta: Option<&[&str]>, faults: &mut Faults) {
    let meta = meta.filter(|_| !is_resource);
    if let Some(word) = schema.word("default") {
        let value = &word.value;
        let stored = match meta {
            Some(path) => resource_field(path, value),
            None => unknown_field(value, Some(schema), is_resource, false)
                .map(|name| format!("has the field `{name}`, which the schema does not declare"))
                .or_else(|| resources(value, schema, is_resource)),
        };
        if let Some(why) = stored.or_else(|| values::objection(value, schema)) {
            faults.refuse(Some(word), &why);
        }
    }
    // The server does not look at defaults below `additionalProperties`.
    let properties = schema.properties.iter().map(|(name, child)| (*name, child));
    for (name, child) in properties.chain(schema.items.as_deref().map(|items| ("[]", items))) {
        let outer = meta.or((is_resource && is_resource_field(name)).then_some(&[][..]));
        let path = outer.map(|path| [path, &[name]].concat());
        walk(child, child.is(EMBEDDED, true), path.as_deref(), faults);
    }
}

fn is_resource_field(name: &str) -> bool {
    RESOURCE_FIELDS.iter().any(|(field, _)| *field == name)
}

/// The first field of `value` that pruning deletes. `keep` is handed down from a list that keeps unknown fields.
fn unknown_field<'v>(value: &'v Node, schema: Option<&Schema>, is_resource: bool, keep: bool) -> Option<&'v str> {
    if schema.map_or(keep, |schema| schema.opaque) {
        return None;
    }
    let keep = keep || schema.is_some_and(|schema| schema.is(PRESERVE, true));
    let below = |value, schema: Option<&Schema>, keep| {
        unknown_field(value, schema, schema.is_some_and(|schema| schema.is(EMBEDDED, true)), keep)
    };
    let mut fields = value.members().iter().filter(|field| !(is_resource && is_resource_field(&field.key)));
    let in_object = fields.find_map(|field| match schema {
        Some(schema) if schema.field(&field.key).is_some() || schema.word("additionalProperties").is_some() => {
            below(&field.value, schema.field(&field.key), false)
        }
        _ => (!keep).then_some(&*field.key),
    });
    let items = schema.and_then(|schema| schema.items.as_deref());
    in_object.or_else(|| value.items().iter().find_map(|item| below(item, items, keep)))
}

/// What is wrong with the first embedded resource in `value` that has a fault.
fn resources(value: &Node, schema: &Schema, is_resource: bool) -> Option<String> {
    if is_resource && value.is_object() {
        for (name, _) in RESOURCE_FIELDS {
            let why = match value.get(name) {
                Some(field) => resource_field(&[name], field),
                None => (name != "metadata").then(|| format!("is a resource, so needs `{name}`")),
            };
            if why.is_some() {
                return why;
            }
        }
    }
    let fields = value.members().iter().map(|field| (&field.value, schema.field(&field.key)));
    let items = value.items().iter().map(|item| (item, schema.items.as_deref()));
    fields.chain(items).find_map(|(value, schema)| resources(value, schema?, schema?.is(EMBEDDED, true)))
}

/// What is wrong with `value` at `path` of a resource. Of `metadata`, only the common fields are judged.
fn resource_field(path: &[&str], value: &Node) -> Option<String> {
    static KIND: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("^(?i)[a-z]([-a-z0-9]{0,61}[a-z0-9])?$").expect("the pattern is valid"));
    let text = value.as_str().unwrap_or_default();
    let valid = match path {
        ["apiVersion"] => !text.is_empty() && text.matches('/').count() < 2,
        ["kind"] => KIND.is_match(text),
        ["apiVersion" | "kind", ..] => false,
        ["metadata"] | ["metadata", "labels" | "annotations"] if value.is_object() => {
            return value
                .members()
                .iter()
                .find_map(|field| resource_field(&[path, &[&field.key]].concat(), &field.value));
        }
        ["metadata"] | ["metadata", "labels" | "annotations"] => Takes::Object.fits(value),
        ["metadata", "name"] => Takes::Text.fits(value) && !matches!(text, "." | "..") && !text.contains(['/', '%']),
        ["metadata", "generateName" | "namespace"] | ["metadata", "labels" | "annotations", _] => {
            Takes::Text.fits(value)
        }
        _ => true,
    };
    (!valid).then(|| format!("gives a resource an invalid `{}`", path.join(".")))
}
