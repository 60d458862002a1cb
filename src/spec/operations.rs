//! A document's operations, and the kinds that they name.

use std::fmt;

use super::schema::sole_reference;
use super::{Resolver, Spec};
use crate::document::{Member, Node, Span};

pub(crate) const KIND_EXTENSION: &str = "x-kubernetes-group-version-kind";
const METHODS: [&str; 8] = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct GroupVersionKind {
    pub group: String,
    pub version: String,
    pub kind: String,
}

impl GroupVersionKind {
    /// Those that a definition or an operation carries. The one has a list, the other a single object.
    pub(super) fn of(holder: &Node) -> impl Iterator<Item = (Self, Span)> {
        let written = holder.get(KIND_EXTENSION).into_iter().flat_map(|node| node.items().iter().chain([node]));
        written.filter_map(|node| {
            let text = |key| node.text(key).unwrap_or_default().to_owned();
            let kind = node.get("kind")?;
            Some((Self { group: text("group"), version: text("version"), kind: kind.as_str()?.to_owned() }, kind.span))
        })
    }
}

impl fmt::Display for GroupVersionKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}{} {}", self.group, if self.group.is_empty() { "" } else { "/" }, self.version, self.kind)
    }
}

/// An operation that names a kind.
pub(crate) struct Operation<'d> {
    pub path: &'d str,
    pub method: &'d str,
    pub kind: GroupVersionKind,
    pub kind_span: Span,
    node: &'d Node<'d>,
}

impl<'d> Operation<'d> {
    pub(super) fn action(&self) -> Option<&'d str> {
        self.node.text("x-kubernetes-action")
    }

    pub fn is_connect(&self) -> bool {
        match self.action() {
            Some(action) => action == "connect",
            None => self.node.text("operationId").is_some_and(|id| id.starts_with("connect")),
        }
    }

    /// The references that describe its successful responses and its body.
    pub(super) fn payloads(&self, resolver: &mut Resolver<'_, 'd>) -> Vec<&'d str> {
        let responses = self.node.entries("responses").iter().filter(|response| response.key.starts_with('2'));
        let bodies = self.node.list("parameters").iter().chain(self.node.get("requestBody"));
        let holders = responses.map(|response| &response.value).chain(bodies).map(|holder| resolver.follow(holder));
        let mut references = Vec::new();
        for holder in holders {
            let by_media_type = holder.entries("content").iter().map(|media| &media.value);
            references.extend(by_media_type.chain([holder]).filter_map(|each| sole_reference(each.get("schema")?)));
        }
        references.dedup();
        references
    }
}

impl<'d> Spec<'d> {
    /// Each path of a section, with each of its operations.
    pub fn methods(&self, section: &str) -> impl Iterator<Item = (&'d Member<'d>, &'d Member<'d>)> + use<'d> {
        let pairs = self
            .root
            .entries(section)
            .iter()
            .flat_map(|path| path.value.members().iter().map(move |each| (path, each)));
        pairs.filter(|(_, each)| METHODS.contains(&&*each.key))
    }

    /// False for a mere collection of schemas, which is often meant to be merged with others.
    pub fn has_operations(&self) -> bool {
        let is_elsewhere = |path: &Member| path.value.get("$ref").is_some();
        self.methods("paths").chain(self.methods("webhooks")).next().is_some()
            || self.root.entries("paths").iter().any(is_elsewhere)
    }

    pub fn operations(&self) -> Vec<Operation<'d>> {
        let operation = |(path, method): (&'d Member<'d>, &'d Member<'d>)| {
            let (kind, kind_span) = GroupVersionKind::of(&method.value).next()?;
            Some(Operation { path: &path.key, method: &method.key, kind, kind_span, node: &method.value })
        };
        self.methods("paths").filter_map(operation).collect()
    }
}
