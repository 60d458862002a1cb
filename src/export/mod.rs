//! A standalone OpenAPI document for Go types.
//!
//! Schemas are built in one form: OpenAPI 3.0, with a Go type's name in each `$ref`. Names and the other versions
//! of the format are applied last.

mod as_generated;
mod as_written;
mod comment;
mod defaults;
mod described;
mod dialect;
mod enums;
mod frame;
mod kinds;
mod names;
pub(crate) mod targets;
mod unions;
mod validation;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use foldhash::HashMap;
use serde_json::{Map, Value};

use crate::diagnostic::{Failure, Gap};
use crate::generator::Pins;
use crate::go_types::{Named, TypeName, Unknown};
use crate::load::Files;
use crate::source::{Location, MAX_DEPTH};
use crate::spec::Version;

/// Types without a name are written out wherever they are used, which can double at each level.
const MAX_SCHEMAS: usize = 1_000_000;

type Schema = Map<String, Value>;
type Made<T = Schema> = Result<T, Failure>;

pub(crate) struct Options {
    pub version: Version,
    /// Given for what these versions would publish, and not for what is true to the wire.
    pub upstream: Option<Pins>,
    pub short_names: bool,
    pub webhook: Option<String>,
}

struct Exporter<'e, 'a> {
    options: &'e Options,
    /// Types that are referred to and have no definition yet.
    pending: Vec<Named<'a>>,
    enums: HashMap<TypeName<'a>, Option<enums::Enum>>,
    /// The declared types that are being written out in place, outermost first.
    open: Vec<TypeName<'a>>,
    depth: usize,
    schemas: usize,
}

/// The document that defines `roots` and all that they reach.
pub(crate) fn document(roots: &[Named], options: &Options, files: &Files) -> Made<Value> {
    let mut exporter = Exporter {
        options,
        pending: roots.to_vec(),
        enums: HashMap::default(),
        open: Vec::new(),
        depth: 0,
        schemas: 0,
    };
    let mut defined = BTreeMap::new();
    while let Some(named) = exporter.pending.pop() {
        if let Entry::Vacant(slot) = defined.entry(named.name().to_string()) {
            let schema = match &options.upstream {
                Some(pins) => exporter.generated_definition(&named, pins)?,
                None => exporter.written_definition(&named)?,
            };
            slot.insert((named, schema));
        }
    }

    let names = names::assign(defined.values().map(|(named, _)| named), options)?;
    let mut groups = kinds::Groups::new(files);
    let mut definitions = BTreeMap::new();
    for (go_name, (named, mut schema)) in defined {
        let name = &names[&go_name];
        if name.keeps_kind {
            groups.mark(&named, &mut schema);
        }
        dialect::convert(&mut schema, options, &names);
        definitions.insert(name.key.clone(), Value::Object(schema));
    }
    let roots: Vec<_> = roots.iter().map(|root| (root.name(), &*names[&root.name().to_string()].reference)).collect();
    Ok(frame::document(&roots, definitions.into_iter().collect(), options))
}

impl<'a> Exporter<'_, 'a> {
    fn refer_to(&mut self, named: Named<'a>) -> Schema {
        let reference = schema([("$ref", named.name().to_string().into())]);
        self.pending.push(named);
        reference
    }

    /// Builds a schema inside another, within the limits.
    fn nested(&mut self, place: &Location, build: impl FnOnce(&mut Self) -> Made) -> Made {
        self.schemas += 1;
        if self.depth >= MAX_DEPTH || self.schemas > MAX_SCHEMAS {
            return Err(refusal(
                place,
                &format!("this type expands past the limit of {MAX_DEPTH} levels or {MAX_SCHEMAS} schemas"),
            ));
        }
        self.depth += 1;
        let built = build(self);
        self.depth -= 1;
        built
    }
}

fn schema<const N: usize>(keywords: [(&str, Value); N]) -> Schema {
    keywords.into_iter().map(|(keyword, value)| (keyword.to_owned(), value)).collect()
}

/// A type with a format, unless that is empty.
fn scalar(json_type: &str, format: &str) -> Schema {
    let mut scalar = schema([("type", json_type.into())]);
    scalar.extend((!format.is_empty()).then(|| ("format".to_owned(), format.into())));
    scalar
}

fn refusal(place: &Location, why: &str) -> Failure {
    Failure::no_result(why).at(place.clone())
}

/// A partial spec would mislead, so whatever is unknown ends the export.
impl From<Gap> for Failure {
    fn from(gap: Gap) -> Self {
        let subject = if gap.subject.is_empty() { String::new() } else { format!("{}: ", gap.subject) };
        let command = match gap.reason.strip_suffix('`') {
            Some(start) if start.ends_with("go mod download") => format!("{start} {}`", gap.subject),
            Some(start) if start.ends_with("go mod tidy") => {
                start.replace("mod tidy", &format!("get {}`", gap.subject))
            }
            _ => gap.reason.clone(),
        };
        refusal(&gap.location, &format!("{subject}{command}"))
    }
}

impl From<Unknown<'_>> for Failure {
    fn from(unknown: Unknown) -> Self {
        unknown.gap.into()
    }
}
