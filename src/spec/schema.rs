//! The properties that a schema publishes.

use std::borrow::Cow;

use foldhash::HashSet;
use indexmap::IndexMap;

use super::{Definition, Spec};
use crate::document::{Member, Node};
use crate::source::MAX_DEPTH;

#[derive(Clone, Default)]
pub(crate) struct Shape<'d> {
    /// Its own, and those that `allOf` and `$ref` bring.
    pub properties: IndexMap<&'d str, &'d Member<'d>>,
    /// It may publish more: as alternatives, or by a reference that was not followed.
    pub is_open: bool,
}

impl Shape<'_> {
    pub fn has(&self, property: &str) -> bool {
        self.properties.contains_key(property)
    }
}

/// The reference that is a schema's whole type. OpenAPI 3 wraps one that has siblings in `allOf`.
pub(crate) fn sole_reference<'d>(schema: &'d Node<'d>) -> Option<&'d str> {
    match schema.list("allOf") {
        [only] if schema.get("properties").is_none() => only.text("$ref"),
        _ => schema.text("$ref"),
    }
}

impl<'d> Spec<'d> {
    pub fn shape<'s>(&self, definition: &'s Definition<'d>) -> &'s Shape<'d> {
        definition.shape.get_or_init(|| self.gather(definition.schema))
    }

    /// The definition that a property's value is.
    pub fn target(&self, schema: &'d Node<'d>) -> Option<&Definition<'d>> {
        self.definition_at(sole_reference(schema)?)
    }

    /// The definition that a property's value is, or is a list or a map of.
    pub fn element(&self, mut schema: &'d Node<'d>) -> Option<&Definition<'d>> {
        while let Some(inner) = schema.get("items").or_else(|| schema.get("additionalProperties")) {
            schema = inner;
        }
        self.target(schema)
    }

    /// The shape of a property's value, be it a definition or written in place.
    pub fn contents(&self, schema: &'d Node<'d>) -> Cow<'_, Shape<'d>> {
        match self.target(schema) {
            Some(definition) => Cow::Borrowed(self.shape(definition)),
            None => Cow::Owned(self.gather(schema)),
        }
    }

    fn gather(&self, schema: &'d Node<'d>) -> Shape<'d> {
        let mut shape = Shape::default();
        let mut followed = HashSet::default();
        let mut parts = vec![schema];
        while let Some(part) = parts.pop() {
            for property in part.entries("properties").iter().rev() {
                shape.properties.entry(&property.key).or_insert(property);
            }
            shape.is_open |= ["anyOf", "oneOf", "patternProperties"].iter().any(|key| part.get(key).is_some());
            parts.extend(part.list("allOf"));
            match part.text("$ref").map(|reference| self.definition_at(reference)) {
                Some(Some(base)) if followed.len() < MAX_DEPTH => {
                    parts.extend(followed.insert(base.name).then_some(base.schema));
                }
                Some(_) => shape.is_open = true,
                None => {}
            }
        }
        shape.properties.reverse();
        shape
    }
}
