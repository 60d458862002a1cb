//! `+k8s:validation:` markers.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::comment::Doc;
use super::{Schema, schema};
use crate::source::MAX_DEPTH;

/// The generator also accepts `nullable`, `format` and `enum`, and writes none of them.
const KEYWORDS: [&str; 13] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "minLength",
    "maxLength",
    "minProperties",
    "maxProperties",
    "pattern",
    "multipleOf",
    "minItems",
    "maxItems",
    "uniqueItems",
];
const OTHER_KEYS: [&str; 4] = ["cel", "items", "properties", "additionalProperties"];

/// The keywords that a comment's markers ask for, or what is wrong with one.
pub(super) fn keywords(doc: &Doc) -> Result<Schema, String> {
    let mut values = BTreeMap::<&str, Value>::new();
    for marker in doc.lines.iter().filter_map(|line| line.trim_matches(' ').strip_prefix("+k8s:validation:")) {
        let (key, rest) = marker.split_at(marker.find(['=', '>']).unwrap_or(marker.len()));
        let head = key.split([':', '[']).next().unwrap_or_default();
        if !(KEYWORDS.contains(&head) || OTHER_KEYS.contains(&head)) || rest.starts_with("=ref(") {
            continue;
        }
        let value = match (rest.strip_prefix('>'), rest.get(1..).unwrap_or_default()) {
            // Raw text, which further lines continue.
            (Some(raw), _) => match values.get(key).and_then(Value::as_str) {
                Some(earlier) => format!("{earlier}\n{}", raw.trim_matches(' ')).into(),
                None => raw.trim_matches(' ').into(),
            },
            (None, "") => true.into(),
            (None, text) => {
                serde_json::from_str(text).map_err(|_| format!("the value of `+k8s:validation:{key}` is not JSON"))?
            }
        };
        values.insert(key, value);
    }
    let mut tree = json!({});
    for (key, value) in values {
        *place(&mut tree, key)
            .ok_or_else(|| format!("`+k8s:validation:{key}` clashes with another marker, or skips an index"))? = value;
    }
    Ok(translate(&tree))
}

/// Where `cel[0]:rule` or `items:maxLength` goes.
fn place<'t>(mut node: &'t mut Value, key: &str) -> Option<&'t mut Value> {
    for (depth, step) in key.split(':').enumerate() {
        let (name, index) = step.split_once('[').map_or((step, None), |(name, index)| (name, Some(index)));
        if node.is_null() && depth < MAX_DEPTH {
            *node = json!({});
        }
        node = node.as_object_mut()?.entry(name).or_insert(if index.is_some() { json!([]) } else { Value::Null });
        if let Some(index) = index {
            let index: usize = index.strip_suffix(']')?.parse().ok().filter(|&index| index < 4 * MAX_DEPTH)?;
            let items = node.as_array_mut()?;
            items.resize(items.len().max(index + 1), Value::Null);
            node = &mut items[index];
        }
    }
    Some(node)
}

fn translate(tree: &Value) -> Schema {
    let given =
        |name: &str| Some((name.to_owned(), tree.get(name).filter(|value| **value != false && **value != "")?.clone()));
    let mut keywords: Schema = KEYWORDS.into_iter().filter_map(given).collect();
    let inner = |name: &str| Some((name.to_owned(), translate(tree.get(name)?).into()));
    let mut parts: Schema = ["items", "additionalProperties"].into_iter().filter_map(inner).collect();
    if let Some(properties) = tree["properties"].as_object() {
        let each = properties.iter().map(|(name, inner)| (name.clone(), translate(inner)));
        parts.extend(schema([("properties", each.collect())]));
    }
    keywords.extend((!parts.is_empty()).then(|| ("allOf".to_owned(), json!([parts]))));
    keywords.extend(tree.get("cel").map(|rules| ("x-kubernetes-validations".to_owned(), rules.clone())));
    keywords
}
