//! The entries of `x-kubernetes-validations`, as far as they can be judged without compiling CEL.

use super::Faults;
use super::keyword::{INT_OR_STRING, PRESERVE, VALIDATIONS};
use super::schema::Schema;

const REASONS: [&str; 4] = ["FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired"];

pub(super) fn check(schema: &Schema, faults: &mut Faults) {
    let Some(word) = schema.word(VALIDATIONS) else { return };
    if !word.value.items().is_empty() && is_free_form(schema) {
        faults.refuse(Some(word), "cannot apply to a value without a type, nor to a list or map of such values");
    }
    let has_break = |text: &str| text.contains(['\n', '\r']);
    for entry in word.value.items() {
        let text = |key| entry.text(key).unwrap_or_default();
        let is_blank = |key| !text(key).is_empty() && text(key).trim().is_empty();
        if text("rule").trim().is_empty() {
            faults.because(word, entry.span, "this validation has no `rule`");
        } else if has_break(text("rule").trim()) && text("message").is_empty() {
            faults.because(word, entry.span, "a `rule` of several lines needs a `message`");
        }
        for key in ["message", "messageExpression"].into_iter().filter(|&key| is_blank(key)) {
            faults.refuse(entry.member(key), "is blank");
        }
        if has_break(text("message").trim()) {
            faults.refuse(entry.member("message"), "must be one line");
        }
        if entry.text("reason").is_some_and(|reason| !REASONS.contains(&reason)) {
            faults.refuse(entry.member("reason"), &format!("must be one of {}", REASONS.join(", ")));
        }
        if has_break(text("fieldPath")) || follow(schema, text("fieldPath")).is_none() {
            faults.refuse(entry.member("fieldPath"), "must lead to a field of this schema, as in `.a.b` or `['a.b']`");
        }
    }
}

/// Whether CEL has no type for the value.
fn is_free_form(schema: &Schema) -> bool {
    match schema.kind() {
        _ if schema.opaque || schema.is(INT_OR_STRING, true) => false,
        "" => schema.is(PRESERVE, true),
        "array" => schema.items.as_deref().is_some_and(is_free_form),
        "object" => schema.additional.as_deref().is_some_and(is_free_form),
        _ => false,
    }
}

/// `Some` if `path` leads somewhere.
fn follow(mut schema: &Schema, mut path: &str) -> Option<()> {
    while !path.is_empty() && !schema.opaque {
        let (name, rest) = step(path)?;
        if schema.properties.is_empty() && schema.additional.is_none() {
            return schema.word("additionalProperties").map(drop);
        }
        (schema, path) = (schema.field(&name)?, rest);
    }
    Some(())
}

/// The first name of a path, and what follows it.
fn step(path: &str) -> Option<(String, &str)> {
    if let Some(rest) = path.strip_prefix('.').filter(|rest| !rest.is_empty()) {
        let is_mark = |c| matches!(c, '.' | '[' | ']');
        let (name, rest) =
            rest.split_at(rest.find(is_mark).unwrap_or(rest.len()).max(usize::from(rest.starts_with(is_mark))));
        return Some((name.to_owned(), rest));
    }
    let mut chars = path.strip_prefix("['")?.chars();
    let mut name = String::new();
    loop {
        name.push(match chars.next()? {
            '\'' => return Some((name, chars.as_str().strip_prefix(']')?)),
            '\\' => match chars.next()? {
                same @ ('\'' | '\\') => same,
                letter => super::pattern::control(letter).or((letter == 'b').then_some('\u{8}'))?,
            },
            other => other,
        });
    }
}
