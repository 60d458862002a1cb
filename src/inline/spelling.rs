//! Turns the keywords of every draft and generator into the CRD's, one schema at a time.

use serde_json::{Value as Json, json};

use super::schema::{BOTH_TYPES, Part, Place, Schema, Types, Word};
use super::{bounds, unions};
use crate::crd::keyword::{self, INT_OR_STRING, PRESERVE, TYPES, Takes};
use crate::crd::pattern;
use crate::document::{Member, Node, Value};

/// Keywords that no validator acts on, or that only serve references. They go without a word, like any `x-` key.
const SILENT: &[&str] = &[
    "$anchor",
    "$comment",
    "$defs",
    "$dynamicAnchor",
    "$id",
    "$recursiveAnchor",
    "$schema",
    "$vocabulary",
    "contentEncoding",
    "contentMediaType",
    "contentSchema",
    "definitions",
    "deprecated",
    "discriminator",
    "examples",
    "id",
    "readOnly",
    "writeOnly",
    "xml",
];
/// Other dialects' keywords that [`respell`] turns into the CRD's.
const FOREIGN: [(&str, Takes); 3] =
    [("const", Takes::Anything), ("x-nullable", Takes::Flag), ("x-isnullable", Takes::Flag)];
/// Those that hold schemas come here only when they hold something else.
const HOLD_SCHEMAS: [&str; 5] = ["$ref", "items", "properties", "additionalProperties", "not"];

/// Adds a keyword that holds plain data. Says whether it is kept.
pub(super) fn read(member: &Member, at: Place, schema: &mut Schema) -> bool {
    let (name, value) = (&*member.key, &member.value);
    let known = keyword::find(name).or_else(|| FOREIGN.into_iter().find(|(key, _)| *key == name));
    let is_absent = matches!(value.value, Value::Null) && name != "const";
    if is_absent || SILENT.contains(&name) || (known.is_none() && name.starts_with("x-")) {
        return false;
    }
    let data = match known {
        None | Some(("dependencies", _)) => Err("a CRD has no such keyword".to_owned()),
        Some((key, _)) if HOLD_SCHEMAS.contains(&key) => Err("its value is malformed".to_owned()),
        Some((key, takes)) => data(key, takes, value).map(|data| (key, data)),
    };
    match data {
        Ok((key, data)) => {
            if value.as_str().is_some() && !data.is_string() {
                schema.edits.push((at, format!("read the string in `{key}` as {data}")));
            }
            schema.words.insert(key, Word { at, part: Part::Data(data) });
            true
        }
        Err(why) => {
            schema.edits.push((at, format!("dropped `{name}`: {why}")));
            false
        }
    }
}

fn data(key: &str, takes: Takes, value: &Node) -> Result<Json, String> {
    let is_exclusive = key.starts_with("exclusive");
    let written = value.to_json();
    let typed = match takes {
        Takes::Flag | Takes::Number | Takes::Count => value.as_str().and_then(scalar).unwrap_or(written),
        _ => written,
    };
    let fits = match (takes, &typed) {
        (_, Json::Array(names)) if key == "type" => !names.is_empty() && names.iter().all(is_type),
        _ if key == "type" => return Some(typed).filter(is_type).ok_or("there is no such type".to_owned()),
        (Takes::Flag, _) => typed.is_boolean() || (is_exclusive && typed.is_number()),
        (Takes::Number, _) => typed.is_number(),
        (Takes::Count, _) => {
            return typed.as_number().and_then(keyword::whole).map(Json::from).ok_or_else(|| wrong(takes));
        }
        (Takes::Texts, Json::Array(items)) => items.iter().all(Json::is_string),
        _ => takes.fits(value),
    };
    if let Some(Err(why)) = value.as_str().filter(|_| key == "pattern").map(pattern::translate) {
        return Err(format!("the server reads it as a Go regular expression, and it has {why}"));
    }
    if fits { Ok(typed) } else { Err(wrong(takes)) }
}

fn wrong(takes: Takes) -> String {
    format!("it must be {}", takes.describe())
}

fn is_type(name: &Json) -> bool {
    // YAML reads an unquoted `null` in a list of types as no string.
    name.is_null() || name.as_str().is_some_and(|name| name == "null" || TYPES.contains(&name))
}

/// The number or boolean that `text` spells.
pub(super) fn scalar(text: &str) -> Option<Json> {
    serde_json::from_str(&text.to_ascii_lowercase()).ok().filter(|value: &Json| value.is_number() || value.is_boolean())
}

/// Rewrites what depends on several keywords, once all are read.
pub(super) fn respell(schema: &mut Schema) {
    if let Some(value) = schema.data("const").cloned() {
        schema.rename("const", "enum", Part::Data(json!([value])));
    }
    if schema.data("enum") == Some(&json!([])) {
        schema.take("enum");
    }
    if !schema.is(PRESERVE) {
        schema.take(PRESERVE);
    }
    types(schema);
    bounds::respell(schema);
    tuple(schema);
    pattern_properties(schema);
}

fn types(schema: &mut Schema) {
    let mut nullable = false;
    if let Some(written) = schema.data("type") {
        let names = written.as_array().map_or(std::slice::from_ref(written), Vec::as_slice);
        nullable = names.iter().any(|name| name.is_null() || name == "null");
        schema.set_types(&Types::of(names.iter().filter_map(Json::as_str)));
    }
    let both = Part::Data(Types::int_or_string().0.into());
    if schema.is(INT_OR_STRING) {
        let any_of = schema.words.get("anyOf").map(|word| word.part.schemas()).unwrap_or_default();
        if any_of.iter().map(|branch| branch.to_json()).eq(["integer", "string"].map(|kind| json!({"type": [kind]}))) {
            schema.rename("anyOf", BOTH_TYPES, Part::Data(json!([{"type": "integer"}, {"type": "string"}])));
        }
        schema.rename(INT_OR_STRING, "type", both.clone());
    }
    schema.take(INT_OR_STRING);
    if schema.data("format").is_some_and(|format| format == "int-or-string") {
        schema.rename("format", "type", both);
    }
    for key in ["x-nullable", "x-isnullable"].into_iter().filter(|key| schema.has(key)).collect::<Vec<_>>() {
        let said = schema.is(key) || schema.is("nullable");
        schema.take(key);
        schema.set("nullable", said);
    }
    if nullable {
        schema.set("nullable", true);
    }
}

/// A CRD has one schema for all items, so each item may now be what any of them could.
fn tuple(schema: &mut Schema) {
    let mut schemas = |key| schema.take(key).map(|word| word.part.into_schemas());
    let (additional, unevaluated) = (schemas("additionalItems"), schemas("unevaluatedItems"));
    let is_tuple = |key: &&str| schema.words.get(*key).is_some_and(|word| matches!(word.part, Part::Many(_)));
    let Some(key) = ["prefixItems", "items"].into_iter().find(is_tuple) else {
        if let Some(rest) = unevaluated.into_iter().flatten().next().filter(|_| !schema.has("items")) {
            schema.maybe.push(Schema::with(rest.at, "items", Part::One(rest.into())));
            schema.edit("", "dropped `unevaluatedItems`: a CRD has no such keyword");
        }
        return;
    };
    let at = schema.place(key);
    schema.edit(key, "a CRD has no tuples, so every item may be what any of them could");
    let mut choices = schema.take(key).map(|word| word.part.into_schemas()).unwrap_or_default();
    let rest = schema.take("items").map(|word| word.part.into_schemas()).or(additional).or(unevaluated);
    if schema.number("maxItems").is_none_or(|max| max > choices.len() as f64) {
        choices.extend(rest.unwrap_or_else(|| vec![Schema::anything(at)]));
    }
    schema.put("items", Part::One(unions::either(at, choices).into()));
}

fn pattern_properties(schema: &mut Schema) {
    if let Some(word) = schema.take("unevaluatedProperties") {
        schema.words.entry("additionalProperties").or_insert(word);
    }
    let Some(Word { at, part }) = schema.take("patternProperties") else { return };
    let mut choices = part.into_schemas();
    if !choices.is_empty() {
        choices.extend(schema.take("additionalProperties").into_iter().flat_map(|word| word.part.into_schemas()));
        let values = Part::One(unions::either(at, choices).into());
        schema.words.insert("additionalProperties", Word { at, part: values });
        let message = "turned `patternProperties` into `additionalProperties`, which applies whatever the key";
        schema.edits.push((at, message.to_owned()));
    }
}
