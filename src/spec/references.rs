//! Finds a document's references, and follows them.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashMapExt};

use super::{Definition, Spec, Version};
use crate::document::{Member, Node, Span, Value, pointer};

pub(crate) struct Reference<'d> {
    pub target: &'d str,
    pub span: Span,
    /// False within an extension, whose meaning is its owner's, and below an `$id`, which moves the base of pointers.
    pub must_resolve: bool,
    /// A discriminator's mapping may give a definition's bare name.
    pub may_be_name: bool,
}

#[derive(Default)]
pub(super) struct Found<'d> {
    pub references: Vec<Reference<'d>>,
    pub repeats: Vec<[&'d Member<'d>; 2]>,
    pub anchors: HashMap<&'d str, &'d Node<'d>>,
}

/// What an object's keys are. `default` is data in a schema, but a name among responses or properties.
#[derive(Clone, Copy, PartialEq)]
enum Keys {
    Keywords,
    Names,
    /// Names, among which `x-` starts an extension.
    Patterns,
    Mapping,
    Data,
}

pub(super) fn find<'d>(root: &'d Node<'d>, version: Version) -> Found<'d> {
    let mut found = Found::default();
    found.walk(root, version, Keys::Keywords, true);
    found
}

impl<'d> Found<'d> {
    fn walk(&mut self, node: &'d Node<'d>, version: Version, keys: Keys, must_resolve: bool) {
        for item in node.items() {
            self.walk(item, version, if keys == Keys::Data { keys } else { Keys::Keywords }, must_resolve);
        }
        self.note_repeats(node.members());
        let has_base = version == Version::OpenApi31 && keys == Keys::Keywords && node.text("$id").is_some();
        let must_resolve = must_resolve && !has_base;
        for Member { key, value, .. } in node.members() {
            if let Value::String(target) = &value.value {
                match (keys, &**key) {
                    (Keys::Mapping, _) | (Keys::Keywords | Keys::Names | Keys::Patterns, "$ref") => {
                        let may_be_name = keys == Keys::Mapping;
                        self.references.push(Reference { target, span: value.span, must_resolve, may_be_name });
                    }
                    (Keys::Keywords, "$anchor" | "$dynamicAnchor") => drop(self.anchors.insert(target, node)),
                    _ => {}
                }
                continue;
            }
            let is_extension = matches!(keys, Keys::Keywords | Keys::Patterns) && key.starts_with("x-");
            let inner = match keys {
                Keys::Keywords => keys_under(key, value, version),
                Keys::Names | Keys::Patterns => Keys::Keywords,
                Keys::Mapping | Keys::Data => Keys::Data,
            };
            self.walk(value, version, inner, must_resolve && !is_extension);
        }
    }

    fn note_repeats(&mut self, members: &'d [Member<'d>]) {
        // Most objects are too small to be worth a table.
        if members.len() <= 16 {
            let earlier = |at: usize| members[..at].iter().find(|first| first.key == members[at].key);
            self.repeats.extend((1..members.len()).filter_map(|at| Some([earlier(at)?, &members[at]])));
            return;
        }
        let mut seen = HashMap::with_capacity(members.len());
        for member in members {
            match seen.entry(&*member.key) {
                Entry::Occupied(first) => self.repeats.push([*first.get(), member]),
                Entry::Vacant(free) => drop(free.insert(member)),
            }
        }
    }
}

fn keys_under(keyword: &str, value: &Node, version: Version) -> Keys {
    match keyword {
        "examples" if version != Version::Swagger2 && value.is_object() => Keys::Names,
        "const" | "default" | "enum" | "example" | "examples" | "value" => Keys::Data,
        "paths" | "responses" => Keys::Patterns,
        "mapping" => Keys::Mapping,
        "$defs" | "callbacks" | "content" | "definitions" | "dependencies" | "dependentSchemas" | "encoding"
        | "headers" | "links" | "parameters" | "pathItems" | "patternProperties" | "properties" | "requestBodies"
        | "schemas" | "securitySchemes" | "webhooks" => Keys::Names,
        _ => Keys::Keywords,
    }
}

impl<'d> Spec<'d> {
    /// The definition that a reference names, as RFC 6901 reads it or else as Kubernetes' client does:
    /// that takes all the rest as the name, and decodes nothing.
    pub fn definition_at(&self, reference: &str) -> Option<&Definition<'d>> {
        self.definition_around(reference).filter(|(_, below)| below.is_empty()).map(|(definition, _)| definition)
    }

    /// The definition that a reference leads to or into, and the rest of the pointer.
    pub(super) fn definition_around<'r>(&self, reference: &'r str) -> Option<(&Definition<'d>, &'r str)> {
        let rest = reference.strip_prefix(self.version.prefix())?;
        let decoded = |step| self.definitions.get(&*pointer::unescape(&pointer::percent_decode(step)));
        let Some(slash) = rest.find('/') else {
            return decoded(rest).or_else(|| self.definitions.get(rest)).map(|definition| (definition, ""));
        };
        let (first, below) = rest.split_at(slash);
        let whole = self.definitions.get(rest).map(|definition| (definition, ""));
        whole.or_else(|| Some((decoded(first).or_else(|| self.definitions.get(first))?, below)))
    }
}

/// Follows references within a document, indexing each large object that one passes through.
pub(crate) struct Resolver<'s, 'd> {
    spec: &'s Spec<'d>,
    indexes: HashMap<*const Member<'d>, HashMap<&'d str, &'d Node<'d>>>,
}

impl<'s, 'd> Resolver<'s, 'd> {
    pub fn new(spec: &'s Spec<'d>) -> Self {
        Self { spec, indexes: HashMap::default() }
    }

    /// `None` if the reference leads nowhere, or out of the document.
    pub fn resolve(&mut self, reference: &str) -> Option<&'d Node<'d>> {
        let (start, keys) = match self.spec.definition_around(reference) {
            Some((definition, "")) => return Some(definition.schema),
            Some((definition, below)) => (definition.schema, pointer::keys(&format!("#{below}"))),
            None => (self.spec.root, pointer::keys(reference)),
        };
        match keys {
            Some(keys) => keys.iter().try_fold(start, |node, key| self.step(node, key)),
            None => self.spec.anchors.get(reference.strip_prefix('#')?).copied(),
        }
    }

    /// What `node` refers to if it is a reference, and otherwise itself.
    pub(super) fn follow(&mut self, node: &'d Node<'d>) -> &'d Node<'d> {
        node.text("$ref").and_then(|reference| self.resolve(reference)).unwrap_or(node)
    }

    fn step(&mut self, node: &'d Node<'d>, key: &str) -> Option<&'d Node<'d>> {
        match &node.value {
            Value::Array(items) => items.get(key.parse::<usize>().ok()?),
            Value::Object(members) if members.len() > 16 => {
                let index = || members.iter().map(|member| (&*member.key, &member.value)).collect();
                self.indexes.entry(members.as_ptr()).or_insert_with(index).get(key).copied()
            }
            _ => node.get(key),
        }
    }
}
