//! The tree that both formats are read into.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

/// A range of bytes in the file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A value and where it is written. An alias is a clone of its anchor's node, span included.
#[derive(Clone, Debug)]
pub(crate) struct Node<'a> {
    pub span: Span,
    pub value: Value<'a>,
}

/// Collections are shared, so an alias costs no memory.
#[derive(Clone, Debug)]
pub(crate) enum Value<'a> {
    Null,
    Bool(bool),
    Number(serde_json::Number),
    String(Cow<'a, str>),
    Array(Arc<[Node<'a>]>),
    /// In the order written, with repeated keys. Those that a merge key brings come last.
    Object(Arc<[Member<'a>]>),
}

#[derive(Clone, Debug)]
pub(crate) struct Member<'a> {
    pub key: Cow<'a, str>,
    pub key_span: Span,
    pub value: Node<'a>,
}

/// Asking a node for what it is not gives nothing, so lookups can be chained through any document.
impl<'a> Node<'a> {
    pub fn members(&self) -> &[Member<'a>] {
        match &self.value {
            Value::Object(members) => members,
            _ => &[],
        }
    }

    pub fn items(&self) -> &[Node<'a>] {
        match &self.value {
            Value::Array(items) => items,
            _ => &[],
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, Value::Object(_))
    }

    /// The last member with this key, which is the one that readers keep. Takes a scan of the object.
    pub fn member(&self, key: &str) -> Option<&Member<'a>> {
        self.members().iter().rev().find(|member| member.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node<'a>> {
        self.member(key).map(|member| &member.value)
    }

    /// The string under `key`.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// The items of the array under `key`.
    pub fn list(&self, key: &str) -> &[Node<'a>] {
        self.get(key).map_or(&[], Node::items)
    }

    /// The members of the object under `key`.
    pub fn entries(&self, key: &str) -> &[Member<'a>] {
        self.get(key).map_or(&[], Node::members)
    }

    /// The node that `keys` lead to.
    pub fn at(&self, keys: &[&str]) -> Option<&Node<'a>> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    pub fn to_json(&self) -> serde_json::Value {
        self.to_json_with(&HashMap::default())
    }

    /// As JSON, with other text in place of the strings at some spans.
    pub fn to_json_with(&self, strings: &HashMap<Span, String>) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Bool(flag) => (*flag).into(),
            Value::Number(number) => number.clone().into(),
            Value::String(text) => strings.get(&self.span).map_or(&**text, String::as_str).into(),
            Value::Array(items) => items.iter().map(|item| item.to_json_with(strings)).collect(),
            Value::Object(members) => {
                members.iter().map(|member| (member.key.as_ref(), member.value.to_json_with(strings))).collect()
            }
        }
    }
}
