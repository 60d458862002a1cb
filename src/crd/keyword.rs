//! The keywords that the server decodes, and the value that each takes.

use crate::document::{Node, Value};

pub(crate) const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
pub(crate) const EMBEDDED: &str = "x-kubernetes-embedded-resource";
pub(crate) const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
pub(crate) const LIST_TYPE: &str = "x-kubernetes-list-type";
pub(crate) const LIST_KEYS: &str = "x-kubernetes-list-map-keys";
pub(crate) const MAP_TYPE: &str = "x-kubernetes-map-type";
pub(crate) const VALIDATIONS: &str = "x-kubernetes-validations";

pub(crate) const TYPES: [&str; 6] = ["array", "boolean", "integer", "number", "object", "string"];
/// The fields that every resource has, each with its type.
pub(crate) const RESOURCE_FIELDS: [(&str, &str); 3] =
    [("apiVersion", "string"), ("kind", "string"), ("metadata", "object")];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Takes {
    Anything,
    Text,
    Flag,
    Number,
    Count,
    Texts,
    List,
    Object,
    ObjectOrFlag,
}

const KEYWORDS: &[(&str, Takes)] = &[
    ("type", Takes::Text),
    ("description", Takes::Text),
    ("properties", Takes::Object),
    ("items", Takes::Anything),
    ("required", Takes::Texts),
    ("format", Takes::Text),
    ("default", Takes::Anything),
    ("enum", Takes::List),
    ("additionalProperties", Takes::ObjectOrFlag),
    ("nullable", Takes::Flag),
    ("pattern", Takes::Text),
    ("title", Takes::Text),
    ("example", Takes::Anything),
    ("externalDocs", Takes::Object),
    ("minimum", Takes::Number),
    ("maximum", Takes::Number),
    ("exclusiveMinimum", Takes::Flag),
    ("exclusiveMaximum", Takes::Flag),
    ("multipleOf", Takes::Number),
    ("minLength", Takes::Count),
    ("maxLength", Takes::Count),
    ("minItems", Takes::Count),
    ("maxItems", Takes::Count),
    ("minProperties", Takes::Count),
    ("maxProperties", Takes::Count),
    ("uniqueItems", Takes::Flag),
    ("allOf", Takes::List),
    ("anyOf", Takes::List),
    ("oneOf", Takes::List),
    ("not", Takes::Object),
    (PRESERVE, Takes::Flag),
    (EMBEDDED, Takes::Flag),
    (INT_OR_STRING, Takes::Flag),
    (LIST_TYPE, Takes::Text),
    (LIST_KEYS, Takes::Texts),
    (MAP_TYPE, Takes::Text),
    (VALIDATIONS, Takes::List),
    ("id", Takes::Text),
    ("$schema", Takes::Text),
    ("$ref", Takes::Text),
    ("definitions", Takes::Object),
    ("dependencies", Takes::Object),
    ("patternProperties", Takes::Object),
    ("additionalItems", Takes::ObjectOrFlag),
];

/// The keyword spelled `key`, if the server knows it.
pub(crate) fn find(key: &str) -> Option<(&'static str, Takes)> {
    KEYWORDS.iter().copied().find(|(name, _)| *name == key)
}

impl Takes {
    /// Whether Go decodes `node` into such a field. It reads null as absent.
    pub fn fits(self, node: &Node) -> bool {
        match (self, &node.value) {
            (Self::Anything, _)
            | (_, Value::Null)
            | (Self::Text, Value::String(_))
            | (Self::Flag | Self::ObjectOrFlag, Value::Bool(_))
            | (Self::Number, Value::Number(_))
            | (Self::List, Value::Array(_))
            | (Self::Object | Self::ObjectOrFlag, Value::Object(_)) => true,
            (Self::Count, Value::Number(number)) => whole(number).is_some(),
            (Self::Texts, Value::Array(items)) => items.iter().all(|item| Self::Text.fits(item)),
            _ => false,
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Anything => "a value",
            Self::Text => "one string",
            Self::Flag => "true or false",
            Self::Number => "a number",
            Self::Count => "a whole number",
            Self::Texts => "a list of strings",
            Self::List => "a list",
            Self::Object => "an object",
            Self::ObjectOrFlag => "a schema, true or false",
        }
    }
}

/// `number` as Go's int64. kubectl sends `5.0` as `5`.
pub(crate) fn whole(number: &serde_json::Number) -> Option<i64> {
    let from_float = || number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < i64::MAX as f64);
    number.as_i64().or_else(|| from_float().map(|float| float as i64))
}
