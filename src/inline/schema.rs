//! A schema being rewritten. Every part remembers where it was written.

use indexmap::IndexMap;
use serde_json::Value as Json;

use crate::crd::keyword::{self, TYPES};
use crate::document::Span;

/// Keywords that say nothing about which values are valid.
pub(super) const ANNOTATIONS: [&str; 5] = ["description", "title", "default", "example", "externalDocs"];
pub(super) const JUNCTORS: [&str; 4] = ["allOf", "anyOf", "oneOf", "not"];
/// Holds the place of the `anyOf` that controller-gen writes beside `x-kubernetes-int-or-string`.
pub(super) const BOTH_TYPES: &str = "anyOf of both types";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub file: usize,
    pub span: Span,
}

#[derive(Clone)]
pub(super) struct Schema {
    pub at: Place,
    /// Until the last step, `type` is a list without null; an empty one allows nothing else.
    pub words: IndexMap<&'static str, Word>,
    /// The changes of meaning made here. They are told only if this schema ends up in the result.
    pub edits: Vec<(Place, String)>,
    /// Schemas that may apply to the value but are not enforced. The fields that they name must not be pruned.
    pub maybe: Vec<Schema>,
}

#[derive(Clone)]
pub(super) struct Word {
    pub at: Place,
    pub part: Part,
}

#[derive(Clone)]
pub(super) enum Part {
    Data(Json),
    One(Box<Schema>),
    Many(Vec<Schema>),
    Named(IndexMap<String, Schema>),
}

impl Part {
    pub fn schemas(&self) -> Vec<&Schema> {
        match self {
            Self::Data(_) => Vec::new(),
            Self::One(schema) => vec![schema],
            Self::Many(schemas) => schemas.iter().collect(),
            Self::Named(schemas) => schemas.values().collect(),
        }
    }

    pub fn schemas_mut(&mut self) -> Vec<&mut Schema> {
        match self {
            Self::Data(_) => Vec::new(),
            Self::One(schema) => vec![schema],
            Self::Many(schemas) => schemas.iter_mut().collect(),
            Self::Named(schemas) => schemas.values_mut().collect(),
        }
    }

    pub fn into_schemas(self) -> Vec<Schema> {
        match self {
            Self::Data(_) => Vec::new(),
            Self::One(schema) => vec![*schema],
            Self::Many(schemas) => schemas,
            Self::Named(schemas) => schemas.into_values().collect(),
        }
    }
}

impl Schema {
    /// The schema that allows every value.
    pub fn anything(at: Place) -> Self {
        Self { at, words: IndexMap::new(), edits: Vec::new(), maybe: Vec::new() }
    }

    /// The schema that allows none.
    pub fn nothing(at: Place) -> Self {
        Self::with(at, "not", Part::One(Self::anything(at).into()))
    }

    pub fn with(at: Place, key: &'static str, part: Part) -> Self {
        let mut schema = Self::anything(at);
        schema.words.insert(key, Word { at, part });
        schema
    }

    pub fn is_anything(&self) -> bool {
        self.says_only(&["nullable"])
    }

    pub fn is_nothing(&self) -> bool {
        self.one("not").is_some_and(Self::is_anything)
    }

    /// Whether annotations and `keys` are all that it ever held.
    pub fn says_only(&self, keys: &[&str]) -> bool {
        self.edits.is_empty() && self.words.keys().all(|key| keys.contains(key) || ANNOTATIONS.contains(key))
    }

    pub fn has(&self, key: &str) -> bool {
        self.words.contains_key(key)
    }

    pub fn data(&self, key: &str) -> Option<&Json> {
        match &self.words.get(key)?.part {
            Part::Data(data) => Some(data),
            _ => None,
        }
    }

    pub fn data_mut(&mut self, key: &str) -> Option<&mut Json> {
        match &mut self.words.get_mut(key)?.part {
            Part::Data(data) => Some(data),
            _ => None,
        }
    }

    pub fn is(&self, key: &str) -> bool {
        self.data(key) == Some(&Json::Bool(true))
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.data(key)?.as_f64()
    }

    pub fn list(&self, key: &str) -> &[Json] {
        self.data(key).and_then(Json::as_array).map_or(&[], Vec::as_slice)
    }

    pub fn one(&self, key: &str) -> Option<&Schema> {
        match &self.words.get(key)?.part {
            Part::One(schema) => Some(schema),
            _ => None,
        }
    }

    pub fn one_mut(&mut self, key: &str) -> Option<&mut Schema> {
        match &mut self.words.get_mut(key)?.part {
            Part::One(schema) => Some(schema),
            _ => None,
        }
    }

    pub fn properties(&self) -> Option<&IndexMap<String, Schema>> {
        match &self.words.get("properties")?.part {
            Part::Named(properties) if !properties.is_empty() => Some(properties),
            _ => None,
        }
    }

    pub fn properties_mut(&mut self) -> Option<&mut IndexMap<String, Schema>> {
        match &mut self.words.get_mut("properties")?.part {
            Part::Named(properties) => Some(properties),
            _ => None,
        }
    }

    pub fn property(&self, name: &str) -> Option<&Schema> {
        self.properties()?.get(name)
    }

    /// Sets a keyword where it stands, or else at the end.
    pub fn set(&mut self, key: &'static str, data: impl Into<Json>) {
        self.put(key, Part::Data(data.into()));
    }

    pub fn put(&mut self, key: &'static str, part: Part) {
        self.words.insert(key, Word { at: self.place(key), part });
    }

    pub fn take(&mut self, key: &str) -> Option<Word> {
        self.words.shift_remove(key)
    }

    /// Puts `key` in the place of `old`.
    pub fn rename(&mut self, old: &str, key: &'static str, part: Part) {
        let at = self.place(old);
        match self.words.shift_remove_full(old) {
            Some((index, ..)) if !self.has(key) => drop(self.words.shift_insert(index, key, Word { at, part })),
            _ => self.put(key, part),
        }
    }

    /// Where `key` is written, or else the schema.
    pub fn place(&self, key: &str) -> Place {
        self.words.get(key).map_or(self.at, |word| word.at)
    }

    /// Records a change of meaning at `key`.
    pub fn edit(&mut self, key: &str, message: impl Into<String>) {
        self.edits.push((self.place(key), message.into()));
    }

    /// Removes `key`, and records that.
    pub fn drop_word(&mut self, key: &str, why: &str) {
        if self.has(key) {
            self.edit(key, format!("dropped `{key}`: {why}"));
            self.take(key);
        }
    }

    /// The types that `type` allows, or else those of the values in `enum`.
    pub fn types(&self) -> Option<Types> {
        if self.has("type") {
            return Some(Types::of(self.list("type").iter().filter_map(Json::as_str)));
        }
        self.enum_types()
    }

    pub fn enum_types(&self) -> Option<Types> {
        self.has("enum").then(|| Types::of(self.list("enum").iter().map(type_of)))
    }

    pub fn set_types(&mut self, types: &Types) {
        let word = Word { at: self.place("type"), part: Part::Data(types.0.clone().into()) };
        self.words.shift_insert(self.words.get_index_of("type").unwrap_or(0), "type", word);
    }

    /// Whether null is named as a value.
    pub fn names_null(&self) -> bool {
        self.is("nullable") || (!self.has("type") && self.list("enum").contains(&Json::Null))
    }

    /// Lets null through, also past `enum`.
    pub fn allow_null(&mut self) {
        self.set("nullable", true);
        if let Some(Json::Array(choices)) = self.data_mut("enum")
            && !choices.contains(&Json::Null)
        {
            choices.push(Json::Null);
        }
    }

    pub fn to_json(&self) -> Json {
        let part = |part: &Part| match part {
            Part::Data(data) => data.clone(),
            Part::One(schema) => schema.to_json(),
            Part::Many(schemas) => schemas.iter().map(Self::to_json).collect(),
            Part::Named(schemas) => schemas.iter().map(|(name, schema)| (name.as_str(), schema.to_json())).collect(),
        };
        self.words.iter().map(|(key, word)| (*key, part(&word.part))).collect()
    }
}

/// Types other than null, sorted. `number` takes in `integer`.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Types(pub Vec<&'static str>);

impl Types {
    pub fn of<'n>(names: impl IntoIterator<Item = &'n str>) -> Self {
        let names: Vec<_> = names.into_iter().collect();
        let is_kept = |kind: &&str| names.contains(kind) && !(*kind == "integer" && names.contains(&"number"));
        Self(TYPES.into_iter().filter(is_kept).collect())
    }

    pub fn int_or_string() -> Self {
        Self::of(["integer", "string"])
    }

    pub fn allows(&self, kind: &str) -> bool {
        self.0.contains(&kind) || (kind == "integer" && self.0.contains(&"number"))
    }

    pub fn within(&self, other: &Self) -> bool {
        self.0.iter().all(|kind| other.allows(kind))
    }

    pub fn shared(&self, other: &Self) -> Self {
        Self::of(TYPES.into_iter().filter(|kind| self.allows(kind) && other.allows(kind)))
    }

    /// The one type, if there is only one.
    pub fn single(&self) -> Option<&'static str> {
        self.0.first().copied().filter(|_| self.0.len() == 1)
    }
}

fn type_of(value: &Json) -> &'static str {
    match value {
        Json::Null => "null",
        Json::Bool(_) => "boolean",
        Json::Number(number) if keyword::whole(number).is_some() => "integer",
        Json::Number(_) => "number",
        Json::String(_) => "string",
        Json::Array(_) => "array",
        Json::Object(_) => "object",
    }
}
