//! Drops what the CRD rules still object to, such as a default that does not fit, until they object to nothing.

use foldhash::HashMap;
use serde_json::Value as Json;

use super::schema::{Part, Place, Schema};
use crate::crd::{self, keyword};
use crate::document::{Member, Node, Span, Value};

/// Fails with a reason that no keyword's removal mends.
pub(super) fn repair(root: &mut Schema, status_subresource: bool) -> Result<(), (Place, String)> {
    loop {
        let mut places = Vec::new();
        let node = node(root, &mut places);
        let faults = crd::faults(&node, node.span, status_subresource);
        drop(node);
        let Some(first) = faults.first() else { return Ok(()) };
        let reasons = faults.iter().rev().filter_map(|fault| Some((fault.culprit?.start, fault.message.as_str())));
        let reasons: HashMap<_, _> = reasons.collect();
        if reasons.is_empty() {
            return Err((places[first.at.start as usize], first.message.clone()));
        }
        remove(root, &reasons, &mut 0);
    }
}

/// `schema` as the rules read it. A span is an index into `places`, which has one for each schema and keyword.
fn node<'s>(schema: &'s Schema, places: &mut Vec<Place>) -> Node<'s> {
    let number = |at, places: &mut Vec<Place>| {
        places.push(at);
        Span::new(places.len() - 1, places.len() - 1)
    };
    let span = number(schema.at, places);
    let members = schema.words.iter().map(|(key, word)| {
        let span = number(word.at, places);
        let value = match &word.part {
            Part::Data(value) => data(value, span).value,
            Part::One(inner) => node(inner, places).value,
            Part::Many(inner) => Value::Array(inner.iter().map(|each| node(each, places)).collect()),
            Part::Named(inner) => {
                Value::Object(inner.iter().map(|(name, each)| member(name, node(each, places))).collect())
            }
        };
        member(key, Node { span, value })
    });
    Node { span, value: Value::Object(members.collect()) }
}

fn member<'s>(key: &'s str, value: Node<'s>) -> Member<'s> {
    Member { key: key.into(), key_span: value.span, value }
}

fn data(json: &Json, span: Span) -> Node<'_> {
    let value = match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => Value::Number(number.clone()),
        Json::String(text) => Value::String(text.into()),
        Json::Array(items) => Value::Array(items.iter().map(|item| data(item, span)).collect()),
        Json::Object(fields) => {
            Value::Object(fields.iter().map(|(key, field)| member(key, data(field, span))).collect())
        }
    };
    Node { span, value }
}

/// Drops the keywords that have a reason, numbering everything as [`node`] does.
fn remove(schema: &mut Schema, reasons: &HashMap<u32, &str>, next: &mut u32) {
    *next += 1;
    let mut refused = Vec::new();
    for (key, word) in &mut schema.words {
        refused.extend(reasons.get(next).map(|reason| (*key, *reason)));
        *next += 1;
        word.part.schemas_mut().into_iter().for_each(|inner| remove(inner, reasons, next));
    }
    for (key, reason) in refused {
        if key == keyword::LIST_TYPE && schema.data("type").is_some_and(|kind| kind == "array") {
            // Requiring a key instead would refuse objects that were valid.
            schema.edit(key, format!("made the list atomic, so server-side apply replaces it whole: {reason}"));
            schema.set(key, "atomic");
            schema.take(keyword::LIST_KEYS);
        } else {
            let own = reason.strip_prefix(&format!("`{key}` ")).map(|rest| format!("it {rest}"));
            schema.drop_word(key, own.as_deref().unwrap_or(reason));
        }
    }
}
