//! Gives a schema its final references, and the spelling of one version of OpenAPI.

use foldhash::HashMap;
use serde_json::{Value, json};

use super::names::Name;
use super::{Options, Schema};
use crate::spec::Version;

pub(super) fn convert(schema: &mut Schema, options: &Options, names: &HashMap<String, Name>) {
    let version = options.version;
    for (keyword, value) in schema.iter_mut() {
        let inner: Vec<&mut Value> = match (keyword.as_str(), value) {
            ("properties", Value::Object(each)) => each.values_mut().collect(),
            ("allOf" | "anyOf" | "oneOf", Value::Array(each)) => each.iter_mut().collect(),
            ("items" | "additionalProperties" | "not", one) => vec![one],
            ("$ref", Value::String(target)) => {
                *target = names.get(target).map_or_else(|| target.clone(), |name| name.reference.clone());
                continue;
            }
            _ => continue,
        };
        inner.into_iter().filter_map(Value::as_object_mut).for_each(|inner| convert(inner, options, names));
    }
    if version == Version::Swagger2 && options.upstream.is_some() {
        // The server prunes them from this version.
        schema.shift_remove("default");
    }
    if schema.shift_remove("nullable").is_some() {
        allow_null(schema, version);
    }
    if version == Version::OpenApi31 {
        for (flag, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
            let bound = schema.shift_remove(flag).and_then(|_| schema.shift_remove(bound));
            schema.extend(bound.map(|bound| (flag.to_owned(), bound)));
        }
    }
    // Readers of 3.0 ignore whatever stands beside a reference.
    if version != Version::Swagger2
        && schema.len() > 1
        && let Some(target) = schema.shift_remove("$ref")
    {
        let others = schema.shift_remove("allOf").filter(|_| options.upstream.is_none());
        let others = others.as_ref().and_then(Value::as_array).into_iter().flatten().cloned();
        schema.insert("allOf".to_owned(), std::iter::once(json!({"$ref": target})).chain(others).collect());
    }
}

fn allow_null(schema: &mut Schema, version: Version) {
    if version == Version::Swagger2 {
        schema.insert("x-nullable".to_owned(), true.into());
        return;
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.push(Value::Null);
    }
    // In 3.0 `nullable` widens only the `type` beside it, so null needs a branch of its own there too.
    let only_null = match version {
        Version::OpenApi31 => json!({"type": "null"}),
        _ => json!({"type": "object", "nullable": true, "enum": [null]}),
    };
    if let Some(target) = schema.shift_remove("$ref") {
        schema.insert("anyOf".to_owned(), json!([{"$ref": target}, only_null]));
    } else if let Some(Value::Array(branches)) = schema.get_mut("oneOf") {
        branches.push(only_null);
    }
    match (version, schema.get_mut("type")) {
        (Version::OpenApi31, Some(Value::Array(types))) => types.push("null".into()),
        (Version::OpenApi31, Some(only)) => *only = json!([only, "null"]),
        (Version::OpenApi31, None) => {}
        _ => drop(schema.insert("nullable".to_owned(), true.into())),
    }
}
