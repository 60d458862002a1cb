//! Swagger 2.0 and OpenAPI 3 documents: their definitions, references and operations.

use crate::document::{Node, Value};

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
}
