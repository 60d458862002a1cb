//! Turns any JSON Schema into one that a CRD can hold.
//!
//! `expand` reads it from the leaves up, following references and merging wrappers. `structural` then goes from the
//! root down and settles each type. Last, `repair` drops whatever the CRD rules still object to.

mod bounds;
mod checks;
mod expand;
mod input;
mod merge;
mod repair;
mod schema;
mod sources;
mod spelling;
mod structural;
#[cfg(test)]
mod tests;
mod unions;

use std::path::Path;

use elsa::FrozenVec;
use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use self::expand::Expander;
use self::schema::{Part, Place, Schema};
use self::sources::{Scope, Sources};
use self::structural::Shaper;
use crate::crd;
use crate::diagnostic::Failure;
use crate::document::{self, Document, Format, Node};
use crate::source::Location;

/// Client-side apply keeps a copy of the object in an annotation, and annotations may hold this much.
pub(crate) const APPLY_LIMIT: usize = 256 << 10;

#[derive(Default)]
pub(crate) struct Options<'o> {
    pub root: Option<&'o str>,
    pub cut_cycles: bool,
    pub no_descriptions: bool,
    /// That of the input, unless given.
    pub format: Option<Format>,
}

pub(crate) struct Inlined {
    pub text: String,
    /// In the order of their locations.
    pub edits: Vec<Edit>,
    /// The name and size of each result that is over [`APPLY_LIMIT`].
    pub oversized: Vec<(String, usize)>,
}

/// A change of meaning.
pub(crate) struct Edit {
    pub location: Location,
    pub message: String,
    /// The first field of the result that it concerns, as in `.spec.ports[]`.
    pub field: String,
    /// How many it concerns: a definition may be used more than once.
    pub fields: usize,
}

/// Inlines the file at `path`, which is absolute or stands for standard input.
pub(crate) fn file(path: &Path, options: &Options) -> Result<Inlined, Failure> {
    let texts = FrozenVec::new();
    inline(sources::read(path, &texts)?, &texts, options)
}

fn inline<'a>(input: Document<'a>, texts: &'a FrozenVec<String>, options: &Options) -> Result<Inlined, Failure> {
    let format = options.format.unwrap_or(input.format);
    let from_crd = input.roots.iter().any(|root| !input::crds(root).is_empty());
    if from_crd && options.root.is_some() {
        return Err(Failure::cannot_run("holds CRDs, which take no --root").at(Location::start_of(&input.path)));
    }
    let plain = (!from_crd).then(|| input::schema(&input, options.root)).transpose()?;
    let roots = input.roots.clone();
    let original =
        (from_crd && format == Format::Yaml && input.format == Format::Yaml).then(|| (input.path.clone(), input.text));
    let mut run = Run {
        expander: Expander::new(Sources::new(texts, input), options.cut_cycles),
        shaper: Shaper { from_crd },
        no_descriptions: options.no_descriptions,
        edits: IndexMap::new(),
        oversized: Vec::new(),
    };
    let results = match plain {
        Some((root, schema)) => {
            let result = run.schema(&schema, &root, false)?;
            run.weigh("the schema", &result);
            vec![result]
        }
        None => roots.iter().map(|root| run.crds(root)).collect::<Result<_, _>>()?,
    };
    let mut edits: Vec<_> = run.edits.into_values().collect();
    edits.sort_by(|one, other| one.location.cmp(&other.location));
    let edited = original.and_then(|(path, text)| edited(&path, text, &results));
    Ok(Inlined { text: edited.unwrap_or_else(|| render(results, format)), edits, oversized: run.oversized })
}

struct Run<'a> {
    expander: Expander<'a>,
    shaper: Shaper,
    no_descriptions: bool,
    edits: IndexMap<(Place, String), Edit>,
    oversized: Vec<(String, usize)>,
}

impl<'a> Run<'a> {
    /// `document`, with the schemas of its CRDs inlined.
    fn crds(&mut self, document: &Node<'a>) -> Result<Json, Failure> {
        let mut result = document.to_json();
        for (pointer, crd) in input::crds(document) {
            let Some(rewritten) = result.pointer_mut(&pointer) else { continue };
            for version in crd::schemas(crd) {
                let node = &version.schema.value;
                let schema = self.schema(node, node, version.status_subresource)?;
                if let Some(slot) = rewritten.pointer_mut(&version.pointer) {
                    *slot = schema;
                }
            }
            self.weigh(crd::name(crd), rewritten);
        }
        Ok(result)
    }

    /// The schema `node`, whose references start from `root`.
    fn schema(&mut self, node: &Node<'a>, root: &Node<'a>, status_subresource: bool) -> Result<Json, Failure> {
        let mut schema = self.expander.schema(node, &Scope::new(0, root))?;
        let fail = |(at, message): (Place, String)| Failure::no_result(message).at(self.expander.sources.location(at));
        if schema.types().is_some_and(|types| !types.allows("object")) {
            return Err(fail((schema.place("type"), "the root of a CRD's schema must be an object".to_owned())));
        }
        self.shaper.root(&mut schema);
        repair::repair(&mut schema, status_subresource).map_err(fail)?;
        self.finish(&mut schema, &mut String::new());
        Ok(schema.to_json())
    }

    /// Collects the edits, and drops the descriptions if asked.
    fn finish(&mut self, schema: &mut Schema, field: &mut String) {
        for (at, message) in std::mem::take(&mut schema.edits) {
            let edit = self.edits.entry((at, message)).or_insert_with_key(|(_, message)| Edit {
                location: self.expander.sources.location(at),
                message: message.clone(),
                field: if field.is_empty() { ".".to_owned() } else { field.clone() },
                fields: 0,
            });
            edit.fields += 1;
        }
        if self.no_descriptions {
            schema.take("description");
        }
        let length = field.len();
        for (key, word) in &mut schema.words {
            let steps: Vec<_> = match &word.part {
                Part::Named(properties) => properties.keys().map(|name| format!(".{name}")).collect(),
                _ if *key == "items" => vec!["[]".to_owned()],
                _ if *key == "additionalProperties" => vec![".*".to_owned()],
                _ => Vec::new(),
            };
            for (index, inner) in word.part.schemas_mut().into_iter().enumerate() {
                field.push_str(steps.get(index).map_or("", String::as_str));
                self.finish(inner, field);
                field.truncate(length);
            }
        }
    }

    fn weigh(&mut self, name: &str, result: &Json) {
        let text = result.to_string();
        // Go writes each of these as six bytes.
        let size = text.len() + 5 * text.matches(['<', '>', '&']).count();
        if size > APPLY_LIMIT {
            self.oversized.push((name.to_owned(), size));
        }
    }
}

/// The input's own text, so that its comments stay. `None` if its anchors are in the way.
fn edited(path: &Path, text: &str, results: &[Json]) -> Option<String> {
    let document = Document::parse(path, text).ok()?;
    document.rewrite(&Vec::from_iter(document.roots.iter().zip(results.iter().cloned()))).ok()
}

fn render(results: Vec<Json>, format: Format) -> String {
    if format == Format::Json && results.len() > 1 {
        return document::render(&json!({"apiVersion": "v1", "kind": "List", "items": results}), format);
    }
    results.iter().map(|result| document::render(result, format)).collect::<Vec<_>>().join("---\n")
}
