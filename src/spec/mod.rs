//! Swagger 2.0 and OpenAPI 3 documents: their definitions, references and operations.

mod kinds;
mod names;
mod operations;
mod references;
mod remedy;
mod schema;

use std::sync::OnceLock;

use foldhash::HashMap;
use indexmap::IndexMap;

pub(crate) use kinds::Kinds;
pub(crate) use names::{NameFault, Names, Spelling};
pub(crate) use operations::{GroupVersionKind, KIND_EXTENSION, Operation};
pub(crate) use references::{Reference, Resolver};
pub(crate) use remedy::Remedies;
pub(crate) use schema::{Shape, sole_reference};

use crate::document::{Document, Member, Node, Span, Value};
use crate::source::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Version {
    Swagger2,
    OpenApi30,
    /// 3.1 or later, whose schemas are full JSON Schema.
    OpenApi31,
}

impl Version {
    /// The version that `root` declares, if it is such a document.
    pub fn of(root: &Node) -> Option<Self> {
        // An unquoted `2.0` is a number.
        let declared = |key| match &root.get(key)?.value {
            Value::String(text) => Some(text.to_string()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        };
        // A chart's values may also have a key `swagger` or `openapi`.
        ["info", "paths", "definitions", "components", "webhooks"].iter().find_map(|key| root.get(key))?;
        if matches!(declared("swagger").as_deref(), Some("2.0" | "2")) {
            return Some(Self::Swagger2);
        }
        match declared("openapi")?.split('.').collect::<Vec<_>>()[..] {
            ["3"] | ["3", "0", ..] => Some(Self::OpenApi30),
            ["3", ..] => Some(Self::OpenApi31),
            _ => None,
        }
    }

    /// The keys that lead to the definitions.
    fn home(self) -> &'static [&'static str] {
        if self == Self::Swagger2 { &["definitions"] } else { &["components", "schemas"] }
    }

    /// What a reference to a definition starts with.
    pub fn prefix(self) -> &'static str {
        if self == Self::Swagger2 { "#/definitions/" } else { "#/components/schemas/" }
    }
}

/// A view of one document. Nothing is repaired on the way, since a spelling may be the fault.
pub(crate) struct Spec<'d> {
    pub document: &'d Document<'d>,
    pub root: &'d Node<'d>,
    pub version: Version,
    /// By name, in the order written. Of a repeated name the last counts.
    pub definitions: IndexMap<&'d str, Definition<'d>>,
    pub references: Vec<Reference<'d>>,
    /// Each repeated key, after the earlier use of it.
    pub repeats: Vec<[&'d Member<'d>; 2]>,
    /// The schemas that `$anchor` names.
    anchors: HashMap<&'d str, &'d Node<'d>>,
}

pub(crate) struct Definition<'d> {
    pub name: &'d str,
    pub name_span: Span,
    pub schema: &'d Node<'d>,
    shape: OnceLock<Shape<'d>>,
}

impl<'d> Spec<'d> {
    pub fn new(document: &'d Document<'d>, root: &'d Node<'d>, version: Version) -> Self {
        let definition = |member: &'d Member<'d>| {
            let name = &*member.key;
            (name, Definition { name, name_span: member.key_span, schema: &member.value, shape: OnceLock::new() })
        };
        let definitions = root.at(version.home()).map_or(&[][..], Node::members).iter().map(definition).collect();
        let references::Found { references, repeats, anchors } = references::find(root, version);
        Self { document, root, version, definitions, references, repeats, anchors }
    }

    /// Each Swagger or OpenAPI document of a file.
    pub fn all(document: &'d Document<'d>) -> impl Iterator<Item = Self> {
        document.roots.iter().filter_map(|root| Some(Self::new(document, root, Version::of(root)?)))
    }

    pub fn location(&self, span: Span) -> Location {
        self.document.location(span)
    }

    /// Where the definitions start.
    pub fn definitions_location(&self) -> Location {
        self.location(self.root.member(self.version.home()[0]).map_or(self.root.span, |member| member.key_span))
    }
}

/// How findings name a property.
pub(crate) fn property_subject(owner: &str, property: &str) -> String {
    format!("{owner}#{property}")
}
