//! Prints a resource as schemars describes it in three dialects, and a value of it as serde writes it.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde_json::{Value, json};

#[derive(JsonSchema, Serialize)]
struct Resource {
    spec: Spec,
}

#[derive(JsonSchema, Serialize)]
#[serde(deny_unknown_fields)]
struct Spec {
    note: Option<String>,
    colours: Vec<Option<Colour>>,
    ports: Vec<Port>,
    size: u64,
    settings: BTreeMap<String, Value>,
    by_number: BTreeMap<u8, bool>,
    tags: BTreeSet<String>,
    pair: (u8, String),
    payments: Vec<Payment>,
    part: Part,
}

#[derive(JsonSchema, Serialize)]
enum Colour {
    /// A comment makes each variant a branch of its own.
    Red,
    Blue,
}

#[derive(JsonSchema, Serialize)]
#[serde(untagged)]
enum Port {
    Number(u16),
    Name(String),
}

#[derive(JsonSchema, Serialize)]
enum Payment {
    Cash,
    Card { digits: String },
}

#[derive(JsonSchema, Serialize)]
struct Part {
    within: Option<Box<Part>>,
    #[serde(flatten)]
    more: BTreeMap<String, i32>,
}

fn main() {
    let part = |within| Part { within, more: [("weight".into(), 1)].into() };
    let spec = Spec {
        note: None,
        colours: vec![Some(Colour::Red), Some(Colour::Blue), None],
        ports: vec![Port::Number(80), Port::Name("http".into())],
        size: 1 << 40,
        settings: [("a".into(), json!({"b": [1, null]})), ("c".into(), Value::Null)].into(),
        by_number: [(1, true)].into(),
        tags: ["a".into()].into(),
        pair: (1, "a".into()),
        payments: vec![Payment::Cash, Payment::Card { digits: "1234".into() }],
        part: part(Some(part(Some(part(None).into())).into())),
    };
    let describe = |settings: SchemaSettings| settings.into_generator().into_root_schema_for::<Resource>();
    let schemas = json!({
        "draft7": describe(SchemaSettings::draft07()),
        "draft2020": describe(SchemaSettings::draft2020_12()),
        "openapi3": describe(SchemaSettings::openapi3()),
    });
    println!("{}", json!({"schemas": schemas, "sample": Resource { spec }}));
}
