//! Reads a schema, with each reference replaced by its target.

use indexmap::IndexMap;

use super::merge::{self, Mode};
use super::schema::{Part, Place, Schema, Word};
use super::sources::{Scope, Sources};
use super::{spelling, unions};
use crate::crd::keyword::PRESERVE;
use crate::diagnostic::Failure;
use crate::document::{Member, Node, Value, pointer};

/// How many schemas, and how much text, the references of one input may expand to.
const MAX_SCHEMAS: usize = 100_000;
const MAX_TEXT_BYTES: usize = 32 << 20;
/// How deep schemas may nest, counting each reference as a level.
const MAX_LEVELS: usize = 120;

pub(super) struct Expander<'a> {
    pub sources: Sources<'a>,
    cut_cycles: bool,
    /// The schemas being read, outermost first, each with the reference that led to it.
    open: Vec<(Place, Option<String>)>,
    /// The outermost reference being followed.
    following: Option<Place>,
    schemas: usize,
    text_bytes: usize,
}

impl<'a> Expander<'a> {
    pub fn new(sources: Sources<'a>, cut_cycles: bool) -> Self {
        Self { sources, cut_cycles, open: Vec::new(), following: None, schemas: 0, text_bytes: 0 }
    }

    pub fn schema(&mut self, node: &Node<'a>, scope: &Scope<'a>) -> Result<Schema, Failure> {
        self.named(node, scope, None)
    }

    fn named(&mut self, node: &Node<'a>, scope: &Scope<'a>, name: Option<String>) -> Result<Schema, Failure> {
        let at = scope.place(node.span);
        if self.open.len() == MAX_LEVELS {
            let message = format!("schemas and references are nested over the limit of {MAX_LEVELS} levels");
            return Err(Failure::cannot_run(message).at(self.sources.location(at)));
        }
        self.spend(1, 0)?;
        let mut schema = Schema::anything(at);
        match node.value {
            Value::Bool(false) => return Ok(Schema::nothing(at)),
            Value::Bool(true) | Value::Null => return Ok(schema),
            Value::Object(_) => {}
            _ => schema.edit("", "this is not a schema, so any value is allowed"),
        }
        self.open.push((at, name));
        let scope = &scope.enter(node);
        let members: IndexMap<_, _> = node.members().iter().map(|member| (&*member.key, member)).collect();
        for member in members.into_values() {
            self.keyword(member, scope, &mut schema)?;
        }
        self.open.pop();
        spelling::respell(&mut schema);
        merge::flatten(&mut schema, "$ref", Mode::Override);
        merge::flatten(&mut schema, "allOf", Mode::Intersect);
        unions::simplify(&mut schema);
        Ok(schema)
    }

    fn keyword(&mut self, member: &Member<'a>, scope: &Scope<'a>, schema: &mut Schema) -> Result<(), Failure> {
        const ONE: [&str; 7] = [
            "items",
            "additionalProperties",
            "not",
            "additionalItems",
            "unevaluatedItems",
            "unevaluatedProperties",
            "$ref",
        ];
        const MANY: [&str; 5] = ["allOf", "anyOf", "oneOf", "items", "prefixItems"];
        const NAMED: [&str; 2] = ["properties", "patternProperties"];
        let (value, at) = (&member.value, scope.place(member.key_span));
        let among = |keys: &[&'static str]| keys.iter().copied().find(|key| *key == member.key);
        self.spend(0, member.key.len())?;
        let (key, part) = match (&value.value, among(&ONE), among(&MANY), among(&NAMED)) {
            (Value::String(reference), ..) if among(&["$ref", "$dynamicRef", "$recursiveRef"]).is_some() => {
                ("$ref", Part::One(self.follow(reference, scope, at)?.into()))
            }
            (Value::Object(_) | Value::Bool(_), Some(key), ..) => (key, Part::One(self.schema(value, scope)?.into())),
            (Value::Array(items), _, Some(key), _) => {
                (key, Part::Many(items.iter().map(|item| self.schema(item, scope)).collect::<Result<_, _>>()?))
            }
            (Value::Object(members), _, _, Some(key)) => (key, Part::Named(self.properties(members, scope)?)),
            _ => {
                let conditional = match &*member.key {
                    "then" | "else" => vec![value],
                    "dependencies" | "dependentSchemas" => value.members().iter().map(|each| &each.value).collect(),
                    _ => Vec::new(),
                };
                for branch in conditional.into_iter().filter(|branch| branch.is_object()) {
                    schema.maybe.push(self.schema(branch, scope)?);
                }
                if spelling::read(member, at, schema) {
                    self.spend(0, text_bytes(value, self.open.len()))?;
                }
                return Ok(());
            }
        };
        schema.words.insert(key, Word { at, part });
        Ok(())
    }

    fn properties(&mut self, members: &[Member<'a>], scope: &Scope<'a>) -> Result<IndexMap<String, Schema>, Failure> {
        let property = |member: &Member<'a>| {
            self.spend(0, member.key.len())?;
            let schema = Schema { at: scope.place(member.key_span), ..self.schema(&member.value, scope)? };
            Ok((member.key.to_string(), schema))
        };
        members.iter().map(property).collect()
    }

    fn follow(&mut self, reference: &str, scope: &Scope<'a>, at: Place) -> Result<Schema, Failure> {
        self.spend(0, reference.len())?;
        let target = self.sources.resolve(reference, scope, at)?;
        let name = pointer::percent_decode(reference).into_owned();
        let place = target.scope.place(target.node.span);
        if let Some(start) = self.open.iter().position(|(open, _)| *open == place) {
            let between = self.open[start + 1..].iter().filter_map(|(_, name)| name.as_deref());
            let cycle = [&*name].into_iter().chain(between).chain([&*name]).collect::<Vec<_>>().join(" -> ");
            if self.cut_cycles {
                return Ok(cut(&target.node, at, &cycle));
            }
            let message = format!("a CRD cannot hold the cycle {cycle}\n--cut-cycles ends it with a free-form object");
            return Err(Failure::no_result(message).at(self.sources.location(at)));
        }
        let outer = self.following;
        self.following = outer.or(Some(at));
        let schema = self.named(&target.node, &target.scope, Some(name));
        self.following = outer;
        schema
    }

    /// Only what a reference brings is counted: the rest is no bigger than the input.
    fn spend(&mut self, schemas: usize, text_bytes: usize) -> Result<(), Failure> {
        let Some(at) = self.following else { return Ok(()) };
        self.schemas += schemas;
        self.text_bytes += text_bytes;
        if self.schemas <= MAX_SCHEMAS && self.text_bytes <= MAX_TEXT_BYTES {
            return Ok(());
        }
        let message =
            format!("references expand over the limit of {MAX_SCHEMAS} schemas or {} MiB", MAX_TEXT_BYTES >> 20);
        Err(Failure::cannot_run(message).at(self.sources.location(at)))
    }
}

/// About the size of `node` when written `level` schemas deep.
fn text_bytes(node: &Node, level: usize) -> usize {
    let members = node.members().iter().map(|member| member.key.len() + text_bytes(&member.value, level + 1));
    let items = node.items().iter().map(|item| text_bytes(item, level + 1));
    8 + 4 * level + node.as_str().map_or(0, str::len) + members.chain(items).sum::<usize>()
}

/// What stands in for `target` where it would hold itself.
fn cut(target: &Node, at: Place, cycle: &str) -> Schema {
    let mut schema = Schema::anything(at);
    match target.member("type") {
        Some(kind) => drop(spelling::read(kind, at, &mut schema)),
        None if ["anyOf", "oneOf", "items", "prefixItems"].iter().any(|key| target.get(key).is_some()) => {}
        None => schema.set("type", "object"),
    }
    for nullable in ["nullable", "x-nullable"].into_iter().filter_map(|key| target.member(key)) {
        spelling::read(nullable, at, &mut schema);
    }
    spelling::respell(&mut schema);
    if schema.types().is_some_and(|types| types.allows("object")) {
        schema.set(PRESERVE, true);
    }
    schema.edit("", format!("cut the cycle {cycle}: from here down, values are kept but not checked"));
    schema
}
