//! A schema as the server holds it after strict decoding.

use std::cell::OnceCell;

use indexmap::IndexMap;
use regex::Regex;

use super::keyword::{self, LIST_TYPE, MAP_TYPE, PRESERVE, Takes, VALIDATIONS};
use super::{Faults, is_null, pattern};
use crate::document::{Member, Node, Span, Value};

const DOCS_FIELDS: &[(&str, Takes)] = &[("description", Takes::Text), ("url", Takes::Text)];
const RULE_FIELDS: &[(&str, Takes)] = &[
    ("rule", Takes::Text),
    ("message", Takes::Text),
    ("messageExpression", Takes::Text),
    ("reason", Takes::Text),
    ("fieldPath", Takes::Text),
    ("optionalOldSelf", Takes::Flag),
];

#[derive(Default)]
pub(super) struct Schema<'n> {
    /// The key that introduces the schema, or else its start.
    pub at: Span,
    /// The keywords that decode to something other than Go's zero value.
    pub words: Vec<&'n Member<'n>>,
    /// Part of it is elsewhere or unreadable, which is reported; what it seems to lack then proves nothing.
    pub opaque: bool,
    pub properties: IndexMap<&'n str, Schema<'n>>,
    pub items: Option<Box<Schema<'n>>>,
    pub additional: Option<Box<Schema<'n>>>,
    pub all_of: Vec<Schema<'n>>,
    pub any_of: Vec<Schema<'n>>,
    pub one_of: Vec<Schema<'n>>,
    pub not: Option<Box<Schema<'n>>>,
    pub definitions: IndexMap<&'n str, Schema<'n>>,
    /// The schemas below other keywords that are refused whatever they hold.
    pub strays: Vec<Schema<'n>>,
    regex: OnceCell<Option<Regex>>,
}

impl<'n> Schema<'n> {
    pub fn word(&self, key: &str) -> Option<&'n Member<'n>> {
        self.words.iter().copied().find(|word| word.key == key)
    }

    /// The keyword, unless it holds an empty list or object.
    pub fn filled(&self, key: &str) -> Option<&'n Member<'n>> {
        self.word(key).filter(|word| !is_empty(&word.value))
    }

    pub fn text(&self, key: &str) -> Option<&'n str> {
        self.word(key)?.value.as_str()
    }

    pub fn list(&self, key: &str) -> &'n [Node<'n>] {
        self.word(key).map_or(&[], |word| word.value.items())
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        match &self.word(key)?.value.value {
            Value::Number(number) => number.as_f64(),
            _ => None,
        }
    }

    pub fn is(&self, key: &str, flag: bool) -> bool {
        self.word(key).is_some_and(|word| matches!(word.value.value, Value::Bool(value) if value == flag))
    }

    /// The type, or "".
    pub fn kind(&self) -> &'n str {
        self.text("type").unwrap_or_default()
    }

    /// Whether the type is known to be another than `kind`.
    pub fn is_not(&self, kind: &str) -> bool {
        self.kind() != kind && !self.opaque
    }

    /// Where to report a wrong or missing type.
    pub fn type_at(&self) -> Span {
        self.word("type").map_or(self.at, |word| word.key_span)
    }

    /// The members of `allOf`, `anyOf`, `oneOf` and `not`, each with its keyword.
    pub fn branches(&self) -> impl Iterator<Item = (&'static str, &Self)> {
        let lists = [("allOf", &self.all_of), ("anyOf", &self.any_of), ("oneOf", &self.one_of)];
        let listed = lists.into_iter().flat_map(|(key, list)| list.iter().map(move |branch| (key, branch)));
        listed.chain(self.not.as_deref().map(|branch| ("not", branch)))
    }

    /// The schema of an object's field.
    pub fn field(&self, name: &str) -> Option<&Self> {
        self.properties.get(name).or(self.additional.as_deref())
    }

    /// The pattern, if there is one that can be run.
    pub fn regex(&self) -> Option<&Regex> {
        self.regex.get_or_init(|| Regex::new(&pattern::translate(self.text("pattern")?).ok()?).ok()).as_ref()
    }
}

pub(super) fn is_empty(node: &Node) -> bool {
    matches!(node.value, Value::Array(_) | Value::Object(_)) && node.items().is_empty() && node.members().is_empty()
}

pub(super) fn decode<'n>(root: &'n Node<'n>, at: Span, faults: &mut Faults) -> Schema<'n> {
    Decoder { faults, strict: true }.schema(root, at)
}

struct Decoder<'f> {
    faults: &'f mut Faults,
    /// Whether unknown keys are refused.
    strict: bool,
}

impl Decoder<'_> {
    fn schema<'n>(&mut self, node: &'n Node<'n>, at: Span) -> Schema<'n> {
        let mut schema = Schema { at, ..Schema::default() };
        if !Takes::Object.fits(node) {
            self.faults.at(at, "a schema must be an object");
            schema.opaque = true;
        }
        for word in last_of_each(node).into_values() {
            let takes = keyword::find(&word.key).map(|(_, takes)| takes);
            if !self.field(word, takes) {
                schema.opaque |= takes.is_some() && matches!(&*word.key, "type" | "properties");
            } else if !is_zero(word) {
                schema.words.push(word);
                self.children(word, &mut schema);
            }
        }
        schema.opaque |= schema.word("$ref").is_some();
        schema
    }

    /// Whether `member` is decoded.
    fn field(&mut self, member: &Member, takes: Option<Takes>) -> bool {
        match takes {
            Some(takes) if takes.fits(&member.value) => return true,
            Some(takes) => self.faults.refuse(Some(member), &format!("must be {} in a CRD", takes.describe())),
            None if self.strict => self.faults.refuse(Some(member), "is an unknown field in a CRD's schema"),
            None => {}
        }
        false
    }

    fn children<'n>(&mut self, word: &'n Member<'n>, schema: &mut Schema<'n>) {
        let value = &word.value;
        match &*word.key {
            "properties" => schema.properties = self.named(value),
            "definitions" => schema.definitions = self.named(value),
            "patternProperties" => schema.strays.extend(self.named(value).into_values()),
            "allOf" => schema.all_of = self.listed(value),
            "anyOf" => schema.any_of = self.listed(value),
            "oneOf" => schema.one_of = self.listed(value),
            "not" => schema.not = Some(self.schema(value, word.key_span).into()),
            "additionalProperties" if value.is_object() => {
                schema.additional = Some(self.lenient().schema(value, word.key_span).into());
            }
            "items" if value.is_object() => schema.items = Some(self.lenient().schema(value, word.key_span).into()),
            "items" => schema.strays.extend(self.lenient().listed(value)),
            "externalDocs" => self.record(word, value, DOCS_FIELDS),
            VALIDATIONS => value.items().iter().for_each(|rule| self.record(word, rule, RULE_FIELDS)),
            _ => {}
        }
    }

    /// `items` and `additionalProperties` have decoders of their own, which skip unknown keys at any depth.
    fn lenient(&mut self) -> Decoder<'_> {
        Decoder { faults: self.faults, strict: false }
    }

    fn named<'n>(&mut self, node: &'n Node<'n>) -> IndexMap<&'n str, Schema<'n>> {
        last_of_each(node).into_iter().map(|(name, each)| (name, self.schema(&each.value, each.key_span))).collect()
    }

    fn listed<'n>(&mut self, node: &'n Node<'n>) -> Vec<Schema<'n>> {
        node.items().iter().map(|item| self.schema(item, item.span)).collect()
    }

    /// An object with fixed fields, in the value of `word`.
    fn record(&mut self, word: &Member, node: &Node, fields: &[(&str, Takes)]) {
        if !Takes::Object.fits(node) {
            self.faults.because(word, node.span, format!("each entry of `{}` must be an object", word.key));
        }
        for member in last_of_each(node).into_values() {
            self.field(member, fields.iter().find(|(name, _)| *name == member.key).map(|&(_, takes)| takes));
        }
    }
}

/// Of a repeated key, kubectl sends the last.
pub(super) fn last_of_each<'n>(node: &'n Node<'n>) -> IndexMap<&'n str, &'n Member<'n>> {
    node.members().iter().map(|member| (&*member.key, member)).collect()
}

/// Whether the server cannot tell the keyword from an absent one.
fn is_zero(word: &Member) -> bool {
    const POINTERS: &[&str] = &[
        "$ref",
        "additionalItems",
        "additionalProperties",
        "default",
        "example",
        "items",
        LIST_TYPE,
        MAP_TYPE,
        PRESERVE,
    ];
    let blank = matches!(word.value.value, Value::Bool(false)) || word.value.as_str() == Some("");
    is_null(&word.value) || (blank && !POINTERS.contains(&&*word.key))
}
