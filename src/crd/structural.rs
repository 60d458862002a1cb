//! The structural rules: every field has a type, and `allOf`, `anyOf`, `oneOf` and `not` only check values.

use super::Faults;
use super::keyword::{EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE, RESOURCE_FIELDS, VALIDATIONS};
use super::schema::{Schema, is_empty};
use crate::document::{Member, pointer};

pub(super) fn check(root: &Schema, faults: &mut Faults) {
    if root.is_not("object") {
        // Whatever keeps unknown fields may go without a type, even here.
        if !root.kind().is_empty() || !(root.is(PRESERVE, true) || root.is(INT_OR_STRING, true)) {
            faults.at(root.type_at(), "the root needs `type: object`");
        }
    }
    faults.refuse(root.word("additionalProperties"), "cannot stand at the root");
    resource_fields(root, faults);
    if let Some(metadata) = root.properties.get("metadata") {
        root_metadata(metadata, faults);
    }
    // The server asks this of the root alone.
    root.branches().for_each(|(key, branch)| declared_outside(key, branch, root, faults));
    Walk { root, faults }.skeleton(root);
}

struct Walk<'w> {
    root: &'w Schema<'w>,
    faults: &'w mut Faults,
}

impl Walk<'_> {
    fn skeleton(&mut self, schema: &Schema) {
        if schema.kind() == "array" && schema.items.is_none() && schema.list("items").is_empty() && !schema.opaque {
            self.faults.at(schema.type_at(), "an array needs a schema in `items`");
        }
        if schema.is(INT_OR_STRING, true) {
            for key in [PRESERVE, EMBEDDED].into_iter().filter(|key| schema.is(key, true)) {
                self.faults.refuse(schema.word(key), &format!("cannot stand beside `{INT_OR_STRING}`"));
            }
        }
        if schema.is(EMBEDDED, true) {
            embedded(schema, self.faults);
        }
        for (index, branch) in schema.all_of.iter().enumerate() {
            self.branch("allOf", branch, index == 0 && is_int_or_string(&branch.any_of));
        }
        let spared = is_int_or_string(&schema.any_of);
        for (key, branch) in schema.branches().filter(|&(key, _)| key != "allOf" && !(spared && key == "anyOf")) {
            self.branch(key, branch, false);
        }
        let unnamed = [("items", &schema.items), ("additionalProperties", &schema.additional)];
        let unnamed = unnamed.into_iter().filter_map(|(key, child)| Some((key, child.as_deref()?)));
        for (name, child) in schema.properties.iter().map(|(name, child)| (*name, child)).chain(unnamed) {
            let excused = [PRESERVE, INT_OR_STRING, EMBEDDED].iter().any(|key| child.is(key, true));
            if child.kind().is_empty() && !child.opaque && !excused {
                self.faults.at(child.at, format!("`{name}` has no `type`; for any value, set `{PRESERVE}: true`"));
            }
            self.skeleton(child);
        }
    }

    /// A schema at any depth below the keyword `within`.
    fn branch(&mut self, within: &str, schema: &Schema, spare_any_of: bool) {
        let rest = format!("cannot stand inside `{within}`, which may only check values");
        for key in ["type", "title", "description", "default", "nullable", EMBEDDED, INT_OR_STRING, LIST_TYPE, MAP_TYPE]
        {
            self.faults.refuse(schema.word(key), &rest);
        }
        for key in [LIST_KEYS, VALIDATIONS] {
            self.faults.refuse(schema.filled(key), &rest);
        }
        for key in [PRESERVE, "additionalProperties"].into_iter().filter(|key| !schema.is(key, false)) {
            self.faults.refuse(schema.word(key), &rest);
        }
        if let Some(metadata) = schema.properties.get("metadata") {
            self.faults.at(metadata.at, format!("a property called `metadata` cannot stand inside `{within}`"));
        }
        if let Some(reference) = schema.word("$ref").filter(|reference| self.has_type(reference)) {
            let message = format!("the target's `type` {rest}; merge the target into the schema that holds `{within}`");
            self.faults.at(reference.key_span, message);
        }
        for (key, branch) in schema.branches().filter(|&(key, _)| !(spare_any_of && key == "anyOf")) {
            self.branch(key, branch, false);
        }
        for child in schema.properties.values().chain(schema.items.as_deref()) {
            self.branch(within, child, false);
        }
    }

    /// Whether pasting the definition in place of the reference would only bring the next refusal.
    fn has_type(&self, reference: &Member) -> bool {
        match reference.value.as_str().and_then(pointer::keys).as_deref() {
            Some([home, name]) if home == "definitions" => {
                self.root.definitions.get(name.as_str()).is_some_and(|target| !target.kind().is_empty())
            }
            _ => false,
        }
    }
}

/// The one union that may name types.
fn is_int_or_string(any_of: &[Schema]) -> bool {
    let only =
        |schema: &Schema, kind| schema.kind() == kind && schema.words.iter().filter(|word| is_kept(word)).count() == 1;
    matches!(any_of, [first, second] if only(first, "integer") && only(second, "string"))
}

/// Whether the keyword leaves a trace in the server's structural form. Most empty lists and objects leave none.
fn is_kept(word: &Member) -> bool {
    const VANISHING: &[&str] = &["allOf", "anyOf", "oneOf", "enum", "definitions", "patternProperties"];
    match &*word.key {
        "items" => word.value.is_object(),
        key => !(is_empty(&word.value) && VANISHING.contains(&key)),
    }
}

fn embedded(schema: &Schema, faults: &mut Faults) {
    let word = schema.word(EMBEDDED);
    if schema.is_not("object") {
        faults.refuse(word, "needs `type: object`");
    } else if schema.properties.is_empty() && !schema.is(PRESERVE, true) && !schema.opaque {
        faults.refuse(word, &format!("needs `properties` or `{PRESERVE}: true`"));
    }
    faults.refuse(schema.word("additionalProperties"), &format!("cannot stand beside `{EMBEDDED}`"));
    resource_fields(schema, faults);
}

fn resource_fields(resource: &Schema, faults: &mut Faults) {
    for (name, kind) in RESOURCE_FIELDS {
        if let Some(field) = resource.properties.get(name).filter(|field| field.is_not(kind)) {
            faults.at(field.type_at(), format!("a resource's `{name}` needs `type: {kind}`"));
        }
    }
}

fn root_metadata(metadata: &Schema, faults: &mut Faults) {
    let judged_elsewhere = |word: &Member| matches!(&*word.key, "type" | "default" | "properties" | "$ref");
    for word in metadata.words.iter().filter(|word| is_kept(word) && !judged_elsewhere(word)) {
        faults.refuse(Some(word), "cannot stand in the root's `metadata`, which may only restrict its name");
    }
    for (name, property) in metadata.properties.iter().filter(|(name, _)| !matches!(**name, "name" | "generateName")) {
        faults
            .at(property.at, format!("the root's `metadata` may declare `name` and `generateName`, but not `{name}`"));
    }
}

fn declared_outside(within: &str, branch: &Schema, outer: &Schema, faults: &mut Faults) {
    if outer.opaque {
        return;
    }
    branch.branches().for_each(|(_, nested)| declared_outside(within, nested, outer, faults));
    let properties = branch.properties.iter().map(|(name, inner)| (*name, inner, outer.properties.get(name)));
    let items = branch.items.as_deref().map(|inner| ("items", inner, outer.items.as_deref()));
    for (name, inner, declared) in properties.chain(items) {
        match declared {
            Some(declared) => declared_outside(within, inner, declared, faults),
            None => faults.at(inner.at, format!("`{name}` is in the root's `{within}`, but not declared outside it")),
        }
    }
}
