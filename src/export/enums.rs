//! `+enum`: a named string type, and its constants.

use std::collections::hash_map::Entry;

use std::collections::BTreeMap;

use serde_json::Value;

use super::comment::Doc;
use super::{Exporter, Made};
use crate::go_syntax::{Comment, Constant};
use crate::go_types::{FileScope, Named, Type, TypeRef};

pub(super) struct Enum {
    pub values: Vec<Value>,
    /// The lines that follow a field's own comment.
    pub description: Vec<String>,
}

impl<'a> Exporter<'_, 'a> {
    /// The enumeration that a type is, or points to.
    pub(super) fn enumeration(&mut self, type_ref: &TypeRef<'a>) -> Made<Option<&Enum>> {
        let Type::Named(named) = type_ref.resolve_embedded().0? else { return Ok(None) };
        self.enumeration_of(&named)
    }

    pub(super) fn enumeration_of(&mut self, named: &Named<'a>) -> Made<Option<&Enum>> {
        let known = match self.enums.entry(named.name()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(read(named)?),
        };
        Ok(known.as_ref())
    }
}

fn read(named: &Named) -> Made<Option<Enum>> {
    if !Doc::of_type(named).has("enum") || !matches!(named.underlying()?, Type::Basic("string")) {
        return Ok(None);
    }
    named.complete()?;
    let mut by_value = BTreeMap::<String, (&Constant, String)>::new();
    for scope in FileScope::all(named.package()).filter(|scope| scope.file.visibility.generator) {
        for constant in
            scope.file.constants.iter().filter(|constant| scope.constant_type(constant) == Some(named.name()))
        {
            let Some(value) = constant.value().map_or(Ok(None), |value| scope.string_value(&value))? else { continue };
            let comment = constant.doc.as_ref().map(Comment::lines).unwrap_or_default().join(" ");
            // Of two names for one value, the longer comment wins.
            let rank = |comment: &str| (std::cmp::Reverse(comment.len()), comment.to_owned());
            if by_value.get(&value).is_none_or(|(_, other)| rank(&comment) < rank(other)) {
                by_value.insert(value, (constant, comment));
            }
        }
    }
    let line = |(value, (constant, comment)): (&String, &(&Constant, String))| {
        let remark = comment.trim().strip_prefix(&*constant.name).unwrap_or(comment);
        format!(
            " - `{}` {}",
            Value::from(value.as_str()),
            remark.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
        )
    };
    let mut description: Vec<_> = by_value.iter().map(line).collect();
    description.sort();
    description.splice(0..0, [String::new(), "Possible enum values:".to_owned()]);
    let mut values: Vec<Value> = by_value.into_keys().map(Value::from).collect();
    values.sort_by_cached_key(Value::to_string);
    Ok((!values.is_empty()).then_some(Enum { values, description }))
}
